"""The build backend (PEP 517) that lets pip install a checkout or a git URL.

It runs in the user's Python and needs no package, as `make wheel` takes its tools from the checkout's own environment.
"""

import os
import shutil
import subprocess
from pathlib import Path


class UnsupportedOperation(Exception):
    """How PEP 517 has a backend decline to make a source distribution."""


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    # pip's isolation is for the user's Python, and must not reach the environment's.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    subprocess.run(["make", "wheel"], env=variables, check=True)
    (wheel,) = Path("build/dist").glob("*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("Scree has no source distribution: build a wheel, or install from a git URL")
