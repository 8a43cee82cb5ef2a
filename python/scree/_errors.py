"""Exceptions and warnings."""

import os
import sys
import warnings
from types import FrameType


class Error(Exception):
    """Any failure of Scree. The objects involved stay usable."""


class ArgumentError(Error, ValueError):
    """A wrong value or shape, or a model or instance that was removed."""


class ArgumentTypeError(Error, TypeError):
    """An argument, or an array's elements, of the wrong type."""


class OutOfRangeError(Error, IndexError, ValueError):
    """An index of a camera, image, mesh or vertex that does not exist."""


class MissingOutputError(Error, AttributeError):
    """An output that `Renderer.render` was not asked for."""


class ClosedError(Error, ValueError):
    """A scene or renderer that was closed."""


class ForkError(Error, RuntimeError):
    """An object that belongs to the process from which this one was forked."""


class FileError(Error, OSError):
    """A file that cannot be opened, read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or folder that does not exist."""


class FilePermissionError(FileError, PermissionError):
    """A file or folder that this user may not open."""


class FormatError(Error, ValueError):
    """A file whose content is wrong."""


class OutOfMemoryError(Error, MemoryError):
    """Host or GPU memory ran out."""


class LimitError(Error, ValueError):
    """A request past a limit of Scree or of the device."""


class UnsupportedError(Error, NotImplementedError):
    """Something valid that Scree, the device or the model cannot do."""


class DeviceError(Error, RuntimeError):
    """The graphics API or CUDA failed, or validation objected."""


class DeviceLostError(DeviceError):
    """The GPU was reset or has gone. The renderer's next call opens it again."""


class ExportError(Error, BufferError, ValueError):
    """An array that cannot be handed over on that device, or without a copy."""


class ScreeWarning(UserWarning):
    """Something that Scree left out or worked around, such as a missing texture."""


def warn(message: str) -> None:
    """Attributes the warning to the nearest caller outside the package."""
    package = os.path.dirname(__file__)
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and os.path.dirname(frame.f_code.co_filename) == package:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ScreeWarning, stacklevel=level)
