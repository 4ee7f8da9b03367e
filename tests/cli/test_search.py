"""The search on stateful services."""

import json
import sys
import unittest

import lending
import toolbox
from support import SeamTest, ipc


class Wallet(SeamTest):
    def test_a_call_that_is_accepted_with_an_empty_list_is_not_yet_taken_to_work(self):
        """Batch.add() needs no funds, but leaves nothing to commit. One more call before it is all that it takes."""
        for seed in range(3):
            methods = self.search("--out", f"out-{seed}", *ipc(), runs=1600, seed=seed)["methods"]
            self.assertIn("Batch.commit", [method["name"] for method in methods if method["accepted"]])


class Lending(SeamTest):
    """Its names give little away, and there is no coverage to go by."""

    def target(self, *words):
        self.write("lending.json", json.dumps(lending.document()))
        return ("--valid-only", "--openrpc", "lending.json", "--", sys.executable, "-BS", lending.__file__, *words)

    def test_every_method_soon_succeeds_and_goes_on_succeeding(self):
        methods = self.search(*self.target(), runs=1200)["methods"]
        self.assertEqual([method["name"] for method in methods if method["accepted"] < 20], [])
        (enrol,) = [method for method in methods if method["name"] == "enrol"]
        self.assertGreater(enrol["accepted"], 5 * lending.ROOM)

    def test_a_fault_behind_six_calls_on_two_objects_is_found_and_shrunk(self):
        for seed in (1, 2):
            words = ("--first", "--out", f"out-{seed}", *self.target("faulty"))
            (finding,) = self.search(*words, runs=8000, seed=seed, status=1)["findings"]
            self.assertEqual(finding["steps"], 6, finding["conversation"])

    def test_an_odd_value_in_a_unique_field_reaches_later_calls(self):
        (finding,) = self.search("--first", *self.target("narrow"), runs=1500, status=1)["findings"]
        self.assertIn('address: "a" * 40', finding["conversation"])


class Access(SeamTest):
    def counts(self, name, what, runs, *words):
        target = ("--valid-only", "--mcp", "--", sys.executable, "-BS", toolbox.__file__, name)
        methods = self.search(*words, *target, runs=runs)["methods"]
        return {method["name"]: method[what] for method in methods}

    def test_each_method_has_one_call_before_any_has_more(self):
        once = dict.fromkeys(toolbox.many(), 1)
        self.assertEqual(self.counts("many", "calls", len(once)), once)

    def test_a_saved_corpus_waits_for_that(self):
        for n in range(40):
            self.conversation(f"seam-out/corpus/{n}.seam", f'root.query_0(word: "{n}") * 2')
        once = dict.fromkeys(toolbox.many(), 1)
        self.assertEqual(self.counts("many", "calls", len(once)), once)

    def test_a_typical_call_has_every_list_filled(self):
        once = dict.fromkeys(toolbox.nested(), 1)
        self.assertEqual(self.counts("nested", "accepted", len(once)), once)

    def test_ids_come_from_what_replies_have_and_not_from_what_they_might(self):
        self.assertEqual(self.counts("lacking", "accepted", 4), {"check": 1, "mute": 1, "issue": 2, "redeem": 1})

    def test_a_taken_name_is_changed_and_fields_that_clash_are_left_out(self):
        accepted = self.counts("named", "accepted", 40)
        self.assertEqual([name for name in ("make_binder", "rename", "excerpt") if not accepted[name]], [])

    def test_a_name_that_one_call_gave_is_used_by_the_next(self):
        self.assertGreater(self.counts("named", "accepted", 350)["list_binder"], 10)


if __name__ == "__main__":
    unittest.main()
