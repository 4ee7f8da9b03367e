#!/usr/bin/env python3
"""Compare the calls that `seam run -j N` makes with those of one worker, in the same time."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

SCHEMA = Path(__file__).resolve().parent.parent / "examples/ipc/ipc.capnp"


def calls(build: Path, workers: int, seconds: int, seed: int) -> int:
    with tempfile.TemporaryDirectory(prefix="seam-bench-") as out:
        command = [
            str(build / "seam"), "run", "-j", str(workers), "--time", f"{seconds}s",
            "--seed", str(seed), "--json", "--out", out,
            "--capnp", str(SCHEMA), "--root", "Init", "--exclude", "Init.makeNode",
            "--", str(build / "examples/ipc/ipc-server"), "{socket}",
        ]  # fmt: skip
        done = subprocess.run(command, capture_output=True, check=True)
        return int(json.loads(done.stdout)["calls"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"{options.workers} workers on {len(os.sched_getaffinity(0))} cores, against one:")
    ratios: list[float] = []
    for seed in range(1, options.rounds + 1):
        one, many = (calls(options.build, n, options.seconds, seed) for n in (1, options.workers))
        ratios.append(many / one)
        print(f"  {many:,} calls against {one:,}   ratio {ratios[-1]:.2f}", flush=True)
    print(f"  median ratio {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
