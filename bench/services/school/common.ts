import { randomUUID } from "node:crypto";

/** Records of one kind, by id. */
export class Repository<T extends { id: string }> {
  private readonly rows = new Map<string, T>();

  constructor(private readonly noun: string) {}

  insert(fields: Omit<T, "id">): T {
    const row = { id: randomUUID(), ...fields } as T;
    this.rows.set(row.id, row);
    return row;
  }

  require(id: string): T {
    const row = this.rows.get(id);
    if (!row) throw new Error(`There is no ${this.noun} with that id.`);
    return row;
  }

  where(test: (row: T) => boolean = () => true): T[] {
    return [...this.rows.values()].filter(test);
  }
}

export function isoDay(date: Date): string {
  return date.toISOString().slice(0, 10);
}

export function checkDay(day: string): string {
  const date = new Date(`${day}T00:00:00Z`);
  // Date turns 30 February into March, so compare what comes back.
  if (Number.isNaN(date.getTime()) || isoDay(date) !== day) throw new Error(`${day} is not a day in the calendar.`);
  if (day < "1900-01-01" || day > "2199-12-31") throw new Error("Dates must lie between 1900 and 2199.");
  return day;
}

export function ageOn(birthDate: string, day: string): number {
  const years = Number(day.slice(0, 4)) - Number(birthDate.slice(0, 4));
  return day.slice(5) < birthDate.slice(5) ? years - 1 : years;
}

export function euros(cents: number): string {
  return `EUR ${(cents / 100).toFixed(2)}`;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, n) => total + n, 0);
}
