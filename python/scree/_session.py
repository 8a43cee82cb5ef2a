"""The library's objects behind a Renderer: a device, a renderer and a batch."""

import ctypes
import math
import threading
from ctypes import c_void_p

import numpy as np

from . import _c, _calls, _devices
from ._arrays import Array
from ._cameras import Cameras
from ._errors import DeviceLostError, OutOfMemoryError
from ._images import OUTPUTS

# Of the batch's own arrays. Software draws slowly, and a render can be cancelled only between its frames.
_PART_BYTES = 128 << 20
_SOFTWARE_PART_BYTES = 4 << 20


class Session:
    """Opens a device, and the same one again after it was lost. Hold `lock` around every call."""

    def __init__(
        self, backend: _devices.Backend, device: _c.DeviceDesc, renderer: _c.RendererDesc, scene: object
    ) -> None:
        self.lock = threading.RLock()
        self.is_closed = False
        self._scene = scene  # which must outlive the renderer
        self._backend, self._device_desc, self._renderer_desc = backend, device, renderer
        self._device = self._renderer = self._batch = c_void_p()
        self._batch_outputs: tuple[str, ...] = ()
        self._open()
        self.device = _devices.describe(_c.device_info(self._device).contents)

    def _open(self) -> None:
        try:
            self._device = self._renderer_desc.device = _calls.create(_c.device_create, self._device_desc)
            self._renderer = _calls.create(_c.renderer_create, self._renderer_desc)
        except BaseException:
            self.close()
            raise

    def _reopen(self) -> None:
        """Indices shift when a GPU goes, and another GPU may be another job's, so it is found by its identity."""
        listed, index = _devices.devices(self._backend), self._device_desc.index
        if listed[index : index + 1] != [self.device]:
            if self.device not in listed:
                raise DeviceLostError(f"{self.device.name} was lost, and has not come back")
            self._device_desc.index = listed.index(self.device)
        self._open()

    def close(self) -> None:
        _c.batch_destroy(self._batch)
        _c.renderer_destroy(self._renderer)
        _c.device_destroy(self._device)
        self._device = self._renderer = self._batch = c_void_p()

    def close_for_good(self) -> None:
        with self.lock:  # at exit, a cancelled render may still be running
            self.close()
            self.is_closed = True

    def draw(
        self, frame: _c.FrameDesc, cameras: Cameras, outputs: tuple[str, ...], cancellation: _calls.Cancellation
    ) -> dict[str, Array]:
        if not self._device:
            self._reopen()
        try:
            return self._draw(frame, cameras, outputs, cancellation)
        except DeviceLostError:
            self.close()
            raise

    def _use_batch(self, outputs: tuple[str, ...]) -> None:
        if self._batch and self._batch_outputs == outputs:
            return
        _c.batch_destroy(self._batch)
        self._batch = c_void_p()
        max_bytes = _SOFTWARE_PART_BYTES if self.device.kind == "software" else _PART_BYTES
        desc = _c.BatchDesc(readback=True, max_bytes=max_bytes, **dict.fromkeys(outputs, True))
        self._batch, self._batch_outputs = _calls.create(_c.batch_create, self._renderer, desc), outputs

    def _draw(
        self, frame: _c.FrameDesc, cameras: Cameras, outputs: tuple[str, ...], cancellation: _calls.Cancellation
    ) -> dict[str, Array]:
        self._use_batch(outputs)
        _calls.check(_c.batch_begin(self._batch, frame, cameras._words.ctypes.data, len(cameras)))
        arrays = {}
        for name in outputs:
            dtype, axes = OUTPUTS[name]
            shape = (len(cameras), frame.height, frame.width, *axes)
            try:
                arrays[name] = np.empty(shape, dtype)
            except (MemoryError, ValueError):
                raise OutOfMemoryError(f"no memory for {math.prod(shape) * dtype.itemsize} bytes of {name}") from None
        part = _c.BatchImages()
        while not cancellation.is_set:
            _calls.check(_c.batch_next(self._batch, part))
            if not part.count:
                break
            for name, array in arrays.items():
                source = getattr(part, name)
                ctypes.memmove(array[part.first :].ctypes.data, source.host, part.count * source.image_bytes)
        return {name: Array(array) for name, array in arrays.items()}
