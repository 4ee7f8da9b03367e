"""What the search learns from replies alone: where ids go, and what state an object is in."""

import os
import sys
import unittest
from typing import Any
from unittest import mock

import machines
from support import SeamTest


def machine(*words: str, ids: int = 1) -> tuple[object, ...]:
    return ("--mcp", "--", sys.executable, "-BS", machines.__file__, ids, *words)


class Machines(SeamTest):
    def setUp(self) -> None:
        super().setUp()
        # The experiments for laws wait for clocks, and have no part in this.
        patch = mock.patch.dict(os.environ, SEAM_STAGES_OFF="laws")
        patch.start()
        self.addCleanup(patch.stop)

    def reach_end(self, *words: str, runs: int, options: tuple[str, ...] = ()) -> dict[str, Any]:
        """The finding, which must also replay against other ids."""
        (finding,) = self.search("--first", "--valid-only", *options, *machine(*words), runs=runs, status=1)["findings"]
        self.seam("replay", self.out / finding["path"], *machine(*words, ids=2), status=1)
        return finding

    def test_ids_are_chained_though_no_name_tells_where_they_go(self) -> None:
        self.assertEqual(self.reach_end("chain", runs=4000)["steps"], 6)

    def test_values_are_derived_from_earlier_replies(self) -> None:
        conversation = self.reach_end("derived", runs=2000)["conversation"]
        for form in (r"aus\[5:\]", r"aus\|hex", r"aus \+ 1", r"aus~(0|-1)", r"aus\|length"):
            self.assertRegex(conversation, form)

    def test_a_workflow_is_climbed_by_the_members_of_an_enum(self) -> None:
        self.assertEqual(self.reach_end("workflow", "told", runs=2000)["steps"], 9)

    def test_a_workflow_is_climbed_though_only_another_method_shows_its_state(self) -> None:
        self.assertEqual(self.reach_end("workflow", "asked", runs=2000)["steps"], 9)

    def test_a_workflow_is_climbed_while_other_states_wait_to_be_confirmed(self) -> None:
        self.assertEqual(self.reach_end("crowded", runs=1300)["steps"], 9)

    def test_a_workflow_is_climbed_by_methods(self) -> None:
        self.assertEqual(self.reach_end("workflow", "tools", runs=3000)["steps"], 9)

    def test_a_counter_is_climbed_by_the_steps_that_moved_it(self) -> None:
        # Shrinking so long a conversation takes all the time that it gets, which is less in a timed run.
        self.assertGreater(self.reach_end("counter", runs=2000, options=("--time", "5m"))["steps"], 3 * 40)

    def test_ids_clocks_echoes_and_shared_counters_are_no_states(self) -> None:
        stages = self.search("--valid-only", *machine("noisy"), runs=3000)["stages"]
        (states,) = [stage for stage in stages if stage["name"] == "states"]
        # A number that is computed from an argument passes for a state, but only a few times.
        self.assertLessEqual(states["kept"], 6)
        self.assertIn(states["calls"], range(1, 1000))


if __name__ == "__main__":
    unittest.main()
