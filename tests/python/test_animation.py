"""Blending, joints and morph weights, on the examples' walker."""

import json
from pathlib import Path

import numpy as np
import pytest
import scree

WALKER = Path(__file__).parents[2] / "examples/walker.gltf"


def turn(axis, radians):
    return np.append(np.eye(3)[axis] * np.sin(radians / 2), np.cos(radians / 2))


def test_clips_blend_and_joints_follow():
    with scree.Scene(WALKER) as scene:
        (model,) = scene.models
        assert model.animations == (("walk", 1), ("wave", 1))
        leg = model.joint("left leg")
        assert model.joints[leg.index].name == "left leg" and leg.parent.name == "body" and leg.parent.parent is None
        model.pose(0.125, animation="walk")
        np.testing.assert_allclose(leg.rotation, turn(0, -0.3), atol=1e-6)
        model.blend(("walk", 0, 0.5), (1, 0, 0.5))
        np.testing.assert_allclose(leg.rotation, turn(0, -0.3), atol=1e-6)

        leg.set(rotation=turn(0, 0.3), scale=(1, 2, 1), relative=True)
        leg.parent.set(translation=(5, 1, 0))
        np.testing.assert_allclose(leg.transform[:3], [[1, 0, 0, 5.11], [0, 2, 0, 0.98], [0, 0, 1, 0]], atol=1e-6)
        assert scene.bounds[0, 1] == pytest.approx(-0.98, abs=1e-4)
        model.pose(None)
        np.testing.assert_array_equal([leg.scale, leg.parent.translation], [[1, 1, 1], [0, 1, 0]])

        with pytest.raises(scree.ArgumentError, match='no joint named "tail"'):
            model.joint("tail")
        with pytest.raises(scree.ArgumentError, match="weight"):
            model.blend(("walk", 0, -1))
        with pytest.raises(scree.ArgumentTypeError, match="clip"):
            model.blend("walk")


def test_morph_weights_deform(tmp_path):
    gltf = json.loads(WALKER.read_text())
    primitive = gltf["meshes"][0]["primitives"][0]
    primitive["targets"] = [{"POSITION": primitive["attributes"]["POSITION"]}]  # at a weight of 1, it doubles
    del gltf["nodes"][6]["skin"]
    (tmp_path / "growing.gltf").write_text(json.dumps(gltf))
    with scree.Scene(tmp_path / "growing.gltf") as scene:
        walker = scene.models[0].joint("walker")
        walker.set(morph_weights=[0.5])
        assert walker.morph_weights.tolist() == [0.5]
        assert scene.bounds[1, 1] == pytest.approx(1.5 * 1.84, abs=1e-4)
        with pytest.raises(scree.ArgumentError, match="morph_weights"):
            walker.set(morph_weights=[1, 2])
