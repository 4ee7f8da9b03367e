// Seam's runtime for Node, which NODE_OPTIONS loads into every process of a target.
"use strict";

// A function's text may be sent to a worker, a browser or `vm`, where there are no probes.
function hideProbes() {
  const { original } = require("./edits.cjs");
  const native = Function.prototype.toString;
  const { toString } = {
    /** @this {unknown} @returns {string} */
    toString() {
      return original(native.call(this === toString ? native : this));
    },
  };
  Function.prototype.toString = toString;
}

// Node 22.10 and later can keep compiled code. They save it at exit, which a killed target never reaches.
function cacheCompiledCode() {
  /** @type {{enableCompileCache?: (folder: string) => void, flushCompileCache?: () => void}} */
  const { enableCompileCache, flushCompileCache } = Object(require("node:module"));
  if (!enableCompileCache || !flushCompileCache) return;
  enableCompileCache(`${process.env.SEAM_CACHE}/node-compiled`);
  setInterval(flushCompileCache, 500).unref();
}

const isWanted = process.env.SEAM_COVERAGE_PATH && process.env.SEAM_CACHE && !("$seamProbes" in globalThis);
// Node's permission model denies the addon, and perhaps the other files here.
const isDenied = process.permission || /--no-addons\b/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);
if (isWanted && !isDenied && !require("./ownership.cjs").isLauncher) {
  const { Probes } = require("./probes.cjs");
  /** Each instrumented file calls this first. @param {string} hash @param {number} count */
  const probesFor = (hash, count) => new Probes(hash, count);
  Object.defineProperty(globalThis, "$seamProbes", { value: probesFor });
  hideProbes();
  cacheCompiledCode();
  require("./exceptions.cjs").watchReplies();
  if (process.env.SEAM_STAND_IN) require("./stand-in.cjs").install();
  require("./loaders.cjs").hookLoaders();
  require("./starts.cjs").begin();
}
