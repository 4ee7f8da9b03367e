"""The farm's records, and the argument types that its tools share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any, Literal, TypeVar
from uuid import uuid4

from mcp.types import ToolAnnotations
from pydantic import Field

BUGS = (
    "badge-surname",
    "bare-block",
    "cancelled-order",
    "consignment",
    "hourly-docking",
    "notifiable-disease",
    "plain-air",
    "split-in-store",
    "week-53",
    "windy-frost",
)

YEARS = range(1990, 2101)
READ_ONLY = ToolAnnotations(readOnlyHint=True)

Crop = Literal["apple", "pear", "plum", "cherry"]
Grade = Literal["extra", "first", "second", "juice"]
Name = Annotated[str, Field(min_length=1, max_length=80)]
Day = Annotated[str, Field(description="A date from 1990 to 2100, as YYYY-MM-DD")]
Reply = dict[str, Any]
T = TypeVar("T")


def new_id() -> str:
    return str(uuid4())


@dataclass
class Spray:
    product: str
    day: date
    clear_on: date


@dataclass
class Block:
    name: str
    crop: Crop
    hectares: float
    frost_cover: str
    trees: int = 0
    sprays: list[Spray] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    id: str = field(default_factory=new_id)


@dataclass
class Picker:
    name: str
    # Holds pence_per_hour or pence_per_kg, as the contract says.
    rates: dict[str, int]
    id: str = field(default_factory=new_id)


@dataclass
class Shift:
    picker: Picker
    day: date
    hours: int


@dataclass
class Room:
    name: str
    capacity: int
    celsius: float
    atmosphere: str = "air"
    id: str = field(default_factory=new_id)


@dataclass
class Bin:
    block: Block
    picker: Picker
    picked_on: date
    kg: int
    grade: Grade
    docked_pence: int = 0
    room: Room | None = None
    storage: dict[str, Any] = field(default_factory=dict)
    order_number: str | None = None
    id: str = field(default_factory=new_id)

    def summary(self) -> Reply:
        return {
            "id": self.id,
            "block_id": self.block.id,
            "picker_id": self.picker.id,
            "crop": self.block.crop,
            "picked_on": self.picked_on.isoformat(),
            "kg": self.kg,
            "grade": self.grade,
            "room_id": self.room.id if self.room else None,
            "order_number": self.order_number,
        }


@dataclass
class Order:
    number: str
    customer: str
    crop: Crop
    grade: Grade
    kg: int
    terms: str
    dispatched: bool = False


@dataclass
class Farm:
    blocks: dict[str, Block] = field(default_factory=dict)
    pickers: dict[str, Picker] = field(default_factory=dict)
    shifts: list[Shift] = field(default_factory=list)
    bins: dict[str, Bin] = field(default_factory=dict)
    rooms: dict[str, Room] = field(default_factory=dict)
    orders: dict[str, Order] = field(default_factory=dict)
    last_order: int = 1000
    bugs: set[str] = field(default_factory=set)


farm = Farm()


def find(records: Mapping[str, T], key: str, what: str) -> T:
    if key not in records:
        raise ValueError(f"There is no such {what}.")
    return records[key]


def not_blank(text: str, what: str) -> str:
    if not text.strip():
        raise ValueError(f"The {what} must not be blank.")
    return text


def parse_day(text: str) -> date:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", text, re.ASCII):
        raise ValueError("Write the date as YYYY-MM-DD.")
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text} is not in the calendar.") from None
    if day.year not in YEARS:
        raise ValueError("The records only run from 1990 to 2100.")
    return day


def pounds(pence: int) -> str:
    return f"£{pence // 100}.{pence % 100:02}"
