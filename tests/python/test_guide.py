"""Runs the snippets of docs/python.md in order, as one script, on the examples' sample."""

import os
import re
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]

SAMPLE = """
import pathlib, sample
room = sample.room()
sample.write_ply(pathlib.Path("scan.ply"), room.positions, room.triangles, room.colors)
sample.write_cameras(pathlib.Path("transforms.json"))
"""
CHECKS = """
assert triangle.shape == (8, 240, 320) and triangle.min() >= 0
assert depth.shape == (4, 120, 160) and normal.shape == (4, 3, 120, 160)
np.testing.assert_allclose(depths, renderer.render(cameras, "depth").depth, rtol=1e-5)
"""


def test_snippets_run(tmp_path):
    snippets = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/python.md").read_text(), re.DOTALL)
    (tmp_path / "guide.py").write_text("\n".join([SAMPLE, *snippets, CHECKS]))
    path = os.pathsep.join([str(CHECKOUT / "examples/python"), *sys.path])
    variables = os.environ | {"PYTHONPATH": path, "SCREE_CACHE": str(tmp_path / "cache")}
    printed = subprocess.check_output([sys.executable, "guide.py"], cwd=tmp_path, env=variables, text=True)
    assert printed.split() == ["2.0", "3.0", "4.0"]
