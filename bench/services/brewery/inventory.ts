// Tools for the ingredient store.

import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { bug } from "./bugs.js";
import { READ_ONLY, label, reply } from "./protocol.js";
import { type Ingredient, ingredients } from "./store.js";
import { parseGrams } from "./units.js";

const kindSchema = z.enum(["malt", "hop", "yeast", "other"]);

export function stockHouseIngredients(): void {
  ingredients.add({ name: "Pale malt", kind: "malt", grams: 2_000_000, draws: [] });
  ingredients.add({ name: "Cascade", kind: "hop", grams: 40_000, draws: [] });
  ingredients.add({ name: "House ale yeast", kind: "yeast", grams: 10_000, draws: [] });
}

function parseDay(text: string): string {
  const date = new Date(text);
  const year = date.getUTCFullYear();
  const refused = bug("best-before") ? year < 2000 || year > 2100 : !(year >= 2000 && year <= 2100);
  if (refused) throw new Error("bestBefore must be a date in this century");
  return date.toISOString().slice(0, 10);
}

/** The share of all that was received which has gone into beer. */
function turnover(item: Ingredient): number {
  if (item.draws.length === 0 && !bug("turnover-sort")) return 0;
  const used = item.draws.reduce((sum, grams) => sum + grams);
  return used / (used + item.grams);
}

function comparator(sortBy: string): (a: Ingredient, b: Ingredient) => number {
  switch (sortBy.toLowerCase()) {
    case "name":
      return (a, b) => a.name.localeCompare(b.name);
    case "stock":
      return (a, b) => a.grams - b.grams;
    case "expiry":
      return (a, b) => (a.bestBefore ?? "9999").localeCompare(b.bestBefore ?? "9999");
    case "turnover":
      return (a, b) => turnover(b) - turnover(a);
    default:
      throw new Error(`Cannot sort by ${sortBy}`);
  }
}

function view({ draws, ...item }: Ingredient): object {
  return { ...item, timesUsed: draws.length };
}

export function registerInventoryTools(server: McpServer): void {
  server.registerTool("receive_ingredient", {
    description: "Book in a delivery. An ingredient that is already known by this name is topped up.",
    inputSchema: {
      name: label,
      kind: kindSchema,
      amount: label.describe('A weight with its unit, such as "25 kg"'),
      bestBefore: label.optional().describe("The date on the packaging"),
    },
  }, ({ name, kind, amount, bestBefore }) => {
    const grams = parseGrams(amount);
    const day = bestBefore === undefined ? undefined : parseDay(bestBefore);
    const known = ingredients.all().find((item) => item.name === name);
    if (known && known.kind !== kind) throw new Error(`${name} is already stocked as ${known.kind}`);
    const item = known ?? ingredients.add({ name, kind, grams: 0, draws: [] });
    item.grams += grams;
    item.bestBefore = day ?? item.bestBefore;
    return reply(view(item));
  });

  server.registerTool("list_inventory", {
    description: "List the ingredients in the store, with their ids and stock.",
    inputSchema: {
      kind: kindSchema.optional(),
      sortBy: label.default("name").describe('What to sort by, for example "name" or "stock"'),
    },
    annotations: READ_ONLY,
  }, ({ kind, sortBy }) => {
    const items = ingredients.all().filter((item) => !kind || item.kind === kind);
    return reply({ ingredients: items.sort(comparator(sortBy)).map(view) });
  });
}
