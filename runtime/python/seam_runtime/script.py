"""The program that Python was asked to run.

Python compiles a script in C, past every loader. But it first offers the script's path to
`sys.path_hooks`, in case it is an archive, and if a hook accepts, it calls `runpy` instead."""

import os
import re
import runpy
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType

from . import escapes, loader, ownership

ENTRY_POINT = re.compile(r"^\s*from ([\w.]+) import (\w+).*^\s*sys\.exit\(\2\b", re.MULTILINE | re.DOTALL)


def install() -> None:
    name = sys.argv[0]
    if name == "-m":
        module = re.sub(r"^-\w*?m", "", sys.orig_argv[-len(sys.argv)])
        ownership.adopt(module, module)
    elif os.path.isfile(name):
        text = ownership.script_text(name) if os.path.dirname(os.path.realpath(name)).endswith("/bin") else ""
        if "def " not in text and (entry := ENTRY_POINT.search(text)):
            ownership.adopt(os.path.basename(name), entry[1])
            return
        if installed := ownership.INSTALLED.match(os.path.abspath(name)):
            ownership.adopt(os.path.basename(name), installed[2].removesuffix(".py").replace(os.sep, "."))
        sys.path_hooks.append(take_over)


def take_over(path: str) -> FileFinder:
    if os.path.abspath(path) != os.path.abspath(sys.argv[0]):
        raise ImportError
    sys.path_hooks.remove(take_over)
    code = loader.load(path) if ownership.is_own(path) else None
    if not code:
        raise ImportError
    original = vars(runpy)["_run_module_as_main"]

    def run_instead(*_: object) -> None:
        vars(runpy)["_run_module_as_main"] = original
        run(path, code)

    vars(runpy)["_run_module_as_main"] = run_instead
    return FileFinder(path)


def run(path: str, code: CodeType) -> None:
    sys.path.remove(path)
    sys.path_importer_cache[path] = None
    if not getattr(sys.flags, "safe_path", False):
        sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    names = vars(sys.modules["__main__"])
    names.update(__file__=path, __loader__=SourceFileLoader("__main__", path))
    if sys.version_info < (3, 15):
        names["__cached__"] = None
    try:
        exec(code, names)
        return
    except Exception as error:
        # Python would print this frame too.
        uncaught = error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
    escapes.log_if_unmeant(uncaught)
    sys.excepthook(type(uncaught), uncaught, uncaught.__traceback__)
    sys.exit(1)
