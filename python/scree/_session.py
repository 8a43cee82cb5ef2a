"""The library's objects behind a Renderer: a device, a renderer, a batch, and memory that is shared with CUDA."""

import math
import os
import threading
from ctypes import c_void_p

from . import _c, _calls, _devices, _forks
from ._arrays import Array, CudaMemory, host_memory
from ._cameras import Cameras
from ._errors import ClosedError, DeviceError, DeviceLostError, Error, ForkError
from ._images import OUTPUTS

# Of the batch's own arrays. Software draws slowly, and a render can be cancelled only between its frames.
_PART_BYTES = 512 << 20
_SOFTWARE_PART_BYTES = 4 << 20


def _create_device(desc: _c.DeviceDesc) -> c_void_p:
    _forks.note_drivers()
    try:
        return _calls.create(_c.device_create, desc)
    except DeviceError as error:
        if not _forks.has_inherited_drivers():
            raise
        raise ForkError(
            "this driver does not work in a process that was forked after the parent had used it; make no Renderer "
            f'before forking, or start workers with multiprocessing_context="spawn" ({error})'
        ) from None


class Session:
    """Opens a device, and the same one again after it was lost. Its methods are safe on any thread."""

    def __init__(
        self,
        backend: _devices.Backend,
        device: _c.DeviceDesc,
        renderer: _c.RendererDesc,
        arrays: _devices.Arrays,
        log: _calls.Log,
        scene: object,
    ) -> None:
        self._lock = threading.RLock()
        self._process = os.getpid()
        self._is_closed = False
        self._backend, self._device_desc, self._renderer_desc, self._log = backend, device, renderer, log
        self._scene = scene  # which must outlive the renderer
        self._device = self._cuda = self._renderer = self._batch = c_void_p()
        self._batch_outputs: tuple[str, ...] = ()
        self.arrays = arrays  # not "auto" once it is open
        self._open()

    def _open(self) -> None:
        try:
            self._device = self._renderer_desc.device = _create_device(self._device_desc)
            info = _c.device_info(self._device).contents
            self.device = _devices.describe(info)
            self._renderer = _calls.create(_c.renderer_create, self._renderer_desc)
            if self.arrays == "cuda" or (self.arrays == "auto" and _devices.can_have_cuda(info)):
                self._start_cuda()
            self.arrays = "cuda" if self._cuda else "host"
        except BaseException:
            self._destroy()
            raise

    def _start_cuda(self) -> None:
        try:
            self._cuda = _calls.create(_c.cuda_create, self._device)
        except Error as error:
            if self.arrays == "cuda":
                raise
            self._log.add(f'{error}; results are on the host, as with arrays="host"')

    def _reopen(self) -> None:
        """Indices shift when a GPU goes, and another GPU may be another job's, so it is found by its identity."""
        listed, index = _devices.devices(self._backend), self._device_desc.index
        if listed[index : index + 1] != [self.device]:
            if self.device not in listed:
                raise DeviceLostError(f"{self.device.name} was lost, and has not come back")
            self._device_desc.index = listed.index(self.device)
        self._open()

    def _destroy_batch(self) -> None:
        batch, self._batch = self._batch, c_void_p()  # first, so that Ctrl-C cannot leave it to be destroyed twice
        _c.batch_destroy(batch)

    def _destroy(self) -> None:
        self._destroy_batch()
        renderer, cuda, device = self._renderer, self._cuda, self._device
        self._device = self._cuda = self._renderer = c_void_p()
        _c.renderer_destroy(renderer)
        _c.cuda_destroy(cuda)
        _c.device_destroy(device)

    def close(self) -> None:
        if os.getpid() != self._process:  # where the lock may never be released
            return
        with self._lock:
            self._is_closed = True
            self._scene = None
            self._destroy()

    def trim(self) -> None:
        with self._lock:
            self._destroy_batch()
            if self._cuda:
                _calls.check(_c.cuda_trim(self._cuda))

    def draw(
        self, frame: _c.FrameDesc, cameras: Cameras, outputs: tuple[str, ...], cancellation: _calls.Cancellation
    ) -> dict[str, Array]:
        with self._lock:
            if self._is_closed:
                raise ClosedError("the renderer is closed")
            if not self._device:
                self._reopen()
            try:
                self._use_batch(outputs)
                targets = _c.BatchTargets(progress=cancellation.progress())
                arrays = {name: self._allocate(name, frame, len(cameras), getattr(targets, name)) for name in outputs}
                _calls.check(_c.batch_draw(self._batch, frame, cameras._words.ctypes.data, len(cameras), targets))
            except DeviceLostError:
                self._destroy()
                raise
            return arrays

    def _use_batch(self, outputs: tuple[str, ...]) -> None:
        if self._batch and self._batch_outputs == outputs:
            return
        self._destroy_batch()
        max_bytes = _SOFTWARE_PART_BYTES if self.device.kind == "software" else _PART_BYTES
        desc = _c.BatchDesc(readback=not self._cuda, max_bytes=max_bytes, **dict.fromkeys(outputs, True))
        self._batch, self._batch_outputs = _calls.create(_c.batch_create, self._renderer, desc), outputs

    def _allocate(self, output: str, frame: _c.FrameDesc, count: int, target: _c.BatchTarget) -> Array:
        dtype, channels = OUTPUTS[output]
        shape = (count, frame.height, frame.width, *channels)
        if self._cuda:
            memory = CudaMemory(_c.cuda_allocate, self._cuda, min(math.prod(shape) * dtype.itemsize, 2**63))
            target.cuda = memory.pointer
            return Array(memory, shape, dtype)
        host = host_memory(shape, dtype)
        target.host, target.host_bytes = host.ctypes.data, host.nbytes
        return Array(host, shape, dtype)
