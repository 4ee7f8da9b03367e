"""Serves notes.json: notes_server.py FRAMING QUIRK [PORT]. With the quirk "none" it is correct,
and with "terse" it drops in silence all that common libraries drop."""

import http.server
import json
import os
import socketserver
import sys

from wire import Refusal, Stream, error, is_id, is_integer, parse

FRAMING, QUIRK = sys.argv[1:3]
notes = []


def require(condition):
    if not condition:
        raise Refusal(-32602, "Invalid params")


def put(text):
    require(isinstance(text, str) and (len(text) <= 100 or QUIRK == "no-limit"))
    notes.append(text)
    return len(notes)


def get(id):
    require(is_integer(id))
    if not 1 <= id <= len(notes):
        raise Refusal(1, "no such note")
    return notes[int(id) - 1]


def find(word="", most=10):
    require(isinstance(word, str) and is_integer(most) and most >= 1)
    if QUIRK == "stray":
        print("searching", flush=True)
    if QUIRK == "abort" and most == 1:
        os.abort()
    count = min(sum(word in note for note in notes[:50]), int(most))
    return str(count) if QUIRK == "wrong-result" else count


# The function, its parameters' names, how many are required, and the forms that it takes.
METHODS = {
    "put": (put, ["text"], 1, dict),
    "notes.get": (get, ["id"], 1, list),
    "find": (find, ["word", "most"], 0, (list, dict)),
    "log": (lambda **_: None, ["@id"], 1, (list, dict)),
}


def call(method, params):
    if method not in METHODS:
        raise Refusal(-32601, "Method not found")
    function, names, required, forms = METHODS[method]
    require((isinstance(params, forms) or not params) and len(params) <= len(names))
    args = params if isinstance(params, dict) else dict(zip(names, params))
    require(set(names[:required]) <= set(args) <= set(names))
    return function(**args)


def spoil(response):
    if QUIRK == "both":
        response["error"] = None
    elif QUIRK == "neither":
        response.pop("result", None)
    elif QUIRK == "wrong-id":
        response["id"] = "other"
    elif QUIRK == "text-code" and "error" in response:
        response["error"]["code"] = "bad"
    return response


def respond(request):
    if not (
        isinstance(request, dict)
        and request.get("jsonrpc") == "2.0"
        and isinstance(request.get("method"), str)
        and isinstance(request.get("params", []), (list, dict))
        and is_id(request.get("id"))
    ):
        return None if QUIRK == "terse" else error(None, Refusal(-32600, "Invalid Request"))
    request_id = request.get("id")
    if QUIRK == "terse" and "id" in request and type(request_id) not in (str, int):
        return None
    if QUIRK == "zero-id" and request_id == 0:
        return None
    if QUIRK == "ignores-unknown" and request["method"] not in METHODS:
        return None
    try:
        result = call(request["method"], request.get("params", []))
        response = {"jsonrpc": "2.0", "id": request_id, "result": result}
    except Refusal as refusal:
        response = error(request_id, refusal)
    if "id" not in request and QUIRK != "answers-notifications":
        return None
    return spoil(response) if request["method"] == "find" else response


def handle(body):
    try:
        message = parse(body)
    except Refusal as refusal:
        return None if QUIRK == "terse" else error(None, refusal)
    if not isinstance(message, list) or not message or QUIRK == "terse":
        return respond(message)
    return [response for response in map(respond, message) if response] or None


def serve(stream):
    while (body := stream.read()) is not None:
        if response := handle(body):
            stream.write(response)
            if QUIRK == "twice" and b'"find"' in body:
                stream.write(response)


class Connection(socketserver.StreamRequestHandler):
    def handle(self):
        serve(Stream(FRAMING, self.rfile, self.wfile))


class Post(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        response = handle(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(response).encode() if response else b""
        self.send_response(401 if QUIRK == "locked" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if len(sys.argv) > 3:
    socketserver.ThreadingTCPServer.allow_reuse_address = True
    handler = Post if FRAMING == "http" else Connection
    socketserver.ThreadingTCPServer(("127.0.0.1", int(sys.argv[3])), handler).serve_forever()
else:
    serve(Stream(FRAMING))
