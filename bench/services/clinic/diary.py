"""Which room an appointment needs, and when the rooms are free."""

from datetime import date, timedelta

from bug_flags import bug
from patients import Appointment, appointments

OPENS = 8 * 60
CLOSES = 19 * 60

ROOM_BY_KEYWORD = {
    "spay": "theatre",
    "neuter": "theatre",
    "xray": "imaging",
    "ultrasound": "imaging",
    "parvo": "isolation",
}
CLEANING_MINUTES = {"consulting": 0, "imaging": 5, "theatre": 20}
DEEP_CLEAN_MINUTES = 45


def room_for(reason: str) -> str:
    text = reason.casefold()
    return next(
        (room for word, room in ROOM_BY_KEYWORD.items() if word in text), "consulting"
    )


def minute_of_day(time: str) -> int:
    hours, minutes = time.split(":")
    return int(hours) * 60 + int(minutes)


def occupied(appointment: Appointment) -> range:
    """The minutes for which the room is taken, with the cleaning afterwards."""
    start = minute_of_day(appointment.time)
    if appointment.room == "isolation" and not bug("isolation-room"):
        cleaning = DEEP_CLEAN_MINUTES
    else:
        cleaning = CLEANING_MINUTES[appointment.room]
    return range(start, start + appointment.minutes + cleaning)


def find_clash(wanted: Appointment) -> Appointment | None:
    mine = occupied(wanted)
    for other in appointments.all():
        if other.status == "cancelled" or (other.day, other.room) != (
            wanted.day,
            wanted.room,
        ):
            continue
        theirs = occupied(other)
        if mine.start < theirs.stop and theirs.start < mine.stop:
            return other
    return None


def between(first: date, days: int) -> list[Appointment]:
    if not bug("end-of-calendar"):
        days = min(days, (date.max - first).days + 1)
    last = first + timedelta(days=days - 1)
    found = [each for each in appointments.all() if first <= each.day <= last]
    return sorted(found, key=lambda each: (each.day, each.time))
