"""Meshes from arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c, _values
from ._errors import ArgumentError, OutOfRangeError

_FAR_FROM_ZERO = 16  # as for files: a mesh keeps its coordinates unless it lies this many times its size from zero


def _float32(name: str, values: NDArray[Any]) -> NDArray[np.float32]:
    if values.size and max(values.max(), -values.min()) > _values.MAX_FLOAT32:
        raise ArgumentError(f"{name} has a number that is too large for float32")
    return np.array(values, np.float32, order="C")


def _origin(positions: NDArray[Any]) -> NDArray[np.float64]:
    """What to subtract, so that survey coordinates keep their precision as float32."""
    if positions.dtype == np.float32 or not len(positions):
        return np.zeros(3)
    low, high = positions.min(axis=0) / 2, positions.max(axis=0) / 2
    center: NDArray[np.float64] = low + high
    return center if np.abs(center).max() / (2 * _FAR_FROM_ZERO) > (high - low).max() else np.zeros(3)


def _rgba(colors: ArrayLike, count: int) -> NDArray[np.uint8]:
    values = _values.array("colors", colors)
    is_bytes = values.dtype.kind in "iu"
    if is_bytes:
        _values.check_shape("colors", values, (count, 3), (count, 4))
    else:
        values = np.rint(_values.floats("colors", values, (count, 3), (count, 4)).clip(-1, 2) * 255)
    if values.size and not 0 <= int(values.min()) <= int(values.max()) <= 255:
        raise ArgumentError("colors must be integers from 0 to 255, or floats from 0 to 1")
    rgba = np.full((count, 4), 255, np.uint8)
    rgba[:, : values.shape[1]] = values
    return rgba


class Mesh:
    """A triangle mesh, copied from arrays or tensors. Give it to `Scene`, `Scene.add` or `cook`.

    Args:
        positions: (V, 3). Far from zero, as in a survey, float64 keeps its precision.
        triangles: (T, 3) indices of vertices; front faces are counter-clockwise. The output "triangle" is a row of
            this array, and "barycentric" weighs that row's corners in order.
        colors: (V, 3) or (V, 4), in sRGB as in a photograph: integers from 0 to 255, or floats from 0 to 1.
        normals: (V, 3). By default they are generated, with creases kept.
        color: The linear red, green and blue of the whole surface, which multiply `colors`. By default white with
            `colors`, and otherwise light grey.
        metallic, roughness: From 0 to 1, as in glTF.
        two_sided: Whether back faces are drawn.
    """

    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        *,
        colors: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        color: ArrayLike | None = None,
        metallic: float | None = None,
        roughness: float | None = None,
        two_sided: bool = True,
    ) -> None:
        points = _values.floats("positions", positions, ("V", 3))
        count = _values.integer("the number of vertices", len(points), 0)
        self._origin = _origin(points)
        self._positions = _float32("positions", points - self._origin if self._origin.any() else points)

        corners = _values.integers("triangles", triangles, ("T", 3))
        _values.integer("the number of triangles", len(corners), 1, 2**31 - 1)
        for extreme in int(corners.min()), int(corners.max()):
            if not 0 <= extreme < count:
                raise OutOfRangeError(f"triangles names vertex {extreme}, and there are {count} vertices")
        self._triangles = np.array(corners, np.uint32, order="C")

        self._colors = None if colors is None else _rgba(colors, count)
        self._normals = None if normals is None else _float32("normals", _values.floats("normals", normals, (count, 3)))

        self._material: _c.MaterialDesc = _c.material_default()
        self._material.two_sided = _values.flag("two_sided", two_sided)
        if color is not None:
            channels = _values.floats("color", color, (3,))
            self._material.base_color[:3] = [_values.number("color", channel, 0, 1) for channel in channels]
        elif colors is not None:
            self._material.base_color[:3] = 1, 1, 1
        if metallic is not None:
            self._material.metallic = _values.number("metallic", metallic, 0, 1)
        if roughness is not None:
            self._material.roughness = _values.number("roughness", roughness, 0, 1)

    def __repr__(self) -> str:
        return f"<scree.Mesh of {len(self._positions)} vertices and {len(self._triangles)} triangles>"

    def _describe(self) -> _c.MeshDesc:
        """It points into this object's arrays."""
        return _c.MeshDesc(
            vertex_count=len(self._positions),
            triangle_count=len(self._triangles),
            positions=self._positions.ctypes.data,
            normals=None if self._normals is None else self._normals.ctypes.data,
            colors=None if self._colors is None else self._colors.ctypes.data,
            indices=self._triangles.ctypes.data,
        )
