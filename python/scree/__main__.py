"""The `scree` command, which is also `python -m scree`."""

import os
import signal
import sys
from typing import NoReturn


def main() -> NoReturn:
    """Replaces this process with the program, so that signals and the exit status are the program's own."""
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores them, and the program would inherit that
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "_native", "bin", "scree")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
