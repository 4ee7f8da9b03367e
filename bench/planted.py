#!/usr/bin/env python3
"""How long Seam takes to find each planted bug, and how far it shrinks it.

Each bug is examples/SERVICE/bugs/NAME.seam: a minimal conversation, written before any search,
whose second line names the check that it fails. Those of a client are in bugs/client/. Further
comments may follow:

    # options: --against '{correct}'    for Seam; {correct} is the command without the bug
    # connection: --stdio               for the program, in place of {socket}
    # gate: off                         the blob service runs without its schema gate
"""

import argparse
import fnmatch
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


@dataclass(frozen=True)
class Bug:
    name: str
    path: Path
    check: str
    steps: int
    target: tuple[str, ...]  # Seam's options, "--" and the command
    correct: tuple[str, ...]  # the same, with the bug off


@dataclass(frozen=True)
class Outcome:
    seconds: float | None  # None if the bug was missed
    steps: int
    conversation: str
    strays: tuple[str, ...]  # findings of another check


@dataclass(frozen=True)
class Script:
    """A bug's file."""

    path: Path
    notes: dict[str, str]  # the comments; the first key is the check
    steps: list[str]


Launch = tuple[list[str], list[str]]  # Seam's options, and the command without the bug


def launch_ipc(built: Path, script: Script) -> Launch:
    folder, program = EXAMPLES / "ipc", "ipc-server"
    if script.path.parent.name == "client":
        options, program = ["--config", str(folder / "client.lua")], "ipc-client"
    elif "root.wallet()" in script.steps[0]:  # the wallet needs no configuration
        schema = str(folder / "ipc.capnp")
        options = ["--capnp", schema, "--root", "Init", "--exclude", "Init.makeNode"]
    else:
        options = ["--config", str(folder / "seam.lua")]
    return options, [str(built / program), script.notes.get("connection", "{socket}")]


def launch_blobs(built: Path, script: Script) -> Launch:
    gated = script.notes.get("gate") != "off"
    config = EXAMPLES / "blobs" / ("seam.lua" if gated else "no-gate.lua")
    return ["--config", str(config)], [str(built / "blobs-server"), *([] if gated else ["--no-gate"])]


def launch_mcp(built: Path, _: Script) -> Launch:
    return ["--mcp"], ["node", str(built / "server.js")]


SERVICES = {"ipc": launch_ipc, "blobs": launch_blobs, "mcp": launch_mcp}


def read_bug(build: Path, service: str, path: Path) -> Bug:
    lines = path.read_text().splitlines()[1:]
    comments = [line.removeprefix("# ").partition(": ") for line in lines if line.startswith("#")]
    steps = [line for line in lines if line.strip() and not line.startswith("#")]
    script = Script(path, {key: text for key, _, text in comments}, steps)

    options, command = SERVICES[service](build / "examples" / service, script)
    for word in shlex.split(script.notes.get("options", "")):
        options.append(word.replace("{correct}", shlex.join(command)))
    correct = (*options, "--", *command)
    name = f"{service}/{path.relative_to(EXAMPLES / service / 'bugs').with_suffix('')}"
    return Bug(name, path, comments[0][0], len(steps), (*correct, "--bug", path.stem), correct)


def planted_bugs(build: Path, service: str = "ipc") -> list[Bug]:
    paths = sorted(EXAMPLES.glob(f"{service}/bugs/**/*.seam"))
    return [read_bug(build, service, path) for path in paths]


def hunt(build: Path, bug: Bug, seed: int, limit: list[str]) -> Outcome:
    with tempfile.TemporaryDirectory() as out:
        command = [str(build / "seam"), "run", "--first", "--json", "--seed", str(seed)]
        done = subprocess.run(
            [*command, "--out", out, *limit, *bug.target], capture_output=True, text=True
        )
        if done.returncode not in (0, 1):
            sys.exit(f"{bug.name}: {done.stderr}")
        findings = json.loads(done.stdout)["findings"]
        strays = tuple(f"{f['check']}: {f['message']}" for f in findings if f["check"] != bug.check)
        for finding in findings:
            if finding["check"] == bug.check:
                text = (Path(out) / finding["path"]).read_text()
                return Outcome(finding["found_after"], finding["steps"], text, strays)
        return Outcome(None, 0, "", strays)


def report(bug: Bug, outcomes: list[Outcome], verbose: bool) -> bool:
    times = [o.seconds for o in outcomes if o.seconds is not None]
    longest = max(o.steps for o in outcomes)
    good = len(times) == len(outcomes) and longest <= bug.steps
    spread = f"median {statistics.median(times):5.1f} s, slowest {max(times):5.1f} s" if times else ""
    print(
        f"{bug.name:32} found {len(times)}/{len(outcomes)}  {spread}  "
        f"steps {longest} (minimum {bug.steps}){'' if good else '  <- falls short'}",
        flush=True,
    )
    for text in dict.fromkeys(o.conversation for o in outcomes if verbose or o.steps > bug.steps):
        print("".join(f"    {line}\n" for line in text.splitlines()[1:]), flush=True)
    for stray in {stray for o in outcomes for stray in o.strays}:
        print(f"    instead: {stray}", flush=True)
    return good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="bugs, such as 'ipc/magic*'")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--time", default="30s")
    parser.add_argument("--jobs", type=int, default=1, help="campaigns at once, a core each")
    parser.add_argument("--verbose", action="store_true", help="show the shrunk conversations")
    args = parser.parse_args()
    build = args.build.resolve()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    bugs = [
        bug
        for service in SERVICES
        for bug in planted_bugs(build, service)
        if any(fnmatch.fnmatch(bug.name, pattern) for pattern in args.patterns)
    ]
    with ThreadPoolExecutor(args.jobs) as pool:
        hunts = [[pool.submit(hunt, build, bug, s, ["--time", args.time]) for s in seeds] for bug in bugs]
        verdicts = [report(b, [h.result() for h in hs], args.verbose) for b, hs in zip(bugs, hunts)]
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
