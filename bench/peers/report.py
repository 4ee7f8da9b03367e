"""The comparison's tables, in Markdown."""

import math
import statistics
from dataclasses import dataclass

from planted import Bug

from .results import Results

PEERS = ("libfuzzer", "afl")


@dataclass(frozen=True)
class Cell:
    """One tool on one bug."""

    times: list[float]  # for each seed that was run; infinite for a miss

    @property
    def found(self) -> int:
        return sum(map(math.isfinite, self.times))

    @property
    def median(self) -> float:
        return statistics.median(self.times) if self.times else math.inf

    def __str__(self) -> str:
        median = f" {self.median:.2f} s" if math.isfinite(self.median) else ""
        return f"{self.found}/{len(self.times)}{median}" if self.times else "-"


Row = dict[str, Cell]  # by tool


def cell_of(results: Results, tool: str, bug: Bug, seeds: list[int]) -> Cell:
    runs = [run for seed in seeds if (run := results.get(tool, bug.name, seed))]
    return Cell([math.inf if run.seconds is None else run.seconds for run in runs])


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
        print("|", " | ".join(text.ljust(width) for text, width in zip(row, widths)), "|")
    print()


def totals(title: str, rows: list[Row], tools: list[str], seeds: int) -> list[list[str]]:
    most = math.ceil(seeds * 4 / 5)
    runs, once, mostly = [f"{title}: runs that found theirs"], [f"{title}: ever found"], []
    for tool in tools:
        cells = [row[tool] for row in rows if row[tool].times]
        counts = (
            (runs, sum(cell.found for cell in cells), sum(len(cell.times) for cell in cells)),
            (once, sum(cell.found > 0 for cell in cells), len(cells)),
            (mostly, sum(cell.found >= most for cell in cells), len(cells)),
        )
        for line, count, total in counts:
            line.append(f"{count}/{total}" if cells else "-")
    return [runs, once, [f"{title}: found on at least {most} of {seeds} seeds", *mostly]]


def print_ratio(rows: list[Row], slower_than: float, title: str) -> None:
    """A bug that the better peer finds and Seam misses counts, as a ratio of zero."""
    pairs = [(min(row[p].median for p in PEERS), row["seam"].median) for row in rows if row["seam"].times]
    ratios = [peer / max(seam, 0.001) for peer, seam in pairs if slower_than < peer < math.inf]
    figure = f"median {statistics.median(ratios):.2f} over {len(ratios)}" if ratios else "none"
    print(f"The better peer's time over Seam's, for {title}: {figure}")


def print_report(results: Results, tools: list[str], bugs: list[Bug], seeds: list[int]) -> None:
    rows = {bug: {tool: cell_of(results, tool, bug, seeds) for tool in tools} for bug in bugs}
    crashes = [row for bug, row in rows.items() if bug.check == "crash"]
    silent = [row for bug, row in rows.items() if bug.check != "crash"]
    print(f"Seeds that found the bug within {results.limit:g} CPU seconds, and the median time\n")
    lines = [[bug.name, bug.check, bug.kind, *map(str, row.values())] for bug, row in rows.items()]
    print_table([["Bug", "Check", "Kind", *tools], *lines])
    print_table([
        ["Total", *tools],
        *totals("Crashes", crashes, tools, len(seeds)),
        *totals("Silent bugs", silent, tools, len(seeds)),
    ])  # fmt: skip
    print_ratio(crashes, 0, "crashes that a peer finds on most seeds")
    print_ratio(crashes, 1, "those that take it over a second")
