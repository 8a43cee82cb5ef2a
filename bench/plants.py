#!/usr/bin/env python3
"""Write generated plants as glTF files, for bench_foliage. Needs numpy and Pillow.

plants.py FOLDER [KIND...]
"""

import base64
import io
import json
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

Part = dict[str, Any]  # corners, colors and uvs by triangle, and a material
BARK, LEAF, ONE_SIDED_LEAF, CARD = range(4)
UP = np.array([0.0, 1, 0])
random = np.random.default_rng(1)


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def directions(count: int) -> np.ndarray:
    return unit(random.normal(size=(count, 3)))


def part(corners: np.ndarray, colors: np.ndarray, material: int) -> Part:
    """`corners` has a row of triangles for each item, and `colors` broadcasts to it."""
    colors = np.broadcast_to(colors, corners.shape)
    return {"corners": corners.reshape(-1, 3, 3), "colors": colors.reshape(-1, 3, 3), "material": material}


def tubes(starts: np.ndarray, ends: np.ndarray, radius: float, sides: int) -> Part:
    u = unit(np.cross(ends - starts, directions(len(starts))))
    v = np.cross(unit(ends - starts), u)
    angles = np.arange(sides) * 2 * np.pi / sides
    ring = radius * (u[:, None] * np.cos(angles)[:, None] + v[:, None] * np.sin(angles)[:, None])
    a, d = starts[:, None] + ring, ends[:, None] + 0.5 * ring
    b, c = np.roll(a, -1, 1), np.roll(d, -1, 1)
    return part(np.stack([a, b, c, a, c, d], 2), np.array([0.16, 0.09, 0.05]), BARK)


def greens(count: int) -> np.ndarray:
    return (np.array([0.08, 0.25, 0.04]) * random.uniform(0.5, 1.6, (count, 3)))[:, None]


def branches(levels: int) -> tuple[list[Part], np.ndarray, np.ndarray]:
    """The wood of a broadleaf tree, and the starts and ends of its twigs."""
    starts, ends, length, radius = np.zeros((1, 3)), UP[None] * 4, 3.2, 0.25
    wood = [tubes(starts, ends, radius, 10)]
    for _ in range(levels):
        starts, ends = np.repeat(starts, 5, 0), np.repeat(ends, 5, 0)
        along = unit(unit(ends - starts) + 1.1 * directions(len(starts)))
        starts = starts + (ends - starts) * random.uniform(0.55, 1, (len(starts), 1))
        ends, length, radius = starts + along * length, length * 0.58, radius * 0.42
        wood.append(tubes(starts, ends, radius, 5))
    return wood, starts, ends


def scatter(starts: np.ndarray, ends: np.ndarray, each: int) -> np.ndarray:
    starts, ends = np.repeat(starts, each, 0), np.repeat(ends, each, 0)
    return np.asarray(starts + (ends - starts) * random.uniform(size=(len(starts), 1)))


def quads(bases: np.ndarray, length: float, width: float, flatness: float) -> tuple[np.ndarray, np.ndarray]:
    normals = unit(directions(len(bases)) + flatness * UP)
    along = unit(np.cross(normals, directions(len(bases))))
    return along * length, np.cross(normals, along) * width / 2


def broadleaf(material: int = LEAF, levels: int = 4, size: float = 0.2) -> list[Part]:
    wood, starts, ends = branches(levels)
    bases = scatter(starts, ends, 40)
    bases += 0.2 * directions(len(bases))
    along, across = quads(bases, size, 0.6 * size, 0.8)
    left, right, tip = bases + along / 2 + across, bases + along / 2 - across, bases + along
    return [*wood, part(np.stack([bases, right, tip, bases, tip, left], 1), greens(len(bases)), material)]


def cards() -> list[Part]:
    wood, starts, ends = branches(4)
    bases = scatter(starts, ends, 3)
    along, across = quads(bases, 0.8, 0.8, 0.3)
    a, b, c, d = bases - across, bases - across + along, bases + across + along, bases + across
    leaves = part(np.stack([a, b, c, a, c, d], 1), np.ones(3), CARD)
    leaves["uvs"] = np.tile([[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]], (len(bases), 1))
    return [*wood, leaves]


def conifer() -> list[Part]:
    heights, turns = random.uniform(1.5, 11.5, 120), random.uniform(0, 2 * np.pi, 120)
    starts = heights[:, None] * UP
    ends = starts + np.stack([np.cos(turns), np.full(120, -0.25), np.sin(turns)], 1) * (12.3 - heights[:, None]) * 0.3
    shoots = scatter(starts, ends, 14)
    tips = shoots + 0.5 * unit(np.repeat(unit(ends - starts), 14, 0) + directions(len(shoots)) * [1.2, 0.3, 1.2])
    bases = np.repeat(scatter(shoots, tips, 15), 4, 0)  # four needles share each
    along = 0.14 * unit(np.repeat(unit(tips - shoots), 60, 0) + directions(len(bases)))
    across = 0.012 * unit(np.cross(along, directions(len(bases))))
    needles = np.stack([bases, bases + along + across, bases + along - across], 1)
    wood = [
        tubes(np.zeros((1, 3)), UP[None] * 12, 0.2, 10),
        tubes(starts, ends, 0.03, 5),
        tubes(shoots, tips, 0.006, 3),
    ]
    return [*wood, part(needles, 0.6 * greens(len(bases)), LEAF)]


def grass() -> list[Part]:
    """Bent blades that are dark at the root."""
    count = 20000
    bases = random.uniform(-2, 2, (count, 3)) * [1, 0, 1]
    lean = unit(directions(count) * [1, 0, 1])
    across, height = 0.006 * np.cross(lean, UP), random.uniform(0.15, 0.35, (count, 1))
    knee, tip = bases + height * (0.6 * UP + 0.1 * lean), bases + height * (UP + 0.5 * lean)
    a, b, c, d = bases - across, bases + across, knee + across, knee - across
    shade = np.array([0.4, 0.4, 1, 0.4, 1, 1, 1, 1, 1.6])[:, None]
    return [part(np.stack([a, b, c, a, c, d, d, c, tip], 1), greens(count) * shade, LEAF)]


def grove() -> list[Part]:
    """Sixteen trees and their ground."""
    parts = []
    for i in range(16):
        for tree_part in broadleaf(levels=3, size=0.45):
            parts.append(tree_part | {"corners": tree_part["corners"] + [i % 4 * 11 - 16.5, 0, i // 4 * 11 - 16.5]})
    x, z = np.meshgrid(np.linspace(-24, 24, 65), np.linspace(-24, 24, 65), indexing="ij")
    p = np.stack([x, 0.4 * np.sin(x / 3) * np.cos(z / 4), z], -1)
    a, b, c, d = p[:-1, :-1], p[:-1, 1:], p[1:, 1:], p[1:, :-1]
    return [*parts, part(np.stack([a, b, c, a, c, d], 2), np.array([0.3, 0.25, 0.15]), BARK)]


def card_image() -> str:
    """Nine leaves, on magenta that must never show."""
    y, x = np.mgrid[:256, :256] / 256
    texels = np.tile(np.array([255, 0, 255, 0], np.uint8), (256, 256, 1))
    for i in range(9):
        u, v = x - 0.2 - 0.3 * (i % 3), y - 0.2 - 0.3 * (i // 3)
        distance = ((u + v) / 0.2) ** 2 + ((u - v) / 0.11) ** 2
        texels[distance < 1.4, :3] = (60 + 12 * i, 150, 40)
        texels[distance < 1, 3] = 255
    file = io.BytesIO()
    Image.fromarray(texels).save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def write_glb(path: Path, meshes: list[list[Part]]) -> None:
    data, views, accessors = bytearray(), [], []

    def accessor(values: np.ndarray, width: int) -> int:
        values = values.reshape(-1, width).astype("<f4")
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        bounds = {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
        shape = {"componentType": 5126, "count": len(values), "type": f"VEC{width}"}
        accessors.append({"bufferView": len(views) - 1} | shape | bounds)
        data.extend(values.tobytes())
        return len(accessors) - 1

    def primitive(one: Part) -> dict[str, Any]:
        attributes = {"POSITION": accessor(one["corners"], 3), "COLOR_0": accessor(one["colors"], 3)}
        uvs = {"TEXCOORD_0": accessor(one["uvs"], 2)} if "uvs" in one else {}
        return {"attributes": attributes | uvs, "material": one["material"]}

    rough = {"metallicFactor": 0, "roughnessFactor": 0.8}
    materials = [{"pbrMetallicRoughness": rough, "doubleSided": kind in (LEAF, CARD)} for kind in range(4)]
    materials[CARD] |= {"pbrMetallicRoughness": rough | {"baseColorTexture": {"index": 0}}, "alphaMode": "MASK"}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(meshes)))}],
        "nodes": [{"mesh": i} for i in range(len(meshes))],
        "meshes": [{"primitives": [primitive(one) for one in mesh]} for mesh in meshes],
        "materials": materials,
        "textures": [{"source": 0}],
        "images": [{"uri": card_image()}],
    }
    document |= {"accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(data)}]}
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def split() -> list[list[Part]]:
    *wood, leaves = broadleaf(ONE_SIDED_LEAF)
    return [wood, [leaves]]


KINDS: dict[str, Callable[[], list[list[Part]]]] = {
    "broadleaf": lambda: [broadleaf()],
    "split": split,
    "cards": lambda: [cards()],
    "conifer": lambda: [conifer()],
    "grass": lambda: [grass()],
    "grove": lambda: [grove()],
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(KINDS):
        sys.exit(f"{__doc__}\nKinds: {', '.join(KINDS)}")
    for name in sys.argv[2:] or KINDS:
        random = np.random.default_rng(1)
        write_glb(Path(sys.argv[1]) / f"{name}.glb", KINDS[name]())
