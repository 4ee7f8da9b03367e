// Switches for the planted bugs. bugs/NAME.seam describes and shows each.
export const BUGS = [
  "no-words",
  "closed-notebook",
  "extra-member",
  "stray-log",
  "long-word",
  "failed-question",
];

const switches = new Set();

export function plant(name) {
  if (!BUGS.includes(name)) throw new Error(`there is no bug '${name}'; try --list-bugs`);
  switches.add(name);
}

export function planted(name) {
  return switches.has(name);
}
