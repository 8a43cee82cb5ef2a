"""Uses an installed Scree from Python and as a command. tools/check_wheel.sh runs it outside the checkout."""

import subprocess
import sys
from importlib import metadata, resources
from pathlib import Path

import numpy as np
import scree

checkout, command = sys.argv[1], Path(sys.prefix, "bin", "scree")
assert Path(scree.__file__).is_relative_to(sys.prefix)
assert metadata.version("scree") == scree.__version__
assert resources.files("scree").joinpath("py.typed").is_file()

# A triangle at z = 2 that fills the image's left half.
Path("wall.obj").write_text("v 0 -9 2\nv -9 0 2\nv 0 9 2\nf 1 2 3\n")
depth = np.tile(np.where(np.arange(32) < 16, 2, 0), (24, 1))

cameras = scree.Cameras(np.eye(4), [[30, 0, 16], [0, 30, 12], [0, 0, 1]], (32, 24))
images = scree.Renderer(scree.Scene("wall.obj")).render(cameras, ("color", "depth", "triangle"), background=None)
np.testing.assert_allclose(np.asarray(images.depth)[0], depth, rtol=1e-5)
np.testing.assert_array_equal(np.from_dlpack(images.triangle)[0], np.where(depth, 0, -1))
np.testing.assert_array_equal(np.asarray(images.color)[0, ..., 3], np.where(depth, 255, 0))
assert checkout not in Path("/proc/self/maps").read_text()

view = ["--eye", "0,0,0", "--target", "0,0,1", "--size", "32x24"]  # y is up, so this image is the other turned around
subprocess.run([command, "render", "wall.obj", "-o", "wall.png", "--depth", "wall.npy", *view], check=True)
np.testing.assert_allclose(np.load("wall.npy"), depth[::-1, ::-1], rtol=1e-5)
assert Path("wall.png").read_bytes().startswith(b"\x89PNG")
assert subprocess.run([command, "info", "absent.obj"], stderr=subprocess.DEVNULL).returncode == 1
assert scree.__version__ in subprocess.check_output([sys.executable, "-m", "scree", "--version"], text=True)
print(f"Scree renders in Python {sys.version.split()[0]} with NumPy {np.__version__}")
