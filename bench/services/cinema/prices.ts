import { z } from "zod";
import { bug } from "./flags.js";
import type { Hall } from "./halls.js";
import type { Screening } from "./screenings.js";

export const Tariff = z.enum(["adult", "child", "concession"]);
export type Tariff = z.infer<typeof Tariff>;

const SHARE: Record<Tariff, number> = { adult: 1, child: 0.6, concession: 0.75 };
const FORMAT_CENTS: Record<Screening["format"], number> = { "2D": 0, "3D": 200, IMAX: 450 };
const RECLINER_CENTS = 300;
const MATINEE_SHARE = 0.8;
const MATINEE_BEFORE = "17:00";
const LABEL_WIDTH = 32;

function receiptLine(label: string, cents: number): string {
  const room = LABEL_WIDTH - label.length;
  const dots = ".".repeat(bug("receipt-width") ? room : Math.max(room, 0));
  return label + dots + (cents / 100).toFixed(2).padStart(8);
}

/** The price of one seat, and the line that is printed on its ticket. */
export function priceTicket(screening: Screening, hall: Hall, tariff: Tariff): { cents: number; line: string } {
  const labels: string[] = [tariff];
  let cents = screening.priceCents * SHARE[tariff];
  if (screening.format !== "2D") {
    labels.push(screening.format);
    cents += FORMAT_CENTS[screening.format];
  }
  if (screening.time < MATINEE_BEFORE) {
    labels.push("matinee");
    cents *= MATINEE_SHARE;
  }
  if (hall.recliners) {
    labels.push("recliner");
    cents += RECLINER_CENTS;
  }
  cents = Math.round(cents);
  return { cents, line: receiptLine(labels.join(", "), cents) };
}
