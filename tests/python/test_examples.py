"""The examples of examples/python, against an independent ray caster along OpenCV's rays."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import psutil
import pytest
import trimesh
from distributed import Client
from lens_rays import Lens, camera_rays
from PIL import Image
from ray_caster import RayCaster

EXAMPLES = Path(__file__).parents[2] / "examples/python"


@pytest.fixture(autouse=True)
def examples_on_path(monkeypatch, tmp_path_factory):
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setenv("SCREE_CACHE", str(tmp_path_factory.getbasetemp() / "examples_cache"))


def run(example, *arguments, status=0):
    command = [sys.executable, "-W", "error::UserWarning", EXAMPLES / f"{example}.py", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result.stdout + result.stderr


def cast(mesh, lens, camera_to_world, step=1):
    """The triangle, range, z and point of every `step`th pixel."""
    rays = camera_rays(lens, lens.pixels(step))[1]
    eye, directions = camera_to_world[:3, 3], rays @ camera_to_world[:3, :3].T
    triangles, ranges = RayCaster(mesh.triangles).cast(eye, directions)
    return triangles, ranges, ranges * rays[..., 2], eye + ranges[..., None] * directions


def sample_views(folder):
    """The sample's mesh, and the stem, lens and camera-to-world matrix of each photograph."""
    file = json.loads((folder / "transforms.json").read_text())
    size, focal, center = (file["w"], file["h"]), (file["fl_x"], file["fl_y"]), (file["cx"], file["cy"])
    lens = Lens("OPENCV", size, focal, center, (file["k1"], file["k2"], 0, 0))
    views = [
        (frame["file_path"].removesuffix(".png"), lens, np.array(frame["transform_matrix"]) @ np.diag([1, -1, -1, 1]))
        for frame in file["frames"]
    ]
    return trimesh.load_mesh(folder / "room.ply", process=False), views


def share_close(depth, expected):
    return np.isclose(depth, expected, rtol=1e-3, atol=0).mean()


class Ball:
    """A user's data set: a ball before an empty background, and a COLMAP model with cameras of two sizes."""

    LENSES = (
        Lens("OPENCV", (96, 72), (90, 92), (47, 37), (-0.2, 0.05, 0.003, -0.002)),
        Lens("OPENCV", (64, 80), (70, 70), (32, 40), (0.1, 0, 0, 0)),
    )

    def __init__(self, folder):
        self.mesh = trimesh.creation.icosphere(2)
        self.mesh.export(folder / "ball.ply")
        self.views, cameras, images = [], [], []
        for number, lens in enumerate(self.LENSES):
            values = [number, lens.model, *lens.size, *lens.focal, *lens.center, *lens.distortion]
            cameras.append(" ".join(map(str, values)) + "\n")
        for number, turn in enumerate(trimesh.transformations.random_quaternion(row) for row in self.random(24, 3)):
            world_to_camera = trimesh.transformations.quaternion_matrix(turn)
            world_to_camera[2, 3] = 3
            stem = f"day{number % 3}/shot.{number}"
            self.views.append((stem, self.LENSES[number % 2], np.linalg.inv(world_to_camera)))
            images.append(f"{number} {' '.join(map(str, turn))} 0 0 3 {number % 2} {stem}.png\n\n")
        (folder / "cameras.txt").write_text("".join(cameras))
        (folder / "images.txt").write_text("".join(images))
        self.options = ["--mesh", folder / "ball.ply", "--cameras", folder]

        self.colors = 0.1 + 0.8 * self.random(len(self.mesh.vertices), 3)  # linear
        for stem, lens, pose in self.views:
            triangles, _, _, points = (values.reshape(-1, *values.shape[2:]) for values in cast(self.mesh, lens, pose))
            weights = trimesh.triangles.points_to_barycentric(self.mesh.triangles[triangles], points)
            blend = np.einsum("pc,pck->pk", weights, self.colors[self.mesh.faces[triangles]])
            photo = self.srgb(np.where(triangles[:, None] < 0, (1, 0, 1), blend))
            (folder / "photos" / stem).parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(photo.reshape(*lens.size[::-1], 3)).save(folder / "photos" / f"{stem}.png")
        self.photos = ["--photos", folder / "photos"]

    @staticmethod
    def random(*shape):
        return np.random.default_rng(1).random(shape)

    @staticmethod
    def srgb(linear):
        encoded = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
        return np.rint(255 * encoded).astype(np.uint8)


@pytest.fixture(scope="module")
def ball(tmp_path_factory):
    return Ball(tmp_path_factory.mktemp("ball"))


def test_labels_of_the_sample(tmp_path):
    run("project_labels", "-o", tmp_path)
    mesh, views = sample_views(tmp_path / "sample")
    labels = np.load(tmp_path / "sample/labels.npy")
    assert len(list(tmp_path.glob("labels/images/*"))) == len(list(tmp_path.glob("tinted/images/*"))) == len(views)
    for stem, lens, pose in views[::6]:
        image = cv2.imread(tmp_path / f"labels/{stem}.png", cv2.IMREAD_UNCHANGED)
        assert len(np.unique(image)) >= 4
        assert (image[::3, ::3] == labels[cast(mesh, lens, pose, 3)[0]]).mean() > 0.999


def test_labels_of_a_users_data(tmp_path, ball):
    labels = np.random.default_rng(2).integers(-100, 1000, len(ball.mesh.faces), np.int16)
    np.save(tmp_path / "labels.npy", labels)
    run("project_labels", *ball.options, *ball.photos, "--labels", tmp_path / "labels.npy", "-o", tmp_path)
    for stem, lens, pose in ball.views:
        triangles = cast(ball.mesh, lens, pose)[0]
        expected = np.where((triangles < 0) | (labels[triangles] < 0), 65535, labels[triangles].astype(int))
        assert (cv2.imread(tmp_path / f"labels/{stem}.png", cv2.IMREAD_UNCHANGED) == expected).mean() > 0.995


def test_labels_of_vertices_and_missing_inputs_are_refused(tmp_path, ball):
    np.save(tmp_path / "labels.npy", np.zeros(len(ball.mesh.vertices), int))
    options = [*ball.options, "--labels", tmp_path / "labels.npy", "-o", tmp_path]
    assert "must hold 320 integers" in run("project_labels", *options, *ball.photos, status=2)
    assert "also needs --photos" in run("project_labels", *options, status=2)


@pytest.mark.parametrize(
    ("name", "expected"), [("../../a.JPG", "a.npy"), ("/data/./b.png", "data/b.npy"), ("frame.001", "frame.001.npy")]
)
def test_outputs_stay_in_their_folder(tmp_path, name, expected):
    from files import output_path

    assert output_path(tmp_path, name, ".npy") == tmp_path / expected


def test_fisheye_rig(tmp_path):
    run("fisheye_rig", "-o", tmp_path)
    mesh = trimesh.load_mesh(tmp_path / "sample/room.ply", process=False)
    stops = np.loadtxt(tmp_path / "sample/trajectory.txt")
    rig = json.loads((tmp_path / "sample/rig.json").read_text())
    assert len(list(tmp_path.glob("*/0*.npy"))) == len(rig) * len(stops)
    for index, (name, camera) in zip((2, 1, 0, 2), rig.items(), strict=True):
        rig_to_world = trimesh.transformations.quaternion_matrix(stops[index, [7, 4, 5, 6]])
        rig_to_world[:3, 3] = stops[index, 1:4]
        (fx, _, cx), (_, fy, cy), _ = camera["intrinsics"]
        lens = Lens(camera["model"], tuple(camera["size"]), (fx, fy), (cx, cy), tuple(camera["distortion"]))
        _, ranges, z, _ = cast(mesh, lens, rig_to_world @ camera["camera_to_rig"], 4)
        depth = np.load(tmp_path / name / f"{index:06}.npy")[::4, ::4]
        behind = z < 0
        assert behind.mean() > 0.2
        assert share_close(depth[behind], ranges[behind]) > 0.99
        assert share_close(depth[~behind], ranges[~behind]) > 0.99


def test_fitted_colors_of_the_sample(tmp_path):
    run("fit_colors", "--steps", 60, "--pixels", 150_000, "-o", tmp_path)
    photo, fitted = np.hsplit(cv2.imread(tmp_path / "comparison.png").astype(int), 2)
    assert photo.std() > 30
    assert np.abs(photo - fitted).mean() < 1


def test_fitted_colors_are_those_that_were_photographed(tmp_path, ball):
    run("fit_colors", *ball.options, *ball.photos, "-o", tmp_path)
    fitted = trimesh.load_mesh(tmp_path / "mesh.ply", process=False)
    np.testing.assert_array_equal(fitted.faces, ball.mesh.faces)
    np.testing.assert_allclose(fitted.visual.vertex_colors[:, :3].astype(int), ball.srgb(ball.colors), atol=2)


def check_views(folder, mesh, views):
    for stem, lens, pose in views:
        assert cv2.imread(folder / f"color/{stem}.png").shape == (*lens.size[::-1], 3)
        assert share_close(np.load(folder / f"depth/{stem}.npy")[::3, ::3], cast(mesh, lens, pose, 3)[2]) > 0.99


def test_cluster_draws_the_sample(tmp_path):
    assert "Wrote 12 views" in run("dask_cluster", "-o", tmp_path)
    mesh, views = sample_views(tmp_path / "sample")
    check_views(tmp_path, mesh, views[5:6])
    for stem, _, _ in views:
        difference = cv2.absdiff(*(cv2.imread(tmp_path / f"{part}/{stem}.png") for part in ("color", "sample")))
        assert difference.mean() < 1


def test_cluster_loses_no_view_with_a_worker(tmp_path, ball):
    import dask_cluster

    output, witness = tmp_path / "views", tmp_path / "killed_at"

    def kill_in_second_depth_file():
        """Runs in a worker, which then dies with a file half written. Its successor is not affected."""
        save, calls = np.save, []

        def save_or_die(file, array):
            calls.append(file)
            if len(calls) < 2:
                return save(file, array)
            file.write(bytes(array.nbytes // 2))
            file.flush()
            witness.write_text(file.name)
            os.kill(os.getpid(), signal.SIGKILL)

        np.save = save_or_die

    with dask_cluster.local_cluster(2) as cluster, Client(cluster) as client:
        workers = client.run(os.getpid)
        processes = [psutil.Process(pid) for pid in (os.getpid(), *workers.values())]
        assert {socket.laddr.ip for process in processes for socket in process.net_connections()} == {"127.0.0.1"}
        client.run(kill_in_second_depth_file, workers=[min(workers)])
        options = [*ball.options, "--scheduler", cluster.scheduler_address, "--batch-pixels", 15_000, "-o", output]
        assert "Wrote 24 views" in run("dask_cluster", *options)

        assert workers[min(workers)] not in client.run(os.getpid).values()
        assert Path(witness.read_text()).parent.name == ".drafts"
        assert sum(path.is_file() for path in output.glob("*/**/*")) == 2 * len(ball.views)
        check_views(output, ball.mesh, ball.views)

        (output / f"depth/{ball.views[7][0]}.npy").unlink()
        assert "Wrote 1 views" in run("dask_cluster", *options)
        check_views(output, ball.mesh, ball.views[7:8])
