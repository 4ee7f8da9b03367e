// The brewery's records, all in memory.

const MAX_ROWS = 5000;

export interface Ingredient {
  id: string;
  name: string;
  kind: "malt" | "hop" | "yeast" | "other";
  grams: number;
  bestBefore?: string;
  /** The grams that each brew took. */
  draws: number[];
}

export interface Addition {
  ingredientId: string;
  grams: number;
  stage: "mash" | "boil" | "whirlpool" | "fermenter";
  minutes?: number;
}

export interface Recipe {
  id: string;
  name: string;
  litres: number;
  targetIbu?: number;
  additions: Addition[];
}

export interface Tank {
  id: string;
  name: string;
  litres: number;
  state: "clean" | "full" | "dirty" | "quarantined";
  batchId?: string;
}

export interface Reading {
  gravity: number;
  celsius?: number;
}

export interface Batch {
  id: string;
  recipeId: string;
  status: "fermenting" | "conditioning" | "packaged" | "dumped";
  /** What is still in the tank. */
  litres: number;
  tankId?: string;
  brewedIn: string;
  transfers: { from: string; to: string }[];
  readings: Reading[];
  dumpReason?: string;
}

export interface Keg {
  id: string;
  batchId: string;
  litres: number;
  state: "stocked" | "shipped" | "returned" | "destroyed";
  customerId?: string;
}

export interface Customer {
  id: string;
  name: string;
  phone?: string;
  ledger: { memo: string; cents: number }[];
}

class Table<Row extends { id: string }> {
  private readonly rows = new Map<string, Row>();
  private serial = 0;

  constructor(private readonly noun: string) {}

  /** For tools that change several things, and must know first that all will fit. */
  requireRoom(count: number): void {
    if (this.rows.size + count > MAX_ROWS) throw new Error(`Too many ${this.noun} records`);
  }

  add(fields: Omit<Row, "id">): Row {
    this.requireRoom(1);
    const row = { id: `${this.noun}-${++this.serial}`, ...fields } as Row;
    this.rows.set(row.id, row);
    return row;
  }

  find(id: string): Row | undefined {
    return this.rows.get(id);
  }

  require(id: string): Row {
    const row = this.rows.get(id);
    if (!row) throw new Error(`No such ${this.noun}: ${id.slice(0, 80)}`);
    return row;
  }

  remove(id: string): void {
    this.rows.delete(id);
  }

  all(): Row[] {
    return [...this.rows.values()];
  }
}

export const ingredients = new Table<Ingredient>("ingredient");
export const recipes = new Table<Recipe>("recipe");
export const tanks = new Table<Tank>("tank");
export const batches = new Table<Batch>("batch");
export const kegs = new Table<Keg>("keg");
export const customers = new Table<Customer>("customer");
