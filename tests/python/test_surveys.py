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
VIEWS = [(60, 3, 1), (200, 60, 2), (200, 60, 8), (2000, 100, 1), (2000, 100, 4)]  # distance, span, error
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


def look(renderer, distance, span, turn, **options):
    """Draws `span` metres around the corner that all tiles share, from 55 degrees up, where a step between two tiles
    would show. Gives the images, and each pixel's point."""
    up = np.radians(55)
    ahead = np.array([np.cos(up) * np.sin(turn), -np.sin(up), np.cos(up) * np.cos(turn)])
    right = np.array([-np.cos(turn), 0, np.sin(turn)])
    axes = np.array([right, np.cross(ahead, right), ahead])
    eye, focal = np.array([100, height(100.0, 100.0), 100]) - distance * ahead, SIDE * distance / span
    pose = np.vstack([np.column_stack([axes, -axes @ (UTM + eye)]), [0, 0, 0, 1]])
    camera = scree.Cameras(pose, [[focal, 0, SIDE / 2], [0, focal, SIDE / 2], [0, 0, 1]], (SIDE, SIDE))
    images = renderer.render(camera, ("color", "depth", "instance"), **options)
    v, u = (np.mgrid[:SIDE, :SIDE] + 0.5 - SIDE / 2) / focal
    points = eye + (np.dstack([u, v, np.ones_like(u)]) * np.asarray(images.depth)[0, ..., None]) @ axes
    return images, points.transpose(2, 0, 1)


def test_tiles_show_the_true_surface_without_cracks(folder):
    renderer = scree.Renderer(scree.Scene(folder, face_ids=False))
    images, (x, y, z) = look(renderer, 60, 20, 0.7)
    assert np.abs(y - height(x, z)).max() < 0.6
    wrong = np.asarray(images.color)[0, ..., :3] - colour(x, z)
    without_grain = wrong.reshape(SIDE // 4, 4, SIDE // 4, 4, 3).mean(axis=(1, 3))
    assert np.abs(without_grain).mean() < 4
    clear = (np.abs(x - 100) > 0.3) & (np.abs(z - 100) > 0.3)
    np.testing.assert_array_equal(np.asarray(images.instance)[0][clear], (2 * (x > 100) + (z > 100))[clear])

    for distance, span, error in VIEWS:
        for turn in (0.7, 3.9):
            images, (x, y, z) = look(renderer, distance, span, turn, error=error)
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


def test_lossless_textures_of_jpeg_atlases_take_more_space(folder, tmp_path):
    tile = min(folder.glob("*/*.obj"))
    for quality in ("auto", "lossless"):
        scree.cook(tile, tmp_path / f"{quality}.scree", texture_quality=quality)
    assert (tmp_path / "lossless.scree").stat().st_size > 1.5 * (tmp_path / "auto.scree").stat().st_size
    with pytest.raises(scree.Error, match="texture_quality must be one of"):
        scree.Scene(tile, texture_quality="best")
