"""Poses as data sets really have them: every key that changes a view is honoured or refused by name."""

import struct
import unittest

import numpy as np
from program import photograph
from test_poses import CAMERA, FACING_WALL, INTRINSICS, MATRIX, RENDER, WALL, PosesCase, rectangle

DEPTH = ["--depth", "out"]
PLACEMENT = [float(word) for word in FACING_WALL.split()]

# A 64x48 image whose focal length is 32.
WIDE = rectangle((48, 64), (18, 26), (28, 44))


def cameras_bin(*cameras):
    records = [struct.pack(f"<IiQQ{len(rest) - 2}d", number, model, *rest) for number, model, *rest in cameras]
    return struct.pack("<Q", len(records)) + b"".join(records)


def images_bin(*images):
    records = [
        struct.pack("<I7dI", i, *placement, camera) + name.encode() + struct.pack("<xQ", i) + bytes(24 * i)
        for i, (placement, camera, name) in enumerate(images)
    ]
    return struct.pack("<Q", len(records)) + b"".join(records)


class DataSets(PosesCase):
    def test_binary_colmap(self):
        (self.folder / "sparse/0").mkdir(parents=True)
        cameras = cameras_bin((7, 4, 64, 48, 40, 80, 20, 30, 0, 0, 0, 0), (2, 0, 64, 48, 32, 32, 24))
        images = images_bin((PLACEMENT, 7, "left/a b.JPG"), ([np.nan] * 7, 2, "lost.png"), (PLACEMENT, 2, "c.png"))
        self.write("sparse/0/cameras.bin", cameras)
        self.write("sparse/0/images.bin", images)
        for poses in [".", "sparse/0", "sparse/0/cameras.bin"]:
            self.assertIn("skipping 'lost.png'", self.scree(*RENDER, poses, *DEPTH).stderr)
            self.assertEqual(self.saved(), ["c.npy", "c.png", "left/a b.npy", "left/a b.png"])
            self.assert_depth("left/a b.npy", WALL)
            self.assert_depth("c.npy", WIDE)

    def test_binary_colmap_whose_counts_are_wrong(self):
        cameras, images = cameras_bin((1, 0, 64, 48, 32, 32, 24)), images_bin(*[(PLACEMENT, 1, n) for n in "ab"])
        for camera_bytes, image_bytes, words in [
            (cameras[:-1], images, ["cameras.bin", "cut short"]),
            (cameras, images[:-1], ["images.bin: image 2 of 2", "cut short"]),
            (cameras, b"\1" + images[1:], ["images.bin", "count of images is 1"]),
            (cameras, b"\xff" * 8 + images[8:], ["images.bin", "cut short"]),
            (cameras_bin((1, 18, 64, 48, 32, 32, 32, 24)), images, ["camera model 18"]),
        ]:
            self.write("cameras.bin", camera_bytes)
            self.write("images.bin", image_bytes)
            self.assert_refused(1, [*RENDER, "images.bin"], *words)

    def test_text_colmap_in_another_case_cut_short_or_with_stray_bytes(self):
        self.write("Cameras.TXT", CAMERA.lower().encode())
        self.write("IMAGES.txt", f"# Number of images: 2, mean\r1 {FACING_WALL} 1 a.jpg\r\r".encode())
        self.assertIn("'images: 2', but it has 1", self.scree(*RENDER, ".", *DEPTH).stderr)
        self.assert_depth("a.npy", WALL)
        for cameras in ["1 PINHOLE\xa064 48 40 80 20 30", "1 PINHOLE 64 48 40 80 \u221220 30"]:
            self.assert_refused(1, [*RENDER, self.colmap(cameras=cameras)], "cameras.txt: line 1", "non-ASCII")

    def test_every_split_is_drawn(self):
        def frame(name, x=0.5):
            return {"file_path": name, "transform_matrix": [[1, 0, 0, x], *MATRIX[1:]]}

        splits = {"test_frames": [frame("b.JPG", -0.5), frame("a")], "val_frames": [frame("c")], "key_frames": [0]}
        self.scree(*RENDER, self.nerf(**INTRINSICS, **splits), *DEPTH)
        self.assertEqual(self.saved(), [f"{stem}.{kind}" for stem in "abc" for kind in ("npy", "png")])
        self.assert_depth("b.npy", np.roll(WALL, 10, axis=1))
        self.assert_refused(1, [*RENDER, self.nerf(**INTRINSICS, test_frames=[frame("a", 1)])], "both")

    def test_poses_that_are_not_finite_are_skipped_by_name(self):
        lost = [
            {"file_path": "1.jpg", "transform_matrix": np.full((4, 4), -np.inf).tolist()},
            {"file_path": "2.jpg", "transform_matrix": [[1, 0, 0, None], *MATRIX[1:]]},
            {"file_path": "3.jpg", "fl_x": np.nan},
        ]
        warnings = self.scree(*RENDER, self.nerf(*lost, {"sharpness": np.nan}, **INTRINSICS), *DEPTH).stderr
        for frame in lost:
            self.assertIn(f"skipping '{frame['file_path']}'", warnings)
        self.assertEqual(self.saved(), ["a.npy", "a.png"])
        self.assert_depth("a.npy", WALL)
        self.assertIn("no finite poses", self.scree(*RENDER, self.nerf(*lost, **INTRINSICS), status=1).stderr)

        self.colmap()
        self.write("images.txt", f"1 -nan(ind) 0 0 0 inf 0 0 1 x.jpg\n\n2 {FACING_WALL} 1 y.jpg\n".encode())
        self.assertIn("skipping 'x.jpg'", self.scree(*RENDER, "images.txt").stderr)
        self.assertEqual(self.saved(), ["a.npy", "a.png", "y.png"])

    def test_the_applied_transform_is_asked_for(self):
        turn = np.array([[1, 0, 0, 3], [0, 0, 1, -2], [0, -1, 0, 1], [0, 0, 0, 1]])
        turned = turn @ MATRIX
        turned[:3, 3] *= 0.5
        applied = {"applied_transform": turn[:3].tolist(), "applied_scale": 0.5, **INTRINSICS}
        poses = self.nerf({"transform_matrix": turned.tolist()}, **applied)
        self.assert_refused(1, [*RENDER, poses], "--applied-transform")
        self.scree(*RENDER, poses, *DEPTH, "--applied-transform=undo")
        self.assert_depth("a.npy", WALL)
        for keys, options in [(applied, ["--applied-transform=keep"]), ({"applied_transform": np.eye(4).tolist()}, [])]:
            self.scree(*RENDER, self.nerf(**keys | INTRINSICS), "--depth", "kept", *options)
            self.assert_depth("../kept/a.npy", WALL)

    def test_scannet_does_not_record_its_turn(self):
        turned = np.array(MATRIX)[[1, 0, 2, 3]] * [[1], [1], [-1], [1]]
        poses = self.nerf({"transform_matrix": turned.tolist(), "is_bad": False}, **INTRINSICS, test_frames=[])
        self.assertIn("--applied-transform undo", self.scree(*RENDER, poses).stderr)
        self.scree(*RENDER, poses, *DEPTH, "--applied-transform=undo")
        self.assert_depth("a.npy", WALL)

    def test_the_size_comes_from_the_photographs(self):
        self.assert_refused(1, [*RENDER, self.nerf(camera_angle_x=np.pi / 2)], "a.png", "--size")
        self.write("a.png", photograph(64, 48))
        self.scree(*RENDER, "transforms.json", *DEPTH)
        self.assert_depth("a.npy", WIDE)
        self.scree(*RENDER, self.nerf(fl_x=40, fl_y=80, cx=20, cy=30), *DEPTH, "--size=128x48")
        self.assert_depth("a.npy", WALL.repeat(2, axis=1))

    def test_other_keys_for_the_same_camera(self):
        mitsuba = {"transform_matrix": (np.array(MATRIX) * [-1, 1, -1, 1]).tolist()}
        moving = {"transform_matrix": None, "transform_matrix_start": MATRIX, "transform_matrix_end": MATRIX}
        for frame, keys in [
            ({}, {"w": 64, "h": 48, "x_fov": 90, "latlong": False, "distortion": "none", "rolling_shutter": [0, 0, 0]}),
            ({"x_fov": 90}, {"W": 64, "H": 48, "fl_x": 5, "camera_model": "pinhole"}),
            (mitsuba, {"width": 64, "height": 48, "fx": 32, "normal_mts_args": {}}),
            (moving, {"w": 64, "h": 48, "FL_Y": 32, "camera_type": "perspective"}),
        ]:
            with self.subTest(keys):
                self.scree(*RENDER, self.nerf(frame, **keys), *DEPTH)
                self.assert_depth("a.npy", WIDE)

    def test_keys_that_no_lens_can_honour(self):
        for key, value, word in [
            ("equirectangular", 1, "equal-area"),
            ("ftheta_p1", 0.01, "ftheta_p1"),
            ("K4", 0.1, "k4"),
            ("sk_x", 2, "sk_x"),
            ("rolling_shutter", [0, 0, 1], "rolling_shutter"),
            ("distortion_params", [0, 0, 0.1], "distortion_params"),
            ("camera_model", "cubemap", "cubemap"),
            ("camera_type", "equirectangular", "fl_x"),
        ]:
            self.assert_refused(1, [*RENDER, self.nerf(**INTRINSICS, **{key: value})], word)
            self.assert_refused(1, [*RENDER, self.nerf({key: value}, **INTRINSICS)], word)

    def test_views_that_saw_nothing_are_counted(self):
        away = [{"file_path": name, "transform_matrix": [[1, 0, 0, 99], *MATRIX[1:]]} for name in "cb"]
        warnings = self.scree(*RENDER, self.nerf({}, *away, **INTRINSICS)).stderr
        self.assertIn("2 of 3 views saw nothing, first that of 'b'", warnings)
        self.assertNotIn("nothing", self.scree(*RENDER, self.nerf(**INTRINSICS)).stderr)


if __name__ == "__main__":
    unittest.main()
