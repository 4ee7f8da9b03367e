"""The registrar's records, and the tables that hold them."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

Medium = Literal["painting", "paper", "photograph", "textile", "sculpture", "ceramic"]
Grade = Literal["good", "fair", "poor", "unstable"]
Reply = dict[str, Any]

STORE = "store"
LAB = "lab"
AWAY = "on loan"
MAX_ROWS = 5000


@dataclass
class Artwork:
    id: str
    title: str
    maker: str
    medium: Medium
    date_made: str
    year: int | None
    size_cm: tuple[float, ...]
    location: str = STORE
    value: int | None = None
    value_basis: str = ""
    grade: Grade | None = None
    condition_note: str = ""
    bookings: dict[tuple[date, date], str] = field(default_factory=dict)


@dataclass
class Gallery:
    id: str
    name: str
    wall_cm: int
    lux: int | None


@dataclass
class Exhibition:
    id: str
    title: str
    gallery_id: str
    opens: date
    closes: date
    object_ids: list[str]


@dataclass
class Loan:
    id: str
    borrower: str
    object_ids: list[str]
    starts: date
    ends: date
    overseas: bool
    courier: bool
    status: str = "requested"


@dataclass
class Treatment:
    id: str
    object_id: str
    proposal: str
    came_from: str
    finished: bool = False


class Table[T]:
    """Rows under ids that are never given out twice."""

    def __init__(self, noun: str, prefix: str) -> None:
        self.noun = noun
        self.prefix = prefix
        self.rows: dict[str, T] = {}
        self.issued = 0

    def next_id(self) -> str:
        if len(self.rows) >= MAX_ROWS:
            raise ValueError(f"The register has no room for another {self.noun}")
        self.issued += 1
        return f"{self.prefix}-{self.issued:04d}"

    def find(self, row_id: str) -> T:
        if row_id not in self.rows:
            raise ValueError(f"There is no {self.noun} {row_id!r}")
        return self.rows[row_id]


artworks = Table[Artwork]("object", "OBJ")
galleries = Table[Gallery]("gallery", "GAL")
exhibitions = Table[Exhibition]("exhibition", "EXH")
loans = Table[Loan]("loan", "LN")
treatments = Table[Treatment]("treatment", "TR")


def find_artworks(object_ids: list[str]) -> list[Artwork]:
    if len(set(object_ids)) != len(object_ids):
        raise ValueError("An object is listed twice")
    return [artworks.find(object_id) for object_id in object_ids]


def check_free(works: list[Artwork], start: date, end: date, ignoring: str = "") -> None:
    """Refuse a period in which one of the works is promised elsewhere."""
    if end < start:
        raise ValueError("The period ends before it starts")
    for work in works:
        for (first, last), holder in work.bookings.items():
            if holder != ignoring and first <= end and start <= last:
                raise ValueError(f"{work.id} is booked for {holder} from {first} to {last}")
