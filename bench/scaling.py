#!/usr/bin/env python3
"""The CPU time of a call and Seam's peak memory, with ten times the methods, corpus or run.

Methods and corpus grow on a server that does next to nothing, so that the cost is Seam's. The long
run is against the tracker, where the search has more to find.
"""

import argparse
import json
from pathlib import Path

from planted import SOURCE
from speed.runs import Run, parse_options, run_seam, scratch

METHODS = 30
# Beside what the search keeps by itself, which the larger corpus must also outweigh ten times.
SAVED = (100, 4000)
STRIDE = 1000003  # as in speed/wide_server.c


def method(number: int) -> dict[str, object]:
    """They come in threes, of which the first makes the id that the others take."""
    kind, verb = divmod(number, 3)
    key = f"item{kind}Id"
    params: dict[str, object] = {
        "room": {"type": "integer", "minimum": 0},
        "name": {"type": "string", "maxLength": 40},
        **({key: {"type": "string"}} if verb else {}),
    }
    return {
        "name": f"item{kind}.{('create', 'update', 'delete')[verb]}",
        "paramStructure": "by-name",
        "params": [{"name": name, "schema": schema} for name, schema in params.items()],
        "result": {
            "name": "result",
            "schema": {"type": "object", "properties": {} if verb else {key: {"type": "string"}}},
        },
    }


def wide_words(build: Path, folder: Path, methods: int, saved: int) -> list[str]:
    """Seam's options and command, for that many methods and saved conversations."""
    home = folder / f"{methods}-{saved}"
    (home / "corpus").mkdir(parents=True)
    info = {"title": "wide", "version": "1"}
    document = {"openrpc": "1.3.2", "info": info, "methods": [method(i) for i in range(methods)]}
    (home / "openrpc.json").write_text(json.dumps(document))
    for room in range(1, saved + 1):
        item = f"item{room % (methods // 3)}"
        (home / f"corpus/{room}.seam").write_text(
            f'seam 1\n$1 = root."{item}.create"(name: "a")\n'
            f'root."{item}.update"(room: {room * STRIDE}, {item}Id: $1.{item}Id)\n'
        )
    corpus = ["--corpus", str(home / "corpus")] if saved else []
    options = ["--openrpc", str(home / "openrpc.json"), "--valid-only", *corpus]  # it refuses nothing
    return [*options, "--", str(build / "bench/wide-server")]


def report(what: str, sizes: tuple[int, int], small: Run, large: Run) -> None:
    def figures(size: int, run: Run) -> str:
        return (
            f"{size:5,}: {1e6 / run.rate:5.1f} us a call ({1e6 * run.own / run.calls:4.1f} in Seam), "
            f"{run.peak / 1e6:5.1f} MB"
        )

    print(
        f"  {what:8}{figures(sizes[0], small)}  {figures(sizes[1], large)}   "
        f"ratio {small.rate / large.rate:.2f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    options = parse_options(parser, 4, "the length of each run but the long one")
    build, seconds = options.build, options.seconds
    print("Ten times as much (goal: a call costs at most 1.2 times, in under 200 MB):", flush=True)
    with scratch() as folder:

        def run_wide(methods: int, saved: int) -> Run:
            return run_seam(build, wide_words(build, Path(folder), methods, saved), seconds)

        counts = (METHODS, 10 * METHODS)
        report("methods", counts, *(run_wide(count, 0) for count in counts))
        small, large = (run_wide(METHODS, saved) for saved in SAVED)
        report("corpus", (small.corpus, large.corpus), small, large)
    tracker = "bench/services/tracker"
    words = ["--config", str(SOURCE / tracker / "seam.lua"), "--"]
    words += [str(build / tracker / "tracker-server"), "--seed", "1"]
    lengths = (seconds, 10 * seconds)
    report("seconds", lengths, *(run_seam(build, words, length) for length in lengths))


if __name__ == "__main__":
    main()
