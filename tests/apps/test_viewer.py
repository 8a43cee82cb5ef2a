"""The viewer in a real window, driven by real input events. What it shows is compared with what render draws."""

import base64
import json
import os
import shutil
import subprocess
import sys
import threading
import time
import unittest
from pathlib import Path

import numpy as np
from desktop import Desktop
from program import CORNERS, FACES, SCREE, ProgramTest, hills, read_png, thread_names, with_fault

SKIPPED = 77
PATIENCE_SECONDS = 90
LOOK = ["--samples", "2", "--shadows", "off", "--bloom", "off"]
# The wall fills 160x80 pixels in the middle, at 80 pixels to the unit.
FACING = ["--size", "320x320", "--eye", "1,0.5,2", "--target", "1,0.5,0", "--fov", "90"]


def sliding_wall():
    """A glTF file whose wall slides by one unit in 100 seconds."""
    corners = [CORNERS[i] for face in FACES for i in face]
    data = np.array([*np.ravel(corners), 0, 100, 0, 0, 0, 1, 0, 0], "<f4").tobytes()
    floats = {"bufferView": 0, "componentType": 5126}
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "animations": [{"channels": [channel], "samplers": [{"input": 1, "output": 2}]}],
            "accessors": [
                {**floats, "count": 6, "type": "VEC3", "min": [0, 0, 0], "max": [2, 1, 0]},
                {**floats, "byteOffset": 72, "count": 2, "type": "SCALAR", "min": [0], "max": [100]},
                {**floats, "byteOffset": 80, "count": 2, "type": "VEC3"},
            ],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
        }
    ).encode()


def vector(flags, name):
    return np.array(flags[flags.index(name) + 1].split(","), float)


class WithoutDisplay(ProgramTest):
    def test_one_line_says_so(self):
        self.assert_refused(1, ["view", "wall.ply"], "no display", "scree render")
        self.assert_refused(1, ["view", "wall.ply"], "does not answer", env={**os.environ, "DISPLAY": "nonsense"})


class InWindow(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.desktop = Desktop()
        cls.addClassCleanup(cls.desktop.close)

    def start(self, *arguments, environment=os.environ):
        self.viewer = subprocess.Popen(
            [SCREE, "view", *arguments, "--validate"],
            cwd=self.folder,
            env={**environment, "DISPLAY": self.desktop.name},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(self.viewer.communicate)
        self.addCleanup(self.viewer.kill)
        watchdog = threading.Timer(2 * PATIENCE_SECONDS, self.viewer.kill)  # ends any read of its output
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.window = self.wait_for_title("Scree")
        self.desktop.xdotool("windowmove", self.window, 0, 0, "mousemove", 10, 10)

    def view(self, file, *arguments, **options):
        self.start(file, *LOOK, *arguments, **options)
        self.wait_for_title(f"^{file} - Scree$")
        self.press("t", "t")  # hides the figures

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            if self.viewer.poll() is not None:
                self.fail(self.viewer.stderr.read())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        return result

    def wait_for_title(self, pattern):
        return int(self.wait_until(lambda: self.desktop.xdotool("search", "--onlyvisible", "--name", pattern)))

    def finish(self):
        """Gives what it said, but for its remark on software drawing."""
        said = self.viewer.communicate(timeout=PATIENCE_SECONDS)[1]
        self.assertEqual(self.viewer.returncode, 0, said)
        return [line for line in said.splitlines() if "drawing in software" not in line]

    def press(self, *keys):
        self.desktop.xdotool("key", *keys)

    def camera(self):
        self.press("c")
        return self.viewer.stdout.readline().split()

    def pick(self, x, y):
        self.desktop.xdotool("mousemove", x, y, "click", 1)
        what, point = self.viewer.stdout.readline().split(" at ")
        return what, np.array(point.split(","), float)

    def drag(self, button, start, end):
        self.desktop.xdotool("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def expect_image(self, file, *flags):
        """Waits until the window's upper part, which has no notes, is what render draws with these flags."""
        self.scree("render", file, "-o", "expected.png", *LOOK, *flags)
        expected = read_png(self.folder / "expected.png").astype(int)
        upper = expected[: len(expected) * 2 // 3]
        rows, columns = upper.shape[:2]
        self.wait_until(lambda: (abs(self.desktop.pixels()[:rows, :columns] - upper) > 2).mean() < 2e-4)
        return expected

    def cpu_ticks(self):
        fields = Path(f"/proc/{self.viewer.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    def is_asleep(self):
        before = self.cpu_ticks()
        time.sleep(0.5)
        return self.cpu_ticks() == before

    def test_gestures_keep_hold_of_what_is_under_the_cursor(self):
        self.view("wall.ply", *FACING, "--face-ids")
        self.assertEqual(self.pick(90, 130)[0], "instance 0, triangle 1")
        what, point = self.pick(200, 180)
        self.assertEqual(what, "instance 0, triangle 0")
        np.testing.assert_allclose(point, [1 + 40.5 / 80, 0.5 - 20.5 / 80, 0], atol=1e-4)

        self.desktop.xdotool("click", "--repeat", 2, "--delay", 1, 4)
        self.assertAlmostEqual(vector(self.camera(), "--eye")[2], 2 / 1.25**2, places=4)
        np.testing.assert_allclose(self.pick(200, 180)[1], point, atol=1e-4)

        self.drag(2, (200, 180), (150, 140))
        np.testing.assert_allclose(self.pick(150, 140)[1], point, atol=1e-4)

        self.drag(1, (150, 140), (190, 160))  # to the right and down, so we see it from the left and above
        np.testing.assert_allclose(self.pick(150, 140)[1], point, atol=1e-4)
        orbited = self.camera()
        view = vector(orbited, "--target") - vector(orbited, "--eye")
        self.assertTrue(view[0] > 0.1 and view[1] < -0.1, orbited)
        self.expect_image("wall.ply", *orbited)

        self.drag(3, (150, 140), (110, 140))
        turned = self.camera()
        np.testing.assert_allclose(vector(turned, "--eye"), vector(orbited, "--eye"), atol=1e-6)
        self.assertLess(vector(turned, "--target")[0], vector(orbited, "--target")[0] - 0.1)

        self.press("r")
        self.desktop.xdotool("keydown", "s")
        self.wait_until(lambda: vector(self.camera(), "--eye")[2] > 2.1)
        self.desktop.xdotool("keyup", "s")
        np.testing.assert_allclose(vector(self.camera(), "--eye")[:2], [1, 0.5], atol=1e-6)

        self.press("f")
        self.expect_image("wall.ply", "--size", "320x320", "--fov", "90")
        self.press("u")
        self.expect_image("wall.ply", "--size", "320x320", "--fov", "90", "--up", "0,0,1")
        self.press("Escape")
        self.assertEqual(self.finish(), [])

    def test_keys_and_the_life_of_the_window(self):
        self.write("hills.ply", hills(40))
        self.view("hills.ply", "--size", "200x150", "--buffers", "2", "--vsync", "off")
        self.press("5", "plus", "plus", "o", "v")
        self.expect_image("hills.ply", "--size", "200x150", "--show", "triangles", "--error", "4")

        self.desktop.xdotool("windowsize", self.window, 301, 211)
        self.press("3", "b", "g")
        self.wait_until(lambda: "301x211" in self.camera())
        flags = [*self.camera(), "--show", "normals", "--path", "cpu"]
        self.expect_image("hills.ply", *flags)
        self.desktop.xdotool("windowunmap", "--sync", self.window, "windowmap", "--sync", self.window)
        self.desktop.xdotool("windowmove", self.window, 0, 0, "windowfocus", self.window)
        expected = self.expect_image("hills.ply", *flags)
        self.wait_until(self.is_asleep)

        self.write("scree-001.png", b"an older one")
        self.press("h", "p")
        self.assertEqual(self.viewer.stdout.readline(), "wrote scree-002.png\n")
        self.assertLess((abs(read_png(self.folder / "scree-002.png") - expected) > 2).mean(), 2e-4)
        self.wait_until(lambda: (self.desktop.pixels()[:100, :200] == 240).all(axis=2).sum() > 500)  # the help
        self.press("Escape", "Escape")
        self.assertEqual(self.finish(), [])

    def test_frozen_culling_leaves_out_what_it_could_not_see(self):
        self.view("wall.ply", *FACING, "--background", "0,0,0")
        self.drag(3, (10, 160), (310, 160))
        self.press("x", "r")
        self.camera()
        self.wait_until(self.is_asleep)
        self.assertFalse(self.desktop.pixels()[160, 160].any())
        self.press("x")
        self.wait_until(lambda: self.desktop.pixels()[160, 160].all())

    def test_dropping_files_and_playing(self):
        self.write("sliding wall.gltf", sliding_wall())
        self.write("broken.ply", b"not a model")
        self.view("wall.ply", *FACING)
        self.desktop.drop(self.window, self.folder / "sliding wall.gltf")
        self.wait_for_title("^sliding wall.gltf - Scree$")
        self.press("space")
        self.wait_until(lambda: "--time" in self.camera())
        self.press("space")
        paused = self.camera()
        self.desktop.drop(self.window, self.folder / "broken.ply")
        self.wait_until(lambda: "broken.ply" in self.viewer.stderr.readline())
        self.assertEqual(self.camera(), paused)
        self.expect_image("sliding wall.gltf", *paused)
        self.desktop.click_close_button(self.window)
        self.assertEqual(self.finish(), [])

    def test_several_files_are_one_scene(self):
        self.write("sliding wall.gltf", sliding_wall())
        self.start("wall.ply", "sliding wall.gltf", *LOOK, *FACING, "--path=cpu")
        self.wait_for_title("^wall.ply and 1 more - Scree$")
        self.press("space")
        self.wait_until(lambda: "--time" in self.camera())

    def test_threads_are_bounded_but_leave_a_worker(self):
        counts = {}
        for threads in (1, 2, 5):
            self.view("wall.ply", *FACING, "--path=cpu", f"--threads={threads}")
            self.assertEqual(self.pick(160, 160)[0], "instance 0")
            counts[threads] = list(thread_names(self.viewer.pid).values()).count("scree-view")
            self.press("Escape")
            self.assertEqual(self.finish(), [])
        self.assertEqual([counts[1], counts[5]], [counts[2], counts[2] + 3])

    def test_a_screenshot_waits_for_the_pipelines_of_its_image(self):
        self.view("wall.ply", *FACING, "--path=cpu", "--samples=1")
        self.press("3", "p")
        self.assertEqual(self.viewer.stdout.readline(), "wrote scree-001.png\n")
        self.press("2", "p", "Escape")
        self.assertEqual(self.finish(), [])
        for name, show in [("scree-001.png", "normals"), ("scree-002.png", "albedo")]:
            self.scree(
                "render", "wall.ply", "-o=expected.png", *LOOK, *FACING, "--path=cpu", "--samples=1", f"--show={show}"
            )
            expected = read_png(self.folder / "expected.png").astype(int)
            self.assertLess((abs(read_png(self.folder / name) - expected) > 2).mean(), 2e-4, show)

    def test_a_lost_device_keeps_the_view(self):
        trigger = self.folder / "lose"
        environment = {**with_fault("lose Present 1"), "SCREE_FAULT_TRIGGER": trigger}
        self.view("wall.ply", *FACING, "--path=cpu", environment=environment)
        self.drag(1, (150, 140), (190, 160))
        flags = self.camera()
        trigger.touch()
        self.press("3")
        self.wait_until(lambda: "was lost" in self.viewer.stderr.readline())
        self.assertEqual(self.camera(), flags)
        self.expect_image("wall.ply", *flags, "--show=normals", "--path=cpu")
        self.assertEqual(self.pick(150, 140)[0], "instance 0")
        self.press("Escape")
        self.assertEqual(self.finish(), [])

    def test_a_frame_without_memory_does_not_end_it(self):
        trigger = self.folder / "starve"
        # A pipeline that fails on a worker is tried again by the frame, so more must fail than the key asks for.
        environment = {**with_fault("memory Pipelines 1,2,3,4,5,6"), "SCREE_FAULT_TRIGGER": trigger}
        self.view("wall.ply", *FACING, "--path=cpu", environment=environment)
        self.pick(160, 160)  # which waits for the prewarmed pipelines
        trigger.touch()
        self.press("3")
        self.wait_until(lambda: "out of GPU memory" in self.viewer.stderr.readline())
        for _ in range(6):  # each try uses up a failure
            self.press("3")
            self.camera()
        self.expect_image("wall.ply", *FACING, "--show=normals", "--path=cpu")
        self.press("Escape")
        self.assertEqual([line for line in self.finish() if "out of GPU memory" not in line], [])

    def test_a_device_that_is_always_lost_ends_it(self):
        environment = {**with_fault("lose Acquire 1-"), "DISPLAY": self.desktop.name}
        said = self.scree("view", "wall.ply", "--size=64x64", "--path=cpu", status=1, env=environment).stderr
        self.assertEqual(said.count("opening it again"), 3)
        self.assertIn("again and again", said.splitlines()[-1])

    def test_closing_cancels_cooking(self):
        self.start("demo", "--size", "320x200")
        self.wait_until(lambda: (self.desktop.pixels()[:200, :320] == 240).all(axis=2).any())  # the progress
        self.desktop.click_close_button(self.window)
        self.assertEqual(self.finish(), [])  # or it would have counted the demo's triangles

    def test_a_bad_first_file_ends_it(self):
        self.assert_refused(1, ["view", "absent.ply"], "absent.ply", env={**os.environ, "DISPLAY": self.desktop.name})


if __name__ == "__main__":
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("Xvfb or xdotool is not installed")
        sys.exit(SKIPPED)
    unittest.main()
