// Tools that follow a batch from brew day to the keg, or to the drain.

import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { bug } from "./bugs.js";
import { alcohol, ofKind, primingSugar, strength } from "./formulas.js";
import { READ_ONLY, label, reply } from "./protocol.js";
import { type Batch, type Ingredient, type Recipe, type Tank } from "./store.js";
import { batches, customers, ingredients, kegs, recipes, tanks } from "./store.js";
import { fill, requireReadyTank, vacate } from "./tanks.js";
import { parseGravity, round } from "./units.js";

const MAX_READINGS = 200;
const MAX_TRANSFERS = 10;
const INFECTION = /\b(infected|contaminated|pellicle)\b/i;

function requireInTank(batchId: string): Batch {
  const batch = batches.require(batchId);
  if (batch.tankId === undefined) throw new Error(`${batch.id} is already ${batch.status}`);
  return batch;
}

/** Totals for each ingredient, since a recipe may add the same one several times. */
function requireStock(recipe: Recipe): Map<Ingredient, number> {
  const needed = new Map<Ingredient, number>();
  for (const addition of recipe.additions) {
    const item = ingredients.require(addition.ingredientId);
    needed.set(item, (needed.get(item) ?? 0) + addition.grams);
  }
  for (const [item, grams] of needed) {
    if (item.grams < grams) throw new Error(`Short of ${item.name} by ${grams - item.grams} g`);
  }
  return needed;
}

/** Tanks ferment differently, so the best forecast is the same beer in the same tank. */
function expectedFinalGravity(recipe: Recipe, tank: Tank): number | undefined {
  const previous = batches.all()
    .filter((batch) => batch.recipeId === recipe.id && batch.brewedIn === tank.id && batch.status === "packaged")
    .pop();
  if (!previous) return undefined;
  if (bug("previous-brew")) return previous.readings[previous.readings.length - 1].gravity;
  return previous.readings.at(-1)?.gravity;
}

function tankName(tankId: string): string {
  if (bug("removed-tank")) return tanks.find(tankId)!.name;
  return tanks.find(tankId)?.name ?? `${tankId} (removed)`;
}

function suspectYeast(batch: Batch): string | undefined {
  const [pitch] = ofKind(recipes.require(batch.recipeId).additions, "yeast");
  if (!pitch && !bug("infected-dump")) return undefined;
  return ingredients.require(pitch.ingredientId).name;
}

function recallList(batch: Batch): object[] {
  const held = new Map<string, string[]>();
  for (const keg of kegs.all()) {
    if (keg.batchId !== batch.id || keg.customerId === undefined) continue;
    if (!held.has(keg.customerId) && !bug("recall-list")) held.set(keg.customerId, []);
    held.get(keg.customerId)!.push(keg.id);
  }
  return [...held].map(([customerId, kegIds]) => {
    const { name, phone } = customers.require(customerId);
    return { customerId, name, phone, kegIds };
  });
}

export function registerBatchTools(server: McpServer): void {
  server.registerTool("brew_batch", {
    description: "Brew a recipe into a clean tank, taking its ingredients from the store.",
    inputSchema: { recipeId: z.string(), tankId: z.string() },
  }, ({ recipeId, tankId }) => {
    const recipe = recipes.require(recipeId);
    const tank = requireReadyTank(tankId, recipe.litres);
    const needed = requireStock(recipe);
    const forecast = expectedFinalGravity(recipe, tank);
    const batch = batches.add({
      recipeId, status: "fermenting", litres: recipe.litres, brewedIn: tankId, transfers: [], readings: [],
    });
    for (const [item, grams] of needed) {
      item.grams -= grams;
      item.draws.push(grams);
    }
    fill(tank, batch);
    return reply({ ...batch, expectedFinalGravity: forecast });
  });

  server.registerTool("log_reading", {
    description: "Record a hydrometer reading for a batch that is in a tank.",
    inputSchema: {
      batchId: z.string(),
      gravity: label.describe('Specific gravity ("1.048") or degrees Plato ("12 P")'),
      celsius: z.number().min(-2).max(40).optional(),
    },
  }, ({ batchId, gravity, celsius }) => {
    const batch = requireInTank(batchId);
    if (batch.readings.length >= MAX_READINGS) throw new Error("The log of this batch is full");
    const reading = { gravity: parseGravity(gravity), celsius };
    const band = strength(reading.gravity);
    batch.readings.push(reading);
    return reply({ batchId, ...reading, strength: band, abv: alcohol(batch) });
  });

  server.registerTool("transfer_batch", {
    description: "Move a batch to a clean tank to condition. The tank it leaves will need cleaning.",
    inputSchema: { batchId: z.string(), tankId: z.string() },
  }, ({ batchId, tankId }) => {
    const batch = requireInTank(batchId);
    const tank = requireReadyTank(tankId, batch.litres);
    if (batch.transfers.length >= MAX_TRANSFERS) throw new Error("Another transfer would oxidise the beer");
    batch.transfers.push({ from: batch.tankId ?? batch.brewedIn, to: tank.id });
    vacate(batch, "dirty");
    fill(tank, batch);
    batch.status = "conditioning";
    return reply(batch);
  });

  server.registerTool("package_batch", {
    description: "Fill kegs from a batch. Once less than the smallest keg remains, the tank is drained.",
    inputSchema: {
      batchId: z.string(),
      kegLitres: z.literal([20, 30, 50]),
      count: z.number().int().min(1).max(200).optional().describe("As many as possible if left out"),
      carbonation: z.enum(["forced", "natural"]).default("forced"),
      co2Volumes: z.number().min(1).max(4).default(2.4),
    },
  }, ({ batchId, kegLitres, count, carbonation, co2Volumes }) => {
    const batch = requireInTank(batchId);
    const possible = Math.floor(batch.litres / kegLitres);
    const wanted = count ?? possible;
    if (possible === 0 || wanted > possible) throw new Error(`Only ${batch.litres} litres are left`);
    kegs.requireRoom(wanted);
    const sugar = carbonation === "natural" ? round(primingSugar(batch, co2Volumes) * kegLitres, 0) : undefined;
    const kegIds = Array.from({ length: wanted }, () => kegs.add({ batchId, litres: kegLitres, state: "stocked" }).id);
    batch.litres -= wanted * kegLitres;
    if (batch.litres < 20) {
      batch.litres = 0;
      batch.status = "packaged";
      vacate(batch, "dirty");
    }
    return reply({ batchId, kegIds, litresLeft: batch.litres, sugarGramsPerKeg: sugar });
  });

  server.registerTool("dump_batch", {
    description: "Write off a batch with its kegs in stock, and list the kegs to recall from customers.",
    inputSchema: { batchId: z.string(), reason: z.string().min(1).max(300) },
    annotations: { destructiveHint: true },
  }, ({ batchId, reason }) => {
    const batch = batches.require(batchId);
    if (batch.status === "dumped") throw new Error(`${batch.id} is already dumped`);
    // An infection outlives the beer, in the tank and perhaps in the yeast.
    const infected = INFECTION.test(reason);
    const yeastToTest = infected ? suspectYeast(batch) : undefined;
    const recall = recallList(batch);
    for (const keg of kegs.all()) {
      if (keg.batchId === batchId && keg.state === "stocked") keg.state = "destroyed";
    }
    vacate(batch, infected ? "quarantined" : "dirty");
    batch.status = "dumped";
    batch.litres = 0;
    batch.dumpReason = reason;
    return reply({ ...batch, yeastToTest, recall });
  });

  server.registerTool("get_batch", {
    description: "Show a batch with its readings, transfers and kegs.",
    inputSchema: { batchId: z.string() },
    annotations: READ_ONLY,
  }, ({ batchId }) => {
    const batch = batches.require(batchId);
    return reply({
      ...batch,
      beer: recipes.require(batch.recipeId).name,
      abv: alcohol(batch),
      route: batch.transfers.map(({ from, to }) => `${tankName(from)} to ${tankName(to)}`),
      kegs: kegs.all().filter((keg) => keg.batchId === batchId),
    });
  });
}
