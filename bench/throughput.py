#!/usr/bin/env python3
"""Compare Seam's calls per second with the official Cap'n Proto client's, on one core.

Each round runs Seam against the example server, then the official client against the same binary
with the share of refused calls and the conversation length that Seam has just had. A second is one
of CPU time, the client's and the server's together.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from peers.meter import Metered, tree_seconds
from speed.runs import CORE, Run, parse_options, positive, run_seam, scratch

SCHEMA = Path(__file__).resolve().parent.parent / "examples/ipc/ipc.capnp"
WALLET = ["--capnp", str(SCHEMA), "--root", "Init", "--exclude", "Init.makeNode"]
SERVERS = {
    "coverage, ASan and UBSan": "examples/ipc/ipc-server",
    "coverage only": "bench/ipc-server-fast",
}
POLL_SECONDS = 0.05
START_SECONDS = 30


def refused_percent(run: Run) -> int:
    return round(100 * run.refused / run.calls)


def length(run: Run) -> int:
    return round(run.calls / run.conversations)


def describe(run: Run) -> str:
    return f"{run.rate:7,.0f} calls/s ({refused_percent(run)}% refused, {length(run)} a conversation)"


def wait_for_socket(path: Path, server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not path.exists():
        if server.poll() is not None or time.monotonic() > deadline:
            sys.exit("the server did not start listening")
        time.sleep(POLL_SECONDS)
    time.sleep(POLL_SECONDS)  # bind() makes the file a moment before listen()


def run_official(build: Path, server: Path, seconds: int, folder: Path, like: Run) -> Run:
    socket = folder / "socket"
    command = [
        str(build / "bench/official-client"), "--seconds", str(seconds),
        "--refused-percent", str(refused_percent(like)),
        "--calls-per-connection", str(length(like)), str(socket),
    ]  # fmt: skip
    with subprocess.Popen([str(server), str(socket)]) as process:
        try:
            wait_for_socket(socket, process)
            starting = tree_seconds(process.pid)
            with Metered(command, CORE, folder, {}) as client:
                own = max(client.readings())
            cpu = own + tree_seconds(process.pid) - starting
        finally:
            process.terminate()
    if not client.stdout.stat().st_size:
        raise client.trouble("the official client failed")
    did = json.loads(client.stdout.read_bytes())
    return Run(cpu, own, did["seconds"], 0, did["conversations"], did["calls"], did["refused"], 0)


def compare(build: Path, server: Path, seconds: int, rounds: int) -> None:
    ratios: list[float] = []
    wall_ratios: list[float] = []
    peaks: list[int] = []
    for _ in range(rounds):
        seam = run_seam(build, [*WALLET, "--", str(server), "{socket}"], seconds)
        with scratch() as folder:
            official = run_official(build, server, seconds, Path(folder), seam)
        ratios.append(seam.rate / official.rate)
        wall_ratios.append(seam.calls / seam.wall / (official.calls / official.wall))
        peaks.append(seam.peak)
        print(
            f"  Seam {describe(seam)}   official {describe(official)}   ratio {ratios[-1]:.2f}",
            flush=True,
        )
    print(
        f"  median ratio {statistics.median(ratios):.2f} "
        f"({statistics.median(wall_ratios):.2f} by the wall clock); "
        f"Seam's peak memory {max(peaks) / 1e6:.1f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=positive, default=3)
    options = parse_options(parser, 5, "the length of each run")
    for label, server in SERVERS.items():
        print(f"Server built with {label}:", flush=True)
        compare(options.build, options.build / server, options.seconds, options.rounds)


if __name__ == "__main__":
    main()
