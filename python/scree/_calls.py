"""Calling the library: its results, its warnings, the objects that it makes, and Ctrl-C."""

import contextlib
import errno
import os
import queue
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable
from ctypes import c_void_p
from typing import Any, Generic, TypeVar

from . import _c, _errors

T = TypeVar("T")

_ERRORS: dict[int, type[_errors.Error]] = {
    _c.ERROR_ARGUMENT: _errors.ArgumentError,
    _c.ERROR_STALE_HANDLE: _errors.ArgumentError,
    _c.ERROR_MEMORY: _errors.OutOfMemoryError,
    _c.ERROR_LIMIT: _errors.LimitError,
    _c.ERROR_IO: _errors.FileError,
    _c.ERROR_FORMAT: _errors.FormatError,
    _c.ERROR_UNSUPPORTED: _errors.UnsupportedError,
    _c.ERROR_DEVICE: _errors.DeviceError,
    _c.ERROR_DEVICE_LOST: _errors.DeviceLostError,
}
_FILE_ERRORS = {errno.ENOENT: _errors.MissingFileError, errno.EACCES: _errors.FilePermissionError}


def check(result: int) -> None:
    """Raises a ScreeResult. Call it on the thread that got the result, which has the message."""
    if not result:
        return
    message = os.fsdecode(_c.error_message())
    for number, kind in _FILE_ERRORS.items():
        if result == _c.ERROR_IO and message.endswith(os.strerror(number)):
            error = kind(message)
            error.errno = number
            raise error
    raise _ERRORS.get(result, _errors.Error)(message)


def create(function: Callable[..., int], *arguments: Any) -> c_void_p:
    """Calls a function whose last parameter receives a new object."""
    made = c_void_p()
    check(function(*arguments, made))
    return made


def finalize(owner: object, destroy: Callable[[], None], *, at_exit: bool = False) -> Callable[[], object]:
    """Calls `destroy` once: when `owner` is collected, or when the result is called.

    A forked child never does, as it lacks the threads and the driver's state that destroying would wait for.
    """
    process = os.getpid()
    finalizer = weakref.finalize(owner, lambda: destroy() if os.getpid() == process else None)
    finalizer.atexit = at_exit  # type: ignore[misc]
    return finalizer


class Log:
    """Collects the library's warnings from any thread. Leaving a `with` block issues them on the caller's."""

    def __init__(self) -> None:
        messages: deque[bytes] = deque()
        self._messages = messages
        self.logger = _c.Logger(_c.WarnFunction(lambda _, message: messages.append(message)))

    def add(self, message: str) -> None:
        self._messages.append(os.fsencode(message))

    def __enter__(self) -> "Log":
        return self

    def __exit__(self, *_: object) -> None:
        while self._messages:
            with contextlib.suppress(IndexError):  # another thread took the last
                _errors.warn(os.fsdecode(self._messages.popleft()))


class Cancellation:
    """Set once nobody waits for a call any more."""

    def __init__(self, is_possible: bool) -> None:
        self._is_possible = is_possible
        self.is_set = False

    def progress(self) -> _c.Progress:
        """A ScreeProgress that does nothing but cancel."""
        return _c.Progress(_c.ReportFunction(lambda *_: not self.is_set)) if self._is_possible else _c.Progress()


class _Call(Generic[T]):
    result: T
    error: BaseException | None = None

    def __init__(self, work: Callable[[Cancellation], T]) -> None:
        self.work = work
        self.cancellation = Cancellation(is_possible=True)
        self.done = threading.Lock()
        self.done.acquire()


_idle_helpers: list[queue.SimpleQueue[_Call[Any]]] = []
os.register_at_fork(after_in_child=_idle_helpers.clear)


def _serve(inbox: queue.SimpleQueue[_Call[Any]]) -> None:
    while True:
        call = inbox.get()
        try:
            call.result = call.work(call.cancellation)
        except BaseException as error:
            call.error = error
        done = call.done
        del call  # so that the caller alone keeps the result alive
        _idle_helpers.append(inbox)
        done.release()


def interruptible(work: Callable[[Cancellation], T], *, is_brief: bool = False) -> T:
    """Runs `work` so that Ctrl-C ends the wait at once; the work then stops when it next looks at its cancellation.

    Python handles signals on the main thread alone, and only between calls into C, so a helper thread makes that
    thread's calls. It also keeps KeyboardInterrupt out of ctypes callbacks, which would swallow it. Handing over
    takes up to 0.3 ms, so work that `is_brief` runs here, and Ctrl-C waits for its end.
    """
    if is_brief or threading.current_thread() is not threading.main_thread() or sys.is_finalizing():
        return work(Cancellation(is_possible=False))
    if _idle_helpers:
        inbox = _idle_helpers.pop()
    else:
        inbox = queue.SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), name="scree", daemon=True).start()
    call = _Call(work)
    try:
        inbox.put(call)
        # A signal that lands on another thread does not end the wait, so look up now and then.
        while not call.done.acquire(timeout=0.1):
            pass
        if call.error:
            raise call.error
        return call.result
    finally:
        call.cancellation.is_set = True
        call.error = None  # its traceback refers to this frame
