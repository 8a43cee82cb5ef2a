"""Every camera model against an independent ray caster, along OpenCV's and COLMAP's own rays.

With `-s`, it prints each agreement.
"""

import json
import shutil
import struct
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
import scree
from lens_rays import OPENCV_FISHEYE_MODELS, OPENCV_MODELS, Lens, camera_rays, inverted_rays, opencv_rays
from ray_caster import CHUNK, RayCaster

PROGRAM = Path(scree.__file__).parent / "_native/bin/scree"

# Those named after a data set are calibrations of its cameras. The rest are made up, most with strong distortion.
# fmt: off
LENSES = {
    "simple_pinhole": Lens("SIMPLE_PINHOLE", (640, 480), (400, 400), (300, 255)),
    "pinhole": Lens("PINHOLE", (640, 480), (350, 290), (371.3, 201.8)),
    "simple_radial": Lens("SIMPLE_RADIAL", (640, 480), (420, 420), (333, 229), (0.15,)),
    "simple_radial_faint": Lens("SIMPLE_RADIAL", (640, 480), (420, 420), (320, 240), (0.0001,)),
    "radial_folding": Lens("RADIAL", (640, 480), (400, 400), (310, 250), (-0.3, 0.02)),
    "euroc": Lens("OPENCV", (752, 480), (458.654, 457.296), (367.715, 248.875),
                  (-0.28340811, 0.07395907, 0.00019359, 1.76187114e-05)),
    "opencv_tangential": Lens("OPENCV", (640, 480), (380, 330), (290, 270), (-0.1, 0.05, 0.02, -0.015)),
    "rational": Lens("FULL_OPENCV", (640, 576), (504, 498), (325, 335), (5.2, 3.3, 0.002, -0.003, 0.17, 5.5, 5.0, 0.9)),
    "fov": Lens("FOV", (640, 480), (280, 300), (315, 245), (0.93,)),
    "simple_division": Lens("SIMPLE_DIVISION", (640, 480), (400, 400), (330, 235), (0.12,)),
    "division": Lens("DIVISION", (640, 480), (330, 350), (305, 251), (-0.35,)),
    "simple_fisheye_360": Lens("SIMPLE_FISHEYE", (600, 600), (100, 100), (303, 296)),
    "fisheye": Lens("FISHEYE", (640, 480), (170, 190), (340, 221)),
    "simple_radial_fisheye_folding": Lens("SIMPLE_RADIAL_FISHEYE", (640, 480), (220, 220), (318, 244), (-0.08,)),
    "radial_fisheye": Lens("RADIAL_FISHEYE", (640, 480), (200, 200), (325, 232), (0.04, -0.003)),
    "scannetpp": Lens("OPENCV_FISHEYE", (1752, 1168), (790.85, 794.94), (870.79, 583.85),
                      (-0.0313, -0.00367, -0.00241, -7.64e-07)),
    "tum_vi": Lens("OPENCV_FISHEYE", (512, 512), (190.97848, 190.97331), (255.43171, 257.39744),
                   (0.0034823894, 0.00071503485, -0.0020532361, 0.00020293674)),
    "action_camera": Lens("OPENCV_FISHEYE", (1920, 1080), (870, 868), (955, 547), (0.05, 0.03, -0.02, 0.004)),
    "eth3d": Lens("THIN_PRISM_FISHEYE", (6048, 4032), (3408.35, 3408.8), (3033.92, 2019.32),
                  (0.21167, 0.20864, 0.00053, -0.00015, -0.16568, 0.4075, 0.00048, 0.00028)),
    "thin_prism_wide": Lens("THIN_PRISM_FISHEYE", (640, 480), (200, 215), (312, 247),
                            (0.02, -0.004, 0.004, -0.006, 0.0005, -0.00002, 0.007, -0.005)),
    "aria_like": Lens("RAD_TAN_THIN_PRISM_FISHEYE", (1408, 1408), (610, 610), (716, 703),
                      (0.406, -0.49, 0.175, 1.133, -1.702, 0.651, 6e-4, 2e-5, -1.5e-5, 2.6e-4, -6e-4, 4e-5)),
    "rad_tan_wide": Lens("RAD_TAN_THIN_PRISM_FISHEYE", (640, 480), (205, 195), (327, 236),
                         (0.03, -0.01, 0.002, -3e-4, 4e-5, -1e-6, 0.005, -0.003, 0.006, -0.001, -0.004, 0.002)),
    "euroc_eucm": Lens("EUCM", (752, 480), (460.7648, 459.4051), (366.3937, 249.835), (0.5903366, 1.1274682)),
    "eucm_wide": Lens("EUCM", (512, 512), (160, 165), (251, 260), (0.63, 1.04)),
    "equirectangular": Lens("EQUIRECTANGULAR", (2048, 1024)),
    "equirectangular_stretched": Lens("EQUIRECTANGULAR", (601, 599)),
    "orthographic": Lens("ORTHOGRAPHIC", (640, 480), (300, 340), (290, 261)),
}
# fmt: on
COLMAP_3_8 = [
    name
    for name, lens in LENSES.items()
    if lens.model
    in (OPENCV_MODELS | OPENCV_FISHEYE_MODELS | {"FOV", "THIN_PRISM_FISHEYE"}) - {"SIMPLE_FISHEYE", "FISHEYE"}
]


def small(lens, pixels=24000):
    scale = np.sqrt(pixels / np.prod(lens.size))
    return lens.resized(tuple(round(side * scale) for side in lens.size))


def pose(eye, rotation_vector):
    matrix = np.eye(4)
    matrix[:3, :3] = cv2.Rodrigues(np.array(rotation_vector, float))[0]
    matrix[:3, 3] = -matrix[:3, :3] @ eye
    return matrix


# The first has a ball ahead, behind, on each side and at each pole. The second is turned, and 3 cm from a wall.
POSES = np.array([pose((0.02, -0.01, 0.03), (0, 0, 0)), pose((2.97, 0.7, -1.1), (0.3, 0.9, -0.4))])


def ball(center, radius, rows=48):
    """A bumpy one, whose triangles are smaller than the tests' pixels. Each run of CHUNK is a patch."""
    latitude, longitude = np.meshgrid(np.linspace(0.02, 3.12, rows + 1), np.linspace(0, 6.28, 2 * rows + 1))
    bumps = radius * (1 + 0.1 * np.sin(5 * latitude) * np.cos(4 * longitude))
    ways = np.sin(latitude) * np.cos(longitude), np.cos(latitude), np.sin(latitude) * np.sin(longitude)
    grid = center + bumps[..., None] * np.stack(ways, axis=-1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    cells = np.stack([a, b, c, a, c, d], axis=2).reshape(2 * rows // 8, 8, rows // 4, 4, 6, 3)
    return cells.swapaxes(1, 2).reshape(-1, 3, 3)


def room():
    """(T, 3, 3): ten huge triangles of a box that has no wall at -x, long splinters, and six balls."""
    box = np.array([(x, y, z) for x in (-4, 3) for y in (-2.5, 2) for z in (-3.5, 4)], float)
    walls = [(4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)]
    halves = [box[list(corners)] for a, b, c, d in walls for corners in ((a, b, c), (a, c, d))]
    random = np.random.default_rng(16)
    splinters = random.uniform(-3, 3, (CHUNK - len(halves), 3, 3))
    splinters[:, 2] = splinters[:, 1] + random.normal(0, 0.1, (len(splinters), 3))
    balls = [ball(1.3 * side * axis + 0.05, 0.25) for axis in np.eye(3) for side in (1, -1)]
    return np.concatenate([halves, splinters, *balls]).astype(np.float32)


@pytest.fixture(scope="module")
def caster():
    return RayCaster(room())


@pytest.fixture(scope="module")
def mesh():
    positions, triangles = np.unique(room().reshape(-1, 3), axis=0, return_inverse=True)
    return positions, triangles.reshape(-1, 3)


@pytest.fixture(scope="module")
def room_renderer(mesh):
    with scree.Renderer(scree.Scene(scree.Mesh(*mesh))) as renderer:
        yield renderer


def cameras_of(lens, poses=POSES):
    return scree.Cameras(poses, lens.matrix, lens.size, lens.model, lens.distortion or None)


class Truth:
    """What the ray caster sees through a lens from each of `poses`, at every `step`th pixel."""

    def __init__(self, caster, lens, poses=POSES, step=1):
        origins, directions = camera_rays(lens, lens.pixels(step))
        origins = np.stack([(np.broadcast_to(origins, directions.shape) - m[:3, 3]) @ m[:3, :3] for m in poses])
        ways = np.stack([directions @ m[:3, :3] for m in poses])
        self.step = step
        self.triangle, self.range = caster.cast(origins, ways)
        self.z = np.where(self.triangle < 0, 0, self.range * directions[..., 2])
        self.depth = self.range if lens.measures_range else self.z
        self.point = origins + self.range[..., None] * ways

    def sampled(self, images):
        return np.asarray(images)[:, :: self.step, :: self.step]

    def assert_agrees(self, label, triangle, depth, expected_depth=None):
        """In each image, among the pixels where either sees something."""
        triangle, depth = self.sampled(triangle), self.sampled(depth)
        expected_depth = self.depth if expected_depth is None else expected_depth
        tolerance = np.maximum(1e-3 * np.abs(expected_depth), 1e-6 * self.range)  # z is 0 at right angles to the axis
        right = (triangle == self.triangle) & (np.abs(depth - expected_depth) <= tolerance)
        covered = (triangle >= 0) | (self.triangle >= 0)
        shares = (right & covered).sum(axis=(1, 2)) / covered.sum(axis=(1, 2))
        print(f"\n{label}: {100 * shares.min():.3f}% of {covered.sum()} pixels agree")
        assert covered.mean() > 0.25
        assert shares.min() >= 0.99
        assert not depth[triangle < 0].any()


def render_and_compare(renderer, cameras, truth, label):
    images = renderer.render(cameras, ("triangle", "depth"))
    truth.assert_agrees(label, images.triangle, images.depth)


@pytest.mark.parametrize("name", LENSES)
def test_triangles_depths_and_barycentrics_are_the_ray_casters(name, room_renderer, caster):
    lens = small(LENSES[name])
    truth = Truth(caster, lens)
    images = room_renderer.render(cameras_of(lens), ("triangle", "depth", "barycentric"))
    truth.assert_agrees(name, images.triangle, images.depth)

    # The balls are few of the pixels, but rays that are a twentieth of a pixel off change many of their triangles.
    triangle, on_balls = np.asarray(images.triangle), truth.triangle >= CHUNK
    assert on_balls.sum() > 100
    assert (triangle == truth.triangle)[on_balls].mean() > 0.97

    same = (triangle == truth.triangle) & (triangle >= 0)
    points = np.einsum("pc,pcx->px", np.asarray(images.barycentric)[same], caster.corners[triangle[same]])
    errors = np.linalg.norm(points - truth.point[same], axis=-1) / truth.range[same]
    assert np.quantile(errors, 0.999) < 1e-3
    assert not np.asarray(images.barycentric)[triangle < 0].any()


@pytest.mark.parametrize("name", ["scannetpp", "equirectangular"])
def test_at_the_photographs_size(name, room_renderer, caster):
    lens = LENSES[name]
    render_and_compare(room_renderer, cameras_of(lens, POSES[:1]), Truth(caster, lens, POSES[:1], step=7), name)


@pytest.mark.parametrize("name", ["euroc", "tum_vi", "equirectangular"])
def test_depth_along_the_axis_or_the_ray(name, room_renderer, caster):
    lens = small(LENSES[name], 6000)
    truth = Truth(caster, lens)
    assert (truth.z < 0).any() == lens.measures_range
    for along, expected in ("axis", truth.z), ("ray", truth.range):
        images = room_renderer.render(cameras_of(lens), ("triangle", "depth"), depth_along=along)
        truth.assert_agrees(f"{name} along the {along}", images.triangle, images.depth, expected)


def test_one_batch_mixes_lenses(room_renderer, caster):
    lenses = [
        LENSES[name].resized((97, 61)) for name in ("tum_vi", "pinhole", "equirectangular", "orthographic", "fov")
    ]
    cameras = sum(map(cameras_of, lenses[1:]), cameras_of(lenses[0]))
    images = room_renderer.render(cameras, ("triangle", "depth"))
    triangles, depths = (np.split(np.asarray(array), len(lenses)) for array in (images.triangle, images.depth))
    for lens, triangle, depth in zip(lenses, triangles, depths, strict=True):
        Truth(caster, lens).assert_agrees(f"{lens.model} in a mixed batch", triangle, depth)


# ---- The reference itself ----


@pytest.mark.parametrize(
    "name", [n for n, lens in LENSES.items() if lens.model in OPENCV_MODELS | OPENCV_FISHEYE_MODELS]
)
def test_inverted_rays_are_opencvs(name):
    lens = small(LENSES[name], 2000)
    inverted, opencv = inverted_rays(lens, lens.pixels()), opencv_rays(lens, lens.pixels())
    known, ahead = ~np.isnan(opencv[..., 0]), inverted[..., 2] > 0.05
    assert known[ahead].mean() > 0.95
    np.testing.assert_allclose(inverted[known & ahead], opencv[known & ahead], atol=1e-5)


# ---- Files ----


def write_colmap_text(folder, lenses, matrix, observations=None):
    """One image for each lens, with that name. `observations` holds pixels and their points, and needs two images of
    each, as COLMAP drops a point that only one sees."""
    rotation = cv2.Rodrigues(matrix[:3, :3])[0].ravel()
    angle = np.linalg.norm(rotation)
    placement = " ".join(map(str, [np.cos(angle / 2), *rotation * np.sinc(angle / 2 / np.pi) / 2, *matrix[:3, 3]]))
    cameras, images, points = [], [], []
    for i, (name, lens) in enumerate(lenses.items()):
        cameras.append(" ".join(map(str, [i + 1, lens.model, *lens.size, *lens.parameters])))
        seen = []
        for j, (pixel, point) in enumerate(observations[name] if observations else []):
            points.append(f"{len(points) + 1} {' '.join(map(str, point))} 0 0 0 0 {2 * i + 1} {j} {2 * i + 2} {j}")
            seen.append(f"{pixel[0]} {pixel[1]} {len(points)}")
        for j, suffix in enumerate([".jpg", "_again.jpg"] if observations else [".jpg"]):
            images += [f"{2 * i + 1 + j} {placement} {i + 1} {name}{suffix}", " ".join(seen)]
    folder.mkdir()
    for name, lines in ("cameras", cameras), ("images", images), ("points3D", points):
        (folder / f"{name}.txt").write_text("".join(line + "\n" for line in lines))
    return folder


def colmap(command, source, target, *options):
    if not shutil.which("colmap"):
        pytest.skip("COLMAP's program is not installed")
    target.mkdir()
    arguments = ["colmap", command, "--input_path", source, "--output_path", target, *options]
    subprocess.run(arguments, check=True, capture_output=True)
    return target


def test_colmap_projects_the_rays_back_to_their_pixels(tmp_path):
    lenses, observations = {name: LENSES[name] for name in COLMAP_3_8}, {}
    for name, lens in lenses.items():
        pixels = lens.pixels(lens.size[0] // 12)
        rays = inverted_rays(lens, pixels)
        ahead = rays[..., 2] > 0.01
        points = (2 * rays[ahead] - POSES[1][:3, 3]) @ POSES[1][:3, :3]
        # One more is a hundredth of a pixel off, and must go.
        observations[name] = [*zip(pixels[ahead], points, strict=True), (pixels[ahead][0] + 0.01, points[0])]
    text = write_colmap_text(tmp_path / "text", lenses, POSES[1], observations)
    kept = colmap("point_filtering", text, tmp_path / "kept", "--max_reproj_error=0.001", "--min_tri_angle=0")
    (count,) = struct.unpack_from("<Q", (kept / "points3D.bin").read_bytes())
    assert count == sum(len(seen) - 1 for seen in observations.values())


def write_ply(path, positions, triangles):
    faces = np.zeros(len(triangles), "u1,3<i4")
    faces["f0"], faces["f1"] = 3, triangles
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(positions)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    path.write_bytes(header.encode() + positions.astype("<f4").tobytes() + faces.tobytes())


def test_a_binary_model_that_colmap_wrote(tmp_path, room_renderer, caster, mesh):
    size, lenses = (112, 80), {name: LENSES[name] for name in COLMAP_3_8}
    text = write_colmap_text(tmp_path / "text", lenses, POSES[1])
    binary = colmap("model_converter", text, tmp_path / "binary", "--output_type=BIN")

    write_ply(tmp_path / "room.ply", *mesh)
    options = ["--cameras", binary, "--size={}x{}".format(*size), "-o=color", "--depth=depth", "--ids=ids"]
    subprocess.run([PROGRAM, "render", "room.ply", *options], cwd=tmp_path, check=True)
    cameras = scree.Cameras.load(binary, size=size)
    assert cameras.names == [f"{name}.jpg" for name in sorted(lenses)]

    for name, camera in zip(sorted(lenses), cameras, strict=True):
        truth = Truth(caster, lenses[name].resized(size), POSES[1:])
        render_and_compare(room_renderer, camera, truth, f"{name} from COLMAP, in Python")
        ids, depth = (np.load(tmp_path / folder / f"{name}.npy")[None] for folder in ("ids", "depth"))
        truth.assert_agrees(f"{name} from COLMAP, in the program", ids[..., 1].astype(np.int32), depth)


def test_newer_colmap_models_as_text_and_binary(tmp_path):
    """Their ids are those of COLMAP's CameraModelId."""
    ids = {"aria_like": 11, "simple_division": 12, "division": 13, "simple_fisheye_360": 14, "fisheye": 15}
    ids |= {"euroc_eucm": 16, "equirectangular": 17}
    lenses = {name: LENSES[name] for name in sorted(ids)}
    folder = write_colmap_text(tmp_path / "model", lenses, np.eye(4))
    camera_bytes = image_bytes = struct.pack("<Q", len(lenses))
    for i, (name, lens) in enumerate(lenses.items()):
        camera_bytes += struct.pack(f"<IiQQ{len(lens.parameters)}d", i, ids[name], *lens.size, *lens.parameters)
        image_bytes += struct.pack("<I7dI", i, 1, 0, 0, 0, 0, 0, 0, i) + name.encode() + bytes(9)
    (folder / "cameras.bin").write_bytes(camera_bytes)
    (folder / "images.bin").write_bytes(image_bytes)
    for file in "images.txt", "images.bin":
        for camera, lens in zip(scree.Cameras.load(folder / file), lenses.values(), strict=True):
            expected = cameras_of(lens, np.eye(4))
            assert (camera.models, camera.size) == (expected.models, expected.size)
            np.testing.assert_array_equal(camera.intrinsics, expected.intrinsics)
            np.testing.assert_array_equal(camera.distortion, expected.distortion)


def keys(lens, names="", **others):
    pinhole = dict(zip(["w", "h", "fl_x", "fl_y", "cx", "cy"], [*lens.size, *lens.focal, *lens.center], strict=True))
    return pinhole | dict(zip(names.split(), lens.distortion, strict=False)) | others


TRANSFORMS = {
    "scannetpp": lambda lens: keys(lens, "k1 k2 k3 k4", camera_model="OPENCV_FISHEYE"),
    "tum_vi": lambda lens: keys(lens, "k1 k2 k3 k4", is_fisheye=True, p1=0, p2=0),
    "opencv_tangential": lambda lens: keys(lens, distortion_params=[*lens.distortion[:2], 0, 0, *lens.distortion[2:]]),
    "rad_tan_wide": lambda lens: keys(lens, camera_model="FISHEYE624", distortion_params=lens.distortion),
    "equirectangular": lambda lens: {"w": lens.size[0], "h": lens.size[1], "latlong": True},
    "orthographic": lambda lens: keys(lens, camera_model="ORTHOPHOTO"),
}


@pytest.mark.parametrize("name", TRANSFORMS)
def test_transforms_json(name, tmp_path, room_renderer, caster):
    frames = [
        {"file_path": f"{i}.jpg", "transform_matrix": (np.linalg.inv(matrix) * [1, -1, -1, 1]).tolist()}
        for i, matrix in enumerate(POSES)
    ]
    (tmp_path / "transforms.json").write_text(json.dumps(TRANSFORMS[name](LENSES[name]) | {"frames": frames}))
    truth = Truth(caster, LENSES[name].resized((90, 70)))
    render_and_compare(
        room_renderer, scree.Cameras.load(tmp_path, size=(90, 70)), truth, f"{name} from transforms.json"
    )
