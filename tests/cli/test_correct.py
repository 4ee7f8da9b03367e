"""Correct servers on the official library raise no alarm, over any link."""

import unittest

from support import SeamTest, calc, ipc

LINKS = (("{socket}",), ("--fd", "{fd}"), ("--port", "{port}"), ("--stdio",))


class Correct(SeamTest):
    def assert_clean(self, target):
        for seed, link in enumerate(LINKS):
            with self.subTest(link):
                summary = self.search("--out", seed, *target(link=link), runs=2000, seed=seed)
                self.assertEqual(summary["findings"], [])
                self.assertEqual(summary["warnings"], [])
                self.assertGreater(len(summary["methods"]), 10)
                self.assertEqual([m["name"] for m in summary["methods"] if not m["accepted"]], [])

    def test_the_example_gives_no_finding_and_every_method_succeeds(self):
        self.assert_clean(ipc)

    def test_the_calculator_gives_no_finding_and_every_method_succeeds(self):
        self.assert_clean(calc)


if __name__ == "__main__":
    unittest.main()
