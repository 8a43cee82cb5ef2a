"""Colour, depth, normals, ids and barycentrics of huge meshes from real cameras, as NumPy arrays or CUDA tensors.

    scene = scree.Scene("scan.ply")
    cameras = scree.Cameras.load("sparse/0")
    images = scree.Renderer(scene).render(cameras, outputs=("color", "depth", "triangle"))
    depth = numpy.asarray(images.depth)
    color = torch.from_dlpack(images.color)

Every object may be used from any thread. Long calls release the GIL and stop at Ctrl-C.
"""

from ._arrays import Array
from ._assets import Asset, cook
from ._c import VERSION as __version__
from ._cameras import Cameras
from ._devices import Device, devices
from ._errors import (
    ArgumentError,
    ArgumentTypeError,
    ClosedError,
    DeviceError,
    DeviceLostError,
    Error,
    ExportError,
    FileError,
    FilePermissionError,
    ForkError,
    FormatError,
    LimitError,
    MissingFileError,
    MissingOutputError,
    OutOfMemoryError,
    OutOfRangeError,
    ScreeWarning,
    UnsupportedError,
)
from ._images import Images
from ._joints import Joint
from ._mesh import Mesh
from ._renderer import Renderer
from ._scene import Instance, Model, Scene

__all__ = [
    "ArgumentError",
    "ArgumentTypeError",
    "Array",
    "Asset",
    "Cameras",
    "ClosedError",
    "Device",
    "DeviceError",
    "DeviceLostError",
    "Error",
    "ExportError",
    "FileError",
    "FilePermissionError",
    "ForkError",
    "FormatError",
    "Images",
    "Instance",
    "Joint",
    "LimitError",
    "Mesh",
    "MissingFileError",
    "MissingOutputError",
    "Model",
    "OutOfMemoryError",
    "OutOfRangeError",
    "Renderer",
    "Scene",
    "ScreeWarning",
    "UnsupportedError",
    "__version__",
    "cook",
    "devices",
]

# Tracebacks and pickles then have the public names.
for _name in set(__all__) - {"__version__"}:
    globals()[_name].__module__ = __name__
