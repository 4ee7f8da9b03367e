"""Loading the user's files instrumented. Their bytecode is kept in Seam's cache, not beside them."""

import contextlib
import marshal
import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import source_hash
from types import CodeType

from . import instrument, ownership, schemas
from .probe import Probe
from .shared import memory

probes: dict[int, Probe] = {}


def install() -> None:
    """Changes the class, since launchers and editable installs make their own loaders of it."""
    plain = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        schemas.install_if_loaded()
        path = os.fspath(self.get_filename(fullname))
        if ownership.is_own(path) and not path.endswith(ownership.GENERATED):
            kind = type(self)
            if (kind.source_to_code, kind.get_data) != (SourceFileLoader.source_to_code, SourceFileLoader.get_data):
                skip(path, f"{kind.__name__} compiles it in its own way")
            elif code := load(path):
                return code
        return plain(self, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
    schemas.install_if_loaded()  # as it is in a fork


def skip(path: str, reason: str) -> None:
    memory.skip(os.path.abspath(path), reason)


def compile_cached(source: bytes, path: str, key: int) -> instrument.Compiled:
    cached = os.path.join(os.environ.get("SEAM_CACHE", os.devnull), f"python-{key:016x}")
    with contextlib.suppress(OSError, EOFError, ValueError), open(cached, "rb") as file:
        return instrument.Compiled(*marshal.loads(file.read()))
    compiled = instrument.compile_source(source, path)
    with contextlib.suppress(OSError):
        with open(f"{cached}.{os.getpid()}", "wb") as output:
            marshal.dump(tuple(compiled), output)
        os.replace(output.name, cached)
    return compiled


def bind(code: CodeType, probe: Probe) -> CodeType:
    """As a constant, the probe is in no namespace, and is still there while Python shuts down."""
    return code.replace(co_consts=tuple(
        bind(value, probe) if isinstance(value, CodeType)
        else probe if isinstance(value, str) and value == instrument.PROBE
        else value
        for value in code.co_consts))


def load(path: str) -> CodeType | None:
    """None if the file has to run as it is."""
    try:
        with open(path, "rb") as file:
            source = file.read()
        # The hash is keyed with the version of the bytecode.
        key = int.from_bytes(source_hash(os.fsencode(f"{path}\0{sys.flags.optimize}\0") + source), "little")
        code, edges, sites = compile_cached(source, path, key)
        if edges and key not in probes:
            probes[key] = Probe(key, os.path.abspath(path), edges, sites)
        ownership.instrumented.add(path)
        return bind(code, probes[key]) if edges else code
    except OSError:
        return None
    except Exception as error:
        skip(path, f"{type(error).__name__}: {error}")
        return None
