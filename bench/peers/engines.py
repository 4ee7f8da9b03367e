"""libFuzzer and AFL++ as tools of the comparison."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from planted import Bug

from .campaign import Arena, Failure, Leg, Tool
from .inputs import dictionary, record, record_excerpts, tour_of
from .meter import INTERVAL, Metered

MAX_INPUT = 32768  # room for a few hundred calls
AFL_LEAST_LEG = 10
HARNESSES = {"ipc": "wallet"}  # those that are not named as their service is

# As Seam does for its targets, stacks are not symbolized. Leaks are silent bugs, so the peers are
# spared the cost of looking for them, and of noting where memory was allocated. A small quarantine
# is faster, and is enough for one input.
SANITIZERS = {
    "ASAN_OPTIONS": "symbolize=0:abort_on_error=1:detect_leaks=0:malloc_context_size=0"
    ":allocator_may_return_null=1:quarantine_size_mb=10",
    "UBSAN_OPTIONS": "symbolize=0:abort_on_error=1",
}


class ByteFuzzer(Tool):
    def __init__(self, arena: Arena) -> None:
        super().__init__(arena)
        launch = arena.bugs[0].launch
        tour = record(arena.build, launch, tour_of(arena.service))
        self.corpus, self.dictionary = arena.folder / "corpus", arena.folder / "words.dict"
        self.corpus.mkdir()
        (self.corpus / "tour").write_bytes(tour)
        self.dictionary.write_text(dictionary(arena.build, launch, is_json=tour.startswith(b"{")))
        if self.crashes(self.corpus / "tour", arena.bugs):
            raise RuntimeError("the tour crashes the harness")
        for bug in arena.bugs:
            self.require_within_reach(bug)

    @staticmethod
    def can_see(bug: Bug) -> bool:
        return bug.check == "crash"

    def program(self, kind: str) -> str:
        name = HARNESSES.get(self.arena.service, self.arena.service)
        return str(self.arena.build / "bench" / "peers" / f"{name}-{kind}")

    def environment(self, bugs: list[Bug]) -> dict[str, str]:
        switches = ",".join(bug.switch for bug in bugs)
        return SANITIZERS | {"PLANTED_BUGS": switches, "PLANTED_SEED": str(self.arena.seed)}

    def crashes(self, path: Path, bugs: list[Bug]) -> bool:
        command = [self.program("libfuzzer"), "-timeout=10", str(path)]
        env = os.environ | self.environment(bugs)
        return subprocess.run(command, cwd=self.arena.folder, env=env, capture_output=True).returncode != 0

    def require_within_reach(self, bug: Bug) -> None:
        path = self.arena.folder / "known"
        conversation = bug.write_conversation(self.arena.folder)
        path.write_bytes(record(self.arena.build, bug.launch, conversation, bug.switch))
        if path.stat().st_size > MAX_INPUT or not self.crashes(path, [bug]) or self.crashes(path, []):
            raise RuntimeError(f"the recording of {bug.name} does not show that bug in the harness")

    def culprits(self, failure: Failure, bugs: list[Bug]) -> list[Bug]:
        found = [bug for bug in bugs if self.crashes(failure.path, [bug])]
        return found if found and not self.crashes(failure.path, []) else []


def between(start: float | None, end: float) -> float:
    """A crash before the first reading is put halfway to it."""
    return max(end - start if start is not None else 0, INTERVAL / 2)


class LibFuzzer(ByteFuzzer):
    def run_leg(self, bugs: list[Bug], seconds: float, seed: int, folder: Path) -> Leg:
        # By default the length limit grows so slowly that a minute leaves no room for more calls.
        command = [
            self.program("libfuzzer"), "-use_value_profile=1", f"-dict={self.dictionary}",
            f"-max_len={MAX_INPUT}", "-len_control=0", "-entropic_scale_per_exec_time=1",
            f"-seed={seed}", "-timeout=5", "-detect_leaks=0", "-reload=0", "-close_fd_mask=1",
            "-print_final_stats=1", str(self.corpus),
        ]  # fmt: skip
        start, before = None, 0.0
        with Metered(command, self.arena.core, folder, self.environment(bugs)) as run:
            for cpu in run.readings():
                if start is None and "INITED" in run.log():
                    start = cpu
                if any(folder.glob("crash-*")) or between(start, before) >= seconds:
                    break
                before = cpu
        spent, log = between(start, before), run.log()
        summary = re.search(r"SUMMARY: (.*)", log)
        failures = [
            Failure(spent, path, path.name.partition("-")[0], summary[1] if summary else "")
            for kind in ("crash", "timeout", "oom")
            for path in folder.glob(f"{kind}-*")
        ]
        if not failures and spent < seconds:
            raise run.trouble("libFuzzer stopped early")
        runs = re.search(r"number_of_executed_units: (\d+)", log)
        return Leg(spent, int(runs[1]) if runs else 0, failures)


class Afl(ByteFuzzer):
    SIGNS = ("Persistent mode binary detected", "Cmplog forkserver successfully started")
    SETTINGS = {
        "AFL_NO_UI": "1",
        "AFL_FAST_CAL": "1",
        "AFL_NO_AFFINITY": "1",  # it is given its core
        "AFL_SKIP_CPUFREQ": "1",
        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1",
    }

    def __init__(self, arena: Arena) -> None:
        """Adds short seeds, since CmpLog can spend a quarter of a minute on the tour alone.

        libFuzzer finds less with them than without.
        """
        super().__init__(arena)
        excerpts = record_excerpts(arena.build, arena.bugs[0].launch, tour_of(arena.service))
        for number, data in enumerate(excerpts):
            path = self.corpus / f"excerpt-{number}"
            path.write_bytes(data)
            if self.crashes(path, arena.bugs):
                path.unlink()  # like the tour, a seed fires no bug

    def run_leg(self, bugs: list[Bug], seconds: float, seed: int, folder: Path) -> Leg:
        command = [
            "afl-fuzz", "-i", str(self.corpus), "-o", str(folder / "out"), "-x", str(self.dictionary),
            "-c", self.program("cmplog"), "-l", "2AT", "-G", str(MAX_INPUT), "-t", "1000",
            "-s", str(seed), "--", self.program("afl"),
        ]  # fmt: skip
        out = folder / "out" / "default"
        stats = out / "fuzzer_stats"  # first written when the corpus is loaded
        least = 0 if len(bugs) == 1 else AFL_LEAST_LEG
        start, before = None, 0.0
        crashes: dict[Path, float] = {}
        with Metered(command, self.arena.core, folder, self.environment(bugs) | self.SETTINGS) as run:
            for cpu in run.readings():
                if start is None and stats.exists():
                    start = cpu
                spent = between(start, before)
                for path in out.glob("crashes/id:*"):
                    crashes.setdefault(path, spent)
                if spent >= seconds or (crashes and spent >= least):
                    break
                before = cpu
            else:
                raise run.trouble("AFL++ stopped early")
        printed = run.stdout.read_text(errors="replace")
        if not all(sign in printed for sign in self.SIGNS):
            raise run.trouble("AFL++ ran without persistent mode or without CmpLog")
        self.corpus = folder / "corpus"
        shutil.copytree(out / "queue", self.corpus, ignore=shutil.ignore_patterns(".state"))
        runs = re.search(r"execs_done +: (\d+)", stats.read_text())
        failures = [Failure(at, path, "crash", "seen by AFL++") for path, at in crashes.items()]
        return Leg(spent, int(runs[1]) if runs else 0, failures)
