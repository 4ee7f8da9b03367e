#!/usr/bin/env python3
"""Compare ops_ingress, contracts on, with a byte-level libFuzzer harness on the same functions.

Both have ASan and UBSan, parse JSON in each call, and start from no corpus with one dictionary.
Rates are for a second of processor time, so that other work on the machine matters less.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

CONFIG = Path(__file__).resolve().parents[2] / "examples/blobs/fuzz/ops_ingress.lua"
INGRESS = ("ranges.c", "token.c")
PARSER = ("json.c", "strict.c")
COVERED = re.compile(r"^COVERED_FUNC: .*edges: (\d+)/\d+ (?:in )?(\S+) .*/blobs/(\w+\.c):", re.M)


@dataclass(frozen=True)
class Run:
    inputs_a_second: float
    calls_a_second: float
    edges: dict[tuple[str, str], int]  # by file and function

    def edges_in(self, functions: set[tuple[str, str]], files: tuple[str, ...]) -> int:
        return sum(self.edges.get(function, 0) for function in functions if function[0] in files)


def children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def fuzz(program: Path, folder: Path, seconds: int, seed: int) -> Run:
    command = [program, f"-max_total_time={seconds}", f"-seed={seed}", "-dict=ops_ingress.dict",
               "-print_final_stats=1", "-print_coverage=1"]  # fmt: skip
    before = children_seconds()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        sys.exit(f"{program} failed:\n{done.stderr[-4000:]}")
    stats = {name: int(count) for name, count in re.findall(r"^stat::(\w+): +(\d+)", done.stderr, re.M)}
    inputs, spent = stats["number_of_executed_units"], children_seconds() - before
    edges = {(file, name): int(count) for count, name, file in COVERED.findall(done.stderr)}
    if not edges:
        sys.exit(f"{program} named no covered function; is llvm-symbolizer installed?")
    return Run(inputs / spent, stats.get("calls", inputs) / spent, edges)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seconds", type=int, default=20, help="for each of the two")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    build = options.build.resolve()
    with tempfile.TemporaryDirectory(prefix="seam-bench-") as folder:
        subprocess.run([build / "seam", "seeds", "--config", CONFIG, "--out", folder],
                       check=True, stdout=subprocess.DEVNULL)  # fmt: skip
        plain, seam = (
            fuzz(build / "bench/ingress" / name, Path(folder), options.seconds, options.seed)
            for name in ("ingress-plain", "ingress-counted")
        )
    # The envelope gives ops_ingress parts of the parser that the plain harness has no use for.
    shared = set(plain.edges) | {function for function in seam.edges if function[0] in INGRESS}
    print(f"{'':16}{'calls/s':>10}{'inputs/s':>10}{'ingress edges':>15}{'parser edges':>14}")
    for name, run in (("plain libFuzzer", plain), ("ops_ingress", seam)):
        print(f"{name:16}{run.calls_a_second:10,.0f}{run.inputs_a_second:10,.0f}"
              f"{run.edges_in(shared, INGRESS):15}{run.edges_in(shared, PARSER):14}")  # fmt: skip
    print(f"ops_ingress makes {seam.calls_a_second / plain.calls_a_second:.2f} times as many calls")


if __name__ == "__main__":
    main()
