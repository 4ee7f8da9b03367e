"""Turning what the code compares into entries of the log. It calls no method of the user's."""

import enum
import re
import sys
from collections import deque
from collections.abc import Iterator
from datetime import date
from itertools import islice
from types import ModuleType
from typing import Any

from .shared import CONTAINS, EQUAL, INTEGERS, MATCH, OPERAND, ORDER, REALS, STRINGS, SUFFIX, memory

# Besides SEAM_ASKED_: the first operand is in the second; is a dictionary, and the second a key;
# may be a compiled regular expression, and the second its text; is the subject of a `match`, and the
# second its cases. With MATCH, too, the expression comes first, as it does in `re`.
MEMBER, KEY, PATTERN, CASES = range(6, 10)

# What is asked; which operand is a literal (1 or 2, or 0 for neither); and that literal.
Site = tuple[int, int, Any]

# What is asked, of what, and about what.
Question = tuple[int, object, object]

MOST_MEMBERS = 64
LONGEST_TABLE = 16
COLLECTIONS: tuple[Any, ...] = (dict, list, tuple, set, frozenset, deque, type({}.keys()), type({}.values()))
TELLING = (str, bytes, int, float, enum.Enum, re.Pattern, range, date, *COLLECTIONS)


def is_telling(value: object) -> bool:
    return issubclass(type(value), TELLING) or is_decimal(value)


def is_decimal(value: object) -> bool:
    return type(value) is getattr(sys.modules.get("decimal"), "Decimal", None)


def scalar(value: Any) -> bytes | int | float | None:
    kind = type(value)
    if issubclass(kind, str):
        return str.encode(value, errors="replace")
    if issubclass(kind, bytes):
        return bytes.__getitem__(value, slice(None))
    if issubclass(kind, enum.Enum):
        return scalar(value._value_)
    if kind is float or is_decimal(value):
        value = float(value)
        return int(value) if value.is_integer() and abs(value) < 1 << 63 else value
    if kind is int:
        return value if -(1 << 63) <= value < 1 << 63 else float(value)
    if issubclass(kind, date):
        return date.isoformat(value).encode()  # the day, with which any ISO 8601 text begins
    return None


def members(container: object) -> list[object]:
    for kind in COLLECTIONS:
        if issubclass(type(container), kind):
            return list(islice(kind.__iter__(container), MOST_MEMBERS))
    return []


def part_of(subject: Any, path: tuple[object, ...]) -> object:
    """Follows the indexes, keys and attributes by which a pattern reaches a value."""
    for step in path:
        if type(subject) in (list, tuple):
            subject = subject[step] if isinstance(step, int) and -len(subject) <= step < len(subject) else None
        elif type(subject) is dict:
            subject = subject.get(step)
        elif type(subject).__dictoffset__:
            subject = object.__getattribute__(subject, "__dict__").get(step)
        else:
            return None
    return subject


def value_of(names: list[str]) -> object:
    """The value of a pattern such as `Color.RED`, in a module that is loaded."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    value = frame.f_globals.get(names[0])
    for name in names[1:]:
        if issubclass(type(value), enum.EnumMeta):
            value = vars(value)["_member_map_"].get(name)
        else:
            value = vars(value).get(name) if issubclass(type(value), (type, ModuleType)) else None
    return value


def questions(asked: int, literal: int, first: Any, second: Any) -> Iterator[Question]:
    """A literal comes last in each."""
    if asked == CASES:
        for path, value in second:
            yield EQUAL, part_of(first, path), value_of(value) if isinstance(value, list) else value
    elif asked == KEY:
        # Code that reads its own records finds the keys that it names.
        if issubclass(type(first), dict) and not (literal == 2 and dict.__contains__(first, second)):
            yield from questions(MEMBER, literal and 3 - literal, second, first)
    elif asked == PATTERN:
        if type(first) is re.Pattern:
            yield MATCH, second, first.pattern
    elif asked == MEMBER:
        if type(second) is range:
            yield from ((ORDER, first, second.start), (ORDER, first, second.stop))
        elif issubclass(type(second), (str, bytes)):
            yield (EQUAL, first, second) if literal == 2 else (CONTAINS, second, first)
        for member in members(second):
            yield from questions(EQUAL, int(literal == 1), first, member)
    elif asked in (EQUAL, ORDER):
        if literal == 1:
            first, second = second, first
        if type(first) in (tuple, list) and type(second) in (tuple, list):
            yield from ((asked, a, b) for a, b in zip(members(first), members(second)))
        else:
            yield asked, first, second
    elif asked == MATCH:
        yield MATCH, second, first.pattern if type(first) is re.Pattern else first
    elif type(first) is re.Pattern:  # `split` is a method of both
        yield MATCH, second, first.pattern
    else:
        yield from ((asked, first, part) for part in (members(second) if type(second) is tuple else [second]))


def entry(place: int, is_constant: bool, question: Question) -> bytes | None:
    asked, a, b = question[0], scalar(question[1]), scalar(question[2])
    if isinstance(a, bytes) and isinstance(b, bytes):
        a, b = a[-OPERAND:] if asked == SUFFIX else a[:OPERAND], b[:OPERAND]
        return STRINGS.pack(place, 0, is_constant or asked == MATCH, len(a), len(b), asked, False, a, b)
    if isinstance(a, (int, float)) and isinstance(b, (int, float)):
        is_real = isinstance(a, float) or isinstance(b, float)
        return (REALS if is_real else INTEGERS).pack(place, 8, is_constant, 0, 0, asked, is_real, a, b)
    return None


def log(place: int, site: Site, first: Any, second: object) -> None:
    asked, literal, _ = site
    if literal == 1:
        first, second = second, first
    if asked == KEY and type(first) in (tuple, list) and type(second) is int and len(first) <= LONGEST_TABLE:
        # Each table has an end of its own to aim an index at.
        asked, literal, second, first = ORDER, 2, len(first), second
    entries = [packed for index, question in enumerate(islice(questions(asked, literal, first, second), 4 * MOST_MEMBERS))
               if (packed := entry((place + index) % (1 << 64) or 1, literal != 0, question))]
    if entries:
        memory.log_comparisons(entries)
