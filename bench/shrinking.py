#!/usr/bin/env python3
"""How long `seam shrink` takes over a crash of 50 steps, on one core.

For each service, the planted crash with the longest minimal conversation is spread evenly among
the steps of the service's tour, which calls every method.
"""

import argparse
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from peers.meter import Metered
from planted import SOURCE, Bug, planted_bugs
from speed.runs import CORE, parse_options, scratch

STEPS = 50
TOURS = {
    "ipc": "bench/peers/ipc/tour.seam",
    "blobs": "bench/peers/blobs/tour.seam",
    "depot": "bench/services/depot/tour.seam",
    "tracker": "bench/services/tracker/tour.seam",
}


def steps_of(text: str) -> list[str]:
    lines = re.sub(r"\n\s+", " ", text).splitlines()[1:]
    return [line for line in lines if line and not line.startswith(("#", "expect"))]


def laps(tour: list[str]) -> Iterator[str]:
    """The tour for ever, each lap with labels of its own."""
    for base in itertools.count(100, 100):
        for step in tour:
            yield re.sub(r"(?<=[$&])\d+", lambda label: str(base + int(label[0])), step)


def pad(crash: list[str], tour: list[str]) -> list[str]:
    places = {STEPS * (i + 1) // len(crash) - 1: step for i, step in enumerate(crash)}
    filler = laps(tour)
    return [places.get(place) or next(filler) for place in range(STEPS)]


def shrink(build: Path, bug: Bug, tour: Path, seconds: int, folder: Path) -> bool:
    path = bug.write_conversation(folder)
    crash = steps_of(path.read_text())
    path.write_text("\n".join(["seam 1", *pad(crash, steps_of(tour.read_text())), ""]))
    with Metered([str(build / "seam"), "shrink", str(path), *bug.target], CORE, folder, {}) as seam:
        if any(cpu > seconds for cpu in seam.readings()):
            raise seam.trouble(f"{bug.name} was not shrunk in {seconds} s")
        wall = seam.wall
    left = len(steps_of(seam.stdout.read_text()))
    if left == 0:
        raise seam.trouble(f"{bug.name} was not shrunk")
    minimal = left <= len(crash)
    print(
        f"  {bug.name:28} {seam.cpu:4.1f} s of CPU, {wall:4.1f} s in all   {STEPS} steps to {left}, "
        + ("minimal" if minimal else f"where {len(crash)} would do"),
        flush=True,
    )
    return minimal


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    options = parse_options(parser, 30, "the CPU time after which to give up")
    print(f"Shrinking a crash of {STEPS} steps (goal: minimal in under 3 s):", flush=True)
    minimal: list[bool] = []
    for service, tour in TOURS.items():
        bugs = planted_bugs(options.build, service)
        crashes = [b for b in bugs if b.check == "crash" and b.path.parent.name != "client"]
        bug = max(crashes, key=lambda bug: bug.steps)
        with scratch() as folder:
            minimal.append(shrink(options.build, bug, SOURCE / tour, options.seconds, Path(folder)))
    return 0 if all(minimal) else 1


if __name__ == "__main__":
    sys.exit(main())
