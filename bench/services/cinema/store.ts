/** A request that the cinema turns down. The message is meant for the caller. */
export class Refusal extends Error {}

/** The records of one kind, under ids that count up from 1. */
export class Table<Row extends { id: string }> {
  readonly #rows = new Map<string, Row>();

  constructor(private readonly noun: string) {}

  insert(fields: Omit<Row, "id">): Row {
    const row = { id: `${this.noun}-${this.#rows.size + 1}`, ...fields } as Row;
    this.#rows.set(row.id, row);
    return row;
  }

  get(id: string): Row {
    const row = this.#rows.get(id);
    if (!row) throw new Refusal(`There is no such ${this.noun}.`);
    return row;
  }

  all(): Row[] {
    return [...this.#rows.values()];
  }
}
