#!/usr/bin/env python3
"""How long Seam takes to find each planted bug, and how far it shrinks it.

Each bug is bugs/NAME.seam in its service's folder, under examples/ or bench/services/: a minimal
conversation, written before any search, whose second line names the check that it fails. Those of a
client are in bugs/client/. Further comments may follow:

    # kind: two-magic                   what makes it hard; plain by default
    # options: --against '{correct}'    for Seam; {correct} is the command without the bug
    # connection: --stdio               for the program, in place of {socket}
    # gate: off                         the blob service runs without its schema gate
    # at: fleet.py: vin[9]              the file, and text that only the line that fails has
    # wrong: index out of range         text in the last reply, which it lacks without the bug

A server in C or C++ gets the run's seed, and draws its ids and magic values from it. In a conversation, %key%
stands for the value that the server's --print-magic gives for that key.

Each bug is hunted alone, unless --together or --sound is given. Options for `seam run` follow "--":

    planted.py --service kitchen --together --time 60s -- --no-coverage
"""

import argparse
import fnmatch
import json
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
MAGIC_KEY = re.compile(r"%([A-Za-z][\w-]*)%")


@dataclass(frozen=True)
class Launch:
    """How Seam starts a service."""

    options: tuple[str, ...]  # Seam's
    program: tuple[str, ...]
    link: tuple[str, ...] = ()  # the last words of the command

    def command(self, bugs: Iterable[str] = ()) -> tuple[str, ...]:
        return (*self.program, *(word for bug in bugs for word in ("--bug", bug)), *self.link)

    def words(self, bugs: Iterable[str] = ()) -> tuple[str, ...]:
        """Seam's options, "--" and the command."""
        return (*self.options, "--", *self.command(bugs))


@dataclass(frozen=True)
class Bug:
    name: str
    path: Path
    check: str
    kind: str
    steps: int
    seed: int
    launch: Launch
    at: str | None = None  # FILE:LINE
    wrong: str | None = None

    @property
    def switch(self) -> str:
        return self.path.stem

    @property
    def target(self) -> tuple[str, ...]:
        return self.launch.words([self.switch])

    @property
    def correct(self) -> tuple[str, ...]:
        return self.launch.words()

    def write_conversation(self, folder: Path) -> Path:
        """Writes it there, with this seed's magic values."""
        text = self.path.read_text()
        if MAGIC_KEY.search(text):
            printed = subprocess.check_output([*self.launch.program, "--print-magic"], text=True)
            magic = dict(line.split("=", 1) for line in printed.splitlines())
            text = MAGIC_KEY.sub(lambda key: magic[key[1]], text)
        path = folder / self.path.name
        path.write_text(text)
        return path


@dataclass(frozen=True)
class Outcome:
    seconds: float | None  # None if the bug was missed
    steps: int
    conversation: str
    strays: tuple[str, ...]  # findings that are not the bug


@dataclass(frozen=True)
class Finding:
    check: str
    message: str
    seconds: float
    steps: int
    path: Path
    suspect: bool
    shrinking: float  # seconds from its first failure until its file was last written

    def __str__(self) -> str:
        return f"{'suspect, ' if self.suspect else ''}{self.check}: {self.message}"


@dataclass(frozen=True)
class Script:
    """A conversation's file."""

    path: Path
    notes: dict[str, str]  # the comments; a bug's first key is its check
    steps: list[str]


def launch_ipc(folder: Path, built: Path, script: Script) -> Launch:
    options: tuple[str, ...] = ("--config", str(folder / "seam.lua"))
    program = "ipc-server"
    if script.path.parent.name == "client":
        options, program = ("--config", str(folder / "client.lua")), "ipc-client"
    elif "root.wallet()" in script.steps[0]:  # the wallet needs no configuration
        schema = str(folder / "ipc.capnp")
        options = ("--capnp", schema, "--root", "Init", "--exclude", "Init.makeNode")
    return Launch(options, (str(built / program),), (script.notes.get("connection", "{socket}"),))


def launch_blobs(folder: Path, built: Path, script: Script) -> Launch:
    gated = script.notes.get("gate") != "off"
    config = folder / ("seam.lua" if gated else "no-gate.lua")
    program = (str(built / "blobs-server"), *([] if gated else ["--no-gate"]))
    return Launch(("--config", str(config)), program)


def launch_mcp(_folder: Path, built: Path, _script: Script) -> Launch:
    return Launch(("--mcp",), ("node", str(built / "server.js")))


def launch_stations(folder: Path, built: Path, _: Script) -> Launch:
    return Launch(("--config", str(folder / "seam.lua")), (str(built / "stations"),), ("{port}",))


def launch_listener(folder: Path, built: Path, _: Script) -> Launch:
    program = str(built / f"{folder.name}-server")
    return Launch(("--config", str(folder / "seam.lua")), (program,), ("{socket}",))


def launch_stdio(folder: Path, built: Path, _: Script) -> Launch:
    return Launch(("--config", str(folder / "seam.lua")), (str(built / f"{folder.name}-server"),))


def launch_typescript(folder: Path, built: Path, _: Script) -> Launch:
    return Launch(("--mcp",), ("node", str(built.parent / "dist" / folder.name / "server.js")))


def launch_python(folder: Path, built: Path, _: Script) -> Launch:
    python = built.parents[2] / "conda/bin/python3"
    return Launch(("--mcp",), (str(python), str(folder / f"{folder.name}.py")))


def over_http(launch: Launch) -> Launch:
    return replace(launch, options=(*launch.options, "--framing", "http"), link=("{port}",))


def launch_typescript_http(folder: Path, built: Path, script: Script) -> Launch:
    return over_http(launch_typescript(folder, built, script))


def launch_python_http(folder: Path, built: Path, script: Script) -> Launch:
    return over_http(launch_python(folder, built, script))


def launch_go(folder: Path, built: Path, _: Script) -> Launch:
    return Launch(("--openrpc", str(folder / "openrpc.json")), (str(built.parent / "go" / folder.name),))


def launch_go_listener(folder: Path, built: Path, script: Script) -> Launch:
    return replace(launch_go(folder, built, script), link=("{socket}",))


def launch_grpc_go(folder: Path, built: Path, _: Script) -> Launch:
    return Launch(("--proto", str(folder / f"{folder.name}.proto")), (str(built / folder.name),), ("{socket}",))


def launch_node(folder: Path, built: Path, _: Script) -> Launch:
    return Launch(("--openrpc", str(folder / "openrpc.json")), ("node", str(built / "server.js")))


def launch_http(folder: Path, built: Path, script: Script) -> Launch:
    return over_http(launch_node(folder, built, script))


# The folder is the same in the source and in a build.
SERVICES: dict[str, tuple[str, Callable[[Path, Path, Script], Launch]]] = {
    "ipc": ("examples/ipc", launch_ipc),
    "blobs": ("examples/blobs", launch_blobs),
    "mcp": ("examples/mcp", launch_mcp),
    "depot": ("bench/services/depot", launch_listener),
    "tracker": ("bench/services/tracker", launch_stdio),
    "editor": ("bench/services/editor", launch_listener),
    "broker": ("bench/services/broker", launch_listener),
    "kitchen": ("bench/services/kitchen", launch_typescript),
    "fleet": ("bench/services/fleet", launch_python),
    "league": ("bench/services/league", launch_go),
    "wiki": ("bench/services/wiki", launch_mcp),
    "contacts": ("bench/services/contacts", launch_python),
    "lager": ("bench/services/lager", launch_go_listener),
    "playlist": ("bench/services/playlist", launch_listener),
    "phrasebook": ("bench/services/phrasebook", launch_python),
    "expenses": ("bench/services/expenses", launch_mcp),
    "survey": ("bench/services/survey", launch_go_listener),
    "todo": ("bench/services/todo", launch_mcp),
    "graph": ("bench/services/graph", launch_python),
    "bookings": ("bench/services/bookings", launch_node),
    "helpdesk": ("bench/services/helpdesk", launch_python),
    "shortener": ("bench/services/shortener", launch_http),
    "home": ("bench/services/home", launch_mcp),
    "gateway": ("bench/services/gateway", launch_stdio),
    "podcast": ("bench/services/podcast", launch_typescript_http),
    "greenhouse": ("bench/services/greenhouse", launch_python_http),
    "captions": ("bench/services/captions", launch_grpc_go),
    "stations": ("examples/grpc", launch_stations),
    "cinema": ("bench/services/cinema", launch_typescript),
    "clinic": ("bench/services/clinic", launch_python),
    "marina": ("bench/services/marina", launch_go),
    "school": ("bench/services/school", launch_typescript),
    "orchard": ("bench/services/orchard", launch_python),
    "printshop": ("bench/services/printshop", launch_go),
    "brewery": ("bench/services/brewery", launch_typescript),
    "museum": ("bench/services/museum", launch_python),
    "kennel": ("bench/services/kennel", launch_go),
}


def read_script(path: Path) -> Script:
    lines = path.read_text().splitlines()[1:]
    comments = [line.removeprefix("# ").partition(": ") for line in lines if line.startswith("#")]
    steps = [line for line in lines if line.strip() and not line.startswith("#")]
    return Script(path, {key: text for key, _, text in comments}, steps)


def launch_for(build: Path, service: str, script: Script, seed: int) -> Launch:
    folder, describe = SERVICES[service]
    launch = describe(SOURCE / folder, build / folder, script)
    # Only the C and C++ servers take a seed, and it would hide a bug of randomness.
    if launch.program[0].endswith("-server") and "unstable" not in script.notes:
        launch = replace(launch, program=(*launch.program, "--seed", str(seed)))
    correct = shlex.join(launch.command())
    extra = [word.replace("{correct}", correct) for word in shlex.split(script.notes.get("options", ""))]
    return replace(launch, options=(*launch.options, *extra))


def locate(folder: Path, at: str) -> str:
    """FILE:LINE for FILE: TEXT."""
    file, _, text = at.partition(": ")
    lines = (folder / file).read_text().splitlines()
    numbers = [number for number, line in enumerate(lines, 1) if text in line]
    if len(numbers) != 1:
        sys.exit(f"{folder / file}: {len(numbers)} lines have {text!r}, where one should")
    return f"{file}:{numbers[0]}"


def sound_launch(build: Path, service: str, seed: int = 1) -> Launch:
    """How to start the service for a conversation that asks for nothing special."""
    return launch_for(build, service, Script(Path(), {}, ["root.wallet()"]), seed)


def planted_bugs(build: Path, service: str = "ipc", seed: int = 1) -> list[Bug]:
    folder = SOURCE / SERVICES[service][0] / "bugs"
    return [
        Bug(
            name=f"{service}/{script.path.relative_to(folder).with_suffix('')}",
            path=script.path,
            check=next(iter(script.notes)),
            kind=script.notes.get("kind", "plain"),
            steps=len(script.steps),
            seed=seed,
            launch=launch_for(build, service, script, seed),
            at=locate(folder.parent, script.notes["at"]) if "at" in script.notes else None,
            wrong=script.notes.get("wrong"),
        )
        for script in map(read_script, sorted(folder.glob("**/*.seam")))
    ]


def search(build: Path, seed: int, words: Iterable[str], out: Path) -> list[Finding]:
    command = [str(build / "seam"), "run", "--json", "--seed", str(seed), "--out", str(out), *words]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{shlex.join(command)}: {done.stderr}")
    summary = json.loads(done.stdout)
    began = (out / "summary.json").stat().st_mtime - summary["seconds"]
    findings = []
    for key in ("findings", "suspects"):
        for f in summary.get(key, []):
            path, seconds = out / f["path"], f["found_after"]
            shrinking = path.stat().st_mtime - began - seconds
            findings.append(Finding(f["check"], f["message"], seconds, f["steps"], path, key == "suspects", shrinking))
    return findings


def recurs(build: Path, finding: Finding, target: Iterable[str]) -> bool:
    strict = ["--strict"] if finding.suspect else []
    command = [str(build / "seam"), "replay", "--json", *strict, str(finding.path), *target]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode == 1 and any(f["check"] == finding.check for f in json.loads(done.stdout)["findings"])


def hunt(build: Path, bug: Bug, options: list[str]) -> Outcome:
    with tempfile.TemporaryDirectory() as out:
        findings = search(build, bug.seed, ["--first", *options, *bug.target], Path(out))
        # A false alarm has the right check too, but does not need the bug.
        hits = [f for f in findings if f.check == bug.check and not f.suspect and not recurs(build, f, bug.correct)]
        strays = tuple(str(f) for f in findings if f not in hits)
        if not hits:
            return Outcome(None, 0, "", strays)
        return Outcome(hits[0].seconds, hits[0].steps, hits[0].path.read_text(), strays)


def placed(finding: Finding, bugs: list[Bug]) -> list[Bug]:
    """The bugs whose line is in the finding's message or stack."""
    details = json.loads(finding.path.with_name("finding.json").read_text())
    text = f"{finding.message}\n{details['report']}".replace('", line ', ":")  # as Python writes it
    return [bug for bug in bugs if bug.at and re.search(rf"\b{re.escape(bug.at)}\b", text)]


def culprits(build: Path, finding: Finding, bugs: list[Bug]) -> list[Bug]:
    """Where the finding names no bug's line, the bugs that are each enough to bring it back."""
    if named := placed(finding, bugs):
        return named
    if recurs(build, finding, bugs[0].correct):
        return []
    return [bug for bug in bugs if recurs(build, finding, bug.target)]


def sarif_places(out: Path) -> set[str]:
    """FILE:LINE of each result."""
    results = json.loads((out / "findings.sarif").read_text())["runs"][0]["results"]
    places = [location["physicalLocation"] for result in results for location in result["locations"]]
    return {f"{Path(p['artifactLocation']['uri']).name}:{p['region']['startLine']}" for p in places}


def hunt_together(build: Path, service: str, seed: int, options: list[str], verbose: bool) -> bool:
    bugs = planted_bugs(build, service, seed)
    first: dict[Bug, Finding] = {}
    lines = []
    # The services whose bugs have no `wrong` comment do not know the word "all".
    switches = ["all"] if bugs[0].wrong else [bug.switch for bug in bugs]
    with tempfile.TemporaryDirectory() as out:
        findings = search(build, seed, [*options, *sound_launch(build, service, seed).words(switches)], Path(out))
        for finding in sorted(findings, key=lambda f: (f.suspect, f.seconds)):
            blamed = culprits(build, finding, bugs)
            for bug in blamed:
                first.setdefault(bug, finding)
            if verbose or not blamed:
                lines.append(f"  {' '.join(bug.switch for bug in blamed) or 'no one bug'}: {describe(finding)}")
        places = sarif_places(Path(out))
    found = sum(not finding.suspect for finding in first.values())
    rows = [f"{service}, seed {seed}: found {found} of {len(bugs)}"]
    for bug in bugs:
        result = "missed"
        if hit := first.get(bug):
            verdict = "suspect" if hit.suspect else "found"
            result = f"{verdict} after {hit.seconds:5.1f} s, {hit.check}, steps {hit.steps} (minimum {bug.steps})"
            result += f" in {hit.shrinking:.1f} s"
            if bug.at and not (bug.at in hit.message and bug.at in places):
                result += f", not placed at {bug.at}"
        rows.append(f"  {bug.switch:24} {bug.kind:14} {result}")
    print("\n".join(rows + lines), flush=True)
    return found == len(bugs)


def hunt_sound(build: Path, service: str, seed: int, options: list[str], _verbose: bool) -> bool:
    with tempfile.TemporaryDirectory() as out:
        findings = search(build, seed, [*options, *sound_launch(build, service, seed).words()], Path(out))
        suspects = sum(finding.suspect for finding in findings)
        title = f"{service}, seed {seed}, no bug: {len(findings) - suspects} findings, {suspects} suspects"
        print("\n".join([title, *(f"  {describe(finding)}" for finding in findings)]), flush=True)
    return len(findings) == suspects


def describe(finding: Finding) -> str:
    return "\n    ".join([str(finding), *finding.path.read_text().splitlines()[1:]])


def last_reply(build: Path, bug: Bug, target: Iterable[str]) -> str:
    command = [str(build / "seam"), "replay", "--trace", "--no-coverage", str(bug.path), *target]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{bug.name}: {done.stderr}")
    return [line for line in done.stdout.splitlines() if line.startswith("  <- ")][-1]


def shows(build: Path, bug: Bug, switch: str) -> bool:
    """Whether the conversation's last reply is wrong with that switch, and only with it."""
    assert bug.wrong
    tries = range(20 if bug.check == "race" else 1)
    wrong = any(bug.wrong in last_reply(build, bug, bug.launch.words([switch])) for _ in tries)
    return wrong and bug.wrong not in last_reply(build, bug, bug.correct)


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
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=["*"], help="bugs, such as 'ipc/magic*'")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--time", default="30s")
    parser.add_argument("--jobs", type=int, default=1, help="campaigns at once, a core each")
    parser.add_argument("--verbose", action="store_true", help="show the shrunk conversations")
    parser.add_argument("--service", action="append", choices=SERVICES, help="only this one; may be repeated")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--together", action="store_true", help="one run a service and seed, with --bug all")
    mode.add_argument("--sound", action="store_true", help="run with no bug, and print what Seam reports")
    mode.add_argument("--verify", action="store_true", help="only replay the bugs that have a `wrong` comment")
    own = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args = parser.parse_args(sys.argv[1:own])
    if (args.together or args.sound) and (not args.service or args.patterns != ["*"]):
        parser.error("--together and --sound take whole services: name them with --service")
    if args.together and not all(planted_bugs(args.build, service) for service in args.service):
        parser.error("--together needs services that have bugs")
    options = ["--time", args.time, *sys.argv[own + 1 :]]
    build = args.build.resolve()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    if args.together or args.sound:
        run = hunt_together if args.together else hunt_sound
        with ThreadPoolExecutor(args.jobs) as pool:
            runs = [pool.submit(run, build, s, seed, options, args.verbose) for s in args.service for seed in seeds]
        return 0 if all(done.result() for done in runs) else 1
    bugs = [  # each as it is with every seed
        variants
        for service in args.service or SERVICES
        for variants in zip(*(planted_bugs(build, service, seed) for seed in seeds))
        if any(fnmatch.fnmatch(variants[0].name, pattern) for pattern in args.patterns)
    ]
    if args.verify:
        shown = {b[0].name: shows(build, b[0], b[0].switch) for b in bugs if b[0].wrong}
        print("\n".join(f"{name:32} {'shows' if good else 'does not show'}" for name, good in shown.items()))
        return 0 if shown and all(shown.values()) else 1
    with ThreadPoolExecutor(args.jobs) as pool:
        hunts = [[pool.submit(hunt, build, bug, options) for bug in b] for b in bugs]
        verdicts = [report(b[0], [h.result() for h in hs], args.verbose) for b, hs in zip(bugs, hunts)]
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
