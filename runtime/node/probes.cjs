// What instrumented code calls. A probe gives back its last argument, and runs none of the user's
// code: no getter, no proxy trap and no conversion.
"use strict";
const { isDate, isMap, isProxy, isRegExp, isSet, isModuleNamespaceObject } = require("node:util").types;
const { describe } = require("./cache.cjs");
const exceptions = require("./exceptions.cjs");
const { addon, attach, ASKED } = require("./shared.cjs");
const { loaded } = require("./stacks.cjs");

// A loop or a big table must not fill the log.
const ENTRIES_PER_PLACE = 32;
const LOOKUPS_PER_PLACE = 4;
const MOST_KEYS = 128;
const LONGEST_TABLE = 16;

const FIRST_TIME = Date.parse("0000-01-01");
const END_OF_TIME = Date.UTC(10000);

const { getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;
const PlainDate = Date;
const { getTime, toISOString } = Date.prototype;
const mapKeys = Map.prototype.keys;
const setKeys = Set.prototype.keys;
const sourceOf = /** @type {() => string} */ (getOwnPropertyDescriptor(RegExp.prototype, "source")?.get);

/** @param {unknown} value @returns {value is string | number | bigint} */
const isOperand = (value) => typeof value === "string" || typeof value === "number" || typeof value === "bigint";

/** NaN unless it is a date or a time whose year has four digits. @param {unknown} value */
function timeOf(value) {
  const time = isDate(value) ? getTime.call(value) : typeof value === "number" ? value : NaN;
  return time >= FIRST_TIME && time < END_OF_TIME ? time : NaN;
}

/** Any ISO 8601 text begins so. @param {number} time */
const dayOf = (time) => toISOString.call(new PlainDate(time)).slice(0, 10);

/** @param {unknown} value @returns {value is object} */
const isPlain = (value) => ((typeof value === "object" && value !== null) || typeof value === "function") && !isProxy(value);

/** @param {number | bigint} number */
const isWhole = (number) => (typeof number === "bigint" || Number.isInteger(number)) && -(2 ** 63) <= number && number < 2 ** 63;

/** A property, unless reading it would run the user's code. @param {unknown} holder @param {unknown} key */
function propertyOf(holder, key) {
  if (typeof key !== "string" && typeof key !== "number") return undefined;
  if (typeof holder === "string") return getOwnPropertyDescriptor(holder, key)?.value;
  for (; isPlain(holder); holder = getPrototypeOf(holder)) {
    const found = getOwnPropertyDescriptor(holder, key);
    // Compilers turn exports into getters.
    if (found) return found.get && getOwnPropertyDescriptor(holder, "__esModule") ? found.get() : found.value;
  }
  return undefined;
}

/** What a collection holds. @param {unknown} table @returns {Iterable<unknown>} */
function membersOf(table) {
  if (!isPlain(table)) return [];
  if (isMap(table)) return mapKeys.call(table);
  if (isSet(table)) return setKeys.call(table);
  if (!Array.isArray(table)) return [];
  return Array.from({ length: Math.min(table.length, MOST_KEYS) }, (_, i) => propertyOf(table, i));
}

/** @param {unknown} table */
const keysOf = (table) =>
  isPlain(table) && !Array.isArray(table) && !ArrayBuffer.isView(table) && !isModuleNamespaceObject(table)
    ? keys(table)
    : [];

/** The lines of the shared `sources`. @param {string} hash @param {number} first */
function sourceLines(hash, first) {
  const { sources, counters } = describe(hash);
  const parts = sources.map((file) => `file ${file.replaceAll("\n", " ")}\n`);
  counters.forEach(([source, line, name], i) => {
    parts[source] += name ? `function ${first + i} ${line} ${name}\n` : `branch ${first + i} ${line}\n`;
  });
  return parts.join("");
}

class Probes {
  /** The first operand of the comparison at hand. @type {unknown} */
  held;
  #key;
  #trace = 0;
  /** What each place has logged in this trace. @type {{entries: number, a: unknown, b: unknown}[]} */
  #places = [];

  /** @param {string} hash @param {number} count */
  constructor(hash, count) {
    const tracing = attach();
    this.#key = BigInt(`0x${hash}`);
    const bytes = tracing && addon.claim(this.#key, count, (first) => sourceLines(hash, first));
    this.hits = bytes ? new Uint8Array(bytes) : new Uint8Array(count);
    this.tracing = tracing ?? new Int32Array(1);
    loaded.push(hash);
  }

  /** Whether a place has a share of the log left, and does not just repeat itself.
   * @param {number} place @param {number} share @param {unknown} a @param {unknown} [b] */
  #admit(place, share, a, b) {
    if (this.#trace !== this.tracing[0]) {
      this.#trace = this.tracing[0];
      this.#places = [];
    }
    const state = (this.#places[place] ??= { entries: 0, a: undefined, b: undefined });
    if (state.entries >= share || (state.a === a && state.b === b)) return false;
    state.entries++;
    state.a = a;
    state.b = b;
    return true;
  }

  /** @param {number} place @param {number} index @param {number} asked @param {number} constant @param {unknown} a @param {unknown} b */
  #write(place, index, asked, constant, a, b) {
    if (!isOperand(a) || !isOperand(b)) return;
    const at = place * 2 ** 16 + index;
    if (typeof a === "string" || typeof b === "string") addon.compare(this.#key, at, asked, constant, 0, `${a}`, `${b}`);
    else if (isWhole(a) && isWhole(b)) addon.compare(this.#key, at, asked, constant, 0, a, b);
    else addon.compare(this.#key, at, asked, constant, 1, Number(a), Number(b));
  }

  /** @param {number} place @param {number} asked @param {number} constant @param {unknown} a @param {unknown} b */
  #log(place, asked, constant, a, b) {
    // An optional argument that was left out still shows what it is compared with.
    if (constant && !isOperand(a) && typeof b === "string") a = "";
    if (isOperand(a) && isOperand(b) && this.#admit(place, ENTRIES_PER_PLACE, a, b))
      this.#write(place, 0, asked, constant, a, b);
  }

  /** @param {number} place @param {number} asked @param {number} a @param {number} b */
  #logDays(place, asked, a, b) {
    if (a >= FIRST_TIME && b >= FIRST_TIME && this.#admit(place, ENTRIES_PER_PLACE, a, b))
      this.#write(place, 0, asked, 0, dayOf(a), dayOf(b));
  }

  /** @template T @param {number} place @param {number} constant @param {unknown} wanted @param {T} table @param {(table: T) => Iterable<unknown>} list */
  #lookUp(place, constant, wanted, table, list) {
    if (!isOperand(wanted) || !this.#admit(place, LOOKUPS_PER_PLACE, wanted, table)) return;
    let index = 0;
    for (const member of list(table)) {
      if (constant) this.#write(place, index, ASKED.equal, 1, member, wanted);
      else this.#write(place, index, ASKED.equal, 0, wanted, member);
      if (++index === MOST_KEYS) break;
    }
  }

  /** @param {number} place @param {number} asked @param {number} constant @param {unknown} receiver @param {unknown} given */
  #logMethod(place, asked, constant, receiver, given) {
    if (isRegExp(receiver)) this.#log(place, ASKED.match, 1, given, sourceOf.call(receiver));
    else if (isRegExp(given)) this.#log(place, ASKED.match, 1, receiver, sourceOf.call(given));
    else if (typeof receiver === "string" || receiver === undefined) this.#log(place, asked, constant, receiver, given);
    else this.#lookUp(place, constant, given, receiver, membersOf);
  }

  /** @param {unknown} value @param {unknown[]} path */
  peek(value, ...path) {
    try {
      return path.reduce(propertyOf, value);
    } catch {
      return undefined; // An export that has no value yet.
    }
  }

  /** @param {unknown} value */
  hold(value) {
    if (this.tracing[0]) this.held = value;
    return value;
  }

  /** @param {number} place @param {number} asked @param {unknown} constant @param {unknown} value */
  constant(place, asked, constant, value) {
    if (this.tracing[0]) this.#log(place, asked, 1, value, constant);
    return value;
  }

  /** @param {number} place @param {number} asked @param {unknown} a @param {unknown} b */
  compare(place, asked, a, b) {
    if (!this.tracing[0]) return b;
    if (isDate(a) || isDate(b)) this.#logDays(place, asked, timeOf(a), timeOf(b));
    else this.#log(place, asked, 0, a, b);
    return b;
  }

  /** @param {number} place @param {unknown[] | 0} constants @param {unknown} value */
  cases(place, constants, value) {
    if (!constants) return value;
    this.held = value;
    if (this.#admit(place, LOOKUPS_PER_PLACE, value ?? ""))
      constants.forEach((constant, i) => this.#write(place, i, ASKED.equal, 1, value ?? "", constant));
    return value;
  }

  /** @param {number} place @param {number} asked @param {number} constant @param {unknown} receiver @param {unknown} given */
  method(place, asked, constant, receiver, given) {
    if (this.tracing[0]) this.#logMethod(place, asked, constant, receiver, given);
    return given;
  }

  /** table[key] @param {number} place @param {unknown} table @param {unknown} key */
  key(place, table, key) {
    if (!this.tracing[0]) return key;
    // Each table has an end of its own to aim an index at.
    if (typeof key === "number" && isPlain(table) && Array.isArray(table) && table.length <= LONGEST_TABLE)
      this.#log(place, ASKED.order, 1, key, table.length);
    else this.#lookUp(place, 0, key, table, keysOf);
    return key;
  }

  /** key in table @param {number} place @param {number} constant @param {unknown} key @param {unknown} table */
  within(place, constant, key, table) {
    if (this.tracing[0]) this.#lookUp(place, constant, key, table, keysOf);
    return table;
  }
}

Object.assign(Probes.prototype, exceptions.probes);

module.exports = { Probes };
