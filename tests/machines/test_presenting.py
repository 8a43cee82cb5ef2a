"""The viewer on a machine whose best GPUs cannot draw to its display."""

import shutil
import subprocess
import sys
import time
import unittest

from desktop import Desktop
from machine import PLAIN, MachineTest
from program import SCREE

SKIPPED = 77
PATIENCE_SECONDS = 120


class Presenting(MachineTest):
    def setUp(self):
        super().setUp()
        self.desktop = Desktop()
        self.addCleanup(self.desktop.close)
        self.add_gpu(1, refuses="surfaces")
        self.add_gpu(2, refuses="swapchains")
        self.add_gpu(3)
        self.variables = self.environment(DISPLAY=self.desktop.name, CUDA_VISIBLE_DEVICES="0,1,2")

    def test_the_first_that_can_is_used(self):
        command = [SCREE, "view", *PLAIN]
        viewer = subprocess.Popen(command, cwd=self.folder, env=self.variables, stderr=subprocess.PIPE, text=True)
        self.addCleanup(viewer.communicate)
        self.addCleanup(viewer.kill)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (window := self.desktop.xdotool("search", "--onlyvisible", "--name", "^wall.ply - Scree$")):
            self.assertIsNone(viewer.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        self.desktop.click_close_button(int(window))
        (line,) = viewer.communicate(timeout=PATIENCE_SECONDS)[1].splitlines()
        self.assertEqual(viewer.returncode, 0)
        self.assertRegex(line, "warning: .*cannot draw to this display; using device 2")
        self.assertEqual(self.logged("opened"), [1, 2, 3])

    def test_a_device_that_is_asked_for_is_not_replaced(self):
        self.assert_refused(1, ["view", *PLAIN, "--device=0"], "cannot draw to this display", env=self.variables)
        self.assertEqual(self.logged("opened"), [1])


if __name__ == "__main__":
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("Xvfb or xdotool is not installed")
        sys.exit(SKIPPED)
    unittest.main()
