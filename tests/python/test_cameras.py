"""Making, loading and selecting cameras. Nothing is drawn."""

import json
import pickle

import numpy as np
import pytest
import scree
import torch
from walls import SIZE, K, facing, moved


def random_poses(count):
    random = np.random.default_rng(1)
    poses = np.tile(np.eye(4), (count, 1, 1))
    turns = np.linalg.qr(random.normal(size=(count, 3, 3)))[0]
    poses[:, :3, :3] = turns * np.linalg.det(turns)[:, None, None]
    poses[:, :3, 3] = random.normal(size=(count, 3))
    return poses


def write_colmap(folder):
    (folder / "cameras.txt").write_text("1 PINHOLE 16 12 10 11 8 5\n2 SIMPLE_RADIAL 32 24 20 16 12 0.01\n")
    images = ["1 1 0 0 0 0 0 4 1 b.jpg", "2 1 0 0 0 1 2 3 2 left/a b.jpg", "3 1 0 0 0 nan 0 0 1 c.jpg"]
    (folder / "images.txt").write_text("".join(f"{line}\n\n" for line in images))


def test_what_goes_in_comes_back():
    poses, coefficients = random_poses(5), np.random.default_rng(2).uniform(-0.01, 0.01, (5, 4))
    intrinsics = K + np.arange(5)[:, None, None] * np.array([[1, 0, 0.5], [0, 2, -0.25], [0, 0, 0]])
    made = scree.Cameras(poses, intrinsics, SIZE, "OPENCV", coefficients, names=list("abcde"))
    for cameras in made, pickle.loads(pickle.dumps(made)), made[:2] + made[2:]:
        np.testing.assert_allclose(cameras.world_to_camera, poses, atol=1e-12)
        np.testing.assert_allclose(cameras.intrinsics, intrinsics)
        np.testing.assert_allclose(cameras.distortion, coefficients, rtol=1e-6)
        assert (cameras.models, cameras.names, cameras.size) == (["OPENCV"] * 5, list("abcde"), SIZE)


@pytest.mark.parametrize(
    "convert",
    [
        lambda array: array.tolist(),
        lambda array: array.astype(">f4"),
        lambda array: np.asfortranarray(array),
        lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
        lambda array: torch.tensor(array, dtype=torch.float32, requires_grad=True),
    ],
)
def test_any_kind_of_array_will_do(convert):
    poses = random_poses(3)
    cameras = scree.Cameras(convert(poses), convert(K), torch.tensor(SIZE), "OPENCV", convert(np.full((1, 5), 0.01)))
    np.testing.assert_allclose(cameras.world_to_camera, poses, atol=1e-5)
    np.testing.assert_allclose(cameras.intrinsics, [K] * 3)
    np.testing.assert_allclose(cameras.distortion[:, :5], 0.01, rtol=1e-6)


def test_selecting():
    cameras = facing(0, 1, 2, 3)
    keys = [2, -1, np.int64(1), slice(1, None), slice(None, None, -2), [3, 0, 3], torch.tensor([1, 2]), []]
    for key in [*keys, np.array([True, False, False, True]), slice(0)]:
        np.testing.assert_allclose(cameras[key].world_to_camera[:, 2, 3], np.arange(4)[key], atol=1e-12)
        assert cameras[key].size == SIZE
    assert [len(camera) for camera in cameras] == [1] * 4
    for key, kind in (4, IndexError), ([0, -5], IndexError), (1.0, TypeError), ("a", TypeError), ([True], ValueError):
        with pytest.raises(kind) as raised:
            cameras[key]
        assert isinstance(raised.value, scree.Error)


def test_a_colmap_model_with_two_sizes(tmp_path):
    write_colmap(tmp_path)
    with pytest.warns(scree.ScreeWarning, match="c.jpg") as warnings:
        cameras = scree.Cameras.load(tmp_path)
        scaled = scree.Cameras.load(str(tmp_path), size=(8, 24), ignore_distortion=True)
    assert warnings[0].filename == __file__
    assert cameras.names == ["b.jpg", "left/a b.jpg"]
    np.testing.assert_allclose(cameras.world_to_camera, [moved(z=4), moved(1, 2, 3)], atol=1e-12)
    assert cameras.distortion[1, 0] == pytest.approx(0.01) and not scaled.distortion.any()
    with pytest.raises(ValueError, match="16x12 and 32x24"):
        _ = cameras.size
    assert {size: group.names for size, group in cameras.by_size().items()} == {
        (16, 12): ["b.jpg"],
        (32, 24): ["left/a b.jpg"],
    }
    for resized in scaled, cameras.resized((8, 24)):
        np.testing.assert_allclose(resized.intrinsics[:, :2], [[[5, 0, 4], [0, 22, 10]], [[5, 0, 4], [0, 20, 12]]])


def test_an_applied_transform_needs_a_choice(tmp_path):
    frame = {"file_path": "a.png", "transform_matrix": np.eye(4).tolist()}
    content = {"w": 16, "h": 12, "fl_x": 10, "applied_transform": moved(x=5)[:3].tolist(), "frames": [frame]}
    (tmp_path / "transforms.json").write_text(json.dumps(content))
    with pytest.raises(scree.Error, match="applied"):
        scree.Cameras.load(tmp_path)
    assert scree.Cameras.load(tmp_path, applied_transform="keep").world_to_camera[0, 0, 3] == pytest.approx(0)
    assert scree.Cameras.load(tmp_path, applied_transform="undo").world_to_camera[0, 0, 3] == pytest.approx(5)


@pytest.mark.parametrize(
    ("change", "kind", "text"),
    [
        ({"world_to_camera": np.eye(3)}, ValueError, "shape"),
        ({"world_to_camera": moved(z=np.nan)}, ValueError, r"\[2, 3\] is not finite"),
        ({"world_to_camera": moved(z=4).T}, ValueError, "transposed"),
        ({"world_to_camera": [np.eye(4), np.diag([1, 1, -1, 1])]}, ValueError, "camera 1"),
        ({"world_to_camera": [np.eye(4), np.eye(3)]}, ValueError, "as an array"),
        ({"world_to_camera": None}, TypeError, "real numbers"),
        ({"world_to_camera": np.eye(4, dtype=complex)}, TypeError, "complex"),
        ({"intrinsics": K.T}, ValueError, "transposed"),
        ({"intrinsics": [K, K]}, ValueError, "shape"),
        ({"intrinsics": K + np.eye(3, k=1) * [0, 1, 0]}, ValueError, "skew"),
        ({"intrinsics": K * [0, 1, 1]}, ValueError, "focal"),
        ({"intrinsics": None}, TypeError, "EQUIRECTANGULAR"),
        ({"size": (0, 4)}, ValueError, "at least 1"),
        ({"size": (2**32 + 16, 12)}, ValueError, "under"),
        ({"size": (16.5, 12)}, TypeError, "integers"),
        ({"model": "NO_SUCH"}, scree.Error, "NO_SUCH"),
        ({"model": "X" * 32}, ValueError, "no camera model"),
        ({"model": 4}, TypeError, "strings"),
        ({"model": "OPENCV", "distortion": [0.1] * 15}, ValueError, "coefficients"),
        ({"model": "OPENCV", "distortion": [0.1, np.inf, 0, 0]}, ValueError, "finite"),
        ({"distortion": [0.1, 0, 0, 0]}, ValueError, "PINHOLE"),
        ({"names": ["a", "b"]}, ValueError, "2 entries for 1"),
    ],
)
def test_wrong_arguments(change, kind, text):
    with pytest.raises(kind, match=text) as raised:
        scree.Cameras(**{"world_to_camera": np.eye(4), "intrinsics": K, "size": SIZE, **change})
    assert isinstance(raised.value, scree.Error)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy)) == (type(raised.value), str(raised.value))


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        scree.Cameras.load(tmp_path / "nowhere.json")
