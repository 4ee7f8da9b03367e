"""A client of notes.json: notes_client.py QUIRK. With the quirk "trusting" it aborts on an error."""

import os
import sys

from wire import Refusal, Stream, parse

stream = Stream("lines")


def exchange(message):
    stream.write(message)
    try:
        return parse(stream.read() or b"")
    except Refusal:
        sys.exit(0)


def request(request_id, method, params):
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


stream.write({"jsonrpc": "2.0", "method": "log", "params": ["starting"]})
if "error" in exchange(request("a", "put", {"text": "milk"})) and sys.argv[1] == "trusting":
    os.abort()
responses = exchange([request(1, "notes.get", [1]), request(2, "find", [])])
if sorted(response["id"] for response in responses) != [1, 2]:
    os.abort()
