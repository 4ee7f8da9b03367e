"""Fees, invoices and payments."""

from bug_flags import bug
from mcp.server.fastmcp.exceptions import ToolError
from patients import Animal, Invoice, Owner, invoices, owners

CENTS_PER_MINUTE = 280
FURTHER_ANIMAL_DISCOUNT = 10


def visit_fee(owner: Owner, animal: Animal, minutes: int) -> int:
    """An owner pays the full fee for their first animal, and less for the others."""
    fee = minutes * CENTS_PER_MINUTE
    if owner.animal_ids.index(animal.id) > 0:
        fee -= fee * FURTHER_ANIMAL_DISCOUNT // 100
    return fee


def charge(owner: Owner, animal: Animal, description: str, cents: int) -> Invoice:
    invoice = Invoice(
        id=invoices.next_id(),
        owner_id=owner.id,
        animal_id=animal.id,
        description=description,
        total_cents=cents,
    )
    invoices.rows[invoice.id] = invoice
    owner.unpaid_invoice_ids.append(invoice.id)
    return invoice


def outstanding(invoice: Invoice) -> int:
    return invoice.total_cents - invoice.paid_cents


def pay(invoice: Invoice, cents: int | None) -> None:
    due = outstanding(invoice)
    if due == 0:
        raise ToolError("The invoice is already paid")
    if cents is None:
        cents = due
    if cents > due:
        raise ToolError(f"Only {due} cents are outstanding")
    if cents == due:
        owners.get(invoice.owner_id).unpaid_invoice_ids.remove(invoice.id)
    invoice.paid_cents += cents


def refund(invoice: Invoice, cents: int | None) -> None:
    if invoice.paid_cents == 0:
        raise ToolError("Nothing has been paid on this invoice")
    if cents is None:
        cents = invoice.paid_cents
    if cents > invoice.paid_cents:
        raise ToolError(f"Only {invoice.paid_cents} cents have been paid")
    if outstanding(invoice) == 0 and not bug("paid-twice"):
        owners.get(invoice.owner_id).unpaid_invoice_ids.append(invoice.id)
    invoice.paid_cents -= cents
