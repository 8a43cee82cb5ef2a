"""Small scenes whose images can be worked out by hand, and running a script as a user would."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import scree

SIZE = 16, 12
K = np.array([[10.0, 0, 8], [0, 10, 6], [0, 0, 1]])
CORNERS = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
TRIANGLES = np.array([[0, 2, 1], [0, 3, 2]])
PACKAGE = Path(scree.__file__).parent
PROGRAM = PACKAGE / "_native/bin/scree"
BUILD = PACKAGE.parents[1]  # if the package is the staged one


def wall(half_width=1000, **options):
    """In the plane z = 0, facing -z."""
    return scree.Mesh(CORNERS * half_width, TRIANGLES, **options)


def moved(x=0, y=0, z=0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def facing(*distances, size=SIZE):
    """Cameras that look along +z at the origin, so that the wall's depth is their distance."""
    return scree.Cameras(np.stack([moved(z=distance) for distance in distances]), K, size)


def assert_depths(depth, *distances):
    depth = np.asarray(depth)
    assert len(depth) == len(distances)
    np.testing.assert_allclose(depth, np.broadcast_to(np.reshape(distances, (-1, 1, 1)), depth.shape), rtol=1e-4)


def terrain(side, seed=1):
    """Positions and shuffled triangles of a rough height field from -1 to 1."""
    random = np.random.default_rng(seed)
    x, y = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    positions = np.stack([x, y, random.uniform(0, 1 / side, x.shape)], axis=-1).reshape(-1, 3).astype(np.float32)
    first = (np.arange(side - 1)[:, None] * side + np.arange(side - 1)).reshape(-1, 1)
    triangles = random.permutation((first + np.array([0, side, 1, 1, side, side + 1])).reshape(-1, 3))
    turns = (np.arange(3) + random.integers(3, size=(len(triangles), 1))) % 3
    return positions, np.take_along_axis(triangles, turns, axis=1)


def write_ply(path, positions, triangles, colors=None):
    vertices = np.zeros(len(positions), [("xyz", "<f4", 3), ("rgb", "u1", 0 if colors is None else 3)])
    faces = np.zeros(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    vertices["xyz"], faces["count"], faces["corners"] = positions, 3, triangles
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(positions)}"]
    header += [f"property float {axis}" for axis in "xyz"]
    if colors is not None:
        vertices["rgb"] = colors
        header += [f"property uchar {channel}" for channel in ("red", "green", "blue")]
    header += [f"element face {len(triangles)}", "property list uchar int vertex_indices", "end_header\n"]
    path.write_bytes("\n".join(header).encode() + vertices.tobytes() + faces.tobytes())
    return path


def run_script(folder, text, **variables):
    """The script has NumPy, scree and this module's names. It must succeed and say nothing on standard error."""
    script = folder / "script.py"
    script.write_text("import numpy as np\nimport scree\nfrom walls import *\n" + textwrap.dedent(text))
    paths = os.pathsep.join(map(str, (PACKAGE.parent, Path(__file__).parent)))
    environment = {**os.environ, "PYTHONPATH": paths, **variables}
    command = [sys.executable, "-X", "faulthandler", "-W", "ignore::DeprecationWarning", script]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)  # ends a hang
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout
