"""A JSON-RPC server over HTTP that starts as real nodes do: node.py DIR [PORT, else $PORT].

It listens first, writes its cookie file later, and refuses its first calls while it warms up.
"""

import base64
import http.server
import json
import os
import secrets
import sys
import threading
from pathlib import Path

DIR = Path(sys.argv[1])
PORT = int(sys.argv[2] if sys.argv[2:] else os.environ["PORT"])
COOKIE = "user:" + os.environ.get("PREFIX", "") + secrets.token_hex(16)
warm_up = [3]


def read(name):
    """The text of a file in DIR, which is then spoilt."""
    text = (DIR / name).read_text()
    (DIR / name).write_text("spoilt")
    return text


def perform(method, params, headers):
    if method == "status" and warm_up[0] > 0:
        warm_up[0] -= 1
        raise LookupError("warming up")
    if method in ("spill", "blab"):
        told = f"{os.environ['API_KEY']} {COOKIE} {headers['Authorization']}"
        if method == "blab":
            return told
        print("last words:", told, file=sys.stderr, flush=True)
        os.abort()
    if method == "read":
        return read(params["name"])
    if method == "status":
        return "up"
    raise LookupError("no such method")


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, answer = 401, b""
        if self.path != "/rpc":
            status = 404
        elif self.headers["Authorization"] == "Basic " + base64.b64encode(COOKIE.encode()).decode():
            request = json.loads(body)
            reply = {"jsonrpc": "2.0", "id": request.get("id")}
            try:
                reply["result"] = perform(request["method"], request.get("params"), self.headers)
            except LookupError as error:
                reply["error"] = {"code": -32601, "message": str(error)}
            status, answer = 200, json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(answer))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *arguments):
        pass


server = http.server.ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
threading.Timer(0.1, (DIR / "cookie").write_text, [COOKIE + "\n"]).start()
server.serve_forever(None)
