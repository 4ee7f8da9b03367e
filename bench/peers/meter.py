"""A process on one core, and the CPU time that it and its descendants use."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

TICK = 1 / os.sysconf("SC_CLK_TCK")
INTERVAL = 0.01  # between readings, at first; later it is a hundredth of the time so far
STALL = 120  # seconds without CPU time, after which a process is given up


def tree_seconds(pid: int) -> float:
    """Its own time is exact; that of descendants which have ended is in whole ticks."""
    try:
        own = time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid(3) gives on Linux
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:  # it has just ended, and will be in its parent's next reading
        return 0
    ended = (int(fields[13]) + int(fields[14])) * TICK  # cutime and cstime
    return own + ended + sum(tree_seconds(int(child)) for child in children)


class Metered:
    """Leaving the `with` block interrupts the process, and waits for it."""

    def __init__(self, command: list[str], core: int, folder: Path, env: dict[str, str]) -> None:
        self.stdout, self.stderr = folder / "stdout", folder / "stderr"
        self.cpu = 0.0
        self.started = time.monotonic()
        with self.stdout.open("w") as out, self.stderr.open("w") as err:
            self.process = subprocess.Popen(
                ["taskset", "-c", str(core), *command], cwd=folder, env=os.environ | env,
                stdin=subprocess.DEVNULL, stdout=out, stderr=err,
            )  # fmt: skip

    def __enter__(self) -> "Metered":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    @property
    def wall(self) -> float:
        return time.monotonic() - self.started

    def readings(self) -> Iterator[float]:
        """CPU seconds so far, until it ends. The last reading is taken after its end."""
        ended, advanced = None, self.wall
        while not ended:
            time.sleep(min(max(INTERVAL, self.wall / 100), 10 * INTERVAL))
            ended = os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            if (cpu := tree_seconds(self.process.pid)) > self.cpu:
                self.cpu, advanced = cpu, self.wall
            elif self.wall - advanced > STALL:
                raise self.trouble("it is stuck")
            yield self.cpu

    def log(self) -> str:
        return self.stderr.read_text(errors="replace")

    def trouble(self, what: str) -> RuntimeError:
        tails = (self.stdout.read_text(errors="replace")[-1500:], self.log()[-1500:])
        return RuntimeError("\n".join((what, *tails)))
