// The planted bugs, each off unless the command line names it.

const NAMES = [
  "best-before",
  "turnover-sort",
  "infected-dump",
  "kettle-turns",
  "strength-band",
  "hop-balance",
  "priming-temperature",
  "removed-tank",
  "previous-brew",
  "recall-list",
] as const;

export type Bug = (typeof NAMES)[number];

const enabled = new Set<Bug>();

export function bug(name: Bug): boolean {
  return enabled.has(name);
}

export function enableBugs(args: string[]): void {
  for (let i = 0; i < args.length; i += 2) {
    const chosen = NAMES.filter((name) => args[i + 1] === name || args[i + 1] === "all");
    if (args[i] !== "--bug" || chosen.length === 0) {
      console.error(`usage: server.js [--bug NAME]...\nNAME is all or one of: ${NAMES.join(", ")}`);
      process.exit(2);
    }
    chosen.forEach((name) => enabled.add(name));
  }
}
