"""Clinical rules and reference tables. The figures are illustrative, and no guide to treatment."""

import re
from datetime import date, timedelta
from typing import NamedTuple, cast

from bug_flags import bug
from mcp.server.fastmcp.exceptions import ToolError
from patients import Animal, Drug, Species, Vaccination, Vaccine


class Product(NamedTuple):
    mg_per_kg: float
    cents_per_dose: int


FORMULARY: dict[Drug, Product] = {
    "amoxicillin": Product(12.5, 60),
    "gabapentin": Product(10, 45),
    "meloxicam": Product(0.1, 80),
    "prednisolone": Product(1, 25),
}
PROTECTION_DAYS: dict[Vaccine, int] = {
    "core": 1095,
    "leptospirosis": 365,
    "rabies": 1095,
}
TRAVEL_WAIT = timedelta(days=21)

CREATININE = re.compile(r"([0-9]{1,4}(?:\.[0-9]{1,2})?) *(umol/l|mg/dl)?")
UMOL_PER_MG = 88.4

QUADRANTS = ("upper right", "upper left", "lower left", "lower right")


def dose_mg(animal: Animal, drug: Drug) -> float:
    if drug == "amoxicillin" and animal.species == "rabbit":
        raise ToolError("Amoxicillin is not safe for rabbits")
    if animal.weight_kg is None and not bug("never-weighed"):
        raise ToolError("The animal must be weighed first")
    return round(FORMULARY[drug].mg_per_kg * cast(float, animal.weight_kg), 3)


def vaccination(
    animal: Animal, vaccine: Vaccine, given: date, booster: bool, for_travel: bool
) -> Vaccination:
    if not 1990 <= given.year <= 2100:
        raise ToolError("The date must be between 1990 and 2100")
    earlier = [each for each in animal.vaccinations if each.vaccine == vaccine]
    if earlier and given <= earlier[-1].given:
        raise ToolError(f"The last dose was given on {earlier[-1].given}")
    due = given + timedelta(days=PROTECTION_DAYS[vaccine] if booster else 365)
    record = Vaccination(vaccine=vaccine, given=given, due=due)
    if for_travel and vaccine == "rabies":
        if animal.microchip is None:
            raise ToolError("An animal needs a microchip to travel")
        # There is no wait after a booster that is given before the last dose runs out.
        unbroken = False
        if booster and (earlier or bug("booster-from-elsewhere")):
            unbroken = given <= earlier[-1].due
        record.may_travel_from = given if unbroken else given + TRAVEL_WAIT
    return record


def kidney_stage(species: Species, reading: str) -> int:
    match = CREATININE.fullmatch(reading.strip().lower())
    if match is None:
        raise ToolError("Give a number, and then umol/L or mg/dL if you like")
    level = float(match[1]) * (UMOL_PER_MG if match[2] == "mg/dl" else 1)
    if level < (140 if species == "cat" else 125):
        stage = 1
    elif level <= 250:
        stage = 2
    elif level < 440 or (level == 440 and not bug("stage-gap")):
        stage = 3
    elif level > 440:
        stage = 4
    return stage


def tooth_name(code: str) -> str:
    match = re.fullmatch(r"[0-9]{3}", code.strip())
    if match is None:
        raise ToolError("A tooth's code has three digits")
    quadrant, position = divmod(int(match[0]), 100)
    if not (1 <= quadrant <= 8 and 1 <= position <= 11):
        raise ToolError("No tooth has that code")
    # Quadrants 5 to 8 are those of the milk teeth.
    deciduous = quadrant > 5 if bug("milk-tooth") else quadrant >= 5
    side = QUADRANTS[quadrant - 5 if deciduous else quadrant - 1]
    if position <= 3:
        tooth = f"incisor {position}"
    elif position == 4:
        tooth = "canine"
    elif position <= 8:
        tooth = f"premolar {position - 4}"
    elif deciduous:
        raise ToolError("There are no deciduous molars")
    else:
        tooth = f"molar {position - 8}"
    return f"{'deciduous' if deciduous else 'permanent'} {side} {tooth}"


def anaesthetic_drugs(
    species: Species, asa_class: int, fasted: bool, flat_faced: bool, heart_murmur: bool
) -> list[str]:
    drugs = ["methadone", "medetomidine", "propofol", "isoflurane"]
    if species in ("rabbit", "ferret"):
        drugs[2] = "alfaxalone"
    if heart_murmur:
        drugs[1] = "midazolam"
    if species == "dog" and flat_faced and not fasted:
        drugs.insert(0, "maropitant")
        # A sick dog that may vomit has to keep its airway reflexes until the tube is in.
        if asa_class >= 4 and (not heart_murmur or bug("sedative-replaced")):
            drugs.remove("medetomidine")
    if asa_class <= 2:
        drugs.append("meloxicam")
    return drugs
