"""Galleries, what stands in them, and the exhibitions planned for them."""

from datetime import date

from museum_bugs import bug
from registry_book import (
    AWAY,
    LAB,
    STORE,
    Artwork,
    Exhibition,
    Gallery,
    Reply,
    artworks,
    check_free,
    exhibitions,
    find_artworks,
    galleries,
)

WALL_MEDIA = ("painting", "paper", "photograph", "textile")


def add_gallery(name: str, wall_cm: int, lux: int | None) -> Reply:
    if any(room.name.casefold() == name.casefold() for room in galleries.rows.values()):
        raise ValueError(f"There is already a gallery called {name!r}")
    room = Gallery(galleries.next_id(), name, wall_cm, lux)
    galleries.rows[room.id] = room
    return {"id": room.id, "name": name, "wall_cm": wall_cm, "lux": lux}


def close_gallery(room: Gallery) -> Reply:
    if any(work.location == room.id for work in artworks.rows.values()):
        raise ValueError(f"Move the objects out of {room.id} first")
    if any(show.gallery_id == room.id for show in exhibitions.rows.values()):
        raise ValueError(f"An exhibition is planned for {room.id}")
    del galleries.rows[room.id]
    return {"closed": room.id}


def move(work: Artwork, destination: str) -> Reply:
    if work.location in (LAB, AWAY):
        raise ValueError(f"{work.id} cannot be moved from where it is: {work.location}")
    if destination != STORE:
        galleries.find(destination)
        if work.grade == "unstable":
            raise ValueError(f"{work.id} is too unstable to be shown")
    previous, work.location = work.location, destination
    return {"id": work.id, "previous": previous, "location": destination}


def plan(title: str, room: Gallery, opens: date, closes: date, object_ids: list[str]) -> Reply:
    works = find_artworks(object_ids)
    check_free(works, opens, closes)
    for other in exhibitions.rows.values():
        if other.gallery_id == room.id and other.opens <= closes and opens <= other.closes:
            raise ValueError(f"{room.id} is taken by {other.id} then")
    show = Exhibition(exhibitions.next_id(), title, room.id, opens, closes, object_ids)
    exhibitions.rows[show.id] = show
    for work in works:
        work.bookings[opens, closes] = show.id
    return {"id": show.id, "title": title, "gallery_id": room.id, "object_ids": object_ids}


def hanging_plan(show: Exhibition, flush_ends: bool) -> Reply:
    works = find_artworks(show.object_ids)
    hung = [work for work in works if work.medium in WALL_MEDIA and work.size_cm]
    spare = galleries.find(show.gallery_id).wall_cm - sum(work.size_cm[1] for work in hung)
    if spare < 0:
        raise ValueError(f"The works need {-spare:.1f} cm more wall than there is")
    # One picture cannot touch both corners, so it is centred.
    if flush_ends and len(hung) > (0 if bug("lone-picture") else 1):
        left, gap = 0.0, spare / (len(hung) - 1)
    else:
        left = gap = spare / (len(hung) + 1)
    wall = []
    for work in hung:
        wall.append({"object_id": work.id, "left_cm": round(left, 1)})
        left += work.size_cm[1] + gap
    return {
        "title": show.title,
        "opens": show.opens.isoformat(),
        "closes": show.closes.isoformat(),
        "wall": wall,
        "not_hung": [work.id for work in works if work not in hung],
    }
