import { z } from "zod";
import { films } from "./films.js";
import { bug } from "./flags.js";
import { halls } from "./halls.js";
import { Refusal, Table } from "./store.js";

export const NewScreening = z.object({
  filmId: z.string(),
  hallId: z.string(),
  date: z.iso.date(),
  time: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/).default("20:00").describe("When the adverts start, as HH:MM"),
  format: z.enum(["2D", "3D", "IMAX"]).default("2D"),
  priceCents: z.int().min(100).max(10_000).default(1200).describe("An adult's ticket, before extras"),
});

interface Segment {
  what: string;
  minutes: number;
}

export interface Screening extends z.infer<typeof NewScreening> {
  id: string;
  status: "scheduled" | "cancelled";
  runningOrder: Segment[];
}

export const screenings = new Table<Screening>("screening");

const ADVERTS: Segment = { what: "adverts", minutes: 20 };
const INTERVAL: Segment = { what: "interval", minutes: 15 };
const CLEANING: Segment = { what: "cleaning", minutes: 15 };
const LONGEST_SITTING = 200;
const LONGEST_PART = 120;

/** A long film is shown in equal parts, with intervals between them. */
function feature(minutes: number): Segment[] {
  if (minutes <= LONGEST_SITTING) return [{ what: "feature", minutes }];
  const parts = bug("long-film") ? minutes / LONGEST_PART : Math.ceil(minutes / LONGEST_PART);
  const indexes = [...Array(parts).keys()];
  return indexes
    .flatMap((index) => [INTERVAL, { what: `part ${index + 1}`, minutes: Math.floor((minutes + index) / parts) }])
    .slice(1);
}

/** When the hall is in use, in minutes since the epoch. */
function slot({ date, time, runningOrder }: Omit<Screening, "id">): { from: number; until: number } {
  const from = Date.parse(`${date}T${time}Z`) / 60_000;
  return { from, until: runningOrder.reduce((end, { minutes }) => end + minutes, from) };
}

export function scheduleScreening(input: z.infer<typeof NewScreening>): Screening {
  const film = films.get(input.filmId);
  const hall = halls.get(input.hallId);
  const draft = { ...input, status: "scheduled" as const, runningOrder: [ADVERTS, ...feature(film.minutes), CLEANING] };
  const wanted = slot(draft);
  for (const other of screenings.all()) {
    if (other.hallId !== hall.id || other.status === "cancelled") continue;
    const { from, until } = slot(other);
    if (from < wanted.until && wanted.from < until) throw new Refusal(`The hall is in use then, for ${other.id}.`);
  }
  return screenings.insert(draft);
}

export function onSale(id: string): Screening {
  const screening = screenings.get(id);
  if (screening.status === "cancelled") throw new Refusal("That screening has been cancelled.");
  return screening;
}

export function programme({ date, filmId }: { date?: string; filmId?: string }) {
  return screenings
    .all()
    .filter((screening) => date === undefined || screening.date === date)
    .filter((screening) => filmId === undefined || screening.filmId === filmId)
    .sort((a, b) => slot(a).from - slot(b).from)
    .map((screening) => ({ ...screening, billing: films.get(screening.filmId).billing }));
}
