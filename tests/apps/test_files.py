"""Cooking and describing files, and what happens when one cannot be read or written."""

import json
import os
import pty
import resource
import signal
import subprocess
import unittest
from functools import partial

from program import IS_SANITIZED, SCREE, ProgramTest, cap_memory, glb, hills, photograph, ply

SOURCE_INFO = {
    "triangles": 2,
    "unique_triangles": 2,
    "instances": 1,
    "meshes": 1,
    "materials": 1,
    "cameras": 0,
    "bounds": [[0, 0, 0], [2, 1, 0]],
}


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Files(ProgramTest):
    def info(self, name):
        return json.loads(self.scree("info", "--json", "--", name).stdout)

    def test_info_of_a_source_file(self):
        self.assertEqual(self.info("wall.ply"), SOURCE_INFO)
        self.write("hills.ply", hills(30))
        self.assertRegex(self.scree("info", "hills.ply").stdout, r"^triangles +1,800\n")

    def test_info_lists_named_parts_as_text(self):
        face = b"\nf 1 2 3\n"
        names = [b"o t\xc3\xaate", b"g caf\xe9 \x1b[m\xc2\x9b %s", b"o"]
        self.write("parts.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\n" + face.join(names) + face * 2)
        self.scree("cook", "parts.obj", "-o", "parts.scree")
        tree = "tête  1 triangle\n  caf? ?[m? %s  1 triangle\n(unnamed)  2 triangles\n"
        for name in ["parts.obj", "parts.scree"]:
            self.assertEqual(self.scree("info", name, "--parts").stdout, tree)
            parts = json.loads(self.scree("info", name, "--parts", "--json").stdout)
            self.assertEqual([part["name"] for part in parts], ["tête", "caf? \x1b[m\x9b %s", ""])
            self.assertEqual([part["parent"] for part in parts], [None, 0, None])
            self.assertEqual(parts[2]["ranges"], [{"instance": 0, "first_triangle": 2, "triangles": 2}])
        self.assertEqual(json.loads(self.scree("info", "wall.ply", "--parts", "--json").stdout), [])

    def test_cooking_is_silent_and_keeps_the_counts(self):
        done = self.scree("cook", "wall.ply", "-o", "wall.scree", "--face-ids")
        self.assertEqual(done.stdout + done.stderr, "")
        info = self.info("wall.scree")
        expected = {**SOURCE_INFO, "clusters": 1, "levels": 1, "root_triangles": 2, "pages": 1, "face_ids": True}
        self.assertEqual({key: info[key] for key in expected}, expected)
        self.assertEqual(info["file_bytes"], len(self.files()["wall.scree"]))
        self.assertGreater(info["geometry_bytes"], 0)

    def test_textures_are_counted_and_their_quality_is_an_option(self):
        self.write("red.png", photograph(200, 100))
        self.write("card.mtl", b"newmtl red\nmap_Kd red.png\n")
        self.write("card.obj", b"mtllib card.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
        self.scree("cook", "card.obj", "-o", "card.scree", "--texture-quality", "compact")
        info = self.info("card.scree")
        self.assertEqual(info["textures"], 1)
        self.assertTrue(0 < info["texture_bytes"] < info["file_bytes"])
        again = ["cook", "card.scree", "-o", "again.scree"]
        self.assert_refused(1, [*again, "--texture-quality=lossless"], "--texture-quality cannot change a cooked file")
        self.assert_refused(2, [*again, "--texture-quality=best"], "compact")

    def test_threads_do_not_change_the_bytes(self):
        self.write("hills.ply", hills(60))
        self.scree("cook", "hills.ply", "-o", "one.scree", "--threads", "1")
        self.scree("cook", "hills.ply", "-o=five.scree", "--threads=5")
        self.assertEqual(self.files()["one.scree"], self.files()["five.scree"])

    def test_face_ids_cannot_be_added_to_a_cooked_file(self):
        self.scree("cook", "wall.ply", "-o", "wall.scree")
        self.assert_refused(1, ["cook", "wall.scree", "-o", "ids.scree", "--face-ids"], "wall.scree", "face ids")

    def test_a_coarser_step_makes_a_smaller_file(self):
        self.write("hills.ply", hills(60))
        self.scree("cook", "hills.ply", "-o", "fine.scree", "--step", "1e-6")
        self.scree("cook", "hills.ply", "-o", "coarse.scree", "--step", "1e-3")
        self.assertLess(self.info("coarse.scree")["file_bytes"], 0.9 * self.info("fine.scree")["file_bytes"])
        self.assert_refused(2, ["cook", "hills.ply", "-o", "a.scree", "--step", "0"], "--step")
        self.assert_refused(1, ["cook", "fine.scree", "-o", "a.scree", "--step", "1"], "fine.scree", "--step")

    def test_altered_and_newer_files(self):
        self.scree("cook", "wall.ply", "-o", "wall.scree")
        whole = self.files()["wall.scree"]
        for at, cause in [(8, "reads up to version"), (40, "header is damaged"), (len(whole) - 5, "page 0")]:
            self.write("bad.scree", whole[:at] + bytes([whole[at] ^ 64]) + whole[at + 1 :])
            for command in [["cook", "-o", "out.scree"], ["render", "--size", "8x8", "-o", "out.png"]]:
                with self.subTest(cause=cause, command=command[0]):
                    self.assert_refused(1, [*command, "bad.scree"], "bad.scree: ", cause)

    def test_a_damaged_streamed_page_names_its_file_once(self):
        self.write("hills.ply", hills(60))
        self.scree("cook", "hills.ply", "-o", "hills.scree")
        whole = self.files()["hills.scree"]
        self.write("bad.scree", whole[:-5] + bytes([whole[-5] ^ 64]) + whole[-4:])
        arguments = ["render", "bad.scree", "--size", "64x64", "--error", "0", "-o", "out.png"]
        self.assert_refused(1, arguments, "scree: bad.scree: page")

    def test_odd_names(self):
        for stem in ["two words", "Größe 石", "-dash", "100%s=\"a'", "n" * 200]:
            with self.subTest(stem):
                self.write(f"{stem}.PLY", ply())
                self.scree("cook", f"-o={stem}.Scree", "--", f"{stem}.PLY")
                self.assertEqual(self.info(f"{stem}.Scree")["triangles"], 2)
        self.assert_refused(1, ["info", "two\nlines.ply"], "two?lines.ply")

    def test_missing_empty_and_cut_files(self):
        self.scree("cook", "wall.ply", "-o", "wall.scree")
        self.write("wall.glb", glb({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}, [0, 0, 3]))
        for kind in ["ply", "glb", "scree"]:
            self.write(f"empty.{kind}", b"")
            self.write(f"cut.{kind}", self.files()[f"wall.{kind}"][:-9])
            for stem, cause in [("missing", "No such file"), ("empty", "is empty"), ("cut", "")]:
                for command in [["info"], ["cook", "-o", "out.scree"], ["render", "-o", "out.png"]]:
                    with self.subTest(kind=kind, stem=stem, command=command[0]):
                        self.assert_refused(1, [*command, f"{stem}.{kind}"], f"{stem}.{kind}: ", cause)

    def test_outputs_are_checked_before_the_input_is_read(self):
        (self.folder / "folder").mkdir()
        for output, cause in [("absent/a", "No such file"), ("folder", "directory"), ("n" * 300, "too long")]:
            self.assert_refused(1, ["cook", "missing.ply", "-o", output], output, cause)
            self.assert_refused(1, ["render", "missing.ply", "-o", "a.png", "--stats", output], output, cause)

    def test_the_device_is_checked_before_the_input_is_read(self):
        render = ["render", "missing.ply", "-o", "a.png"]
        self.assert_refused(1, [*render, "--device", "99"], "device 99")
        self.assert_refused(1, [*render, "--size", "1000000x1"], "1000000x1")
        self.assert_refused(1, render, "driver", env={**os.environ, "VK_DRIVER_FILES": str(self.folder / "none.json")})

    def test_a_failed_cook_keeps_the_old_file(self):
        self.write("hills.ply", hills(60))
        self.write("old.scree", b"old")
        self.assert_refused(1, ["cook", "hills.ply", "-o", "old.scree"], "old.scree", preexec_fn=limit_files_to(1000))

    @unittest.skipIf(IS_SANITIZED, "AddressSanitizer cannot run under a cap")
    def test_a_model_that_does_not_fit_in_memory(self):
        self.write("hills.ply", hills(400))
        for mib in [37, 42]:
            arguments = ["cook", "hills.ply", "-o", "hills.scree", "--threads", "1"]
            self.assert_refused(1, arguments, "hills.ply", "memory", preexec_fn=partial(cap_memory, mib << 20))

    def test_a_failed_second_output_takes_the_first_along(self):
        self.write("old.png", b"old")
        arguments = ["render", "wall.ply", "--size", "64x64", "-o", "old.png", "--depth", "/dev/full"]
        self.assert_refused(1, arguments, "/dev/full", "No space")

    def test_results_that_cannot_be_printed(self):
        with open("/dev/full", "w") as full:
            self.assert_refused(1, ["info", "wall.ply"], "standard output", stdout=full)

    def test_an_output_is_written_through_a_link(self):
        self.write("real.png", b"old")
        (self.folder / "link.png").symlink_to("real.png")
        self.scree("render", "wall.ply", "--size", "8x8", "-o", "link.png")
        self.assertTrue((self.folder / "link.png").is_symlink())
        self.assertIn(b"PNG", self.files()["real.png"])

    def test_ctrl_c_while_writing_leaves_nothing(self):
        """The depths go to a pipe that they overfill, which holds the program after it has written the image."""
        before = self.files()
        arguments = [SCREE, "render", "wall.ply", "--size", "256x256", "-o", "a.png", "--depth", "/dev/stdout"]
        with subprocess.Popen(arguments, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            self.assertEqual(run.stdout.read(6), b"\x93NUMPY")
            self.assertEqual(len(self.files()), len(before) + 1)
            run.send_signal(signal.SIGINT)
            run.communicate()
        self.assertEqual(run.returncode, -signal.SIGINT)
        self.assertEqual(self.files(), before)

    def test_a_terminal_shows_progress(self):
        self.write("hills.ply", hills(60))
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.scree("cook", "hills.ply", "-o", "hills.scree", stderr=terminal)
        self.assertRegex(os.read(screen, 65536).decode(), r"cooking \[=* *\] +\d+%")


if __name__ == "__main__":
    unittest.main()
