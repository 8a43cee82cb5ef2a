"""OpenCV reads the images that the program writes."""

import os
import subprocess
from pathlib import Path

import numpy as np
import scree

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"  # read when the first EXR is
import cv2

PROGRAM = Path(scree.__file__).parent / "_native/bin/scree"
PYRAMID = Path(__file__).parents[2] / "examples/pyramid.obj"


def test_opencv_reads_alpha_and_each_depth_format(tmp_path):
    def render(*outputs):
        plain = ["--size=501x333", "--path=cpu", "--show=normals"]
        subprocess.run([PROGRAM, "render", PYRAMID, *plain, *outputs], cwd=tmp_path, check=True)

    def read(name):
        return cv2.imread(str(tmp_path / name), cv2.IMREAD_UNCHANGED)

    render("--depth=depth.npy", "--normals=normals.npy")
    render("--depth=depth.exr", "-o", "rgb.png")
    render("--depth=depth.png", "--depth-scale=5000", "-o", "rgba.png", "--background=none")
    depth, normals = np.load(tmp_path / "depth.npy"), np.load(tmp_path / "normals.npy")
    hit = depth > 0
    assert 0.05 < hit.mean() < 0.95

    np.testing.assert_array_equal(read("depth.exr"), depth, strict=True)
    steps = np.floor(depth.astype(float) * 5000 + 0.5).astype(np.uint16)
    np.testing.assert_array_equal(read("depth.png"), steps, strict=True)
    np.testing.assert_allclose(read("rgb.png")[..., ::-1], hit[..., None] * 255 * (normals + 1) / 2, atol=1.5)
    np.testing.assert_array_equal(read("rgba.png"), np.dstack([read("rgb.png"), 255 * hit]))
