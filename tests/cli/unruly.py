"""A JSON-RPC server whose names, errors and last words hold all that could break a report."""

import json
import os
import sys

MARKUP = "</pre></samp><img src=x onerror=alert(1)><script>alert(2)</script>]]>&amp;\"'{0}[a](b)"
ESCAPES = "\x1b[2J\x1b]0;title\x07\x9b31m\r\u202e\uffff"
REFUSES, DIES, GARBLES = f"refuse{MARKUP}{ESCAPES}", f"die<blink>{ESCAPES}", "garble"
SCHEMA = {
    "openrpc": "1.3.2",
    "info": {"title": MARKUP, "version": "1"},
    "methods": [
        {"name": name, "params": [], "result": {"name": "result", "schema": {"type": "string"}}}
        for name in ("ping", "long" * 60, REFUSES, DIES, GARBLES)
    ],
}


def answer(request):
    method = request.get("method")
    if method == DIES:
        os.write(2, f"{MARKUP}{ESCAPES}".encode() + b"\xff\xc0\n")
        os._exit(3)
    if method == REFUSES:
        return {"error": {"code": 1, "message": MARKUP + ESCAPES}}
    if method == GARBLES:
        return {"error": {"code": 1, "message": f"{MARKUP}\udcff\udcc0"}}
    return {"result": "pong"}


def serve():
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if "id" in request:
            reply = json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer(request)}, ensure_ascii=False)
            os.write(1, reply.encode(errors="surrogateescape") + b"\n")


if __name__ == "__main__":
    serve()
