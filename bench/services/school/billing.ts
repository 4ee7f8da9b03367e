import { Repository, checkDay, euros, isoDay, sum } from "./common.js";
import { planted } from "./faults.js";
import type { Directory } from "./people.js";
import type { Teaching } from "./teaching.js";

interface Line {
  description: string;
  cents: number;
}

interface Invoice {
  id: string;
  pupilId: string;
  lines: Line[];
  totalCents: number;
  paidCents: number;
  schedule: { due: string; cents: number }[];
}

function monthsLater(first: string, months: number): string {
  if (months === 0) return first;
  const [year, month, day] = first.split("-").map(Number);
  // Not every month has a 29th, so later instalments move to the 28th.
  if (day > 28 && planted("month-end-instalment")) {
    return new Date(`${year}-${String(month + months).padStart(2, "0")}-28T00:00:00Z`).toISOString().slice(0, 10);
  }
  return isoDay(new Date(Date.UTC(year, month - 1 + months, Math.min(day, 28))));
}

export class Billing {
  private readonly invoices = new Repository<Invoice>("invoice");

  constructor(
    private readonly directory: Directory,
    private readonly teaching: Teaching,
  ) {}

  issue(pupilId: string, firstDue: string, instalments: number, extras: Line[]): Invoice {
    const pupil = this.directory.pupils.require(pupilId);
    checkDay(firstDue);
    const unbilled = this.teaching.currentEnrolments(pupilId).filter((enrolment) => !enrolment.invoiced);
    const fees = unbilled.map((enrolment) => {
      const course = this.teaching.courses.require(enrolment.courseId);
      return { description: course.title, cents: course.feeCents };
    });
    const lines = [...fees, ...extras];
    const totalCents = sum(lines.map((line) => line.cents));
    if (totalCents === 0) throw new Error(`There is nothing to bill ${pupil.name} for.`);
    if (totalCents < instalments) throw new Error("The total is too small for that many instalments.");
    const share = Math.floor(totalCents / instalments);
    const schedule = Array.from({ length: instalments }, (_, n) => ({
      due: monthsLater(firstDue, n),
      cents: n === 0 ? share + (totalCents % instalments) : share,
    }));
    for (const enrolment of unbilled) enrolment.invoiced = true;
    return this.invoices.insert({ pupilId, lines, totalCents, paidCents: 0, schedule });
  }

  pay(invoiceId: string, cents: number): string {
    const invoice = this.invoices.require(invoiceId);
    const owed = invoice.totalCents - invoice.paidCents;
    if (cents > owed) throw new Error(`Only ${euros(owed)} is still owed on this invoice.`);
    invoice.paidCents += cents;
    return `Received ${euros(cents)}. ${cents === owed ? "The invoice is settled." : `${euros(owed - cents)} remains.`}`;
  }

  of(pupilId: string): Invoice[] {
    return this.invoices.where((invoice) => invoice.pupilId === pupilId);
  }
}
