"""Writes a transforms.json whose cameras circle a model, to time `scree render --cameras`."""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


def look_at(eye: Vector, target: Vector) -> list[list[float]]:
    back = (eye - target) / np.linalg.norm(eye - target)
    right = np.cross([0, 1, 0], back)
    right /= np.linalg.norm(right)
    return [*np.column_stack([right, np.cross(back, right), back, eye]).tolist(), [0, 0, 0, 1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--distance", type=float, default=0.7, help="from the centre, in diagonals of the model's box")
    parser.add_argument("--shuffle", action="store_true", help="so that no view is like the one before it")
    parser.add_argument("--scree", type=Path, default=Path(__file__).parent.parent / "build/bin/scree")
    options = parser.parse_args()

    info = subprocess.run([options.scree, "info", options.model, "--json"], check=True, stdout=subprocess.PIPE)
    low, high = np.array(json.loads(info.stdout)["bounds"])
    center, radius = (low + high) / 2, options.distance * np.linalg.norm(high - low)
    steps = np.random.default_rng(1).permutation(options.count) if options.shuffle else np.arange(options.count)
    frames = []
    for number, share in enumerate(steps / options.count):
        turn, tilt = 6 * np.pi * share, np.radians(10 + 40 * share)  # three turns, rising
        eye = center + radius * np.array([np.sin(turn) * np.cos(tilt), np.sin(tilt), np.cos(turn) * np.cos(tilt)])
        frames.append({"file_path": f"{number:06}", "transform_matrix": look_at(eye, center)})
    options.output.write_text(json.dumps({"w": 1920, "h": 1080, "camera_angle_y": np.radians(60), "frames": frames}))


if __name__ == "__main__":
    main()
