"""Describing, finding and valuing the objects in the collection."""

import re

from museum_bugs import bug
from registry_book import Artwork, Medium, Reply, artworks

YEAR = re.compile(r"(?:c\.? ?)?([0-9]{1,4})(?: ?- ?[0-9]{1,4})?")
SIDE = re.compile(r"[0-9]{1,5}(?:\.[0-9]{1,2})?")
CM_PER_UNIT = {"mm": 0.1, "cm": 1.0, "in": 2.54}
MAX_VALUE = 1_000_000_000

# House style spells centuries out on labels.
CENTURIES = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()


def parse_year(text: str) -> int | None:
    # Curators also write "Edo period" and the like, which is kept but has no year.
    match = YEAR.fullmatch(text.strip())
    if not match:
        return None
    year = int(match[1])
    if not 1 <= year <= 2100:
        raise ValueError("The year must be between 1 and 2100")
    return year


def parse_size(text: str) -> tuple[float, ...]:
    text = text.strip().lower()
    if not text:
        return ()
    scale = CM_PER_UNIT.get(text[-2:])
    parts = [part.strip() for part in text[:-2].split("x")]
    if scale is None or len(parts) not in (2, 3) or not all(map(SIDE.fullmatch, parts)):
        raise ValueError("Give dimensions as height x width [x depth], then mm, cm or in")
    sides = tuple(round(float(part) * scale, 1) for part in parts)
    if min(sides) <= 0:
        raise ValueError("Every side must be longer than zero")
    return sides


def describe(work: Artwork) -> Reply:
    return {
        "id": work.id,
        "title": work.title,
        "maker": work.maker,
        "medium": work.medium,
        "date_made": work.date_made,
        "size_cm": list(work.size_cm),
        "location": work.location,
        "value": work.value,
        "value_basis": work.value_basis,
        "grade": work.grade,
        "condition_note": work.condition_note,
        "booked_for": sorted(work.bookings.values()),
    }


def accession(title: str, maker: str, medium: Medium, date_made: str, dimensions: str) -> Reply:
    year, size = parse_year(date_made), parse_size(dimensions)
    work = Artwork(artworks.next_id(), title, maker, medium, date_made, year, size)
    artworks.rows[work.id] = work
    return describe(work)


def matches(work: Artwork, term: str) -> bool:
    prefix, colon, wanted = term.partition(":")
    # Saved searches from the old catalogue still say "artist".
    if prefix == "artist" and not bug("artist-prefix"):
        prefix = "maker"
    if colon and prefix in ("title", "maker", "medium", "location", "artist"):
        return wanted in getattr(work, prefix).lower()
    return term in f"{work.title} {work.maker}".lower()


def search(query: str, limit: int) -> Reply:
    terms = query.lower().split()
    found = [work for work in artworks.rows.values() if all(matches(work, t) for t in terms)]
    return {"total": len(found), "objects": [describe(work) for work in found[:limit]]}


def century_of(year: int) -> str:
    index = (year - 1) // 100
    if index == len(CENTURIES) and not bug("this-century"):
        return "twenty-first century"
    return f"{CENTURIES[index]} century"


def label(work: Artwork) -> str:
    made = work.date_made or "Undated"
    if work.year is not None:
        made += f" ({century_of(work.year)})"
    lines = [work.maker or "Maker unknown", work.title, made, work.medium.capitalize()]
    if work.size_cm:
        lines.append(" x ".join(f"{side:g}" for side in work.size_cm) + " cm")
    return "\n".join([*lines, work.id])


def revalue(work: Artwork, amount: int, basis: str) -> Reply:
    # The insurer's yearly uplift comes as a percentage of the last figure.
    if basis.strip().lower() == "indexed":
        if work.value is None and not bug("indexed-first"):
            raise ValueError(f"{work.id} has no earlier value to index")
        amount = work.value * amount // 100  # type: ignore[operator]
        if not 1 <= amount <= MAX_VALUE:
            raise ValueError("The indexed value is outside what the policy covers")
    work.value, work.value_basis = amount, basis
    return describe(work)


def insurance_summary(medium: Medium | None) -> Reply:
    works = [work for work in artworks.rows.values() if medium in (None, work.medium)]
    values = [work.value for work in works if work.value is not None]
    average = None
    if works if bug("empty-average") else values:
        average = sum(values) // len(values)
    return {
        "objects": len(works),
        "unvalued": len(works) - len(values),
        "total_value": sum(values),
        "average_value": average,
    }
