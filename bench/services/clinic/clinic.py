"""An MCP server for a small veterinary clinic's patients, diary, pharmacy and accounts."""

import argparse
from datetime import date
from typing import Annotated, cast

import accounts
import diary
import medicine
from bug_flags import bug, switch_on
from mcp.server.fastmcp import FastMCP
from mcp.server.fastmcp.exceptions import ToolError
from mcp.types import ToolAnnotations
from patients import (
    Account,
    Animal,
    Appointment,
    Chart,
    Drug,
    Invoice,
    Owner,
    Prescription,
    Species,
    Vaccination,
    Vaccine,
    animals,
    appointments,
    invoices,
    owners,
    prescriptions,
)
from pydantic import Field

server = FastMCP("clinic", log_level="WARNING")
LOOKUP = ToolAnnotations(readOnlyHint=True)

Name = Annotated[str, Field(min_length=1, max_length=60)]
Line = Annotated[str, Field(max_length=120)]
Microchip = Annotated[
    str, Field(pattern=r"^([0-9]{15})?$", description="15 digits, if it has one")
]
Time = Annotated[
    str, Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$", description="HH:MM")
]
Weight = Annotated[float, Field(ge=0.05, le=120, allow_inf_nan=False)]
Amount = Annotated[int, Field(ge=1, le=1_000_000)]


@server.tool()
def register_owner(name: Name, phone: Line = "") -> Owner:
    """Register a new client."""
    owner = Owner(id=owners.next_id(), name=name, phone=phone)
    owners.rows[owner.id] = owner
    return owner


@server.tool()
def register_animal(
    owner_id: str,
    name: Name,
    species: Species,
    breed: Line = "",
    microchip: Microchip = "",
    weight_kg: Weight | None = None,
) -> Animal:
    """Register an animal that belongs to a client."""
    owner = owners.get(owner_id)
    if any(other.microchip == microchip for other in animals.all()):
        raise ToolError("Another animal has that microchip")
    animal = Animal(
        id=animals.next_id(),
        owner_id=owner.id,
        name=name,
        species=species,
        breed=breed,
        microchip=microchip or None,
        weight_kg=weight_kg,
    )
    animals.rows[animal.id] = animal
    owner.animal_ids.append(animal.id)
    return animal


@server.tool()
def transfer_animal(animal_id: str, new_owner_id: str) -> Animal:
    """Move an animal to another client. Invoices already issued stay with the former one."""
    animal = animals.get(animal_id)
    new_owner = owners.get(new_owner_id)
    if new_owner.id == animal.owner_id:
        raise ToolError("The animal already belongs to that owner")
    owners.get(animal.owner_id).animal_ids.remove(animal.id)
    new_owner.animal_ids.append(animal.id)
    animal.owner_id = new_owner.id
    return animal


def matches(animal: Animal, term: str) -> bool:
    if term in f"{animal.name} {animal.breed} {animal.species}".casefold():
        return True
    # Shorthand that the front desk uses.
    if term.startswith("owner:"):
        return (
            term.removeprefix("owner:") in owners.get(animal.owner_id).name.casefold()
        )
    if term.startswith("scan:") and (animal.microchip or bug("scan-without-chip")):
        return cast(str, animal.microchip).endswith(term.removeprefix("scan:"))
    return False


@server.tool(annotations=LOOKUP)
def search_animals(query: Line = "") -> list[Animal]:
    """Find the animals that match every word of the query. An empty query lists them all."""
    terms = query.casefold().split()
    return [
        animal
        for animal in animals.all()
        if all(matches(animal, term) for term in terms)
    ]


@server.tool(annotations=LOOKUP)
def get_chart(animal_id: str) -> Chart:
    """Get an animal's record, with its appointments and prescriptions."""
    return Chart(
        animal=animals.get(animal_id),
        appointments=[
            each for each in appointments.all() if each.animal_id == animal_id
        ],
        prescriptions=[
            each for each in prescriptions.all() if each.animal_id == animal_id
        ],
    )


@server.tool()
def book_appointment(
    animal_id: str,
    day: date,
    time: Time = "09:00",
    minutes: Annotated[int, Field(ge=5, le=240)] = 15,
    reason: Line = "",
) -> Appointment:
    """Book a visit between 08:00 and 19:00. The room is chosen to suit the reason."""
    animal = animals.get(animal_id)
    if not diary.OPENS <= diary.minute_of_day(time) <= diary.CLOSES - minutes:
        raise ToolError("The clinic is open from 08:00 to 19:00")
    appointment = Appointment(
        id=appointments.next_id(),
        animal_id=animal.id,
        booked_by=animal.owner_id,
        day=day,
        time=time,
        minutes=minutes,
        reason=reason,
        room=diary.room_for(reason),
    )
    if clash := diary.find_clash(appointment):
        raise ToolError(f"The room is taken by {clash.id} at {clash.time}")
    appointments.rows[appointment.id] = appointment
    return appointment


def pending_appointment(appointment_id: str) -> Appointment:
    appointment = appointments.get(appointment_id)
    if appointment.status != "booked":
        raise ToolError(f"The appointment is already {appointment.status}")
    return appointment


@server.tool()
def cancel_appointment(appointment_id: str) -> Appointment:
    """Cancel a visit that has not taken place, and free its room."""
    appointment = pending_appointment(appointment_id)
    appointment.status = "cancelled"
    return appointment


@server.tool(annotations=LOOKUP)
def list_appointments(
    first_day: date, days: Annotated[int, Field(ge=1, le=31)] = 7
) -> list[Appointment]:
    """List the appointments of some days in order of time, with the cancelled ones."""
    return diary.between(first_day, days)


@server.tool()
def complete_visit(
    appointment_id: str,
    notes: Annotated[str, Field(max_length=2000)] = "",
    weight_kg: Weight | None = None,
) -> Invoice:
    """Write up a visit, with the animal's weight if it was taken, and invoice the owner."""
    appointment = pending_appointment(appointment_id)
    animal = animals.get(appointment.animal_id)
    payer = owners.get(appointment.booked_by if bug("rehomed") else animal.owner_id)
    fee = accounts.visit_fee(payer, animal, appointment.minutes)
    appointment.status = "completed"
    appointment.notes = notes
    if weight_kg is not None:
        animal.weight_kg = weight_kg
    return accounts.charge(payer, animal, f"Visit on {appointment.day}", fee)


@server.tool()
def record_vaccination(
    animal_id: str,
    vaccine: Vaccine,
    given: date,
    booster: bool = False,
    for_travel: bool = False,
) -> Vaccination:
    """Record a vaccination, and work out when the next is due and when the animal may travel."""
    animal = animals.get(animal_id)
    record = medicine.vaccination(animal, vaccine, given, booster, for_travel)
    animal.vaccinations.append(record)
    return record


@server.tool()
def prescribe(
    animal_id: str,
    drug: Drug,
    times_per_day: Annotated[int, Field(ge=1, le=4)] = 1,
    days: Annotated[int, Field(ge=1, le=90)] = 7,
    refills: Annotated[int, Field(ge=0, le=5)] = 0,
) -> Prescription:
    """Prescribe a course of a drug, at the usual dose for the animal's weight."""
    animal = animals.get(animal_id)
    prescription = Prescription(
        id=prescriptions.next_id(),
        animal_id=animal.id,
        drug=drug,
        dose_mg=medicine.dose_mg(animal, drug),
        times_per_day=times_per_day,
        days=days,
        fills_left=refills + 1,
    )
    prescriptions.rows[prescription.id] = prescription
    return prescription


@server.tool()
def dispense(prescription_id: str) -> Invoice:
    """Hand out one course of a prescription, and invoice the owner."""
    prescription = prescriptions.get(prescription_id)
    if prescription.fills_left == 0:
        raise ToolError("The prescription is used up")
    prescription.fills_left -= 1
    animal = animals.get(prescription.animal_id)
    doses = prescription.times_per_day * prescription.days
    cents = doses * medicine.FORMULARY[prescription.drug].cents_per_dose
    description = f"{doses} x {prescription.drug} {prescription.dose_mg:g} mg"
    return accounts.charge(owners.get(animal.owner_id), animal, description, cents)


@server.tool()
def pay_invoice(invoice_id: str, cents: Amount | None = None) -> Invoice:
    """Take a payment, by default of all that is outstanding."""
    invoice = invoices.get(invoice_id)
    accounts.pay(invoice, cents)
    return invoice


@server.tool()
def reverse_payment(invoice_id: str, cents: Amount | None = None) -> Invoice:
    """Undo what was paid on an invoice, by default all of it. The amount is owed again."""
    invoice = invoices.get(invoice_id)
    accounts.refund(invoice, cents)
    return invoice


@server.tool(annotations=LOOKUP)
def get_account(owner_id: str) -> Account:
    """Get a client's details, invoices and balance."""
    owner = owners.get(owner_id)
    theirs = [invoice for invoice in invoices.all() if invoice.owner_id == owner.id]
    balance = sum(accounts.outstanding(invoice) for invoice in theirs)
    return Account(owner=owner, invoices=theirs, balance_cents=balance)


@server.tool(annotations=LOOKUP)
def stage_kidney_disease(species: Species, creatinine: Line) -> int:
    """Give the stage, 1 to 4, for a creatinine reading such as "180 umol/L" or "2.1 mg/dL"."""
    if species not in ("dog", "cat"):
        raise ToolError("Only dogs and cats are staged")
    return medicine.kidney_stage(species, creatinine)


@server.tool(annotations=LOOKUP)
def name_tooth(code: Line) -> str:
    """Name a tooth from its Triadan code on a dental chart, such as "104"."""
    return medicine.tooth_name(code)


@server.tool(annotations=LOOKUP)
def plan_anaesthesia(
    species: Species,
    asa_class: Annotated[
        int, Field(ge=1, le=5, description="1 is healthy, 5 is moribund")
    ] = 1,
    fasted: bool = True,
    flat_faced: bool = False,
    heart_murmur: bool = False,
) -> list[str]:
    """List the drugs of the clinic's anaesthetic protocol, in the order in which they are given."""
    return medicine.anaesthetic_drugs(
        species, asa_class, fasted, flat_faced, heart_murmur
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--bug", action="append", default=[], help="a planted bug's name, or all"
    )
    switch_on(parser.parse_args().bug)
    server.run()


if __name__ == "__main__":
    main()
