"""Which files are the user's own."""

import contextlib
import functools
import json
import os
import re
import sys

STANDARD_LIBRARY = os.path.dirname(os.path.realpath(os.__file__)) + os.sep
RUNTIME = os.path.dirname(os.path.dirname(os.path.realpath(__file__))) + os.sep
INSTALLED = re.compile(r"(.*/(?:site-packages|dist-packages|__pypackages__/[^/]+/lib))/(.*)")

# Commands whose job is to run other code, when no argument shows that.
LAUNCHERS = {"conda", "coverage", "daphne", "django", "dotenv", "fastapi", "fastmcp", "flask", "granian", "gunicorn",
             "hatch", "hypercorn", "mcp", "pdm", "pip", "pipenv", "pipx", "poetry", "pytest", "uvicorn"}
NAMES_FILE = re.compile(r"[^-].*\.py(:\w+)?")
NAMES_OBJECT = re.compile(r"([A-Za-z_][\w.]*):[A-Za-z_][\w.]*(\(\))?")
LONGEST_SCRIPT = 1 << 16
GENERATED = ("_pb2.py", "_pb2_grpc.py")

command_modules: list[list[str]] = []

# The `co_filename` of each file that runs instrumented.
instrumented: set[str] = set()


def script_text(path: str) -> str:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, "rb") as file:
        start = file.read(LONGEST_SCRIPT)
    return "" if b"\0" in start else os.fsdecode(start)


def is_in_command(name: str) -> bool:
    """Whether Seam's command names it, or a script there does. What a server starts is not named."""
    words: list[str] = json.loads(os.environ.get("SEAM_COMMAND", "[]"))
    on_path = [os.path.join(folder, word) for folder in os.get_exec_path() for word in words[:1]]
    texts = words + [script_text(path) for path in words + on_path if not path.endswith((".py", "js", ".ts"))]
    return any(re.search(rf"(?<![\w.-])(-\w*m)?{re.escape(name)}(?![\w./-])", text) for text in texts)


def named_modules() -> list[list[str]]:
    """Of arguments such as `app:api`. One such as `llama3:latest` names no module that is there."""
    modules = [named[1].split(".") for word in sys.argv[1:] if (named := NAMES_OBJECT.fullmatch(word))]
    return [parts for parts in modules
            if any(os.path.isfile(os.path.join(folder, *parts) + end)
                   for folder in ("", *sys.path) for end in (".py", "/__init__.py"))]


def adopt(name: str, module: str) -> None:
    """Counts the package of `module`, which the command `name` runs, as the user's own, or else what it launches."""
    if not is_in_command(name):
        return
    parts, named = module.split("."), named_modules()
    if parts[0] in LAUNCHERS:
        command_modules.extend(named)
    elif not named and not any(map(NAMES_FILE.fullmatch, sys.argv[1:])):
        command_modules.append(parts)


def is_in_package(folder: str, file: str, module: list[str]) -> bool:
    """A namespace package holds other people's packages too, so the first regular one counts."""
    for part, wanted in zip(file.removesuffix(".py").split(os.sep), module):
        if part != wanted:
            return False
        folder = os.path.join(folder, part)
        if os.path.exists(os.path.join(folder, "__init__.py")):
            break
    return True


@functools.cache
def real_folder(folder: str) -> str:
    return os.path.realpath(folder) + os.sep


def is_standard(path: str) -> bool:
    return path.startswith("<frozen ") or (
        not INSTALLED.match(path) and real_folder(os.path.dirname(path)).startswith(STANDARD_LIBRARY))


@functools.cache
def installed_in(folder: str) -> set[str]:
    """The files and folders that `pip install --target` has put there."""
    names: set[str] = set()
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            if name.endswith(".dist-info"):
                with open(os.path.join(folder, name, "RECORD"), encoding="utf-8", errors="replace") as record:
                    names.update(re.split("[/,]", line, maxsplit=1)[0] for line in record)
    return names


def is_own(path: str) -> bool:
    if installed := INSTALLED.match(path):
        return any(is_in_package(installed[1], installed[2], module) for module in command_modules)
    if is_standard(path) or real_folder(os.path.dirname(path)).startswith(RUNTIME):
        return False
    for folder in sys.path:
        file = path.removeprefix(f"{folder}{os.sep}")
        if file != path and file.partition(os.sep)[0] in installed_in(folder):
            return any(is_in_package(folder, file, module) for module in command_modules)
    return True
