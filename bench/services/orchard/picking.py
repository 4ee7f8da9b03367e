"""Pickers, the bins they fill and what they earn."""

import re
from dataclasses import replace
from datetime import date, timedelta
from typing import Annotated, Literal

from farmstead import (
    READ_ONLY,
    YEARS,
    Bin,
    Day,
    Grade,
    Name,
    Picker,
    Reply,
    Shift,
    farm,
    find,
    new_id,
    not_blank,
    parse_day,
    pounds,
)
from mcp.server.fastmcp import FastMCP
from pydantic import Field

MAX_HOURS_A_DAY = 12
STONE_FRUIT = ("plum", "cherry")
Kilos = Annotated[int, Field(ge=1, le=450)]


def hire_picker(
    name: Name,
    paid_by: Literal["kg", "hour"] = "kg",
    rate_pence: Annotated[int, Field(ge=1, le=5000)] = 12,
) -> Reply:
    """Take on a picker, paid by the kilogram or by the hour."""
    picker = Picker(not_blank(name, "name"), {f"pence_per_{paid_by}": rate_pence})
    farm.pickers[picker.id] = picker
    return {"id": picker.id, "name": name, "paid_by": paid_by, "rate_pence": rate_pence}


def picker_badge(picker_id: str) -> str:
    """Give the text for a picker's badge."""
    picker = find(farm.pickers, picker_id, "picker")
    label, *others = picker.name.split()
    if others or "badge-surname" in farm.bugs:
        label += f" {others[-1][0]}."
    return f"{label} (picker {list(farm.pickers).index(picker.id) + 1})"


def log_shift(picker_id: str, day: Day, hours: Annotated[int, Field(ge=1, le=MAX_HOURS_A_DAY)]) -> str:
    """Add hours to a picker's timesheet."""
    shift = Shift(find(farm.pickers, picker_id, "picker"), parse_day(day), hours)
    total = hours + sum(s.hours for s in farm.shifts if s.picker is shift.picker and s.day == shift.day)
    if total > MAX_HOURS_A_DAY:
        raise ValueError(f"Nobody may work more than {MAX_HOURS_A_DAY} hours in a day.")
    farm.shifts.append(shift)
    return f"{shift.picker.name} has worked {total} hours on {day}."


def grade_for(bruised_percent: int) -> Grade:
    if bruised_percent <= 2:
        return "extra"
    if bruised_percent <= 10:
        return "first"
    return "second" if bruised_percent <= 25 else "juice"


def docking(picked: Bin) -> int:
    """Stone fruit marks easily, so rough picking costs a quarter of the piece rate. Rain excuses it."""
    if picked.block.crop not in STONE_FRUIT or picked.grade != "second":
        return 0
    if "pence_per_kg" not in picked.picker.rates and "hourly-docking" not in farm.bugs:
        return 0
    return picked.kg * picked.picker.rates["pence_per_kg"] // 4


async def tally_bin(
    block_id: str,
    picker_id: str,
    day: Day,
    kg: Kilos,
    bruised_percent: Annotated[int, Field(ge=0, le=100)] = 0,
    raining: bool = False,
) -> Reply:
    """Weigh in a full bin. Bruising sets its grade: extra to 2%, first to 10%, second to 25%, then juice."""
    block = find(farm.blocks, block_id, "block")
    picked = Bin(block, find(farm.pickers, picker_id, "picker"), parse_day(day), kg, grade_for(bruised_percent))
    for spray in block.sprays:
        if spray.day <= picked.picked_on < spray.clear_on:
            raise ValueError(f"The block was sprayed, and may not be picked until {spray.clear_on}.")
    if not raining:
        picked.docked_pence = docking(picked)
    farm.bins[picked.id] = picked
    return picked.summary()


def split_bin(bin_id: str, kg: Kilos) -> Reply:
    """Tip part of a bin into a new one, which stands beside it. Returns the new bin."""
    source = find(farm.bins, bin_id, "bin")
    if source.order_number:
        raise ValueError("The bin belongs to an order.")
    if kg >= source.kg:
        raise ValueError(f"The bin only holds {source.kg} kg, and some must stay in it.")
    if source.room and sum(each.room is source.room for each in farm.bins.values()) >= source.room.capacity:
        raise ValueError("Its room has no space for another bin.")
    storage = {} if "split-in-store" in farm.bugs else dict(source.storage)
    part = replace(source, id=new_id(), kg=kg, docked_pence=0, storage=storage)
    source.kg -= kg
    farm.bins[part.id] = part
    return part.summary()


def monday_of(text: str) -> date:
    match = re.fullmatch(r"(\d{4})-W(\d\d)", text, re.ASCII)
    if not match:
        raise ValueError("Write the week as YYYY-Www.")
    year, week = int(match[1]), int(match[2])
    if year not in YEARS:
        raise ValueError("The records only run from 1990 to 2100.")
    # 28 December always falls in the last week of its year.
    weeks = 53 if "week-53" in farm.bugs else date(year, 12, 28).isocalendar().week
    if not 1 <= week <= weeks:
        raise ValueError(f"{year} has no week {week}.")
    return date.fromisocalendar(year, week, 1)


def payslip(picker_id: str, week: Annotated[str, Field(description="An ISO week, such as 2025-W37")]) -> str:
    """Work out a picker's pay for a week."""
    picker = find(farm.pickers, picker_id, "picker")
    monday = monday_of(week)
    sunday = monday + timedelta(days=6)
    bins = [each for each in farm.bins.values() if each.picker is picker and monday <= each.picked_on <= sunday]
    hours = sum(s.hours for s in farm.shifts if s.picker is picker and monday <= s.day <= sunday)
    kg = sum(each.kg for each in bins)
    docked = sum(each.docked_pence for each in bins)
    gross = kg * picker.rates.get("pence_per_kg", 0) + hours * picker.rates.get("pence_per_hour", 0)
    return (
        f"{picker.name}, {monday} to {sunday}: {kg} kg, {hours} hours. "
        f"Earned {pounds(gross)}, docked {pounds(docked)}, to pay {pounds(gross - docked)}."
    )


def register(server: FastMCP) -> None:
    for write in (hire_picker, log_shift, tally_bin, split_bin):
        server.add_tool(write)
    for read in (picker_badge, payslip):
        server.add_tool(read, annotations=READ_ONLY)
