"""What Seam makes of the exceptions that a runtime logs."""

import json
import sys
import unittest

import reporter
from support import SeamTest

WORDS = "'NoneType' object is not subscriptable"


class Exceptions(SeamTest):
    def target(self, at_start="", met=reporter.WATCHES_EXCEPTIONS | reporter.PYTHON):
        self.write("api.json", json.dumps(reporter.SCHEMA).replace('{"enum": ["late()"]}', '{"type": "string"}'))
        return ("--openrpc", "api.json", "--", sys.executable, "-BS", reporter.__file__, met, at_start)

    def findings(self, *codes, status=1, flags=(), **options):
        steps = [f"root.{('act', 'react')[i % 2]}(code: {json.dumps(code)})" for i, code in enumerate(codes)]
        words = ("replay", "--json", *flags, self.conversation("calls.seam", *steps), *self.target(**options))
        return json.loads(self.seam(*words, status=status).stdout)["findings"]

    def test_an_exception_is_a_finding_with_its_class_place_and_call_whatever_the_reply(self):
        for reply, verb in (("refuse('sorry')", "failed with"), (f"refuse({WORDS!r})", "failed with"), ("", "led to")):
            (finding,) = self.findings("refuse('no')", f"escape('KeyError', 12, 'k'); {reply}", "refuse('no')")
            self.assertEqual(finding["check"], "internal-error")
            self.assertEqual(finding["message"], f'react {verb} an uncaught KeyError: "k" in handle (tools.py:12)')

    def test_class_and_place_tell_bugs_apart_and_method_and_message_do_not(self):
        same = ("escape('KeyError', 12, 'a')", "escape('KeyError', 12, 'b')")
        self.assertEqual(len(self.findings(*same)), 1)
        self.assertEqual(len(self.findings(*same, "escape('KeyError', 13)", "escape('TypeError', 12)")), 3)
        self.assertEqual(len(self.findings("escape('RecursionError', 1)", "escape('RecursionError', 2)")), 1)

    def test_a_function_without_a_name_is_known_by_its_place(self):
        target = self.target("late = lambda: escape('KeyError', 12, function='')")
        self.write("api.json", json.dumps(reporter.SCHEMA))
        self.seam("run", "--runs", 5, "--valid-only", *target, status=1)
        (path,) = self.out.glob("findings/*/finding.json")
        self.assertEqual(json.loads(path.read_text())["cause"], "KeyError (tools.py:12)")

    def test_the_ring_is_read_as_it_wraps(self):
        (finding,) = self.findings(*["escape('BrokenPipeError', 1)"] * 20, "escape('KeyError', 7)")
        self.assertIn("tools.py:7", finding["message"])

    def test_wording_counts_only_where_no_runtime_watches_the_servers_own_code(self):
        code = "refuse(sys.argv[2][1:])"
        self.assertEqual(self.findings(code, at_start=f"#{WORDS}", status=0), [])
        self.assertEqual(len(self.findings(code, at_start=f"#{WORDS}", met=reporter.WATCHES_EXCEPTIONS)), 1)

    def test_an_exception_of_the_start_is_no_calls(self):
        self.assertEqual(self.findings("", at_start="escape('KeyError', 1)", status=0), [])

    def test_one_that_ends_the_target_or_its_answer_is_one_finding(self):
        (finding,) = self.findings("escape('KeyError', 12); {}[0]")
        self.assertEqual(finding["check"], "crash")
        (finding,) = self.findings("escape('KeyError', 12); reply.clear()", flags=("--timeout", "300ms"))
        self.assertEqual(finding["check"], "hang")
        self.assertIn("KeyError in handle (tools.py:12)", finding["message"])

    def test_every_report_has_the_file_and_line_and_none_has_control_characters(self):
        source = self.write("my shop/tools.py", "\n" * 20)
        target = self.target(f"late = lambda: escape('Key\\x1bError', 12, '(other.py:3)', {str(source)!r})")
        self.write("api.json", json.dumps(reporter.SCHEMA))
        done = self.seam("run", "--runs", 5, "--valid-only", *target, status=1)
        self.assertIn(f"raised at {source}:12", done.stdout + done.stderr)
        self.assertNotIn("\x1b", done.stdout + done.stderr)
        (path,) = self.out.glob("findings/*/finding.json")
        saved = json.loads(path.read_text())
        self.assertEqual((saved["file"], saved["line"]), (str(source), 12))
        (sarif,) = self.out.glob("*.sarif")
        (result,) = json.loads(sarif.read_text())["runs"][0]["results"]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startLine"]), ("my%20shop/tools.py", 12))


if __name__ == "__main__":
    unittest.main()
