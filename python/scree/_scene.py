"""Scenes, their models and their instances."""

import contextlib
import os
import threading
import weakref
from collections.abc import Iterable, Iterator
from ctypes import c_uint32, c_void_p, pointer
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c, _calls, _values
from ._assets import Asset, CookOptions, cook, open_all
from ._cameras import Cameras
from ._errors import ArgumentTypeError, ClosedError, ForkError
from ._joints import Joint
from ._mesh import Mesh
from ._session import Session

if TYPE_CHECKING:
    from typing_extensions import Unpack

Source: TypeAlias = _values.Path | Mesh | Asset


def _transform(matrix: ArrayLike | None, asset: Asset) -> _c.Transform:
    """The caller's matrix, for coordinates from which the asset's origin was subtracted."""
    rows = np.eye(3, 4)
    if matrix is not None:
        rows[:] = _values.affine_rows("transform", _values.floats("transform", matrix, (4, 4), (3, 4)))
    rows[:, 3] += rows[:, :3] @ asset._origin
    return _c.Transform.from_buffer_copy(rows.tobytes())


class Scene:
    """Models and their instances, which may come, move and go between renders. It holds nothing on the GPU.

    A process that is forked from the scene's, such as a DataLoader's worker, may go on using it.

    Args:
        sources: Paths, `Mesh`es and `Asset`s, or lists of them. Instances are numbered from 0 in this order. The source
            files in one folder, or in one list of paths, become one model, in which tiles join without cracks.
        options: Those of `cook`, for sources that need cooking, here and in `add`.
    """

    def __init__(self, *sources: Source | Iterable[Source], **options: "Unpack[CookOptions]") -> None:
        _check_options(options)
        self._options = options
        self._models: dict[Model, None] = {}
        self._additions = 0  # of models, after each of which a renderer has loading to do
        self._sessions: weakref.WeakSet[Session] = weakref.WeakSet()
        self._lock = threading.RLock()  # the library lets one thread at a time use a scene and its renderers
        self._is_closed = self._was_busy_at_fork = False
        self._pointer = made = _calls.create(_c.scene_create)
        self._destroy = _calls.finalize(self, lambda: _c.scene_destroy(made))
        _scenes.add(self)
        for group in sources:
            listed = list(group) if isinstance(group, Iterable) and not isinstance(group, str | bytes) else [group]
            paths = [source for source in listed if isinstance(source, str | bytes | os.PathLike)]
            for source in open_all(paths, options) if paths and len(paths) == len(listed) else listed:
                self.add(source)

    def add(
        self,
        source: Source | Iterable[_values.Path],
        transform: ArrayLike | None = None,
        *,
        meshes_only: bool = False,
        **options: "Unpack[CookOptions]",
    ) -> "Model":
        """Adds a model. Models of one `Asset` share its memory; `Model.add_instance` is cheaper still.

        Args:
            source: What `cook` takes, or an `Asset`.
            transform: (4, 4) or (3, 4), from the model's coordinates to the world's.
            meshes_only: Leave out the model's own instances and lights, so that only `add_instance` shows it.
            options: Those of `cook`.
        """
        _check_options(options)
        asset = source if isinstance(source, Asset) else cook(source, **(self._options | options))
        desc = _c.ModelDesc(asset=asset._pointer, meshes_only=_values.flag("meshes_only", meshes_only))
        desc.transform = pointer(_transform(transform, asset))
        model = Model(self, asset)
        with self._use() as scene:
            self._models[model] = None
            self._additions += 1
            try:
                _calls.check(_c.model_add(scene, desc, model._handle))
            finally:
                if not model._handle.generation:
                    del self._models[model]
        return model

    @property
    def models(self) -> "tuple[Model, ...]":
        """In the order in which they were added."""
        with self._use():
            return tuple(self._models)

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """(2, 3): the lowest and the highest corner of all instances. None if there is nothing to see."""
        corners = np.zeros((2, 3))
        with self._use() as scene:
            return corners if _c.scene_bounds(scene, corners.ctypes.data) else None

    def fit_camera(self, size: ArrayLike, *, fov: float = 60, up: ArrayLike = (0, 1, 0)) -> Cameras:
        """One pinhole camera that shows the whole scene, from above and to the side. `fov` is vertical, in degrees."""
        sizes = _values.sizes(size, (2,))
        camera = _c.Camera(fov_degrees=_values.number("fov", fov, 1e-3, 179))
        camera.up[:] = _values.floats("up", up, (3,)).tolist()
        with self._use() as scene:
            _c.scene_fit_camera(scene, sizes[0] / sizes[1], camera)
        return Cameras._from_structs([camera], sizes[None], None)

    def close(self) -> None:
        """Frees the scene and its renderers now, and not when they are collected. Images stay valid."""
        with self._lock:
            self._is_closed = True
            for session in list(self._sessions):
                session.close()
            self._destroy()
            self._models.clear()

    def __enter__(self) -> "Scene":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "<scree.Scene, closed>" if self._is_closed else f"<scree.Scene of {len(self._models)} models>"

    def __reduce__(self) -> NoReturn:
        raise ArgumentTypeError("a Scene cannot be pickled or copied; pass its path or Mesh, and make it in the worker")

    @contextlib.contextmanager
    def _use(self) -> Iterator[c_void_p]:
        with self._lock:
            if self._is_closed:
                raise ClosedError("the scene is closed")
            if self._was_busy_at_fork:
                raise ForkError("another thread was using this scene when the process forked; make a new Scene here")
            yield self._pointer


def _check_options(options: CookOptions) -> None:
    for name in options.keys() - CookOptions.__annotations__.keys():
        raise ArgumentTypeError(f"there is no option {name!r}; there are {', '.join(CookOptions.__annotations__)}")


_scenes: weakref.WeakSet[Scene] = weakref.WeakSet()


def _adopt_scenes() -> None:
    """A lock that is held at a fork would never be released, and its scene may be half changed."""
    for scene in _scenes:
        scene._was_busy_at_fork |= not scene._lock.acquire(blocking=False)
        scene._lock = threading.RLock()


os.register_at_fork(after_in_child=_adopt_scenes)


class Model:
    """An asset in a scene, from `Scene.add` or `Scene.models`."""

    def __init__(self, scene: Scene, asset: Asset) -> None:
        self._scene = scene
        self._asset = asset
        self._handle = _c.Model()

    @property
    def asset(self) -> Asset:
        """What it shows."""
        return self._asset

    @property
    def instances(self) -> "tuple[Instance, ...]":
        """Its own instances, in order: one for each file, except for glTF. Those of `add_instance` are not included."""
        instances = []
        with self._scene._use() as scene:
            for index in range(self._info().instances):
                instance = Instance(self)
                _calls.check(_c.model_instance(scene, self._handle, index, instance._handle))
                if not _c.instance_transform(scene, instance._handle, _c.Transform()):  # else it was removed
                    instances.append(instance)
        return tuple(instances)

    def add_instance(self, transform: ArrayLike | None = None, *, mesh: int = 0) -> "Instance":
        """Shows one of its meshes once more. `transform` is from that mesh's coordinates to the world's."""
        index = _values.index("mesh", mesh, self._asset.mesh_count)
        desc, instance = _c.InstanceDesc(), Instance(self)
        desc.transform = pointer(_transform(transform, self._asset))
        with self._scene._use() as scene:
            _calls.check(_c.model_mesh(scene, self._handle, index, desc.mesh))
            _calls.check(_c.instance_add(scene, desc, instance._handle))
        return instance

    def move(self, transform: ArrayLike) -> None:
        """Replaces its transform, which places its own instances and lights."""
        placed = _transform(transform, self._asset)
        with self._scene._use() as scene:
            _calls.check(_c.model_move(scene, self._handle, placed))

    @property
    def animations(self) -> tuple[tuple[str, float], ...]:
        """The name and the length in seconds of each of its glTF animations."""
        animation, found = _c.AnimationInfo(), []
        with self._scene._use() as scene:
            for index in range(self._info().animations):
                _calls.check(_c.model_animation(scene, self._handle, index, animation))
                found.append((animation.name.decode(errors="surrogateescape"), animation.seconds))
        return tuple(found)

    @property
    def joints(self) -> tuple[Joint, ...]:
        """The glTF nodes that can move or deform it. Parents come first."""
        return tuple(Joint(self, index) for index in range(self._info().joints))

    def joint(self, name: str) -> Joint:
        """The first joint with that name."""
        return Joint(self, self._find(_c.model_find_joint, name))

    def pose(self, seconds: float | None, *, animation: int | str = 0) -> None:
        """Poses it as a glTF animation, given by index or name, has it at that time, or for None as it was stored."""
        index = _c.STORED_POSE if seconds is None else self._animation_index(animation)
        time = 0 if seconds is None else _values.number("seconds", seconds)
        with self._scene._use() as scene:
            _calls.check(_c.model_pose(scene, self._handle, index, time))

    def blend(self, *clips: tuple[int | str, float, float]) -> None:
        """Poses it as a blend of clips, each `(animation, seconds, weight)`.

        Weights that sum to more than 1 are scaled down. The stored pose takes the rest of a smaller sum.
        """
        array = (_c.Clip * len(clips))()
        for clip, given in zip(array, clips, strict=True):
            if not isinstance(given, tuple | list) or len(given) != 3:
                raise _values.wrong_type("a clip", "(animation, seconds, weight)", given)
            clip.animation = self._animation_index(given[0])
            clip.seconds, clip.weight = _values.number("seconds", given[1]), _values.number("weight", given[2], 0)
        with self._scene._use() as scene:
            _calls.check(_c.model_blend(scene, self._handle, array, len(array)))

    def remove(self) -> None:
        """Removes it, with every instance of its meshes."""
        with self._scene._use() as scene:
            _calls.check(_c.model_remove(scene, self._handle))
            self._scene._models.pop(self, None)

    def __repr__(self) -> str:
        return f"<scree.Model from {self._asset._name}>"

    def _info(self) -> _c.ModelInfo:
        info = _c.ModelInfo()
        with self._scene._use() as scene:
            _calls.check(_c.model_info(scene, self._handle, info))
        return info

    def _find(self, function: Any, name: str) -> int:
        if not isinstance(name, str) or "\0" in name:
            raise _values.wrong_type("name", "a str without a zero character", name)
        index = c_uint32()
        with self._scene._use() as scene:
            _calls.check(function(scene, self._handle, name.encode(errors="surrogateescape"), index))
        return index.value

    def _animation_index(self, animation: int | str) -> int:
        if isinstance(animation, str):
            return self._find(_c.model_find_animation, animation)
        return _values.integer("animation", animation, 0, _c.STORED_POSE - 1)


class Instance:
    """One mesh at one place, from `Model.instances` or `Model.add_instance`."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._handle = _c.Instance()

    @property
    def id(self) -> int:
        """Its number in the output "instance". Once it is removed, a new instance may get the same number."""
        return int(self._handle.slot)

    @property
    def transform(self) -> NDArray[np.float64]:
        """(4, 4), from its mesh's coordinates to the world's."""
        placed, matrix = _c.Transform(), np.eye(4)
        with self._model._scene._use() as scene:
            _calls.check(_c.instance_transform(scene, self._handle, placed))
        matrix[:3] = placed.rows
        matrix[:3, 3] -= matrix[:3, :3] @ self._model._asset._origin
        return matrix

    def move(self, transform: ArrayLike) -> None:
        """Replaces its transform."""
        placed = _transform(transform, self._model._asset)
        with self._model._scene._use() as scene:
            _calls.check(_c.instance_move(scene, self._handle, placed))

    def remove(self) -> None:
        """Takes it out of the scene."""
        with self._model._scene._use() as scene:
            _calls.check(_c.instance_remove(scene, self._handle))

    def __repr__(self) -> str:
        return f"<scree.Instance {self.id}>"
