"""Projects a mesh's per-face labels into its photographs, for training a segmentation network.

For each photograph it writes a 16-bit PNG of labels, which is 65535 where there is none, and a tinted copy to check the
alignment by. With no inputs it uses a sample.
"""

import argparse
from pathlib import Path

import numpy as np
import sample
import scree
from files import batches, output_path, read_photo
from numpy.typing import NDArray
from PIL import Image

NO_LABEL = 65535


def tint(photo: NDArray[np.uint8], labels: NDArray[np.uint16]) -> NDArray[np.uint8]:
    hue = labels[..., None] * 0.618 + np.array([0, 1 / 3, 2 / 3])  # the golden ratio keeps neighbours apart
    color = 127.5 + 127.5 * np.cos(2 * np.pi * hue)
    return np.where(labels[..., None] == NO_LABEL, photo, (photo + color) / 2).astype(np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mesh", type=Path, help="a model with one mesh")
    parser.add_argument("--labels", type=Path, help="a .npy file with an integer for each triangle; negative for none")
    parser.add_argument("--cameras", type=Path, help="a COLMAP model or a transforms.json")
    parser.add_argument("--photos", type=Path, help="the folder from which the cameras' names lead to photographs")
    parser.add_argument("-o", "--output", type=Path, default=Path("labelled"))
    given = sample.parse_arguments(parser)

    mesh, labels = scree.cook(given.mesh), np.load(given.labels)
    if mesh.mesh_count != 1:
        parser.error(f"{given.mesh} has {mesh.mesh_count} meshes, each of which numbers its triangles from 0")
    if labels.shape != (mesh.triangle_count,) or labels.dtype.kind not in "iu" or labels.max() >= NO_LABEL:
        parser.error(f"{given.labels} must hold {mesh.triangle_count} integers below {NO_LABEL}")

    # The background's triangle is -1, which picks the entry that is appended.
    table = np.append(np.where(labels < 0, NO_LABEL, labels.astype(np.int64)), NO_LABEL).astype(np.uint16)
    renderer = scree.Renderer(scree.Scene(mesh))
    for cameras in batches(scree.Cameras.load(given.cameras)):
        triangles = np.asarray(renderer.render(cameras, "triangle").triangle)
        for name, image in zip(cameras.names, table[triangles], strict=True):
            Image.fromarray(image).save(output_path(given.output / "labels", name, ".png"))
            photo = read_photo(given.photos / name, cameras.size)
            Image.fromarray(tint(photo, image)).save(output_path(given.output / "tinted", name, ".jpg"), quality=90)
    print(f"Wrote {given.output / 'labels'} and {given.output / 'tinted'}")


if __name__ == "__main__":
    main()
