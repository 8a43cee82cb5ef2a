"""DLPack capsules for CUDA memory.

NumPy makes the capsule, for a stand-in array on the host, and its tensor is then pointed at the GPU. So the deleter is
NumPy's own C code, which is safe on any thread and at exit, as a ctypes callback would not be.
"""

import ctypes
from ctypes import POINTER, Structure, c_char_p, c_int32, c_int64, c_uint32, c_uint64, c_void_p, py_object
from typing import Any

import numpy as np
from numpy.typing import NDArray

CPU, CUDA = 1, 2  # DLDeviceType

_IS_COPIED = 2
_NUMPY_HAS_VERSIONS = np.lib.NumpyVersion(np.__version__) >= "2.1.0"

_capsule_name = ctypes.PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


class _Tensor(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("dtype", c_uint32),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class _VersionedTensor(Structure):
    _fields_ = (
        ("version", c_uint32 * 2),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", _Tensor),
    )


class _StandIn(np.ndarray[Any, Any]):
    owner: object


def _export(array: NDArray[Any], max_version: tuple[int, int] | None, is_copy: bool) -> tuple[Any, _Tensor]:
    """The protocol lets a producer that knows no versions answer with the older capsule."""
    capsule = array.__dlpack__(max_version=max_version) if _NUMPY_HAS_VERSIONS else array.__dlpack__()
    name = _capsule_name(capsule)
    address = _capsule_pointer(capsule, name)
    if name == b"dltensor":
        return capsule, _Tensor.from_address(address)
    managed = _VersionedTensor.from_address(address)
    managed.flags |= _IS_COPIED if is_copy else 0
    return capsule, managed.tensor


def host_capsule(array: NDArray[Any], max_version: tuple[int, int] | None, is_copy: bool) -> Any:
    return _export(array, max_version, is_copy)[0]


def cuda_capsule(
    owner: object,
    address: int,
    ordinal: int,
    shape: tuple[int, ...],
    dtype: np.dtype[Any],
    max_version: tuple[int, int] | None,
    is_copy: bool,
) -> Any:
    """The capsule, and then whoever takes it, keeps `owner` alive."""
    stand_in = _StandIn(shape, dtype, buffer=bytearray(dtype.itemsize), strides=(0,) * len(shape))
    stand_in.owner = owner
    capsule, tensor = _export(stand_in, max_version, is_copy)
    tensor.data, tensor.device_type, tensor.device_id = address, CUDA, ordinal
    stride = 1
    for axis in reversed(range(len(shape) if tensor.strides else 0)):  # without strides it is compact already
        tensor.strides[axis] = stride
        stride *= shape[axis]
    return capsule
