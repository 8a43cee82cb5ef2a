"""The program's temporary files under --memory: where they go, and that no failure leaves one behind."""

import contextlib
import json
import os
import signal
import subprocess
import unittest
from pathlib import Path

from program import SCREE, ProgramTest, hills
from test_files import limit_files_to

COOK = ["cook", "hills.ply", "-o", "old.scree", "--memory=64"]


def unnamed_files(pid):
    with contextlib.suppress(OSError):  # a descriptor has just been closed
        return [name for name in map(os.readlink, Path(f"/proc/{pid}/fd").iterdir()) if name.endswith("(deleted)")]
    return []


class Spilling(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.hills = hills(500)

    def setUp(self):
        super().setUp()
        self.write("hills.ply", self.hills)
        self.write("old.scree", b"old")

    def test_a_full_disk_while_spilling(self):
        full = limit_files_to(100_000)
        self.assert_refused(1, COOK, "hills.ply", "a temporary file in", "too large", preexec_fn=full)
        self.assert_refused(1, ["info", "hills.ply", "--memory=64", "--temp=."], "file in .:", preexec_fn=full)

    def test_ctrl_c_while_spilling(self):
        before = self.files()
        with subprocess.Popen([SCREE, *COOK, "--temp=."], cwd=self.folder) as run:
            while not (spills := unnamed_files(run.pid)):
                self.assertIsNone(run.poll())
            run.send_signal(signal.SIGINT)
        self.assertEqual(Path(spills[0]).parent, self.folder.resolve())
        self.assertEqual(run.returncode, -signal.SIGINT)
        self.assertEqual(self.files(), before)

    def test_info_spills_too(self):
        spilled = self.scree("info", "hills.ply", "--memory=64", "--json", env={**os.environ, "TMPDIR": "absent"})
        self.assertEqual(json.loads(spilled.stdout)["triangles"], 500_000)
        self.assertEqual(spilled.stdout, self.scree("info", "hills.ply", "--json").stdout)

    def test_bad_limits_and_folders(self):
        self.assert_refused(1, [*COOK, "--memory=10"], "at least 64 MiB")
        self.assert_refused(2, [*COOK, "--memory=lots"], "--memory")
        self.assert_refused(1, [*COOK, "--temp=absent"], "absent", "No such file")


if __name__ == "__main__":
    unittest.main()
