"""What the Node runtime writes to the shared memory, and that it leaves programs as they were."""

import json
import os
import subprocess
import unittest

from memory import Memory
from support import BUILD, SeamTest

TOOLS = BUILD / "tests/node/node_modules"
OFFICIAL = BUILD / "examples/mcp/node_modules"
HAS_TOOLS = (TOOLS / ".package-lock.json").exists()

# Stands for an SDK: it catches what a tool throws, and words the reply itself.
SDK = """
exports.serve = (tools) => require("node:readline").createInterface(process.stdin).on("line", async (name) => {
  let result = {};
  try { result = (await tools[name]({})) ?? {}; } catch { result = { isError: true, code: -32603 }; }
  process.stdout.write(JSON.stringify({ result }) + "\\n");
});
exports.validate = () => { throw new TypeError("expected a string"); };
exports.fetch = async () => { throw new Error("unreachable"); };
exports.size = (list) => list.length;
exports.attempt = (work) => { try { return { value: work() }; } catch (error) { return { error }; } };
"""

# The same lines in each language, but for the head.
SERVER = """{head}
{type}

function pick(word{string}) {{
  return word === "secret" ? 1 : JSON.parse("null").missing;
}}
function forgotten() {{}}
sdk.serve({{ ask: () => pick("guess"), forgotten }});
"""
COMMONJS = SERVER.format(head='const sdk = require("sdk");', type="", string="")
MODULE = SERVER.format(head='import sdk from "sdk";', type="", string="")
TYPESCRIPT = SERVER.format(head='import sdk from "sdk";', type="type Word = string;", string=": Word")


class NodeTest(SeamTest):
    def setUp(self):
        super().setUp()
        self.write("node_modules/sdk/index.js", SDK)
        (self.folder / "cache").mkdir()
        self.environment = {
            **os.environ,
            "NODE_OPTIONS": f"--require {json.dumps(str(BUILD / 'runtime/node/preload.cjs'))}",
            "SEAM_COVERAGE_PATH": str(self.folder / "memory"),
            "SEAM_CACHE": str(self.folder / "cache"),
            "TMPDIR": str(self.folder),
        }
        self.memory = Memory(self.folder / "memory")

    def node(self, *words):
        return self.execute(["node", *words], 0, env=self.environment).stdout

    def call(self, command, names):
        """Calls each tool, and gives what had been logged for it when its reply came."""
        logged = {}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes) as server:
            for name in names:
                before = self.memory.word(36)
                print(name, file=server.stdin, flush=True)
                self.assertIn("result", server.stdout.readline())
                logged[name] = self.memory.exceptions(before)
        return logged


class LaunchTest(NodeTest):
    def assert_seen(self, source, *command, lines=(4, 5), others=()):
        (escape,) = self.call(command, ["ask"])["ask"]
        self.assertEqual((escape.type, escape.file, escape.line), ("TypeError", str(source), lines[1]))
        self.assertCountEqual(self.memory.sources(), map(str, (source, *others)))
        functions = self.memory.functions(source)
        self.assertEqual(functions["pick"], (lines[0], 1))
        self.assertEqual(functions["forgotten"], (lines[0] + 3, 0))
        self.assertEqual({second for _, _, second in self.memory.comparisons()}, {"secret"})
        return escape


class Launches(LaunchTest):
    def test_commonjs(self):
        escape = self.assert_seen(self.write("server.js", COMMONJS), "node", "server.js")
        self.assertEqual(escape.column, COMMONJS.splitlines()[4].index(".missing") + 1)

    def test_a_module_behind_a_shell_script_and_again_from_the_cache(self):
        source = self.write("a folder/server.mjs", MODULE)
        self.write("start.sh", "node 'a folder/server.mjs'\n")
        self.assert_seen(source, "sh", "start.sh")
        written = {path: path.stat().st_ino for path in self.folder.glob("cache/*.js")}
        self.memory = Memory(self.folder / "memory")
        self.assert_seen(source, "sh", "start.sh")
        self.assertEqual([path.stat().st_ino for path in written], [*written.values()])
        self.assertEqual(len(written), 1)

    def test_a_package_that_is_the_command_behind_npx(self):
        source = self.write("node_modules/served/main.mjs", "#!/usr/bin/env node\n" + MODULE)
        source.chmod(0o755)
        self.write("package.json", "{}")
        (self.folder / "node_modules/.bin").mkdir()
        (self.folder / "node_modules/.bin/served").symlink_to(source)
        self.assert_seen(source, "npx", "--offline", "served", lines=(5, 6))

    def test_a_module_that_a_required_module_imports(self):
        if self.node("-p", "process.features.require_module") != "true\n":
            self.skipTest("this Node cannot require a module")
        others = self.write("main.cjs", 'require("./middle.mjs");'), self.write("middle.mjs", 'import "./server.mjs";')
        self.assert_seen(self.write("server.mjs", MODULE), "node", "main.cjs", others=others)

    def test_what_protoc_generates_is_not_the_users(self):
        self.write("notes_grpc_pb.js", "exports.a = 1;")
        self.write("notes.js", '"use strict";\n// Code generated by protoc-gen-ts_proto. DO NOT EDIT.\nexports.a = 2;')
        main = self.write("main.js", "console.log(require('./notes_grpc_pb').a + require('./notes').a);")
        self.assertEqual(self.node(main), "3\n")
        self.assertCountEqual(self.memory.sources(), [str(main)])

    def test_the_worker_of_a_library_is_not_the_users(self):
        self.write("node_modules/pool/worker.js", "console.log('worked');")
        self.write("node_modules/pool/index.js", "new (require('worker_threads').Worker)(__dirname + '/worker.js');")
        main = self.write("main.js", "require('pool');")
        self.assertEqual(self.node(main), "worked\n")
        self.assertCountEqual(self.memory.sources(), [str(main)])

    def test_a_file_that_cannot_be_parsed_reaches_node_as_it_is_and_is_reported(self):
        source = self.write("native.js", "console.log(%IsSmi(1));")
        self.assertEqual(self.node("--allow-natives-syntax", source), "true\n")
        ((word, *reason),) = self.memory.sources()[str(source)]
        self.assertEqual((word, " ".join(reason)), ("skipped", "Unexpected token (1:12)"))


@unittest.skipUnless(HAS_TOOLS, "npm could not install esbuild and tsx during the build")
class Compiled(LaunchTest):
    def compile(self, *options):
        source = self.write("src/server.ts", TYPESCRIPT)
        self.execute([TOOLS / ".bin/esbuild", source, "--platform=node", "--outfile=dist/server.js", *options], 0)
        return source

    def test_typescript_through_its_source_map(self):
        self.assert_seen(self.compile("--format=cjs", "--sourcemap"), "node", "dist/server.js")

    def test_a_stack_that_node_has_mapped_already(self):
        source = self.compile("--format=cjs", "--sourcemap=inline")
        self.assert_seen(source, "node", "--enable-source-maps", "dist/server.js")

    def test_a_minified_bundle_with_a_source_map(self):
        source = self.compile("--bundle", "--minify", "--sourcemap")
        self.assert_seen(source, "node", "dist/server.js")

    def test_a_bundle_without_a_source_map(self):
        self.compile("--bundle")
        bundle = self.folder / "dist/server.js"
        line = bundle.read_text().splitlines().index("function pick(word) {") + 1
        self.assert_seen(bundle, "node", bundle, lines=(line, line + 1))

    def test_tsx_with_commonjs(self):
        self.assert_seen(self.write("server.ts", TYPESCRIPT), TOOLS / ".bin/tsx", "server.ts")

    def test_tsx_with_modules(self):
        self.write("package.json", '{"type": "module"}')
        self.assert_seen(self.write("server.ts", TYPESCRIPT), TOOLS / ".bin/tsx", "server.ts")

    def test_tsx_as_an_import(self):
        source = self.write("server.mts", TYPESCRIPT)
        self.assert_seen(source, "node", "--import", TOOLS / "tsx/dist/loader.mjs", source)


OPERANDS = {
    'word === "same"': ("equal", "in", "same"),
    '"left" != word': ("equal", "in", "left"),
    "count < 4096": ("order", 7, 4096),
    "count >= limits.most": ("order", 7, 99),
    'new Date(NaN) < new Date(0); new Date("2031-05-17T09:00Z") <= new Date(0)': ("order", "2031-05-17", "1970-01-01"),
    'new Date("2032-05-17") > Date.UTC(2030, 0, count)': ("order", "2032-05-17", "2030-01-07"),
    "[1, 2, 3][count]": ("order", 7, 3),
    "count / 2 === -0.25": ("equal", 3.5, -0.25),
    'switch (word) { case "first": case limits.name: }': ("equal", "in", "first"),
    "switch (count) { case limits.most: }": ("equal", 7, 99),
    'word.startsWith("pre")': ("prefix", "in", "pre"),
    'word.toUpperCase().endsWith("FIX")': ("suffix", "IN", "FIX"),
    'limits?.name.includes("part")': ("contains", "named", "part"),
    '["listed"].includes(word)': ("equal", "in", "listed"),
    'new Map([["mapped", 1]]).get(word)': ("equal", "in", "mapped"),
    'new Set(["member"]).has(word)': ("equal", "in", "member"),
    "limits[word]": ("equal", "in", "most"),
    "word in { key: 1 }": ("equal", "in", "key"),
    "Object.hasOwn({ own: 1 }, word)": ("equal", "in", "own"),
    "try { handlers[word](); } catch {}": ("equal", "in", "handle"),
    "/^v\\d+$/.test(word)": ("match", "in", "^v\\d+$"),
    "word.match(/a|b/)": ("match", "in", "a|b"),
}

# Each prints something that careless instrumentation would change.
HABITS = r"""
const show = (...values) => console.log(...values);
let reads = 0;
const counted = { get list() { reads++; return ["a"]; }, get key() { reads++; return "a"; } };
show(counted.list.includes(counted.key), counted.list[counted.key], counted.key === counted.key, reads);
const trapped = new Proxy({}, new Proxy({}, { get: (_, trap) => void show(trap) }));
const key = "k";
show(trapped[key], key in trapped, { valueOf: () => ++reads } < 9, reads);
show(function twice(n) { return n > 1 ? n * 2 : 0 }.toString(), String(class { a = 1; b() {} }), String(Function.prototype.toString));
show((function () { "use strict"; return this; })(), (function () { var f = 1; function f() {} return f; })());
show((function (f) { function f() {} return typeof arguments[0]; })(1));
let a = 1, b = 2
if (a) a
++b
show(a, b, a /b/ 1)
outer: for (const i of [1, 2]) for (;;) if (i) continue outer; else break
const table = { k: class { made = true }, f() { return this === table; } }, f = "f";
show(new table[key]().made, table[f](), table.none?.[key].includes(key), table.none?.[key](), delete table[key]);
class Base { get(k) { return k; } }
class Kept extends Base { #m = new Map(); static { show("static"); } get(k) { return #m in this && (this.#m.get(k) ?? super.get(k)); } }
show(new Kept().get("x"), (() => ({ isError: true }))(), [(x) => x][0].name);
function* walk() { try { if ((yield 1) === (yield 2)) return 3; } finally { show("closed"); } }
show([...walk()], `${key === "*/" ? 1 : 2}`);
switch (key) { case "a": case "k": default: show("fell"); case "z": }
for (const fail of [() => table.none.x, () => table[key](), () => key.nothing.includes("a"), () => { new URL("") },
  () => (({ a: { b: { c } } }) => c)({ a: {} })])
  try { fail(); } catch ({ message, stack }) { show(message, stack.match(/habits.js:\d+/g)); }
Promise.reject(new Error("no")).catch((error) => show(error.message)).then(() => show("second"));
Promise.resolve().then(() => show("first"));
"""


class Behaviour(NodeTest):
    def test_each_kind_of_comparison_shows_its_operands(self):
        head = 'const word = "in", count = 7, limits = { most: 99, name: "named" }, handlers = { handle() {} }'
        self.node(self.write("compare.js", ";\n".join([head, *OPERANDS])))
        for code, expected in OPERANDS.items():
            with self.subTest(code):
                self.assertIn(expected, self.memory.comparisons())

    def test_nothing_is_logged_while_seam_does_not_trace(self):
        self.memory.bytes[8] = 0
        self.node(self.write("compare.js", 'process.title === "same";'))
        self.assertEqual((len(self.memory.sources()), self.memory.comparisons()), (1, set()))

    def test_a_program_prints_what_it_did_before(self):
        source = self.write("habits.js", HABITS)
        self.assertEqual(self.node(source), self.execute(["node", source], 0).stdout)
        self.assertEqual(self.memory.functions(source)["walk"][1], 1)

    def test_a_process_that_may_load_no_addon_runs_as_it_is(self):
        source = self.write("locked.js", "console.log(1);")
        flags = self.node("-p", "[...process.allowedNodeEnvironmentFlags].join(' ')").split()
        permission = "--permission" if "--permission" in flags else "--experimental-permission"
        self.assertEqual(self.node(permission, "--allow-fs-read=*", source), "1\n")
        self.assertEqual(self.node("--no-addons", source), "1\n")

    def test_so_does_a_file_that_has_taken_the_name_of_the_probes(self):
        self.assertEqual(self.node(self.write("taken.js", "const $seam = 1; console.log($seam);")), "1\n")

    def test_modules_may_call_each_other_before_they_have_run(self):
        first = self.write("a.mjs", 'import "./b.mjs";\nexport function early(n = 1 > 2) { return n ? 1 : 2; }')
        self.write("b.mjs", 'import { early } from "./a.mjs";\nconsole.log(await early());')
        self.assertEqual(self.node(first), "2\n")
        self.assertEqual(self.memory.functions(first), {"early": (2, 1)})


ESCAPES = {
    "undefined.x": "TypeError",
    "misspelt": "ReferenceError",
    "await null; new Date(NaN).toISOString().length": "RangeError",
    'return JSON.parse("{")': "SyntaxError",
    'return decodeURIComponent("%")': "URIError",
    'return JSON.parse("1"), JSON.parse("{")': "SyntaxError",
    'try { new URL(""); } catch {} return JSON.parse("{")': "SyntaxError",
    "new URL(null.x);": "TypeError",
    "const parse = (text) => BigInt(text); parse('one');": "SyntaxError",
    "const deep = () => deep(); deep()": "RangeError",
    "return BigInt(0.5)": "RangeError",
    'require("node:path").join(undefined)': "TypeError",
    "sdk.size(undefined)": "TypeError",
    "assert.equal(1, 2)": "AssertionError",
    "try { null.x; } finally { String(1); }": "TypeError",
    "try { null.x; } catch (error) { throw error; }": "TypeError",
    "try { null.x; } catch (error) { error.tool = 1; throw error; }": "TypeError",
    "await Promise.all([1].map(async (n) => n.x.y))": "TypeError",
    "return new Promise(() => null.x)": "TypeError",
    "try { null.x; } catch (error) { return Promise.reject(error); }": "TypeError",
    "try { JSON.parse(''); } catch {} null.x": "TypeError",
}
REFUSALS = (
    'throw new Error("not found")',
    'throw new TypeError("x is not a function")',
    'throw RangeError("too large")',
    'const error = new TypeError("made first"); await Promise.reject(error)',
    "class Refusal extends TypeError {} throw new Refusal()",
    'throw "text"',
    "sdk.validate()",
    'require("node:fs").readFileSync("/no/such/file")',
    'await require("node:fs/promises").readFile("a\\0b")',
    'assert(false, "the amount must be positive")',
    'new URL("no address");',
    'void JSON.parse(await "{");',
    'return sdk && new URL("no address"), {}',
    'sdk ? (String(1), BigInt("one")) : 0',
    "try { null.x; } catch { return {}; }",
    "try { null.x; } catch { return { isError: true }; }",
    "try { await null; null.x; } catch (error) { return { isError: true, text: error.message }; }",
    "try { (() => null.x)(); } catch (error) { return { isError: true, text: error.stack, code: -32603 }; }",
    'try { null.x; } catch { throw new Error("no such user"); }',
    'try { JSON.parse("{"); } catch (error) { return { isError: true, text: error.message }; }',
    'try { return JSON.parse("{"); } catch (error) { error.message = "bad JSON"; throw error; }',
    'try { return JSON.parse("{"); } catch (error) { error.code = -32602; throw error; }',
    'try { return JSON.parse("{"); } catch (error) { return Promise.reject(Object.assign(error, { status: 400 })); }',
    'return require("node:util").parseArgs({ args: ["--unknown"] })',
    "return (async () => null.x)().catch(() => ({ isError: true }))",
    "await Promise.allSettled([(async () => null.x)()]); sdk.validate()",
    'return { isError: true, text: sdk.attempt(() => JSON.parse("{")).error.message }',
    "sdk.attempt(() => null.x); return {}",
    "try { (() => null.x)(); } catch {} return sdk.fetch()",
    "return (async () => null.x)().catch(() => {}).then(sdk.fetch)",
)
DIRECT = """import { writeSync } from "node:fs";
export function serve(tool) {
  try { tool(); } catch ({ message }) {
    writeSync(1, JSON.stringify({ id: 1, result: {} }));
    writeSync(1, JSON.stringify({ id: 2, error: { message } }));
  }
}
"""


class Exceptions(NodeTest):
    def logged(self, bodies):
        head = 'const sdk = require("sdk"), assert = require("node:assert"); sdk.serve(['
        self.write("server.js", "\n".join([head, *(f"async () => {{ {body} }}," for body in bodies), "]);"]))
        return self.call(["node", "server.js"], range(len(bodies))).values()

    def test_a_mistake_that_escapes_is_logged_with_its_line_before_the_reply(self):
        for line, ((body, kind), logged) in enumerate(zip(ESCAPES.items(), self.logged(ESCAPES), strict=True), 2):
            with self.subTest(body):
                self.assertEqual([(one.type, one.line) for one in logged], [(kind, line)])

    def test_so_is_one_in_the_parameters_of_a_tool(self):
        self.write("server.js", 'require("sdk").serve([async ({\n options: { depth } }) => depth]);')
        (escape,) = self.call(["node", "server.js"], [0])[0]
        self.assertEqual((escape.type, escape.line), ("TypeError", 2))

    def test_its_message_quotes_no_probe_and_no_other_code(self):
        bodies = ("(sdk.none || sdk).absent()", "for (const each of sdk[sdk.none]);", "assert(!sdk);" + " assert(sdk);" * 40)
        for (escape,) in self.logged(bodies):
            self.assertNotRegex(escape.message, r"\$seam|assert\(sdk\)")

    def test_the_reply_to_another_call_may_come_first_and_either_may_be_written_directly(self):
        self.write("node_modules/direct/index.mjs", DIRECT)
        self.node(self.write("server.mjs", 'import { serve } from "direct/index.mjs";\nserve(() => null.x);'))
        self.assertEqual([(one.type, one.line) for one in self.memory.exceptions()], [("TypeError", 2)])

    def test_what_was_meant_or_handled_is_not(self):
        for body, logged in zip(REFUSALS, self.logged(REFUSALS), strict=True):
            with self.subTest(body):
                self.assertEqual(logged, [])


TOOL = """import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
const server = new McpServer({ name: "words", version: "1" });
server.registerTool("say", { inputSchema: { word: z.string() } }, async ({ word }) => {
  if (word === "quagga") BUG;
  if (word.length > 5) throw new RangeError("too long");
  return { content: [{ type: "text", text: z.string().min(2).parse(word) }] };
});
await server.connect(new StdioServerTransport());
"""


@unittest.skipUnless((OFFICIAL / ".package-lock.json").exists(), "npm could not install the MCP SDK during the build")
class OfficialSdk(SeamTest):
    def target(self, bug):
        (self.folder / "node_modules").symlink_to(OFFICIAL)
        self.write("server.mjs", TOOL.replace("BUG", bug))
        return ("--mcp", "--valid-only", "--", "node", "server.mjs")

    def test_the_search_learns_a_word_and_reports_the_mistake_behind_it_but_no_refusal(self):
        (finding,) = self.search("--first", *self.target("word.missing.x"), runs=500, status=1)["findings"]
        self.assertEqual(finding["check"], "internal-error")
        self.assertRegex(finding["message"], r"TypeError.*server\.mjs:6")
        self.assertEqual(self.steps_of(finding), ['root.say(word: "quagga")'])

    def test_the_report_of_a_crash_shows_no_probes(self):
        path = self.conversation("crash.seam", 'root.say(word: "quagga")')
        done = self.seam("replay", path, *self.target("await new Promise(() => setImmediate(() => null.x))"), status=1)
        self.assertRegex(done.stdout + done.stderr, r"crash: TypeError.*server\.mjs:6")
        self.assertNotIn("$seam", done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main()
