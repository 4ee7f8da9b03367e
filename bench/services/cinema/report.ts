import { activeBookings } from "./bookings.js";
import { films } from "./films.js";
import { capacity, halls } from "./halls.js";
import { programme } from "./screenings.js";
import { outstandingCents } from "./vouchers.js";

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

export function boxOfficeReport(date?: string) {
  const lines = films.all().flatMap((film) => {
    const shown = programme({ date, filmId: film.id }).filter(({ status }) => status === "scheduled");
    if (shown.length === 0) return [];
    const paid = shown.flatMap(({ id }) => activeBookings(id)).filter(({ status }) => status === "paid");
    const admissions = sum(paid.map(({ seats }) => seats.length));
    const offered = sum(shown.map(({ hallId }) => capacity(halls.get(hallId))));
    return {
      filmId: film.id,
      title: film.title,
      screenings: shown.length,
      admissions,
      occupancyPercent: Math.round((100 * admissions) / offered),
      takingsCents: sum(paid.map(({ totalCents }) => totalCents)),
    };
  });
  return {
    films: lines,
    takingsCents: sum(lines.map(({ takingsCents }) => takingsCents)),
    owedOnVouchersCents: outstandingCents(),
  };
}
