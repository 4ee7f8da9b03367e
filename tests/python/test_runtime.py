"""The Python runtime. SEAM_TEST_PYTHONS may list more interpreters to try, parted by colons."""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from memory import Memory
from support import BUILD, SeamTest

PROGRAMS = Path(__file__).resolve().parent / "programs"
CONDA = BUILD / "conda/bin"
PYTHONS = [sys.executable, *filter(None, os.environ.get("SEAM_TEST_PYTHONS", "").split(":"))]
if (CONDA / "python3").exists():
    PYTHONS.append(CONDA / "python3")
needs_conda = unittest.skipUnless((CONDA / "uv").exists(), "the packages from conda-forge are not installed")

GREETER = "def greet(name):\n    return name == 'world'\n\ndef main():\n    greet('you')\n"


class Runtime(SeamTest):
    def run_inside(self, *command, status=0, path=(), **variables):
        """Runs a command as Seam would, with a new memory, which is then `self.memory`."""
        self.memory = Memory(self.folder / "memory")
        (self.folder / "cache").mkdir(exist_ok=True)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        return self.execute(command, status, env={
            **environment, "SEAM_COVERAGE_PATH": str(self.folder / "memory"), "SEAM_CACHE": str(self.folder / "cache"),
            "SEAM_COMMAND": json.dumps([str(word) for word in command]),
            "PYTHONPATH": ":".join(str(folder) for folder in (BUILD / "runtime/python/boot", *path)), **variables})

    def instrumented(self):
        return {Path(path).name for path in self.memory.sources()}

    def make_environment(self):
        """A virtual environment with a command, `greeter`, whose package uses another."""
        self.execute([sys.executable, "-m", "venv", "--without-pip", ".venv"], 0)
        (site,) = (path.relative_to(self.folder) for path in self.folder.glob(".venv/lib/*/site-packages"))
        self.write(site / "company/greeter/__init__.py", "")
        self.write(site / "company/greeter/cli.py", "import company.other\n" + GREETER)
        self.write(site / "company/greeter/__main__.py", "from .cli import main\nmain()\n")
        self.write(site / "company/other.py", GREETER)
        python = self.folder / ".venv/bin/python"
        self.write(".venv/bin/greeter", f"#!{python}\nimport sys\nfrom company.greeter.cli import main\n"
                   "if __name__ == '__main__':\n    sys.exit(main())\n").chmod(0o755)
        return python, site


class Loading(Runtime):
    def test_a_script_and_its_modules_are_counted_and_no_bytecode_is_left(self):
        module = self.write("app/greeting.py", GREETER)
        self.write("app/main.py", "import greeting, textwrap\nfor _ in range(3):\n    greeting.greet('a')\n")
        for python in PYTHONS * 2:  # the second time, from the cache
            self.run_inside(python, "app/main.py")
            self.assertEqual(self.instrumented(), {"main.py", "greeting.py"})
            self.assertEqual(self.memory.functions(module), {"greet": (1, 3), "main": (4, 0)})
        self.assertEqual(list(self.folder.rglob("*.pyc")), [])

    def test_an_edited_file_is_not_taken_from_the_cache(self):
        for word in ("old", "new"):
            self.write("main.py", f"if True:\n    print('{word}')\n")
            self.assertEqual(self.run_inside(sys.executable, "main.py").stdout, f"{word}\n")

    def test_an_installed_package_is_the_users_own_only_as_the_command(self):
        python, _ = self.make_environment()
        self.write("start.sh", "#!/bin/sh\nexec .venv/bin/greeter\n").chmod(0o755)
        for command in ([".venv/bin/greeter"], [python, "-m", "company.greeter"], [python, "-Bmcompany.greeter"], ["./start.sh"],
                        [".venv/bin/greeter", "--model", "llama3:latest"]):
            with self.subTest(command):
                self.run_inside(*command)
                self.assertEqual(self.instrumented(), {"cli.py"})
        self.write("main.py", "import company.greeter.cli, subprocess\nif True:\n    subprocess.run(['.venv/bin/greeter'])\n")
        self.run_inside(python, "main.py")
        self.assertEqual(self.instrumented(), {"main.py"})

    def test_a_package_that_runs_the_users_file_is_not_their_own(self):
        python, site = self.make_environment()
        self.write(site / "serve.py", "import sys\nif True:\n    __import__(sys.argv[1].split(':')[0])\n")
        self.write("app.py", GREETER)
        self.run_inside(python, "-m", "serve", "app:main")
        self.assertEqual(self.instrumented(), {"app.py"})
        shutil.copy(self.folder / site / "serve.py", self.folder / site / "uvicorn.py")
        self.run_inside(python, "-m", "uvicorn", "company.greeter.cli:main")
        self.assertEqual(self.instrumented(), {"cli.py"})

    def test_what_pip_has_installed_beside_the_users_files_is_not_their_own(self):
        self.write("library/__init__.py", GREETER)
        self.write("library-1.dist-info/RECORD", "library/__init__.py,,\n")
        self.write("app.py", "import library\n" + GREETER)
        self.run_inside(sys.executable, "-m", "app")
        self.assertEqual(self.instrumented(), {"app.py"})

    @needs_conda
    def test_uv_passes_the_runtime_on(self):
        self.make_environment()
        self.write("main.py", GREETER + "main()\n")
        for target, file in (("main.py", "main.py"), ("greeter", "cli.py")):
            self.run_inside(CONDA / "uv", "run", "--offline", "--no-project", "--no-cache", target)
            self.assertEqual(self.instrumented(), {file})

    def test_the_users_sitecustomize_runs_and_their_modules_hide_the_standard_ones(self):
        self.write("custom/sitecustomize.py", "WORD = 'custom'\nprint(WORD)\n")
        self.write("ast.py", "WORD = 'mine'\n")
        self.write("main.py", "import ast, sitecustomize\nprint(ast.WORD, sitecustomize.WORD)\n")
        for python in PYTHONS:
            done = self.run_inside(python, "main.py", path=[self.folder / "custom"])
            self.assertEqual((done.stdout, done.stderr), ("custom\nmine custom\n", ""))

    def test_a_file_that_cannot_be_instrumented_runs_as_it_is(self):
        script = self.write("main.py", f"print({' + '.join(['len(__name__)'] * 600)})\n")
        self.assertEqual(self.run_inside(sys.executable, "main.py").stdout, "4800\n")
        self.assertEqual(self.memory.sources()[str(script)][0][:2], ["skipped", "RecursionError:"])


class Instrumenting(Runtime):
    def test_code_behaves_as_before(self):
        shutil.copy(PROGRAMS / "behaviour.py", self.folder)
        for python in PYTHONS:
            with self.subTest(python):
                plain = self.run_inside(python, "behaviour.py", "a", status=1, PYTHONPATH="")
                self.assertEqual(self.instrumented(), set())
                inside = self.run_inside(python, "behaviour.py", "a", status=1)
                self.assertEqual(self.memory.functions(self.folder / "behaviour.py")["classify"][1], 5)
                self.assertEqual((inside.stdout, inside.stderr), (plain.stdout, plain.stderr))
                self.assertEqual([escape.type for escape in self.memory.exceptions()], ["KeyError"])

    def test_operands_are_logged(self):
        equal = "equal reversed one two key pair got option indexed case fast go".split()
        wanted = {("equal", "w", word) for word in equal} | {
            ("order", 7, 5), ("order", 7, 700), ("order", 3.5, 0.25), ("order", 7, 10), ("order", 7, 20),
            ("order", 7, 9), ("order", "2031-05-07", "0987-01-02"), ("order", "2032-05-07", "2024-02-29"),
            ("equal", 7, 99), ("equal", 7, 42), ("contains", "w", "part"), ("contains", "w", "::"),
            ("prefix", "w", "pre"), ("prefix", "w", "fore"), ("suffix", "w", "post"),
            ("match", "w", r"\d+x"), ("match", "w", "^compiled$"), ("match", "w", "old")}
        for python in PYTHONS:
            self.run_inside(python, PROGRAMS / "operands.py", "w", 7)
            self.assertEqual(wanted - self.memory.comparisons(), set())

    def test_only_mistakes_that_leave_the_users_code_are_logged(self):
        program = PROGRAMS / "escapes.py"
        wanted = [(str(program), number, mark[1]) for number, line in enumerate(program.read_text().splitlines(), 1)
                  if (mark := re.search(r"# escapes: ([\w.]+)$", line))]
        for python in PYTHONS:
            for server in ("plain", "tasks", "threads"):
                with self.subTest(python=python, server=server):
                    self.run_inside(python, "-B", program, server, path=[PROGRAMS / "site-packages"])
                    self.assertEqual([(found.file, found.line, found.type) for found in self.memory.exceptions()], wanted)

    def test_a_mistake_in_a_handler_that_grpc_aio_gives_to_a_pool_is_logged(self):
        self.write("main.py", """
import asyncio, concurrent.futures, grpc

def handle(request, context):
    return request[9]

async def main():
    methods = grpc.method_handlers_generic_handler("Till", {"Take": grpc.unary_unary_rpc_method_handler(handle)})
    server = grpc.aio.server(concurrent.futures.ThreadPoolExecutor(), [methods])
    server.add_insecure_port("unix:socket")
    await server.start()
    async with grpc.aio.insecure_channel("unix:socket") as channel:
        await channel.unary_unary("/Till/Take")(b"").code()
    await server.stop(None)

asyncio.run(main())
""")
        pythons = [python for python in ("/usr/bin/python3", *PYTHONS) if shutil.which(python)
                   and subprocess.run([python, "-Bc", "import grpc"], capture_output=True).returncode == 0]
        for python in pythons:
            with self.subTest(python):
                self.run_inside(python, "main.py")
                self.assertEqual([(found.line, found.type) for found in self.memory.exceptions()], [(5, "IndexError")])
        if not pythons:
            self.skipTest("no Python here has grpcio")

    @needs_conda
    def test_a_function_that_pydantic_calls_with_checked_arguments_is_no_validator(self):
        self.write("main.py", """
from typing import Annotated
import pydantic, toolkit

def parse(text):
    return int(text)

def count(text: str):
    assert not text

def add(number: Annotated[int, pydantic.BeforeValidator(lambda text: parse(text))]):
    return int("one")

toolkit.answer(pydantic.TypeAdapter(count).validate_python, {"text": "x"})
toolkit.answer(pydantic.TypeAdapter(add).validate_python, {"number": "x"})
toolkit.answer(pydantic.validate_call(add), "x")
toolkit.answer(pydantic.validate_call(add), "1")
""")
        self.run_inside(CONDA / "python3", "-B", "main.py", path=[PROGRAMS / "site-packages"])
        self.assertEqual([(found.function, found.type) for found in self.memory.exceptions()],
                         [("count", "AssertionError"), ("add", "ValueError")])


@needs_conda
class OfficialSdk(Runtime):
    def test_the_search_learns_a_word_and_tells_a_mistake_from_refusals(self):
        server = self.write("server.py", """
from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel, field_validator

server = FastMCP("test", log_level="ERROR")

class Order(BaseModel):
    count: int

    @field_validator("count")
    @classmethod
    def positive(cls, count):
        assert count > 0
        return count

@server.tool()
def order(order: Order) -> str:
    raise KeyError("sold out")

@server.tool()
def price(code: str) -> int:
    return [][0] if code == "marmalade-17" else 1

server.run()
""")
        summary = self.search("--mcp", "--", CONDA / "python3", server, runs=400, status=1)
        (finding,) = summary["findings"]
        self.assertEqual(finding["check"], "internal-error")
        self.assertRegex(finding["message"], r"IndexError.*server\.py:22")

    def test_a_schema_is_checked_once_and_a_bad_one_every_time(self):
        script = self.write("checks.py", """
import mcp.server.fastmcp, jsonschema, sys

def cost(schema):
    calls = []
    sys.setprofile(lambda *event: calls.append(1))
    jsonschema.validate({"a": 1}, schema)
    sys.setprofile(None)
    return len(calls)

def error(value, schema):
    try:
        jsonschema.validate(value, schema)
    except Exception as error:
        return type(error).__name__

schema = {"type": "object", "properties": {"a": {"type": "integer"}}}
cost({})
print(cost(schema) > 4 * cost(schema), error({"a": ""}, schema))
schema["properties"]["a"]["type"] = 7
print(error({}, schema), error({}, schema))
""")
        printed = self.run_inside(CONDA / "python3", script).stdout
        self.assertEqual(printed, "True ValidationError\nSchemaError SchemaError\n")

    def test_a_mistake_in_a_pycapnp_method_is_found(self):
        schema = self.write("till.capnp", "@0xd3a1c5e07b92f4a7;\ninterface Till { take @0 (); give @1 (); }\n")
        server = self.write("server.py", """
import asyncio, capnp, sys

class Till(capnp.load(sys.argv[1]).Till.Server):
    async def take(self, **_):
        raise KeyError("it is empty")

    async def give(self, **_):
        self.total += 1

async def serve(stream):
    await capnp.TwoPartyServer(stream, bootstrap=Till()).on_disconnect()

async def main():
    await (await capnp.AsyncIoStream.create_unix_server(serve, sys.argv[2])).serve_forever()

asyncio.run(capnp.run(main()))
""")
        summary = self.search("--capnp", schema, "--root", "Till", "--", CONDA / "python3", server, schema, "{socket}",
                              runs=20, status=1)
        (finding,) = summary["findings"]
        self.assertRegex(finding["message"], r"AttributeError.*server\.py:9")


if __name__ == "__main__":
    unittest.main()
