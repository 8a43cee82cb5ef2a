"""Listing GPUs, and choosing one."""

import ctypes
import dataclasses
import re
import sys
import uuid
from typing import Any, Literal

from . import _c, _calls, _forks, _values
from ._errors import ArgumentError

Backend = Literal["vulkan", "webgpu"]
Arrays = Literal["auto", "cuda", "host"]

_MAX_DEVICES = 64
_NVIDIA = 0x10DE


@dataclasses.dataclass(frozen=True)
class Device:
    """A GPU, or a driver that draws in software."""

    name: str
    driver: str
    kind: str
    """One of "discrete", "integrated", "software" or "other"."""
    memory_bytes: int
    uuid: str
    """On NVIDIA, what nvidia-smi gives after "GPU-"."""
    pci_address: str


def describe(info: _c.DeviceInfo) -> Device:
    return Device(
        name=info.name.decode(errors="replace"),
        driver=info.driver.decode(errors="replace"),
        kind=next(kind for kind, value in _c.DEVICE.items() if value == info.kind),
        memory_bytes=info.limits.memory_bytes,
        uuid=str(uuid.UUID(bytes=bytes(info.uuid))),
        pci_address=info.pci_address.decode(),
    )


def devices(backend: Backend = "vulkan") -> list[Device]:
    """Lists the devices, best first, as `scree devices` does. CUDA_VISIBLE_DEVICES picks and orders NVIDIA's."""
    _forks.note_drivers()
    infos, count = (_c.DeviceInfo * _MAX_DEVICES)(), ctypes.c_uint32()
    _calls.check(_c.device_list(_values.choice("backend", backend, _c.BACKEND), infos, _MAX_DEVICES, count))
    return [describe(info) for info in infos[: count.value]]


def can_have_cuda(info: _c.DeviceInfo) -> bool:
    return bool(info.vendor_id == _NVIDIA and info.backend == _c.BACKEND["vulkan"])


def _torch_ordinal() -> int | None:
    """PyTorch's current GPU, if it has started CUDA. This neither imports PyTorch nor starts CUDA."""
    torch: Any = sys.modules.get("torch")
    cuda = getattr(torch, "cuda", None)
    if not cuda or not cuda.is_initialized() or not torch.version.cuda:  # a ROCm build also calls its GPUs "cuda"
        return None
    return int(cuda.current_device())


def is_loader_worker() -> bool:
    data = sys.modules.get("torch.utils.data")
    return data is not None and data.get_worker_info() is not None


def find_index(device: Any, backend: Backend) -> int:
    """Where `devices` lists what a Renderer's `device` stands for. Call it on the caller's thread."""
    if device is None:
        if (ordinal := _torch_ordinal()) is None:
            return 0
    elif isinstance(device, str) or hasattr(device, "type"):  # or a torch.device
        if not (match := re.fullmatch(r"cuda(?::(\d{1,9}))?", str(device))):
            raise ArgumentError(
                f'device must be an index, "cuda" or "cuda:N", not {device!r}; arrays="host" gives results on the CPU'
            )
        ordinal = int(match[1] or _torch_ordinal() or 0)
    else:
        return _values.integer("device", device, 0)
    _forks.note_drivers()
    index = ctypes.c_uint32()
    _calls.check(_c.cuda_find_device(_c.BACKEND[backend], ordinal, index))
    return index.value
