"""What the library's tests share."""

import os
import shutil
import signal

from support import BUILD, NEEDS, SOURCE, SeamTest

HERE = SOURCE / "tests/engine"
BUILT = BUILD / "tests/engine"
ABORTED = -signal.SIGABRT
LINK_FLAGS = [NEEDS["link"]] if NEEDS["link"] else []


def with_bug(name, **variables):
    return {**os.environ, "TILL_BUG": name, **variables}


class TillTest(SeamTest):
    """The folder holds the till's configurations."""

    def setUp(self):
        super().setUp()
        for name in ("till.json", "till.lua", "customer.lua"):
            shutil.copy(HERE / name, self.folder)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))
