"""The clinic's records, and the tables that hold them."""

from datetime import date
from typing import Generic, Literal, TypeVar

from mcp.server.fastmcp.exceptions import ToolError
from pydantic import BaseModel

Species = Literal["dog", "cat", "rabbit", "ferret"]
Vaccine = Literal["core", "leptospirosis", "rabies"]
Drug = Literal["amoxicillin", "gabapentin", "meloxicam", "prednisolone"]
Row = TypeVar("Row")


class Table(Generic[Row]):
    """Rows by id, in the order in which they were added. None is ever deleted."""

    def __init__(self, noun: str) -> None:
        self.noun = noun
        self.rows: dict[str, Row] = {}

    def next_id(self) -> str:
        return f"{self.noun}-{len(self.rows) + 1:04}"

    def get(self, row_id: str) -> Row:
        if row_id not in self.rows:
            raise ToolError(f"No such {self.noun}")
        return self.rows[row_id]

    def all(self) -> list[Row]:
        return list(self.rows.values())


class Owner(BaseModel):
    id: str
    name: str
    phone: str
    animal_ids: list[str] = []
    unpaid_invoice_ids: list[str] = []


class Vaccination(BaseModel):
    vaccine: Vaccine
    given: date
    due: date
    may_travel_from: date | None = None


class Animal(BaseModel):
    id: str
    owner_id: str
    name: str
    species: Species
    breed: str
    microchip: str | None
    weight_kg: float | None
    vaccinations: list[Vaccination] = []


class Appointment(BaseModel):
    id: str
    animal_id: str
    booked_by: str
    day: date
    time: str
    minutes: int
    reason: str
    room: str
    status: Literal["booked", "cancelled", "completed"] = "booked"
    notes: str = ""


class Prescription(BaseModel):
    id: str
    animal_id: str
    drug: Drug
    dose_mg: float
    times_per_day: int
    days: int
    fills_left: int


class Invoice(BaseModel):
    id: str
    owner_id: str
    animal_id: str
    description: str
    total_cents: int
    paid_cents: int = 0


class Chart(BaseModel):
    animal: Animal
    appointments: list[Appointment]
    prescriptions: list[Prescription]


class Account(BaseModel):
    owner: Owner
    invoices: list[Invoice]
    balance_cents: int


owners: Table[Owner] = Table("owner")
animals: Table[Animal] = Table("animal")
appointments: Table[Appointment] = Table("appointment")
prescriptions: Table[Prescription] = Table("prescription")
invoices: Table[Invoice] = Table("invoice")
