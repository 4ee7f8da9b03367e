"""The examples' in-process targets notice planted bugs. CTest's gate/* replay their seeds."""

import os
import unittest

from support import BUILD, SOURCE, SeamTest

INGRESS = SOURCE / "examples/blobs/fuzz"
INGRESS_GATE = BUILD / "examples/blobs/fuzz/ops_ingress-gate"
INGRESS_SERVER = BUILD / "examples/blobs/fuzz/ops_ingress-server"
IPC = SOURCE / "examples/ipc"


def planted(bug):
    return os.environ | {"PLANTED_BUG": bug}


class WorkedTargets(SeamTest):
    def assert_caught(self, gate, bug, corpus, check):
        with self.subTest(bug):
            status = self.execute(["sh", "-c", '"$@"; echo $?', "sh", gate, corpus], 0, env=planted(bug))
            self.assertNotIn(status.stdout.split()[-1], ("0", "2"), status.stderr)
            self.assertIn(check, status.stdout + status.stderr)

    def test_the_contract_alone_catches_each_bug_of_the_ingress_on_the_seeds(self):
        for seed in (INGRESS / "seeds").iterdir():
            lines = seed.read_text(encoding="utf-8").splitlines(keepends=True)
            self.write(f"bare/{seed.name}", "".join(line for line in lines if not line.startswith("expect")))
        sources = "".join((INGRESS.parent / name).read_text() for name in ("ranges.c", "token.c"))
        names = self.execute([INGRESS_SERVER, "--list-bugs"], 0).stdout.split()
        bugs = [name for name in names if f"BUG_{name.upper().replace('-', '_')})" in sources]
        self.assertGreater(len(bugs), 20)
        self.execute([INGRESS_GATE, "bare"], 0)
        for bug in bugs:
            self.assert_caught(INGRESS_GATE, bug, "bare", "contract")

    def test_the_whole_sweep_of_the_ingress_raises_no_false_alarm(self):
        self.seam("seeds", "--config", INGRESS / "ops_ingress.lua")
        self.execute([INGRESS_GATE, "--min", 500, self.out / "ops_ingress_seeds"], 0)

    def test_the_seeds_of_the_ingress_replay_against_a_process_too(self):
        seeds = sorted((INGRESS / "seeds").glob("ranges-sum-*"))
        words = ("replay", "--config", INGRESS / "ops_ingress.lua", *seeds, "--", INGRESS_SERVER, "--no-gate")
        self.seam(*words)
        self.seam(*words, "--bug", "bound-plus-one", status=1)

    def test_ipc_catches_bugs_in_both_directions(self):
        gates = BUILD / "examples/ipc/fuzz"
        self.assert_caught(gates / "ipc-gate", "dropped-witness", IPC / "fuzz/seeds/server", "receipt")
        self.assert_caught(gates / "ipc_client-gate", "json-null", IPC / "fuzz/seeds/client", "accepted-invalid")

    def test_an_unknown_bug_is_refused(self):
        done = self.execute([INGRESS_GATE, INGRESS / "seeds"], 2, env=planted("none"))
        self.assertIn("no bug 'none'", done.stderr)

    def test_a_gate_counts_a_file_once_however_often_it_is_named(self):
        self.conversation("corpus/a.seam")
        (self.folder / "link").symlink_to("corpus")
        paths = ("corpus", "corpus", "./corpus/a.seam", "link/a.seam")
        self.assertIn("there are only 1", self.execute([INGRESS_GATE, "--min", 2, *paths], 2).stderr)
        self.conversation("corpus/b.seam")
        self.assertIn("replayed 2 conv", self.execute([INGRESS_GATE, "--min", 2, *paths], 0).stdout)


if __name__ == "__main__":
    unittest.main()
