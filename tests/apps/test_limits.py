"""Small files that claim too much, and things that are not files: each is named, with its cause, in 2 GiB of memory."""

import os
import struct
import unittest
import zlib
from pathlib import Path

from program import ProgramTest, cap_memory, ply

CASES = Path(__file__).resolve().parent.parent / "fuzz/cases"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
RENDER = ["render", "wall.ply", "-o", "out", "--cameras"]


def png(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(bytes(99)))


def progressive_jpeg(side):
    def segment(marker, data):
        return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data

    frame = struct.pack(">BHHB", 8, side, side, 3) + bytes([1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0])
    tables = segment(0xDB, bytes([0] + [1] * 64)) + segment(0xC4, bytes([0, 1] + [0] * 16))
    return b"\xff\xd8" + tables + segment(0xC2, frame) + segment(0xDA, bytes([3, 1, 0, 2, 0, 3, 0, 0, 0, 0])) + bytes(9)


def tiff(side, tile):
    tags = {256: side, 257: side, 258: 8, 259: 8, 262: 1, 322: tile, 323: tile, 324: 8, 325: 9}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


def webp(side):
    canvas = struct.pack("<4sII", b"VP8X", 10, 0) + (side - 1).to_bytes(3, "little") * 2
    return struct.pack("<4sI4s", b"RIFF", 4 + len(canvas), b"WEBP") + canvas


class LimitsTest(ProgramTest):
    def scree(self, *arguments, **options):
        return super().scree(*arguments, preexec_fn=cap_memory, **options)

    def assert_not_cooked(self, name, content, cause):
        self.write(name, content)
        self.assert_refused(1, ["cook", name, "-o", "out.scree"], name, cause)

    def assert_left_out(self, library, name, cause):
        self.write("model.obj", f"mtllib {library}\n{TRIANGLE}usemtl a\nf 1/1 2/1 3/1\n".encode())
        self.write("model.mtl", f"newmtl a\nbump {name}\n".encode())
        self.assertRegex(self.scree("info", "model.obj").stderr, f"model.obj: going on without .*'{name}': .*{cause}")

    def test_billions_of_elements(self):
        for rows, count, cause in [
            (b"vertex 4", 2 * 10**9, "no room for 2000000000 rows of 'vertex'"),
            (b"face 2", 2 * 10**9, "no room for 2000000000 rows of 'face'"),
            (b"vertex 4", 9 * 10**9, "the limit is 2147483647"),
        ]:
            claim = ply().replace(rows, b"%s %d" % (rows.split()[0], count))
            self.assert_not_cooked("binary.ply", claim, cause)
            self.assert_not_cooked("text.ply", claim.replace(b"binary_little_endian", b"ascii"), cause)
        long_list = (
            ply(faces=[(0, 1, 0x7F000000)]).replace(b"list uchar", b"list uint").replace(b"\3\0\0\0", b"\xff" * 4)
        )
        self.assert_not_cooked("list.ply", long_list, "claims 4294967295 values")
        self.assert_not_cooked("a.stl", bytes(80) + struct.pack("<I", 4 * 10**9) + bytes(50), "claims 4000000000")

    def test_indices_out_of_range(self):
        self.assert_not_cooked("a.ply", ply(faces=[(0, 1, 2 * 10**9)]), "vertex index 2000000000 is out of range")
        for face, cause in [
            ("1 2 4000000000", "vertex index 4000000000 is out of range"),
            ("1 2 -4", "'-4' is malformed or out of range"),
            ("1/1 2/1 3/4000000000", "texture coordinate 4000000000 is out of range"),
        ]:
            self.assert_not_cooked("a.obj", f"{TRIANGLE}f {face}\n".encode(), cause)

    def test_cooked_files(self):
        for case, cause in [
            ("bad_count", "section 'instances': it claims more than it holds"),
            ("bad_expansion", "claim to hold more than"),
            ("bad_index", "uses a vertex that does not exist"),
            ("bad_cycle", "node 0 does not come after its parent"),
            ("bad_depth", "too deep"),
            ("bad_joints", "the limit is 16777216"),
        ]:
            self.assert_refused(1, ["info", str(CASES / f"scree/{case}.scree")], f"{case}.scree", cause)

    def test_huge_images(self):
        for name, content, cause in [
            ("a.png", png(60000), "60000 by 60000 is past the limit"),
            ("a.jpg", progressive_jpeg(60000), "60000 by 60000 is past the limit"),
            ("a.webp", webp(60000), "60000 by 60000 is past the limit"),
            ("a.png", png(16384), "cannot hold 16384 by 16384"),
            ("a.jpg", progressive_jpeg(16384), "cannot hold 16384 by 16384"),
            ("a.tif", tiff(16384, 16384), "cannot hold"),
            ("a.tif", tiff(16, 40000), "cannot hold"),
            ("a.webp", webp(16384), "damaged or cut short"),
        ]:
            self.write(name, content)
            self.assert_left_out("model.mtl", name, cause)

    def test_poses(self):
        for cameras, image, words in [
            ("4000000000 4000000000", "a", ["images.txt: line 1", "4e+09x4e+09", "1048576"]),
            ("64 48", "a/" * 5000, ["images.txt: line 1", "longer than 8190 bytes"]),
        ]:
            self.write("cameras.txt", f"1 SIMPLE_PINHOLE {cameras} 40 32 24\n".encode())
            self.write("images.txt", f"1 1 0 0 0 0 0 4 1 {image}\n".encode())
            self.assert_refused(1, [*RENDER, "images.txt"], *words)
        self.write("deep.json", b"[" * 100000)
        self.assert_refused(1, [*RENDER, "deep.json"], "deep.json", "depth")

    def test_only_regular_files_are_read(self):
        for kind, make in [("pipe", os.mkfifo), ("folder", os.mkdir), ("device", lambda p: p.symlink_to(os.devnull))]:
            for ending in ["obj", "ply", "stl", "glb", "scree", "mtl", "png"]:
                make(self.folder / f"{kind}.{ending}")
            for name in [f"{kind}.{ending}" for ending in ["obj", "ply", "stl", "glb", "scree"]]:
                self.assert_refused(1, ["info", name], name, "not a regular file")
            self.assert_left_out(f"{kind}.mtl", f"{kind}.mtl", "not a regular file")
            self.assert_left_out("model.mtl", f"{kind}.png", "not a regular file")

            (self.folder / kind).mkdir()
            self.write(f"{kind}/images.txt", b"")
            make(self.folder / kind / "cameras.txt")
            self.assert_refused(1, [*RENDER, kind], f"{kind}/cameras.txt", "not a regular file")
        os.mkfifo(self.folder / "pipe.json")
        self.assert_refused(1, [*RENDER, "pipe.json"], "pipe.json", "not a regular file")


if __name__ == "__main__":
    unittest.main()
