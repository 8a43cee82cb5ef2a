"""The joints of animated models."""

from ctypes import c_double, c_float
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c, _calls, _values

if TYPE_CHECKING:
    from ._scene import Model


class Joint:
    """A node of a glTF model that can move or deform it, from `Model.joints` or `Model.joint`."""

    def __init__(self, model: "Model", index: int) -> None:
        info = _c.JointInfo()
        with model._scene._use() as scene:
            _calls.check(_c.model_joint(scene, model._handle, index, info))
            self._name: str = info.name.decode(errors="surrogateescape")
        self._model, self._index = model, index
        self._parent, self._morph_count = int(info.parent), int(info.morph_count)

    @property
    def name(self) -> str:
        """As the file has it; it may be empty."""
        return self._name

    @property
    def index(self) -> int:
        """Its place in `Model.joints`, where parents come first."""
        return self._index

    @property
    def parent(self) -> "Joint | None":
        """None for a root."""
        return None if self._parent == _c.NO_JOINT else Joint(self._model, self._parent)

    @property
    def translation(self) -> NDArray[np.float64]:
        """(3,), in its parent's space."""
        return np.array(self._local().translation)

    @property
    def rotation(self) -> NDArray[np.float64]:
        """(4,): a unit quaternion (x, y, z, w), in its parent's space."""
        return np.array(self._local().rotation)

    @property
    def scale(self) -> NDArray[np.float64]:
        """(3,), along its own axes."""
        return np.array(self._local().scale)

    @property
    def morph_weights(self) -> NDArray[np.float32]:
        """One for each morph target of its mesh."""
        weights = (c_float * self._morph_count)()
        with self._model._scene._use() as scene:
            _calls.check(_c.model_morph_weights(scene, self._model._handle, self._index, weights, len(weights)))
        return np.array(weights[:], np.float32)

    @property
    def transform(self) -> NDArray[np.float64]:
        """(4, 4), from its own coordinates to the world's."""
        placed, matrix = _c.Transform(), np.eye(4)
        with self._model._scene._use() as scene:
            _calls.check(_c.model_joint_transform(scene, self._model._handle, self._index, placed))
        matrix[:3] = placed.rows
        return matrix

    def set(
        self,
        *,
        translation: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        morph_weights: ArrayLike | None = None,
        relative: bool = False,
    ) -> None:
        """Changes it on top of the present pose, until the model is next posed or blended. None keeps a value.

        With `relative`, translation and weights add, scale multiplies, and rotation turns it about its own axes.
        """
        edit = _c.JointEdit(joint=self._index, is_relative=_values.flag("relative", relative))
        for name, value, count in ("translation", translation, 3), ("rotation", rotation, 4), ("scale", scale, 3):
            if value is not None:
                setattr(edit, name, (c_double * count)(*_values.floats(name, value, (count,)).tolist()))
        if morph_weights is not None:
            weights = _values.floats("morph_weights", morph_weights, (self._morph_count,)).tolist()
            edit.morph_weights, edit.morph_count = (c_float * len(weights))(*weights), len(weights)
        with self._model._scene._use() as scene:
            _calls.check(_c.model_set_joints(scene, self._model._handle, edit, 1))

    def __repr__(self) -> str:
        return f"<scree.Joint {self._index} {self._name!r}>"

    def _local(self) -> _c.JointPose:
        pose = _c.JointPose()
        with self._model._scene._use() as scene:
            _calls.check(_c.model_joint_pose(scene, self._model._handle, self._index, pose))
        return pose
