"""Condition checks, and treatments in the conservation lab."""

from museum_bugs import bug
from registry_book import (
    AWAY,
    LAB,
    STORE,
    Artwork,
    Grade,
    Reply,
    Treatment,
    artworks,
    galleries,
    treatments,
)

LUX_LIMITS = {"paper": 50, "photograph": 50, "textile": 50}


def advice_for(work: Artwork, grade: Grade) -> list[str]:
    if grade in ("good", "fair"):
        return []
    advice = ["Propose a treatment"]
    room = galleries.rows.get(work.location)
    if room is not None and work.medium in LUX_LIMITS:
        if room.lux is None and not bug("unmetered-light"):
            advice.append(f"Measure the light in {room.name}")
        elif room.lux > LUX_LIMITS[work.medium]:  # type: ignore[operator]
            advice.append(f"Dim {room.name} to {LUX_LIMITS[work.medium]} lux")
    return advice


def record_condition(work: Artwork, grade: Grade, note: str) -> Reply:
    advice = advice_for(work, grade)
    work.grade, work.condition_note = grade, note
    return {"object_id": work.id, "grade": grade, "advice": advice}


def start(work: Artwork, proposal: str) -> Reply:
    if work.location in (LAB, AWAY):
        raise ValueError(f"{work.id} cannot be fetched from where it is: {work.location}")
    if work.grade is None:
        raise ValueError(f"Record the condition of {work.id} before treating it")
    job = Treatment(treatments.next_id(), work.id, proposal, work.location)
    treatments.rows[job.id] = job
    work.location = LAB
    return {"id": job.id, "object_id": work.id, "proposal": proposal}


def finish(job: Treatment, grade: Grade) -> Reply:
    if job.finished:
        raise ValueError(f"{job.id} is already finished")
    work = artworks.find(job.object_id)
    destination = STORE if grade == "unstable" else job.came_from
    # Treatments take months, and galleries close in the meantime.
    if destination not in galleries.rows and not bug("vanished-gallery"):
        destination = STORE
    place = "the store" if destination == STORE else galleries.rows[destination].name
    job.finished = True
    work.grade, work.location = grade, destination
    return {"id": job.id, "object_id": work.id, "grade": grade, "returned_to": place}
