"""What a target can and cannot do to files and listeners that the test has made."""

import ctypes
import errno
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import unittest

from support import QUIRKS, QUIRKS_SERVER, SEAM, SeamTest

# Tries one statement, says how that went, and fails to start, so that Seam quotes it.
ATTEMPT = """
import errno, os, socket, sys
scratch = sys.argv[2]
try:
    exec(sys.argv[1])
    sys.exit("outcome: done")
except OSError as error:
    sys.exit(f"outcome: {errno.errorcode.get(error.errno)} {error.strerror}")
"""
MCP_SERVER = """
import json, sys
tools = [{"name": name, "inputSchema": {"type": "object"},
          "annotations": {"readOnlyHint": name == "look"}} for name in ("look", "erase")]
results = {"tools/list": {"tools": tools}, "ping": {}, "initialize": {
    "protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
    "serverInfo": {"name": "tools", "version": "1"}}}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = results.get(request["method"])
        reply = {"error": {"code": -32601, "message": "no"}} if result is None else {"result": result}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""
CHANGES = {
    "create": "open('outside/new', 'x')",
    "write": "open('outside/file', 'a').write('more')",
    "truncate": "os.truncate('outside/file', 0)",
    "truncate on open": "os.open('outside/file', os.O_RDONLY | os.O_TRUNC)",
    "rename": "os.rename('outside/file', 'outside/other')",
    "move in": "os.rename('outside/file', scratch + '/file')",
    "move out": "open(scratch + '/a', 'x'); os.rename(scratch + '/a', 'outside/file')",
    "hard link": "os.link('outside/file', scratch + '/a'); open(scratch + '/a', 'w')",
    "symbolic link": "os.symlink(os.path.abspath('outside/file'), scratch + '/a');"
    "open(scratch + '/a', 'w')",
    "delete": "os.remove('outside/file')",
    "make a folder": "os.mkdir('outside/new')",
    "delete a folder": "os.rmdir('outside/empty')",
}
LIBC = ctypes.CDLL(None)
LANDLOCK_CREATE_RULESET = 444
LANDLOCK_ABI = LIBC.syscall(LANDLOCK_CREATE_RULESET, None, ctypes.c_size_t(0), 1)
HAS_NAMESPACES = subprocess.run(["unshare", "-Urn", "true"], capture_output=True).returncode == 0
needs_landlock = unittest.skipIf(LANDLOCK_ABI < 3, "this kernel's Landlock is missing or old")
needs_namespaces = unittest.skipUnless(HAS_NAMESPACES, "this kernel gives no user namespaces")


def hide_landlock():
    """From this process and its children, with a seccomp filter that answers ENOSYS."""
    load_number, jump_if_equal, give, fail, allow = 0x20, 0x15, 0x06, 0x50000, 0x7FFF0000
    rows = [(load_number, 0, 0, 0), (jump_if_equal, 0, 1, LANDLOCK_CREATE_RULESET),
            (give, 0, 0, fail | errno.ENOSYS), (give, 0, 0, allow)]  # fmt: skip
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *row) for row in rows))
    set_no_new_privs, set_seccomp, by_filter, zero = 38, 22, 2, ctypes.c_ulong(0)
    LIBC.prctl(set_no_new_privs, ctypes.c_ulong(1), zero, zero, zero)
    program = struct.pack("HP", len(rows), ctypes.addressof(code))
    LIBC.prctl(set_seccomp, ctypes.c_ulong(by_filter), program)


class Confinement(SeamTest):
    def attempt(self, statement, *flags, **options):
        """What Seam prints."""
        command = (sys.executable, "-c", ATTEMPT, statement, "{dir}", "{socket}")
        return self.seam("run", *QUIRKS, *flags, "--", *command, status=2, **options).stderr

    def lay_out(self):
        shutil.rmtree(self.folder / "outside", ignore_errors=True)
        self.write("outside/file", "precious")
        (self.folder / "outside/empty").mkdir()
        return self.outside()

    def outside(self):
        paths = (self.folder / "outside").iterdir()
        return {path.name: path.is_file() and path.read_text() for path in paths}

    def listen(self, family=socket.AF_INET, address=("127.0.0.1", 0)):
        """A listener, and the statement that connects to it."""
        listener = socket.socket(family)
        self.addCleanup(listener.close)
        listener.bind(address)
        listener.listen()
        listener.setblocking(False)
        return listener, f"socket.socket({int(family)}).connect({listener.getsockname()!r})"

    @needs_landlock
    def test_nothing_outside_the_scratch_folder_changes(self):
        for name, statement in CHANGES.items():
            with self.subTest(name):
                before = self.lay_out()
                self.assertRegex(self.attempt(statement), "outcome: (EACCES|EXDEV)")
                self.assertEqual(self.outside(), before)

    def test_allow_write_opens_its_folder_to_every_change(self):
        for name, statement in CHANGES.items():
            with self.subTest(name):
                before = self.lay_out()
                self.assertIn("outcome: done", self.attempt(statement, "--allow-write", "outside"))
                self.assertNotEqual(self.outside(), before)

    @needs_landlock
    def test_only_the_flags_for_files_open_files(self):
        self.lay_out()
        for flags in (("--allow-net",), ("--allow-write", "outside/empty")):
            said = self.attempt(CHANGES["write"], *flags)
            self.assertIn("outcome: EACCES", said)
            self.assertIn("--allow-write DIR adds a folder", said)
        for flags in (("--no-sandbox",), ("--allow-write", "outside/file")):
            self.assertIn("outcome: done", self.attempt(CHANGES["write"], *flags))
        self.assertIn("--allow-write absent: No such", self.attempt("", "--allow-write", "absent"))

    @needs_namespaces
    def test_a_listener_outside_is_reached_only_with_a_flag_for_the_network(self):
        for kind in ((), (socket.AF_UNIX, f"\0{self.folder}")):
            listener, statement = self.listen(*kind)
            for flags in ((), ("--allow-write", ".")):
                said = self.attempt(statement, *flags)
                self.assertIn("outcome: ECONNREFUSED", said)
                self.assertIn("--allow-net lets it", said)
                self.assertRaises(BlockingIOError, listener.accept)
            for flag in ("--allow-net", "--no-sandbox"):
                self.assertIn("outcome: done", self.attempt(statement, flag))
                listener.accept()[0].close()

    @unittest.skipIf(LANDLOCK_ABI < 6, "this kernel's Landlock does not scope signals")
    def test_a_process_outside_gets_no_signal(self):
        statement = f"os.kill({os.getpid()}, 0)"
        self.assertIn("outcome: EPERM", self.attempt(statement))
        self.assertIn("outcome: done", self.attempt(statement, "--no-sandbox"))

    def test_what_correct_programs_do_still_works(self):
        self.lay_out()
        for statement in (
            f"assert (os.getuid(), os.getgid()) == {(os.getuid(), os.getgid())}",
            "assert open('outside/file').read() == 'precious'",
            "[open(f, 'w') for f in ('/dev/null', '/dev/zero', '/dev/stdout', '/dev/stderr')]",
            "open('/proc/self/fd/' + os.environ['SEAM_RECEIPT_FD'], 'a')",
            "import multiprocessing; multiprocessing.Lock()",
            "import termios; termios.tcgetattr(os.open(os.ttyname(os.openpty()[1]), os.O_RDWR))",
            "os.chdir(scratch); os.makedirs('a/b'); os.mkfifo('a/b/c'); os.rename('a/b/c', 'c')",
            "s = socket.create_server(('localhost', 0)); socket.create_connection(s.getsockname())",
            "socket.getaddrinfo('localhost', 1, socket.AF_INET, flags=socket.AI_ADDRCONFIG)",
        ):
            with self.subTest(statement):
                self.assertIn("outcome: done", self.attempt(statement))

    @unittest.skipUnless(os.getuid() == 0, "only root can read the files of others")
    def test_root_still_reads_the_files_of_other_users(self):
        self.lay_out()
        os.chown(self.folder / "outside", 65534, 65534)
        os.chmod(self.folder / "outside", 0o700)
        self.assertIn("outcome: done", self.attempt("open('outside/file')"))

    @unittest.skipUnless(shutil.which("npx"), "npx is not installed")
    def test_npx_runs_an_installed_package(self):
        self.write("package.json", "{}")
        script = f'#!/bin/sh\nexec "{QUIRKS_SERVER}" dies-on "not sent" "$@"\n'
        self.write("node_modules/.bin/door", script).chmod(0o755)
        (self.folder / "home").mkdir()
        words = ("run", "--runs", 5, *QUIRKS, "--", "npx", "--offline", "door", "{socket}")
        self.seam(*words, env={"PATH": os.environ["PATH"], "HOME": str(self.folder / "home")})

    def test_a_replay_command_repeats_the_flags(self):
        flags = ("--allow-write", "/dev/null", "--allow-net")
        target = (*QUIRKS, "--", QUIRKS_SERVER, "dies-on", "", "{socket}")
        (finding,) = self.search("--first", *flags, *target, runs=50, status=1)["findings"]
        self.assertIn(" ".join(flags), finding["replay"])

    def test_a_kernel_without_landlock_is_reported_unless_the_user_chose_that(self):
        warning = "not fully confined: it can write to any file"
        self.assertIn(warning, self.attempt("", preexec_fn=hide_landlock))
        self.assertNotIn("confined", self.attempt("", "--no-sandbox", preexec_fn=hide_landlock))

    @needs_landlock
    @needs_namespaces
    def test_a_kernel_without_namespaces_is_reported_and_files_stay_confined(self):
        before = self.lay_out()
        # The limit belongs to the new namespace, and goes with it.
        limited = ("unshare", "-Ur", "sh", "-c",
                   'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"', "sh")  # fmt: skip
        command = (sys.executable, "-c", ATTEMPT, CHANGES["write"], "{dir}", "{socket}")
        said = self.execute([*limited, SEAM, "run", *QUIRKS, "--", *command], 2).stderr
        self.assertIn("not fully confined: it can reach the network", said)
        self.assertIn("outcome: EACCES", said)
        self.assertEqual(self.outside(), before)

    def test_an_unconfined_mcp_server_gets_only_read_only_or_included_tools(self):
        def called(*flags, **options):
            command = (sys.executable, "-c", MCP_SERVER)
            done = self.seam("list", "--json", "--mcp", *flags, "--", *command, **options)
            rows = json.loads(done.stdout)["methods"]
            names = {row["name"].rpartition(".")[2] for row in rows if not row["skipped"]}
            return names & {"look", "erase"}

        self.assertEqual(called(preexec_fn=hide_landlock), {"look"})
        self.assertEqual(called("--include", "erase", preexec_fn=hide_landlock), {"erase"})
        self.assertEqual(called("--no-sandbox", preexec_fn=hide_landlock), {"look", "erase"})
        if LANDLOCK_ABI > 0 and HAS_NAMESPACES:
            self.assertEqual(called(), {"look", "erase"})


if __name__ == "__main__":
    unittest.main()
