"""Results, and handing them to NumPy, PyTorch and others."""

import math
import os
from collections.abc import Callable, Iterator
from ctypes import POINTER
from typing import Any, NoReturn, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _c, _calls, _dlpack, _values
from ._errors import ArgumentError, ArgumentTypeError, ExportError, ForkError, OutOfMemoryError

_CudaMemoryPointer = POINTER(_c.CudaMemory)


class CudaMemory:
    """A ScreeCudaMemory, which is released once no Array, capsule or tensor refers to this object."""

    _release = staticmethod(_c.cuda_release)  # at exit, the module's names may go first

    def __init__(self, make: Callable[..., int], *arguments: Any) -> None:
        self.pointer = _CudaMemoryPointer()
        _calls.check(make(*arguments, self.pointer))
        made = self.pointer.contents
        self.address: int = made.address
        self.ordinal: int = made.ordinal
        self._process = os.getpid()

    def __del__(self) -> None:
        self._release(self.pointer)

    def check_process(self) -> None:
        if os.getpid() != self._process:
            raise ForkError("results on the GPU cannot be used after a fork; take numpy.asarray of them before it")


def host_memory(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    try:
        return np.empty(shape, dtype)
    except (MemoryError, ValueError):
        raise OutOfMemoryError(f"there is no memory for {dtype} images of the shape {shape}") from None


class Array:
    """One output of a render: a C-contiguous array on the host or on an NVIDIA GPU.

    `torch.from_dlpack`, and the same of CuPy and JAX, share its memory. `numpy.asarray` shares it on the host, and
    copies it from a GPU. Nothing writes to it again, and it lasts until the array and all that share it are gone.

    An integer or a slice selects along the first axis, without a copy. A pickled array comes back on the host.
    """

    def __init__(
        self, memory: NDArray[Any] | CudaMemory, shape: tuple[int, ...], dtype: np.dtype[Any], offset_bytes: int = 0
    ) -> None:
        self._memory, self._shape, self._dtype, self._offset_bytes = memory, shape, dtype, offset_bytes

    @property
    def shape(self) -> tuple[int, ...]:
        """(N, H, W), and then any channels."""
        return self._shape

    @property
    def ndim(self) -> int:
        """The length of `shape`."""
        return len(self._shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        """NumPy's, wherever the array is."""
        return self._dtype

    @property
    def nbytes(self) -> int:
        """Of all its elements."""
        return math.prod(self._shape) * self._dtype.itemsize

    @property
    def device(self) -> str:
        """As PyTorch names it: "cpu", or "cuda:0" and so on."""
        return f"cuda:{self._memory.ordinal}" if isinstance(self._memory, CudaMemory) else "cpu"

    def __len__(self) -> int:
        if not self._shape:
            raise ArgumentTypeError("an array without axes has no length")
        return self._shape[0]

    def __getitem__(self, key: SupportsIndex | slice) -> "Array":
        count, rest = len(self), self._shape[1:]
        if isinstance(key, slice) and key.step in (None, 1):
            chosen = range(count)[_values.bounds(key)]
            first, shape = chosen.start if chosen else 0, (len(chosen), *rest)
        elif isinstance(key, SupportsIndex):
            first, shape = _values.index("image", key, count), rest
        else:
            raise ArgumentTypeError("only integers and plain slices select; use numpy.asarray or torch.from_dlpack")
        if not isinstance(self._memory, CudaMemory):
            return Array(self._memory[key if isinstance(key, slice) else first, ...], shape, self._dtype)
        skipped_bytes = first * math.prod(rest) * self._dtype.itemsize
        return Array(self._memory, shape, self._dtype, self._offset_bytes + skipped_bytes)

    def __eq__(self, other: object) -> NoReturn:
        """Python's own answer would be False, which as a mask silently selects nothing."""
        raise ArgumentTypeError("an Array has no arithmetic; compare numpy.asarray or torch.from_dlpack of it")

    __hash__ = object.__hash__

    def __iter__(self) -> "Iterator[Array]":
        return (self[i] for i in range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        memory = self._memory
        if copy is False and (isinstance(memory, CudaMemory) or (dtype is not None and np.dtype(dtype) != self._dtype)):
            raise ExportError(f"NumPy cannot have this array on {self.device} without a copy")
        if not isinstance(memory, CudaMemory):
            return np.array(memory, dtype) if copy else np.asarray(memory.view(), dtype)
        memory.check_process()
        host = host_memory(self._shape, self._dtype)
        _calls.check(_c.cuda_read(memory.pointer, self._offset_bytes, self.nbytes, host.ctypes.data))
        return np.asarray(host, dtype)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        if isinstance(self._memory, CudaMemory):
            raise AttributeError("an array on a GPU has no __array_interface__")  # so NumPy calls __array__
        return self._memory.__array_interface__

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not isinstance(self._memory, CudaMemory):
            raise AttributeError("an array on the host has no __cuda_array_interface__")
        self._memory.check_process()
        address = self._memory.address + self._offset_bytes if self.nbytes else 0
        return {
            "version": 3,
            "shape": self._shape,
            "typestr": self._dtype.str,
            "data": (address, False),
            "strides": None,
            "stream": None,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_dlpack.CUDA, self._memory.ordinal) if isinstance(self._memory, CudaMemory) else (_dlpack.CPU, 0)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The images are complete before a render returns, so no `stream` has anything to wait for."""
        memory, own = self._memory, self.__dlpack_device__()
        wanted = own if dl_device is None else tuple(dl_device)
        if wanted not in (own, (_dlpack.CPU, 0)) or (wanted != own and copy is False):
            raise ExportError(f"an array on {self.device} cannot be handed to DLPack's device {wanted} that way")
        if not isinstance(memory, CudaMemory) or wanted != own:
            if stream not in (None, -1) and wanted == own:
                raise ArgumentError("an array on the host has no stream")
            return _dlpack.host_capsule(self.__array__(copy=copy or None), max_version, bool(copy) or wanted != own)
        memory.check_process()
        offset = self._offset_bytes
        if copy:
            memory, offset = CudaMemory(_c.cuda_clone, memory.pointer, offset, self.nbytes), 0
        return _dlpack.cuda_capsule(
            memory, memory.address + offset, memory.ordinal, self._shape, self._dtype, max_version, bool(copy)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Array, (self.__array__(), self._shape, self._dtype)

    def __repr__(self) -> str:
        return f"<scree.Array {self._shape} of {self._dtype} on {self.device}>"
