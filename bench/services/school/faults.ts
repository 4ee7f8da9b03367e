import { parseArgs } from "node:util";

const NAMES = [
  "antique-serial",
  "double-space",
  "idle-teacher",
  "month-end-instalment",
  "online-lesson",
  "outgrown-full-size",
  "second-repair",
  "sibling-search",
  "tempo-boundary",
  "withdrawn-grade",
] as const;

const chosen = parseArgs({ options: { bug: { type: "string", multiple: true } } }).values.bug ?? [];

for (const name of chosen) {
  if (name !== "all" && !NAMES.some((known) => known === name)) {
    console.error(`Unknown bug "${name}". Choose from: all, ${NAMES.join(", ")}`);
    process.exit(2);
  }
}

export function planted(name: (typeof NAMES)[number]): boolean {
  return chosen.includes("all") || chosen.includes(name);
}
