"""The example server on the official MCP SDK, with no configuration and no instrumentation."""

import json
import unittest

from support import BUILD, SeamTest

from planted import planted_bugs

FOLDER = BUILD / "examples/mcp"
SERVER = ("node", FOLDER / "server.js")
TARGET = ("--mcp", "--", *SERVER)
BUGS = {bug.path.stem: bug for bug in planted_bugs(BUILD, "mcp")}
INSTALLED = (FOLDER / "node_modules/.package-lock.json").exists()


@unittest.skipUnless(INSTALLED, "npm could not install the MCP SDK during the build")
class OfficialSdk(SeamTest):
    def test_each_conversation_fails_its_check_with_the_bug_and_passes_without(self):
        self.assertCountEqual(self.execute([*SERVER, "--list-bugs"], 0).stdout.split(), BUGS)
        for name, bug in BUGS.items():
            with self.subTest(name):
                done = self.seam("replay", "--json", bug.path, *bug.target, status=1)
                findings = json.loads(done.stdout)["findings"]
                self.assertEqual([finding["check"] for finding in findings], [bug.check])
                self.seam("replay", bug.path, *bug.correct)

    def test_the_correct_server_gives_no_finding_and_every_tool_succeeds(self):
        summary = self.search(*TARGET, runs=2000)
        self.assertEqual(summary["findings"], [])
        self.assertEqual(sum(method["accepted"] > 0 for method in summary["methods"]), 7)

    def test_the_answer_to_an_elicitation_reaches_the_tool(self):
        for answer, deleted in (('"accept", content: {confirm: true}', 1), ('"decline"', 0)):
            path = self.conversation(
                "clear.seam",
                '$1 = root.open_notebook(title: "a")',
                'root.add_note(notebook: $1.content[0].text~0, text: "b")',
                "$2 = root.clear_notebook(notebook: $1.content[0].text~0)",
                f'on "elicitation/create": return {{action: {answer}}}',
                f"expect $2.structuredContent.deleted == {deleted}",
            )
            self.seam("replay", path, *TARGET)

    def test_the_search_finds_bugs_and_shrinks_them_to_their_minimum(self):
        for name in ("no-words", "closed-notebook", "failed-question"):
            bug = BUGS[name]
            with self.subTest(name):
                summary = self.search("--first", "--out", name, *bug.target, runs=20000, status=1)
                (finding,) = summary["findings"]
                self.assertEqual(finding["check"], bug.check)
                # Closing a notebook twice shows its bug too, in one line less.
                self.assertLessEqual(finding["steps"], bug.steps)


if __name__ == "__main__":
    unittest.main()
