"""What the byte-level fuzzers are given: recorded conversations and a dictionary."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from planted import SERVICES, SOURCE, Launch, read_script

HERE = Path(__file__).resolve().parent
JSON_WORDS = ("true", "false", "null", "[]", "{}", "[{", "}]", "},{", '\\":', ',\\"', "-1", "0.5", "1e99")


def tour_of(service: str) -> Path:
    own = SOURCE / SERVICES[service][0] / "tour.seam"
    return own if own.exists() else HERE / service / "tour.seam"


def call_seam(build: Path, *words: str, status: int = 0) -> None:
    done = subprocess.run([build / "seam", *words], capture_output=True, text=True)
    if done.returncode != status:
        raise RuntimeError(f"seam {' '.join(words)}\n{done.stdout}{done.stderr}")


def record(build: Path, launch: Launch, conversation: Path, *bugs: str) -> bytes:
    """What Seam sends on its first connection. The replay must fail just if a bug is on."""
    server = [word.replace("{socket}", "SOCKET") for word in launch.command(bugs)]
    with tempfile.TemporaryDirectory() as folder:
        relay = [sys.executable, str(HERE / "relay.py"), folder, *server]
        options = ["--allow-write", folder, "--timeout", "10s", *launch.options]
        call_seam(build, "replay", str(conversation), *options, "--", *relay, status=1 if bugs else 0)
        return min(Path(folder).iterdir(), key=lambda path: int(path.name)).read_bytes()


def excerpt(steps: list[str], last: int) -> list[str]:
    """That step, after those whose results it needs."""
    kept = [steps[last]]
    for step in reversed(steps[:last]):
        result = re.match(r"\$\w+(?= =)", step)
        if result and result[0] in re.findall(r"\$\w+", " ".join(kept)):
            kept.insert(0, step)
    return kept


def record_excerpts(build: Path, launch: Launch, tour: Path) -> list[bytes]:
    """One for each step."""
    inputs = []
    # A step takes its further lines along, and the rules for its callbacks.
    steps = re.split(r"\n(?=[$a-z])(?!on )", "\n".join(read_script(tour).steps))
    steps = [step for step in steps if not step.startswith(("expect ", "await "))]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "excerpt.seam"
        for last in range(len(steps)):
            path.write_text("\n".join(["seam 1", *excerpt(steps, last), ""]))
            inputs.append(record(build, launch, path))
    return inputs


def dictionary(build: Path, launch: Launch, is_json: bool) -> str:
    with tempfile.TemporaryDirectory() as folder:
        call_seam(build, "seeds", "--seed", "1", "--out", folder, *launch.options, "peer")
        words = (Path(folder) / "peer.dict").read_text()
    return words + "".join(f'"{word}"\n' for word in JSON_WORDS if is_json)
