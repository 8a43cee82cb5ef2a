"""Outputs, options, and handing arrays over. On an NVIDIA GPU the results are CUDA's."""

import ctypes
import gc
import pickle
import subprocess

import cv2
import numpy as np
import pytest
import scree
import torch
from walls import PROGRAM, SIZE, K, assert_depths, facing, moved, terrain, wall, write_ply

ALL = "color", "depth", "normal", "instance", "triangle", "barycentric"


@pytest.fixture(scope="module")
def renderer():
    with scree.Scene(wall()) as scene:
        yield scree.Renderer(scene, validate=True)


def capsule_name(capsule):
    return ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))(capsule)


def test_every_output_has_its_shape_and_background(renderer):
    images = renderer.render(facing(2, -2), ALL, background=None)
    assert {name: (np.asarray(array).dtype.name, array.shape[3:]) for name, array in images.items()} == {
        "color": ("uint8", (4,)),
        "depth": ("float32", ()),
        "normal": ("float32", (3,)),
        "instance": ("int32", ()),
        "triangle": ("int32", ()),
        "barycentric": ("float32", (3,)),
    }
    assert_depths(images.depth, 2, 0)
    np.testing.assert_allclose(np.asarray(images.normal)[0] - (0, 0, -1), 0, atol=1e-3)
    assert (np.asarray(images.color)[0, ..., 3] == 255).all()
    for name, array in images.items():
        assert array.shape[:3] == (2, 12, 16)
        assert (np.asarray(array)[1] == (-1 if name in ("instance", "triangle") else 0)).all()
    with pytest.raises(AttributeError, match="'normal' was not rendered"):
        _ = renderer.render(facing(2), "depth").normal


def test_any_number_of_cameras_gives_one_array(renderer):
    distances = np.linspace(1, 9, 6000)  # several frames, and in software several parts
    assert_depths(renderer.render(facing(*distances), "depth").depth, *distances)
    for none in facing(1)[:0], scree.Cameras(np.zeros((0, 4, 4)), K, SIZE):
        images = renderer.render(none)
        assert np.asarray(images.color).shape == (0, 12, 16, 4) and torch.from_dlpack(images.depth).shape == (0, 12, 16)


def test_comparing_an_array_raises(renderer):
    ids = renderer.render(facing(2), "triangle").triangle
    for compare in lambda: ids == -1, lambda: ids != -1:
        with pytest.raises(TypeError, match="asarray"):
            compare()


def test_sizes_and_planes(renderer):
    mixed = facing(2) + facing(5, size=(20, 20))
    with pytest.raises(ValueError, match="different sizes"):
        renderer.render(mixed)
    assert renderer.render(mixed, "depth", size=(7, 5)).depth.shape == (2, 5, 7)
    assert_depths(renderer.render(facing(2, 5, 9), "depth", near=3, far=6).depth, 0, 5, 0)


def test_depth_along_rays_and_normals_in_the_cameras_frame(renderer):
    y, x = np.mgrid[:12, :16] + 0.5
    depth = renderer.render(facing(2), "depth", depth_along="ray").depth
    np.testing.assert_allclose(depth[0], 2 * np.sqrt(((x - 8) / 10) ** 2 + ((y - 6) / 10) ** 2 + 1), rtol=1e-4)
    turn = np.array([[0.8, 0, 0.6, 0], [0, 1, 0, 0], [-0.6, 0, 0.8, 0], [0, 0, 0, 1]])
    normal = renderer.render(scree.Cameras(turn @ moved(z=2), K, SIZE), "normal", normal_space="camera").normal
    np.testing.assert_allclose(np.asarray(normal)[0, 6, 8], (-0.6, 0, -0.8), atol=1e-3)


@pytest.mark.parametrize(
    ("has_colors", "options", "arguments"),
    [
        (True, {}, []),
        (False, {}, []),
        (
            True,
            {"lighting": "lit", "samples": 2, "shadows": False, "bloom": False, "up": (0, 0, -1), "fog": 0.2},
            ["--lighting=lit", "--samples=2", "--shadows=off", "--bloom=off", "--up=0,0,-1", "--fog=0.2"],
        ),
        (
            False,
            {"sun": (1, 0, -2), "sun_color": (5, 1, 1), "tonemap": "none", "background": (1, 0.5, 0), "error": 9},
            ["--sun=1,0,-2", "--sun-color=5,1,1", "--tonemap=none", "--background=1,0.5,0", "--error=9"],
        ),
    ],
)
def test_images_are_the_programs(tmp_path, has_colors, options, arguments):
    positions, triangles = terrain(30)
    colors = np.random.default_rng(1).integers(256, size=positions.shape) if has_colors else None
    path = write_ply(tmp_path / "scan.ply", positions, triangles, colors)
    (tmp_path / "cameras.txt").write_text("1 PINHOLE 40 30 30 31 19 16\n")
    (tmp_path / "images.txt").write_text("1 0.96 0 0.28 0 0 0 2 1 a.jpg\n\n")
    out = tmp_path / "out"
    command = [PROGRAM, "render", path, "--cameras", tmp_path, "-o", out, "--depth", out, *arguments]
    subprocess.run(command, check=True, capture_output=True)
    scene = scree.Scene(path, face_ids=False)
    images = scree.Renderer(scene, validate=True).render(scree.Cameras.load(tmp_path), **options)
    assert 0.3 < (np.asarray(images.depth) > 0).mean() < 0.9
    np.testing.assert_array_equal(images.depth[0], np.load(out / "a.npy"))
    np.testing.assert_array_equal(np.asarray(images.color)[0, ..., 2::-1], cv2.imread(str(out / "a.png")))


def test_dlpack_shares_or_copies_as_asked(renderer):
    depth = renderer.render(facing(2, 3, 4), "depth").depth
    shared, copied = torch.from_dlpack(depth), torch.from_dlpack(depth.__dlpack__(copy=True))
    assert str(shared.device) == depth.device and shared.is_contiguous()
    assert torch.from_dlpack(depth[1:]).data_ptr() == shared[1].data_ptr() != copied[1].data_ptr()
    assert_depths(torch.from_dlpack(depth.__dlpack__(dl_device=(1, 0))).numpy(), 2, 3, 4)
    shared += 1
    assert_depths(depth, 3, 4, 5)
    assert_depths(copied.cpu(), 2, 3, 4)
    assert_depths(pickle.loads(pickle.dumps(depth[-1:])), 5)
    assert np.asarray(depth[1][0][0], np.float64) == pytest.approx(4, rel=1e-4)
    assert capsule_name(depth.__dlpack__()) == b"dltensor"
    assert capsule_name(depth.__dlpack__(max_version=(1, 0))) == b"dltensor_versioned"
    assert hasattr(depth, "__cuda_array_interface__") != hasattr(depth, "__array_interface__")
    with pytest.raises(BufferError):
        depth.__dlpack__(dl_device=(2, 77))
    with pytest.raises(IndexError):
        depth[3]


def test_a_tensor_outlives_everything():
    renderer = scree.Renderer(scree.Scene(wall()), validate=True)
    tensor = torch.from_dlpack(renderer.render(facing(2), "depth").depth)
    array = renderer.render(facing(3), "depth").depth
    for distance in range(4, 9):
        renderer.render(facing(distance), "depth")
    scene = renderer.scene
    renderer.close()
    with pytest.raises(scree.ClosedError, match="renderer"):
        renderer.render(facing(2))
    scene.close()
    for use in lambda: scene.add(wall()), lambda: scene.bounds, lambda: scree.Renderer(scene):
        with pytest.raises(scree.ClosedError, match="scene"):
            use()
    del renderer
    gc.collect()
    assert_depths(tensor.cpu(), 2)
    assert_depths(array, 3)


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"cameras": np.eye(4)}, TypeError),
        ({"outputs": "colour"}, ValueError),
        ({"outputs": ()}, ValueError),
        ({"outputs": None}, TypeError),
        ({"size": (1 << 20, 1)}, scree.LimitError),
        ({"size": (2**32 - 1, 2**32 - 1)}, MemoryError),
        ({"near": 5, "far": 4}, ValueError),
        ({"far": 0}, ValueError),
        ({"error": float("nan")}, ValueError),
        ({"samples": 2**32 + 1}, ValueError),
        ({"samples": 1.5}, TypeError),
        ({"shadows": "off"}, TypeError),
        ({"background": (1, 1)}, ValueError),
        ({"background": "white"}, ValueError),
        ({"sun": (0, 0, 0)}, ValueError),
        ({"lighting": None}, TypeError),
    ],
)
def test_wrong_options_leave_the_renderer_usable(renderer, options, kind):
    with pytest.raises(kind) as raised:
        renderer.render(**{"cameras": facing(2), "outputs": "depth", **options})
    assert isinstance(raised.value, scree.Error)
    assert_depths(renderer.render(facing(2), "depth").depth, 2)


def test_choosing_a_device(renderer):
    assert renderer.device == scree.devices()[0]
    for device in 99, -1, "cpu", "cuda:99", 0.5:
        with pytest.raises(scree.Error):
            scree.Renderer(renderer.scene, device)
    if renderer.arrays == "host":
        with pytest.raises(scree.UnsupportedError, match="cannot share memory with CUDA"):
            scree.Renderer(renderer.scene, arrays="cuda")
