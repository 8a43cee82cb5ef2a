"""The CUDA path without a GPU, on tests/machines' mocks. Their device memory is the host's, so a test can read it."""

import pytest
from walls import BUILD, run_script

PRELUDE = """
        import ctypes, gc, struct, types, warnings

        cuda = ctypes.CDLL("libcuda.so.1")
        scene = scree.Scene(wall())

        def floats_at(address, shape):
            return np.ctypeslib.as_array(ctypes.cast(address, ctypes.POINTER(ctypes.c_float)), shape)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    machine = BUILD / "tests/machines/cuda/environment.txt"
    if not machine.exists():
        pytest.skip("it needs the build's mock of CUDA")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    variables = dict(line.split("=", 1) for line in machine.read_text().splitlines())
    return lambda script, **more: run_script(tmp_path, PRELUDE + script, **variables | more)


def test_a_capsule_describes_the_gpus_memory_and_keeps_it(run):
    """It takes capsules as a consumer in C would, by the layouts of dlpack.h."""
    run(
        """
        import threading

        api = ctypes.pythonapi
        api.PyCapsule_GetPointer.restype = ctypes.c_void_p
        USED = {None: b"used_dltensor", (1, 0): b"used_dltensor_versioned"}

        def take(array, version=None, **options):
            capsule = ctypes.py_object(array.__dlpack__(stream=1, max_version=version, **options))
            managed = api.PyCapsule_GetPointer(capsule, b"dltensor_versioned" if version else b"dltensor")
            api.PyCapsule_SetName(capsule, USED[version])
            tensor, deleter = (managed + 32, managed + 16) if version else (managed, managed + 56)
            data, *kinds, shape, strides, offset = struct.unpack("PiiiBBHPPQ", ctypes.string_at(tensor, 48))
            assert kinds == [2, 1, 3, 2, 32, 1] and offset == 0  # CUDA's GPU 1, three axes, float32
            assert not strides or struct.unpack("3q", ctypes.string_at(strides, 24)) == (12 * 16, 16, 1)
            if version:
                assert ctypes.c_uint64.from_address(managed + 24).value == (2 if options.get("copy") else 0)
            delete = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(ctypes.c_void_p.from_address(deleter).value)
            values = floats_at(data, struct.unpack("3q", ctypes.string_at(shape, 24)))
            return values, threading.Thread(target=delete, args=(managed,))

        renderer = scree.Renderer(scene, validate=True)
        depth = renderer.render(facing(2, 3), "depth").depth
        assert (renderer.arrays, depth.device, depth.__dlpack_device__()) == ("cuda", "cuda:1", (2, 1))
        taken = take(depth), take(depth[1:], (1, 0)), take(depth, (1, 0), copy=True)
        address = depth.__cuda_array_interface__["data"][0]
        assert [values.ctypes.data - address for values, _ in taken[:2]] == [0, 12 * 16 * 4]
        assert taken[2][0].ctypes.data != address
        assert_depths(depth, 2, 3)
        assert_depths(np.from_dlpack(depth, device="cpu"), 2, 3)
        for refused in lambda: np.asarray(depth, copy=False), lambda: depth.__dlpack__(dl_device=(1, 0), copy=False):
            try:
                refused()
                raise AssertionError
            except scree.ExportError:
                pass
        depth.__dlpack__()  # which nobody takes
        del depth
        for _ in range(3):
            renderer.render(facing(8, 9), "depth")
        scene.close()
        for (values, deletion), distances in zip(taken, [(2, 3), (3,), (2, 3)]):
            assert_depths(values, *distances)
            assert cuda.mock_cuda_live_objects()
            deletion.start()
            deletion.join()
        assert cuda.mock_cuda_live_objects() == 0
        """
    )


def test_dropped_results_are_reused_without_the_garbage_collector(run):
    run(
        """
        gc.disable()
        renderer, addresses = scree.Renderer(scene, validate=True), set()
        for distance in range(1, 40):
            depth = renderer.render(facing(distance), "depth").depth
            addresses.add(address := depth.__cuda_array_interface__["data"][0])
            assert_depths(floats_at(address, depth.shape), distance)
        assert len(addresses) == 2
        del depth
        renderer.empty_cache()
        assert cuda.mock_cuda_live_objects() == 1  # the context
        """
    )


def test_the_gpu_is_the_one_that_pytorch_uses(run):
    """CUDA's GPU 0 has no Vulkan driver here, so choosing it fails."""
    run(
        """
        def refusal(*device):
            try:
                scree.Renderer(scene, *device)
            except scree.UnsupportedError as error:
                return str(error)

        assert "torch" not in sys.modules
        assert not refusal() and not refusal("cuda:1") and "GPU 0" in refusal("cuda:0")
        state = types.SimpleNamespace(is_initialized=lambda: True, current_device=lambda: current)
        sys.modules["torch"] = types.SimpleNamespace(cuda=state, version=types.SimpleNamespace(cuda="13"))
        current = 0
        assert "GPU 0" in refusal()
        current = 1
        assert not refusal() and not refusal("cuda")
        """
    )


def test_results_are_on_the_host_when_asked_or_when_cuda_cannot_start(run):
    run(
        """
        assert scree.Renderer(scene, arrays="host").render(facing(2), "depth").depth.device == "cpu"
        assert cuda.mock_cuda_live_objects() == 0
        inherited = scree.Renderer(scene).render(facing(2), "depth").depth
        if not (child := os.fork()):
            try:
                np.asarray(inherited)
                raise AssertionError
            except scree.ForkError:
                del inherited
            with warnings.catch_warnings(record=True) as caught:
                depth = scree.Renderer(scene).render(facing(3), "depth").depth
            assert "forked" in str(caught[0].message) and depth.device == "cpu"
            assert_depths(depth, 3)
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
        """
    )
