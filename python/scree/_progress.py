"""Reports a cook's progress, to the caller's function or on standard error."""

import contextlib
import sys
import time
from collections.abc import Callable
from typing import TypeAlias

from . import _c, _calls, _values

Progress: TypeAlias = Callable[[float], object] | bool | None

_QUIET_SECONDS = 1.0
_BAR_COLUMNS = 24


class _Bar:
    """One line that appears once the work has taken a while, and is erased at its end."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._start = time.monotonic()
        self._shown = ""

    def __call__(self, fraction: float) -> None:
        line = f"{self._label} [{'#' * int(fraction * _BAR_COLUMNS):<{_BAR_COLUMNS}}] {int(fraction * 100):3}%"
        if line != self._shown and time.monotonic() - self._start >= _QUIET_SECONDS:
            self._shown = line
            self._write("\r" + line)

    def erase(self) -> None:
        if self._shown:
            self._write("\r" + " " * len(self._shown) + "\r")

    @staticmethod
    def _write(text: str) -> None:
        with contextlib.suppress(OSError, ValueError):  # a closed stream must not fail the cook
            print(text, end="", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return "ipykernel" in sys.modules or bool(getattr(sys.stderr, "isatty", bool)())


def run(work: Callable[[_c.Progress], _calls.T], progress: Progress, label: str) -> _calls.T:
    """Runs `work` interruptibly with a ScreeProgress. An exception from `progress` cancels it, and is raised."""
    bar = _Bar(label)
    if callable(progress):
        show: Callable[[float], object] | None = progress
    else:
        show = bar if (_is_watched() if progress is None else _values.flag("progress", progress)) else None

    def call(cancellation: _calls.Cancellation) -> _calls.T:
        raised: list[BaseException] = []

        def report(_: object, fraction: float) -> bool:
            try:
                if show and not raised and not cancellation.is_set:
                    show(fraction)
            except BaseException as error:
                raised.append(error)
            return not raised and not cancellation.is_set

        try:
            return work(_c.Progress(_c.ReportFunction(report)))
        finally:
            if raised:
                raise raised.pop() from None

    try:
        return _calls.interruptible(call)
    finally:
        bar.erase()
