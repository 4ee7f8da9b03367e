#!/usr/bin/env python3
"""Seam, libFuzzer and AFL++ on the same planted bugs, in the same CPU time.

Bugs. Six of each example, which are listed below and were chosen without a search, and all those of
bench/services/. Ids and magic values come from the run's seed. Those that fail the check `crash`
are visible to every tool; the others are silent, and the peers are not run on them.

Tools. All targets have ASan and UBSan, and no tool sees coverage in system libraries.
    seam         talks to the server, with no seed conversation
    seam-shared  the same, but with one campaign for all of a service's bugs, as the next three get
    seam-blind   with neither coverage nor comparisons nor the fork server: a schema-only tester
    libfuzzer    with value profile, on the service's byte-level harness, in process
    afl          with CmpLog and in persistent mode, on the same harness
The peers start from the bytes that Seam sends when it replays tour.seam, which calls every method.
AFL++ also gets a short recording for each of its steps, unless that fires a bug. Both get the
dictionary that `seam seeds` makes from the schema. Before they run, the recording of each crash
bug's own conversation must crash the harness, which shows that the bug is within reach.

Campaigns. Each has one core. `seam` hunts each bug alone. A missed bug costs the whole time limit, so
the other tools get one campaign for each service and seed, with all the bugs that they can see
switched on. A failure is attributed by replaying it with one bug on at a time. Those bugs are then
switched off, and the campaign resumes from its corpus with the clock running on. AFL++ outlives a
crash and loses its place when restarted, so it is restarted at most once in ten seconds. With
--alone every tool gets one bug at a time.

Times are CPU seconds, of the tool and all its descendants, to the first trigger. The peers' clock
stands still while they start and load a corpus, and its last reading before the crash counts.
Seam's is `found_after`, which includes its start, times its share of the core until then. A median
counts a miss as longer than any time, so there is none unless most seeds found the bug.

Results are appended to --results as they come. What is there is not run again, unless --redo is
given, and the report covers every tool that is there.
"""

import argparse
import os
import queue
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from peers.campaign import Arena, Tool, run_campaign
from peers.engines import Afl, LibFuzzer
from peers.report import print_report
from peers.results import Result, Results
from peers.seam import BlindSeam, Seam
from planted import Bug, planted_bugs

# None stands for all of the service's bugs. Of the blob service's, only wrapping-end is a crash.
BUGS: dict[str, tuple[str, ...] | None] = {
    "ipc": ("magic-number", "magic-string", "double-redeem", "stale-balance", "orphan-child",
            "length-boundary"),
    "blobs": ("wrapping-end", "empty-blob", "released-token", "narrow-offset", "narrow-lease",
              "gate-max-items"),
    "depot": None,
    "tracker": None,
}  # fmt: skip

TOOLS: dict[str, type[Tool]] = {
    "seam": Seam,
    "seam-shared": Seam,
    "seam-blind": BlindSeam,
    "libfuzzer": LibFuzzer,
    "afl": Afl,
}


@dataclass(frozen=True)
class Job:
    tool: str
    service: str
    bugs: list[Bug]  # with one seed and one launch


def benchmark_bugs(build: Path, service: str, seed: int) -> list[Bug]:
    bugs = {bug.name: bug for bug in planted_bugs(build, service, seed)}
    chosen = BUGS[service]
    return [bugs[f"{service}/{name}"] for name in chosen] if chosen else list(bugs.values())


def plan(args: argparse.Namespace, results: Results) -> list[Job]:
    jobs: dict[object, Job] = {}
    for seed in args.seeds:
        for service in args.services:
            for tool in args.tools:
                for bug in benchmark_bugs(args.build, service, seed):
                    if TOOLS[tool].can_see(bug) and (args.redo or not results.get(tool, bug.name, seed)):
                        group = bug if args.alone or tool == "seam" else bug.launch
                        jobs.setdefault((tool, group), Job(tool, service, [])).bugs.append(bug)
    return list(jobs.values())


def run_job(job: Job, args: argparse.Namespace, cores: "queue.Queue[int]", results: Results) -> None:
    core = cores.get()
    try:
        with tempfile.TemporaryDirectory(prefix="seam-bench-") as folder:
            arena = Arena(args.build, job.service, job.bugs, Path(folder), core)
            tally = run_campaign(TOOLS[job.tool](arena), job.bugs, args.time)
    finally:
        cores.put(core)
    seed = job.bugs[0].seed
    results.add([Result(job.tool, bug.name, seed, tally.times.get(bug.name)) for bug in job.bugs])
    subject = job.bugs[0].name if len(job.bugs) == 1 else job.service
    print(
        f"{job.tool} on {subject}, seed {seed}: {len(tally.times)} of {len(job.bugs)} in "
        f"{tally.seconds:.2f} s, {tally.runs / max(tally.seconds, 0.01):.0f} runs/s",
        *(f"    not a planted bug: {stray}" for stray in sorted(tally.strays)),
        sep="\n", file=sys.stderr, flush=True,
    )  # fmt: skip


def run_jobs(jobs: list[Job], args: argparse.Namespace, results: Results) -> bool:
    """A campaign that fails leaves no result, and does not stop the others."""
    cores: "queue.Queue[int]" = queue.Queue()
    for core in sorted(os.sched_getaffinity(0))[-args.jobs :]:
        cores.put(core)
    good = True
    pool = ThreadPoolExecutor(cores.qsize())
    try:
        running = {pool.submit(run_job, job, args, cores, results): job for job in jobs}
        for future in as_completed(running):
            if error := future.exception():
                job, good = running[future], False
                print(f"{job.tool} on {job.service}, seed {job.bugs[0].seed}: {error}", file=sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)
    return good


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--results", type=Path, help="JSON lines (BUILD/bench-bugs.jsonl)")
    parser.add_argument("--tools", nargs="*", choices=TOOLS, default=list(TOOLS), help="none: only report")
    parser.add_argument("--services", nargs="+", choices=BUGS, default=list(BUGS))
    parser.add_argument("--seeds", nargs="+", type=int, metavar="SEED", help="(1 2 3 4 5)")
    parser.add_argument("--time", type=float, help="CPU seconds for a campaign (60)")
    parser.add_argument("--jobs", type=int, default=1, help="campaigns at once, a core each (1)")
    parser.add_argument("--alone", action="store_true", help="give every tool one bug at a time")
    parser.add_argument("--redo", action="store_true", help="supersede earlier results")
    parser.add_argument("--quick", action="store_true", help="one seed and 10 seconds")
    args = parser.parse_args()
    args.build = args.build.resolve()
    args.results = args.results or args.build / "bench-bugs.jsonl"
    args.seeds = args.seeds or ([1] if args.quick else [1, 2, 3, 4, 5])
    if args.time is None:
        args.time = 10.0 if args.quick else 60.0
    if args.jobs < 1 or args.time <= 0 or min(args.seeds) < 1:
        parser.error("--jobs, --time and --seeds must be above zero")
    return args


def main() -> int:
    args = parse_arguments()
    results = Results(args.results, args.time, args.alone)
    good = run_jobs(plan(args, results), args, results)
    bugs = [bug for service in args.services for bug in benchmark_bugs(args.build, service, 1)]
    print_report(results, list(TOOLS), bugs, args.seeds)
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
