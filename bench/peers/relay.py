"""relay.py FOLDER COMMAND...: serves on stdin and stdout, and keeps what it is sent in FOLDER.

COMMAND is the real server. If it has the word SOCKET, that becomes a Unix socket's path.
"""

import os
import select
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def relay(folder: Path, server: socket.socket) -> None:
    """Until either side leaves."""
    with (folder / str(time.monotonic_ns())).open("wb", buffering=0) as recording:
        while True:
            source = select.select([server.fileno(), sys.stdin.fileno()], [], [])[0][0]
            data = os.read(source, 1 << 16)
            if not data:
                return
            if source == server.fileno():
                sys.stdout.buffer.write(data)
                sys.stdout.buffer.flush()
            else:
                recording.write(data)
                server.sendall(data)


def start(command: list[str], path: str) -> tuple["subprocess.Popen[bytes]", socket.socket]:
    if "SOCKET" not in command:
        ours, theirs = socket.socketpair()
        with theirs:
            return subprocess.Popen(command, stdin=theirs.fileno(), stdout=theirs.fileno()), ours
    process = subprocess.Popen([path if word == "SOCKET" else word for word in command])
    ours = socket.socket(socket.AF_UNIX)
    while ours.connect_ex(path) != 0 and process.poll() is None:
        time.sleep(0.01)
    return process, ours


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        process, server = start(sys.argv[2:], f"{scratch}/socket")
        with process, server:
            try:
                relay(Path(sys.argv[1]), server)
            finally:
                process.terminate()


if __name__ == "__main__":
    main()
