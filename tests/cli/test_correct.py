"""Correct servers on the official library raise no alarm, over any link."""

import unittest

from support import SeamTest, calc, ipc

LINKS = (("{socket}",), ("--fd", "{fd}"), ("--port", "{port}"), ("--stdio",))


class Correct(SeamTest):
    def assert_clean(self, target, first_runs):
        """The first link gets a long search, and the others go on from its corpus."""
        for seed, link in enumerate(LINKS):
            with self.subTest(link):
                runs = len(self.corpus()) + 500 if seed else first_runs
                summary = self.search(*target(link=link), runs=runs, seed=seed)
                self.assertEqual(summary["findings"], [])
                self.assertEqual(summary["warnings"], [])
                self.assertGreater(len(summary["methods"]), 10)
                self.assertEqual([m["name"] for m in summary["methods"] if not m["accepted"]], [])

    def test_the_example_gives_no_finding_and_every_method_succeeds(self):
        self.assert_clean(ipc, first_runs=8000)

    def test_the_calculator_gives_no_finding_and_every_method_succeeds(self):
        self.assert_clean(calc, first_runs=3000)


if __name__ == "__main__":
    unittest.main()
