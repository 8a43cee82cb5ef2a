"""What a forked child must know of the graphics drivers that its parent had loaded."""

import ctypes
import os

_has_loaded_drivers = False
_has_inherited_drivers = False


def note_drivers() -> None:
    """Call it before anything that loads them."""
    global _has_loaded_drivers
    _has_loaded_drivers = True


def has_inherited_drivers() -> bool:
    return _has_inherited_drivers


def _after_fork() -> None:
    """The drivers' exit handlers wait for threads that only the parent has, and hang or crash.

    So the child's exit() stops short of all the C handlers that it inherited, as multiprocessing's children do.
    """
    global _has_inherited_drivers
    if _has_loaded_drivers:
        _has_inherited_drivers = True
        libc = ctypes.CDLL(None)
        libc.on_exit(libc._exit, None)  # which passes it the exit status


os.register_at_fork(after_in_child=_after_fork)
