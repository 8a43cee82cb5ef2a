"""Fits a mesh's vertex colours to photographs, by gradient descent in PyTorch.

Scree gives each pixel's triangle and barycentrics. The pixel's colour is then a weighted sum of three vertex colours,
which PyTorch can differentiate. The work stays on the device of Scree's tensors: CUDA on NVIDIA, otherwise the CPU.

It writes the coloured mesh, and a photograph beside the mesh's image. With no inputs it uses a sample; reading your own
mesh takes trimesh.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sample
import scree
import torch
from files import batches, read_photo, write_ply
from numpy.typing import NDArray
from PIL import Image


class Pixels(NamedTuple):
    triangle: torch.Tensor  # (P,)
    barycentric: torch.Tensor  # (P, 3)
    color: torch.Tensor  # (P, 3) in sRGB, from 0 to 1


def gather(renderer: scree.Renderer, all_cameras: scree.Cameras, photos: Path, max_pixels: int) -> Pixels:
    """A random choice of the photographs' pixels that show the mesh."""
    share = max_pixels / all_cameras.sizes.prod(axis=1).sum()
    parts = []
    for cameras in batches(all_cameras):
        images = renderer.render(cameras, ("triangle", "barycentric"))
        triangle, barycentric = torch.from_dlpack(images.triangle), torch.from_dlpack(images.barycentric)
        stack = np.stack([read_photo(photos / name, cameras.size) for name in cameras.names])
        color = torch.from_numpy(stack).to(triangle.device)
        chosen = (triangle >= 0) & (torch.rand(triangle.shape, device=triangle.device) < share)
        parts.append(Pixels(triangle[chosen], barycentric[chosen], color[chosen] / 255))
    return Pixels(*(torch.cat(tensors) for tensors in zip(*parts, strict=True)))


def to_linear(srgb: torch.Tensor) -> torch.Tensor:
    return torch.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def fit(pixels: Pixels, triangles: NDArray[Any], vertex_count: int, steps: int) -> NDArray[np.uint8]:
    """(V, 3) in sRGB. A vertex that no pixel shows stays grey."""
    device = pixels.color.device
    corners = torch.tensor(triangles, device=device)[pixels.triangle.long()]
    colors = torch.full((vertex_count, 3), 0.5, device=device, requires_grad=True)
    target = to_linear(pixels.color)  # Scree blends vertex colours in linear light
    optimizer = torch.optim.Adam([colors], lr=0.05, betas=(0.8, 0.99), eps=1e-15)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for step in range(steps):
        at_corners = to_linear(colors).index_select(0, corners.flatten()).view(-1, 3, 3)
        loss = torch.nn.functional.mse_loss((pixels.barycentric[..., None] * at_corners).sum(dim=1), target)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        with torch.no_grad():
            colors.clamp_(0, 1)
        if step % 20 == 0 or step == steps - 1:
            print(f"step {step}: mean squared error {loss.item():.2g}")
    return np.asarray((colors.detach() * 255).round().cpu(), np.uint8)


def read_mesh(path: Path) -> tuple[NDArray[Any], NDArray[Any]]:
    import trimesh

    mesh = trimesh.load_mesh(path, process=False)
    return mesh.vertices, mesh.faces


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mesh", type=Path, help="a PLY, OBJ, STL or glTF file")
    parser.add_argument("--cameras", type=Path, help="a COLMAP model or a transforms.json")
    parser.add_argument("--photos", type=Path, help="the folder from which the cameras' names lead to photographs")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--pixels", type=int, default=300_000, help="to fit to; give each vertex ten or more")
    parser.add_argument("-o", "--output", type=Path, default=Path("fitted"))
    mesh_path = parser.parse_args().mesh
    given = sample.parse_arguments(parser)

    positions, triangles = read_mesh(mesh_path) if mesh_path else sample.room()[:2]
    cameras = scree.Cameras.load(given.cameras)
    torch.manual_seed(0)
    with scree.Scene(scree.Mesh(positions, triangles)) as scene:
        pixels = gather(scree.Renderer(scene), cameras, given.photos, given.pixels)
    if not len(pixels.triangle):
        parser.error("no camera sees the mesh; are they in the same coordinates?")
    print(f"Fitting {len(positions)} vertices to {len(pixels.triangle)} pixels on {pixels.triangle.device}")
    colors = fit(pixels, triangles, len(positions), given.steps)

    given.output.mkdir(parents=True, exist_ok=True)
    write_ply(given.output / "mesh.ply", positions, triangles, colors)
    first = cameras[0]
    with scree.Scene(scree.Mesh(positions, triangles, colors=colors)) as scene:
        image = np.asarray(scree.Renderer(scene).render(first, "color", background=(0, 0, 0)).color)[0, ..., :3]
    photo = read_photo(given.photos / first.names[0], first.size)
    Image.fromarray(np.hstack([photo, image])).save(given.output / "comparison.png")
    print(f"Wrote mesh.ply and comparison.png into {given.output}")


if __name__ == "__main__":
    main()
