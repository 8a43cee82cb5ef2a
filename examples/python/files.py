"""What the examples share: batches of cameras, and their files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scree
from numpy.typing import NDArray
from PIL import Image


def batches(cameras: scree.Cameras, max_pixels: int = 16_000_000) -> Iterator[scree.Cameras]:
    """Runs of cameras of one size. Each is one call of `render`, whose images must fit in memory together."""
    for (width, height), group in cameras.by_size().items():
        count = max(1, max_pixels // (width * height))
        for first in range(0, len(group), count):
            yield group[first : first + count]


def output_path(folder: Path, name: str, suffix: str) -> Path:
    """Names a view's file after its photograph, always inside `folder`, and makes the folders on the way."""
    path = folder.joinpath(*(part for part in name.split("/") if part != ".."))
    path.parent.mkdir(parents=True, exist_ok=True)
    has_extension = path.suffix.lower() in Image.registered_extensions()
    return path.with_name((path.stem if has_extension else path.name) + suffix)


def read_photo(path: Path, size: tuple[int, int]) -> NDArray[np.uint8]:
    """(H, W, 3), at the camera's size. NeRF's synthetic sets leave .png out of their names."""
    with Image.open(path if path.suffix else path.with_suffix(".png")) as photo:
        return np.array(photo.convert("RGB").resize(size))


def write_ply(path: Path, positions: NDArray[Any], triangles: NDArray[Any], colors: NDArray[np.uint8]) -> None:
    vertices = np.empty(len(positions), [("position", "<f8", 3), ("color", "u1", 3)])
    vertices["position"], vertices["color"] = positions, colors
    faces = np.empty(len(triangles), [("count", "u1"), ("corners", "<u4", 3)])
    faces["count"], faces["corners"] = 3, triangles
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {len(vertices)}",
        *(f"property double {axis}" for axis in "xyz"),
        *(f"property uchar {channel}" for channel in ("red", "green", "blue")),
        f"element face {len(faces)}",
        "property list uchar uint vertex_indices",
        "end_header\n",
    ]
    path.write_bytes("\n".join(header).encode() + vertices.tobytes() + faces.tobytes())
