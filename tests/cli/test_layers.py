"""scripts/check-layers.sh, on a small tree."""

import unittest

from support import SOURCE, SeamTest

LAYERS = "seam_layer(low m)\nseam_layer(left seam_low)\nseam_layer(right seam_low)\nseam_layer(top seam_left)\n"


class Layers(SeamTest):
    def check(self, folder, used, status, layers=LAYERS):
        self.write("src/CMakeLists.txt", layers)
        path = self.write(f"src/{folder}/a.c", f'#include "{used}/a.h"\n')
        done = self.execute([SOURCE / "scripts/check-layers.sh", "src"], status)
        path.unlink()
        return done.stderr

    def test_a_folder_may_use_itself_and_all_that_it_rests_on(self):
        for folder, used in (("top", "top"), ("top", "left"), ("top", "low"), ("program", "right")):
            self.check(folder, used, 0)

    def test_it_may_use_nothing_above_or_beside_it(self):
        for folder, used in (("low", "left"), ("left", "right"), ("top", "program"), ("program", "other")):
            self.assertIn(f"src/{folder}/a.c:1: {folder} may not use {used}", self.check(folder, used, 1))

    def test_layers_cannot_rest_on_each_other(self):
        self.assertIn("comes after", self.check("a", "a", 1, "seam_layer(a seam_b)\nseam_layer(b seam_a)\n"))


if __name__ == "__main__":
    unittest.main()
