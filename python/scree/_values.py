"""Checks and converts what callers pass, so that C only ever gets what its types promise."""

import math
import operator
import os
from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, ArgumentTypeError, OutOfRangeError

T = TypeVar("T")
Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]

MAX_U32 = 0xFFFFFFFF
MAX_FLOAT32 = float(np.finfo(np.float32).max)


def wrong_type(name: str, wanted: str, value: object) -> ArgumentTypeError:
    return ArgumentTypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def path(name: str, value: Any) -> bytes:
    if not isinstance(value, str | bytes | os.PathLike):
        raise wrong_type(name, "a path", value)
    try:
        encoded = os.fsencode(value)
    except UnicodeError as error:
        raise ArgumentError(f"{name} is not a possible path: {error}") from None
    if b"\0" in encoded:
        raise ArgumentError(f"{name} has a null character")
    return encoded


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, int | np.bool_):  # "off" would be true
        raise wrong_type(name, "True or False", value)
    return bool(value)


def choice(name: str, value: Any, choices: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in choices:
        kind = ArgumentError if isinstance(value, str) else ArgumentTypeError
        raise kind(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices[value]


def integer(name: str, value: Any, low: int, high: int = MAX_U32) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise wrong_type(name, "an integer", value) from None
    if not low <= whole <= high:
        raise ArgumentError(f"{name} must be from {low} to {high}, not {whole}")
    return whole


def index(noun: str, value: Any, count: int) -> int:
    """Counts from the end if negative."""
    try:
        whole = operator.index(value)
    except TypeError:
        raise wrong_type(f"the index of {noun}", "an integer", value) from None
    if not -count <= whole < count:
        raise OutOfRangeError(f"there is no {noun} {whole} among {count}")
    return whole % count


def bounds(key: slice) -> slice:
    try:
        key.indices(0)
    except (TypeError, ValueError) as error:
        raise (ArgumentTypeError if isinstance(error, TypeError) else ArgumentError)(str(error)) from None
    return key


def number(name: str, value: Any, low: float = -MAX_FLOAT32, high: float = MAX_FLOAT32) -> float:
    real = value if type(value) in (int, float) and abs(value) <= MAX_FLOAT32 else float(floats(name, value, ()))
    if not low <= real <= high:
        raise ArgumentError(f"{name} must be from {low:g} to {high:g}, not {real:g}")
    return float(real)


def positive(name: str, value: Any) -> float:
    """None gives 0, which asks the library for its default."""
    if value is None:
        return 0
    real = number(name, value)
    if real <= 0:
        raise ArgumentError(f"{name} must be above 0, not {real:g}")
    return real


def mib_to_bytes(name: str, value: Any) -> int:
    return math.ceil(min(positive(name, value), 1e9) * 2**20)


def array(name: str, value: Any) -> NDArray[Any]:
    """Any array of real numbers or booleans, on the host. It may be the caller's own memory."""
    try:
        if hasattr(value, "detach"):  # PyTorch, on any device and with any gradient
            value = value.detach().cpu()
        elif hasattr(value, "__cuda_array_interface__") and hasattr(value, "get"):  # CuPy
            value = value.get()
        converted = np.asarray(value)
    except (TypeError, RuntimeError) as error:
        raise ArgumentTypeError(f"{name} cannot be read as an array: {error}") from None
    except ValueError as error:
        raise ArgumentError(f"{name} cannot be read as an array: {error}") from None
    if converted.dtype.kind not in "biuf":
        found = converted.dtype if converted.ndim else type(value).__name__
        raise ArgumentTypeError(f"{name} must hold real numbers, not {found}")
    return converted


def check_shape(name: str, values: NDArray[Any], *shapes: tuple[int | str, ...]) -> None:
    """A letter in a shape stands for any length."""
    for shape in shapes:
        if len(shape) == values.ndim and all(
            isinstance(wanted, str) or wanted == length for wanted, length in zip(shape, values.shape, strict=True)
        ):
            return
    wanted = " or ".join(str(shape).replace("'", "") for shape in shapes)
    raise ArgumentError(f"{name} must have the shape {wanted}, not {values.shape}")


def floats(name: str, value: Any, *shapes: tuple[int | str, ...]) -> NDArray[np.floating[Any]]:
    """Finite numbers, as float32 if they came so and as float64 otherwise."""
    values = array(name, value)
    check_shape(name, values, *shapes)
    if values.dtype.kind == "b":
        raise ArgumentTypeError(f"{name} must hold numbers, not bool")
    with np.errstate(over="ignore"):
        values = values if values.dtype == np.float32 else values.astype(np.float64, copy=False)
    is_finite = np.isfinite(values)
    if not is_finite.all():
        place = np.argwhere(~is_finite)[0].tolist() if values.ndim else ""
        raise ArgumentError(f"{name}{place} is not finite")
    return values


def integers(name: str, value: Any, *shapes: tuple[int | str, ...]) -> NDArray[np.integer[Any]]:
    values = array(name, value)
    if values.dtype.kind not in "iu" and values.size:
        raise ArgumentTypeError(f"{name} must hold integers, not {values.dtype}")
    check_shape(name, values, *shapes)
    return values if values.size else values.astype(np.int64)


def sizes(value: Any, *shapes: tuple[int | str, ...]) -> NDArray[np.uint32]:
    """Widths and heights."""
    values = integers("size", value, *shapes)
    if values.size and not 1 <= int(values.min()) <= int(values.max()) <= MAX_U32:
        raise ArgumentError(f"size must be a width and a height of at least 1 and under 2**32, not {value}")
    return values.astype(np.uint32)


def affine_rows(name: str, matrices: NDArray[np.floating[Any]]) -> NDArray[np.floating[Any]]:
    """The first three rows of 3x4 or 4x4 matrices."""
    if matrices.shape[-2] == 4 and matrices.size and np.abs(matrices[..., 3, :] - (0, 0, 0, 1)).max() > 1e-4:
        raise ArgumentError(f"the last row of {name} must be 0, 0, 0, 1; is it transposed?")
    return matrices[..., :3, :]
