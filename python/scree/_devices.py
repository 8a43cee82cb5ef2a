"""Listing GPUs, and choosing one."""

import ctypes
import dataclasses
import uuid
from typing import Literal

from . import _c, _calls, _values

Backend = Literal["vulkan", "webgpu"]

_MAX_DEVICES = 64


@dataclasses.dataclass(frozen=True)
class Device:
    """A GPU, or a driver that draws in software."""

    name: str
    driver: str
    kind: str
    """"discrete", "integrated", "software" or "other"."""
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
    infos, count = (_c.DeviceInfo * _MAX_DEVICES)(), ctypes.c_uint32()
    _calls.check(_c.device_list(_values.choice("backend", backend, _c.BACKEND), infos, _MAX_DEVICES, count))
    return [describe(info) for info in infos[: count.value]]
