"""Writes a transforms.json whose cameras circle a model or stand in it, to time `scree render --cameras`."""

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


def circling(low: Vector, high: Vector, distance: float, share: float) -> list[list[float]]:
    center, radius = (low + high) / 2, distance * np.linalg.norm(high - low)
    turn, tilt = 6 * np.pi * share, np.radians(10 + 40 * share)  # three turns, rising
    eye = center + radius * np.array([np.sin(turn) * np.cos(tilt), np.sin(tilt), np.cos(turn) * np.cos(tilt)])
    return look_at(eye, center)


def standing(low: Vector, high: Vector, height: float, random: np.random.Generator) -> list[list[float]]:
    """As in bench_views: anywhere in the middle of the footprint, and looking a little down."""
    eye = low + (high - low) * np.array([random.uniform(0.3, 0.7), height, random.uniform(0.3, 0.7)])
    turn = random.uniform(0, 2 * np.pi)
    return look_at(eye, eye + np.array([np.cos(turn), -0.4, np.sin(turn)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--distance", type=float, default=0.7, help="from the centre, in diagonals of the model's box")
    parser.add_argument("--inside", type=float, metavar="HEIGHT", help="stand at this share of the model's height")
    parser.add_argument("--shuffle", action="store_true", help="so that no view is like the one before it")
    parser.add_argument("--scree", type=Path, default=Path(__file__).parent.parent / "build/bin/scree")
    options = parser.parse_args()

    info = subprocess.run([options.scree, "info", options.model, "--json"], check=True, stdout=subprocess.PIPE)
    low, high = np.array(json.loads(info.stdout)["bounds"])
    random = np.random.default_rng(1)
    steps = random.permutation(options.count) if options.shuffle else np.arange(options.count)
    if options.inside is None:
        matrices = [circling(low, high, options.distance, share) for share in steps / options.count]
    else:
        matrices = [standing(low, high, options.inside, random) for _ in steps]
    frames = [{"file_path": f"{number:06}", "transform_matrix": matrix} for number, matrix in enumerate(matrices)]
    options.output.write_text(json.dumps({"w": 1920, "h": 1080, "camera_angle_y": np.radians(60), "frames": frames}))


if __name__ == "__main__":
    main()
