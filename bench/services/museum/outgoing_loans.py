"""Loans to other institutions, from the request to the return."""

from datetime import date
from typing import Literal

from museum_bugs import bug
from registry_book import (
    AWAY,
    LAB,
    STORE,
    Artwork,
    Loan,
    Reply,
    check_free,
    find_artworks,
    loans,
)

Action = Literal["approve", "decline", "dispatch", "return"]

# What a loan must be before each action, and what it is afterwards.
STEPS = {
    "approve": ("requested", "approved"),
    "decline": ("requested", "declined"),
    "dispatch": ("approved", "out"),
    "return": ("out", "returned"),
}
CRATES = (("small", 60), ("medium", 120), ("large", 240), ("oversize", 360))
PADDING_CM = 10


def summary(loan: Loan) -> Reply:
    return {
        "id": loan.id,
        "borrower": loan.borrower,
        "object_ids": loan.object_ids,
        "starts": loan.starts.isoformat(),
        "ends": loan.ends.isoformat(),
        "overseas": loan.overseas,
        "courier": loan.courier,
        "status": loan.status,
    }


def request(
    borrower: str, object_ids: list[str], starts: date, ends: date, overseas: bool, courier: bool
) -> Reply:
    check_free(find_artworks(object_ids), starts, ends)
    loan = Loan(loans.next_id(), borrower, object_ids, starts, ends, overseas, courier)
    loans.rows[loan.id] = loan
    return summary(loan)


def advance(loan: Loan, action: Action) -> Reply:
    before, after = STEPS[action]
    if loan.status != before:
        raise ValueError(f"Cannot {action} a loan that is {loan.status}")
    works = find_artworks(loan.object_ids)
    if action == "approve":
        # A request holds nothing, so the dates may have gone since it was made.
        check_free(works, loan.starts, loan.ends)
        for work in works:
            work.bookings[loan.starts, loan.ends] = loan.id
    elif action == "dispatch":
        for work in works:
            if work.location in (LAB, AWAY) or work.grade == "unstable":
                raise ValueError(f"{work.id} cannot travel now")
        for work in works:
            work.location = AWAY
    elif action == "return":
        for work in works:
            del work.bookings[loan.starts, loan.ends]
            work.location = STORE
    loan.status = after
    return summary(loan)


def extend(loan: Loan, ends: date) -> Reply:
    if loan.status != "out":
        raise ValueError("Only a loan that is out can be extended")
    if ends <= loan.ends:
        raise ValueError(f"The loan already runs until {loan.ends}")
    works = find_artworks(loan.object_ids)
    check_free(works, loan.starts, ends, ignoring=loan.id)
    if not bug("extended-booking"):
        for work in works:
            work.bookings[loan.starts, ends] = work.bookings.pop((loan.starts, loan.ends))
    loan.ends = ends
    return summary(loan)


def crate_for(work: Artwork) -> str:
    if not work.size_cm:
        return "to be measured"
    needed = max(work.size_cm) + 2 * PADDING_CM
    fitting = [name for name, inside in CRATES if needed <= inside]
    if not fitting and not bug("oversize-crate"):
        return "built to order"
    return fitting[0]


def paperwork(loan: Loan) -> Reply:
    works = find_artworks(loan.object_ids)
    papers = summary(loan)
    papers["crates"] = {work.id: crate_for(work) for work in works}
    papers["insured_for"] = sum(work.value or 0 for work in works)
    if loan.overseas and loan.courier:
        # A courier declares the works at customs in person, the dearest first.
        declared = [(work.value, work.id) for work in works]
        if not bug("courier-unvalued"):
            declared = [(value or 0, object_id) for value, object_id in declared]
        papers["customs_order"] = [object_id for _, object_id in sorted(declared, reverse=True)]
    return papers
