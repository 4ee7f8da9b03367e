"""Orders, which reserve whole bins until they are dispatched or cancelled."""

from typing import Annotated

from farmstead import READ_ONLY, Bin, Crop, Grade, Name, Order, Reply, farm, find, not_blank, pounds
from mcp.server.fastmcp import FastMCP
from pydantic import Field

PENCE_PER_KG = {"apple": 90, "pear": 110, "plum": 160, "cherry": 480}
PERCENT_OF_PRICE = {"extra": 120, "first": 100, "second": 65, "juice": 20}

Load = Annotated[int, Field(ge=1, le=100_000)]
Terms = Annotated[str, Field(max_length=200, description="Terms of sale, separated by semicolons")]


def price_of(crop: Crop, grade: Grade, kg: int, terms: str) -> int | None:
    # Fruit on consignment has no price until the buyer has sold it.
    if any(clause.strip().casefold() == "consignment" for clause in terms.split(";")):
        return None
    return kg * PENCE_PER_KG[crop] * PERCENT_OF_PRICE[grade] // 100


def bins_for(order: Order) -> list[Bin]:
    return [each for each in farm.bins.values() if each.order_number == order.number]


def describe(order: Order) -> Reply:
    bins = bins_for(order)
    return {
        "order_number": order.number,
        "customer": order.customer,
        "crop": order.crop,
        "grade": order.grade,
        "kg": order.kg,
        "reserved_kg": sum(each.kg for each in bins),
        "bin_ids": [each.id for each in bins],
        "terms": order.terms,
        "status": "dispatched" if order.dispatched else "open",
    }


def open_order(number: str) -> Order:
    order = find(farm.orders, number, "order")
    if order.dispatched:
        raise ValueError("The order has been dispatched.")
    return order


def place_order(customer: Name, crop: Crop, kg: Load, grade: Grade = "extra", terms: Terms = "") -> Reply:
    """Take an order, and reserve whole bins for it, oldest first, as far as the stock goes."""
    not_blank(customer, "customer")
    free = [b for b in farm.bins.values() if not b.order_number and (b.block.crop, b.grade) == (crop, grade)]
    if not free:
        raise ValueError(f"No {crop} bins of grade {grade} are for sale.")
    farm.last_order += 1
    order = Order(f"SO-{farm.last_order}", customer, crop, grade, kg, terms)
    farm.orders[order.number] = order
    wanted = kg
    for each in sorted(free, key=lambda b: b.picked_on):
        if wanted > 0:
            each.order_number = order.number
            wanted -= each.kg
    return describe(order)


def list_orders(open_only: bool = False) -> Reply:
    """List the orders, oldest first."""
    return {"orders": [describe(order) for order in farm.orders.values() if not (open_only and order.dispatched)]}


def cancel_order(order_number: str) -> str:
    """Delete an open order, and put its bins back on sale."""
    order = open_order(order_number)
    if "cancelled-order" not in farm.bugs:
        for each in bins_for(order):
            each.order_number = None
    del farm.orders[order.number]
    return f"Cancelled {order.number}."


async def dispatch_order(order_number: str) -> str:
    """Send off the bins of an order, and say what to invoice."""
    order = open_order(order_number)
    bins = bins_for(order)
    for each in bins:
        each.room, each.storage = None, {}
    order.dispatched = True
    kg = sum(each.kg for each in bins)
    total = price_of(order.crop, order.grade, kg, order.terms)
    return f"Sent {kg} kg to {order.customer}. Invoice {'once it is sold' if total is None else pounds(total)}."


def quote(crop: Crop, kg: Load, grade: Grade = "extra", terms: Terms = "") -> Reply:
    """Price a load of fruit, with the deposit that would be asked."""
    offer: Reply = {"crop": crop, "grade": grade, "kg": kg, "deposit_pence": 0}
    offer["total_pence"] = price_of(crop, grade, kg, terms)
    if offer["total_pence"] is not None or "consignment" in farm.bugs:
        offer["deposit_pence"] = offer["total_pence"] // 10
    return offer


def trace_bin(bin_id: str) -> str:
    """Tell where a bin's fruit came from and where it is now."""
    picked = find(farm.bins, bin_id, "bin")
    block = picked.block
    products = sorted({spray.product for spray in block.sprays if spray.day <= picked.picked_on})
    lines = [
        f"{picked.kg} kg of {block.crop}, picked in {block.name} on {picked.picked_on} by {picked.picker.name}.",
        f"Sprayed with {', '.join(products)}." if products else "Not sprayed.",
    ]
    if picked.order_number:
        buyer = farm.orders[picked.order_number]
        lines.append(f"{'Sent to' if buyer.dispatched else 'Reserved for'} {buyer.customer}.")
    if picked.room:
        lines.append(f"Stored in {picked.room.name}.")
    return "\n".join(lines)


def register(server: FastMCP) -> None:
    for write in (place_order, cancel_order, dispatch_order):
        server.add_tool(write)
    for read in (list_orders, quote, trace_bin):
        server.add_tool(read, annotations=READ_ONLY)
