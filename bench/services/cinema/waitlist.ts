import { z } from "zod";
import { bookSeats, Customer, LARGEST_PARTY, type Booking } from "./bookings.js";
import { bug } from "./flags.js";
import { capacity, halls } from "./halls.js";
import { onSale } from "./screenings.js";
import { freeSeats } from "./seating.js";
import { Refusal } from "./store.js";

export const Waiting = z.object({
  screeningId: z.string(),
  customer: Customer,
  party: z.int().min(1).max(LARGEST_PARTY),
});
type Waiting = z.infer<typeof Waiting>;

const queues = new Map<string, Waiting[]>();

export const waitingFor = (screeningId: string): Waiting[] => queues.get(screeningId) ?? [];

export function joinWaitlist(entry: Waiting): Waiting & { position: number } {
  const screening = onSale(entry.screeningId);
  if (entry.party > capacity(halls.get(screening.hallId))) throw new Refusal("The hall is too small for that party.");
  if (entry.party <= freeSeats(screening).length) throw new Refusal("There are enough free seats, so book them.");
  const queue = [...waitingFor(screening.id), entry];
  queues.set(screening.id, queue);
  return { ...entry, position: queue.length };
}

export function closeWaitlist(screeningId: string): void {
  queues.delete(screeningId);
}

/** Reserves free seats for those who wait, strictly in turn. */
export function serveWaitlist(screeningId: string): Booking[] {
  const queue = waitingFor(screeningId);
  if (queue.length === 0) return [];
  const free = freeSeats(onSale(screeningId));
  const served: Booking[] = [];
  while (queue[0].party <= free.length) {
    const { customer, party } = queue.shift()!;
    served.push(bookSeats({ screeningId, customer, seats: free.splice(0, party), tariff: "adult" }));
    if (queue.length === 0 && !bug("last-in-queue")) break;
  }
  return served;
}
