import { planted } from "./bugs.js";

export function countWords(text) {
  const words = planted("no-words") ? text.match(/\S+/g) : (text.match(/\S+/g) ?? []);
  return words.length;
}

// Breaks at spaces, and within a word only if it is wider than a line.
export function wrap(text, width) {
  const characters = [...text];
  const lines = [];
  let start = 0;
  while (characters.length - start > width) {
    let end = characters.lastIndexOf(" ", start + width);
    if (end < start) end = planted("long-word") ? start : start + width;
    if (end > start) lines.push(characters.slice(start, end).join(""));
    start = characters[end] === " " ? end + 1 : end;
  }
  if (start < characters.length) lines.push(characters.slice(start).join(""));
  return lines;
}
