"""The keys env, prepare, ready, path and headers, against node.py."""

import base64
import json
import os
import sys
import unittest

from support import SOURCE, SeamTest

NODE = f'[[{sys.executable}]], [[{SOURCE / "tests/cli/node.py"}]], "{{dir}}"'
TEXT = {"name": "result", "schema": {"type": "string"}}
METHODS = [
    {"name": "status", "params": [], "result": TEXT},
    {"name": "spill", "params": [], "result": TEXT},
    {"name": "blab", "params": [], "result": TEXT},
    {"name": "read", "paramStructure": "by-name", "result": TEXT,
     "params": [{"name": "name", "required": True, "schema": {"type": "string"}}]},
]  # fmt: skip
KEYS = {
    "openrpc": '"node.json"',
    "framing": '"http"',
    "command": f'{{ {NODE}, "{{port}}" }}',
    "path": '"/rpc"',
    "headers": 'function(dir) return { Authorization = "Basic " .. '
    'seam.base64(seam.read(dir .. "/cookie")) } end',
    "ready": '"root.status()"',
}
STATUS = ("$1 = root.status()", "expect $1 ok")


class Nodes(SeamTest):
    def describe(self, *steps, **keys):
        """Writes seam.lua with a key on each line, those given first, and a.seam."""
        document = {"openrpc": "1.2.6", "info": {"title": "n", "version": "1"}, "methods": METHODS}
        self.write("node.json", json.dumps(document))
        rows = {**keys, **KEYS, **keys}.items()
        self.write("seam.lua", "return {\n" + "".join(f"{k} = {v},\n" for k, v in rows) + "}\n")
        self.conversation("a.seam", *(steps or STATUS))

    def assert_refused(self, *causes, **keys):
        self.describe(**keys)
        self.assert_trouble(("replay", "a.seam"), *causes)

    def test_each_start_waits_for_a_new_cookie_and_for_the_ready_call(self):
        self.describe()
        self.seam("replay", "a.seam", "a.seam")
        self.describe(ready="nil")
        self.assertIn("warming up", self.seam("replay", "a.seam", status=1).stdout)

    def test_a_prepared_folder_is_made_once_and_copied_at_each_start(self):
        script = "echo >> runs; cd {dir}; mkdir a; printf $WORD > a/b; ln -s a/b c; echo x > cookie"
        self.describe('$1 = root.read(name: "c")', 'expect $1 == "fresh"',
                      prepare=f'{{ "sh", "-c", "{script}" }}', env='{ WORD = "fresh" }')  # fmt: skip
        (self.folder / "tmp").mkdir()
        self.seam("replay", "--allow-write", ".", "--deterministic", "a.seam", "a.seam",
                  env={**os.environ, "TMPDIR": str(self.folder / "tmp")})  # fmt: skip
        self.assertEqual((self.folder / "runs").read_text(), "\n")
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_a_variable_may_hold_the_port(self):
        self.describe(command=f"{{ {NODE} }}", env='{ PORT = "{port}" }')
        self.seam("replay", "a.seam")

    def test_secrets_are_in_no_file_and_no_message(self):
        self.describe(
            env='{ API_KEY = "key-of-the-realm", PREFIX = "pw" }',
            contracts="{ blab = function(_, reply) seam.expect(not reply.ok, reply.result) end }",
        )
        done = self.seam("run", "--seed", 1, "--runs", 30, "--valid-only", "--exclude", "read",
                         status=1)  # fmt: skip
        files = [path.read_text() for path in self.out.rglob("*") if path.is_file()]
        everything = "\n".join([done.stdout, done.stderr, *files])
        self.assertIn("last words: *** user:*** ***", "\n".join(files))
        self.assertRegex(done.stdout, r"contract: .*\*\*\* user:\*\*\* \*\*\*")
        for secret in ("key-of-the", "user:pw", base64.b64encode(b"user:p").decode()):
            self.assertNotIn(secret, everything)

    def test_base64_agrees_with_python(self):
        samples = [b"", b"\xff", b"\0\xfe", b"abc", bytes(range(0, 256, 3))]
        calls = ", ".join(f"seam.base64(string.char({str(list(s))[1:-1]}))" for s in samples)
        self.describe(env=f"print({calls})")
        wanted = "\t".join(base64.b64encode(sample).decode() for sample in samples)
        self.assertIn(wanted + "\n", self.seam("list").stderr)

    def test_http_401_at_the_start_is_status_2(self):
        self.assert_refused("HTTP 401", "give it credentials", headers="nil")
        self.assert_refused("HTTP 401", "does not accept", headers='{ Authorization = "Bearer x" }')

    def test_each_step_of_a_start_says_why_it_failed(self):
        self.assert_refused("prepare: sh failed", "status 3", "no disk",
                            prepare="[[sh -c 'echo no disk >&2; exit 3']]")  # fmt: skip
        self.assert_refused("prepare: sleep did not finish", prepare='"sleep 60"',
                            start_timeout=0.2)  # fmt: skip
        self.assert_refused("did not write", "/absent", start_timeout=2,
                            headers='function(dir) seam.read(dir .. "/absent") end')  # fmt: skip
        self.assert_refused("`ready` call did not succeed in time", "HTTP 404", start_timeout=2,
                            path='"/other"')  # fmt: skip
        self.assert_refused("`ready` call did not succeed", "last words: ***",
                            ready='"root.spill()"', env='{ API_KEY = "hidden" }')  # fmt: skip

    def test_a_mistake_in_a_key_names_its_line(self):
        for key, value, cause in (
            ("env", "{ A = {} }", "must be a string"),
            ("env", '{ ["A=B"] = "c" }', "'='"),
            ("path", '"rpc"', "start with a slash"),
            ("ready", '"root.absent()"', "absent"),
            ("ready", '""', "must be a call"),
            ("headers", r'{ A = "b\r\nC: d" }', "CR or LF"),
            ("headers", r'function() return { A = "b\n" } end', "CR or LF"),
            ("headers", '{ ["A B"] = "c" }', "no name for a header"),
            ("headers", "function() end", "must return a table"),
        ):
            with self.subTest(value):
                self.assert_refused(f"seam.lua:2: {key}: ", cause, **{key: value})
        self.assert_refused('need framing = "http"', framing='"lines"')


if __name__ == "__main__":
    unittest.main()
