"""No run loses a file, leaks one, or gives one a misleading name."""

import json
import stat
import struct
import subprocess
import unittest

import numpy as np
from program import SCREE, photograph, read_png
from test_poses import INTRINSICS, PosesCase

SQUARE = b"mtllib m.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1 4/1\n"
CORNERS = b"".join(struct.pack("<3f", x, y, 0) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)])
VIEW = ["--size=8x8", "--eye=0,0,1", "--target=0,0,0", "--show=albedo"]
RED = [200, 30, 30]


class SafetyCase(PosesCase):
    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        super().write(name, content)

    def files(self):
        return {str(p.relative_to(self.folder)): p.read_bytes() for p in self.folder.rglob("*") if p.is_file()}

    def textured(self, texture, folder="."):
        self.write(f"{folder}/m.obj", SQUARE)
        self.write(f"{folder}/m.mtl", f"newmtl skin\nmap_Kd {texture}\n".encode())
        return f"{folder}/m.obj"

    def gltf(self, name, buffer="m.bin", image="skin.png"):
        """A square, and a second image that no material uses."""
        accessor = {"bufferView": 0, "componentType": 5126, "count": 4, "min": [-1, -1, 0], "max": [1, 1, 0]}
        document = {
            "asset": {"version": "2.0"},
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 6, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}],
            "images": [{"uri": image}, {"uri": "spare.png"}],
            "accessors": [{**accessor, "type": "VEC3"}, {"componentType": 5126, "count": 4, "type": "VEC2"}],
            "bufferViews": [{"buffer": 0, "byteLength": 48}],
            "buffers": [{"byteLength": 48, "uri": buffer}],
        }
        self.write(name, json.dumps(document).encode())
        return name


class NothingLost(SafetyCase):
    def test_no_output_replaces_a_file_of_the_model(self):
        self.write("maps/skin.png", photograph())
        model = self.textured("MAPS\\Skin.png")
        (self.folder / "soft.png").symlink_to("maps/skin.png")
        (self.folder / "hard.png").hardlink_to(self.folder / "maps/skin.png")
        (self.folder / "linked").symlink_to("maps")
        (self.folder / "library.json").hardlink_to(self.folder / "m.mtl")
        (self.folder / "library.scree").hardlink_to(self.folder / "m.mtl")
        for _ in ["cooked now", "from the cache"]:
            for name in ["maps/skin.png", "./linked/../maps/skin.png", "linked/skin.png", "soft.png", "hard.png"]:
                self.assert_refused(1, ["render", model, "-o", name], name, "would replace")
            self.assert_refused(1, ["render", model, "-o", "a.png", "--stats", "library.json"], "m.mtl")
            self.scree("render", model, "-o", "a.png", *VIEW)
        self.assert_refused(1, ["cook", model, "-o", "library.scree"], "m.mtl")
        self.assert_refused(1, ["render", model, "-o", "maps", "--cameras", self.colmap(["skin.jpg"])], "skin.png")

    def test_nor_one_that_it_names_and_scree_has_no_use_for(self):
        for name in ["skin.png", "spare.png"]:
            self.write(name, photograph())
        self.write("m.npy", CORNERS)
        for model in [self.textured("skin.png\nnewmtl unused\nmap_Kd spare.png"), self.gltf("m.gltf", buffer="m.npy")]:
            for _ in ["cooked now", "from the cache"]:
                self.assert_refused(1, ["render", model, "-o", "spare.png"], "spare.png")
                self.scree("render", model, "-o", "a.png", *VIEW)
        self.assert_refused(1, ["render", "m.gltf", "-o", "a.png", "--depth", "m.npy"], "m.npy")

    def test_no_batch_replaces_the_files_of_its_data_set(self):
        for name in ["train/r_0.png", "masks/r_0.png", "depths/r_0.npy"]:
            self.write(f"set/{name}", photograph())
        (self.folder / "linked").symlink_to("set")
        others = {"mask_path": "masks\\r_0.png", "depth_file_path": "depths/r_0.npy"}
        lost = {"file_path": "train/r_0.png", "transform_matrix": [[None] * 4] * 4}
        for frames, outputs in [
            ([{"file_path": "./train/r_0"}], ["-o", "set"]),
            ([{"file_path": "./train/r_0"}], ["-o", "linked", "--skip-existing"]),
            ([{"file_path": "train/r_0.jpg"}], ["-o", "set"]),
            ([{"file_path": "r_0.jpg", **others}], ["-o", "set/masks"]),
            ([{"file_path": "r_0.jpg", **others}], ["-o", "out", "--depth", "set/depths"]),
            ([{"file_path": "r_0.jpg"}, lost], ["-o", "set/train"]),
        ]:
            with self.subTest(frames=frames, outputs=outputs):
                (self.folder / self.nerf(*frames, **INTRINSICS)).rename(self.folder / "set/transforms.json")
                before = self.files()
                done = self.scree("render", "wall.ply", "--cameras", "set", *outputs, status=1)
                self.assertIn("would replace", done.stderr)
                self.assertEqual(self.files(), before)

    def test_nor_photographs_whose_folder_the_poses_do_not_give(self):
        batch = ["render", "wall.ply", "--cameras", self.colmap(["left/a.PNG", "left/b.png"])]
        self.write("anywhere/left/a.png", photograph())
        self.write("images/left/a.PNG", photograph())
        self.write("images/left/b.png", b"in any format")
        self.write("misnamed/left/b.png", b"\xff\xd8\xff\xe0, as a JPEG begins")
        for folder in ["anywhere", "images", "misnamed"]:
            for options in [[], ["--skip-existing"]]:
                self.assert_refused(1, [*batch, "-o", folder, *options], f"{folder}/left/")
        for _ in ["first", "again"]:
            self.scree(*batch, "-o", "out")

    def test_nor_measured_depths_under_another_spelling(self):
        (self.folder / "depth").mkdir()
        np.save(self.folder / "depth/a.npy", np.ones((48, 64), "<f4"))
        for name in ["Depth/A.npy", "../moved/depth/a.npy", "depth/a"]:
            batch = ["render", "wall.ply", "--cameras", self.nerf({"depth_path": name}, **INTRINSICS), "-o", "out"]
            self.assert_refused(1, [*batch, "--depth", "depth"], "depth/a.npy")
        self.nerf({"depth_path": "absent/a.npy"}, **INTRINSICS)
        for _ in ["first", "again"]:
            self.scree(*batch, "--depth", "out")

    def test_nor_unused_tiles_or_a_texture_that_looks_like_a_finished_view(self):
        for name in ["skin.1001.png", "skin.1013.png", "skin.copy.png"]:
            self.write(name, photograph())
        model = self.textured("skin.<UDIM>.png")
        self.assert_refused(1, ["render", model, "-o", "skin.1013.png"], "skin.1013.png")
        self.scree("render", model, "-o", "skin.copy.png", *VIEW)
        batch = ["render", model, "-o", ".", "--skip-existing", "--cameras", self.colmap(["skin.1001.jpg"])]
        self.assert_refused(1, batch, "skin.1001.png", "the model names")

    def test_twins_in_the_cache_keep_the_libraries_of_their_own_names(self):
        self.write("red.png", photograph())
        for name, paint in [("red", "map_Kd red.png"), ("green", "Kd 0 1 0")]:
            self.write(f"{name}.obj", SQUARE.replace(b"mtllib m.mtl", b""))
            self.write(f"{name}.mtl", f"newmtl skin\n{paint}\n".encode())
        for name, colour in [("red", RED), ("green", [0, 255, 0])]:
            self.scree("render", f"{name}.obj", "-o", "a.png", *VIEW)
            self.assertEqual(read_png(self.folder / "a.png")[4, 4].tolist(), colour)
        self.assert_refused(1, ["render", "red.obj", "-o", "red.png"], "red.png")

    def test_a_data_set_that_is_being_made_can_be_resumed(self):
        batch = ["render", "wall.ply", "-o", ".", "--cameras", self.nerf({}, {"file_path": "b"}, **INTRINSICS)]
        self.scree(*batch, "--shard=0/2")
        self.assertIn("skipping 1", self.scree(*batch, "--skip-existing").stderr)
        self.assertEqual(read_png(self.folder / "b.png").shape, (48, 64, 3))
        self.assert_refused(1, batch, "would replace")

    def test_a_replaced_file_keeps_its_permissions(self):
        modes = {"a.png": 0o600, "a.npy": 0o664, "a.scree": 0o440, "out/a.png": 0o640}
        for name, mode in modes.items():
            self.write(name, b"old")
            (self.folder / name).chmod(mode)
        self.scree("render", "wall.ply", "-o", "a.png", "--depth", "a.npy", "--stats", "new.json", *VIEW, umask=0o027)
        self.scree("cook", "wall.ply", "-o", "a.scree")
        self.scree("render", "wall.ply", "-o", "out", "--cameras", self.colmap())
        for name, mode in {**modes, "new.json": 0o640}.items():
            self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), mode, name)
            self.assertNotEqual(self.files()[name], b"old")

    def test_a_later_run_removes_what_a_killed_one_left_and_spares_a_live_one(self):
        """The depths go to a pipe that they overfill, which holds the program after it has written the image."""
        arguments = [SCREE, "render", "wall.ply", "--size", "256x256", "-o", "a.png", "--depth", "/dev/stdout"]
        with subprocess.Popen(arguments, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            run.stdout.read(6)
            self.scree("cook", "wall.ply", "-o", "b.scree")
            self.assertEqual(len(self.files()), 3)
            run.kill()
        self.scree("cook", "wall.ply", "-o", "b.scree")
        self.assertEqual(sorted(self.files()), ["b.scree", "wall.ply"])

        batch = ["render", "wall.ply", "-o", "out", "--cameras", self.colmap(), "--skip-existing"]
        self.scree(*batch)
        for name in ["out/a.png.part", "out/a.npy.part", "out/download.png.part"]:
            self.write(name, b"half")
        self.scree(*batch)
        self.assertEqual(self.saved(), ["a.png", "download.png.part"])

    def test_a_name_must_fit_the_content(self):
        for option, name in [("-o", "a.npy"), ("--depth", "d.tif"), ("--ids", "i.exr"), ("--stats", "s.csv")]:
            self.assert_refused(2, ["render", "wall.ply", "-o", "a.png", option, name], name, "must end in")
        self.write("photo.jpg", b"old")
        (self.folder / "link.png").symlink_to("photo.jpg")
        self.assert_refused(2, ["render", "wall.ply", "-o", "link.png"], "photo.jpg", ".png")
        for name in ["m.mtl", "cooked"]:
            self.assert_refused(2, ["cook", "wall.ply", "-o", name], name, ".scree")

    def test_a_log_that_the_shell_appends_to_stays(self):
        self.write("run.log", b"earlier\n")
        with open(self.folder / "run.log", "ab") as log:
            self.scree("render", "wall.ply", "-o", "a.png", "--stats", "/dev/stdout", *VIEW, stdout=log)
        self.assertRegex(self.files()["run.log"], rb"^earlier\n\{")


class NothingLeaked(SafetyCase):
    def setUp(self):
        super().setUp()
        self.write("upload-private/photo.png", photograph())
        self.write("upload-private/m.bin", CORNERS)
        self.write("upload/m.bin", CORNERS)

    def draw(self, model, *options):
        done = self.scree("render", model, "-o", "o.png", *VIEW, *options)
        return read_png(self.folder / "o.png")[4, 4].tolist(), done.stderr

    def test_textures_outside_the_root_are_read_only_with_a_wider_one(self):
        (self.folder / "upload/link.png").symlink_to("../upload-private/photo.png")
        (self.folder / "upload/maps").symlink_to("../upload-private")
        names = ["../upload-private/photo.png", "..\\UPLOAD-private\\photo.png", "link.png", "maps/photo.png"]
        models = [(name, self.textured) for name in [*names, f"{self.folder}/upload-private/photo.png"]]
        for name in [names[0], "%2E%2E%2Fupload-private/photo.png", f"file://{self.folder}/upload-private/photo.png"]:
            models.append((name, lambda image, folder: self.gltf(f"{folder}/m.gltf", image=image)))
        for name, make in models:
            with self.subTest(name):
                model = make(name, "upload")
                self.assertEqual(self.draw(model, "--root", ".")[0], RED)
                colour, warnings = self.draw(model)  # although the cache has it
                self.assertNotEqual(colour, RED)
                self.assertIn(name, warnings)
                self.assertIn("--root", warnings)
                self.assertIn("--root", self.scree("info", model).stderr)
                self.assertNotIn("--root", self.scree("info", model, "--root=.").stderr)

    def test_cooking_embeds_nothing_from_outside(self):
        model = self.textured("../upload-private/photo.png", "upload")
        self.assertIn("--root", self.scree("cook", model, "-o", "narrow.scree").stderr)
        self.scree("cook", model, "-o", "wide.scree", "--root", ".")
        self.assertNotEqual(self.draw("narrow.scree")[0], RED)
        self.assertEqual(self.draw("wide.scree")[0], RED)

    def test_libraries_and_buffers_outside_the_root(self):
        self.write("upload-private/m.mtl", b"newmtl skin\nKd 1 0 0\n")
        self.write("upload/a.obj", SQUARE.replace(b"m.mtl", b"../upload-private/m.mtl"))
        self.assertIn("--root", self.draw("upload/a.obj")[1])
        self.assertEqual(self.draw("upload/a.obj", "--root=.")[0], [255, 0, 0])
        model = self.gltf("upload/m.gltf", buffer="../upload-private/m.bin")
        self.assert_refused(1, ["cook", model, "-o", "m.scree"], "../upload-private/m.bin", "--root")
        self.scree("cook", model, "-o", "m.scree", "--root", ".")
        for root, cause in [("absent", "No such file"), ("wall.ply", "Not a directory")]:
            self.assert_refused(1, ["info", model, "--root", root], root, cause)

    def test_paths_of_other_machines_resolve_beside_the_model(self):
        self.write("upload/maps/skin.png", photograph())
        (self.folder / "elsewhere").symlink_to("upload")
        for name in ["C:\\Users\\a\\maps\\Skin.png", "/absent/maps/skin.png", "../upload/maps/skin.png"]:
            for model in [self.textured(name, "elsewhere"), self.gltf("elsewhere/m.gltf", image=name)]:
                colour, warnings = self.draw(model)
                self.assertEqual(colour, RED, (model, name))
                self.assertNotIn("warning", warnings)

    def test_a_name_that_is_not_found_and_not_ascii(self):
        self.textured("", "upload")
        self.write("upload/m.mtl", b"newmtl skin\nmap_Kd gr\xfcn.png\n")
        self.assertIn("non-ASCII", self.scree("info", "upload/m.obj", errors="replace").stderr)


if __name__ == "__main__":
    unittest.main()
