"""Headless Chromium on one local file, driven by the DevTools protocol over a pair of pipes."""

import json
import os
import select
import subprocess
import tempfile
from pathlib import Path

from support import PATIENCE

# Chromium's own sandbox refuses root, and needs namespaces that containers withhold.
SWITCHES = (
    "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-extensions",
    "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--remote-debugging-pipe",
)  # fmt: skip


class Browser:
    """`events` holds what Chromium has told of the page since it was opened."""

    def __enter__(self):
        self.home = tempfile.TemporaryDirectory(prefix="seam-browser-", ignore_cleanup_errors=True)
        self.log = Path(self.home.name, "log")
        # It reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >"$HOME/log" 2>&1', "sh", *SWITCHES,
             f"--user-data-dir={self.home.name}/profile"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
            env={"PATH": os.environ["PATH"], "HOME": self.home.name},
        )  # fmt: skip
        self.unread, self.events, self.session, self.serial = b"", [], {}, 0
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Page.setLifecycleEventsEnabled", enabled=True)
        return self

    def __exit__(self, *_):
        self.process.stdin.close()  # at which it exits
        self.process.wait(PATIENCE)
        self.process.stdout.close()
        self.home.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = self.process.stdout.read(1 << 16) if ready else b""
            if not more:
                raise RuntimeError(f"no answer from chromium:\n{self.log.read_text()}")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.serial += 1
        request = {"id": self.serial, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.serial:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def told(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width=1200, scheme="light"):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800,
                  deviceScaleFactor=1, mobile=False)  # fmt: skip
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        loader = self.call("Page.navigate", url=path.as_uri())["loaderId"]
        while ("load", loader) not in [(e["name"], e["loaderId"]) for e in self.told("Page.lifecycleEvent")]:
            self.receive()

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"]["description"])
        return reply["result"].get("value")

    def each(self, selector, expression="e.innerText"):
        """The value of the expression for each element `e` that matches."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")
