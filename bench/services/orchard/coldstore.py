"""Cold rooms and the bins in them."""

import math
import re
from typing import Annotated

from farmstead import READ_ONLY, Bin, Day, Name, Reply, Room, farm, find, not_blank, parse_day
from mcp.server.fastmcp import FastMCP
from pydantic import Field

OXYGEN_IN_AIR = 21.0
GASES = re.compile(r"O2 (\d{1,2}(?:\.\d)?)%,? CO2 (\d{1,2}(?:\.\d)?)%", re.ASCII | re.IGNORECASE)


def bins_in(room: Room) -> list[Bin]:
    return [each for each in farm.bins.values() if each.room is room]


def add_room(
    name: Name,
    capacity: Annotated[int, Field(ge=1, le=2000, description="In bins")] = 200,
    celsius: Annotated[float, Field(ge=-2, le=12, allow_inf_nan=False)] = 1.0,
) -> Reply:
    """Add a cold room."""
    room = Room(not_blank(name, "name"), capacity, celsius)
    farm.rooms[room.id] = room
    return {"id": room.id, "name": name, "capacity": capacity, "celsius": celsius}


async def set_atmosphere(
    room_id: str, gases: Annotated[str, Field(description="The mix to hold, such as O2 2.5% CO2 1.5%")]
) -> str:
    """Set the controlled atmosphere of a room."""
    room = find(farm.rooms, room_id, "room")
    match = GASES.fullmatch(gases.strip())
    if not match:
        raise ValueError("Write the mix like this: O2 2.5% CO2 1.5%.")
    oxygen, dioxide = float(match[1]), float(match[2])
    if oxygen < 0.5 or dioxide > 15:
        raise ValueError("The fruit would suffocate.")
    if oxygen > OXYGEN_IN_AIR:
        raise ValueError("The plant cannot add oxygen.")
    advice = "No nitrogen is needed."
    if oxygen < OXYGEN_IN_AIR or "plain-air" in farm.bugs:
        # Air leaks in faster the further the room is below it.
        top_up_hours = 400 / (OXYGEN_IN_AIR - oxygen)
        flush_hours = room.capacity / 20 * math.log(OXYGEN_IN_AIR / oxygen)
        advice = f"Flush with nitrogen for {flush_hours:.1f} hours, and top up every {top_up_hours:.0f}."
    room.atmosphere = f"O2 {oxygen}% CO2 {dioxide}%"
    return f"{room.name} is set to {room.atmosphere}. {advice}"


def store_bin(bin_id: str, room_id: str, day: Day) -> Reply:
    """Put a bin from the yard in a cold room."""
    picked = find(farm.bins, bin_id, "bin")
    room = find(farm.rooms, room_id, "room")
    since = parse_day(day)
    order = farm.orders.get(picked.order_number or "")
    if order and order.dispatched:
        raise ValueError("The bin has left the farm.")
    if picked.room:
        raise ValueError("The bin is in store already.")
    if since < picked.picked_on:
        raise ValueError("The bin had not been picked by then.")
    if len(bins_in(room)) >= room.capacity:
        raise ValueError("The room is full.")
    picked.room = room
    picked.storage = {"since": since, "days_warm": (since - picked.picked_on).days}
    return picked.summary()


def withdraw_bin(bin_id: str) -> Reply:
    """Bring a bin out of its cold room into the yard."""
    picked = find(farm.bins, bin_id, "bin")
    if not picked.room:
        raise ValueError("The bin is not in store.")
    picked.room, picked.storage = None, {}
    return picked.summary()


def room_report(room_id: str) -> Reply:
    """Show a room and its bins, those stored longest first."""
    room = find(farm.rooms, room_id, "room")
    bins = sorted(bins_in(room), key=lambda each: each.storage["since"])
    return {
        "id": room.id,
        "name": room.name,
        "capacity": room.capacity,
        "celsius": room.celsius,
        "atmosphere": room.atmosphere,
        "kg": sum(each.kg for each in bins),
        "bins": [each.summary() | {"days_warm": each.storage["days_warm"]} for each in bins],
    }


def register(server: FastMCP) -> None:
    for write in (add_room, set_atmosphere, store_bin, withdraw_bin):
        server.add_tool(write)
    server.add_tool(room_report, annotations=READ_ONLY)
