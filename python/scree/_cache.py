"""Where cooked models and pipelines are kept: the same folder as the program's."""

import os
from typing import Any

from . import _values
from ._errors import ArgumentError, warn


def _default_folder() -> str:
    if named := os.environ.get("SCREE_CACHE"):
        return named
    if (shared := os.environ.get("XDG_CACHE_HOME", "")).startswith("/"):
        return os.path.join(shared, "scree")
    home = os.environ.get("HOME")
    return os.path.join(home, ".cache", "scree") if home else "off"


def folder(cache: Any) -> bytes | None:
    """Makes the folder that a `cache` argument stands for. None if there is to be no cache."""
    if cache is None or cache is True:
        cache = _default_folder()
    if cache is False or (isinstance(cache, str) and cache == "off"):
        return None
    path = os.path.abspath(_values.path("cache", cache))
    try:
        os.makedirs(path, 0o700, exist_ok=True)
    except OSError as error:
        warn(f"{os.fsdecode(path)}: going on without a cache: {error.strerror}")
        return None
    return path


def limit_bytes(mib: float | None) -> int:
    if mib is not None or not (text := os.environ.get("SCREE_CACHE_LIMIT")):
        return _values.mib_to_bytes("cache_limit_mib", mib)
    try:
        mib = float(text)
    except ValueError:
        raise ArgumentError(f"SCREE_CACHE_LIMIT must be a number of MiB, not {text!r}") from None
    return _values.mib_to_bytes("SCREE_CACHE_LIMIT", mib)
