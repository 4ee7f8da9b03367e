// Tells an exception that escaped from a refusal. Probes follow each error through the user's
// functions and handlers. Whether a promise's rejection gets handled is known only later, so the
// verdict is given when the server writes its reply. docs/node.md has the rules.
"use strict";
const { isNativeError, isPromise, isProxy } = require("node:util").types;
const { watchHttp2, watchStandardOutput, watchSockets } = require("./replies.cjs");
const { addon } = require("./shared.cjs");
const { framesOf } = require("./stacks.cjs");

/**
 * @typedef {Error & {code?: unknown}} CodedError
 * @typedef {import("./replies.cjs").Reply} Reply
 * @typedef {object} Suspect An error that the engine or a built-in may have made.
 * @property {CodedError} error
 * @property {boolean} hasLeft It has come out of a function of the user's.
 * @property {boolean} isCaught A handler of the user's had it last.
 * @property {boolean} isAnswered The user's code has made a reply since it arose.
 */

const MOST_SUSPECTS = 8;
const ENGINE_CLASSES = [TypeError, RangeError, ReferenceError, SyntaxError, URIError];

// The engine's words for mistakes in code, which nobody uses to check an input.
const MISTAKE =
  /^Cannot (read|set) propert(y|ies) .*of (undefined|null)|^Cannot destructure |^Cannot access '.*' before init|^Assignment to constant|^Maximum call stack size|^\S+ is not (defined|a function|a constructor|iterable)\b/;

// How the engine prints a counter and a probe.
const QUOTED_COUNTER = /\(\$seam\.hits\[\d+\]\+\+\) , /g;
const QUOTED_PROBE = /\$seam(Load\(\.\.\.\))?\.\w+(\(\.\.\.\))?/g;
// A bare assert quotes the file at a column that the probes have moved.
const QUOTED_SOURCE = /(?<=^The expression evaluated to a falsy value):.*/s;

/** Those that have yet to be judged. @type {Suspect[]} */
let suspects = [];
/** The last thing to be thrown, of any kind. @type {unknown} */
let latest;
/** @type {{again: (error: unknown) => never, error: unknown} | undefined} */
let lastThrow;
/** A check has started and not ended, so the next error is its refusal. */
let isChecking = false;
/** @type {WeakSet<object>} */
const authored = new WeakSet();
/** The wording of each error when a probe first saw it. @type {WeakMap<object, unknown[]>} */
const seen = new WeakMap();

/** What SDKs and web frameworks make a reply from. @param {Error} error */
const wordingOf = (error) =>
  ["message", "code", "status", "statusCode"].map((key) => Object.getOwnPropertyDescriptor(error, key)?.value);

/** @param {Error} error */
const isAsSeen = (error) => wordingOf(error).every((part, i) => seen.has(error) && part === seen.get(error)?.[i]);

/** @param {unknown} error */
function suspectOf(error) {
  latest = error;
  if (isChecking && isNativeError(error) && !seen.has(error) && !MISTAKE.test(error.message)) authored.add(error);
  isChecking = false;
  if (!isNativeError(error) || authored.has(error)) return undefined;
  if (!seen.has(error)) seen.set(error, wordingOf(error));
  let suspect = suspects.find((one) => one.error === error);
  if (!suspect && (ENGINE_CLASSES.some((kind) => error instanceof kind) || isAssertion(error))) {
    suspect = { error, hasLeft: false, isCaught: false, isAnswered: false };
    if (suspects.push(suspect) > MOST_SUSPECTS) suspects.shift();
    watchSockets(listener);
  }
  return suspect;
}

/** An assertion with a message of the author's may be how they refuse. @param {Error} error */
const isAssertion = (error) => Object.getOwnPropertyDescriptor(error, "generatedMessage")?.value === true;

/** Whether nobody chose to throw an error. @param {CodedError} error @param {import("./stacks.cjs").Frame[]} frames */
function isUnmeant(error, frames) {
  const maker = frames.find(({ file }) => file);
  const caller = frames.find(({ file }) => file && !file.startsWith("node:"));
  const isEngines = ENGINE_CLASSES.some((kind) => Object.getPrototypeOf(error) === kind.prototype);
  if (isEngines && MISTAKE.test(error.message) && (maker?.isOwn || !isLibrarysOwn(error))) return true;
  if (!caller?.isOwn) return false;
  if (maker === caller) return isEngines || isAssertion(error);
  // Node's refusal of a path with a NUL in it is no worse than ENOENT, and strict parsers are asked to throw.
  return /^ERR_(?!ENCODING_INVALID|PARSE_ARGS)/.test(String(error.code)) && !/without null bytes/.test(error.message);
}

/** Libraries too say that an argument "is not a function", but they do not quote code. @param {Error} error */
const isLibrarysOwn = (error) => /^[^.]* is not (a function|a constructor|iterable)/.test(error.message);

/** @param {Suspect} suspect @param {Reply} reply */
function hasEscaped({ error, hasLeft, isCaught, isAnswered }, reply) {
  if (reply.passesOn?.(error.message) && error === latest) return true;
  const isQuoted = error.message !== "" && reply.quotes(error.message);
  if (!isCaught) return error === latest || isQuoted;
  // A dispatcher's last resort answers as an SDK would. Any other handler has dealt with it, and the
  // SDK may be answering a library's later failure, which no probe sees in `return library.ask()`.
  return hasLeft && error === latest && reply.isInternal && (isAnswered || isQuoted || reply.isHttpError);
}

/** @param {CodedError} error */
function log(error) {
  const frames = framesOf(error);
  const own = frames.find(({ isOwn }) => isOwn);
  if (!own || !isUnmeant(error, frames)) return false;
  const quoting = error.message.slice(0, 512);
  const message = quoting.replace(QUOTED_SOURCE, "").replace(QUOTED_COUNTER, "").replace(QUOTED_PROBE, "...");
  const stack = [`${error.name}: ${message}`, ...frames.map(({ text }) => text)].join("\n");
  addon.exception(error.name, message, stack, own.file, own.line, own.column, own.name);
  return true;
}

/** @param {Reply} reply */
function judge(reply) {
  try {
    const cause = reply.isFailure && suspects.find((suspect) => hasEscaped(suspect, reply) && log(suspect.error));
    // The others may belong to a call that overlaps this one, whose reply is about to quote them.
    suspects = suspects.filter((suspect) => suspect !== cause && !suspect.isCaught);
  } catch {
    // The source has gone, or the error is an odd one. The reply must go out all the same.
  }
  latest = undefined;
  const late = suspects.slice();
  if (late.length) setImmediate(() => (suspects = suspects.filter((suspect) => !late.includes(suspect))));
}

const listener = { isWaiting: () => suspects.length > 0, judge };

/** Must come before the user's code. */
function watchReplies() {
  watchStandardOutput(listener);
  watchHttp2(listener);
}

/** A `catch` of the user's. Without an error, it is one that takes the latest apart. @param {unknown} error */
function caught(error) {
  const suspect = suspectOf(error ?? latest);
  if (suspect) suspect.isCaught = true;
}

/** The user's code refuses, so it has dealt with any error that a library caught for it.
 * @param {unknown} refusal */
function refuses(refusal) {
  for (const suspect of suspects) suspect.isCaught = true;
  latest = undefined;
  return refusal;
}

const probes = {
  caught,
  refuses,

  /** The user's code makes what could be a reply, or its error. @param {unknown} reply */
  answers(reply) {
    for (const suspect of suspects) suspect.isAnswered = true;
    return reply;
  },

  /** An expression whose only use is to throw, such as `new URL(text);`, starts or ends. @param {boolean} starts */
  checks(starts) {
    isChecking = starts;
  },

  /** The author has made an error, or throws one. To throw one again as it was changes nothing.
   * @param {unknown} error */
  meant(error) {
    if (isNativeError(error) && !isAsSeen(error)) {
      authored.add(error);
      suspects = suspects.filter((suspect) => suspect.error !== error);
      refuses(error);
    }
    latest = error;
    return error;
  },

  /** A `throw` of the user's. @param {(error: unknown) => never} again @param {unknown} error */
  thrown(again, error) {
    lastThrow = { again, error };
    return probes.meant(error);
  },

  /** An exception comes out of a function of the user's, or a branch for one method. @param {unknown} error */
  left(error) {
    const suspect = suspectOf(error);
    if (suspect) {
      suspect.hasLeft = true;
      suspect.isCaught = false;
    }
    // Node places a value that has no stack where it was thrown last, so that must be the same line.
    if (lastThrow && lastThrow.error === error) lastThrow.again(error);
    return error;
  },

  /** To reject with what was caught passes it on, as a `throw` does. @param {unknown} error */
  rejects(error) {
    const suspect = suspects.find((one) => one.error === error);
    if (suspect && isAsSeen(suspect.error)) suspect.isCaught = false;
    return error;
  },

  /** A parameter takes apart a property that is undefined. @param {string} key */
  lacks(key) {
    const error = new TypeError(`Cannot read properties of undefined (reading '${key}')`);
    Error.captureStackTrace(error, probes.lacks);
    throw probes.left(error);
  },

  /** The argument of a promise's `catch`. @param {unknown} handle */
  handler(handle) {
    if (typeof handle !== "function") return handle;
    // Not only promises have such a method, so all else about the function must stay.
    return new Proxy(handle, {
      apply(target, self, given) {
        if (isNativeError(given[0])) caught(given[0]);
        return Reflect.apply(target, self, given);
      },
    });
  },

  /** The argument of Promise.allSettled or Promise.any. @param {unknown} promises */
  settled(promises) {
    if (Array.isArray(promises) && !isProxy(promises))
      for (const promise of promises) if (isPromise(promise)) promise.then(undefined, caught);
    return promises;
  },
};

module.exports = { probes, watchReplies };
