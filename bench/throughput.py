#!/usr/bin/env python3
"""Compare Seam's calls per second with the official Cap'n Proto client's, on one core.

Each round runs Seam against the example server, then the official client against the same binary
with the share of refused calls and the conversation length that Seam has just had.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SCHEMA = Path(__file__).resolve().parent.parent / "examples/ipc/ipc.capnp"
SERVERS = {
    "coverage, ASan and UBSan": "examples/ipc/ipc-server",
    "coverage only": "bench/ipc-server-fast",
}
POLL_SECONDS = 0.05
START_SECONDS = 30


@dataclass(frozen=True)
class Run:
    seconds: float
    conversations: int
    calls: int
    refused: int

    @property
    def rate(self) -> float:
        return self.calls / self.seconds

    @property
    def refused_percent(self) -> int:
        return round(100 * self.refused / self.calls)

    @property
    def length(self) -> int:
        return round(self.calls / self.conversations)

    def __str__(self) -> str:
        return (
            f"{self.rate:7,.0f} calls/s "
            f"({self.refused_percent}% refused, {self.length} a conversation)"
        )


def peak_bytes(pid: int) -> int:
    """The process's own peak resident memory, which a process that has exited no longer shows."""
    for line in Path(f"/proc/{pid}/status").read_text(encoding="utf-8").splitlines():
        if line.startswith("VmHWM:"):
            return int(line.split()[1]) * 1024
    return 0


def run_seam(build: Path, server: Path, seconds: int, scratch: Path) -> tuple[Run, int]:
    """Returns the run and Seam's peak memory in bytes."""
    command = [
        str(build / "seam"), "run", "--capnp", str(SCHEMA), "--root", "Init",
        "--exclude", "Init.makeNode",
        "--time", f"{seconds}s", "--seed", "1", "--json", "--out", str(scratch / "out"),
        "--", str(server), "{socket}",
    ]  # fmt: skip
    output, log = scratch / "summary", scratch / "log"
    peak = 0
    with output.open("wb") as stdout, log.open("wb") as stderr:
        with subprocess.Popen(command, stdout=stdout, stderr=stderr) as seam:
            while seam.poll() is None:
                peak = max(peak, peak_bytes(seam.pid))
                time.sleep(POLL_SECONDS)
    if seam.returncode != 0:
        said = log.read_text(encoding="utf-8", errors="replace")
        sys.exit(f"{said}seam exited with status {seam.returncode}")
    summary = json.loads(output.read_bytes())
    refused = sum(method["calls"] - method["accepted"] for method in summary["methods"])
    return Run(summary["seconds"], summary["conversations"], summary["calls"], refused), peak


def wait_for_socket(path: Path, server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not path.exists():
        if server.poll() is not None or time.monotonic() > deadline:
            sys.exit("the server did not start listening")
        time.sleep(POLL_SECONDS)
    time.sleep(POLL_SECONDS)  # bind() makes the file a moment before listen()


def run_official(build: Path, server: Path, seconds: int, scratch: Path, like: Run) -> Run:
    socket = scratch / "socket"
    command = [
        str(build / "bench/official-client"), "--seconds", str(seconds),
        "--refused-percent", str(like.refused_percent),
        "--calls-per-connection", str(like.length), str(socket),
    ]  # fmt: skip
    with subprocess.Popen([str(server), str(socket)]) as process:
        try:
            wait_for_socket(socket, process)
            return Run(**json.loads(subprocess.check_output(command)))
        finally:
            process.terminate()


def compare(build: Path, server: Path, seconds: int, rounds: int) -> None:
    ratios: list[float] = []
    peaks: list[int] = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory(prefix="seam-bench-") as folder:
            seam, peak = run_seam(build, server, seconds, Path(folder))
            official = run_official(build, server, seconds, Path(folder), seam)
        ratios.append(seam.rate / official.rate)
        peaks.append(peak)
        print(f"  Seam {seam}   official {official}   ratio {ratios[-1]:.2f}", flush=True)
    print(
        f"  median ratio {statistics.median(ratios):.2f}; "
        f"Seam's peak memory {max(peaks) / 1e6:.1f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--seconds", type=int, default=10, help="the length of each run")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if options.seconds < 1 or options.rounds < 1:
        parser.error("--seconds and --rounds must be at least 1")
    build = options.build.resolve()

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # children inherit it
    for label, server in SERVERS.items():
        print(f"Server built with {label}:", flush=True)
        compare(build, build / server, options.seconds, options.rounds)


if __name__ == "__main__":
    main()
