"""The same harnesses under libFuzzer and AFL++."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from support import BUILD, NEEDS, SOURCE, steps_in
from till import BUILT, HERE, LINK_FLAGS, TillTest, with_bug

LIBFUZZER_CRASH = 77
AFL_SETTINGS = {
    "AFL_CUSTOM_MUTATOR_LIBRARY": str(BUILD / "libseam-afl.so"),
    "AFL_CUSTOM_MUTATOR_ONLY": "1",
    # The machine need not be tuned for fuzzing.
    "AFL_NO_UI": "1",
    "AFL_NO_AFFINITY": "1",
    "AFL_SKIP_CPUFREQ": "1",
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1",
}
if NEEDS["preload"]:
    # afl-fuzz needs the mutator's sanitizer. The target has its own, and so gets something harmless.
    AFL_SETTINGS |= {
        "LD_PRELOAD": NEEDS["preload"],
        "AFL_PRELOAD": "libm.so.6",
        "ASAN_OPTIONS": "abort_on_error=1:symbolize=0:detect_leaks=0",
    }


def config_of(harness):
    return "customer.lua" if harness == "client" else "till.lua"


class EngineTest(TillTest):
    compiler = ()

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="seam-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.targets = Path(scratch.name)
        for harness in ("function", "server", "client"):
            subprocess.run(
                [*cls.compiler, "-I", SOURCE / "include", HERE / f"{harness}.c", HERE / "till.c",
                 BUILD / "libseam.a", *LINK_FLAGS, "-ljansson", "-lm", "-o", cls.targets / harness],
                check=True, stdout=subprocess.DEVNULL,
            )  # fmt: skip

    def on_process(self, command, harness, path, status, bug=""):
        role = "client" if harness == "client" else "server"
        return self.seam(
            command, "--config", config_of(harness), path, "--", BUILT / "till-program", role, "{fd}",
            status=status, env=with_bug(bug),
        )  # fmt: skip

    def shrink(self, harness, bug, path):
        """The one step that is left of a file which fails with the bug, and only with it."""
        self.on_process("replay", harness, path, 0)
        self.on_process("replay", harness, path, 1, bug)
        (step,) = steps_in(self.on_process("shrink", harness, path, 1, bug).stdout)
        return step

    def assert_passes_gate(self, harness, folder, least):
        self.execute([BUILT / f"till-{harness}-gate", "--min", least, folder], 0)


class LibFuzzer(EngineTest):
    compiler = ("clang", "-fsanitize=fuzzer,address")

    def fuzz(self, harness, *words, runs, bug="", status=0):
        command = [self.targets / harness, "-seed=1", f"-runs={runs}", *words]
        return self.execute(command, status, env=with_bug(bug, ASAN_OPTIONS="symbolize=0")).stderr

    def find(self, harness, bug, *words):
        artifact = f"-exact_artifact_path={bug}"
        self.fuzz(harness, artifact, *words, runs=500000, bug=bug, status=LIBFUZZER_CRASH)
        return self.shrink(harness, bug, bug)

    def test_a_planted_bug_is_found_from_nothing_and_its_file_replays_and_shrinks(self):
        self.assertIn("root.add(amount: -", self.find("function", "sign"))
        self.assertIn("root.add(amount: -", self.find("server", "sign"))
        self.assertIn("on count: ", self.find("client", "trusting"))

    def test_what_the_target_compares_reaches_the_arguments(self):
        self.assertIn(f"amount: {0x5EED1E55C0DE}", self.find("function", "magic"))

    def test_libfuzzers_dictionary_reaches_the_arguments(self):
        self.write("words", '"open sesame"\n')
        self.assertIn('"open sesame"', self.find("function", "password", "-dict=words"))

    def test_a_correct_target_yields_only_conversations_within_the_size_limit(self):
        for harness in ("function", "server", "client"):
            with self.subTest(harness):
                (self.folder / harness).mkdir()
                self.fuzz(harness, "-max_len=90", harness, runs=3000)
                self.assert_passes_gate(harness, harness, 1)
                sizes = [path.stat().st_size for path in (self.folder / harness).iterdir()]
                self.assertLessEqual(max(sizes), 90)

    def test_input_that_does_not_parse_is_skipped(self):
        self.fuzz("function", self.conversation("a", "root.add(amount: -1)", "?"), runs=1, bug="sign")
        self.write("junk/a", "no conversation")
        self.fuzz("function", "junk", runs=500000, bug="sign", status=LIBFUZZER_CRASH)

    def test_an_excluded_method_is_not_called_even_by_a_seed(self):
        self.edit("till.lua", "waits", 'exclude = { "add" }, waits')
        self.conversation("corpus/a.seam", "root.add(amount: -1)")
        self.fuzz("function", "corpus", runs=1000, bug="sign")

    def test_a_target_with_no_method_to_call_is_refused(self):
        self.edit("till.lua", "waits", 'exclude = { "*" }, waits')
        self.assertIn("no method to call", self.fuzz("function", runs=1, status=2))

    def test_a_seeds_expectations_are_not_held_against_its_mutants(self):
        self.conversation("corpus/a.seam", "$1 = root.add(amount: 5)", "expect $1 == 5")
        self.fuzz("function", "corpus", runs=3000)

    def test_a_read_past_the_request_is_seen(self):
        path = self.conversation("a", "root.count()")
        self.assertIn("AddressSanitizer", self.fuzz("function", path, runs=1, bug="overread", status=1))


class Afl(EngineTest):
    compiler = ("afl-clang-fast", "-fsanitize=fuzzer")

    def fuzz(self, harness, *steps, runs, bug="", **settings):
        self.conversation(f"{harness}-seeds/a.seam", *steps)
        done = self.execute(
            ["afl-fuzz", "-s", 1, "-E", runs, "-t", 5000, "-i", f"{harness}-seeds", "-o", harness,
             "--", self.targets / harness],
            0, env=with_bug(bug, SEAM_CONFIG=config_of(harness), **AFL_SETTINGS, **settings),
        )  # fmt: skip
        self.assertIn("Persistent mode binary detected", done.stdout)
        return self.folder / harness / "default"

    def find(self, harness, bug, *steps):
        out = self.fuzz(harness, *steps, runs=50000, bug=bug, AFL_BENCH_UNTIL_CRASH="1")
        self.on_process("replay", harness, out / "crashes", 1, bug)
        return self.shrink(harness, bug, min(out.glob("crashes/id*")))

    def test_a_planted_bug_is_found_and_its_file_replays_and_shrinks(self):
        self.assertIn("root.add(amount: -", self.find("function", "sign", "root.count()"))
        self.assertIn("root.add(amount: -", self.find("server", "sign", "root.count()"))
        self.assertIn("on count: ", self.find("client", "trusting"))

    def test_trimming_drops_whole_steps_and_the_queue_stays_a_corpus(self):
        out = self.fuzz("function", "root.add(amount: 1)", "on count: return 1", runs=3000)
        self.assertEqual(list(out.glob("crashes/id*")), [])
        (seed,) = out.glob("queue/*orig:a.seam")
        self.assertEqual(steps_in(seed.read_text(encoding="utf-8")), ["root.add(amount: 1)"])
        self.assert_passes_gate("function", out / "queue", len(list(out.glob("queue/id*"))))


if __name__ == "__main__":
    unittest.main()
