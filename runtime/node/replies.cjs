// Notices the replies that a server writes, and reads in them what a verdict on an exception needs.
"use strict";

/**
 * @typedef {object} Reply
 * @property {boolean} isFailure It is of a kind that a library makes of an exception.
 * @property {boolean} isInternal It blames the server.
 * @property {boolean} [isHttpError] It has the status 500.
 * @property {(message: string) => boolean} quotes
 * @property {(message: string) => boolean} [passesOn] It is what giving the error itself to the library makes.
 * @typedef {{isWaiting: () => boolean, judge: (reply: Reply) => void}} Listener
 * @typedef {import("node:http2").ServerHttp2Stream} Stream
 */

const GRPC_UNKNOWN = "2";
const GRPC_INTERNAL = "13";

let watchesSockets = false;
let watchesStreams = false;

/** @param {Listener} listener @param {unknown[]} chunks */
function readJsonRpc(listener, chunks) {
  const text = chunks.join("");
  const isResult = /"result": ?/.test(text);
  const isHttpError = /^HTTP\/1\.. 500 /.test(text);
  const isFailure = isResult ? /"isError": ?true/.test(text) : isHttpError || /"error": ?\{/.test(text);
  if (!isFailure && !isResult) return;
  listener.judge({
    isFailure,
    isInternal: isHttpError || /"code": ?-32603\b/.test(text),
    isHttpError,
    quotes: (message) => text.includes(JSON.stringify(message).slice(1, -1)),
  });
}

/** @param {Listener} listener @param {import("node:http2").OutgoingHttpHeaders | undefined} headers */
function readGrpc(listener, headers) {
  if (!listener.isWaiting() || headers?.["grpc-status"] === undefined) return;
  const status = String(headers["grpc-status"]);
  const text = require("node:querystring").unescape(String(headers["grpc-message"] ?? ""));
  const isFailure = status === GRPC_UNKNOWN || status === GRPC_INTERNAL;
  listener.judge({
    isFailure,
    isInternal: isFailure,
    quotes: (message) => text.includes(message),
    passesOn: (message) => status === GRPC_UNKNOWN && text === message,
  });
}

/** Unlike a method, this must be in place before the user's code takes it from the module. @param {Listener} listener */
function watchStandardOutput(listener) {
  const fs = require("node:fs");
  const { writeSync } = fs;
  fs.writeSync = (/** @type {number} */ fd, /** @type {unknown[]} */ ...rest) => {
    if (fd === 1 && listener.isWaiting()) readJsonRpc(listener, [rest[0]]);
    return Reflect.apply(writeSync, fs, [fd, ...rest]);
  };
}

/** Standard output, Unix sockets, TCP and HTTP/1 all end in these two methods. @param {Listener} listener */
function watchSockets(listener) {
  if (watchesSockets) return;
  /** @type {import("node:stream").Duplex} */
  const socket = require("node:net").Socket.prototype;
  const { _write, _writev } = socket;
  watchesSockets = true;
  socket._write = function (chunk, encoding, done) {
    if (listener.isWaiting() && Reflect.get(this, "fd") !== 2) readJsonRpc(listener, [chunk]);
    return _write.call(this, chunk, encoding, done);
  };
  socket._writev = function (chunks, done) {
    if (listener.isWaiting() && Reflect.get(this, "fd") !== 2) readJsonRpc(listener, chunks.map(({ chunk }) => chunk));
    return _writev?.call(this, chunks, done);
  };
}

/** A status goes out in the trailers, or in the headers of a reply that has nothing else.
 * @param {Listener} listener @param {Stream} first */
function watchStreams(listener, first) {
  if (watchesStreams) return;
  /** @type {Stream} */
  const stream = Object.getPrototypeOf(first);
  const { respond, sendTrailers } = stream;
  watchesStreams = true;
  stream.respond = function (headers, options) {
    readGrpc(listener, headers);
    respond.call(this, headers, options);
  };
  stream.sendTrailers = function (headers) {
    readGrpc(listener, headers);
    sendTrailers.call(this, headers);
  };
}

/** HTTP/2 writes from native code, and Node exports no class for its streams. @param {Listener} listener */
function watchHttp2(listener) {
  const server = require("node:net").Server.prototype;
  const { listen } = server;
  /** @param {Stream} first */
  const watch = (first) => watchStreams(listener, first);
  server.listen = function (/** @type {unknown[]} */ ...given) {
    if ("updateSettings" in this) this.prependOnceListener("stream", watch);
    return Reflect.apply(listen, this, given);
  };
}

module.exports = { watchHttp2, watchSockets, watchStandardOutput };
