"""Framing and strict JSON for the peers in this folder."""

import json
import sys


class Refusal(Exception):
    def __init__(self, code, message):
        super().__init__(message)
        self.code = code


def refuse_constant(name):
    raise ValueError(name)


def parse(body):
    try:
        return json.loads(body.decode(), parse_constant=refuse_constant)
    except (ValueError, RecursionError):
        raise Refusal(-32700, "Parse error") from None


def is_id(value):
    return value is None or type(value) in (str, int, float)


def is_integer(value):
    return type(value) is int or (type(value) is float and value.is_integer())


def error(request_id, refusal):
    details = {"code": refusal.code, "message": str(refusal)}
    return {"jsonrpc": "2.0", "id": request_id, "error": details}


class Stream:
    def __init__(self, framing, source=sys.stdin.buffer, sink=sys.stdout.buffer):
        self.counted, self.source, self.sink = framing == "content-length", source, sink

    def read(self):
        """The next message's bytes. None at the end, or where the headers make no sense."""
        line = self.source.readline()
        if not self.counted:
            return line or None
        name, _, length = line.partition(b":")
        if name != b"Content-Length" or not length.strip().isdigit() or int(length) > 1 << 24:
            return None
        return self.source.read(int(length)) if self.source.readline() == b"\r\n" else None

    def write(self, message):
        body = json.dumps(message).encode()
        header = b"Content-Length: %d\r\n\r\n" % len(body)
        self.sink.write(header + body if self.counted else body + b"\n")
        self.sink.flush()
