"""Several files, or a folder of them, as one scene."""

import json
import resource
import shutil
import unittest

import numpy as np
from program import CORNERS, glb, photograph, ply, read_png
from test_safety import SafetyCase

FRONT = ["--size=16x4", "--eye=4,0.5,5", "--target=4,0.5,0", "--ortho=2", "--show=albedo", "--path=cpu"]
EMPTY = ply([], [])


def wall(place):
    """The rectangle, moved right by that many widths."""
    return ply([(x + 2 * place, y, z) for x, y, z in CORNERS])


def wall_obj(place, library=None):
    start = f"mtllib {library}\nusemtl skin\n" if library else ""
    vertices = "".join(f"v {x + 2 * place} {y} {z}\n" for x, y, z in CORNERS)
    return f"{start}o wall\n{vertices}vt 0 0\nf 1/1 2/1 3/1 4/1\n".encode()


class Folders(SafetyCase):
    def setUp(self):
        super().setUp()
        self.write("site/b/Tile.PLY", wall(1))
        self.write("site/a.ply", wall(0))
        self.write("site/é 石.obj", wall_obj(2))

    def info(self, *arguments, **options):
        return json.loads(self.scree("info", "--json", *arguments, **options).stdout)

    def names(self, *paths):
        return [part["name"] for part in self.info("--parts", *paths) if part["parent"] is None]

    def test_a_folder_is_its_files_in_order(self):
        for junk in ["._a.ply", ".old/a.ply", "__MACOSX/a.ply", "notes.txt"]:
            self.write(f"site/{junk}", b"junk")
        (self.folder / "site/b/up").symlink_to("..")
        (self.folder / "site/A link.ply").symlink_to("b/Tile.PLY")
        self.assertEqual(self.info("site/")["bounds"], [[0, 0, 0], [6, 1, 0]])
        self.assertEqual(sorted(self.names("site")), ["a.ply", "b/Tile.PLY", "é 石.obj"])
        parts = self.info("--parts", "site/é 石.obj", "site/a.ply", "./site/b/../a.ply")
        self.assertEqual([(p["name"], p["parent"]) for p in parts], [("é 石.obj", None), ("wall", 0), ("a.ply", None)])
        self.assertEqual([parts[0]["first_instance"], parts[2]["first_instance"]], [0, 1])

    def test_a_folder_cooks_as_its_files_do_and_its_output_is_left_out(self):
        self.assertEqual(self.scree("cook", "site", "-o", "site/all.scree").stderr, "")
        first = self.files()["site/all.scree"]
        self.assertIn("site/all.scree: left out", self.scree("cook", "site", "-o", "site/all.scree").stderr)
        self.scree("cook", "site/a.ply", "site/b/Tile.PLY", "site/é 石.obj", "-o", "named.scree", "--threads=1")
        self.assertEqual([self.files()[name] for name in ["site/all.scree", "named.scree"]], [first, first])
        self.assertEqual(self.names("named.scree"), ["a.ply", "b/Tile.PLY", "é 石.obj"])

    def test_a_broken_or_missing_tile_is_named(self):
        cut_obj = wall_obj(3).split(b"f ")[0]
        for name, content in [("c.ply", wall(3)[:-9]), ("c.ply", b""), ("c.obj", cut_obj), ("c.obj", b"junk\n")]:
            self.write(f"site/{name}", content)
            self.assert_refused(1, ["cook", "site", "-o", "out.scree"], f"site/{name}: ")
            (self.folder / "site" / name).unlink()
        self.assert_refused(1, ["info", "site", "gone.ply"], "gone.ply: ", "No such file")
        (self.folder / "site/c.ply").symlink_to("gone.ply")
        self.assert_refused(1, ["info", "site"], "site/c.ply: ", "No such file")
        (self.folder / "bare").mkdir()
        self.assert_refused(1, ["info", "bare"], "bare: ", "nor a folder with a .glb")

    def test_a_library_without_its_tile_gives_a_warning(self):
        for place in range(3):
            self.write(f"lot/{place}.mtl", b"newmtl skin\n")
        for place in range(2):
            self.write(f"lot/{place}.obj", wall_obj(place, f"{place}.mtl"))
        self.assertIn("lot/2.obj: this tile seems to be missing", self.scree("info", "lot").stderr)

    def test_empty_tiles_and_point_clouds_are_left_out(self):
        self.write("site/empty.ply", EMPTY)
        self.write("site/points.ply", ply(faces=[]))
        done = self.scree("info", "site", "--json")
        self.assertEqual(json.loads(done.stdout)["instances"], 3)
        self.assertRegex(done.stderr, "site/empty.ply: left out.*\n.*site/points.ply: left out.*\n$")
        self.assert_refused(1, ["info", "site/empty.ply"], "no triangles")

    def test_versions_of_one_tile_are_refused_unless_named(self):
        for name in ["site/a.obj", "site/low/a.obj", "site/a_LOD2.obj", "site/a_L17_01.obj"]:
            self.write(name, wall_obj(0))
            self.assert_refused(1, ["info", "site"], name, "site/a.ply", "versions of one tile")
            self.assertEqual(self.scree("info", "site/a.ply", name).stderr, "")
            (self.folder / name).unlink()
        self.write("site/paint.obj", wall_obj(0))
        self.assertIn("fills the same space as paint.obj", self.scree("info", "site").stderr)

    def test_mixed_up_axes_give_a_warning(self):
        flat = glb({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}, [0, 0, 3])
        corners = np.array([CORNERS[i] for i in (0, 1, 2, 0, 2, 3)], "<f4")
        self.write("site/y.glb", flat.replace(corners.tobytes(), corners[:, [0, 2, 1]].tobytes()))
        self.assertIn("site/y.glb: it seems to have y up, and a.ply z up", self.scree("info", "site").stderr)

    def test_links_stay_inside_the_root(self):
        self.write("elsewhere/c.ply", wall(3))
        (self.folder / "site/more").symlink_to("../elsewhere")
        self.assert_refused(1, ["info", "site"], "site/more/c.ply", "--root")
        self.assertEqual(self.info("site", "--root=.")["instances"], 4)
        shutil.rmtree(self.folder / "elsewhere")
        self.assertIn("site/more: cannot follow it", self.scree("info", "site").stderr)

    def test_cooked_files_show_beside_sources(self):
        (self.folder / "cooked").mkdir()
        self.scree("cook", "site/a.ply", "-o", "cooked/a.scree")
        self.scree("cook", "site/é 石.obj", "-o", "cooked/c.scree")
        self.assertEqual(self.info("cooked")["clusters"], 2)
        mix = ["cooked/a.scree", "site/b", "cooked/c.scree"]
        self.assertNotIn("clusters", self.info(*mix))
        self.assertEqual(self.names(*mix), ["a.scree", "Tile.PLY", "c.scree"])
        self.assertEqual(self.info("--parts", *mix)[3]["ranges"][0]["instance"], 2)
        self.scree("render", *mix, *FRONT, "--ids=ids.npy", "--error=1")
        self.assertEqual(np.load(self.folder / "ids.npy")[1, 1:12:4, 0].tolist(), [0, 1, 2])
        self.assert_refused(1, ["cook", *mix, "-o", "all.scree"], "cooked/a.scree", "cannot be merged")
        self.assert_refused(1, ["cook", "cooked", "-o", "cooked/c.scree"], "would replace")
        self.assert_refused(2, ["cook", *mix, "-o", "cooked/c.scree"], "would replace")

    def test_the_cache_follows_every_file(self):
        def entries_after(*arguments):
            done = self.scree("render", *arguments, *FRONT, "-o", "out.png")
            self.assertIn(f"{arguments[0]}/empty.ply: left out", done.stderr)
            return len(list(self.cache.glob("*.scree")))

        self.write("site/empty.ply", EMPTY)
        self.write("site/b/d.obj", wall_obj(3, "../skin.mtl"))
        self.write("site/skin.mtl", b"newmtl skin\nmap_Kd skin.png\n")
        self.assertEqual(entries_after("site"), 1)
        shutil.copytree(self.folder / "site", self.folder / "moved")
        self.assertEqual(entries_after("moved"), 1)
        self.write("site/skin.png", photograph())
        self.assertEqual(entries_after("site"), 2)
        np.testing.assert_allclose(read_png(self.folder / "out.png")[1, 14], [200, 30, 30], atol=4)
        self.assert_refused(1, ["render", "site/b", "--root=site", "-o", "site/skin.png"], "would replace")
        self.write("site/a.ply", wall(-1))
        self.assertEqual(entries_after("site"), 3)
        (self.folder / "site/a.ply").unlink()
        self.assertEqual(entries_after("site"), 4)

    def test_more_files_than_descriptors(self):
        self.write("many/skin.mtl", b"newmtl skin\nmap_Kd skin.png\n")
        self.write("many/skin.png", photograph())
        for place in range(300):
            self.write(f"many/{place}.obj", wall_obj(place, "skin.mtl"))
        few = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))}
        self.scree("cook", "many", "-o", "many.scree", "--threads=4", **few)
        self.assertEqual(self.info("many.scree")["triangles"], 600)


if __name__ == "__main__":
    unittest.main()
