"""Imports the modules that the arguments name, in that order, and then has each use the libraries that they share."""

import importlib
import sys
from pathlib import Path

for name in sys.argv[1:]:
    importlib.import_module(name)
cv2, np, scree, torch = (sys.modules[name] for name in ("cv2", "numpy", "scree", "torch"))

Path("quad.obj").write_text("mtllib quad.mtl\nusemtl m\nv -9 -9 2\nv 9 -9 2\nv 0 9 2\nvt 0.5 0.5\nf 1/1 2/1 3/1\n")
cameras = scree.Cameras(np.eye(4), [[8, 0, 4], [0, 8, 4], [0, 0, 1]], (8, 8))
for texture in "a.png", "a.jpg", "a.tif", "a.webp":
    cv2.imwrite(texture, np.full((16, 16, 3), (40, 120, 200), np.uint8))
    Path("quad.mtl").write_text(f"newmtl m\nKd 1 1 1\nmap_Kd {texture}\n")
    color = torch.from_dlpack(scree.Renderer(scree.Scene("quad.obj")).render(cameras, "color").color)
    np.testing.assert_allclose(color.float().mean(dim=(0, 1, 2))[:3].cpu(), cv2.imread(texture)[0, 0, ::-1], atol=2)
print(f"{', '.join(sys.argv[1:])} work together")
