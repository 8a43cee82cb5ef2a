"""scree render at default settings, on full-size models of the kinds that level of detail and quantization get wrong.

The right pixel counts are a ray caster's. tests/render/test_fidelity.c tries random scenes of the same kinds.
"""

import json
import unittest

import numpy as np
from meshes import arc, ball, floor, gltf, grille, hills, join, ply_of_doubles
from program import ProgramTest, read_png

WIDTH, HEIGHT = 640, 480
GREY, RED = (0.6, 0.6, 0.6), (1.0, 0.0, 0.0)
ORIGIN = (0, 0, 0)
OVER_THE_HILLS = (20, 420, 130)


def cast_rays(mesh, eye, target, rows, columns):
    """Depths along the view axis through these pixels' centres, or infinity. It tries every triangle."""
    forward = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
    right = np.cross(forward, (0, 1, 0)) / np.hypot(forward[0], forward[2])
    aside = np.outer(columns + 0.5 - WIDTH / 2, right) + np.outer(rows + 0.5 - HEIGHT / 2, np.cross(forward, right))
    a, b, c = (mesh[0] - eye)[mesh[1].T]
    sides = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)])
    volumes = (a * sides[0]).sum(axis=1)
    depths = []
    for direction in forward + aside * np.tan(np.pi / 6) / (HEIGHT / 2):
        weights = sides @ direction
        hit = (weights * volumes > 0).all(axis=0)
        depths.append((volumes[hit] / weights[:, hit].sum(axis=0)).min(initial=np.inf))
    return np.array(depths)


def count_holes(depth, full_depth):
    """Background where the source's triangles cover every pixel within two."""
    inside = np.lib.stride_tricks.sliding_window_view(full_depth > 0, (5, 5)).all(axis=(2, 3))
    return np.count_nonzero(inside & (depth[2:-2, 2:-2] == 0))


class Fidelity(ProgramTest):
    def draw(self, name, eye, target=ORIGIN, *options):
        """Keeps the depths, the number of red pixels and the number of triangles drawn."""
        view = [f"--eye={','.join(map(str, eye))}", f"--target={','.join(map(str, target))}"]
        outputs = ["-o", "o.png", "--depth=d.npy", "--stats=s.json"]
        self.scree(
            "render", name, f"--size={WIDTH}x{HEIGHT}", "--samples=1", "--show=albedo", *view, *outputs, *options
        )
        rgb = read_png(self.folder / "o.png").astype(int)
        self.red = np.count_nonzero(rgb[..., 0] > rgb[..., 1] + 100)
        self.depth = np.load(self.folder / "d.npy")
        self.triangles = json.loads((self.folder / "s.json").read_text())["triangles_drawn"]

    def assert_right_depths(self, mesh, eye, target=ORIGIN):
        """Within 0.5% of a ray caster's, at 99% of a lattice of pixels that the mesh covers."""
        rows, columns = np.mgrid[8:HEIGHT:16, 8:WIDTH:16].reshape(2, -1)
        right = cast_rays(mesh, eye, target, rows, columns)
        covered = np.isfinite(right)
        self.assertGreater(np.count_nonzero(covered), 100)
        errors = np.abs(self.depth[rows, columns][covered] / right[covered] - 1)
        self.assertGreaterEqual(np.mean(errors <= 0.005), 0.99)

    def assert_recedes_cheaply(self, name, source_triangles):
        self.draw(name, (0, 0, 5))
        near = self.triangles
        self.assertLessEqual(near, source_triangles / 2)
        self.draw(name, (0, 0, 20))
        self.assertLess(self.triangles, near)

    def test_tiles_have_no_holes(self):
        starts = range(-200, 200, 100)
        self.write("m.gltf", gltf(*([(hills(128, 100, x, z), GREY)] for x in starts for z in starts)))
        self.draw("m.gltf", OVER_THE_HILLS, ORIGIN, "--error=0")
        full_depth = self.depth
        self.draw("m.gltf", OVER_THE_HILLS)
        self.assertEqual(count_holes(self.depth, full_depth), 0)

    def test_faces_stored_both_ways_draw_as_one(self):
        positions, triangles = hills(300, 400, -200, -200)
        self.write("one.ply", ply_of_doubles((positions, triangles)))
        self.write("both.ply", ply_of_doubles((positions, np.vstack([triangles, triangles[:, ::-1]]))))
        self.draw("one.ply", OVER_THE_HILLS)
        one_depth, one_triangles = self.depth, self.triangles
        self.draw("both.ply", OVER_THE_HILLS)
        self.assertEqual(count_holes(self.depth, one_depth), 0)
        self.assertLessEqual(self.triangles, 1.25 * one_triangles)

    def test_back_to_back_faces_show_the_material_in_front(self):
        positions, triangles = ball(12, 1)
        lines = ["mtllib m.mtl", *(f"v {x:f} {y:f} {z:f}" for x, y, z in positions)]
        for material, faces in ("inside", triangles[:, ::-1]), ("outside", triangles):
            lines += [f"usemtl {material}", *(f"f {a} {b} {c}" for a, b, c in faces + 1)]
        self.write("m.obj", "\n".join(lines).encode())
        self.write("m.mtl", b"newmtl outside\nKd 1 0 0\nnewmtl inside\nKd 0 0 1\n")
        self.draw("m.obj", (0, 0, 3))
        self.assertEqual(self.red, np.count_nonzero(self.depth))
        self.assertAlmostEqual(self.red, 66712, delta=667)

    def test_a_label_stays_on_its_drum(self):
        drum, label = arc(0.5, np.pi, 1, 256, 32), arc(0.5005, 0.6, 0.4, 48, 8)
        self.write("m.gltf", gltf([(drum, GREY)], [(label, RED)]))
        self.draw("m.gltf", (0, 0.2, 2))
        self.assertAlmostEqual(self.red, 15816, delta=316)
        self.assert_recedes_cheaply("m.gltf", len(drum[1]) + len(label[1]))

    def test_a_lining_stays_inside_its_ball(self):
        shell, (positions, triangles) = ball(100, 0.5), ball(90, 0.499)
        self.write("m.gltf", gltf([(shell, GREY), ((positions[:, [1, 2, 0]], triangles), RED)]))
        self.draw("m.gltf", (1.5, 1, 5))
        self.assertEqual(self.red, 0)
        self.assert_recedes_cheaply("m.gltf", len(shell[1]) + len(triangles))

    def test_markings_stay_on_a_large_floor(self):
        marks = join(*(floor(1, 1, 0.001, x, z) for x in range(-3, 4, 2) for z in range(-3, 4, 2)))
        self.write("m.gltf", gltf([(floor(550, 100, 0), GREY), (marks, RED)]))
        self.draw("m.gltf", (0, 6, 7))
        self.assertAlmostEqual(self.red, 26300, delta=526)

    def test_a_small_part_keeps_its_shape_in_a_huge_mesh(self):
        part, eye = ball(40, 0.05, 0.2), (0, -0.03, 0.15)
        self.write("m.ply", ply_of_doubles(join(floor(550, 2000, -5), part)))
        self.draw("m.ply", eye, ORIGIN, "--error=0")
        self.assert_right_depths(part, eye)

    def test_a_stray_vertex_harms_nothing_else(self):
        positions, triangles = hills(200, 10)
        positions += (500000, 100, 5400000)
        positions[0] = 0
        eye, target = (500005, 110, 5400012), (500005, 98, 5400005)
        self.write("m.ply", ply_of_doubles((positions, triangles)))
        self.draw("m.ply", eye, target, "--error=0")
        self.assert_right_depths((positions, triangles[1:]), eye, target)

    def test_wide_ground_does_not_push_the_near_plane_out(self):
        rock, eye = ball(40, 0.5, 0.2), (0, 0.1, 2)
        self.write("m.gltf", gltf([(rock, GREY)], [(floor(1, 4e5, -0.7), GREY)]))
        self.draw("m.gltf", eye, ORIGIN, "--error=0")
        self.assert_right_depths(rock, eye)

    def test_a_grille_keeps_its_coverage(self):
        self.write("m.ply", ply_of_doubles(grille(400)))
        self.draw("m.ply", (2, 1, 12))
        self.assertAlmostEqual(np.count_nonzero(self.depth), 8020, delta=0.15 * 8020)


if __name__ == "__main__":
    unittest.main()
