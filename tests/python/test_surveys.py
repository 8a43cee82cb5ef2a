"""A folder of OBJ tiles from bench/survey.py, against that script's own height and colour."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scree

GENERATOR = Path(__file__).parents[2] / "bench/survey.py"
PROGRAM = Path(scree.__file__).parent / "_native/bin/scree"
height, colour = (runpy.run_path(str(GENERATOR))[name] for name in ("height", "colour"))
SIDE = 96  # of an image
UTM = np.array([500_000.0, 0, 4_200_000.0])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Four tiles in survey coordinates, so each file has an origin of its own."""
    path = tmp_path_factory.mktemp("survey")
    subprocess.run([sys.executable, GENERATOR, "2", path, "--obj", "--quads=64", "--texels=512"], check=True)
    for tile in path.glob("*/*.obj"):
        lines = tile.read_text().splitlines()
        for i, line in enumerate(lines):
            if line.startswith("v "):
                lines[i] = "v {:.6f} {:.6f} {:.6f}".format(*(UTM + np.array(line.split()[1:], float)))
        tile.write_text("\n".join(lines))
    return path


def look_down(renderer, altitude, span, **options):
    """Draws `span` metres around the corner that all tiles share. Gives the images and each pixel's point."""
    eye, focal = np.array([100.3, altitude, 99.6]), SIDE * altitude / span
    pose = np.eye(4)
    pose[:3, :3] = [[1, 0, 0], [0, 0, 1], [0, -1, 0]]
    pose[:3, 3] = -pose[:3, :3] @ (UTM + eye)
    camera = scree.Cameras(pose, [[focal, 0, SIDE / 2], [0, focal, SIDE / 2], [0, 0, 1]], (SIDE, SIDE))
    images = renderer.render(camera, ("color", "depth", "instance"), **options)
    depth = np.asarray(images.depth)[0].astype(float)
    down, right = (np.mgrid[:SIDE, :SIDE] + 0.5 - SIDE / 2) / focal
    return images, (eye[0] + right * depth, eye[1] - depth, eye[2] + down * depth)


def test_tiles_show_the_true_surface_without_cracks(folder):
    renderer = scree.Renderer(scree.Scene(folder, face_ids=False))
    images, (x, y, z) = look_down(renderer, 60, 20)
    assert np.abs(y - height(x, z)).max() < 0.5
    assert np.abs(np.asarray(images.color)[0, ..., :3] - colour(x, z)).mean() < 6
    clear = (np.abs(x - 100) > 0.3) & (np.abs(z - 100) > 0.3)
    np.testing.assert_array_equal(np.asarray(images.instance)[0][clear], (2 * (x > 100) + (z > 100))[clear])

    for altitude, span, error in [(60, 2, 1), (200, 60, 2), (1000, 150, 1), (1000, 150, 4)]:
        images, (x, y, z) = look_down(renderer, altitude, span, error=error)
        assert np.asarray(images.depth).min() > 0
        assert np.abs(y - height(x, z)).mean() < 0.2 + error * span / SIDE


def test_a_list_cooks_as_the_program_does(folder, tmp_path):
    tiles = sorted(folder.glob("*/*.obj"))[:2]
    subprocess.run([PROGRAM, "cook", *tiles, "-o", tmp_path / "program.scree"], check=True)
    scree.cook(tiles, tmp_path / "python.scree", face_ids=False, memory_mib=64, temporary_folder=tmp_path)
    assert (tmp_path / "python.scree").read_bytes() == (tmp_path / "program.scree").read_bytes()
    scene = scree.Scene([tmp_path / "python.scree", tmp_path / "program.scree"])
    assert [len(model.instances) for model in scene.models] == [2, 2]
    with pytest.raises(scree.Error, match=r"gone\.obj: cannot open"):
        scree.Scene([*tiles, "gone.obj"])
    with pytest.raises(scree.Error, match="at least 64 MiB"):
        scree.cook(tiles, cache=False, memory_mib=1)
