"""Compares Seam's labels, read from stdin, with those of Python's jsonschema.

Usage: peer.py REMOTES LEAST. It fails on a disagreement that has no known cause, and unless at
least LEAST labels agree.
"""
import collections
import json
import pathlib
import re
import sys
from fractions import Fraction

import jsonschema

VALID, UNKNOWN, LENIENT, INVALID = range(4)
AGREE, UNEXPLAINED = "agree", "UNEXPLAINED"
DRAFTS = {7: jsonschema.Draft7Validator, 2020: jsonschema.Draft202012Validator}

# To word an error about extra items, the peer sorts them, which raises if their types differ.
sys.modules[DRAFTS[2020].VALIDATORS["unevaluatedItems"].__module__].extras_msg = (
    lambda extras: ("", "")
)


class Offline(jsonschema.RefResolver):
    def resolve_remote(self, uri):
        raise LookupError(uri)


def exact_number(text):
    number = Fraction(text)
    return int(number) if number.denominator == 1 else number


def load_exactly(line):
    return json.loads(line, parse_float=exact_number)


def ecma_pattern(validator, pattern, instance, schema):
    pattern = re.sub(r"\$$", r"\\Z", pattern)
    if isinstance(instance, str) and not re.search(pattern, instance, re.ASCII):
        yield jsonschema.ValidationError(pattern)


def labeller(header, remotes, **keywords):
    draft = DRAFTS[header["draft"]]
    draft = jsonschema.validators.extend(draft, keywords) if keywords else draft
    schema = header["schema"]
    base = schema.get("$id", "") if isinstance(schema, dict) else ""

    def label(value):
        """True, False, or None when the peer itself fails."""
        try:
            return draft(schema, resolver=resolver).is_valid(value)
        except Exception:
            return None

    resolver = Offline(base, schema, store=remotes)
    return label


class Group:
    def __init__(self, line, remotes):
        header = json.loads(line)
        self.schema = header["schema"]
        self.label = labeller(header, remotes)
        self.with_exact_numbers = labeller(load_exactly(line), remotes)
        self.with_ecma_patterns = labeller(header, remotes, pattern=ecma_pattern)
        self.trusted = all(self.label(case["data"]) == case["valid"] for case in header["cases"])

    def compare(self, line):
        answer, verdict, value = json.loads(line)
        if not self.trusted:
            return "not compared: the peer fails the suite's own cases for the schema"
        label = self.label(value)
        if label == answer:
            return UNEXPLAINED if verdict == (INVALID if label else VALID) else AGREE
        if label and verdict == INVALID:
            return UNEXPLAINED
        if self.with_exact_numbers(load_exactly(line)[2]) == answer:
            return "differ: the peer agrees once it reads numbers exactly"
        if self.with_ecma_patterns(value) == answer:
            return "differ: the peer agrees once $, \\d and \\w are ECMA-262's"
        return UNEXPLAINED


def main():
    folder = pathlib.Path(sys.argv[1])
    remotes = {
        f"http://localhost:1234/{path.relative_to(folder)}": json.loads(path.read_bytes())
        for path in folder.rglob("*.json")
    }
    counts = collections.Counter()
    valid = 0
    for line in sys.stdin.buffer:
        if line.startswith(b"{"):
            group = Group(line, remotes)
            continue
        outcome = group.compare(line)
        counts[outcome] += 1
        valid += outcome == AGREE and line.startswith(b"[true")
        if outcome == UNEXPLAINED and counts[outcome] <= 40:
            print(json.dumps(group.schema), line)
    for outcome, count in counts.most_common():
        print(f"{count:7} {outcome}" + (f" ({valid} of them valid)" if outcome == AGREE else ""))
    return counts[UNEXPLAINED] > 0 or counts[AGREE] < int(sys.argv[2])


if __name__ == "__main__":
    sys.exit(main())
