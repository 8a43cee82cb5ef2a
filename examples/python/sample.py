"""A small data set for the examples: a coloured and labelled room, photographs of it, and a rig's path through it."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scree
from files import write_ply
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Floats: TypeAlias = NDArray[np.float64]

# The files that `write` makes, by the option of the examples that takes each.
FILES = {
    "mesh": "room.ply",
    "labels": "labels.npy",
    "cameras": "transforms.json",
    "photos": ".",
    "rig": "rig.json",
    "trajectory": "trajectory.txt",
}
FLOOR, CEILING, WALL, BALL, RING = range(5)


class Room(NamedTuple):
    positions: Floats
    triangles: NDArray[np.int64]
    colors: NDArray[np.uint8]
    labels: NDArray[np.int64]  # one for each triangle


def surface(label: int, color: tuple[int, int, int], point: Callable[[Floats, Floats], tuple[Any, Any, Any]]) -> Room:
    """A checked grid over u and v, which run from 0 to 1."""
    side = 25
    row, column = np.divmod(np.arange(side * side), side)
    corner = np.flatnonzero((row < side - 1) & (column < side - 1))
    triangles = (corner[:, None] + np.array([0, 1, side + 1, 0, side + 1, side])).reshape(-1, 3)
    positions = np.stack(np.broadcast_arrays(*point(column / (side - 1), row / (side - 1))), axis=1)
    a, b, c = positions[triangles.T]
    triangles = triangles[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12]  # those at a ball's poles collapse
    colors = np.outer(np.where((row // 4 + column // 4) % 2, 1, 0.7), np.array(color)).astype(np.uint8)
    return Room(positions, triangles, colors, np.full(len(triangles), label))


def torus(x: float, y: float, z: float, major: float, minor: float) -> Callable[[Floats, Floats], tuple[Any, Any, Any]]:
    """With no major radius, half a turn of the tube makes a ball."""

    def point(u: Floats, v: Floats) -> tuple[Any, Any, Any]:
        around, tube = 2 * np.pi * u, (2 * np.pi if major else np.pi) * (v - 0.5)
        radius = major + minor * np.cos(tube)
        return x + radius * np.cos(around), y + minor * np.sin(tube), z + radius * np.sin(around)

    return point


def room() -> Room:
    """6 by 6 metres and 3 high, with y up."""
    parts = [
        surface(FLOOR, (190, 150, 110), lambda u, v: (6 * u - 3, 0, 6 * v - 3)),
        surface(CEILING, (240, 240, 235), lambda u, v: (6 * u - 3, 3, 6 * v - 3)),
        surface(WALL, (170, 200, 225), lambda u, v: (6 * u - 3, 3 * v, -3)),
        surface(WALL, (225, 215, 170), lambda u, v: (6 * u - 3, 3 * v, 3)),
        surface(WALL, (180, 215, 180), lambda u, v: (-3, 3 * v, 6 * u - 3)),
        surface(WALL, (220, 190, 205), lambda u, v: (3, 3 * v, 6 * u - 3)),
        surface(BALL, (230, 70, 50), torus(0.6, 0.6, -0.4, 0, 0.6)),
        surface(RING, (60, 110, 230), torus(-0.6, 0.25, 0.5, 0.6, 0.25)),
    ]
    starts = np.cumsum([0, *(len(part.positions) for part in parts[:-1])])
    parts = [part._replace(triangles=part.triangles + start) for part, start in zip(parts, starts, strict=True)]
    return Room(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def look_at(eye: ArrayLike, target: ArrayLike) -> Floats:
    """Camera to world, with OpenCV's axes."""
    ahead = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
    right = np.array([-ahead[2], 0, ahead[0]]) / np.hypot(ahead[0], ahead[2])
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(ahead, right), ahead, np.asarray(eye)])
    return pose


def write_cameras(path: Path) -> None:
    """Twelve cameras with barrel distortion, around the room's middle, as nerfstudio writes them."""
    frames = []
    for i, angle in enumerate(np.linspace(0, 2 * np.pi, 12, endpoint=False)):
        pose = look_at((2.4 * np.sin(angle), 1.2 + 0.3 * (i % 3), 2.4 * np.cos(angle)), (0, 0.9, 0))
        frames.append(
            {"file_path": f"images/{i:02}.png", "transform_matrix": (pose @ np.diag([1, -1, -1, 1])).tolist()}
        )
    lens = {"w": 320, "h": 240, "fl_x": 220, "fl_y": 220, "cx": 162, "cy": 119, "k1": -0.15, "k2": 0.03}
    path.write_text(json.dumps({"camera_model": "OPENCV", **lens, "frames": frames}, indent=1))


def write_rig(rig: Path, trajectory: Path) -> None:
    """Four fisheyes of about 200 degrees, and three stops on a turning path."""
    lens = {
        "model": "OPENCV_FISHEYE",
        "size": [256, 256],
        "intrinsics": [[72, 0, 128], [0, 72, 128], [0, 0, 1]],
        "distortion": [0.01, -0.001, 0, 0],
    }
    sides = {"front": (0, 0, -1), "right": (1, 0, 0), "back": (0, 0, 1), "left": (-1, 0, 0)}
    mounts = {name: look_at(0.1 * np.array(side), side) for name, side in sides.items()}
    rig.write_text(json.dumps({name: {**lens, "camera_to_rig": mount.tolist()} for name, mount in mounts.items()}))
    stops = [(i / 10, 0.4 * i, 1.1, 1.7, 0, np.sin(0.15 * i), 0, np.cos(0.15 * i)) for i in range(3)]
    np.savetxt(trajectory, stops, "%.9f", header="time x y z qx qy qz qw")


def write(folder: Path) -> None:
    (folder / "images").mkdir(parents=True, exist_ok=True)
    positions, triangles, colors, labels = room()
    write_ply(folder / FILES["mesh"], positions, triangles, colors)
    np.save(folder / FILES["labels"], labels)
    write_rig(folder / FILES["rig"], folder / FILES["trajectory"])
    write_cameras(folder / FILES["cameras"])
    cameras = scree.Cameras.load(folder / FILES["cameras"])
    with scree.Scene(scree.Mesh(positions, triangles, colors=colors)) as scene:
        photos = np.asarray(scree.Renderer(scene).render(cameras, "color").color)
    for name, photo in zip(cameras.names, photos, strict=True):
        Image.fromarray(photo[..., :3]).save(folder / name)


def parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Parses the command line. If it names no input, the sample is written into the output folder and used."""
    given = parser.parse_args()
    inputs = [option for option in FILES if option in given]
    missing = [option for option in inputs if getattr(given, option) is None]
    if missing == inputs:
        write(given.output / "sample")
        vars(given).update({option: given.output / "sample" / FILES[option] for option in inputs})
    elif missing:
        parser.error(f"your own data also needs --{' and --'.join(missing)}")
    return given
