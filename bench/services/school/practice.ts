import { Repository } from "./common.js";
import { planted } from "./faults.js";
import type { Directory } from "./people.js";

interface Assignment {
  id: string;
  pupilId: string;
  piece: string;
  tempo?: { bpm: number; marking: string; startAt: number };
}

const MARKINGS = [
  { below: 60, term: "Largo" },
  { below: 76, term: "Adagio" },
  { below: 108, term: "Andante" },
  { below: 120, term: "Moderato" },
  { below: 168, term: "Allegro" },
  { below: 208, term: "Presto" },
];

function markingFor(bpm: number): string {
  if (planted("tempo-boundary") ? bpm > 208 : bpm >= 208) return "Prestissimo";
  return MARKINGS.find((marking) => bpm < marking.below)!.term;
}

function readTempo(text: string): Assignment["tempo"] {
  const match = /^(?:q ?= ?)?(\d{1,3})(?: ?bpm)?$/i.exec(text.trim());
  if (!match) throw new Error('Write the tempo like "96 bpm" or "q=96".');
  const bpm = Number(match[1]);
  if (bpm < 20 || bpm > 320) throw new Error("The metronome does not go that slow or that fast.");
  return { bpm, marking: markingFor(bpm), startAt: Math.max(20, Math.round(bpm * 0.6)) };
}

export class PracticeBook {
  private readonly assignments = new Repository<Assignment>("assignment");

  constructor(private readonly directory: Directory) {}

  assign(pupilId: string, piece: string, tempo?: string): Assignment {
    this.directory.pupils.require(pupilId);
    return this.assignments.insert({ pupilId, piece, tempo: tempo === undefined ? undefined : readTempo(tempo) });
  }

  of(pupilId: string): Assignment[] {
    return this.assignments.where((assignment) => assignment.pupilId === pupilId);
  }
}
