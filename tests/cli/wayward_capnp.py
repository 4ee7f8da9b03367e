"""Serves wayward.capnp on stdin and stdout, word by word, to send what no library would.

Its argument names what it does wrong in `grow` or `watch`.
"""

import itertools
import struct
import sys
from typing import Iterator

CALL, RETURN, FINISH, BOOTSTRAP = 2, 3, 4, 8
GROW, WATCH = 1, 2
SEE = 1
LISTENER = 0xE7B0A3C95D1F4832
SENDER_HOSTED = 1
Words = list[int]


def to_struct(offset: int, data: int, pointers: int) -> int:
    return (offset << 2 & 0xFFFFFFFF) | data << 32 | pointers << 48


def to_structs(offset: int, words: int) -> int:
    return (offset << 2 & 0xFFFFFFFF) | 1 | 7 << 32 | words << 35


def follow(words: Words, at: int) -> int:
    return at + 1 + ((words[at] & 0xFFFFFFFF) >> 2)


def frame(kind: int, data: int, pointers: int, body: Words) -> bytes:
    words = [to_struct(0, 1, 1), kind, to_struct(0, data, pointers), *body]
    return struct.pack(f"<II{len(words)}Q", 0, len(words), *words)


def returning(question: int, payload: Words) -> bytes:
    return frame(RETURN, 2, 1, [question, 0, to_struct(0, 0, 2), *payload])


def returning_node(question: int, node: Words) -> bytes:
    return returning(question, [to_struct(1, 0, 1), 0, to_struct(0, 0, 1), *node])


def doubling(levels: int) -> Words:
    """Each level is two nodes that share the next level as their children."""
    level = [to_struct(2, 0, 1), to_structs(1, 2), to_structs(0, 2)]
    return [to_structs(0, 2), *level * levels, to_struct(2, 0, 1), 0, 0]


def grown(habit: str, question: int) -> bytes:
    match habit:
        case "half-a-frame":
            return returning_node(question, [0])[:40]
        case "4-gb":
            return struct.pack("<II", 0, 4 << 30 >> 3)
        case "cycle":
            return returning_node(question, [to_structs(0, 1), to_struct(1, 0, 1), to_structs(-2, 1)])
        case "doubling":
            return returning_node(question, doubling(28))
        case "empty-elements":
            return returning_node(question, [to_structs(0, 0), to_struct(2**29 - 1, 0, 0)])
    return returning_node(question, [0])


def callback(question: int, listener: int, size: int) -> bytes:
    """Listener.hear, with a text of that many words."""
    call = [question, LISTENER, 0, to_struct(2, 1, 1), to_struct(3, 0, 2), 0]
    params = [to_struct(1, 0, 1), 0, 1 | 2 << 32 | size * 8 << 35]
    return frame(CALL, 3, 3, [*call, listener, 0, *params, *[0x6161616161616161] * (size - 1), 0])


def listener_in(words: Words, call: int) -> int | None:
    table = follow(words, call + 4) + 1
    if words[table] >> 35 == 0:
        return None
    descriptor = words[follow(words, table) + 1]
    return descriptor >> 32 if descriptor & 0xFFFF == SENDER_HOSTED else None


def messages() -> Iterator[Words]:
    """Seam sends one segment at a time."""
    while header := sys.stdin.buffer.read(8):
        count = struct.unpack("<II", header)[1]
        yield list(struct.unpack(f"<{count}Q", sys.stdin.buffer.read(count * 8)))


def send(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def call_back(habit: str, listener: int, incoming: Iterator[Words]) -> None:
    if habit == "calls-back":
        send(callback(0, listener, 1))
        for words in incoming:
            if words[follow(words, 0)] & 0xFFFF == RETURN:
                send(frame(FINISH, 1, 0, [0]) + callback(0, listener, 1))
    if habit == "amplified-callbacks":
        tail = [LISTENER, 0, to_struct(2, 1, 1), to_struct(3, 0, 2), 0, listener, 0]
        nodes = [to_struct(1, 0, 1), 0, to_structs(0, 0), to_struct(400_000, 0, 0)]
        send(b"".join(frame(CALL, 3, 3, [question | SEE << 32, *tail, *nodes]) for question in range(100)))
    if habit == "calls-back-unheeding":
        call = callback(0, listener, 1 << 15)
        for question in itertools.count():
            send(call[:32] + struct.pack("<I", question) + call[36:])


def serve(habit: str) -> None:
    incoming = messages()
    for words in incoming:
        message = follow(words, 0)
        kind, body = words[message] & 0xFFFF, follow(words, message + 1)
        question, method = words[body] & 0xFFFFFFFF, words[body] >> 32 & 0xFFFF
        if kind == BOOTSTRAP:
            send(returning(question, [3, to_structs(0, 2), to_struct(1, 1, 1), SENDER_HOSTED, 0]))
        elif kind == CALL and method == GROW:
            send(grown(habit, question))
        elif kind == CALL:
            if method == WATCH and (listener := listener_in(words, body)) is not None:
                call_back(habit, listener, incoming)
            send(returning(question, [0, 0]))


if __name__ == "__main__":
    serve(sys.argv[1])
