"""Renders depth for each camera of a fisheye rig, at each pose of its trajectory.

It writes CAMERA/INDEX.npy, and a preview of the first pose. Depth is the distance along each pixel's ray, since a lens
of more than 180 degrees sees points whose z is 0 or negative. With no inputs it uses a sample.

The rig is JSON, with an entry like this for each camera. Add 0.5 to a principal point from OpenCV or Kalibr.

    "front": {"model": "OPENCV_FISHEYE", "size": [W, H], "intrinsics": 3x3, "distortion": [k1, k2, k3, k4],
              "camera_to_rig": 4x4, from OpenCV's axes}
"""

import argparse
import json
from pathlib import Path

import numpy as np
import sample
import scree
from files import batches, output_path
from numpy.typing import NDArray
from PIL import Image


def read_trajectory(path: Path) -> NDArray[np.float64]:
    """(N, 4, 4), rig to world, from lines in the TUM format: time x y z qx qy qz qw."""
    rows = np.loadtxt(path, ndmin=2)
    quaternions = rows[:, 4:8] / np.linalg.norm(rows[:, 4:8], axis=1, keepdims=True)
    cross, w = np.cross(np.eye(3), quaternions[:, None, :3]), quaternions[:, 3, None, None]
    poses = np.tile(np.eye(4), (len(rows), 1, 1))
    poses[:, :3, :3] += 2 * w * cross + 2 * cross @ cross  # Rodrigues' formula
    poses[:, :3, 3] = rows[:, 1:4]
    return poses


def write_preview(path: Path, depths: list[NDArray[np.float32]]) -> None:
    """Side by side. Near is bright, and black is where nothing is hit."""
    height = max(len(depth) for depth in depths)
    strip = np.hstack([np.pad(depth, ((0, height - len(depth)), (0, 0))) for depth in depths])
    brightness = np.where(strip > 0, 255 - 215 * strip / (strip.max() or 1), 0)
    Image.fromarray(brightness.astype(np.uint8)).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mesh", type=Path, help="any model")
    parser.add_argument("--rig", type=Path, help="the cameras, as above")
    parser.add_argument("--trajectory", type=Path, help="rig to world, a line for each pose: time x y z qx qy qz qw")
    parser.add_argument("-o", "--output", type=Path, default=Path("rig_depth"))
    given = sample.parse_arguments(parser)

    renderer = scree.Renderer(scree.Scene(given.mesh))
    rig_to_world = read_trajectory(given.trajectory)
    previews = []
    for camera, lens in json.loads(given.rig.read_text()).items():
        track = scree.Cameras(
            world_to_camera=np.linalg.inv(rig_to_world @ lens["camera_to_rig"]),
            intrinsics=lens["intrinsics"],
            size=lens["size"],
            model=lens["model"],
            distortion=lens["distortion"],
            names=[f"{camera}/{index:06}" for index in range(len(rig_to_world))],
        )
        for cameras in batches(track):
            images = renderer.render(cameras, "depth", depth_along="ray", error=0)  # 0: the source's own triangles
            for name, depth in zip(cameras.names, np.asarray(images.depth), strict=True):
                np.save(output_path(given.output, name, ".npy"), depth)
        previews.append(np.load(output_path(given.output, track.names[0], ".npy")))
    write_preview(given.output / "preview.png", previews)
    print(f"Wrote {len(rig_to_world)} poses of {len(previews)} cameras into {given.output}")


if __name__ == "__main__":
    main()
