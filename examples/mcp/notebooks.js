// The open notebooks, by random handle. An Error from here is a deliberate refusal.
import { randomUUID } from "node:crypto";

import { planted } from "./bugs.js";

const MAX_NOTEBOOKS = 64;
const MAX_NOTES = 100;

const notebooks = new Map();

function find(handle) {
  const notebook = notebooks.get(handle);
  if (!notebook) throw new Error("No notebook is open under that handle");
  return notebook;
}

// If too many are open, the oldest gives way.
export function open(title) {
  if (notebooks.size === MAX_NOTEBOOKS) notebooks.delete(notebooks.keys().next().value);
  const handle = randomUUID();
  notebooks.set(handle, { title, notes: [] });
  return handle;
}

export function close(handle) {
  const notebook = find(handle);
  const discarded = notebook.notes.length;
  if (planted("stray-log")) console.log(`closing ${handle}`);
  if (planted("closed-notebook")) notebook.notes = null;
  else notebooks.delete(handle);
  return discarded;
}

export function count(handle) {
  return find(handle).notes.length;
}

export function add(handle, { text, tags, priority }) {
  const { notes } = find(handle);
  if (notes.length === MAX_NOTES) throw new Error("The notebook is full");
  return notes.push({ text, tags, priority, folded: text.toLowerCase() });
}

export function search(handle, query, limit) {
  const { title, notes } = find(handle);
  const found = notes.filter((note) => note.folded.includes(query.toLowerCase())).slice(0, limit);
  if (planted("extra-member")) return { title, notes: found };
  return { title, notes: found.map(({ text, tags, priority }) => ({ text, tags, priority })) };
}

export function clear(handle) {
  return find(handle).notes.splice(0).length;
}
