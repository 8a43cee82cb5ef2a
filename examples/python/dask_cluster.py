"""Renders a data set's colour and depth on a Dask cluster, with one renderer to a GPU.

By default it starts a worker for each GPU of this machine. For several machines, which must share the output folder:

    dask scheduler                                   # once, on a network that you trust
    GPU_INDEX=0 dask worker ADDRESS --nthreads 1     # once for each GPU of each machine
    python dask_cluster.py --scheduler ADDRESS --mesh scan.ply --cameras sparse/0 -o /shared/views

Dask gives a dead worker's tasks to the others. A file gets its name only when it is whole, and a second run draws only
the views that lack one. With no inputs it uses a sample.
"""

import argparse
import contextlib
import functools
import logging
import os
import shutil
import uuid
from pathlib import Path

import numpy as np
import sample
import scree
from distributed import Client, Nanny, Scheduler, SpecCluster, WorkerPlugin, as_completed, get_worker
from files import batches, output_path
from PIL import Image


class Gpu(WorkerPlugin):
    """Dask gives each worker a copy, also one that joins or restarts later. It keeps that worker's renderer."""

    name = "scree"

    def __init__(self, model: Path) -> None:
        self.model = model

    @functools.cached_property
    def renderer(self) -> scree.Renderer:
        return scree.Renderer(scree.Scene(self.model), device=int(os.environ.get("GPU_INDEX", 0)))


def render_batch(cameras: scree.Cameras, paths: list[tuple[Path, Path]], drafts: Path) -> int:
    """Runs on a worker. It may run twice, even at the same time, so each run has drafts of its own."""
    gpu = get_worker().plugins[Gpu.name]
    assert isinstance(gpu, Gpu)
    images = gpu.renderer.render(cameras, ("color", "depth"), error=0)  # 0: the source's own triangles
    draft = drafts / uuid.uuid4().hex
    for (png, npy), color, depth in zip(paths, np.asarray(images.color), np.asarray(images.depth), strict=True):
        Image.fromarray(color[..., :3]).save(draft, "PNG", compress_level=1)
        draft.replace(png)
        with draft.open("wb") as file:
            np.save(file, depth)
        draft.replace(npy)
    return len(cameras)


def render_all(client: Client, mesh: Path, cameras: scree.Cameras, output: Path, batch_pixels: int) -> int:
    """Returns the number of views that it drew."""
    output = output.resolve()
    paths = {
        name: (output_path(output / "color", name, ".png"), output_path(output / "depth", name, ".npy"))
        for name in cameras.names
    }
    if len(set(paths.values())) != len(cameras):
        raise SystemExit("Two cameras' names come to the same file")
    missing = cameras[np.array([not all(map(Path.exists, paths[name])) for name in cameras.names])]

    # The model is cooked once, here, and the workers stream from that file.
    scree.cook(mesh, output / "cooked.scree", face_ids=False, cache=True)
    client.register_plugin(Gpu(output / "cooked.scree"))

    drafts = output / ".drafts"
    drafts.mkdir(exist_ok=True)
    tasks = [
        client.submit(render_batch, batch, [paths[name] for name in batch.names], drafts, pure=False, retries=2)
        for batch in batches(missing, batch_pixels)
    ]
    done = 0
    for task in as_completed(tasks):
        done += task.result()
        task.release()  # or Dask would run it again if its worker died later
        print(f"{done} of {len(missing)} views")
    shutil.rmtree(drafts)
    return done


def local_cluster(workers: int | None) -> SpecCluster:
    """It listens on loopback only. A nanny starts its worker again if that dies."""
    devices = scree.devices()
    gpus = sum(device.kind != "software" for device in devices) or 1
    private = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    # The model's mapped pages would count against a memory limit.
    options = {**private, "nthreads": 1, "memory_limit": 0, "silence_logs": logging.WARNING}
    nannies = {
        i: {"cls": Nanny, "options": {**options, "env": {"GPU_INDEX": str(i % gpus)}}} for i in range(workers or gpus)
    }
    scheduler = {"cls": Scheduler, "options": {**private, "port": 0}}
    return SpecCluster(nannies, scheduler, silence_logs=logging.WARNING)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mesh", type=Path, help="any model")
    parser.add_argument("--cameras", type=Path, help="a COLMAP model or a transforms.json")
    parser.add_argument("--scheduler", help="the address of a cluster that is running")
    parser.add_argument("--workers", type=int, help="of the local cluster; by default one for each GPU")
    parser.add_argument("--batch-pixels", type=int, default=32_000_000, help="in one task")
    parser.add_argument("-o", "--output", type=Path, default=Path("views"))
    given = sample.parse_arguments(parser)

    cameras = scree.Cameras.load(given.cameras)
    with contextlib.ExitStack() as stack:
        cluster = given.scheduler or stack.enter_context(local_cluster(given.workers))
        client = stack.enter_context(Client(cluster))
        count = render_all(client, given.mesh, cameras, given.output, given.batch_pixels)
    print(f"Wrote {count} views into {given.output}")


if __name__ == "__main__":
    main()
