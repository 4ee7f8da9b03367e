import { z } from "zod";
import { LARGEST_PARTY, takenSeats } from "./bookings.js";
import { bug } from "./flags.js";
import { halls, rowLetter } from "./halls.js";
import { onSale, type Screening } from "./screenings.js";
import { Refusal } from "./store.js";

export const SeatWish = z.object({
  screeningId: z.string(),
  party: z.int().min(1).max(LARGEST_PARTY),
  area: z.enum(["front", "middle", "back"]).default("middle"),
  allowSplit: z.boolean().default(false).describe("Whether the party may sit in two rows, one behind the other"),
});

type Row = { seat: string; free: boolean }[];

function floorPlan(screening: Screening): Row[] {
  const hall = halls.get(screening.hallId);
  const taken = takenSeats(screening.id);
  return Array.from({ length: hall.rows }, (_, row) =>
    Array.from({ length: hall.seatsPerRow }, (_, place) => {
      const seat = rowLetter(row) + (place + 1);
      return { seat, free: !taken.has(seat) };
    }),
  );
}

export function freeSeats(screening: Screening): string[] {
  return floorPlan(screening).flatMap((row) => row.filter(({ free }) => free).map(({ seat }) => seat));
}

export function drawSeats(screening: Screening): string[] {
  const draw = (row: Row) => row.map(({ free }) => (free ? "o" : "x")).join("");
  return floorPlan(screening).map((row, index) => `${rowLetter(index)} ${draw(row)}`);
}

/** The first run of that many free seats in a row. */
function sideBySide(row: Row, count: number): string[] | undefined {
  for (let start = 0; start + count <= row.length; start++) {
    const run = row.slice(start, start + count);
    if (run.every(({ free }) => free)) return run.map(({ seat }) => seat);
  }
  return undefined;
}

export function suggestSeats({ screeningId, party, area, allowSplit }: z.infer<typeof SeatWish>): string[] {
  const plan = floorPlan(onSale(screeningId));
  const last = plan.length - 1;
  const ideal = { front: 0, middle: Math.floor(last / 2), back: last }[area];
  const byPreference = [...plan.keys()].sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal));

  for (const index of byPreference) {
    const seats = sideBySide(plan[index], party);
    if (seats) return seats;
  }
  if (allowSplit && party > 1 && plan.length > 1) {
    for (const index of byPreference) {
      if (index === last && !bug("behind-back-row")) continue;
      const ahead = sideBySide(plan[index], Math.ceil(party / 2));
      const behind = ahead && sideBySide(plan[index + 1], Math.floor(party / 2));
      if (ahead && behind) return [...ahead, ...behind];
    }
  }
  throw new Refusal("There is no room for that party to sit together.");
}
