"""CUDA tensors on a real NVIDIA GPU."""

import gc
import os

import numpy as np
import pytest
import scree
import torch
from walls import K, assert_depths, facing, moved, terrain, wall

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="it needs an NVIDIA GPU, and PyTorch with CUDA")

ALL = "color", "depth", "normal", "instance", "triangle", "barycentric"


@pytest.fixture
def renderer():
    with scree.Scene(wall()) as scene:
        yield scree.Renderer(scene, validate=True)


def free_bytes():
    gc.collect()
    torch.cuda.synchronize()
    torch.cuda.empty_cache()
    return torch.cuda.mem_get_info()[0]


def test_tensors_have_the_host_paths_values():
    scene = scree.Scene(scree.Mesh(*terrain(200)))
    cameras = scree.Cameras([moved(x, 0, 1.5) for x in np.linspace(-1, 1, 300)], K * [[9], [9], [1]], (161, 97))
    expected = scree.Renderer(scene, arrays="host", validate=True).render(cameras, ALL)
    renderer = scree.Renderer(scene, torch.device("cuda"), validate=True)
    assert renderer.device.uuid == str(torch.cuda.get_device_properties(torch.cuda.current_device()).uuid)
    for name, array in renderer.render(cameras, ALL).items():
        tensor = torch.from_dlpack(array)
        assert tensor.is_cuda and tensor.data_ptr() == torch.as_tensor(array, device="cuda").data_ptr()
        assert len(tensor.unique()) > 1
        np.testing.assert_array_equal(tensor.cpu(), expected[name])
        np.testing.assert_array_equal(array, expected[name])


@pytest.mark.parametrize("size", [(16, 12), (4096, 4096)])
@pytest.mark.parametrize("then", ["render", "close"])
def test_work_queued_on_any_stream_ends_before_the_memory_goes(renderer, size, then):
    cameras = scree.Cameras([moved(z=2)] * 3, np.diag([size[0], size[0], 1]), size)
    tensor = torch.from_dlpack(renderer.render(cameras, "depth").depth)
    address, copy = tensor.data_ptr(), torch.zeros_like(tensor)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):  # which DLPack was not told of
        torch.cuda._sleep(500_000_000)
        copy.copy_(tensor)
    del tensor
    if then == "render":
        assert torch.from_dlpack(renderer.render(cameras, "depth", far=1).depth).data_ptr() == address
    else:
        renderer.close()
    torch.cuda.synchronize()
    assert ((copy - 2).abs() < 1e-3).all()


def test_thousands_of_results_held_or_dropped(renderer):
    def render(distance, side):
        return torch.from_dlpack(renderer.render(facing(distance, size=(side, side)), "depth").depth)

    def free_after_a_round():
        held = [render(1 + step / 1000, 64) for step in range(1100)]
        assert len(os.listdir("/proc/self/fd")) < descriptors + 20
        for step in range(600):
            render(1, 900 + step % 100)
        assert_depths(torch.cat(held).cpu(), *(1 + np.arange(1100) / 1000))
        return free_bytes()

    free_bytes()  # starts CUDA
    descriptors = len(os.listdir("/proc/self/fd"))
    assert free_after_a_round() - free_after_a_round() < 16 << 20


def test_memory_returns_when_the_last_tensor_goes():
    cameras, before = facing(*[2] * 256, size=(1024, 1024)), free_bytes()
    with scree.Scene(wall(1e5)) as scene:
        tensor = torch.from_dlpack(scree.Renderer(scene).render(cameras, "depth").depth)
    assert before - free_bytes() >= 1 << 30
    torch.ones(1 << 28, device="cuda")
    assert 1.99 < tensor.min() <= tensor.max() < 2.01
    del tensor
    assert before - free_bytes() < 200 << 20


def test_an_array_past_4_gib(renderer):
    if free_bytes() < 12 << 30:
        pytest.skip("it needs 12 GiB of GPU memory")
    distances = np.linspace(1, 2, 1100)
    depth = torch.from_dlpack(renderer.render(facing(*distances, size=(1024, 1024)), "depth").depth)
    for extremes in depth.amin((1, 2), keepdim=True), depth.amax((1, 2), keepdim=True):
        assert_depths(extremes.cpu(), *distances)


def test_running_out_of_memory_leaves_the_renderer_usable(renderer):
    with pytest.raises(MemoryError):
        renderer.render(facing(*[2] * 100_000, size=(4096, 4096)), "depth")
    assert_depths(renderer.render(facing(2), "depth").depth, 2)


def test_cupy_and_jax_take_results(renderer, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    cupy, jax = pytest.importorskip("cupy"), pytest.importorskip("jax")
    cameras = scree.Cameras(cupy.asarray(moved(z=2)), torch.tensor(K).cuda(), (16, 12))
    depth = renderer.render(cameras, "depth").depth
    assert cupy.from_dlpack(depth).data.ptr == cupy.asarray(depth).data.ptr
    assert_depths(cupy.from_dlpack(depth).get(), 2)
    assert_depths(jax.numpy.from_dlpack(depth), 2)
