"""The bugs that are planted in the IPC example and in the benchmark's services."""

import json
import unittest

from support import BUILD, SeamTest, ipc

from planted import planted_bugs

BUGS = {bug.name: bug for bug in planted_bugs(BUILD)}


class Planted(SeamTest):
    def assert_each_fails_only_with_its_bug(self, bugs):
        for bug in bugs:
            with self.subTest(bug.name, seed=bug.seed):
                path = bug.write_conversation(self.folder)
                done = self.seam("replay", "--json", path, *bug.target, status=1)
                findings = json.loads(done.stdout)["findings"]
                self.assertEqual([finding["check"] for finding in findings], [bug.check])
                self.seam("replay", path, *bug.correct)

    def test_each_conversation_fails_its_check_with_the_bug_and_passes_without(self):
        self.assertGreaterEqual(len(BUGS), 8)
        self.assert_each_fails_only_with_its_bug(BUGS.values())

    def test_so_does_each_conversation_of_the_benchmarks_services(self):
        for service in ("depot", "tracker"):
            bugs = planted_bugs(BUILD, service, seed=2)
            self.assertGreaterEqual(len(bugs), 8)
            self.assert_each_fails_only_with_its_bug(bugs)

    def test_magic_values_change_with_the_seed(self):
        bugs = [bug for bug in planted_bugs(BUILD, seed=2) if bug.switch.startswith("magic-")]
        self.assertEqual(len(bugs), 2)
        self.assert_each_fails_only_with_its_bug(bugs)
        for bug in bugs:
            self.seam("replay", bug.write_conversation(self.folder), *BUGS[bug.name].target)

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
