import { Repository, ageOn, checkDay, euros } from "./common.js";
import { planted } from "./faults.js";
import type { Directory } from "./people.js";

export const FAMILIES = ["woodwind", "brass", "strings", "keyboard", "percussion"] as const;
export const SIZES = ["1/8", "1/4", "1/2", "3/4", "4/4"] as const;
export const STATUSES = ["available", "on_loan", "in_repair"] as const;

interface NewInstrument {
  name: string;
  family: (typeof FAMILIES)[number];
  size?: (typeof SIZES)[number];
  serial?: string;
  appraisal?: { valueCents: number; by: string };
}

interface Instrument extends NewInstrument {
  id: string;
  status: (typeof STATUSES)[number];
  depositCents: number;
  timesDamaged: number;
}

interface Loan {
  id: string;
  pupilId: string;
  instrumentId: string;
  from: string;
  returned: boolean;
  swap?: { size: string; fromAge: number };
}

const STANDARD_DEPOSIT = 5000;

// Each entry is the step up from the size with the same index in SIZES.
const NEXT_SIZE = [
  { size: "1/4", fromAge: 6 },
  { size: "1/2", fromAge: 8 },
  { size: "3/4", fromAge: 10 },
  { size: "4/4", fromAge: 12 },
];

function depositFor({ serial, appraisal }: NewInstrument): number {
  if (serial === undefined) return STANDARD_DEPOSIT;
  const match = /^[A-Z]{2,4}-(\d{4})-\d{1,6}$/.exec(serial);
  if (!match) throw new Error("A serial is maker, year and number, like YAM-2015-0042.");
  const year = Number(match[1]);
  if (year < 1650 || year > 2199) throw new Error("The year in the serial cannot be right.");
  if (year >= 1850) return STANDARD_DEPOSIT;
  if (!planted("antique-serial") && !appraisal) throw new Error("An antique needs an appraisal.");
  return Math.max(STANDARD_DEPOSIT, Math.round(appraisal!.valueCents / 10));
}

function plannedSwap(instrument: Instrument, age: number): Loan["swap"] {
  if (instrument.family !== "strings" || instrument.size === undefined || age >= 12) return undefined;
  if (!planted("outgrown-full-size") && instrument.size === "4/4") return undefined;
  const next = NEXT_SIZE[SIZES.indexOf(instrument.size)];
  return { size: next.size, fromAge: Math.max(next.fromAge, age + 1) };
}

export class InstrumentPool {
  readonly instruments = new Repository<Instrument>("instrument");
  private readonly loans = new Repository<Loan>("loan");
  /** The workshop's notes on each instrument that is with it now. */
  private readonly workshop = new Map<string, string[]>();

  constructor(private readonly directory: Directory) {}

  add(fields: NewInstrument): Instrument {
    const depositCents = depositFor(fields);
    if (fields.serial !== undefined && this.instruments.where((i) => i.serial === fields.serial).length > 0) {
      throw new Error("The school already has an instrument with that serial.");
    }
    return this.instruments.insert({ ...fields, status: "available", depositCents, timesDamaged: 0 });
  }

  openLoans(pupilId: string): Loan[] {
    return this.loans.where((loan) => loan.pupilId === pupilId && !loan.returned);
  }

  lend(instrumentId: string, pupilId: string, from: string, swapWhenOutgrown: boolean): Loan {
    const instrument = this.instruments.require(instrumentId);
    const pupil = this.directory.pupils.require(pupilId);
    const age = ageOn(pupil.birthDate, checkDay(from));
    if (age < 0) throw new Error("A loan cannot start before the pupil was born.");
    if (instrument.status !== "available") throw new Error(`${instrument.name} is not available.`);
    if (this.openLoans(pupilId).length >= 3) throw new Error(`${pupil.name} already has three instruments.`);
    const swap = swapWhenOutgrown ? plannedSwap(instrument, age) : undefined;
    instrument.status = "on_loan";
    return this.loans.insert({ pupilId, instrumentId, from, returned: false, swap });
  }

  takeBack(loanId: string, damage?: string): string {
    const loan = this.loans.require(loanId);
    if (loan.returned) throw new Error("That loan has already ended.");
    const instrument = this.instruments.require(loan.instrumentId);
    if (damage === undefined) instrument.status = "available";
    else this.sendToWorkshop(instrument, damage);
    loan.returned = true;
    return damage === undefined
      ? `${instrument.name} is back on the shelf. Refund the deposit of ${euros(instrument.depositCents)}.`
      : `${instrument.name} has gone to the workshop. The school keeps the deposit.`;
  }

  finishRepair(instrumentId: string): string {
    const instrument = this.instruments.require(instrumentId);
    const notes = this.workshop.get(instrumentId);
    if (!notes) throw new Error(`${instrument.name} is not in the workshop.`);
    this.workshop.delete(instrumentId);
    instrument.status = "available";
    return `${instrument.name} can be lent again. Repaired: ${notes.join("; ")}`;
  }

  private sendToWorkshop(instrument: Instrument, damage: string): void {
    const known = planted("second-repair") ? instrument.timesDamaged > 0 : this.workshop.has(instrument.id);
    if (!known) this.workshop.set(instrument.id, []);
    this.workshop.get(instrument.id)!.push(damage);
    instrument.timesDamaged += 1;
    instrument.status = "in_repair";
  }
}
