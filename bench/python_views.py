#!/usr/bin/env python3
"""Views a second from Python, with the cameras, sizes and batches of bench/views.c.

    PYTHONPATH=build/python python bench/python_views.py MODEL HEIGHT [--host] [--beside build/bin/bench_views]

Each step renders colour and depth from cameras that are all new, and takes both into PyTorch. The last step's tensors
are then compared with what a renderer with host results gives.
"""

import argparse
import re
import subprocess
import time
from typing import Any

import numpy as np
import scree
import torch
from numpy.typing import NDArray

SIZES = (128, 128), (640, 480), (1920, 1080)
BATCH_PIXELS = 1 << 26
MAX_BATCH_CAMERAS = 4096
WARM_UP_BATCHES, WARM_UP_SECONDS = 4, 0.3
TIMED_SECONDS = 0.7
MAX_VIEWS_A_SECOND = 600_000  # for making enough poses beforehand


def random_poses(
    bounds: NDArray[np.float64], height_share: float, count: int, random: np.random.Generator
) -> NDArray[np.float64]:
    """They look a little down, from the middle of the model's footprint."""
    shares = random.uniform(0.3, 0.7, (count, 3))
    shares[:, 1] = height_share
    angles = random.uniform(0, 2 * np.pi, count)
    ahead = np.stack([np.cos(angles), np.full(count, -0.4), np.sin(angles)], axis=1) / np.hypot(1, 0.4)
    right = np.stack([-np.sin(angles), np.zeros(count), np.cos(angles)], axis=1)
    rotations = np.stack([right, np.cross(ahead, right), ahead], axis=1)
    eyes = bounds[0] + shares * (bounds[1] - bounds[0])
    return np.concatenate([rotations, -rotations @ eyes[..., None]], axis=2)


def time_steps(
    renderer: scree.Renderer, cameras: scree.Cameras, batch: int, options: dict[str, Any], reference: scree.Renderer
) -> float:
    steps = (cameras[first : first + batch] for first in range(0, len(cameras) - batch + 1, batch))
    for min_steps, seconds in (WARM_UP_BATCHES, WARM_UP_SECONDS), (2, TIMED_SECONDS):
        start, count = time.perf_counter(), 0
        while count < min_steps or time.perf_counter() < start + seconds:
            chosen = next(steps)
            images = renderer.render(chosen, ("color", "depth"), **options)
            color, depth = torch.from_dlpack(images.color), torch.from_dlpack(images.depth)
            count += 1
        rate = count * batch / (time.perf_counter() - start)
    expected = reference.render(chosen, ("color", "depth"), **options)
    if not depth.any() or not all(map(np.array_equal, (color.cpu(), depth.cpu()), expected.values())):
        raise SystemExit("the tensors are empty, or differ from the host's images")
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("height", type=float, help="the cameras' share of the model's height")
    parser.add_argument("--host", action="store_true", help="time results on the host")
    parser.add_argument("--beside", metavar="BENCH_VIEWS", help="run that program too, and compare")
    args = parser.parse_args()

    scene = scree.Scene(args.model, face_ids=False)
    bounds, random = scene.bounds, np.random.default_rng(1)
    assert bounds is not None
    renderer = scree.Renderer(scene, arrays="host" if args.host else "cuda")
    reference = scree.Renderer(scene, arrays="host")
    place = "read back" if args.host else "left on the GPU"
    command = [args.beside, args.model, str(args.height)]
    beside = subprocess.run(command, check=True, capture_output=True, text=True).stdout if args.beside else ""
    for width, height in SIZES:
        batch = min(BATCH_PIXELS // (width * height), MAX_BATCH_CAMERAS)
        count = 2 * MAX_VIEWS_A_SECOND * batch // MAX_BATCH_CAMERAS
        focal = height / 2 / np.tan(np.radians(30))
        intrinsics = [[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]]
        cameras = scree.Cameras(random_poses(bounds, args.height, count, random), intrinsics, (width, height))
        for shadows in False, True:
            options = {"shadows": shadows, "bloom": shadows, "lighting": "lit"}
            rate = time_steps(renderer, cameras, batch, options, reference)
            case = f"{width}x{height}, shadows {'on' if shadows else 'off'}, {place}"
            match = re.search(case + r": (\d+)", beside)
            share = f"; {rate / int(match[1]):.0%} of C's {match[1]}" if match else ""
            print(f"{case}: {rate:.0f} views a second{share}", flush=True)


if __name__ == "__main__":
    main()
