"""Rendering."""

import ctypes
import os
import time
from collections.abc import Iterable
from typing import Any, Literal, NoReturn

from numpy.typing import ArrayLike

from . import _c, _cache, _calls, _devices, _values
from ._cameras import Cameras
from ._devices import Arrays, Backend, Device
from ._errors import ArgumentError, ArgumentTypeError, ForkError, UnsupportedError
from ._images import OUTPUTS, Images
from ._scene import Scene
from ._session import Session

_BRIEF_SECONDS = 0.05
_TIERS = {"auto": (0, 0), "full": (_c.FULL_TIER, 0), "portable": (0, _c.FULL_TIER)}  # required, disabled


def _output_names(outputs: Any) -> tuple[str, ...]:
    if not isinstance(outputs, Iterable):
        raise _values.wrong_type("outputs", "a name or a list of names", outputs)
    names = [outputs] if isinstance(outputs, str) else list(outputs)
    for name in names:
        _values.choice("an output", name, OUTPUTS)
    if not names:
        raise ArgumentError(f"outputs must name at least one of {', '.join(OUTPUTS)}")
    return tuple(dict.fromkeys(map(str, names)))


def _color(name: str, value: ArrayLike) -> ctypes.Array[ctypes.c_float]:
    return (ctypes.c_float * 3)(*(_values.number(name, channel, 0) for channel in _values.floats(name, value, (3,))))


def _direction(name: str, value: ArrayLike) -> list[float]:
    vector = _values.floats(name, value, (3,))
    if not vector.any():
        raise ArgumentError(f"{name} must not be 0, 0, 0")
    return [float(axis) for axis in vector]


def _check_face_ids(scene: Scene) -> None:
    for model in scene._models:
        if not model.asset.face_ids:
            raise UnsupportedError(
                f'{model.asset._name} was cooked without face ids, so it cannot give "triangle" or "barycentric"; cook '
                "it again with scree.cook, or with `scree cook --face-ids`"
            )


def _is_mostly_scans(scene: Scene) -> bool:
    """By triangles, so that a small object does not change how the rest of the scene looks."""
    assets = (model.asset for model in scene._models)
    return sum(asset.triangle_count * (1 if asset._has_captured_colors else -1) for asset in assets) > 0


class Renderer:
    """Draws a scene on one device, and follows the scene's changes. Keep it for many renders.

    It belongs to the process that made it, so in a DataLoader make it in the worker. Threads take turns with a scene
    and all its renderers.

    Args:
        scene: What to draw.
        device: An index into `devices()`; or "cuda:N" or a torch.device, which count as CUDA does. By default PyTorch's
            current GPU if it has started CUDA, and otherwise the first device.
        arrays: Where results are. "auto" is "cuda" on NVIDIA's GPUs. It is "host" on others, in a DataLoader's worker,
            and, with a warning, if CUDA does not start.
        backend: The graphics API.
        tier: The renderer's shaders. "auto" is "full" where the device can run those.
        pool_mib: GPU memory for streamed geometry. By default an eighth of the device's.
        textures_mib: The most GPU memory for texture tiles. By default 512, and more if the cameras need it.
        threads: For streaming, decoding and compiling. By default one for each core.
        cache: The folder that keeps compiled pipelines, as for `cook`. By default the scene's.
        validate: Fail on any message of the graphics API's validation.
    """

    def __init__(
        self,
        scene: Scene,
        device: int | str | object | None = None,
        *,
        arrays: Arrays = "auto",
        backend: Backend = "vulkan",
        tier: Literal["auto", "full", "portable"] = "auto",
        pool_mib: float | None = None,
        textures_mib: float | None = None,
        threads: int | None = None,
        cache: _values.Path | bool | None = None,
        validate: bool = False,
    ) -> None:
        if not isinstance(scene, Scene):
            raise _values.wrong_type("scene", "a scree.Scene", scene)
        self._scene = scene
        self._process = os.getpid()
        self._log = _calls.Log()
        self._last_job: object = None  # what decides the cost of a camera, for the last render that succeeded
        self._brief_count = 0.0  # how many cameras of that job are drawn in _BRIEF_SECONDS
        _values.choice("arrays", arrays, dict.fromkeys(("auto", "cuda", "host")))
        if arrays == "auto" and _devices.is_loader_worker():  # which cannot send imported memory to its parent
            arrays = "host"
        required, disabled = _values.choice("tier", tier, _TIERS)
        folder = _cache.folder(scene._options.get("cache") if cache is None else cache)
        device_desc = _c.DeviceDesc(
            backend=_values.choice("backend", backend, _c.BACKEND),
            index=_devices.find_index(device, backend),
            required=required,
            disabled=disabled,
            validate=_values.flag("validate", validate),
            logger=self._log.logger,
            pipeline_cache_path=folder and os.path.join(folder, b"scree-pipelines.bin"),
        )
        renderer_desc = _c.RendererDesc(
            pool_bytes=_values.mib_to_bytes("pool_mib", pool_mib),
            texture_bytes=_values.mib_to_bytes("textures_mib", textures_mib),
            threads=0 if threads is None else _values.integer("threads", threads, 1),
            logger=self._log.logger,
        )

        def open_session(_: object) -> None:
            with scene._use() as renderer_desc.scene:
                self._session = session = Session(backend, device_desc, renderer_desc, arrays, self._log, scene)
                _calls.finalize(self, session.close, at_exit=True)
                scene._sessions.add(session)

        with self._log:
            _calls.interruptible(open_session)

    @property
    def scene(self) -> Scene:
        """What it draws."""
        return self._scene

    @property
    def device(self) -> Device:
        """Where it draws."""
        return self._session.device

    @property
    def arrays(self) -> Arrays:
        """Where its results are: "cuda" or "host"."""
        return self._session.arrays

    def render(
        self,
        cameras: Cameras,
        outputs: str | Iterable[str] = ("color", "depth"),
        *,
        size: ArrayLike | None = None,
        near: float | None = None,
        far: float | None = None,
        depth_along: Literal["auto", "axis", "ray"] = "auto",
        normal_space: Literal["world", "camera"] = "world",
        error: float | None = None,
        sides: Literal["auto", "one", "two"] = "auto",
        samples: int = 1,
        background: ArrayLike | Literal["sky", "none"] | None = "sky",
        lighting: Literal["auto", "lit", "unlit"] = "auto",
        shadows: bool = True,
        bloom: bool = True,
        up: ArrayLike | None = None,
        sun: ArrayLike | None = None,
        sun_color: ArrayLike | None = None,
        exposure: float | None = None,
        fog: float = 0,
        tonemap: Literal["neutral", "none"] = "neutral",
        show: Literal["shaded", "albedo", "normals", "clusters", "triangles", "lod", "overdraw"] = "shaded",
    ) -> Images:
        """Draws an image for each camera, and returns when all are complete. Defaults are `scree render --cameras`'s.

        Args:
            cameras: Any number, of one size. Many in one call are much faster than one in each.
            outputs: Any of "color", "depth", "normal", "instance", "triangle" and "barycentric"; see `Images`.
            size: Scales each camera's image to this width and height, so that it shows the same.
            near, far: Nothing nearer or farther is drawn. By default nothing is cut.
            depth_along: "axis" is z and "ray" is range. "auto" is "ray" for fisheye and equirectangular lenses.
            normal_space: "camera" has OpenCV's axes.
            error: The largest deviation in pixels; 0 draws the source triangles. By default 1, or 0 with "triangle" or
                "barycentric". Above 0, a simplified triangle's id is -1.
            sides: "auto" draws the back faces of all but glTF's one-sided materials.
            samples: Colour is the mean of this many jittered frames. Other outputs stay at pixel centres.
            background: "sky"; a linear red, green and blue from 0 to 1; or None or "none", which makes alpha the share
                of the pixel that surfaces cover.
            lighting: "unlit" shows base colours exactly. "auto" is unlit if most triangles are of scans: an OBJ, PLY
                or `Mesh` with vertex colours or textures.
            shadows: The sun's shadows.
            bloom: Light that bleeds around what is brighter than white.
            up: Where the sky is. By default 0, 1, 0.
            sun: The direction towards the sun.
            sun_color: Its linear colour and strength: 3, 3, 3 lights white to about 1.
            exposure: Multiplies the models' own lights.
            fog: Density, per unit of distance.
            tonemap: Khronos PBR Neutral, or plain clamping.
            show: What "color" shows.
        """
        self._check_process()
        if not isinstance(cameras, Cameras):
            raise _values.wrong_type("cameras", "scree.Cameras", cameras)
        names = _output_names(outputs)
        _values.integer("the number of cameras", len(cameras), 0)
        if size is not None:
            cameras = cameras.resized(size)
        if near is not None or far is not None:
            cameras = cameras._clipped(_values.positive("near", near), _values.positive("far", far))

        frame = _c.FrameDesc(
            depth_along=_values.choice("depth_along", depth_along, _c.DEPTH),
            normal_space=_values.choice("normal_space", normal_space, _c.NORMALS),
            sides=_values.choice("sides", sides, _c.SIDES),
            samples=_values.integer("samples", samples, 1, _c.MAX_SAMPLES),
            no_shadows=not _values.flag("shadows", shadows),
            no_bloom=not _values.flag("bloom", bloom),
            exposure=_values.positive("exposure", exposure),
            fog_density=_values.number("fog", fog, 0),
            tonemap=_values.choice("tonemap", tonemap, _c.TONEMAP),
            show=_values.choice("show", show, _c.SHOW),
        )
        frame.width, frame.height = cameras.size
        if error is not None:
            frame.error_px = _values.number("error", error, 0)
            frame.full_detail = frame.error_px == 0
        if background is None or isinstance(background, str):
            frame.transparent = background is None or _values.choice("background", background, {"sky": 0, "none": 1})
        else:
            frame.background = _color("background", background)
        if up is not None:
            frame.sky_up[:] = _direction("up", up)
        if sun is not None:
            frame.to_sun[:] = _direction("sun", sun)
        if sun_color is not None:
            frame.sun_color = _color("sun_color", sun_color)
        chosen_lighting = _values.choice("lighting", lighting, {"auto": None, **_c.LIGHTING})

        job = names, frame.width, frame.height, frame.samples, frame.full_detail, self._scene._additions
        is_brief = job == self._last_job and len(cameras) <= self._brief_count

        def draw(cancellation: _calls.Cancellation) -> Images:
            with self._scene._use():
                if "triangle" in names or "barycentric" in names:
                    _check_face_ids(self._scene)
                automatic = _c.LIGHTING["unlit" if _is_mostly_scans(self._scene) else "lit"]
                frame.lighting = automatic if chosen_lighting is None else chosen_lighting
                self._last_job, start = None, time.perf_counter()
                arrays = self._session.draw(frame, cameras, names, cancellation)
                self._last_job, self._brief_count = job, len(cameras) * _BRIEF_SECONDS / (time.perf_counter() - start)
                return Images(arrays)

        with self._log:
            return _calls.interruptible(draw, is_brief=is_brief)

    def empty_cache(self) -> None:
        """Frees the GPU memory of results that were dropped, which is otherwise kept a while for later ones."""
        self._check_process()
        self._session.trim()

    def close(self) -> None:
        """Frees the device now, and not when the renderer is collected. Images stay valid."""
        with self._log:
            self._session.close()

    def __enter__(self) -> "Renderer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<scree.Renderer on {self.device.name}>"

    def __reduce__(self) -> NoReturn:
        raise ArgumentTypeError("a Renderer cannot be pickled or copied; make one in each worker, at its first use")

    def _check_process(self) -> None:
        if os.getpid() != self._process:
            raise ForkError(
                f"this renderer was made in process {self._process}, and cannot be used after a fork; make one in "
                "each worker, at its first use or in worker_init_fn"
            )
