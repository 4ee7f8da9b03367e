"""MCP servers whose names mean nothing and whose code is one table lookup: machines.py SEED NAME.

The seed decides the ids. Each server aborts when a client gets to its end.
"""

import itertools
import json
import os
import random
import string
import sys
import time
from typing import Any, Callable

from toolbox import NUMBER, TEXT, record, require, serve, tool

Table = dict[str, dict[str, Any]]
MOVES = ["zib", "kor", "mup", "dax", "fen", "lur"]
WAY = ["dax", "zib", "lur", "kor", "dax", "fen", "mup", "zib"]
STATES = ["roh", "offen", "geprüft", "frei", "gebucht", "verpackt", "unterwegs", "da"]
serial = itertools.count(1)


def letters() -> str:
    return "".join(random.choices(string.ascii_lowercase, k=10))


def noise() -> dict[str, Any]:
    """What changes by itself: a global counter, a clock and a random word."""
    return {"lauf": next(serial), "zeit": time.time_ns(), "spur": letters()}


def chain() -> Table:
    """Each tool needs the ids of some others. No two fields share a name, and all refusals are the same."""
    needs = {
        "wug": {"фа": "plim", "фб": "snod"},
        "plim": {"q1": "trell", "q2": "blick"},
        "snod": {"ör": "blick"},
        "trell": {"番号": "gorp"},
        "blick": {"vek": "gorp"},
        "gorp": {},
    }
    made: dict[str, str] = {}

    def make(number: int, name: str) -> dict[str, Any]:
        def act(**given: str) -> dict[str, Any]:
            require(all(made.get(given[field]) == kind for field, kind in needs[name].items()), "nein")
            if name == "wug":
                os.abort()
            made[new := letters()] = name
            return {"art": "ding", "spur": letters(), "xyzuvw"[number] * 3: new}

        return tool(record(**dict.fromkeys(needs[name], TEXT), notiz=TEXT), act)

    return {name: make(number, name) for number, name in enumerate(needs)}


def derived() -> Table:
    """Each tool needs a value that is worked out from the reply of the one before."""
    forms: list[tuple[dict[str, str], Callable[[int], object], Callable[[int], object]]] = [
        (TEXT, lambda n: f"akte_{n:x}", lambda n: f"{n:x}"),
        (NUMBER, lambda n: f"{n:x}", lambda n: n),
        (NUMBER, lambda n: n, lambda n: n + 1),
        (NUMBER, lambda n: f"/fach/{n}/inhalt", lambda n: n),
        (NUMBER, lambda n: "ab " * (n % 50 + 400), lambda n: 3 * (n % 50 + 400)),
    ]
    open_to: set[tuple[int, object]] = set()

    def make(level: int) -> dict[str, Any]:
        def act(**given: object) -> dict[str, Any]:
            require(level == 0 or (level, *given.values()) in open_to, "nein")
            if level == len(forms):
                os.abort()
            secret = random.randrange(2**36, 2**40) | 0xA1
            open_to.add((level + 1, forms[level][2](secret)))
            return {"aus": forms[level][1](secret)}

        return tool(record(**({MOVES[level]: forms[level - 1][0]} if level else {})), act)

    return {f"tu{MOVES[level]}": make(level) for level in range(len(forms) + 1)}


def workflow(style: str = "told") -> Table:
    """Eight right moves in a row, and a wrong one leads back to the start.

    The state is "told" by each move, or only when "asked". With "tools", each move is a tool.
    """
    reached: dict[str, int] = {}

    def anlegen(titel: str) -> dict[str, Any]:
        reached[new := f"v{random.getrandbits(48):x}"] = 0
        return {"vorgang": new, "titel": titel, "lage": STATES[0]} | noise()

    def zeigen(vorgang: str) -> dict[str, Any]:
        require(vorgang in reached, "unbekannt")
        return {"lage": STATES[reached[vorgang]]} | noise()

    def schalten(vorgang: str, zug: str) -> dict[str, Any]:
        require(vorgang in reached, "unbekannt")
        reached[vorgang] = (reached[vorgang] + 1) * (WAY[reached[vorgang]] == zug)
        if reached[vorgang] == len(WAY):
            os.abort()
        return {} if style == "asked" else zeigen(vorgang)

    def move(name: str) -> dict[str, Any]:
        return tool(record(vorgang=TEXT), lambda vorgang: schalten(vorgang, name))

    tools = {"anlegen": tool(record(titel=TEXT), anlegen), "zeigen": tool(record(vorgang=TEXT), zeigen)}
    if style == "tools":
        return tools | {name: move(name) for name in MOVES}
    return tools | {"schalten": tool(record(vorgang=TEXT, zug={"enum": MOVES}), schalten)}


def counter() -> Table:
    """Three moves in a row add one, and any other move clears the count. A fourth fails from 40 on."""
    moves: dict[str, int] = {}

    def anlegen() -> dict[str, Any]:
        moves[new := f"z{random.getrandbits(48):x}"] = 0
        return {"werk": new} | noise()

    def move(name: str) -> dict[str, Any]:
        def act(werk: str) -> dict[str, Any]:
            require(werk in moves, "unbekannt")
            if name == MOVES[3] and moves[werk] >= 3 * 40:
                os.abort()
            moves[werk] = (moves[werk] + 1) * (MOVES[moves[werk] % 3] == name)
            return {"takt": moves[werk] % 3, "stand": moves[werk] // 3} | noise()

        return tool(record(werk=TEXT), act)

    return {"anlegen": tool(record(), anlegen)} | {name: move(name) for name in MOVES[:4]}


def noisy() -> Table:
    """It has no state worth the name, and no end."""

    def sagen(was: str, zahl: int) -> dict[str, Any]:
        return {"was": was, "laut": was.upper(), "zahl": zahl, "doppelt": 2 * zahl} | noise()

    return {"sagen": tool(record(was=TEXT, zahl=NUMBER), sagen), "horchen": tool(record(), noise)}


def crowded() -> Table:
    """The workflow among tools whose replies keep showing numbers that pass for states."""

    def meter(name: str) -> dict[str, Any]:
        def act(vorgang: str, zahl: int) -> dict[str, Any]:
            return {f"{name}{n}": (zahl * 7 + len(vorgang) * n) % 999 for n in range(1, 9)}

        return tool(record(vorgang=TEXT, zahl=NUMBER), act)

    return workflow() | {f"mess{name}": meter(name) for name in "abcdefghijkl"}


def as_text(result: dict[str, Any]) -> dict[str, Any]:
    return {"content": [{"type": "text", "text": json.dumps(result)}]}


if __name__ == "__main__":
    tables: list[Callable[..., Table]] = [chain, derived, workflow, counter, noisy, crowded]
    random.seed(sys.argv[1])
    serve({table.__name__: table for table in tables}[sys.argv[2]](*sys.argv[3:]), as_text)
