"""Blocks of trees, and what keeps them healthy."""

import re
from datetime import timedelta
from typing import Annotated, Literal

from farmstead import READ_ONLY, Block, Crop, Day, Name, Reply, Spray, farm, find, not_blank, parse_day
from mcp.server.fastmcp import FastMCP
from pydantic import Field

MAX_TREES_PER_HECTARE = 4000
NOTIFIABLE = ("fireblight", "sharka", "xylella")
NOTICE = "Tell the plant health inspector about {disease} in {block}, and move no {crop} wood off the farm."

Stage = Literal["dormant", "bud_burst", "bloom", "fruit_set"]
Celsius = Annotated[float, Field(ge=-40, le=50, allow_inf_nan=False)]

# The temperature at which a tenth of the buds die.
CRITICAL_CELSIUS = {"dormant": -17.0, "bud_burst": -7.5, "bloom": -2.2, "fruit_set": -1.5}
# Millimetres an hour, for each two degrees below the critical temperature.
SPRINKLER_RATES = {"calm": (2.5, 3.0, 3.5), "breezy": (3.0, 4.5, 6.0), "windy": (5.0, 7.5)}


def describe(block: Block) -> Reply:
    return {
        "id": block.id,
        "name": block.name,
        "crop": block.crop,
        "hectares": block.hectares,
        "frost_cover": block.frost_cover,
        "trees": block.trees,
    }


def add_block(
    name: Name,
    crop: Crop,
    hectares: Annotated[float, Field(ge=0.1, le=200, allow_inf_nan=False)] = 1.0,
    frost_cover: Literal["none", "fans", "sprinklers"] = "none",
) -> Reply:
    """Add a block of land for one crop."""
    block = Block(not_blank(name, "name"), crop, hectares, frost_cover)
    farm.blocks[block.id] = block
    return describe(block)


def list_blocks() -> Reply:
    """List the blocks, oldest first."""
    return {"blocks": [describe(block) for block in farm.blocks.values()]}


def plant_trees(block_id: str, count: Annotated[int, Field(ge=1, le=100_000)]) -> str:
    """Plant more trees in a block, if there is space."""
    block = find(farm.blocks, block_id, "block")
    space = round(block.hectares * MAX_TREES_PER_HECTARE) - block.trees
    if count > space:
        raise ValueError(f"The block only has space for {space} more trees.")
    block.trees += count
    return f"Planted {count} trees. {block.name} now has {block.trees}."


def block_report(block_id: str) -> Reply:
    """Show a block with its sprays, scouting notes and yield."""
    block = find(farm.blocks, block_id, "block")
    picked = sum(each.kg for each in farm.bins.values() if each.block is block)
    per_tree = None
    if block.trees or (picked and "bare-block" in farm.bugs):
        per_tree = round(picked / block.trees, 2)
    return describe(block) | {
        "picked_kg": picked,
        "kg_per_tree": per_tree,
        "sprays": [{"product": s.product, "day": str(s.day), "clear_on": str(s.clear_on)} for s in block.sprays],
        "findings": list(block.findings),
    }


async def log_spray(
    block_id: str, product: Name, day: Day, interval_days: Annotated[int, Field(ge=0, le=90)] = 7
) -> str:
    """Record a spray. The block may not be picked until the harvest interval is over."""
    block = find(farm.blocks, block_id, "block")
    sprayed = parse_day(day)
    spray = Spray(not_blank(product, "product"), sprayed, sprayed + timedelta(days=interval_days))
    if any(each.block is block and spray.day <= each.picked_on < spray.clear_on for each in farm.bins.values()):
        raise ValueError("Fruit was picked from the block within that interval.")
    block.sprays.append(spray)
    return f"Sprayed {block.name} with {product}. It can be picked from {spray.clear_on}."


def scout_block(block_id: str, finding: Annotated[str, Field(min_length=1, max_length=500)]) -> str:
    """Note what was seen on a walk through a block."""
    block = find(farm.blocks, block_id, "block")
    lines = [f"Noted for {block.name}."]
    for word in dict.fromkeys(re.findall(r"[a-z]+", not_blank(finding, "finding").lower())):
        if word in NOTIFIABLE:
            details = {"disease": word, "block": block.name}
            if "notifiable-disease" not in farm.bugs:
                details["crop"] = block.crop
            lines.append(NOTICE.format_map(details))
    block.findings.append(finding)
    return " ".join(lines)


def frost_advice(
    block_id: str,
    stage: Stage,
    low_celsius: Celsius,
    wind_kmh: Annotated[int, Field(ge=0, le=150)] = 0,
) -> str:
    """Say how to protect a block on a night with this forecast."""
    block = find(farm.blocks, block_id, "block")
    shortfall = CRITICAL_CELSIUS[stage] - low_celsius
    if shortfall <= 0:
        return "The buds will stand that."
    if block.frost_cover == "none" or stage == "dormant":
        return "Expect damage: nothing can protect the block."
    if block.frost_cover == "fans":
        return "Run the fans from dusk." if wind_kmh < 8 and shortfall < 3 else "Expect damage: fans will not help."
    if wind_kmh > 25:
        return "Leave the sprinklers off: evaporation would chill the buds further."
    rates = SPRINKLER_RATES["calm" if wind_kmh < 5 else "breezy" if wind_kmh < 15 else "windy"]
    step = int(shortfall // 2)
    if step >= (3 if "windy-frost" in farm.bugs else len(rates)):
        return "Expect damage: the pumps cannot supply enough water."
    return f"Run the sprinklers at {rates[step]} mm an hour until the ice melts."


def register(server: FastMCP) -> None:
    for write in (add_block, plant_trees, log_spray, scout_block):
        server.add_tool(write)
    for read in (list_blocks, block_report, frost_advice):
        server.add_tool(read, annotations=READ_ONLY)
