"""The file of results: a JSON object a line, where a later one supersedes an earlier."""

import json
import threading
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Result:
    tool: str
    bug: str
    seed: int
    seconds: float | None  # None if the bug was missed


class Results:
    """Those of one time limit and scheme. The file may hold others."""

    def __init__(self, path: Path, limit: float, alone: bool) -> None:
        self.path, self.limit, self.alone = path, limit, alone
        self.lock = threading.Lock()
        self.known: dict[tuple[str, str, int], Result] = {}
        path.touch()
        for number, line in enumerate(path.read_text().splitlines(), 1):
            try:
                row = json.loads(line)
                if (row.pop("limit"), row.pop("alone")) == (limit, alone):
                    self.remember(Result(**row))
            except (ValueError, KeyError, TypeError, AttributeError):
                raise SystemExit(f"{path}:{number}: this is not a result") from None

    def remember(self, result: Result) -> None:
        self.known[result.tool, result.bug, result.seed] = result

    def get(self, tool: str, bug: str, seed: int) -> Result | None:
        return self.known.get((tool, bug, seed))

    def add(self, results: list[Result]) -> None:
        with self.lock, self.path.open("a") as file:
            for result in results:
                print(json.dumps(asdict(result) | {"limit": self.limit, "alone": self.alone}), file=file)
                self.remember(result)
