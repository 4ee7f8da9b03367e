"""An MCP server for a museum's registrar, over stdio."""

import argparse
from datetime import date
from typing import Annotated

import cataloguing
import conserving
import exhibiting
import museum_bugs
import outgoing_loans
from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations
from pydantic import Field
from registry_book import Grade, Medium, Reply, artworks, exhibitions, galleries, loans, treatments

Name = Annotated[str, Field(min_length=1, max_length=200)]
Short = Annotated[str, Field(max_length=200)]
Note = Annotated[str, Field(max_length=2000)]
ObjectIds = Annotated[list[str], Field(min_length=1, max_length=50)]
READ_ONLY = ToolAnnotations(readOnlyHint=True)

mcp = FastMCP("museum", log_level="WARNING")


@mcp.tool()
def accession_object(
    title: Name, medium: Medium, maker: Short = "", date_made: Short = "", dimensions: Short = ""
) -> Reply:
    """Enter an object in the collection. It starts out in the store.

    Args:
        date_made: As the curator gives it, such as "1889", "c. 1650" or "1503-19".
        dimensions: Height, width and perhaps depth, such as "73 x 92 cm". Also mm or in.
    """
    return cataloguing.accession(title, maker, medium, date_made, dimensions)


@mcp.tool(annotations=READ_ONLY)
def get_object(object_id: str) -> Reply:
    """Return an object's record, with its location, value, condition and bookings."""
    return cataloguing.describe(artworks.find(object_id))


@mcp.tool(annotations=READ_ONLY)
def search_objects(query: Short = "", limit: Annotated[int, Field(ge=1, le=100)] = 20) -> Reply:
    """Find objects whose title or maker has every word of the query.

    A word can be tied to a field, as in "medium:paper" or "location:store".
    """
    return cataloguing.search(query, limit)


@mcp.tool(annotations=READ_ONLY)
def print_label(object_id: str) -> str:
    """Write an object's wall label in the house style."""
    return cataloguing.label(artworks.find(object_id))


@mcp.tool()
def revalue_object(
    object_id: str,
    amount: Annotated[int, Field(ge=1, le=cataloguing.MAX_VALUE)],
    basis: Short = "appraisal",
) -> Reply:
    """Set an object's insurance value in euros, and say what the figure rests on."""
    return cataloguing.revalue(artworks.find(object_id), amount, basis)


@mcp.tool(annotations=READ_ONLY)
def insurance_summary(medium: Medium | None = None) -> Reply:
    """Total the insurance values of the whole collection, or of one medium."""
    return cataloguing.insurance_summary(medium)


@mcp.tool()
def add_gallery(
    name: Name,
    wall_cm: Annotated[int, Field(ge=100, le=100_000)],
    lux: Annotated[int, Field(ge=0, le=10_000)] | None = None,
) -> Reply:
    """Open a gallery, with its length of hanging wall and, if measured, its light level."""
    return exhibiting.add_gallery(name, wall_cm, lux)


@mcp.tool()
def close_gallery(gallery_id: str) -> Reply:
    """Close a gallery for good. It must be empty and have no exhibition planned."""
    return exhibiting.close_gallery(galleries.find(gallery_id))


@mcp.tool()
def move_object(object_id: str, gallery_id: str = "store") -> Reply:
    """Move an object to a gallery, or back to the store if none is given."""
    return exhibiting.move(artworks.find(object_id), gallery_id)


@mcp.tool()
def plan_exhibition(
    title: Name, gallery_id: str, opens: date, closes: date, object_ids: ObjectIds
) -> Reply:
    """Book a gallery and a list of objects for an exhibition."""
    return exhibiting.plan(title, galleries.find(gallery_id), opens, closes, object_ids)


@mcp.tool(annotations=READ_ONLY)
def hanging_plan(exhibition_id: str, flush_ends: bool = False) -> Reply:
    """Space an exhibition's measured wall pieces evenly along the wall.

    With flush_ends, the first and the last go right into the corners.
    """
    return exhibiting.hanging_plan(exhibitions.find(exhibition_id), flush_ends)


@mcp.tool()
def request_loan(
    borrower: Name,
    object_ids: ObjectIds,
    starts: date,
    ends: date,
    overseas: bool = False,
    courier: bool = False,
) -> Reply:
    """Log another institution's request to borrow objects, perhaps with our courier."""
    return outgoing_loans.request(borrower, object_ids, starts, ends, overseas, courier)


@mcp.tool()
def advance_loan(loan_id: str, action: outgoing_loans.Action) -> Reply:
    """Approve or decline a request, dispatch an approved loan, or book its return."""
    return outgoing_loans.advance(loans.find(loan_id), action)


@mcp.tool()
def extend_loan(loan_id: str, ends: date) -> Reply:
    """Let a borrower keep a dispatched loan until a later date."""
    return outgoing_loans.extend(loans.find(loan_id), ends)


@mcp.tool(annotations=READ_ONLY)
def loan_paperwork(loan_id: str) -> Reply:
    """Return a loan's terms, with the crates, insurance and customs list for the shipper."""
    return outgoing_loans.paperwork(loans.find(loan_id))


@mcp.tool()
def record_condition(object_id: str, grade: Grade, note: Note = "") -> Reply:
    """Record a condition check, and return the conservator's standing advice."""
    return conserving.record_condition(artworks.find(object_id), grade, note)


@mcp.tool()
def start_treatment(object_id: str, proposal: Note) -> Reply:
    """Take an object into the lab. Its condition must be on record."""
    return conserving.start(artworks.find(object_id), proposal)


@mcp.tool()
def finish_treatment(treatment_id: str, grade: Grade) -> Reply:
    """Close a treatment with the object's new grade, and send it back where it came from."""
    return conserving.finish(treatments.find(treatment_id), grade)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--bug",
        action="append",
        default=[],
        choices=[*museum_bugs.NAMES, "all"],
        help="switch on a planted bug (repeatable)",
    )
    museum_bugs.switch_on(parser.parse_args().bug)
    mcp.run()


if __name__ == "__main__":
    main()
