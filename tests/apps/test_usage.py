"""Help, and what wrong usage is told."""

import json
import re
import unittest
from pathlib import Path

from program import ProgramTest

COMMANDS = ["cook", "info", "render", "view", "bench", "demo", "devices"]


class Usage(ProgramTest):
    def test_version(self):
        self.assertRegex(self.scree("--version").stdout, r"^scree \d+\.\d+\.\d+\n$")

    def test_every_command_has_help_and_an_example(self):
        overview = self.scree("--help").stdout
        self.assertEqual(self.scree(status=2).stderr, overview)
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            self.assertIn(f"Example: scree {command} ", self.scree(command, "--help").stdout)

    def test_the_manual_has_every_option(self):
        manual = (Path(__file__).parents[2] / "docs/command-line.md").read_text()
        for command in COMMANDS:
            for option in re.findall(r"^  (-\S+)", self.scree(command, "--help").stdout, re.MULTILINE):
                self.assertRegex(manual, rf"[`\[ ]{option}[`\] ]")

    def test_wrong_shapes(self):
        for line, word in [
            ("paint", "paint"),
            ("info", "FILE"),
            ("devices wall.ply", "wall.ply"),
            ("info wall.ply --size 4x4", "--size"),
            ("info wall.ply --js", "--js"),
            ("info wall.ply --json=yes", "--json"),
            ("demo wall.ply", "wall.ply"),
            ("render wall.ply -o wall.JPG", "PNG"),
            ("cook wall.ply", "-o"),
            ("cook wall.ply -o", "-o"),
            ("cook wall.ply -o --face-ids", "-o"),
            ("cook wall.ply -o a.scree --threads 0", "--threads"),
            ("cook wall.ply -o ./wall.ply", "replace the input"),
            ("bench wall.ply --frames -1", "--frames"),
            ("render wall.ply", "-o"),
            ("render wall.ply -o a.png --depth a.npy --ids ./a.npy", "two outputs"),
            ("render wall.ply -o a.png --eye 1,2,3 --target 1,2,3", "same point"),
            ("render wall.ply -o a.png --eye 0,0,3 --target 0,0,0 --up 0,0,1", "--up"),
        ]:
            with self.subTest(line):
                self.assert_refused(2, line.split(), word)

    def test_wrong_values(self):
        for option, values in {
            "--size": ["", "64", "64x", "0x4", "4x-4", "4x4x4", "4.5x4", "4294967297x4"],
            "--eye": ["1,2", "1,2,3,4", "1,,3", "1,2,nan", "1,2,3m", "1e999,0,0"],
            "--up": ["0,0,0"],
            "--fov": ["0", "180", "60deg"],
            "--near": ["0", "inf"],
            "--error": ["-1", "0,5"],
            "--background": ["1,0,-1", "red"],
            "--device": ["first"],
            "--show": ["", "shade"],
        }.items():
            for value in values:
                with self.subTest(option=option, value=value):
                    self.assert_refused(2, ["render", "wall.ply", "-o", "a.png", option, value], option, f"'{value}'")

    def test_a_wrong_choice_lists_the_right_ones(self):
        self.assert_refused(2, ["bench", "wall.ply", "--raster=fast"], "auto|compute|hardware|mesh", "'fast'")

    def test_devices(self):
        devices = json.loads(self.scree("devices", "--json").stdout)
        self.assertEqual([device["index"] for device in devices], list(range(len(devices))))
        self.assertIn(devices[0]["name"], self.scree("devices").stdout)


if __name__ == "__main__":
    unittest.main()
