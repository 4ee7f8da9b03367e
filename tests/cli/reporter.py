"""A JSON-RPC server that speaks to the shared memory by hand, as runtime/shared.h lays it out. Its
one method runs the Python that it is sent. Start it with -S, which keeps the real runtime out."""

import json
import mmap
import os
import struct
import sys

MET, COUNTER_COUNT, EXCEPTION_COUNT, CLAIMS, EXCEPTIONS, COUNTERS = 16, 20, 36, 0x10000, 0x470000, 0x1490000
WATCHES_EXCEPTIONS, PYTHON = 128, 512
SCHEMA = {
    "openrpc": "1.3.2",
    "info": {"title": "Reporter", "version": "1"},
    "methods": [
        {"name": name, "params": [{"name": "code", "required": True, "schema": {"enum": ["late()"]}}],
         "result": {"name": "done", "schema": {}}}
        for name in ("act", "react")
    ],
}  # fmt: skip


def escape(kind, line, message="", file="/srv/shop/tools.py", function="handle"):
    (count,) = struct.unpack_from("I", shared, EXCEPTION_COUNT)
    texts = (text.encode() for text in (kind, function, message, file, f"Stack of {kind}"))
    struct.pack_into("II120s128s512s1024s6400s", shared, EXCEPTIONS + count % 16 * 8192, line, 0, *texts)
    struct.pack_into("I", shared, EXCEPTION_COUNT, count + 1)


def refuse(message):
    reply["error"] = {"code": -32000, "message": message}


def late():
    """Claims counters, as a module that is imported by a call does, and hits three."""
    struct.pack_into("QI", shared, CLAIMS, 1, 0)
    struct.pack_into("III", shared, COUNTER_COUNT, 64, ~64 & 0xFFFFFFFF, 1)
    shared[COUNTERS : COUNTERS + 3] = b"\1\1\1"


if __name__ == "__main__":
    shared = mmap.mmap(os.open(os.environ["SEAM_COVERAGE_PATH"], os.O_RDWR), 0)
    struct.pack_into("iI", shared, MET - 4, os.getpid(), int(sys.argv[1]))
    exec(sys.argv[2])
    for text in sys.stdin:
        request = json.loads(text)
        reply = {"jsonrpc": "2.0", "id": request.get("id")}
        params = request.get("params")
        if request["method"] in ("act", "react"):
            exec(params["code"] if isinstance(params, dict) else params[0])
        else:
            refuse("no such method")
        if reply:
            print(json.dumps(reply if "error" in reply else {**reply, "result": 1}), flush=True)
