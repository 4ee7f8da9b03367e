import { z } from "zod";
import { films } from "./films.js";
import { halls, hasSeat, usherAdvice } from "./halls.js";
import { priceTicket, Tariff } from "./prices.js";
import { onSale } from "./screenings.js";
import { Refusal, Table } from "./store.js";
import { credit, debit } from "./vouchers.js";

export const LARGEST_PARTY = 12;
export const Customer = z.string().min(1).max(80);

export const NewBooking = z.object({
  screeningId: z.string(),
  customer: Customer,
  seats: z.array(z.string().regex(/^[A-Z][1-9]\d?$/)).min(1).max(LARGEST_PARTY).describe('Such as "A1"'),
  tariff: Tariff.default("adult"),
  note: z.string().max(200).optional().describe("Anything that the staff should know"),
});

export interface Booking extends z.infer<typeof NewBooking> {
  id: string;
  status: "reserved" | "paid" | "cancelled" | "refunded";
  totalCents: number;
  tickets: string[];
  usher?: string;
  payment?: { voucherCode?: string; voucherCents: number; cardCents: number };
}

export const bookings = new Table<Booking>("booking");

const isActive = ({ status }: Booking) => status === "reserved" || status === "paid";

export function activeBookings(screeningId: string): Booking[] {
  return bookings.all().filter((booking) => booking.screeningId === screeningId && isActive(booking));
}

export function takenSeats(screeningId: string): Set<string> {
  return new Set(activeBookings(screeningId).flatMap(({ seats }) => seats));
}

export function bookSeats(input: z.infer<typeof NewBooking>): Booking {
  const screening = onSale(input.screeningId);
  const hall = halls.get(screening.hallId);
  const { certificate } = films.get(screening.filmId);
  if (input.tariff === "child" && (certificate === "15" || certificate === "18")) {
    throw new Refusal("Children are not admitted to this film.");
  }
  if (new Set(input.seats).size < input.seats.length) throw new Refusal("A seat is listed twice.");
  const taken = takenSeats(screening.id);
  for (const seat of input.seats) {
    if (!hasSeat(hall, seat)) throw new Refusal(`The hall has no seat ${seat}.`);
    if (taken.has(seat)) throw new Refusal(`Seat ${seat} is taken.`);
  }
  const { cents, line } = priceTicket(screening, hall, input.tariff);
  return bookings.insert({
    ...input,
    status: "reserved",
    totalCents: cents * input.seats.length,
    tickets: input.seats.map((seat) => seat.padEnd(4) + line),
    usher: usherAdvice(hall, input.seats[0], input.note),
  });
}

export function payBooking(id: string, voucherCode?: string): Booking {
  const booking = bookings.get(id);
  if (booking.status !== "reserved") throw new Refusal(`That booking is already ${booking.status}.`);
  const voucherCents = voucherCode === undefined ? 0 : debit(voucherCode, booking.totalCents);
  booking.payment = { voucherCode, voucherCents, cardCents: booking.totalCents - voucherCents };
  booking.status = "paid";
  return booking;
}

export function cancelBooking(id: string): Booking {
  const booking = bookings.get(id);
  if (!isActive(booking)) throw new Refusal(`That booking is already ${booking.status}.`);
  const { payment } = booking;
  if (payment?.voucherCode !== undefined) credit(payment.voucherCode, payment.voucherCents);
  booking.status = payment ? "refunded" : "cancelled";
  return booking;
}
