"""Meshes, cooking, the cache, and scenes that change."""

import gc
import pickle
import subprocess

import numpy as np
import pytest
import scree
from walls import CORNERS, PROGRAM, TRIANGLES, K, assert_depths, facing, moved, terrain, wall, write_ply


@pytest.fixture(scope="module")
def shared_renderer():
    with scree.Scene() as scene:
        yield scree.Renderer(scene, validate=True)


@pytest.fixture
def renderer(shared_renderer):
    yield shared_renderer
    for model in shared_renderer.scene.models:
        model.remove()


@pytest.mark.filterwarnings("ignore:.*dropped 61 triangles")
@pytest.mark.parametrize("source", ["arrays", "awkward arrays", "survey", "file", "cooked"])
def test_ids_and_weights_rebuild_each_pixels_point(renderer, tmp_path, source):
    positions, triangles = terrain(40)
    triangles[::50] = 7  # degenerate ones, which cooking drops, still count
    origin = np.array([512345.678, 5412345.678, 321]) if source == "survey" else np.zeros(3)
    path = write_ply(tmp_path / "scan.ply", positions, triangles)
    if source == "cooked":
        scree.cook(path, path := tmp_path / "scan.scree")
    if source == "awkward arrays":
        renderer.scene.add(scree.Mesh(np.asfortranarray(positions.astype(">f8")), triangles.astype(">u2")))
    else:
        renderer.scene.add(path if source in ("file", "cooked") else scree.Mesh(positions + origin, triangles))
    cameras = scree.Cameras(moved(*-origin) @ moved(z=1.1), K * [[4], [4], [1]], (64, 48))
    images = renderer.render(cameras, ("depth", "triangle", "barycentric"))
    depth, ids, weights = (np.asarray(array)[0] for array in images.values())
    hit = ids >= 0
    assert 0.9 < hit.mean() < 1
    points = np.einsum("pc,pcx->px", weights[hit], positions[triangles[ids[hit]]])
    y, x = np.nonzero(hit)
    rays = np.stack([(x + 0.5 - 32) / 40, (y + 0.5 - 24) / 40, np.ones(len(x))], axis=1)
    np.testing.assert_allclose(points, rays * depth[hit, None] - (0, 0, 1.1), atol=5e-4)


def test_instances_come_move_and_go(renderer):
    scene = renderer.scene
    back = scene.add(wall(), moved(z=5))
    tiles = scene.add(wall(0.5), meshes_only=True)
    tile = tiles.add_instance(moved(z=1))

    def middle():
        images = renderer.render(facing(1), ("depth", "instance"))
        return pytest.approx(np.asarray(images.depth)[0, 6, 8], rel=1e-4), np.asarray(images.instance)[0, 6, 8]

    assert tiles.instances == () and tile.id != back.instances[0].id
    assert middle() == (2, tile.id)
    tile.move(moved(z=2)[:3])
    np.testing.assert_array_equal(tile.transform, moved(z=2))
    assert middle() == (3, tile.id)
    tile.remove()
    back.move(moved(z=7))
    assert middle() == (8, back.instances[0].id)
    np.testing.assert_allclose(scene.bounds, [[-1000, -1000, 7], [1000, 1000, 7]], atol=0.1)
    back.remove()
    assert middle() == (0, -1) and scene.bounds is None and scene.models == (tiles,)
    for stale in tile.remove, back.remove, back.add_instance, lambda: tile.move(np.eye(4)):
        with pytest.raises(scree.ArgumentError):
            stale()
    for transform in np.eye(3), moved(np.nan), moved(1).T:
        with pytest.raises(ValueError, match="transform"):
            tiles.add_instance(transform)
    with pytest.raises(IndexError):
        tiles.add_instance(mesh=1)


def test_several_sources_are_numbered_in_order(tmp_path):
    left = write_ply(tmp_path / "left.ply", CORNERS - (1, 0, 0), TRIANGLES)
    right = scree.Mesh(CORNERS + np.array([1, 0, 0]), TRIANGLES)
    renderer = scree.Renderer(scree.Scene([left, scree.cook(right)]), validate=True)
    gc.collect()  # the renderer alone holds the scene
    assert np.asarray(renderer.render(facing(1), "instance").instance)[0, 6].tolist() == [0] * 8 + [1] * 8
    seen = np.asarray(renderer.render(renderer.scene.fit_camera((40, 30)), "instance").instance)[0]
    assert set(seen[1:-1, 1:-1].flat) == {-1, 0, 1} and (seen[[0, -1]] == -1).all()


def test_a_model_without_face_ids_says_so(renderer, tmp_path):
    path = write_ply(tmp_path / "wall.ply", CORNERS * 99, TRIANGLES)
    subprocess.run([PROGRAM, "cook", path, "-o", tmp_path / "plain.scree"], check=True, capture_output=True)
    renderer.scene.add(tmp_path / "plain.scree")
    for output in "triangle", "barycentric":
        with pytest.raises(scree.UnsupportedError, match=r"plain\.scree was cooked without face ids"):
            renderer.render(facing(2), output)
    assert_depths(renderer.render(facing(2), ("depth", "instance")).depth, 2)


def test_vertex_colours_are_shown_exactly(renderer):
    for colors in [[200, 100, 7]] * 4, np.array([[200, 100, 7, 255]] * 4, np.float32) / 255:
        model = renderer.scene.add(pickle.loads(pickle.dumps(wall(colors=colors))))
        assert (np.asarray(renderer.render(facing(2), "color").color) == (200, 100, 7, 255)).all()
        model.remove()


def test_the_cache_is_the_programs(tmp_path, monkeypatch):
    monkeypatch.delenv("SCREE_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    path = write_ply(tmp_path / "scan.ply", *terrain(20))

    def entries():
        return {file.stat().st_ino for file in tmp_path.glob("scree/scree-cached-*") if file.stat().st_size}

    scree.Scene(path, cache=False)
    scree.cook(path, tmp_path / "out.scree")
    assert not entries()
    scree.Scene(path)
    first = entries()
    command = [PROGRAM, "render", path, "--size", "8x8", "--show", "albedo", "-o", tmp_path / "a.png", "--ids"]
    subprocess.run([*command, tmp_path / "ids.npy"], check=True, capture_output=True)
    assert len(first) == 1 and entries() == first
    with pytest.warns(scree.ScreeWarning, match="without a cache"):
        scree.Scene(path, cache=path / "folder")


def test_progress_rises_and_can_cancel():
    mesh, fractions = scree.Mesh(*terrain(100)), []
    assert scree.cook(mesh, progress=fractions.append).triangle_count == 2 * 99 * 99
    assert len(fractions) > 2 and fractions == sorted(fractions) and fractions[-1] == 1
    with pytest.raises(ZeroDivisionError):
        scree.cook(mesh, progress=lambda _: 1 / 0)


def test_the_bar_is_drawn_and_erased(capsys, monkeypatch):
    monkeypatch.setattr("scree._progress._QUIET_SECONDS", 0)
    scree.cook(wall())
    assert capsys.readouterr().err == ""
    scree.cook(wall(), progress=True)
    *_, last, erased, end = capsys.readouterr().err.split("\r")
    assert last.endswith("] 100%") and (erased, end) == (" " * len(last), "")


def test_the_librarys_warnings_are_pythons(tmp_path):
    (tmp_path / "a.obj").write_text("mtllib gone.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.warns(scree.ScreeWarning) as warnings:
        scree.Scene(tmp_path / "a.obj")
    assert "gone.mtl" in str(warnings[0].message) and warnings[0].filename == __file__


@pytest.mark.parametrize(
    ("change", "kind", "text"),
    [
        ({"positions": CORNERS[:, :2]}, ValueError, r"shape \(V, 3\), not \(4, 2\)"),
        ({"positions": CORNERS + np.array([0, np.nan, 0])}, ValueError, r"\[0, 1\] is not finite"),
        ({"positions": CORNERS * 1e300}, ValueError, "too large"),
        ({"positions": CORNERS.astype(str)}, TypeError, "real numbers"),
        ({"triangles": TRIANGLES + 1}, IndexError, "vertex 4"),
        ({"triangles": TRIANGLES - 1}, ValueError, "vertex -1"),
        ({"triangles": TRIANGLES + 2**32}, ValueError, "vertex 4294967296"),
        ({"triangles": TRIANGLES * 1.0}, TypeError, "integers"),
        ({"triangles": [[0, 1, 2, 3]]}, ValueError, "shape"),
        ({"triangles": TRIANGLES[:0]}, ValueError, "number of triangles"),
        ({"colors": np.ones((3, 3))}, ValueError, "shape"),
        ({"colors": np.full((4, 3), 200.0)}, ValueError, "floats from 0 to 1"),
        ({"colors": np.full((4, 3), 256)}, ValueError, "0 to 255"),
        ({"normals": np.full((4, 3), np.inf)}, ValueError, "finite"),
        ({"roughness": 2}, ValueError, "roughness"),
    ],
)
def test_wrong_meshes(change, kind, text):
    with pytest.raises(kind, match=text) as raised:
        scree.Mesh(**{"positions": CORNERS, "triangles": TRIANGLES, **change})
    assert isinstance(raised.value, scree.Error)


def test_wrong_sources(tmp_path):
    (tmp_path / "bad.ply").write_text("ply\nnonsense")
    for make, kind in [
        (lambda: scree.Scene(tmp_path / "gone.ply"), FileNotFoundError),
        (lambda: scree.Scene(tmp_path / "gone.scree"), FileNotFoundError),
        (lambda: scree.Scene(tmp_path / "bad.ply"), scree.FormatError),
        (lambda: scree.Scene("a\0.ply"), ValueError),
        (lambda: scree.Scene(3), TypeError),
        (lambda: scree.Scene(CORNERS, TRIANGLES), TypeError),
        (lambda: scree.Scene(wall(), face_id=True), TypeError),
        (lambda: scree.cook(wall(), tmp_path / "bad.ply"), ValueError),
        (lambda: scree.cook(wall(), tmp_path / "gone/a.scree"), FileNotFoundError),
        (lambda: pickle.dumps(scree.Scene()), TypeError),
    ]:
        with pytest.raises(kind) as raised:
            make()
        assert isinstance(raised.value, scree.Error)
        assert type(pickle.loads(pickle.dumps(raised.value))) is type(raised.value)
