"""What a render returns."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._arrays import Array
from ._errors import MissingOutputError

# The type of each output's elements, and the axes that follow (N, H, W).
OUTPUTS: dict[str, tuple[np.dtype[Any], tuple[int, ...]]] = {
    "color": (np.dtype(np.uint8), (4,)),
    "depth": (np.dtype(np.float32), ()),
    "normal": (np.dtype(np.float32), (3,)),
    "instance": (np.dtype(np.int32), ()),
    "triangle": (np.dtype(np.int32), ()),
    "barycentric": (np.dtype(np.float32), (3,)),
}


class Images(Mapping[str, Array]):
    """The outputs of one render, as attributes and as a mapping from their names. Row 0 of an image is its top."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self._arrays = arrays

    @property
    def color(self) -> Array:
        """(N, H, W, 4) uint8: sRGB red, green and blue, and straight alpha."""
        return self._output("color")

    @property
    def depth(self) -> Array:
        """(N, H, W) float32, in the scene's units and as `depth_along` says. 0 where nothing is hit."""
        return self._output("depth")

    @property
    def normal(self) -> Array:
        """(N, H, W, 3) float32: the mesh's unit normal, on the side that is seen. 0 where nothing is hit."""
        return self._output("normal")

    @property
    def instance(self) -> Array:
        """(N, H, W) int32: an `Instance.id`, or -1."""
        return self._output("instance")

    @property
    def triangle(self) -> Array:
        """(N, H, W) int32: the triangle's number within its mesh, in the order of the file or array, or -1."""
        return self._output("triangle")

    @property
    def barycentric(self) -> Array:
        """(N, H, W, 3) float32: the weights of that triangle's corners, in their order there. 0 where it is -1."""
        return self._output("barycentric")

    def _output(self, name: str) -> Array:
        if name not in self._arrays:
            raise MissingOutputError(f"{name!r} was not rendered; add it to outputs={tuple(self._arrays)}")
        return self._arrays[name]

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return f"<scree.Images: {', '.join(f'{name} {array.shape}' for name, array in self.items())}>"
