import { z } from "zod";
import { bug } from "./flags.js";
import { Refusal, Table } from "./store.js";

const RowLetter = z.string().regex(/^[A-Z]$/);

export const NewHall = z.object({
  name: z.string().min(1).max(60),
  rows: z.int().min(1).max(26).describe("Rows are lettered from A, at the front"),
  seatsPerRow: z.int().min(1).max(40),
  screenRatio: z.string().max(12).default("1.85:1").describe('Width to height, such as "1.85:1" or "16:9"'),
  recliners: z.boolean().default(false).describe("Whether the seats recline, which costs extra"),
  stepFreeRows: z.array(RowLetter).max(26).default([]).describe("Rows that can be reached without stairs"),
});

export interface Hall extends z.infer<typeof NewHall> {
  id: string;
  masking: string;
}

export const halls = new Table<Hall>("hall");

const MASKINGS = [
  { upTo: 1.43, name: "academy" },
  { upTo: 1.9, name: "flat" },
  { upTo: 2.4, name: "scope" },
  { upTo: 2.76, name: "ultra" },
];

function maskingFor(screenRatio: string): string {
  const match = /^(\d+(?:\.\d+)?):(\d+(?:\.\d+)?)$/.exec(screenRatio);
  if (!match) throw new Refusal('Give the screen ratio as "1.85:1" or "16:9".');
  const ratio = Number(match[1]) / Number(match[2]);
  if (!(ratio >= 1 && ratio <= 3)) throw new Refusal("No projector fills a screen of that shape.");
  const masking = MASKINGS.find(({ upTo }) => ratio <= upTo);
  if (!masking && !bug("widest-screen")) return "none";
  return masking!.name;
}

export const rowLetter = (index: number): string => String.fromCharCode(65 + index);
export const rowIndex = (seat: string): number => seat.charCodeAt(0) - 65;
export const capacity = (hall: Hall): number => hall.rows * hall.seatsPerRow;

export function hasSeat(hall: Hall, seat: string): boolean {
  return rowIndex(seat) < hall.rows && Number(seat.slice(1)) <= hall.seatsPerRow;
}

export function addHall(input: z.infer<typeof NewHall>): Hall {
  const masking = maskingFor(input.screenRatio);
  const missing = input.stepFreeRows.find((row) => rowIndex(row) >= input.rows);
  if (missing) throw new Refusal(`The hall has no row ${missing}.`);
  if (halls.all().some(({ name }) => name === input.name)) throw new Refusal("Another hall has that name.");
  return halls.insert({ ...input, masking });
}

/** What the usher should know about a party, going by the note on its booking. */
export function usherAdvice(hall: Hall, seat: string, note = ""): string | undefined {
  if (!note.toLowerCase().includes("wheelchair")) return undefined;
  if (hall.stepFreeRows.length === 0 && !bug("no-step-free-row")) return "Bring the portable ramp.";
  const distance = (row: string) => Math.abs(rowIndex(row) - rowIndex(seat));
  const nearest = hall.stepFreeRows.reduce((best, row) => (distance(row) < distance(best) ? row : best));
  return `Use the entrance at row ${nearest}.`;
}
