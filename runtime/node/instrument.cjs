// Adds probes to a source text: counters for edges here, the operands of comparisons in
// operands.cjs, and the throws and catches that exceptions.cjs follows. `$seam` is the file's Probes.
"use strict";
const { Edits } = require("./edits.cjs");
const { watchOperands } = require("./operands.cjs");
const { Origins } = require("./origins.cjs");
const { isOwn } = require("./ownership.cjs");
const { parse, childrenOf, bare } = require("./parse.cjs");

/**
 * @typedef {import("./parse.cjs").Node} Node
 * @typedef {[file: number, line: number, name?: string]} Counter A function's has a name.
 * @typedef {object} Description What the runtime needs to know of a file, now and then.
 * @property {string} file
 * @property {string[]} sources The user's own, after the source map.
 * @property {Counter[]} counters
 * @property {import("./origins.cjs").Shifts} shifts
 * @property {boolean} isMapped
 */

const ENDS_WITH_SEMICOLON = /Statement$|Declaration$|^PropertyDefinition$/;
const FUNCTION = /Function/;
const CHECKS = /^(URL|RegExp|BigInt|decodeURI(Component)?|DateTimeFormat|NumberFormat|Locale|toISOString)$/;
const LOAD = "$seamLoad()";

/** @param {Node | undefined} node @returns {string} */
function nameOf(node) {
  if (node?.type === "MemberExpression") return node.computed ? "" : nameOf(node.property);
  return String(node?.name ?? (node?.type === "Literal" ? node.value : ""));
}

/** What people call a function: a callback goes by the call that takes it. @param {Node} node @param {Node} parent */
function titleOf(node, parent) {
  const name = nameOf(node.id ?? parent.id ?? parent.key ?? parent.left);
  if (name || parent.type !== "CallExpression" || parent.callee === node) return name || "(anonymous)";
  const label = parent.arguments[0].value;
  return `${nameOf(parent.callee)}(${typeof label === "string" ? JSON.stringify(label) : ""}) callback`;
}

/** Whether an expression without a use for its value can only be meant to check an input. @param {Node} node */
const isCheck = (node) =>
  /^(New|Call)Expression$/.test(node.type) &&
  (CHECKS.test(nameOf(node.callee)) || (node.callee.object?.name === "JSON" && nameOf(node.callee) === "parse"));

/** The parts of an expression whose value may become its own. @param {Node} node @returns {Node[]} */
function outcomesOf(node) {
  node = bare(node);
  if (node.type === "SequenceExpression") return outcomesOf(node.expressions.at(-1));
  if (node.type === "ConditionalExpression") return [node.consequent, node.alternate].flatMap(outcomesOf);
  return node.type === "LogicalExpression" ? outcomesOf(node.right) : [node];
}

/** The children of a node whose values it drops. Minifiers join statements with commas.
 * @param {Node} node @returns {Node[]} */
function droppedBy(node) {
  if (node.type === "ExpressionStatement") return [node.expression];
  if (node.type === "SequenceExpression") return node.expressions.slice(0, -1);
  return node.operator === "void" ? [node.argument] : [];
}

/** @param {Node} object @param {RegExp} names */
const hasKey = (object, names) => object.properties.some((/** @type {Node} */ { key }) => names.test(nameOf(key)));

/** Whether a statement picks a branch by the method's name. @param {Node} node */
const dispatches = (node) =>
  /^(If|Switch)Statement$/.test(node.type) && nameOf(node.discriminant ?? node.test.left) === "method";

/** Whether the function declarations of a body mean the same inside a block. @param {Node} owner */
function fitsInBlock({ body, params }) {
  const names = new Set();
  for (let statement of body.body) {
    while (statement.type === "LabeledStatement") statement = statement.body;
    if (statement.type !== "FunctionDeclaration") continue;
    if (names.has(statement.id.name)) return false;
    names.add(statement.id.name);
  }
  /** @param {Node} node @returns {boolean} */
  const binds = (node) => (node.type === "Identifier" ? names.has(node.name) : childrenOf(node).some(binds));
  /** @param {Node} node @returns {boolean} */
  const clashes = (node) => {
    if (node.type === "FunctionDeclaration") return binds(node.id);
    if (node.kind === "var") return node.declarations.some((/** @type {Node} */ one) => binds(one.id));
    return !node.type.endsWith("Expression") && childrenOf(node).some(clashes);
  };
  if (names.size === 0) return true;
  return !params.some(binds) && !childrenOf(body).some((node) => node.type !== "FunctionDeclaration" && clashes(node));
}

/** Where code may be added to a body without ending its directives early. @param {Node} body */
const firstStatement = (body) => childrenOf(body).find((statement) => statement.directive === undefined);

class Instrumenter {
  edits = new Edits();
  /** @type {Counter[]} */
  counters = [];
  /** @type {Map<string, number>} */
  sources = new Map();
  places = 0;
  /** How the code at hand names its probes. */
  probes = "$seam";
  /** @type {Map<Node, [string, string]>} */
  wrappers = new Map();
  /** @type {Set<Node>} */
  watchedKeys = new Set();
  /** The links of `new a.b[c]()`, which would take a probe for the constructor. @type {Set<Node>} */
  newCallees = new Set();

  /** @param {string} source @param {string} file */
  constructor(source, file) {
    this.origins = new Origins(source, file);
    const { program, semicolons } = parse(source);
    this.program = program;
    this.semicolons = semicolons;
    this.privateGetters = new Set(Array.from(source.matchAll(/\bget\s*#([^\s(]+)/g), (found) => found[1]));
  }

  /** @param {Node} node */
  ownOrigin(node) {
    const origin = this.origins.of(node.start);
    return origin && isOwn(origin.file) ? origin : null;
  }

  /** The expression that counts a visit to a node. @param {Node} node @param {string} [name] */
  count(node, name, probes = this.probes) {
    const origin = this.ownOrigin(node);
    if (!origin) return "0";
    if (!this.sources.has(origin.file)) this.sources.set(origin.file, this.sources.size);
    const source = Number(this.sources.get(origin.file));
    this.counters.push(name ? [source, origin.line + 1, name] : [source, origin.line + 1]);
    return `${probes}.hits[${this.counters.length - 1}]++`;
  }

  /** Puts texts around a node yet to be visited, inside any that it has.
   * @param {Node} node @param {string} before @param {string} after */
  wrap(node, before, after) {
    const [outerBefore, outerAfter] = this.wrappers.get(node) ?? ["", ""];
    this.wrappers.set(node, [outerBefore + before, after + outerAfter]);
  }

  /** Passes an expression through a probe, as its last argument.
   * @param {Node} node @param {string} probe @param {(string | number)[]} others */
  pass(node, probe, ...others) {
    const [open, close] = node.type === "SequenceExpression" ? ["(", "))"] : ["", ")"];
    this.wrap(node, ` ${this.probes}.${probe}(${[...others, open].join(",")}`, close);
  }

  /** @param {Node} node */
  countExpression(node) {
    this.wrap(node, `(${this.count(node)},`, ")");
  }

  /** @param {Node} node */
  countStatement(node, after = "") {
    this.wrap(node, `{${this.count(node)};`, `}${after}`);
  }

  /** @param {Node} node @param {Node} parent @param {string} probes */
  watchFunction(node, parent, probes) {
    const { body } = node;
    const id = node.id ?? parent.id;
    const unminified = id && this.origins.of(id.start)?.name;
    const count = this.count(node, (unminified || titleOf(node, parent)).replace(/\s/g, " "), probes);
    for (const parameter of node.params) this.watchPattern(parameter);
    const end = "}catch($error){throw $seam.left($error)}";
    if (node.expression) return this.wrap(body, `{${count};try{return `, `${end}}`);
    const first = firstStatement(body);
    if (!first) return this.edits.insert(body.end - 1, `;${count};`);
    const fits = fitsInBlock(node);
    this.wrap(first, `;${count};${fits ? "try{" : ""}`, "");
    if (fits) this.wrap(body.body.at(-1), "", end);
  }

  /** Parameters are taken apart outside the body's `try`, so a default value throws in the engine's place.
   * @param {Node} node */
  watchPattern(node) {
    if (node.type === "AssignmentPattern") return void this.watchPattern(node.left);
    if (node.type !== "ObjectPattern") return;
    for (const { value } of node.properties) {
      if (!value) continue;
      const first = value.properties?.[0];
      if (first?.key?.type === "Identifier" && !first.computed) this.wrap(value, "", `=${LOAD}.lacks("${first.key.name}")`);
      this.watchPattern(value);
    }
  }

  /** @param {Node} node */
  watchCatch({ handler }) {
    const { param, body } = handler;
    const error = !param ? "$error" : param.type === "Identifier" ? param.name : "void 0";
    if (!param) this.wrap(body, "($error)", "");
    this.edits.insert(body.start + 1, `${this.count(handler)};${this.probes}.caught(${error});`);
  }

  /** @param {Node} node @param {Node} parent */
  watchErrors(node, parent) {
    const name = nameOf(node.callee);
    const handler = node.arguments[name === "catch" ? 0 : name === "then" ? 1 : -1];
    const [first] = node.arguments;
    const isBuiltIn = /^(Type|Range|Reference|Syntax|URI)Error$/.test(name) && node.callee.type === "Identifier";
    const isMade = node.type === "NewExpression" && (name.endsWith("Error") || nameOf(parent.callee) === "reject");
    if ((isBuiltIn || isMade) && !this.newCallees.has(node) && !node.optional) this.pass(node, "meant");
    else if (name === "reject" && first?.type === "Identifier") this.pass(first, "rejects");
    else if (handler && handler.type !== "SpreadElement") this.pass(handler, "handler");
    else if (/^(allSettled|any)$/.test(name) && node.callee.object?.name === "Promise" && first)
      if (first.type !== "SpreadElement") this.pass(first, "settled");
  }

  /** @param {Node} node @param {Node} parent */
  watch(node, parent) {
    if (dispatches(node)) this.wrap(node, "try{", `}catch($error){throw ${this.probes}.left($error)}`);
    for (const check of droppedBy(node).flatMap(outcomesOf).filter(isCheck))
      this.wrap(check, `(${this.probes}.checks(true),`, `,${this.probes}.checks(false))`);
    switch (node.type) {
      case "IfStatement":
        this.countStatement(node.consequent, node.alternate ? "" : `else{${this.count(node)}}`);
        if (node.alternate && node.alternate.type !== "IfStatement") this.countStatement(node.alternate);
        break;
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        this.countStatement(node.body);
        break;
      case "SwitchCase":
        if (node.consequent.length) this.wrap(node.consequent[0], `${this.count(node)};`, "");
        else this.wrap(node, "", `${this.count(node)};`);
        break;
      case "ConditionalExpression":
        this.countExpression(node.consequent);
        this.countExpression(node.alternate);
        break;
      case "LogicalExpression":
        // The engine quotes `(list ?? []).map` in its messages, and a constant is no new code.
        if (!/^(Literal|(Array|Object)Expression)$/.test(bare(node.right).type)) this.countExpression(node.right);
        break;
      case "TryStatement":
        if (node.handler) this.watchCatch(node);
        break;
      case "ThrowStatement":
        this.pass(node.argument, "thrown", "$error=>{throw $error}");
        break;
      case "ObjectExpression":
        if (hasKey(node, /^isError$/)) this.pass(node, "refuses");
        else if (hasKey(node, /^(jsonrpc|code)$/)) this.pass(node, "answers");
        break;
      case "NewExpression":
        for (let link = node.callee; link; link = link.object ?? link.tag) this.newCallees.add(link);
        this.watchErrors(node, parent);
        break;
      case "CallExpression":
        this.watchErrors(node, parent);
        break;
    }
    watchOperands(this, node, parent);
  }

  /** @param {Node} node @param {Node} parent */
  visit(node, parent) {
    const children = childrenOf(node);
    const isOwnCode = node.type !== "Identifier" && this.ownOrigin(node) !== null;
    // In a cycle of imports, a declared function can be called before its module has run.
    const isHoisted = node.type === "FunctionDeclaration" && /^(Program|Export)/.test(parent.type);
    if (isOwnCode && FUNCTION.test(node.type)) this.watchFunction(node, parent, isHoisted ? LOAD : this.probes);
    else if (isOwnCode) this.watch(node, parent);

    const [before, after] = this.wrappers.get(node) ?? [];
    if (before) this.edits.insert(node.start, before);
    const { probes } = this;
    for (const child of children) {
      if (isHoisted) this.probes = child === node.body && isOwnCode ? probes : LOAD;
      this.visit(child, node);
    }
    this.probes = probes;
    // An insertion could join this statement to the next.
    if (ENDS_WITH_SEMICOLON.test(node.type) && this.semicolons.delete(node.end) && isOwnCode)
      this.edits.insert(node.end, ";");
    if (after) this.edits.insert(node.end, after);
  }
}

/**
 * Throws if the text cannot be parsed.
 * @param {string} source @param {string} file @param {string} key
 * @returns {{code: string, description: Description}}
 */
function instrument(source, file, key) {
  const work = new Instrumenter(source, file);
  const { program, origins, counters } = work;
  const first = firstStatement(program);
  if (first) {
    work.wrap(first, `;${LOAD};${work.count(first)};`, "");
    work.visit(program, program);
  }
  const { code, shifts } = work.edits.apply(source, origins);
  const loader = `\n;var $seam;function $seamLoad(){return $seam??=$seamProbes("${key}",${counters.length})}`;
  parse(code + loader); // A fault here must not become a syntax error of the user's.
  return {
    code: code + loader + origins.shiftedMap(shifts),
    description: { file, sources: [...work.sources.keys()], counters, shifts, isMapped: origins.map !== null },
  };
}

module.exports = { instrument, Instrumenter };
