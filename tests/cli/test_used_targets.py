"""A server keeps what earlier conversations left in it. The search and the shrinker get past that,
and get the objects that a call needs."""

import json
import sys
import textwrap
import unittest

from support import SeamTest, steps_in
from test_operands import INTEGER, SERVER, TEXT

DATE = {"type": "string", "format": "date"}
PRELUDE = """import datetime, secrets
tables = {}

def make(kind, **fields):
    row = {"id": secrets.token_hex(6), **fields}
    tables.setdefault(kind, {})[row["id"]] = row
    return row

def rows(kind):
    return list(tables.get(kind, {}).values())

def find(kind, key):
    if key not in tables.get(kind, {}):
        raise ValueError("no such " + kind)
    return tables[kind][key]
"""


class Served(SeamTest):
    def serve(self, code, methods, description=""):
        """The words that name the target. A parameter whose name ends in "?" is optional."""
        result = {"type": ["object", "null"], "properties": {"id": TEXT}}
        listed = [
            {"name": name, "description": description, "paramStructure": "by-name",
             "result": {"name": "result", "schema": result},
             "params": [{"name": key.rstrip("?"), "required": key[-1] != "?", "schema": schema}
                        for key, schema in params.items()]}
            for name, params in methods.items()
        ]  # fmt: skip
        self.write("api.json", json.dumps({"openrpc": "1.3.2", "info": {"title": "T", "version": "1"}, "methods": listed}))
        self.write("server.py", SERVER)
        self.write("methods.py", PRELUDE + textwrap.dedent(code))
        return "--valid-only", "--openrpc", "api.json", "--", sys.executable, "-B", "server.py"

    def failure(self, code, methods, runs, *flags, description=""):
        target = self.serve(code, methods, description)
        (finding,) = self.search("--first", *flags, *target, runs=runs, status=1)["findings"]
        self.assertEqual(finding["check"], "internal-error")
        return self.steps_of(finding)


class UsedTargets(Served):
    def test_a_date_is_put_between_those_that_it_is_compared_with(self):
        code = """
            def extend(until):
                if datetime.date(2113, 5, 7) <= datetime.date.fromisoformat(until) < datetime.date(2113, 6, 1):
                    return {}["reached"]
        """
        self.assertEqual(self.failure(code, {"extend": {"until": DATE}}, 60), ['root.extend(until: "2113-05-07")'])

    def test_a_date_is_put_before_one_in_a_round_year(self):
        code = """
            def extend(until):
                day, limit = datetime.date.fromisoformat(until), datetime.date(1400, 5, 7)
                if day < limit:
                    return {"share": 100 // ((limit - day).days - 365)}
        """
        self.assertEqual(self.failure(code, {"extend": {"until": DATE}}, 60), ['root.extend(until: "1399-05-07")'])

    def test_a_long_history_shrinks_though_its_replays_would_spoil_each_other(self):
        """After one that leaves an open till, no other fails until a restart."""
        code = """
            def open_till(float):
                return make("till", float=float)

            def close_till(till_id):
                find("till", till_id)["closed"] = True

            def audit():
                if not all("closed" in till for till in rows("till")):
                    raise ValueError("a till is open")
                return {"shares": [100 // till["float"] for till in rows("till")]}
        """
        methods = {"open_till": {"float": INTEGER}, "close_till": {"till_id": TEXT}, "audit": {}}
        tills = [f"${n} = root.open_till(float: {n - 70})\nroot.close_till(till_id: ${n}.id)" for n in range(1, 152)]
        path = self.conversation("long.seam", *tills, "root.audit()")
        done = self.seam("shrink", path, *self.serve(code, methods), status=1)
        self.assertEqual(steps_in(done.stdout),
                         ["$1 = root.open_till(float: 0)", "root.close_till(till_id: $1.id)", "root.audit()"])  # fmt: skip

    def test_dates_that_are_taken_move_together(self):
        code = """
            def reserve(arrival, departure):
                if not 0 <= (datetime.date.fromisoformat(departure) - datetime.date.fromisoformat(arrival)).days < 5:
                    raise ValueError("too long or too short")
                if any(arrival <= row["departure"] and row["arrival"] <= departure for row in rows("stay")):
                    raise ValueError("taken")
                return make("stay", arrival=arrival, departure=departure)

            def order(stay_id, dish):
                if find("stay", stay_id) and dish == "marmalade":
                    return {}[dish]
        """
        methods = {"reserve": {"arrival": DATE, "departure": DATE}, "order": {"stay_id": TEXT, "dish": TEXT}}
        self.assertEqual(len(self.failure(code, methods, 150)), 2)

    def test_a_word_of_a_table_in_a_text_that_was_left_out(self):
        code = """
            FLOORS = {"xray": 1, "quarantine": 0}

            def visit(reason=""):
                return {"share": next((1 / floor for word, floor in FLOORS.items() if word in reason), 0)}
        """
        self.assertEqual(self.failure(code, {"visit": {"reason?": {**TEXT, "default": ""}}}, 40),
                         ['root.visit(reason: "quarantine")'])  # fmt: skip

    def test_an_optional_text_that_no_two_objects_share(self):
        code = """
            def add_pet(tag=""):
                if tag and any(row["tag"] == tag for row in rows("pet")):
                    raise ValueError("taken")
                return make("pet", tag=tag)

            def travel(pet_id, to):
                if find("pet", pet_id)["tag"] and to == "archipelago":
                    return {}[to]
        """
        tag = {"type": "string", "pattern": "^([0-9]{12})?$"}
        steps = self.failure(code, {"add_pet": {"tag?": tag}, "travel": {"pet_id": TEXT, "to": TEXT}}, 150)
        self.assertEqual(len(steps), 2)

    def test_an_id_comes_from_the_maker_of_its_kind(self):
        code = """
            def add_shelf():
                return make("shelf")

            def add_book(shelf_id):
                return make("book", shelf=find("shelf", shelf_id)["id"])

            def lend(book_id):
                find("book", book_id)["borrower"]
        """
        methods = {"add_shelf": {}, "add_book": {"shelf_id": TEXT}, "lend": {"book_id": TEXT}}
        self.assertEqual(len(self.failure(code, methods, runs=len(methods))), 3)

    def test_each_of_two_ids_comes_from_its_own_maker(self):
        code = """
            def add_book():
                return make("book")

            def add_reader():
                return make("reader")

            def lend(book_id, reader_id):
                find("book", book_id) and find("reader", reader_id)["loans"]
        """
        methods = {"add_book": {}, "add_reader": {}, "lend": {"book_id": TEXT, "reader_id": TEXT}}
        self.assertEqual(len(self.failure(code, methods, runs=len(methods))), 3)

    def test_a_call_gets_the_calls_that_it_needs_but_does_not_name(self):
        code = """
            stock = []

            def order():
                if not stock:
                    raise ValueError("sold out")
                stock.clear()
                return make("order")

            def cancel(order_id):
                find("order", order_id)

            def deliver():
                stock.append(1)
        """
        methods = {"deliver": {}, "order": {}, "cancel": {"order_id": TEXT}}
        summary = self.search(*self.serve(code, methods), runs=400)
        (kept,) = [stage["kept"] for stage in summary["stages"] if stage["name"] == "lead-ups"]
        self.assertEqual(kept, 1)
        cancel = summary["methods"][2]
        self.assertGreater(cancel["accepted"], cancel["calls"] / 5)

    def test_a_text_that_is_taken_only_once_is_renewed_however_late_it_shows(self):
        code = """
            def add_bike(frame=""):
                if frame and not (frame.startswith("WTU-2019-") and frame[9:].isdigit()):
                    raise ValueError("a frame number looks like WTU-2019-1234")
                if frame and any(row["frame"] == frame for row in rows("bike")):
                    raise ValueError("taken")
                print(frame, file=open(sys.argv[1], "a"))
                return make("bike", frame=frame)
        """
        frames = self.write("log/frames", "")
        target = self.serve("import sys\n" + textwrap.dedent(code), {"add_bike": {"frame?": TEXT}})
        self.search("--allow-write", frames.parent, "--no-coverage", *target, frames, runs=600)
        self.assertGreater(len({line for line in frames.read_text().split() if len(line) == 13}), 30)

    def test_an_object_is_moved_to_a_second_one_between_two_calls(self):
        code = """
            def add_shelf():
                return make("shelf", books=[])

            def add_book(shelf_id):
                book = make("book", shelf=find("shelf", shelf_id)["id"])
                find("shelf", shelf_id)["books"].append(book["id"])
                return book

            def move(book_id, shelf_id):
                book, shelf = find("book", book_id), find("shelf", shelf_id)
                if book["shelf"] == shelf_id:
                    raise ValueError("it is there")
                find("shelf", book["shelf"])["books"].remove(book_id)
                shelf["books"].append(book_id)
                book["shelf"] = shelf_id

            def add_order(book_id):
                return make("order", book=book_id, shelf=find("book", book_id)["shelf"])

            def fetch(order_id):
                order = find("order", order_id)
                return {"place": find("shelf", order["shelf"])["books"].count(order["book"]) ** -1}
        """
        methods = {"add_shelf": {}, "add_book": {"shelf_id": TEXT}, "move": {"book_id": TEXT, "shelf_id": TEXT},
                   "add_order": {"book_id": TEXT}, "fetch": {"order_id": TEXT}}  # fmt: skip
        self.assertEqual(len(self.failure(code, methods, 400)), 6)

    def test_the_end_of_the_calendar_with_an_amount(self):
        code = """
            def due(start, days):
                day = datetime.date.fromisoformat(start)
                return {"due": str(day + datetime.timedelta(days=days - 1))}
        """
        days = {"type": "integer", "minimum": 1, "maximum": 30}
        self.assertEqual(self.failure(code, {"due": {"start": DATE, "days": days}}, 30),
                         ['root.due(start: "9999-12-31", days: 2)'])  # fmt: skip

    def shrunk(self, code, methods, steps):
        seed = self.write("seeds/long.seam", "seam 1\n" + textwrap.dedent(steps).lstrip())
        (finding,) = self.search("--first", "--corpus", seed.parent, *self.serve(code, methods), runs=1, status=1)["findings"]
        return self.steps_of(finding)

    def test_a_step_that_only_hands_on_an_id_is_dropped(self):
        code = """
            def add_book():
                return {"id": "other", "key": make("book")["id"]}

            def add_loan(book_id):
                return make("loan", book=find("book", book_id)["id"])

            def bind(book_id):
                find("book", book_id)["bound"] = True

            def weigh(book_id):
                return {"grams": 1 / 0 if "bound" in find("book", book_id) else 1}
        """
        methods = {"add_book": {}, **{name: {"book_id": TEXT} for name in ("add_loan", "bind", "weigh")}}
        steps = """
            $1 = root.add_book()
            $2 = root.add_loan(book_id: $1.key)
            root.bind(book_id: $2.book)
            root.weigh(book_id: $1.key)
        """
        self.assertEqual(len(self.shrunk(code, methods, steps)), 3)

    def test_a_list_that_only_hands_on_an_id_is_dropped(self):
        code = """
            def add_book():
                key = secrets.token_hex(2)
                tables.setdefault("book", {})[key] = {}
                return {"key": key}

            def books():
                return {"books": [{"key": key} for key in tables.get("book", {})]}

            def weigh(book_id):
                find("book", book_id)["grams"]
        """
        methods = {"add_book": {}, "books": {}, "weigh": {"book_id": TEXT}}
        steps = "root.add_book()\n$1 = root.books()\nroot.weigh(book_id: $1.books[0].key)\n"
        self.assertEqual(self.shrunk(code, methods, steps), ["$1 = root.add_book()", "root.weigh(book_id: $1.key)"])

    def test_a_long_history_is_cut_to_the_maker_of_a_listed_object(self):
        code = """
            def add_book(pages):
                return make("book", pages=pages)

            def books():
                return {"books": [{"isbn": row["id"]} for row in rows("book")]}

            def weigh(book_id):
                return {"grams": 1 / (find("book", book_id)["pages"] != 77)}
        """
        methods = {"add_book": {"pages": {"type": "integer"}}, "books": {}, "weigh": {"book_id": TEXT}}
        steps = "".join(f"root.add_book(pages: {pages})\n" for pages in range(70, 170))
        steps += "$1 = root.books()\nroot.weigh(book_id: $1.books[7].isbn)\n"
        self.assertEqual(self.shrunk(code, methods, steps), ["$1 = root.add_book(pages: 77)", "root.weigh(book_id: $1.id)"])

    def test_a_read_that_has_crashed_breaks_no_law(self):
        code = """
            def add_book(title):
                return make("book", title=title)

            def hide(book_id, how):
                find("book", book_id)["hidden"] = how
                return {}

            def books():
                return {"books": rows("book")}

            def book(book_id):
                if find("book", book_id)["hidden"] == "refuse":
                    raise ValueError("no such book")
                return {}["crash"]
        """
        methods = {"add_book": {"title": TEXT}, "hide": {"book_id": TEXT, "how": TEXT}, "books": {}, "book": {"book_id": TEXT}}
        _, *target = self.serve(code, methods)
        for how, checks in (("refuse", ["inconsistent"]), ("crash", ["internal-error"])):
            path = self.write("law.seam", textwrap.dedent(f"""\
                seam 1
                $1 = root.add_book(title: "zqmusaa")
                $2 = root.hide(book_id: $1.id, how: "{how}")
                $3 = root.books()
                $4 = root.book(book_id: $1.id)
                expect views-agree(write: $2, item: $4, view: $3, hides: "zqmusaa")
            """))  # fmt: skip
            done = self.seam("replay", "--json", path, *target, status=1)
            self.assertEqual([finding["check"] for finding in json.loads(done.stdout)["findings"]], checks)

    def test_a_step_is_dropped_although_a_used_target_seems_to_need_it(self):
        code = """
            calls = []

            def join():
                calls.append(1)

            def ping():
                pass

            def pair():
                return {"odd": 1 / (len(calls) not in (1, 2))}
        """
        steps = "root.ping()\nroot.join()\nroot.ping()\nroot.pair()\n"
        self.assertEqual(self.shrunk(code, {"join": {}, "ping": {}, "pair": {}}, steps), ["root.join()", "root.pair()"])


if __name__ == "__main__":
    unittest.main()
