"""The program's temporary files under --memory: where they go, and that no failure leaves one behind."""

import contextlib
import json
import os
import signal
import subprocess
import unittest
from functools import partial
from pathlib import Path

import numpy as np
from program import IS_SANITIZED, SCREE, ProgramTest, cap_memory, hills, ply
from test_files import limit_files_to

COOK = ["cook", "hills.ply", "-o", "old.scree", "--memory=64"]


def unnamed_files(pid):
    with contextlib.suppress(OSError):  # a descriptor has just been closed
        return [name for name in map(os.readlink, Path(f"/proc/{pid}/fd").iterdir()) if name.endswith("(deleted)")]
    return []


def height(x, y):
    return 0.05 * np.sin(9 * x) * np.cos(7 * y)


def shuffled_hills(cells):
    """A PLY file of 2 * cells**2 triangles, with vertices and triangles in no order."""
    random = np.random.default_rng(5)
    numbers = random.permutation((cells + 1) ** 2).astype("<i4")
    y, x = np.mgrid[: cells + 1, : cells + 1].reshape(2, -1) / cells
    vertices = np.empty((len(numbers), 3), "<f4")
    vertices[numbers] = np.stack([x, y, height(x, y)], axis=1)
    corner = np.arange(len(numbers)).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    triangles = numbers[corner + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1])].reshape(-1, 3)
    faces = np.empty(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, triangles[random.permutation(len(triangles))]
    return ply(vertices, []).replace(b"face 0", b"face %d" % len(faces), 1) + faces.tobytes()


class Spilling(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.hills = hills(500)

    def setUp(self):
        super().setUp()
        self.write("hills.ply", self.hills)
        self.write("old.scree", b"old")

    @unittest.skipIf(IS_SANITIZED, "AddressSanitizer cannot run under a cap")
    def test_a_model_of_four_times_the_memory(self):
        """In core, cooking takes 45 bytes a triangle: 260 MiB here."""
        self.write("large.ply", shuffled_hills(1740))
        cap = partial(cap_memory, 64 << 20)
        self.scree("cook", "large.ply", "-o", "large.scree", "--memory=64", "--threads=1", preexec_fn=cap)
        from_above = ["--eye=0.5,0.5,1", "--target=0.5,0.5,0", "--ortho=1", "--size=256x256", "--error=0.1"]
        self.scree("render", "large.scree", *from_above, "--depth=depth.npy")
        y, x = (np.mgrid[:256, :256] + 0.5) / 256
        np.testing.assert_allclose(1 - np.load(self.folder / "depth.npy"), height(x, 1 - y), atol=0.2 / 256)

    def test_the_bytes_depend_on_neither_memory_nor_threads(self):
        self.scree(*COOK, "--threads=1")
        self.scree("cook", "hills.ply", "-o", "new.scree", "--threads=5")
        self.assertEqual(self.files()["old.scree"], self.files()["new.scree"])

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
