"""Depth in each format, normals, barycentrics, alpha and projections, from a lone render and with --cameras."""

import struct
import unittest
import zlib

import numpy as np
from program import CORNERS, FACES, photograph, ply, read_png, with_fault
from test_poses import INTRINSICS, WALL, PosesCase

# The wall from 4 units away with a focal length of 32 pixels, as a lone render and as a pose.
EYE = np.array([0.5, 0.25, 4])
POSED = ["--size=64x48", "--eye=0.5,0.25,4", "--target=0.5,0.25,0"]
RENDER = ["render", "wall.ply", "--path=cpu"]  # with the fewest pipelines
LONE = [*RENDER, *POSED, f"--fov={np.degrees(2 * np.arctan(24 / 32))}"]
BATCH = [*RENDER, "--cameras=transforms.json"]
ROWS, COLUMNS = np.mgrid[:48, :64] + 0.5
RAYS = np.stack([(COLUMNS - 32) / 32, (24 - ROWS) / 32, -np.ones_like(ROWS)], axis=-1)
POINTS = EYE + 4 * RAYS


def on_wall(points):
    return (points[..., 0] > 0) & (points[..., 0] < 2) & (points[..., 1] > 0) & (points[..., 1] < 1)


HIT = on_wall(POINTS)


def read_exr(path):
    """Decodes one float channel, Y, in ZIP blocks of 16 rows, as "OpenEXR File Layout" describes them."""
    data, header = path.read_bytes()[8:], {}
    while data[0]:
        name, _, data = data.split(b"\0", 2)
        end = 4 + int.from_bytes(data[:4], "little")
        header[name], data = data[4:end], data[end:]
    assert header[b"channels"][:6] == b"Y\0\2\0\0\0" and header[b"compression"] == b"\3"
    width, height = (last + 1 for last in struct.unpack("<4i", header[b"dataWindow"])[2:])
    data, values = data[1 + 8 * -(-height // 16) :], b""
    while data:
        row, size = struct.unpack_from("<2i", data)
        block, data = data[8 : 8 + size], data[8 + size :]
        if size < 4 * width * min(16, height - row):
            differences = np.frombuffer(zlib.decompress(block), np.uint8) ^ 128
            block = (differences.cumsum(dtype=np.uint8) ^ 128).reshape(2, -1).T.tobytes()
        values += block
    return np.frombuffer(values, "<f4").reshape(height, width)


class Outputs(PosesCase):
    def setUp(self):
        super().setUp()
        self.nerf(w=64, h=48, fl_x=32)

    def load(self, name):
        path = self.folder / name
        return {".npy": np.load, ".exr": read_exr, ".png": read_png}[path.suffix.lower()](path)

    def test_each_format_has_the_same_depths(self):
        slanted = [*RENDER, "--size=67x35", "--eye=-0.3,0.6,0.7", "--target=1,0.5,0"]
        for name in ["d.npy", "d.EXR", "d.png"]:
            self.assertNotIn("warning", self.scree(*slanted, "--depth", name).stderr)
        depth = self.load("d.npy")
        self.assertTrue((depth == 0).any() and len(np.unique(depth)) > 100)
        np.testing.assert_array_equal(self.load("d.EXR"), depth)
        np.testing.assert_array_equal(self.load("d.png"), np.floor(depth.astype(float) * 1000 + 0.5))
        self.assertEqual(sorted(self.files()), ["d.EXR", "d.npy", "d.png", "transforms.json", "wall.ply"])
        with (self.folder / "piped").open("wb") as piped:
            self.scree(*slanted, "--depth=/dev/stdout", "--depth-format=exr", stdout=piped)
        self.assertEqual(self.files()["piped"], self.files()["d.EXR"])

    def test_folders_of_each_format_are_resumed_and_replaced(self):
        self.nerf(**INTRINSICS)
        for kind, scale in [("exr", 1), ("png", 1000)]:
            arguments = [*BATCH, "--depth", kind, "--depth-format", kind]
            self.assertIn("saved 1", self.scree(*arguments, "--skip-existing").stderr)
            np.testing.assert_allclose(self.load(f"{kind}/a.{kind}"), WALL * scale, rtol=1e-5)
            self.write(f"{kind}/a.{kind}.part", b"half")
            self.assertIn("skipping 1", self.scree(*arguments, "--skip-existing").stderr)
            self.assertEqual(self.saved(kind), [f"a.{kind}"])
            self.assertIn("--far", self.scree(*arguments, "--far=3.9").stderr)
            self.assertFalse(self.load(f"{kind}/a.{kind}").any())

    def test_depths_that_do_not_fit_are_zero_and_counted_once(self):
        self.assertNotIn("warning", self.scree(*LONE, "--depth=d.png", "--depth-scale=16383.8").stderr)
        np.testing.assert_array_equal(self.load("d.png"), HIT * 65535)
        for scale, words in [(16384, f"{HIT.sum()} beyond 3.99997 and 0"), (0.1, f"and {HIT.sum()} below 5;")]:
            self.assertIn(words, self.scree(*LONE, "--depth=d.png", f"--depth-scale={scale}").stderr)
            self.assertFalse(self.load("d.png").any())
        self.nerf({}, {"file_path": "b"}, {"file_path": "c", "w": 66}, w=64, h=48, fl_x=32)
        said = self.scree(*BATCH, "--depth=out", "--depth-format=png", "--depth-scale=1e20").stderr
        self.assertEqual(said.count("warning"), 1)
        self.assertIn(f" {3 * HIT.sum()} beyond", said)

    def test_normals_and_barycentrics(self):
        self.scree(*LONE, "--normals=n.npy", "--barycentrics=b.npy", "--ids=i.npy", "--path=gpu")
        np.testing.assert_allclose(self.load("n.npy"), HIT[..., None] * [0, 0, 1], atol=1e-3)
        weights, triangles = self.load("b.npy"), self.load("i.npy")[HIT][:, 1]
        self.assertEqual((weights.dtype, weights.shape), (np.float32, (48, 64, 3)))
        corners = np.array(CORNERS)[np.array(FACES)[triangles]]
        np.testing.assert_allclose(np.einsum("pc,pcx->px", weights[HIT], corners), POINTS[HIT], atol=1e-3)
        self.assertFalse(weights[~HIT].any())

        self.scree(*BATCH, "--normals=n", "--normal-space=camera", "--barycentrics=b")
        np.testing.assert_allclose(self.load("n/a.npy"), HIT[..., None] * [0, 0, -1], atol=1e-3)
        np.testing.assert_allclose(self.load("b/a.npy"), weights, atol=1e-5)

        self.scree(*LONE, "--barycentrics=again.npy", env=with_fault("lose WaitSemaphores 1"))
        np.testing.assert_allclose(self.load("again.npy"), weights, atol=1e-5)
        self.scree("cook", "wall.ply", "-o", "wall.scree")
        self.assert_refused(1, ["render", "wall.scree", "--barycentrics=c.npy"], "--barycentrics", "--face-ids")

    def test_no_background_writes_alpha(self):
        self.scree(*LONE, "--show=albedo", "-o", "opaque.png")
        self.scree(*LONE, "--show=albedo", "-o", "a.png", "--background=none")
        self.scree(*BATCH, "--show=albedo", "-o", "out", "--background=none")
        for name in ["a.png", "out/a.png"]:
            np.testing.assert_array_equal(self.load(name)[..., 3], HIT * 255)
            np.testing.assert_array_equal(self.load(name)[HIT][:, :3], self.load("opaque.png")[HIT])

    def test_nothing_is_shaded_without_an_image(self):
        said = self.scree(*LONE, "--depth=d.npy", "--graph=g.dot", "--fog=1").stderr
        self.assertIn("--fog changes nothing", said)
        self.assertNotIn(b"tone map", self.files()["g.dot"])
        self.scree(*LONE, "--graph=g.dot", "--shadows=off", "--bloom=off")
        self.assertIn(b"tone map", self.files()["g.dot"])

    def test_depth_along_the_ray_and_a_far_plane(self):
        self.scree(*LONE, "--depth=d.npy", "--depth-along=ray", "--far=4.01")
        np.testing.assert_allclose(self.load("d.npy"), HIT * 4 * np.linalg.norm(RAYS, axis=-1), rtol=1e-5)
        self.scree(*LONE, "--depth=d.npy", "--far=3.99")
        self.assertFalse(self.load("d.npy").any())

    def test_an_orthographic_camera_keeps_its_height(self):
        self.scree(*RENDER, *POSED, "--ortho=6", "--depth=d.npy")
        np.testing.assert_allclose(self.load("d.npy"), HIT * 4, rtol=1e-5)
        # The fitted camera looks from 30 degrees to the side and 20 above.
        self.scree("render", "wall.ply", "--size=200x100", "--ortho=2.5", "--depth=d.npy")
        area = 2 * np.cos(np.radians(30)) * np.cos(np.radians(20)) * (100 / 2.5) ** 2
        self.assertAlmostEqual((self.load("d.npy") > 0).sum() / area, 1, delta=0.01)

    def test_a_camera_model_is_posed_by_the_eye(self):
        lens = ["--camera-model=PINHOLE", "--camera-params=40,80,20,30"]
        self.scree(*RENDER, *POSED, *lens, "--depth=d.npy")
        np.testing.assert_allclose(self.load("d.npy"), WALL, rtol=1e-5)

    def test_a_panorama_sees_behind_it(self):
        away = ["--size=64x48", "--eye=1,0.5,1", "--target=1,0.5,2", "--camera-model=equirectangular"]
        self.scree("render", "wall.ply", *away, "--depth=d.npy")
        turn, tilt = (COLUMNS / 64 - 0.5) * 2 * np.pi, (0.5 - ROWS / 48) * np.pi
        rays = np.stack([-np.sin(turn) * np.cos(tilt), np.sin(tilt), np.cos(turn) * np.cos(tilt)], axis=-1)
        along = -1 / rays[..., 2]
        hit = (along > 0) & on_wall([1, 0.5, 1] + along[..., None] * rays)
        np.testing.assert_allclose(self.load("d.npy"), hit * along, rtol=1e-3)

    def test_noise_and_flat_colour_survive_compression(self):
        """A quad of its own colour for each pixel of a patch, in an image of several strips."""
        colours = np.random.default_rng(1).integers(0, 256, (40, 90, 3), np.uint8)
        y, x = np.mgrid[:40, :90].reshape(2, -1, 1)
        vertices = np.zeros((len(x), 4), [("xyz", "<f4", 3), ("rgb", "u1", 3)])
        vertices["xyz"] = np.stack(np.broadcast_arrays(np.add(x, [0, 1, 1, 0]), -np.add(y, [0, 0, 1, 1]), 0), axis=-1)
        vertices["rgb"] = colours.reshape(-1, 1, 3)
        faces = (4 * np.arange(len(x))[:, None] + np.ravel(FACES)).reshape(-1, 3)
        header, body = ply(vertices["xyz"].reshape(-1, 3), faces).split(b"end_header\n")
        header = header.replace(b"z\n", b"z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n")
        self.write("noise.ply", header + b"end_header\n" + vertices.tobytes() + body[12 * vertices.size :])
        view = ["--size=1001x300", "--ortho=300", "--eye=0.5,-20,9", "--target=0.5,-20,0", "--path=cpu"]
        self.scree("render", "noise.ply", *view, "--lighting=unlit", "--background=1,0,1", "-o", "a.png")
        expected = np.full((300, 1001, 3), [255, 0, 255])
        expected[130:170, 500:590] = colours
        np.testing.assert_array_equal(self.load("a.png"), expected)
        self.assertLess(len(self.files()["a.png"]), 2 * colours.size)

    def test_a_failed_write_leaves_no_file(self):
        for kind in ["exr", "png"]:
            outputs = ["--depth=/dev/full", "--depth-format", kind, "--ids=i.npy"]
            self.assert_refused(1, [*LONE, *outputs], "/dev/full", "No space")
        (self.folder / "normals/a.npy.part/in the way").mkdir(parents=True)
        self.assert_refused(1, [*BATCH, "--depth=out", "--depth-format=exr", "--normals=normals"], "cannot write")
        self.assertEqual(self.saved(), [])

    def test_measured_depths_are_never_replaced(self):
        (self.folder / "depth").mkdir()
        for kind, content in [("png", photograph()), ("exr", b"v/1\1\2\0\0\0channels")]:
            self.write(f"depth/a.{kind}", content)
            arguments = [*BATCH, "--depth=depth", "--depth-format", kind]
            for more in [[], ["--skip-existing"]]:
                self.assert_refused(1, [*arguments, *more], f"depth/a.{kind}", "would replace")
            self.write(f"depth/a.{kind}", b"in any format")
            self.nerf({"depth_file_path": f"depth/a.{kind}"}, **INTRINSICS)
            self.assert_refused(1, arguments, f"depth/a.{kind}", "data set")
            self.assertEqual((self.folder / f"depth/a.{kind}").read_bytes(), b"in any format")

    def test_outputs_that_collide(self):
        png = ["--depth-format=png", "-o", "out"]
        self.assert_refused(2, [*BATCH, *png, "--depth=./out/"], "-o and --depth", "NAME.png")
        self.write("out/a.png", b"finished")
        (self.folder / "link").symlink_to("out")
        self.assert_refused(2, [*BATCH, *png, "--depth=link", "--skip-existing"], "-o and --depth")
        self.assert_refused(2, [*BATCH, "--normals=v", "--barycentrics=v"], "--normals and --barycentrics")
        self.assert_refused(2, [*LONE, "-o", "a.png", "--depth=./a.png"], "two outputs")
        self.nerf({}, {"file_path": "depth/a"}, **INTRINSICS)
        self.assert_refused(2, [*BATCH, *png, "--depth=link/depth"], "'depth/a'")
        self.scree(*BATCH, *png, "--depth=link/dep", "--show=albedo")
        self.assertEqual(self.saved(), ["a.png", "dep/a.png", "dep/depth/a.png", "depth/a.png"])

    def test_options_that_conflict_or_lack_their_output(self):
        for line, word in [
            ("--depth d.npy --depth-format exr", "--depth-format"),
            ("--depth d.tiff", ".npy, .exr or .png"),
            ("--depth d.png --depth-scale 0", "--depth-scale"),
            ("--depth-scale 100", "need --depth"),
            ("--normals n.exr", ".npy"),
            ("--normal-space world", "needs --normals"),
            ("--ortho 2 --fov 40", "only one"),
            ("--ortho 2 --cameras transforms.json", "--ortho"),
            ("--near 2 --far 2", "--far"),
            ("--camera-params 1,2,3", "needs --camera-model"),
            ("--camera-model OPENCV --camera-params 1,2,3", "OPENCV"),
            ("--camera-model PINHOLE --camera-params 1,2,3,", "1,2,3,"),
            ("--camera-model holga", "holga"),
        ]:
            with self.subTest(line):
                self.assert_refused(2, ["render", "wall.ply", "-o", "a.png", *line.split()], word)
        self.assert_refused(2, BATCH, "-o")
        self.assert_refused(2, ["view", "wall.ply", "--background=none"], "--background")
        self.assertIn("--depth-scale changes nothing", self.scree(*LONE, "--depth=d.npy", "--depth-scale=9").stderr)


if __name__ == "__main__":
    unittest.main()
