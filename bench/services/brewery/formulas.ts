// Brewing arithmetic. The figures are for planning, so typical yields stand in for lab sheets.

import { bug } from "./bugs.js";
import { type Addition, type Batch, type Ingredient, type Recipe, ingredients } from "./store.js";
import { round } from "./units.js";

const KETTLE_LITRES = 4000;
const POINTS_PER_KG_LITRE = 230;
const ALPHA_ACID = 0.07;
const CELLAR_CELSIUS = 18;

const STRENGTHS = [
  { below: 1.02, name: "nearly finished" },
  { below: 1.04, name: "light" },
  { below: 1.06, name: "standard" },
  { below: 1.085, name: "strong" },
  { below: 1.13, name: "imperial" },
];

export function ofKind(additions: Addition[], kind: Ingredient["kind"]): Addition[] {
  return additions.filter((addition) => ingredients.require(addition.ingredientId).kind === kind);
}

export function originalGravity(recipe: Recipe): number {
  const kilos = ofKind(recipe.additions, "malt").reduce((sum, malt) => sum + malt.grams, 0) / 1000;
  return round(1 + (kilos * POINTS_PER_KG_LITRE) / recipe.litres / 1000, 3);
}

/** Tinseth's curve, for wort of ordinary strength. */
function ibuPerGram(hop: Addition, litres: number): number {
  const minutes = hop.stage === "boil" ? (hop.minutes ?? 60) : hop.stage === "whirlpool" ? 5 : 0;
  return (0.253 * (1 - Math.exp(-0.04 * minutes)) * ALPHA_ACID * 1000) / litres;
}

export function bitterness(recipe: Pick<Recipe, "additions" | "litres">): number {
  const hops = ofKind(recipe.additions, "hop");
  return round(hops.reduce((sum, hop) => sum + hop.grams * ibuPerGram(hop, recipe.litres), 0), 1);
}

export function hopAdvice(recipe: Omit<Recipe, "id">): string | undefined {
  const hops = ofKind(recipe.additions, "hop");
  if (recipe.targetIbu === undefined || hops.length === 0) return undefined;
  const excess = bitterness(recipe) - recipe.targetIbu;
  if (Math.abs(excess) <= 5) return "Bitterness is on target";
  if (excess < 0) return `About ${Math.round(-excess)} IBU short: add hops to the boil`;
  // The longest boil gives the least aroma, so it is the cheapest to cut.
  const boiled = hops.filter((hop) => hop.stage === "boil").sort((a, b) => (b.minutes ?? 60) - (a.minutes ?? 60));
  if (boiled.length === 0 && !bug("hop-balance")) return "Too bitter: use less in the whirlpool";
  const bittering = ingredients.require(boiled[0].ingredientId);
  return `About ${Math.round(excess)} IBU over: boil less ${bittering.name}`;
}

/** The litres of each run of the kettle. Equal runs keep the wort consistent. */
export function kettleTurns(litres: number): number[] {
  if (litres <= KETTLE_LITRES) return [litres];
  const turns = bug("kettle-turns") ? litres / KETTLE_LITRES : Math.ceil(litres / KETTLE_LITRES);
  return new Array<number>(turns).fill(round(litres / turns, 1));
}

export function strength(gravity: number): string {
  const band = STRENGTHS.find((candidate) => gravity < candidate.below);
  if (!band && !bug("strength-band")) return "extreme";
  return band!.name;
}

export function alcohol(batch: Batch): number | null {
  if (batch.readings.length < 2) return null;
  const drop = batch.readings[0].gravity - batch.readings[batch.readings.length - 1].gravity;
  return round(Math.max(0, drop) * 131.25, 1);
}

/** Grams of sugar for each litre. The warmest the beer has been decides how much gas it still holds. */
export function primingSugar(batch: Batch, volumes: number): number {
  const temperatures = batch.readings.flatMap((reading) => reading.celsius ?? []);
  const measured = bug("priming-temperature") ? batch.readings.length > 0 : temperatures.length > 0;
  const warmest = measured ? temperatures.reduce((a, b) => Math.max(a, b)) : CELLAR_CELSIUS;
  const residual = 1.7 - 0.058 * warmest + 0.0008 * warmest ** 2;
  return round(Math.max(0, volumes - residual) * 4, 1);
}
