"""Cooking."""

import os
from collections.abc import Iterable, Iterator
from ctypes import Array, c_char_p, c_void_p
from typing import Literal, NoReturn, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _c, _cache, _calls, _progress, _values
from ._errors import ArgumentError, ArgumentTypeError, UnsupportedError
from ._mesh import Mesh
from ._progress import Progress
from ._values import Path


class Asset:
    """A cooked model, from `cook`. It never changes, and any number of scenes may show it."""

    _pointer: c_void_p
    _name: str
    _info: _c.AssetInfo
    _origin: NDArray[np.float64]  # what was subtracted from a Mesh's positions
    _has_captured_colors: bool

    def __init__(self) -> None:
        raise ArgumentTypeError("scree.cook makes an Asset")

    @classmethod
    def _adopt(cls, pointer: c_void_p, name: str, mesh: Mesh | None) -> "Asset":
        self = cls.__new__(cls)
        _calls.finalize(self, lambda: _c.asset_destroy(pointer))
        self._pointer, self._name, self._info = pointer, name, _c.asset_info(pointer)
        self._origin = mesh._origin if mesh else np.zeros(3)
        self._has_captured_colors = mesh._colors is not None if mesh else self._info.has_captured_colors
        return self

    @property
    def triangle_count(self) -> int:
        """Source triangles, with every instance counted."""
        return int(self._info.triangles)

    @property
    def mesh_count(self) -> int:
        """1 for each source file, except for glTF."""
        return int(self._info.meshes)

    @property
    def bounds(self) -> NDArray[np.float64]:
        """(2, 3): the lowest and the highest corner."""
        return np.array(self._info.bounds, np.float64) + self._origin

    @property
    def face_ids(self) -> bool:
        """Whether it can give the outputs "triangle" and "barycentric"."""
        return bool(self._info.face_ids)

    def save(self, path: Path, *, progress: Progress = None) -> None:
        """Writes a .scree file, which opens without cooking. A failure leaves an older file as it was."""
        encoded = _check_output(path)
        if self._origin.any():
            raise UnsupportedError(
                "a mesh from float64 arrays this far from zero cannot be saved; subtract its centre, and give that to "
                "Scene.add as a transform"
            )
        _progress.run(
            lambda report: _calls.check(_c.asset_save(self._pointer, encoded, _c.CookDesc(progress=report))),
            progress,
            f"writing {os.fsdecode(os.path.basename(encoded))}",
        )

    def __repr__(self) -> str:
        return f"<scree.Asset of {self.triangle_count} triangles, from {self._name}>"

    def __reduce__(self) -> NoReturn:
        raise ArgumentTypeError("an Asset cannot be pickled or copied; save it, and pass its path")


def _check_output(path: Path) -> bytes:
    encoded = _values.path("the output", path)
    if not encoded.lower().endswith(b".scree"):
        raise ArgumentError(f"{os.fsdecode(encoded)}: a cooked file's name must end in .scree")
    return encoded


TextureQuality = Literal["auto", "lossless", "compact"]
_TEXTURE_QUALITIES = {"auto": 0, "lossless": 1, "compact": 2}


class CookOptions(TypedDict, total=False):
    """The keywords of `cook`."""

    face_ids: bool
    step: float | None
    texture_quality: TextureQuality
    root: Path | None
    cache: Path | bool | None
    cache_limit_mib: float | None
    memory_mib: float | None
    temporary_folder: Path | None
    threads: int | None
    progress: Progress


def _encode_paths(source: Path | Iterable[Path]) -> "tuple[Array[c_char_p], str]":
    """The paths for the library, and a name for them all."""
    if isinstance(source, str | bytes | os.PathLike):
        source = [source]
    if not isinstance(source, list | tuple | Iterator):
        raise _values.wrong_type("a model", "a path or a scree.Mesh", source)
    paths = [_values.path("the model", path) for path in source]
    if not paths:
        raise ArgumentError("the list of paths is empty")
    more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    return (c_char_p * len(paths))(*paths), os.fsdecode(paths[0].rstrip(b"/") or b"/") + more


def _describe(
    options: CookOptions, paths: Iterable[bytes], log: _calls.Log, output: bytes | None = None
) -> _c.CookDesc:
    threads, root, cache = options.get("threads"), options.get("root"), options.get("cache")
    desc = _c.CookDesc(
        threads=0 if threads is None else _values.integer("threads", threads, 1),
        face_ids=_values.flag("face_ids", options.get("face_ids", True)),
        position_step=_values.positive("step", options.get("step")),
        texture_quality=_values.choice("texture_quality", options.get("texture_quality", "auto"), _TEXTURE_QUALITIES),
        logger=log.logger,
        cache_limit_bytes=_cache.limit_bytes(options.get("cache_limit_mib")),
        root=None if root is None else _values.path("root", root),
        memory_bytes=_values.mib_to_bytes("memory_mib", options.get("memory_mib")),
    )
    if any(not path.lower().endswith(b".scree") for path in paths) and (cache is not None or output is None):
        desc.cache_folder = _cache.folder(cache)
    if (named := options.get("temporary_folder")) is not None:
        desc.temporary_folder = _values.path("temporary_folder", named)
    else:
        preferred = os.path.dirname(os.path.abspath(output)) if output else desc.cache_folder
        folders = (preferred, os.environb.get(b"TMPDIR"), b"/var/tmp", b"/tmp")
        desc.temporary_folder = next((f for f in folders if f and os.access(f, os.W_OK | os.X_OK)), None)
    return desc


def open_all(source: Path | Iterable[Path], options: CookOptions) -> list[Asset]:
    """One asset for all the source files, and one for each .scree file."""
    paths, name = _encode_paths(source)
    log = _calls.Log()
    desc = _describe(options, paths, log)

    def work(report: _c.Progress) -> list[Asset]:
        desc.progress = report
        opened, assets = _c.Assets(), []
        try:
            _calls.check(_c.assets_open(paths, len(paths), desc, opened))
            for index in range(opened.count):
                pointer, opened.items[index] = c_void_p(opened.items[index]), None
                assets.append(Asset._adopt(pointer, name, None))
        finally:
            _c.assets_destroy(opened)
        return assets

    with log:
        return _progress.run(work, options.get("progress"), f"cooking {os.path.basename(name)}")


def cook(
    source: Path | Iterable[Path] | Mesh,
    output: Path | None = None,
    *,
    face_ids: bool = True,
    step: float | None = None,
    texture_quality: TextureQuality = "auto",
    root: Path | None = None,
    cache: Path | bool | None = None,
    cache_limit_mib: float | None = None,
    memory_mib: float | None = None,
    temporary_folder: Path | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Asset:
    """Builds a model's cluster hierarchy, or opens a .scree file. It needs no GPU.

    Args:
        source: A .scree, .glb, .gltf, .obj, .ply or .stl file, or a `Mesh`. A folder or a list of source files is
            cooked as one model, in which tiles join without cracks.
        output: A .scree file to write. As with `scree cook`, the cache is then off by default.
        face_ids: Keep the triangles' numbers, for the outputs "triangle" and "barycentric".
        step: Positions snap to the largest power of two that is at most this. By default it is from the mesh.
        texture_quality: "auto" stores a texture with loss only if its image is lossy, as a JPEG is. "lossless" never
            does, and "compact" does wherever that is smaller.
        root: Files that the model names are read only from inside this folder. By default the model's own, or
            the folder that was given.
        cache: A folder that keeps cooked files for later runs, or False. By default the program's: $SCREE_CACHE, else
            $XDG_CACHE_HOME/scree, else ~/.cache/scree. A `Mesh` is never cached.
        cache_limit_mib: By default $SCREE_CACHE_LIMIT, else 10240.
        memory_mib: The most memory that cooking adds to the process, 64 or more. By default it is from the machine.
        temporary_folder: For what does not fit in that. By default the output's folder, else the cache's.
        threads: By default one for each core.
        progress: A function that gets the fraction done, on any thread, and may raise to cancel. True shows a bar on
            standard error after a second, and False never does. By default a terminal or a notebook gets the bar.
    """
    encoded_output = None if output is None else _check_output(output)
    mesh = source if isinstance(source, Mesh) else None
    paths, name = ((c_char_p * 0)(), "a mesh") if isinstance(source, Mesh) else _encode_paths(source)
    options = CookOptions(
        face_ids=face_ids,
        step=step,
        texture_quality=texture_quality,
        root=root,
        cache=cache,
        cache_limit_mib=cache_limit_mib,
        memory_mib=memory_mib,
        temporary_folder=temporary_folder,
        threads=threads,
    )
    log = _calls.Log()
    desc = _describe(options, paths, log, encoded_output)

    def work(report: _c.Progress) -> Asset:
        desc.progress = report
        if mesh:
            return Asset._adopt(_calls.create(_c.asset_from_mesh, mesh._describe(), mesh._material, desc), name, mesh)
        return Asset._adopt(_calls.create(_c.asset_open_files, paths, len(paths), desc), name, None)

    with log:
        asset = _progress.run(work, progress, f"cooking {os.path.basename(name)}")
    if output is not None:
        asset.save(output, progress=progress if not callable(progress) else False)
    return asset
