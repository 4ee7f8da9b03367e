"""One tool's hunt for a set of bugs, in legs that each end at a failure."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

from planted import Bug

# A leg that finds nothing planted is charged this at least, so that a campaign always ends.
LEAST_FRUITLESS_LEG = 0.1


@dataclass(frozen=True)
class Arena:
    build: Path
    service: str
    bugs: list[Bug]  # with one seed and one launch
    folder: Path  # for scratch files
    core: int

    @property
    def seed(self) -> int:
        return self.bugs[0].seed


@dataclass(frozen=True)
class Failure:
    seconds: float  # into its leg
    path: Path
    check: str
    message: str


@dataclass(frozen=True)
class Leg:
    seconds: float
    runs: int
    failures: list[Failure]  # earliest first


@dataclass
class Tally:
    seconds: float = 0
    runs: int = 0
    times: dict[str, float] = field(default_factory=dict)  # by the bug's name
    strays: set[str] = field(default_factory=set)  # failures that no single bug explains


class Tool(ABC):
    def __init__(self, arena: Arena) -> None:
        self.arena = arena

    @staticmethod
    def can_see(_: Bug) -> bool:
        return True

    @abstractmethod
    def run_leg(self, bugs: list[Bug], seconds: float, seed: int, folder: Path) -> Leg:
        """Searches with those bugs on, from the last leg's corpus. `folder` is empty."""

    @abstractmethod
    def culprits(self, failure: Failure, bugs: list[Bug]) -> list[Bug]:
        """Those of the leg's bugs that give the failure on their own."""


def run_campaign(tool: Tool, bugs: list[Bug], limit: float) -> Tally:
    tally, legs = Tally(), 0
    while tally.seconds < limit and (left := [bug for bug in bugs if bug.name not in tally.times]):
        folder = tool.arena.folder / f"leg-{legs}"
        folder.mkdir()
        leg = tool.run_leg(left, limit - tally.seconds, tool.arena.seed + 1000 * legs, folder)
        known = len(tally.times)
        for failure in leg.failures:
            if tally.seconds + failure.seconds > limit:
                break
            culprits = tool.culprits(failure, left)
            for bug in culprits:
                tally.times.setdefault(bug.name, tally.seconds + failure.seconds)
            if not culprits:
                tally.strays.add(f"{failure.check}: {failure.message}")
        fruitful = len(tally.times) > known
        tally.seconds += leg.seconds if fruitful else max(leg.seconds, LEAST_FRUITLESS_LEG)
        tally.runs += leg.runs
        legs += 1
    return tally
