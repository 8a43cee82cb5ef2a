"""Runs the program that SCREE names, in a scratch folder, on models whose images can be worked out on paper."""

import contextlib
import json
import os
import resource
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path
from unittest import mock

import numpy as np

SCREE = os.path.abspath(os.environ["SCREE"])

# A rectangle that faces +z. Triangle 0 is its lower right half, and triangle 1 its upper left.
CORNERS = [(0, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0)]
FACES = [(0, 1, 2), (0, 2, 3)]

# AddressSanitizer reserves terabytes.
IS_SANITIZED = b"__asan_init" in Path(SCREE).read_bytes()


def cap_memory(size=2 << 30):
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (size, size))


def ply(vertices=CORNERS, faces=FACES):
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    return header.encode() + np.array(vertices, "<f4").tobytes() + b"".join(struct.pack("<B3i", 3, *f) for f in faces)


def hills(cells):
    """A PLY file of 2 * cells**2 triangles."""
    y, x = np.mgrid[: cells + 1, : cells + 1].reshape(2, -1) / cells
    corner = np.array([row * (cells + 1) + column for row in range(cells) for column in range(cells)])[:, None]
    faces = (corner + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1])).reshape(-1, 3)
    return ply(np.stack([x, y, 0.05 * np.sin(9 * x) * np.cos(7 * y)], axis=1), faces)


def glb(camera, position):
    """The rectangle, one-sided, and a camera that looks along -z."""
    data = np.array([CORNERS[i] for face in FACES for i in face], "<f4").tobytes()
    accessor = {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0, 0, 0], "max": [2, 1, 0]}
    text = json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0, 1]}],
            "nodes": [{"mesh": 0}, {"camera": 0, "translation": position}],
            "cameras": [camera],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [accessor],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data)}],
        }
    ).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def photograph(width=8, height=8):
    """A PNG file of another program's, whose colour is 200, 30, 30."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress((b"\0" + bytes([200, 30, 30]) * width) * height))
    return b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b"")


def undo_paeth(residuals):
    """The predictor as PNG's specification words it. A diagonal needs only those before it."""
    height, width = residuals.shape[:2]
    image = np.zeros((height + 1, width + 1, residuals.shape[2]), np.int16)
    for diagonal in range(height + width - 1):
        y = np.arange(max(0, diagonal - width + 1), min(height, diagonal + 1))
        x = diagonal - y
        a, b, c = image[y + 1, x], image[y, x + 1], image[y, x]
        pa, pb, pc = abs(b - c), abs(a - c), abs(a + b - 2 * c)
        image[y + 1, x + 1] = (residuals[y, x] + np.where((pa <= pb) & (pa <= pc), a, np.where(pb <= pc, b, c))) & 255
    return image[1:, 1:].astype(np.uint8)


def read_png(path):
    """Decodes the kinds that the program writes: 8-bit RGB or RGBA by the Paeth filter, and 16-bit grey by Sub."""
    data = path.read_bytes()
    assert data[:8] == b"\x89PNG\r\n\x1a\n" and data[-8:-4] == b"IEND"
    width, height, bits, colour_type = struct.unpack_from(">IIBB", data, 16)
    pixel_bytes, filter_type = {(8, 2): (3, 4), (8, 6): (4, 4), (16, 0): (2, 1)}[bits, colour_type]
    at, packed = 8, b""
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        assert struct.unpack_from(">I", data, at + 8 + size)[0] == zlib.crc32(data[at + 4 : at + 8 + size])
        packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, 1 + pixel_bytes * width)
    assert (rows[:, 0] == filter_type).all()
    residuals = rows[:, 1:].reshape(height, width, pixel_bytes)
    return undo_paeth(residuals) if bits == 8 else residuals.cumsum(axis=1, dtype=np.uint8).view(">u2")[..., 0]


def with_fault(rule):
    """An environment in which Vulkan's calls fail; tests/faults/faults.h describes the rule."""
    layer = {"VK_ADD_LAYER_PATH": os.environ["SCREE_FAULT_LAYER"], "VK_INSTANCE_LAYERS": "VK_LAYER_SCREE_faults"}
    return {**os.environ, **layer, "SCREE_FAULT": rule}


def thread_names(pid):
    """By thread id. Scree's threads keep the program's name, and most of a driver's take their own."""
    names = {}
    with contextlib.suppress(OSError):  # the process or a thread has just ended
        for path in Path(f"/proc/{pid}/task").iterdir():
            names[path.name] = (path / "comm").read_text().strip()
    return names


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.write("wall.ply", ply())
        caches = tempfile.TemporaryDirectory()
        self.addCleanup(caches.cleanup)
        self.cache = Path(caches.name) / "scree"
        environment = mock.patch.dict(
            os.environ, SCREE_CACHE=str(self.cache), SCREE_CACHE_LIMIT="", DISPLAY="", WAYLAND_DISPLAY=""
        )
        environment.start()
        self.addCleanup(environment.stop)

    def write(self, name, content):
        (self.folder / name).write_bytes(content)

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def scree(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([SCREE, *arguments], cwd=self.folder, text=True, timeout=600, check=False, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def assert_refused(self, status, arguments, *words, **options):
        """One line with all the words, no results, and the folder as it was."""
        before = self.files()
        done = self.scree(*arguments, status=status, **options)
        lines = [line for line in done.stderr.splitlines() if "drawing in software" not in line]
        self.assertEqual(len(lines), 1, done.stderr)
        for word in words:
            self.assertIn(word, lines[0])
        self.assertFalse(done.stdout)
        self.assertEqual(self.files(), before)
