"""Images, arrays and statistics from render, bench and demo."""

import json
import math
import unittest

import numpy as np
from program import CORNERS, IS_SANITIZED, ProgramTest, glb, hills, read_png

NO_ID = 0xFFFFFFFF
COUNTS = ["instances_drawn", "clusters_drawn", "triangles_drawn", "resident_bytes", "dispatches"]

# From here a unit of the rectangle is 8 pixels, so it covers columns 16 to 31 of rows 8 to 15.
FRONT = ["--eye", "0,0,2", "--target", "0,0,0", "--fov", "90"]


def rectangle(rows, columns, depth):
    image = np.zeros((32, 32))
    image[slice(*rows), slice(*columns)] = depth
    return image


class Render(ProgramTest):
    def depth(self, *options, file="wall.ply"):
        self.scree("render", file, "-o", "a.png", "--size=32x32", "--depth", "depth.npy", *options)
        return np.load(self.folder / "depth.npy")

    def assert_depth(self, actual, expected):
        np.testing.assert_allclose(actual, expected, rtol=1e-5)

    def assert_statistics(self, stats):
        for key in COUNTS:
            self.assertGreater(stats[key], 0, key)
        self.assertIsInstance(stats["draw_calls"], int)
        self.assertIs(stats["overflow"], False)
        self.assertGreater(stats["cpu_ms"], 0)
        self.assertGreater(len(stats["gpu_ms"]), 3)
        self.assertGreater(sum(stats["gpu_ms"].values()), 0)

    def red_of_wall(self, *options):
        self.depth(*FRONT, "--tonemap", "none", "--background", "0,0,0", *options)
        return int(read_png(self.folder / "a.png")[12, 24, 0])

    def test_the_sun_and_the_fog(self):
        lit = self.red_of_wall("--sun", "0,0,1")
        self.assertLess(self.red_of_wall("--sun", "0,0,-1"), lit - 50)
        self.assertLess(self.red_of_wall("--sun", "0,0,1", "--sun-color", "0,3,3"), lit - 50)
        self.assertEqual(self.red_of_wall("--fog", "10"), 0)

    def test_effects_add_their_passes(self):
        passes = {"shadow raster small", "blur bloom", "average samples"}
        for options, expected in (("--samples=2", passes), ("--shadows=off --bloom=off", set())):
            self.depth(*FRONT, "--stats", "stats.json", *options.split())
            self.assertEqual(json.loads((self.folder / "stats.json").read_text())["gpu_ms"].keys() & passes, expected)

    def test_every_output(self):
        outputs = ["--ids", "ids.npy", "--stats", "stats.json", "--graph", "graph.dot"]
        depth = self.depth(*FRONT, *outputs, "--validate", "--background", "1,0.5,0", "--tonemap", "none")
        self.assertEqual(depth.dtype, np.float32)
        self.assert_depth(depth, rectangle((8, 16), (16, 32), 2))

        ids = np.load(self.folder / "ids.npy")
        self.assertEqual((ids.dtype, ids.shape), (np.uint32, (32, 32, 2)))
        self.assertTrue((ids[depth == 0] == NO_ID).all())
        self.assertEqual([ids[15, 31].tolist(), ids[8, 16].tolist()], [[0, 0], [0, 1]])

        is_background = (abs(read_png(self.folder / "a.png") - np.array([255, 188, 0])) <= 1).all(axis=2)
        np.testing.assert_array_equal(is_background, depth == 0)

        stats = json.loads(self.files()["stats.json"])
        self.assert_statistics(stats)
        self.assertEqual([stats[key] for key in COUNTS[:3]], [1, 1, 2])
        self.assertIn(b"digraph", self.files()["graph.dot"])

    def test_a_background_is_not_tone_mapped_and_data_has_no_sky(self):
        for options, corner in (("--background=1,1,1", 255), ("--show=normals", 0), ("--show=albedo", 0)):
            depth = self.depth(*FRONT, options)
            self.assertTrue((read_png(self.folder / "a.png")[depth == 0] == corner).all(), options)

    def test_ids_name_a_source_triangle_on_every_covered_pixel(self):
        self.write("hills.ply", hills(60))
        for options, is_whole in (([], True), (["--path=cpu"], True), (["--error=1"], False)):
            depth = self.depth("--ids", "ids.npy", *options, file="hills.ply")
            self.assertEqual((np.load(self.folder / "ids.npy")[depth > 0, 1] < 7200).all(), is_whole, options)

    def test_a_scan_is_unlit_from_its_poses_however_it_is_opened(self):
        vertices = "".join(f"v {x} {y} {z} 220 220 220\n" for x, y, z in CORNERS)
        self.write("scan.obj", f"{vertices}f 1 2 3 4\n".encode())
        pose = {"file_path": "a.jpg", "transform_matrix": [[1, 0, 0, 1], [0, 1, 0, 0.5], [0, 0, 1, 1], [0, 0, 0, 1]]}
        self.write("poses.json", json.dumps({"w": 8, "h": 8, "fl_x": 16, "frames": [pose]}).encode())
        self.scree("cook", "scan.obj", "-o", "scan.scree")

        def greys(*arguments):
            self.scree("render", *arguments, "--cameras", "poses.json", "-o", "out")
            return set(read_png(self.folder / "out/a.png").flat)

        for file in ("scan.obj", "scan.obj", "scan.scree"):  # the second time from the cache
            self.assertEqual(greys(file), {220})
        self.assertNotEqual(greys("scan.obj", "--lighting", "lit"), {220})
        self.assertNotEqual(greys("wall.ply"), greys("wall.ply", "--lighting", "unlit"))
        for options, is_exact in (([], False), (["--lighting", "unlit"], True)):
            depth = self.depth(*FRONT, *options, file="scan.obj")
            self.assertEqual((read_png(self.folder / "a.png")[depth > 0] == 220).all(), is_exact)

    def test_an_eye_drops_the_planes_of_the_files_camera(self):
        lens = {"type": "perspective", "perspective": {"yfov": math.pi / 2, "znear": 2.5, "zfar": 3}}
        self.write("wall.glb", glb(lens, [0, 0, 4]))
        self.assertFalse(self.depth(file="wall.glb").any())
        self.assert_depth(self.depth(*FRONT, file="wall.glb"), rectangle((8, 16), (16, 32), 2))
        far = self.depth("--eye", "0,0,4", "--target", "0,0,0", file="wall.glb")
        self.assert_depth(far, rectangle((12, 16), (16, 24), 4))

    def test_arrays_have_rows_first(self):
        self.assertEqual(self.depth("--size", "7x3").shape, (3, 7))
        self.assertEqual(read_png(self.folder / "a.png").shape, (3, 7, 3))

    def test_a_cooked_file_gives_its_sources_image(self):
        self.write("hills.ply", hills(60))
        self.scree("cook", "hills.ply", "-o", "hills.scree")
        np.testing.assert_array_equal(self.depth(file="hills.scree"), self.depth(file="hills.ply"))

    def test_ids_need_a_file_that_kept_them(self):
        self.scree("cook", "wall.ply", "-o", "wall.scree")
        arguments = ["render", "wall.scree", "-o", "a.png", "--size", "8x8", "--ids", "ids.npy"]
        for options in ([], ["--error=0"], ["--path=cpu"]):
            self.assert_refused(1, arguments + options, "wall.scree", "--face-ids", "--error 1")
        self.assertIn("instances only", self.scree(*arguments, "--error=1").stderr)

    def test_error_zero_draws_the_source_triangles(self):
        self.write("hills.ply", hills(60))
        drawn = {}
        for error in ["0", "1"]:
            self.depth("--error", error, "--occlusion", "off", "--stats", "stats.json", file="hills.ply")
            drawn[error] = json.loads(self.files()["stats.json"])["triangles_drawn"]
        self.assertEqual(drawn["0"], 7200)
        self.assertLess(drawn["1"], 1000)

    def test_the_default_view_shows_everything_through_any_lens(self):
        for options in [[], ["--fov", "10"], ["--up", "0,0,1"], ["--size", "16x64"]]:
            with self.subTest(options):
                depth = self.depth(*options)
                self.assertGreater(np.count_nonzero(depth), 10)
                self.assertEqual(np.count_nonzero(depth), np.count_nonzero(depth[1:-1, 1:-1]))

    def test_an_eye_alone_looks_at_the_centre(self):
        self.assert_depth(self.depth("--eye", "1,0.5,2", "--fov", "90"), rectangle((12, 20), (8, 24), 2))

    def test_straight_down_needs_no_up(self):
        self.write("hills.ply", hills(10))
        self.assertTrue(self.depth("--eye", "0.5,2,0", "--target", "0.5,0,0", "--fov", "5", file="hills.ply").any())

    def test_up_and_near(self):
        self.assert_depth(self.depth(*FRONT, "--up", "0,-1,0"), rectangle((16, 24), (0, 16), 2))
        self.assertFalse(self.depth(*FRONT, "--near", "2.1").any())

    def test_the_files_camera_and_sides(self):
        lens = {"type": "perspective", "perspective": {"yfov": math.pi / 2, "znear": 0.1}}
        self.write("wall.glb", glb(lens, [0, 0, 2]))
        self.assert_depth(self.depth(file="wall.glb"), rectangle((8, 16), (16, 32), 2))
        behind = ["--eye", "0,0,-4", "--target", "0,0,0"]
        self.assertFalse(self.depth(*behind, file="wall.glb").any())
        self.assert_depth(self.depth(*behind, "--sides", "two", file="wall.glb"), rectangle((12, 16), (8, 16), 4))

    def test_fov_replaces_an_orthographic_lens(self):
        lens = {"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 4, "znear": 0.1, "zfar": 9}}
        self.write("wall.glb", glb(lens, [0, 0, 2]))
        self.assert_depth(self.depth(file="wall.glb"), rectangle((12, 16), (16, 24), 2))
        self.assert_depth(self.depth("--fov", "90", file="wall.glb"), rectangle((8, 16), (16, 32), 2))

    def test_bench(self):
        arguments = ["bench", "wall.ply", "--size", "32x32", "--frames", "12"]
        result = json.loads(self.scree(*arguments, "--json", "--validate").stdout)
        self.assert_statistics(result)
        self.assertTrue(0 < result["visibility_ms"] < result["frame_ms"] <= result["frame_ms_p99"])
        self.assertIn(result["frames"], range(4, 13))
        self.assertIn(result["device"], self.scree(*arguments).stdout)
        self.assertIn("average samples", self.scree(*arguments, "--samples", "3").stdout)

    @unittest.skipIf(IS_SANITIZED, "cooking the demo takes minutes under AddressSanitizer")
    def test_demo(self):
        done = self.scree("demo", "--size", "64x36", "--depth", "depth.npy")
        self.assertRegex(done.stderr, r"\d billion triangles")
        self.assertEqual(read_png(self.folder / "scree-demo.png").shape, (36, 64, 3))
        depth = np.load(self.folder / "depth.npy")
        self.assertTrue((depth[0] == 0).any(), "some sky")
        self.assertTrue((depth[24:] > 0).all(), "solid ground")
        self.assertLess(depth[24:].min(), 10, "near rocks")
        self.assertGreater(depth.max(), 2000, "far ridges")


if __name__ == "__main__":
    unittest.main()
