"""Generated meshes, as positions and triangles, and files of them."""

import base64
import json

import numpy as np


def grid(columns, rows):
    """u and w from 0 to 1, and triangles that face +y when u is x and w is z."""
    u, w = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    corner = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    return u.ravel(), w.ravel(), (corner + np.array([0, columns + 1, 1, 1, columns + 1, columns + 2])).reshape(-1, 3)


def hills(cells, size, x0=0, z0=0):
    u, w, triangles = grid(cells, cells)
    x, z = x0 + u * size, z0 + w * size
    y = sum(8 / f * np.sin(f * x / 19 + f) * np.cos(f * z / 23 + 2 * f) for f in (1, 2.3, 5.1, 11.7, 23))
    return np.stack([x, y, z], 1), triangles


def floor(cells, size, y, x=0, z=0):
    u, w, triangles = grid(cells, cells)
    return np.stack([x + (u - 0.5) * size, np.full_like(u, y), z + (w - 0.5) * size], 1), triangles


def ball(cells, radius, bumps=0):
    u, w, triangles = grid(2 * cells, cells)
    around, down = 2 * np.pi * (u % 1), np.pi * w
    unit = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], 1).round(12)
    return unit * radius * (1 + bumps * np.sin(7 * unit).prod(1, keepdims=True)), triangles


def arc(radius, half_angle, height, columns, rows):
    """Part of an upright cylinder, around +z."""
    u, w, triangles = grid(columns, rows)
    angle = (2 * u - 1) * half_angle
    return np.stack([radius * np.sin(angle), (0.5 - w) * height, radius * np.cos(angle)], 1), triangles


def grille(cells):
    """From -2 to 2 in x and y, with every fourth row and column of cells."""
    u, w, triangles = grid(cells, cells)
    row, column = np.divmod(np.arange(len(triangles)) // 2, cells)
    return np.stack([4 * u - 2, 2 - 4 * w, 0 * u], 1), triangles[(row % 4 == 0) | (column % 4 == 0)]


def join(*meshes):
    starts = np.cumsum([0] + [len(positions) for positions, _ in meshes[:-1]])
    triangles = [mesh[1] + start for mesh, start in zip(meshes, starts, strict=True)]
    return np.concatenate([mesh[0] for mesh in meshes]), np.concatenate(triangles)


def ply_of_doubles(mesh):
    positions, triangles = mesh
    faces = np.empty(len(triangles), [("corners", "u1"), ("indices", "<i4", 3)])
    faces["corners"], faces["indices"] = 3, triangles
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(positions)}\n"
        "property double x\nproperty double y\nproperty double z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    return header.encode() + positions.astype("<f8").tobytes() + faces.tobytes()


def gltf(*meshes):
    """Each mesh is a list of primitives, and each of those a generated mesh and the colour of a two-sided material."""
    buffers, views, accessors = [], [], []
    colors = sorted({color for mesh in meshes for _, color in mesh})

    def accessor(array, **fields):
        uri = "data:application/octet-stream;base64," + base64.b64encode(array.tobytes()).decode()
        views.append({"buffer": len(buffers), "byteLength": array.nbytes})
        accessors.append({"bufferView": len(buffers), "count": len(array), **fields})
        buffers.append({"byteLength": array.nbytes, "uri": uri})
        return len(buffers) - 1

    def primitive(mesh, color):
        points = mesh[0].astype("<f4")
        bounds = {"min": points.min(0).tolist(), "max": points.max(0).tolist()}
        return {
            "attributes": {"POSITION": accessor(points, componentType=5126, type="VEC3", **bounds)},
            "indices": accessor(mesh[1].astype("<u4").ravel(), componentType=5125, type="SCALAR"),
            "material": colors.index(color),
        }

    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(meshes)))}],
        "nodes": [{"mesh": i} for i in range(len(meshes))],
        "meshes": [{"primitives": [primitive(*each) for each in mesh]} for mesh in meshes],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [*c, 1]}, "doubleSided": True} for c in colors],
        "buffers": buffers,
        "bufferViews": views,
        "accessors": accessors,
    }
    return json.dumps(document).encode()
