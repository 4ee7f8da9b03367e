import { parseArgs } from "node:util";

const enabled = parseArgs({ options: { bug: { type: "string", multiple: true } } }).values.bug ?? [];

export const bug = (name: string): boolean => enabled.includes(name) || enabled.includes("all");
