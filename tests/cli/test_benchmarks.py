"""The benchmark's services, and the scripts that hunt their bugs."""

import contextlib
import io
import re
import sys
import unittest

from support import BUILD, SOURCE, SeamTest

from peers.campaign import Arena, Failure, Leg, Tool, run_campaign
from peers.report import print_report
from peers.results import Result, Results
from planted import planted_bugs, shows, sound_launch

BUGS = {bug.name: bug for bug in planted_bugs(BUILD)}


class Services(SeamTest):
    """The services in several languages. They measure the search, so no test searches them."""

    NODE = "bench/services/node_modules/.package-lock.json"

    def require(self, file):
        if not (BUILD / file).exists():
            self.skipTest(f"{file} is not installed")

    def check(self, service, count, needs):
        self.require(needs)
        bugs = planted_bugs(BUILD, service)
        self.assertEqual(len(bugs), count)
        self.assertTrue(all(bug.wrong for bug in bugs))
        places = [bug.at for bug in bugs if bug.check == "internal-error"]
        self.assertEqual(len(set(places) - {None}), len(places))
        # An MCP server is slow to start, so the rest of its bugs are left to `planted.py --verify`.
        if "--mcp" in bugs[0].launch.options:
            bugs = [max(bugs, key=lambda bug: (bug.check != "race", bug.steps))]
        for bug in bugs:
            if bug.check != "race":  # which is a matter of timing
                self.assertTrue(shows(BUILD, bug, "all"), bug.name)

    def test_kitchen(self):
        self.check("kitchen", 10, self.NODE)

    def test_fleet(self):
        self.check("fleet", 10, "conda/bin/python3")

    def test_league(self):
        self.check("league", 10, "conda/bin/go")

    def test_cinema(self):
        self.check("cinema", 10, self.NODE)

    def test_clinic(self):
        self.check("clinic", 10, "conda/bin/python3")

    def test_marina(self):
        self.check("marina", 10, "conda/bin/go")

    def test_school(self):
        self.check("school", 10, self.NODE)

    def test_orchard(self):
        self.check("orchard", 10, "conda/bin/python3")

    def test_printshop(self):
        self.check("printshop", 10, "conda/bin/go")

    def test_brewery(self):
        self.check("brewery", 10, self.NODE)

    def test_museum(self):
        self.check("museum", 10, "conda/bin/python3")

    def test_kennel(self):
        self.check("kennel", 10, "conda/bin/go")

    def test_wiki(self):
        self.check("wiki", 13, self.NODE)

    def test_contacts(self):
        self.check("contacts", 12, "conda/bin/python3")

    def test_lager(self):
        self.check("lager", 12, "conda/bin/go")

    def test_playlist(self):
        self.check("playlist", 8, "bench/services/playlist/playlist-server")

    def test_phrasebook(self):
        self.check("phrasebook", 10, "conda/bin/python3")

    def test_expenses(self):
        self.check("expenses", 10, self.NODE)

    def test_survey(self):
        self.check("survey", 10, "conda/bin/go")

    def test_the_services_over_http(self):
        for service, count, needs in (("podcast", 16, self.NODE), ("greenhouse", 12, "conda/bin/python3")):
            with self.subTest(service):
                self.require(needs)
                bugs = planted_bugs(BUILD, service)
                self.assertEqual(len(bugs), count)
                longest = max((bug for bug in bugs if bug.wrong), key=lambda bug: bug.steps)
                self.assertTrue(shows(BUILD, longest, "all"), longest.name)

    def test_the_services_with_no_bugs_have_their_habits(self):
        for service, needs in (("helpdesk", "conda/bin/python3"), ("shortener", self.NODE), ("home", self.NODE)):
            with self.subTest(service):
                self.require(needs)
                tour = SOURCE / "bench/services" / service / "tour.seam"
                self.seam("replay", tour, *sound_launch(BUILD, service).words())


class Script(SeamTest):
    def planted(self, *words, status):
        script = (sys.executable, "-B", SOURCE / "bench/planted.py", "--build", BUILD, "--seeds", 1, "--time", 0)
        return self.execute([*script, "--service", "tracker", *words], status).stdout

    def test_a_run_with_every_bug_says_which_were_found(self):
        printed = self.planted("--together", "--", "--runs", 500, "--first", status=1)
        found = len(re.findall("found after", printed))
        self.assertGreater(found, 0)
        self.assertIn(f"found {found} of 12", printed)
        self.assertEqual(printed.count("missed"), 12 - found)

    def test_a_run_with_no_bug_says_what_was_reported(self):
        self.assertIn("no bug: 0 findings", self.planted("--sound", "--", "--runs", 200, status=0))


class ScriptedTool(Tool):
    """Each leg ends after the next of the given times, at a failure of the bug named with it."""

    def __init__(self, arena, legs):
        super().__init__(arena)
        self.legs, self.switched_on = iter(legs), []

    def run_leg(self, bugs, seconds, seed, folder):
        self.switched_on.append(len(bugs))
        after, name = next(self.legs)
        return Leg(after, 1, [Failure(after, folder, "crash", name)])

    def culprits(self, failure, bugs):
        return [bug for bug in bugs if bug.name == failure.message]


class Comparison(SeamTest):
    bugs = [BUGS[f"ipc/{name}"] for name in ("enum-range", "union-tag", "orphan-child")]

    def test_a_campaign_switches_found_bugs_off_and_keeps_its_clock(self):
        first, second, third = (bug.name for bug in self.bugs)
        legs = [(1, second), (2, "other"), (4, first), (4, third)]
        tool = ScriptedTool(Arena(BUILD, "ipc", self.bugs, self.folder, 0), legs)
        tally = run_campaign(tool, self.bugs, 10)
        self.assertEqual(tally.times, {second: 1, first: 7})
        self.assertEqual(tally.strays, {"crash: other"})
        self.assertEqual(tool.switched_on, [3, 2, 2, 1])

    def test_the_ratio_takes_the_better_peer_and_counts_what_seam_missed(self):
        path = self.folder / "results"
        times = {"seam": (0.1, 1, None), "libfuzzer": (0.5, None, 2), "afl": (9, 30, None)}
        Results(path, 60, False).add(
            [Result(tool, bug.name, 1, t) for tool in times for bug, t in zip(self.bugs, times[tool])]
        )
        Results(path, 10, False).add([Result("seam", self.bugs[0].name, 1, None)])
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            print_report(Results(path, 60, False), list(times), self.bugs, [1])
        self.assertIn("most seeds: median 5.00 over 3", printed.getvalue())
        self.assertIn("over a second: median 15.00 over 2", printed.getvalue())


if __name__ == "__main__":
    unittest.main()
