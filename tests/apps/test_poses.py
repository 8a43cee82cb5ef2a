"""scree render --cameras: conventions against worked examples and a ray caster, names, reruns and bad input."""

import json
import shutil
import signal
import subprocess
import time
import unittest

import numpy as np
from program import SCREE, ProgramTest, hills, read_png

RENDER = ["render", "wall.ply", "--show", "albedo", "-o", "out", "--cameras"]

# Half a turn about x, so that the camera at (0.5, 0.25, 4) looks along -z with +y up in the image.
FACING_WALL = "0 1 0 0 -0.5 0.25 4"
CAMERA = "1 PINHOLE 64 48 40 80 20 30\n"
MATRIX = [[1, 0, 0, 0.5], [0, 1, 0, 0.25], [0, 0, 1, 4], [0, 0, 0, 1]]
INTRINSICS = {"w": 64, "h": 48, "fl_x": 40, "fl_y": 80, "cx": 20, "cy": 30}


def rectangle(shape, rows, columns):
    depth = np.zeros(shape)
    depth[slice(*rows), slice(*columns)] = 4
    return depth


# x from 0 to 2 lands at 20 + 40 * (x - 0.5) / 4, and y from 1 to 0 at 30 - 80 * (y - 0.25) / 4.
WALL = rectangle((48, 64), (15, 35), (15, 35))


def cast_rays(corners, eye, directions):
    """The nearest triangle of each ray or -1, and how far along the ray it is."""
    side1, side2, to_eye = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0], eye - corners[:, 0]
    normals = np.cross(side1, side2)
    scale = -1 / (directions @ normals.T)
    u, v = directions @ np.cross(side2, to_eye).T * scale, directions @ np.cross(to_eye, side1).T * scale
    along = np.where((u >= 0) & (v >= 0) & (u + v <= 1), (to_eye * normals).sum(axis=1) * scale, np.inf)
    return np.where(along.min(axis=-1) < np.inf, along.argmin(axis=-1), -1), along.min(axis=-1)


class PosesCase(ProgramTest):
    def colmap(self, names=("a.jpg",), cameras=CAMERA):
        self.write("cameras.txt", cameras.encode())
        self.write("images.txt", "".join(f"{i} {FACING_WALL} 1 {n}\n\n" for i, n in enumerate(names)).encode())
        return "images.txt"

    def nerf(self, *frames, **shared):
        frames = [{"file_path": "a", "transform_matrix": MATRIX, **frame} for frame in frames or [{}]]
        self.write("transforms.json", json.dumps({**shared, "frames": frames}).encode())
        return "transforms.json"

    def saved(self, folder="out"):
        root = self.folder / folder
        return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())

    def assert_depth(self, name, expected):
        np.testing.assert_allclose(np.load(self.folder / "out" / name), expected, rtol=1e-5)


class Poses(PosesCase):
    def test_colmap_as_people_save_it(self):
        cameras = "7 OPENCV 64 48 40 80 20 30 0 0 0 0\n\n2 SIMPLE_PINHOLE 32 16 8 10 9\n3 RADIAL 9 9 9 4 4 .1 .1\n"
        images = (
            f"# comment\n9 {FACING_WALL} 7 left eye/shot 1.JPG \n\n"
            f"3 {FACING_WALL} 2 small.png\n{'1.5 2e1 -1 ' * 3000}\n"
            f"4\t{FACING_WALL}\t7\tno points.001\n5 {FACING_WALL} 7 5\n1 2 3\n\n6 {FACING_WALL} 7 last"
        )
        (self.folder / "sparse/0").mkdir(parents=True)
        for name, text in [("cameras", cameras), ("images", images)]:
            self.write(f"sparse/0/{name}.txt", text.replace("\n", "\r\n").encode("utf-8-sig"))
        self.scree(*RENDER, ".", "--depth", "out")
        stems = ["5", "last", "left eye/shot 1", "no points.001", "small"]
        self.assertEqual(self.saved(), [f"{stem}.{kind}" for stem in stems for kind in ("npy", "png")])
        for stem in stems[:-1]:
            self.assert_depth(f"{stem}.npy", WALL)
        self.assertEqual(np.load(self.folder / "out/small.npy")[8].nonzero()[0].tolist(), [9, 10, 11, 12])

    def test_transforms_with_shared_and_own_intrinsics(self):
        doubled = (np.array(MATRIX) * [2, 2, 2, 1])[:3].tolist()
        moved = {"file_path": "./b.png", "cx": 30, "w": 50, "transform_matrix": doubled}
        self.scree(*RENDER, self.nerf({}, moved, **INTRINSICS, k1=0, camera_model="OPENCV"), "--depth", "out")
        self.assert_depth("a.npy", WALL)
        self.assert_depth("b.npy", rectangle((48, 50), (15, 35), (25, 45)))

    def test_size_fills_in_or_scales(self):
        self.scree(*RENDER, self.nerf(camera_angle_x=np.pi / 2), "--size", "64x48", "--depth", "out")
        self.assert_depth("a.npy", rectangle((48, 64), (18, 26), (28, 44)))
        self.scree(*RENDER, self.colmap(), "--size", "128x48", "--depth", "out")
        self.assert_depth("a.npy", WALL.repeat(2, axis=1))

    def test_turned_cameras_name_the_triangles_that_rays_hit(self):
        cells = 24
        self.write("hills.ply", hills(cells))
        data = hills(cells).split(b"end_header\n")[1]
        vertices = np.frombuffer(data, "<f4", 3 * (cells + 1) ** 2).reshape(-1, 3).astype(float)
        corners = vertices[np.frombuffer(data, "u1,3<i4", offset=12 * len(vertices))["f1"]]

        axis, angle, eye = np.array([12, 3, -4]) / 13, 2.7, np.array([0.9, 0.1, 1.0])
        cross = np.cross(np.eye(3), axis)
        to_camera = np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
        numbers = [np.cos(angle / 2), *(np.sin(angle / 2) * axis), *(-to_camera @ eye)]
        self.write("cameras.txt", b"1 PINHOLE 64 48 50 45 29.3 21.6")
        self.write("images.txt", f"1 {' '.join(map(str, numbers))} 1 a".encode())
        matrix = np.column_stack([to_camera.T * [1, -1, -1], eye]).tolist()
        self.nerf({"transform_matrix": matrix}, w=64, h=48, fl_x=50, fl_y=45, cx=29.3, cy=21.6)

        v, u = np.mgrid[:48, :64] + 0.5
        rays = np.stack([(u - 29.3) / 50, (v - 21.6) / 45, np.ones_like(u)], axis=-1) @ to_camera
        triangles, depth = cast_rays(corners, eye, rays)
        self.assertGreater((triangles >= 0).mean(), 0.2)
        for poses in ["images.txt", "transforms.json"]:
            self.scree("render", "hills.ply", *RENDER[2:], poses, "--depth=out", "--ids=ids")
            ids = np.load(self.folder / "ids/a.npy")[..., 1].astype(np.int32)
            covered = (ids >= 0) | (triangles >= 0)
            self.assertGreater((ids == triangles)[covered].mean(), 0.98)
            same = covered & (ids == triangles)
            np.testing.assert_allclose(np.load(self.folder / "out/a.npy")[same], depth[same], rtol=1e-3)

    def test_images_are_those_of_lone_renders(self):
        self.write("hills.ply", hills(40))
        heights = [0.3, 5, 1]
        frames = [
            {"file_path": str(z), "transform_matrix": [[1, 0, 0, 0.5], [0, 1, 0, 0.5], [0, 0, 1, z]]} for z in heights
        ]
        common = ["render", "hills.ply", "--size=65x48", "--sun=1,0,0.2"]
        self.scree(*common, "--cameras", self.nerf(*frames, camera_angle_y=np.pi / 3), "-o=out", "--validate")
        for z in heights[1:]:
            self.scree(*common, "-o=lone.png", f"--eye=0.5,0.5,{z}", "--target=0.5,0.5,0")
            np.testing.assert_array_equal(read_png(self.folder / f"out/{z}.png"), read_png(self.folder / "lone.png"))

    def test_interleaved_sizes_keep_their_names_and_ids(self):
        sizes = [(200, 100), (100, 200), (40, 30)]
        frames = [
            {"file_path": str(i), "w": w, "h": h, "transform_matrix": [[1, 0, 0, i / 4], [0, 1, 0, 0.5], [0, 0, 1, 2]]}
            for i, (w, h) in enumerate(sizes * 3)
        ]
        poses = self.nerf(*frames, camera_angle_y=np.pi / 3)
        said = self.scree(*RENDER, poses, "--depth=out", "--ids=ids", "--samples=3", "--threads=2").stderr
        self.assertRegex(said, r"saved 9 views .* 4\.\d\d frames each")
        for i in (3, 4, 8):
            camera = ["--size={}x{}".format(*sizes[i % 3]), f"--eye={i / 4},0.5,2", f"--target={i / 4},0.5,0"]
            self.scree(*RENDER[:4], *camera, "--samples=3", "-o=lone.png", "--depth=lone.npy", "--ids=ids.npy")
            for batched, lone in [
                (f"out/{i}.png", "lone.png"),
                (f"out/{i}.npy", "lone.npy"),
                (f"ids/{i}.npy", "ids.npy"),
            ]:
                self.assertEqual((self.folder / batched).read_bytes(), (self.folder / lone).read_bytes(), batched)

    def test_a_pose_that_cannot_be_drawn_is_named_and_earlier_batches_are_kept(self):
        self.write("hills.ply", hills(200))
        away, facing = [[1, 0, 0, 0.5], [0, 1, 0, 0.5], [0, 0, 1, -2]], [[1, 0, 0, 0.5], [0, 1, 0, 0.5], [0, 0, 1, 2]]
        frames = [
            {"file_path": name, "w": width, "transform_matrix": matrix}
            for name, width, matrix in [("a", 32, away), ("b", 32, facing), ("c", 32, away), ("d", 48, away)]
        ]
        poses = self.nerf(*frames, h=32, camera_angle_y=1)
        said = self.scree("render", "hills.ply", *RENDER[2:], poses, "--error=0", "--pool=0.25", status=1).stderr
        self.assertIn("hills.ply: as b sees it: full detail does not fit", said)
        self.assertEqual(self.saved(), ["d.png"])

    def test_names_stay_inside_the_folder(self):
        names = ["../up.jpg", f"{self.folder}/root.jpg", "C:\\scan\\win.jpg", "x/../../y.jpg", "größe.jpg"]
        self.scree(*RENDER, self.colmap(names))
        inside = ["up.png", f"{str(self.folder)[1:]}/root.png", "scan/win.png", "x/y.png", "größe.png"]
        self.assertEqual(self.saved(), sorted(inside))
        self.assertEqual(sorted(self.files()), ["cameras.txt", "images.txt", "wall.ply"])

    def test_shards_split_the_poses_and_reruns_fill_the_gaps(self):
        poses = self.colmap("ecadb")
        self.scree(*RENDER, poses, "--shard", "1/2", "--depth", "depth")
        self.assertEqual(self.saved(), ["c.png", "d.png", "e.png"])
        self.assertIn("none of the 5", self.scree(*RENDER, poses, "--shard", "0/9").stderr)
        for name in ["out/c.png", "out/d.png", "out/a.png.part"]:
            self.write(name, b"old")
        (self.folder / "depth/d.npy").unlink()
        self.assertIn("skipping 2", self.scree(*RENDER, poses, "--skip-existing", "--depth", "depth").stderr)
        self.assertEqual(self.saved(), [f"{stem}.png" for stem in "abcde"])
        self.assertEqual((self.folder / "out/c.png").read_bytes(), b"old")
        self.assertEqual(read_png(self.folder / "out/d.png").shape, (48, 64, 3))

    def test_a_failed_write_or_an_interrupt_leaves_only_whole_views(self):
        arguments = [*RENDER, self.colmap(map(str, range(5000))), "--depth", "out"]
        (self.folder / "out/0.png.part/in the way").mkdir(parents=True)
        self.assert_refused(1, [*arguments, "--shard=0/5000"], "0.png: cannot write")
        self.assertEqual(self.saved(), [])
        shutil.rmtree(self.folder / "out/0.png.part")
        with subprocess.Popen([SCREE, *arguments], cwd=self.folder, stderr=subprocess.DEVNULL) as run:
            while len(self.saved()) < 6 and run.poll() is None:
                time.sleep(0.05)
            run.terminate()
        self.assertEqual(run.returncode, -signal.SIGTERM)
        stems = {name.split(".")[0] for name in self.saved()}
        self.assertEqual(self.saved(), sorted(f"{stem}.{kind}" for stem in stems for kind in ("npy", "png")))

    def test_distortion_can_be_ignored(self):
        skewed = self.nerf(**INTRINSICS, p2=0.1, sk_x=2)
        self.assert_refused(1, [*RENDER, skewed], "frames[0]", "sk_x", "--ignore-distortion")
        for poses in [skewed, self.colmap(cameras="1 OPENCV_FISHEYE 64 48 40 80 20 30 0.1 0 0 0")]:
            self.scree(*RENDER, poses, "--ignore-distortion", "--depth", "out")
            self.assert_depth("a.npy", WALL)

    def test_bad_poses_are_refused_with_their_cause(self):
        for cameras, words in [
            ("1 PINHOLE 64 48 40 80 20", ["cameras.txt: line 1", "cy"]),
            ("1 PINHOLE 64 48 40,5 80 20 30", ["'40,5'"]),
            ("1 PINHOLE 64 48 40 80 20 30 0.1", ["4 parameters"]),
            ("1 PINHOLE 64 0 40 80 20 30", ["64x0"]),
            ("1 PINHOLE 64 48 -40 80 20 30", ["focal"]),
            ("1 EQUIRECTANGULAR 64 48 64", ["panorama's height"]),
            ("1 DOUBLE_SPHERE 64 48 40 80 20 30 0 0", ["DOUBLE_SPHERE"]),
            ("2 PINHOLE 64 48 40 80 20 30", ["images.txt: line 1", "no camera 1"]),
            (CAMERA * 2, ["twice"]),
        ]:
            self.assert_refused(1, [*RENDER, self.colmap(cameras=cameras)], *words)
        for names, word in [
            (["a.jpg", "./a.png"], "both"),
            ([".."], "no name"),
            (["n" * 300], "long"),
            ([], "no poses"),
        ]:
            self.assert_refused(1, [*RENDER, self.colmap(names)], word)
        for frame, word in [
            ({"transform_matrix": np.transpose(MATRIX).tolist()}, "transposed"),
            ({"transform_matrix": np.diag([1, 1, -1, 1]).tolist()}, "mirrors"),
            ({"transform_matrix": np.zeros((4, 4)).tolist()}, "no rotation"),
            ({"transform_matrix": [1] * 16}, "four rows"),
            ({"file_path": None}, "file_path"),
            ({"fl_x": "40"}, "fl_x"),
            ({"camera_angle_x": 60}, "radians"),
        ]:
            self.assert_refused(1, [*RENDER, self.nerf(frame, **INTRINSICS)], "transforms.json: frames[0]", word)
        self.assert_refused(1, [*RENDER, self.nerf(fl_x=40)], "--size")
        self.assert_refused(1, [*RENDER, "missing"], "missing", "No such file")
        self.assertFalse((self.folder / "out").exists())

    def test_a_pose_that_is_too_large_is_refused_before_the_model_is_read(self):
        self.write("wall.ply", b"no model")
        self.assert_refused(1, [*RENDER, self.colmap(cameras="1 PINHOLE 16385 48 40 80 20 30")], "a.jpg", "16385x48")

    def test_wrong_usage(self):
        poses = self.colmap()
        for extra in [["--shard", "2/2"], ["--eye", "1,2,3"], ["--stats", "s"], ["--depth", "d", "--ids", "./d"]]:
            self.assert_refused(2, [*RENDER, poses, *extra])
        self.assert_refused(2, ["render", "wall.ply", "-o", "a.png", "--shard", "0/2"], "--cameras")
        self.assert_refused(1, [*RENDER, poses, "--depth", "wall.ply"], "wall.ply", "folder")


if __name__ == "__main__":
    unittest.main()
