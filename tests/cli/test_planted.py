"""The bugs that are planted in the examples."""

import json
import unittest

from support import BUILD, SeamTest, ipc

from planted import planted_bugs

BUGS = {bug.name: bug for bug in planted_bugs(BUILD)}


class Planted(SeamTest):
    def test_each_conversation_fails_its_check_with_the_bug_and_passes_without(self):
        self.assertGreaterEqual(len(BUGS), 8)
        for bug in BUGS.values():
            with self.subTest(bug.name):
                done = self.seam("replay", "--json", bug.path, *bug.target, status=1)
                findings = json.loads(done.stdout)["findings"]
                self.assertEqual([finding["check"] for finding in findings], [bug.check])
                self.seam("replay", bug.path, *bug.correct)

    def test_the_search_finds_bugs_and_shrinks_them_to_their_known_minimum(self):
        for name in ("magic-number", "magic-string", "double-redeem", "orphan-child", "leak"):
            bug = BUGS[f"ipc/{name}"]
            with self.subTest(name):
                self.out = self.folder / name
                summary = self.search("--first", "--out", name, *ipc(name), runs=60000, status=1)
                (finding,) = summary["findings"]
                self.assertEqual(finding["check"], bug.check)
                self.assertFalse(finding["flaky"])
                self.assertEqual(finding["steps"], len(self.steps_of(finding)))
                self.assertLessEqual(finding["steps"], bug.steps)

    def test_several_bugs_at_once_are_each_reported_once(self):
        bugs = ("forward-loop", "enum-range", "use-after-close", "union-tag")
        findings = self.search("--timeout", "1s", *ipc(*bugs), runs=4000, status=1)["findings"]
        # A circle of accounts makes two loops endless: one follows it, and one checks a new link.
        hangs = [f for f in findings if f["check"] == "hang"]
        checking = [f for f in hangs if "Account.forwardTo" in f["message"]]
        self.assertEqual(len(hangs) - len(checking), 1)
        self.assertLessEqual(len(checking), 1)
        self.assertEqual([f["check"] for f in findings if f not in hangs], ["crash"] * 3)
        self.assertEqual(len(list((self.out / "findings").iterdir())), len(findings))
        for bug in bugs:
            with self.subTest(bug):
                words = ("replay", "--json", "--timeout", "1s", "seam-out/findings", *ipc(bug))
                replayed = json.loads(self.seam(*words, status=1).stdout)["findings"]
                self.assertEqual(len(replayed), len(hangs) if bug == "forward-loop" else 1)


if __name__ == "__main__":
    unittest.main()
