"""Cameras, from matrices or from a data set's files."""

import ctypes
import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c, _calls, _values
from ._errors import ArgumentError, ArgumentTypeError, OutOfRangeError

_CAMERA = np.dtype(_c.Camera)
_CALIBRATION = np.dtype(_c.Calibration)
_CAMERA_WORDS = ctypes.sizeof(_c.Camera) // 8


def _fields(words: NDArray[np.uint64]) -> NDArray[Any]:
    """Cameras are kept as rows of words, which NumPy copies much faster than structs."""
    return words.view(_CAMERA)[:, 0]


def _strings(name: str, value: Any, count: int) -> list[str]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise _values.wrong_type(name, "a list of strings", value)
    strings = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in value]
    if not all(isinstance(item, str) for item in strings):
        raise ArgumentTypeError(f"{name} must hold strings")
    if len(strings) != count:
        raise ArgumentError(f"{name} has {len(strings)} entries for {count} cameras")
    return strings


def _model_name(model: str) -> bytes:
    if not model.isascii() or not model.isprintable() or not 0 < len(model) < _c.Calibration.model.size:
        raise ArgumentError(f"there is no camera model {model!r}")
    return model.encode()


def _set_intrinsics(calibrations: NDArray[Any], intrinsics: ArrayLike) -> None:
    matrices = _values.floats("intrinsics", intrinsics, (3, 3), (1, 3, 3), (len(calibrations), 3, 3))
    if matrices.size and np.abs(matrices[..., 2, :] - (0, 0, 1)).max() > 1e-6:
        raise ArgumentError("the last row of intrinsics must be 0, 0, 1; is it transposed?")
    # What a decomposed projection matrix leaves here moves no pixel.
    if (np.abs(matrices[..., (0, 1), (1, 0)]) > 1e-6 * np.abs(matrices[..., 0, :1])).any():
        raise ArgumentError("intrinsics has skew, which no camera model has")
    for name, row, column in ("fx", 0, 0), ("fy", 1, 1), ("cx", 0, 2), ("cy", 1, 2):
        calibrations[name] = matrices[..., row, column]


def _set_distortion(calibrations: NDArray[Any], distortion: ArrayLike) -> None:
    count = len(calibrations)
    values = _values.array("distortion", distortion)
    if values.ndim == 0 or (values.shape[1:] == (1,) and len(values) != count):  # a number, or OpenCV's column
        values = values.reshape(-1)
    values = _values.floats("distortion", values, ("K",), (1, "K"), (count, "K"))
    length = _values.integer("the number of distortion coefficients", values.shape[-1], 0, _c.MAX_COEFFICIENTS)
    calibrations["distortion"][:, :length] = values
    calibrations["distortion_count"] = length


class Cameras:
    """A sequence of cameras. It never changes, and can be pickled.

    An integer, a slice, an array of indices or a mask selects cameras, and always gives `Cameras`. `+` joins them.

    Args:
        world_to_camera: (N, 4, 4) or (N, 3, 4), or one such matrix, to OpenCV's axes: x right, y down, z ahead.
        intrinsics: (3, 3) or (N, 3, 3), in pixels. The first pixel's centre is 0.5, 0.5, so add 0.5 to a principal
            point from OpenCV. For "ORTHOGRAPHIC" the focal lengths are pixels per unit. "EQUIRECTANGULAR" takes None.
        size: (width, height), or (N, 2).
        model: One of COLMAP's camera models, or "ORTHOGRAPHIC"; or one for each camera.
        distortion: (K,) or (N, K): the model's parameters after the principal point, in COLMAP's order.
        names: One for each camera.
    """

    _words: NDArray[np.uint64]  # a ScreeCamera in each row
    _sizes: NDArray[np.uint32]
    _names: NDArray[np.object_] | None

    def __init__(
        self,
        world_to_camera: ArrayLike,
        intrinsics: ArrayLike | None,
        size: ArrayLike,
        model: str | Sequence[str] = "PINHOLE",
        distortion: ArrayLike | None = None,
        *,
        names: Iterable[str] | None = None,
    ) -> None:
        poses = _values.floats("world_to_camera", world_to_camera, ("N", 4, 4), ("N", 3, 4), (4, 4), (3, 4))
        poses = _values.affine_rows("world_to_camera", poses if poses.ndim == 3 else poses[None])
        count = len(poses)
        sizes = _values.sizes(size, (2,), (count, 2))
        models = [model] if isinstance(model, str) else _strings("model", model, count)

        calibrations = np.zeros(count, _CALIBRATION)
        calibrations["world_to_camera"]["rows"] = poses
        calibrations["width"], calibrations["height"] = sizes.T
        calibrations["model"] = (
            np.array([_model_name(name) for name in models], "S32").view("S1").reshape(len(models), 32)
        )
        if intrinsics is not None:
            _set_intrinsics(calibrations, intrinsics)
        elif any(name.upper() != "EQUIRECTANGULAR" for name in models):
            raise ArgumentTypeError('only the model "EQUIRECTANGULAR" needs no intrinsics')
        if distortion is not None:
            _set_distortion(calibrations, distortion)

        self._words = np.zeros((count, _CAMERA_WORDS), np.uint64)
        self._sizes = np.broadcast_to(sizes, (count, 2)) if count else sizes.reshape(-1, 2)
        self._names = None if names is None else np.array(_strings("names", names, count), object)
        _calls.check(_c.cameras_from_calibrations(calibrations.ctypes.data, count, self._words.ctypes.data))

    @classmethod
    def _from_arrays(
        cls, words: NDArray[np.uint64], sizes: NDArray[np.uint32], names: NDArray[np.object_] | None
    ) -> "Cameras":
        """With no cameras, `sizes` may still have rows, which give the empty images their shape."""
        self = cls.__new__(cls)
        self._words, self._sizes, self._names = np.require(words, requirements=("C", "A")), sizes, names
        return self

    @classmethod
    def _from_structs(cls, cameras: list[_c.Camera], sizes: NDArray[np.uint32], names: list[str] | None) -> "Cameras":
        words = np.frombuffer(b"".join(map(bytes, cameras)), np.uint64).reshape(-1, _CAMERA_WORDS)
        return cls._from_arrays(words, sizes, None if names is None else np.array(names, object))

    @classmethod
    def load(
        cls,
        path: _values.Path,
        *,
        size: ArrayLike | None = None,
        applied_transform: Literal["keep", "undo"] | None = None,
        ignore_distortion: bool = False,
    ) -> "Cameras":
        """Reads what `scree render --cameras` does. The cameras are sorted by their names.

        Args:
            path: A COLMAP model, as text or binary, a transforms.json, or a data set's folder.
            size: Scales every image to this width and height. By default the file's, else the photograph's.
            applied_transform: Whether the model is in the frame of nerfstudio's poses ("keep"), or of the
                reconstruction before it was turned ("undo"). Required if the file records such a turn.
            ignore_distortion: Treat every lens as a pinhole.
        """
        encoded, log = _values.path("path", path), _calls.Log()
        desc = _c.PosesDesc(ignore_distortion=_values.flag("ignore_distortion", ignore_distortion), logger=log.logger)
        if size is not None:
            desc.width, desc.height = _values.sizes(size, (2,)).tolist()
        if applied_transform is not None:
            desc.applied_transform = _values.choice("applied_transform", applied_transform, _c.APPLIED)

        def read(_: object) -> Cameras:
            poses = _calls.create(_c.poses_open, encoded, desc)
            try:
                items = _c.poses_items(poses)[: _c.poses_count(poses)]
                sizes = np.array([(pose.width, pose.height) for pose in items], np.uint32)
                names = [os.fsdecode(pose.image) for pose in items]
                return cls._from_structs([pose.camera for pose in items], sizes, names)
            finally:
                _c.poses_destroy(poses)

        with log:
            return _calls.interruptible(read)

    @functools.cached_property
    def names(self) -> list[str]:
        """The photographs' names, as the file has them. Empty strings if none were given."""
        return self._list_names()

    def _list_names(self) -> list[str]:
        return [""] * len(self) if self._names is None else list(self._names)

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of all of them. It raises if they differ."""
        if not len(self._sizes):
            raise ArgumentError("there are no cameras, so they have no size; give one")
        first = self._sizes[0]
        if self._sizes.strides[0] and (others := self._sizes[(self._sizes != first).any(axis=1)]).size:
            raise ArgumentError(
                f"the cameras have different sizes, such as {first[0]}x{first[1]} and {others[0, 0]}x{others[0, 1]}; "
                "render each group of cameras.by_size(), or give render a size"
            )
        return int(first[0]), int(first[1])

    @property
    def sizes(self) -> NDArray[np.int64]:
        """(N, 2): each one's width and height."""
        return self._sizes[: len(self)].astype(np.int64)

    @property
    def world_to_camera(self) -> NDArray[np.float64]:
        """(N, 4, 4), to OpenCV's axes."""
        matrices = np.tile(np.eye(4), (len(self), 1, 1))
        matrices[:, :3] = self._calibrations["world_to_camera"]["rows"]
        return matrices

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """(N, 3, 3)."""
        matrices = np.tile(np.eye(3), (len(self), 1, 1))
        for name, row, column in ("fx", 0, 0), ("fy", 1, 1), ("cx", 0, 2), ("cy", 1, 2):
            matrices[:, row, column] = self._calibrations[name]
        return matrices

    @property
    def models(self) -> list[str]:
        """Each one's model. Of those that describe the same lens, it is the one with two focal lengths."""
        return [name.tobytes().partition(b"\0")[0].decode() for name in self._calibrations["model"]]

    @property
    def distortion(self) -> NDArray[np.float64]:
        """(N, K): the coefficients of `models`. Zeros follow those of a model that has fewer than K."""
        calibrations = self._calibrations
        return np.array(calibrations["distortion"][:, : calibrations["distortion_count"].max(initial=0)])

    @functools.cached_property
    def _calibrations(self) -> NDArray[Any]:
        calibrations = np.zeros(len(self), _CALIBRATION)
        source, target = self._words.ctypes.data, calibrations.ctypes.data
        for i, (width, height) in enumerate(self.sizes.tolist()):
            camera, calibration = source + i * _CAMERA.itemsize, target + i * _CALIBRATION.itemsize
            _calls.check(_c.calibration_from_camera(camera, width, height, calibration))
        return calibrations

    def resized(self, size: ArrayLike) -> "Cameras":
        """The same views, stretched to this width and height."""
        wanted, words = _values.sizes(size, (2,)), self._words.copy()
        scales, fields = wanted / self.sizes, _fields(words)
        aspects = fields["pixel_aspect"]
        fields["shift"] *= scales
        fields["pixel_aspect"] = np.where(aspects == 0, 1, aspects) * (scales[:, 0] / scales[:, 1])
        return self._from_arrays(words, np.broadcast_to(wanted, (max(len(self), 1), 2)), self._names)

    def by_size(self) -> "dict[tuple[int, int], Cameras]":
        """Splits them into groups of one width and height, each of which one call can render."""
        groups: dict[tuple[int, int], list[int]] = {}
        for i, (width, height) in enumerate(self.sizes.tolist()):
            groups.setdefault((width, height), []).append(i)
        return {size: self[indices] for size, indices in groups.items()}

    def _clipped(self, near: float, far: float) -> "Cameras":
        words = self._words.copy()
        _fields(words)["near_distance"], _fields(words)["far_distance"] = near, far
        return self._from_arrays(words, self._sizes, self._names)

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, key: "SupportsIndex | slice | ArrayLike") -> "Cameras":
        chosen = _values.bounds(key) if isinstance(key, slice) else self._indices(key)
        words = self._words[chosen]
        sizes = self._sizes[chosen] if len(words) else self._sizes[:1]
        return self._from_arrays(words, sizes, None if self._names is None else self._names[chosen])

    def _indices(self, key: Any) -> NDArray[Any]:
        if isinstance(key, tuple):
            raise ArgumentTypeError("cameras have one axis; give several indices as a list")
        if type(key) is int:
            return np.array([_values.index("camera", key, len(self))])
        values = _values.array("an index of cameras", key)
        if values.dtype.kind == "b":
            _values.check_shape("a mask of cameras", values, (len(self),))
            return values
        values = _values.integers("an index of cameras", values, (), ("K",)).reshape(-1)
        if values.size and not -len(self) <= int(values.min()) <= int(values.max()) < len(self):
            wrong = values.max() if int(values.max()) >= len(self) else values.min()
            raise OutOfRangeError(f"there is no camera {wrong} among {len(self)}")
        return values

    def __iter__(self) -> "Iterator[Cameras]":
        return (self[i : i + 1] for i in range(len(self)))

    def __add__(self, other: "Cameras") -> "Cameras":
        if not isinstance(other, Cameras):
            return NotImplemented
        if not len(self) or not len(other):
            return other if len(other) else self
        return self._from_arrays(
            np.concatenate([self._words, other._words]),
            np.concatenate([self._sizes, other._sizes]),
            np.array(self._list_names() + other._list_names(), object),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_arrays, (self._words, self._sizes, self._names)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{width}x{height}" for width, height in np.unique(self._sizes, axis=0)[:4])
        return f"<scree.Cameras: {len(self)} of {sizes or 'no size'}>"
