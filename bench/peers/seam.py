"""Seam as a tool of the comparison, with and without feedback from the target's code."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

from planted import Bug

from .campaign import Arena, Failure, Leg, Tool
from .meter import Metered

LEAST_SAMPLE = 0.2  # seconds over which a share of the core is measured


class Seam(Tool):
    wrapper: tuple[str, ...] = ()
    feedback = "feedback: coverage"

    def __init__(self, arena: Arena) -> None:
        super().__init__(arena)
        self.seam = str(arena.build / "seam")
        launch = arena.bugs[0].launch
        self.launch = replace(launch, program=(*self.wrapper, *launch.program))
        self.corpus: list[str] = []
        self.strays = arena.folder / "strays"
        self.strays.mkdir()

    def run_leg(self, bugs: list[Bug], seconds: float, seed: int, folder: Path) -> Leg:
        out = folder / "out"
        known = ["--known", str(self.strays)] if any(self.strays.iterdir()) else []
        command = [self.seam, "run", "--first", "--json", "--time", "0", "--seed", str(seed)]
        command += ["--out", str(out), *self.corpus, *known]
        command += self.launch.words(bug.switch for bug in bugs)
        timeline: list[tuple[float, float]] = []
        with Metered(command, self.arena.core, folder, {}) as run:
            for cpu in run.readings():
                timeline.append((run.wall, cpu))
                if cpu >= seconds:
                    break
        if self.feedback not in run.log() or not run.stdout.stat().st_size:
            raise run.trouble(f"Seam gave no summary, or did not say '{self.feedback}'")
        summary = json.loads(run.stdout.read_text())
        self.corpus = ["--corpus", str(out / "corpus")]

        def in_cpu_time(after: float) -> float:
            wall, cpu = next((r for r in timeline if r[0] >= max(after, LEAST_SAMPLE)), timeline[-1])
            return after * min(1, cpu / wall)

        failures = [
            Failure(in_cpu_time(f["found_after"]), out / f["path"], f["check"], f["message"])
            for f in sorted(summary["findings"], key=lambda f: f["found_after"])
        ]
        if not failures and run.cpu < seconds:
            raise run.trouble("Seam stopped early")
        return Leg(failures[-1].seconds if failures else run.cpu, summary["conversations"], failures)

    def culprits(self, failure: Failure, bugs: list[Bug]) -> list[Bug]:
        found = [bug for bug in bugs if bug.check == failure.check]
        if len(bugs) > 1:
            found = [bug for bug in found if self.fails(failure, [bug.switch])]
        if found and not self.fails(failure, []):
            return found
        shutil.copy(failure.path, self.strays / f"{len(list(self.strays.iterdir()))}.seam")
        return []

    def fails(self, failure: Failure, switches: list[str]) -> bool:
        command = [self.seam, "replay", "--json", str(failure.path), *self.launch.words(switches)]
        done = subprocess.run(command, cwd=self.arena.folder, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stderr)
        return any(f["check"] == failure.check for f in json.loads(done.stdout)["findings"])


class BlindSeam(Seam):
    # Without this variable the target's runtime does not find Seam's shared memory.
    wrapper = ("env", "-u", "SEAM_COVERAGE_FD")
    feedback = "no coverage"
