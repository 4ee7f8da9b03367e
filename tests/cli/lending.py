"""A lending library over JSON-RPC, with no coverage, that is hard to hold a conversation with.

Its names do not say which id goes where, it refuses a second member with the same nickname or
address, and it fills up for good. With the argument "faulty" it dies when asked for the history of a
reader who returned a book that has since been discarded; with "narrow", for that of one whose
address is as long as it may be.
"""

import json
import os
import random
import re
import sys
from typing import Any, Callable

ROOM = 25
FIELDS = {
    "nickname": {"type": "string", "pattern": "^[a-z]{3,8}$"},
    "address": {"type": "string", "minLength": 1, "maxLength": 40},
    "title": {"type": "string", "minLength": 1, "maxLength": 40},
}
INTEGER = {"type": "integer", "minimum": 0, "maximum": 2**31}
ids = random.Random(1)
members: dict[int, tuple[str, str]] = {}
books: dict[int, int | None] = {}  # who has it
returned: dict[int, list[int]] = {}


class Refusal(Exception):
    pass


def require(holds: object, why: str) -> None:
    if not holds:
        raise Refusal(why)


def enrol(nickname: str, address: str) -> dict[str, int]:
    require(all(nickname != one and address != other for one, other in members.values()), "taken")
    require(len(members) < ROOM, "no room")
    members[member := ids.randrange(2**31)] = (nickname, address)
    return {"member": member}


def shelve(title: str) -> dict[str, int]:
    books[book := ids.randrange(2**31)] = None
    return {"id": book}


def lend(book: int, reader: int) -> dict[str, int]:
    require(book in books, "no such book")
    require(reader in members, "no such reader")
    require(books[book] is None, "it is out")
    books[book] = reader
    return {}


def bring(book: int) -> dict[str, int]:
    require(books.get(book) is not None, "it is not out")
    returned.setdefault(books[book] or 0, []).append(book)
    books[book] = None
    return {}


def discard(book: int) -> dict[str, int]:
    require(books.get(book, 0) is None, "it is not on the shelf")
    del books[book]
    return {}


def history(reader: int) -> dict[str, int]:
    require(reader in members, "no such reader")
    if "faulty" in sys.argv and any(book not in books for book in returned.get(reader, [])):
        os.abort()
    if "narrow" in sys.argv and len(members[reader][1]) == 40:
        os.abort()
    return {}


METHODS: dict[str, Callable[..., dict[str, int]]] = {
    method.__name__: method for method in (history, discard, bring, lend, shelve, enrol)
}
RESULTS = {"enrol": {"member": INTEGER}, "shelve": {"id": INTEGER}}


def names_of(method: Callable[..., object]) -> list[str]:
    return [name for name in method.__annotations__ if name != "return"]


def document() -> dict[str, Any]:
    methods = [
        {
            "name": name,
            "paramStructure": "by-name",
            "params": [
                {"name": field, "required": True, "schema": FIELDS.get(field, INTEGER)}
                for field in names_of(method)
            ],
            "result": {"name": "result", "schema": {"type": "object", "properties": RESULTS.get(name, {})}},
        }
        for name, method in METHODS.items()
    ]
    return {"openrpc": "1.3.2", "info": {"title": "Lending", "version": "1"}, "methods": methods}


def fits(name: str, value: object) -> bool:
    if name == "nickname":
        return isinstance(value, str) and re.fullmatch("[a-z]{3,8}", value) is not None
    return isinstance(value, str) and 1 <= len(value) <= 40 if name in FIELDS else type(value) is int


def answer(request: dict[str, Any]) -> dict[str, Any]:
    method, params = METHODS.get(request["method"]), request.get("params")
    if method is None:
        return {"error": {"code": -32601, "message": "no such method"}}
    if not isinstance(params, dict) or not all(fits(name, params.get(name)) for name in names_of(method)):
        return {"error": {"code": -32602, "message": "bad parameters"}}
    try:
        return {"result": method(*(params[name] for name in names_of(method)))}
    except Refusal as refusal:
        return {"error": {"code": 1, "message": str(refusal)}}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer(request)}), flush=True)
