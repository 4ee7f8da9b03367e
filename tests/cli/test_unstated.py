"""The search gets past what a schema leaves unstated: forms that only prose gives, and hidden limits."""

import unittest
import zlib

from test_operands import INTEGER, TEXT
from test_used_targets import Served

# Like a parser in a library, this shows no comparison and no literal that would help.
OPAQUE = """
    import zlib

    def check(text, checksum, refusal="not understood"):
        if zlib.crc32(text.encode("utf-8", "replace")) != checksum:
            raise ValueError(refusal)
"""


def must_be(**texts):
    return "; ".join(f"check({name}, {zlib.crc32(text.encode())})" for name, text in texts.items())


class Examples(Served):
    def gets_past(self, body, params, description=""):
        code = OPAQUE + f"\n    def plan({', '.join(params)}):\n        {body}; {{}}['reached']\n"
        return self.failure(code, {"plan": params}, 30, description=description)

    def test_in_the_description_of_a_field(self):
        when = {**TEXT, "description": "When to run (cron), e.g. */5 * * * *."}
        self.assertEqual(self.gets_past(must_be(when="*/5 * * * *"), {"when": when}), ['root.plan(when: "*/5 * * * *")'])

    def test_in_the_examples_of_a_field(self):
        self.gets_past(must_be(zone="Asia/Tokyo"), {"zone": {**TEXT, "examples": ["Asia/Tokyo"]}})

    def test_in_a_docstring_for_two_fields_that_get_one_refusal(self):
        description = "Plans a trip.\n\nArgs:\n  start: such as 'LHR T5'\n  end: such as 'JFK T4'"
        self.gets_past(must_be(start="LHR T5", end="JFK T4"), {"start": TEXT, "end": TEXT}, description)

    def test_in_a_refusal(self):
        self.gets_past(f"check(dose, {zlib.crc32(b'2.5 mg/kg')}, 'Write it like this: 2.5 mg/kg.')", {"dose": TEXT})

    def test_a_pattern_for_a_date_gets_a_real_one_at_once(self):
        code = """
            def book(day):
                datetime.date.fromisoformat(day) and {}["reached"]
        """
        day = {**TEXT, "pattern": r"^\d{4}-\d{2}-\d{2}$"}
        self.assertEqual(self.failure(code, {"book": {"day": day}}, 1), ['root.book(day: "2000-01-01")'])

    def test_stray_spaces(self):
        code = """
            def hire(name):
                return {"initials": [word[0] for word in name.strip().split(" ") if name.strip()]}
        """
        self.assertEqual(self.failure(code, {"hire": {"name": TEXT}}, 12), ['root.hire(name: "a  a")'])


class Limits(Served):
    """Without coverage, so that no comparison shows the limit."""

    def test_the_last_number_that_is_accepted(self):
        code = """
            def seat(row):
                if not 0 <= row <= 61 * 59:
                    raise ValueError("no such row")
                return {"price": list(range(61 * 59))[row]}
        """
        self.assertEqual(self.failure(code, {"seat": {"row": INTEGER}}, 150, "--no-coverage"), ["root.seat(row: 3599)"])

    def test_a_later_call_meets_the_number_at_its_limit(self):
        code = """
            def sell(row):
                if not 0 <= row <= 61 * 59:
                    raise ValueError("no such row")
                return make("ticket", row=row)

            def price(ticket_id):
                return {"price": list(range(61 * 59))[find("ticket", ticket_id)["row"]]}
        """
        steps = self.failure(code, {"sell": {"row": INTEGER}, "price": {"ticket_id": TEXT}}, 200, "--no-coverage")
        self.assertEqual(steps, ["$1 = root.sell(row: 3599)", "root.price(ticket_id: $1.id)"])

    def test_two_numbers_in_a_text_both_at_their_limits(self):
        code = """
            def crate(size):
                parts = size.split("x")
                if len(parts) != 2 or not all(part.isascii() and part.isdigit() and len(part) < 9 for part in parts):
                    raise ValueError("not understood")
                width, height = map(int, parts)
                if width > 19 * 23 or height > 17 * 13:
                    raise ValueError("too large")
                return {"price": list(range(19 * 23 + 17 * 13))[width + height]}
        """
        size = {**TEXT, "description": 'In centimetres, such as "30x20"'}
        self.assertEqual(self.failure(code, {"crate": {"size": size}}, 200, "--no-coverage"),
                         ['root.crate(size: "437x221")'])  # fmt: skip

    def test_a_decimal_number_in_a_text(self):
        code = """
            import re

            def brine(salt):
                if not re.fullmatch(r"[0-9]{1,2}([.][0-9])?%", salt) or float(salt[:-1]) > 13 * 2:
                    raise ValueError("it does not dissolve")
                return {"days": list(range(13 * 2))[int(float(salt[:-1]))]}
        """
        salt = {**TEXT, "description": "For example: 3.5%"}
        self.assertEqual(self.failure(code, {"brine": {"salt": salt}}, 100, "--no-coverage"), ['root.brine(salt: "26%")'])


if __name__ == "__main__":
    unittest.main()
