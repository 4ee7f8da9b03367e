// Quantities as brewers write them: "25 kg", "10 hl", "12.5 P".

const GRAMS = new Map([["g", 1], ["kg", 1000], ["oz", 28.35], ["lb", 453.6]]);
const LITRES = new Map([["l", 1], ["hl", 100], ["gal", 3.785], ["bbl", 117.35]]);

function split(text: string): { value: number; unit: string } {
  const match = /^(\d{1,7}(?:\.\d{1,4})?) ?([a-z]*)$/.exec(text.trim().toLowerCase());
  if (!match) throw new Error(`Not a quantity: ${text}`);
  return { value: Number(match[1]), unit: match[2] };
}

function convert(text: string, factors: Map<string, number>): number {
  const { value, unit } = split(text);
  const factor = factors.get(unit);
  if (factor === undefined) throw new Error(`The unit must be one of ${[...factors.keys()].join(", ")}`);
  return Math.round(value * factor);
}

export function parseGrams(text: string): number {
  const grams = convert(text, GRAMS);
  if (grams < 1 || grams > 25_000_000) throw new Error("A delivery must weigh between 1 g and 25 tonnes");
  return grams;
}

export function parseLitres(text: string): number {
  const litres = convert(text, LITRES);
  if (litres < 1 || litres > 12_000) throw new Error("That volume is outside what the brewhouse can make");
  return litres;
}

export function parseGravity(text: string): number {
  const { value, unit } = split(text);
  if (unit !== "" && unit !== "sg" && unit !== "p") throw new Error("Give a specific gravity, or degrees Plato");
  const gravity = unit === "p" ? 259 / (259 - value) : value;
  if (!(gravity >= 0.98 && gravity <= 1.16)) throw new Error("That gravity is not plausible for beer");
  return round(gravity, 3);
}

export function round(value: number, places: number): number {
  return Number(value.toFixed(places));
}
