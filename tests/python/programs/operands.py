"""Compares its arguments in every way that is logged."""

import decimal
import enum
import re
import sys
from datetime import date, datetime

word, number = sys.argv[1], int(sys.argv[2])
TABLE, SHAPE = {"key": 1}, re.compile("^compiled$")


class Mode(enum.Enum):
    FAST = "fast"


print(word == "equal", "reversed" != word, 5 < number <= 700, number / 2 > 0.25, decimal.Decimal(number) == 99)
print(word in ("one", "two"), "part" in word, word in TABLE, number in range(10, 20), (word, 1) == ("pair", 1))
print(word.startswith(("pre", "fore")), word.endswith("post"), word.split("::"))
print({"got": 1}.get(word), {word: 1}.get("option"), {"indexed": 1, word: 2}[word])
print(re.fullmatch(r"\d+x", word), SHAPE.search(word), re.sub("old", "new", word))
print(tuple("abcdefghi")[number])
print(date(2031, 5, number) < date(987, 1, 2), datetime(2032, 5, number, 9) >= datetime(2024, 2, 29))
match word:
    case "case" | Mode.FAST:
        pass
match [word, {"size": number}]:
    case ["go", {"size": 42}]:
        pass
