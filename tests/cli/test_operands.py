"""The search reaches what lies behind comparisons and histories in a Python server, and uses the
literals of its files when it cannot see inside."""

import json
import sys
import textwrap
import unittest

from support import SeamTest

TEXT, INTEGER, NUMBER, FLAG = ({"type": kind} for kind in ("string", "integer", "number", "boolean"))
SERVER = """import json, sys
import methods

for line in sys.stdin:
    request = json.loads(line)
    try:
        reply = {"result": getattr(methods, request["method"])(**request["params"])}
    except Exception as error:
        reply = {"error": {"code": 1 if isinstance(error, ValueError) else -32603, "message": str(error)}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""
PRELUDE = """import re

def number(text):
    if not re.fullmatch("[0-9]{1,9}", text):
        raise ValueError("no number")
    return int(text)
"""


class Operands(SeamTest):
    def reaches(self, code, methods, runs, *flags, check="result-schema"):
        """The steps by which the search gets to `found()`, which stands for a bad result."""
        result = {"type": ["object", "null"], "properties": {"id": TEXT}}
        listed = [
            {"name": name, "paramStructure": "by-name", "result": {"name": "result", "schema": result},
             "params": [{"name": key, "required": True, "schema": schema} for key, schema in params.items()]}
            for name, params in methods.items()
        ]  # fmt: skip
        self.write("api.json", json.dumps({"openrpc": "1.3.2", "info": {"title": "T", "version": "1"}, "methods": listed}))
        self.write("server.py", SERVER)
        self.write("methods.py", PRELUDE + textwrap.dedent(code).replace("found()", "return 'found'"))
        target = ("--openrpc", "api.json", "--", sys.executable, "-B", "server.py")
        (finding,) = self.search("--first", "--valid-only", *flags, *target, runs=runs, status=1)["findings"]
        self.assertEqual(finding["check"], check)
        return self.steps_of(finding)

    def condition(self, test, runs=400, flags=(), **params):
        self.reaches(f"def act({', '.join(params)}):\n    if {test}:\n        found()", {"act": params}, runs, *flags)

    def test_a_word_that_is_trimmed_and_in_another_case(self):
        self.condition("mode.strip().upper() == 'QUARANTINE'", mode=TEXT)

    def test_a_prefix_a_suffix_a_part_and_a_length_at_once(self):
        self.condition("s.startswith('tmp/') and s.endswith('.bak') and '~~' in s and len(s) == 41", s=TEXT)

    def test_a_pattern_and_the_word_and_number_in_its_groups(self):
        self.condition(r"(m := re.fullmatch(r'([A-Z]{3})-(\d{4})', s)) and m[1] == 'QRX' and int(m[2]) == 7351", s=TEXT)

    def test_one_of_the_parts_of_a_text(self):
        self.condition("len(p := s.split('.')) == 4 and p[3] == 'nightly'", s=TEXT)

    def test_a_number_that_is_parsed_and_scaled(self):
        self.condition("number(minutes) * 60 == 442_020", minutes=TEXT)

    def test_a_decimal_number_in_a_text_beside_a_limit_that_cannot_be_met(self):
        test = r"(m := re.fullmatch(r'(\d\.\d+):(\d)', s)) and (float(m[1]) * 8 == 65 or float(m[1]) * 7 == 1000)"
        self.condition(test, s={**TEXT, "examples": ["2.39:1"]})

    def test_the_hundreds_of_a_number(self):
        self.condition("(p := divmod(number(code), 100))[1] == 37 and p[0] == 613", code=TEXT)

    def test_a_digest_that_is_compared_as_text_is_repaired(self):
        test = "digest == format(__import__('zlib').crc32(s.encode()), '08x') and s.startswith('quarantine')"
        self.condition(test, s=TEXT, digest=TEXT)

    def test_a_number_that_follows_from_a_reply(self):
        code = """
            import secrets
            nonces = []
            def begin():
                nonces.append(secrets.randbelow(2**40))
                return {"nonce": nonces[-1]}
            def answer(nonce):
                if nonces and nonce == nonces[-1] + 7351:
                    found()
        """
        self.assertIn("+ 7351", self.reaches(code, {"begin": {}, "answer": {"nonce": INTEGER}}, 600)[-1])

    def test_a_narrow_range_of_reals(self):
        self.condition("731.25 < price * 2 < 731.5", price=NUMBER)

    def test_conditions_that_are_joined_without_a_branch(self):
        self.condition("all([a == 'parquet', b == 7351, c])", runs=3000, a=TEXT, b=INTEGER, c=FLAG)

    def test_a_word_after_a_mark_that_counts_only_with_one_first_word(self):
        code = """
            def act(s):
                kind, _, part = s.partition("/")
                if kind not in ("amber", "birch", "cedar"):
                    raise ValueError("no such kind")
                if part == "seasoned":
                    return {"amber": None, "birch": "found", "cedar": None}[kind]
        """
        self.reaches(code, {"act": {"s": TEXT}}, 120)

    def test_a_gap_between_the_ranges_of_a_table(self):
        code = """
            def act(s):
                n = number(s)
                for low, high in ((0, 1310), (1311, 2741), (2742, 5212), (5214, 7730), (7731, 10**9)):
                    if low <= n <= high:
                        return None
                found()
        """
        self.reaches(code, {"act": {"s": TEXT}}, 300)

    def test_a_product_of_two_numbers_in_one_text(self):
        self.condition("len(p := s.split('*')) == 2 and number(p[0]) * number(p[1]) == 7351", runs=300, s=TEXT)

    def test_a_mode_that_no_condition_looks_at_behind_several_that_do(self):
        code = """
            def act(a, b, c, mode):
                if a == 7351:
                    if b == "parquet":
                        if c == 912:
                            return [None, None, None, None, "found", None][ord(mode) - ord("p")]
        """
        modes = {"enum": list("pqrstu")}
        self.reaches(code, {"act": {"a": INTEGER, "b": TEXT, "c": INTEGER, "mode": modes}}, 250)

    def test_a_removal_in_the_middle_of_a_history(self):
        code = """
            import random
            things, ids = {}, random.Random(1)  # or else the seed would not repeat the search
            def make(kind, **fields):
                things[key := ids.randbytes(6).hex()] = {"kind": kind, **fields}
                return {"id": key}
            def get(key, kind):
                if key not in things or things[key]["kind"] != kind:
                    raise ValueError("no such thing")
                return things[key]
            def addShelf():
                return make("shelf", lent=0)
            def addLoan(shelfId):
                if "reply" in get(shelfId, "shelf"):
                    raise ValueError("it is scrapped")
                things[shelfId]["lent"] += 1
                return make("loan", shelf=shelfId, out=True)
            def addNote(loanId):
                if not get(loanId, "loan")["out"]:
                    raise ValueError("it is back")
                return make("note", loan=loanId)
            def bringBack(loanId):
                if get(loanId, "loan")["out"]:
                    things[things[loanId]["shelf"]]["lent"] -= 1
                things[loanId]["out"] = False
            def scrap(shelfId):
                if get(shelfId, "shelf")["lent"]:
                    raise ValueError("it is in use")
                things[shelfId]["reply"] = "found"
            def file(noteId):
                return things[things[get(noteId, "note")["loan"]]["shelf"]].get("reply")
        """
        shelf, loan, note = ({name: TEXT} for name in ("shelfId", "loanId", "noteId"))
        methods = {"addShelf": {}, "addLoan": shelf, "addNote": loan, "bringBack": loan, "scrap": shelf, "file": note}
        others = [f"ping{i}" for i in range(12)]
        code = textwrap.dedent(code) + "".join(f"def {name}(): pass\n" for name in others)
        self.assertEqual(len(self.reaches(code, methods | dict.fromkeys(others, {}), 600)), 6)

    def test_a_word_that_one_call_stores_and_a_cycle_that_is_gone_through_four_times(self):
        code = """
            boxes = {}
            def box(key):
                if key not in boxes:
                    raise ValueError("no such box")
                return boxes[key]
            def create(label):
                boxes[key := f"box-{len(boxes) + 1000}"] = {"label": label, "open": False, "uses": 0}
                return {"id": key}
            def lift(id):
                if box(id)["open"]:
                    raise ValueError("it is open")
                box(id)["open"] = True
            def lower(id):
                if not box(id)["open"]:
                    raise ValueError("it is shut")
                box(id).update(open=False, uses=box(id)["uses"] + 1)
                if box(id)["uses"] == 4 and box(id)["label"] == "fragile":
                    found()
        """
        steps = self.reaches(code, {"create": {"label": TEXT}, "lift": {"id": TEXT}, "lower": {"id": TEXT}}, 3000)
        self.assertGreaterEqual(len(steps), 9)

    def test_an_exception_is_confirmed_and_shrunk_with_few_starts(self):
        log = self.write("log/starts", "")
        code = f"""
            import secrets
            start = None
            def act(s):
                global start
                if not start:
                    with open({str(log)!r}, "a") as file:
                        print(start := secrets.token_hex(4), file=file)
                if s == "parquet":
                    return s[70]
        """
        flags = ("--allow-write", log.parent)
        self.assertEqual(len(self.reaches(code, {"act": {"s": TEXT}}, 100, *flags, check="internal-error")), 1)
        self.assertIn(len(log.read_text().split()), range(2, 6))

    def test_new_code_that_fails_only_while_the_server_is_empty(self):
        code = """
            calls = []
            def act(s):
                calls.append(s)
                if s == "parquet":
                    return {1: "found"}.get(len(calls))
        """
        self.reaches(code, {"act": {"s": TEXT}}, 1000)

    def test_an_id_that_shows_only_in_a_list_that_other_calls_must_fill(self):
        code = """
            import secrets
            carts, bills = {}, {}
            def openCart():
                carts[key := secrets.token_hex(6)] = []
                return {"id": key}
            def put(cartId):
                if cartId not in carts:
                    raise ValueError("no such cart")
                carts[cartId].append(1)
            def bill(cartId):
                if cartId not in carts:
                    raise ValueError("no such cart")
                bills[key := secrets.token_hex(6)] = lines = []
                for _ in carts[cartId]:
                    lines.append({"id": secrets.token_hex(6)})
                return {"id": key, "lines": lines}
            def strike(billId, lineId):
                if {"id": lineId} not in bills.get(billId, []):
                    raise ValueError("no such line")
                found()
        """
        cart = {"cartId": TEXT}
        methods = {"openCart": {}, "put": cart, "bill": cart, "strike": {"billId": TEXT, "lineId": TEXT}}
        self.assertEqual(len(self.reaches(code, methods, 250)), 4)

    def test_without_coverage_the_literals_of_an_imported_file_are_sent(self):
        self.condition("mode == 'quarantine'", runs=300, flags=["--no-coverage"], mode=TEXT)
        self.setUp()
        self.condition("size == 735_119", runs=300, flags=["--no-coverage"], size=INTEGER)


if __name__ == "__main__":
    unittest.main()
