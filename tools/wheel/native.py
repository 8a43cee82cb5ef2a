"""Chooses the programs and libraries of a build that go into the wheel, and readies them to leave the checkout."""

import shutil
import subprocess
from pathlib import Path

PRIVATE = "lib/scree/private"
PRIVATE_PREFIX = "libscree-"

# What is run or opened by name. The validation layer and wgpu-native are for developers of the engine.
ENTRY_POINTS = ["bin/scree", "bin/scree-view", "lib/libscree.so", f"{PRIVATE}/libscree-vulkan.so.1"]
LAVAPIPE = f"{PRIVATE}/libscree-vulkan_lvp.so"

# All that the wheel takes from the system.
GLIBC = {"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1", "ld-linux-x86-64.so.2"}


def with_needs(build: Path, entry_points: list[str]) -> set[str]:
    """These files and the private libraries that they link, directly or not."""
    found, pending = set(), list(entry_points)
    while pending:
        if (name := pending.pop()) in found:
            continue
        found.add(name)
        for soname in subprocess.check_output(["patchelf", "--print-needed", build / name], text=True).split():
            if soname.startswith(PRIVATE_PREFIX):
                pending.append(f"{PRIVATE}/{soname}")
            elif soname not in GLIBC:
                raise SystemExit(f"{name} needs the system's {soname}, which a manylinux wheel may not")
    return found


def forget_environment(file: Path, environment: Path) -> None:
    """Overwrites the environment's path with one of the same length that can never be a folder.

    conda writes that path into the Vulkan loader, which would load any driver that is listed under it. pip builds in
    /tmp, where anyone can make the folder again.
    """
    path = bytes(environment)
    file.write_bytes(file.read_bytes().replace(path, b"/dev/null".ljust(len(path), b"/")[: len(path)]))


def stage(build: Path, environment: Path, folder: Path, with_lavapipe: bool) -> list[str]:
    """Fills `folder` like an installation, without links. Returns the sonames that the copies have in `environment`."""
    names = with_needs(build, [*ENTRY_POINTS, LAVAPIPE] if with_lavapipe else ENTRY_POINTS)
    for name in names:
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(build / name, copy)
        forget_environment(copy, environment)
    # GCC's runtime comes with debug information, which would be half of the wheel.
    subprocess.run(["strip", "--strip-debug", folder / PRIVATE / "libscree-stdc++.so.6"], check=True)
    copies = (path.name for path in (folder / PRIVATE).iterdir() if path.name != "libscree-hooks.so")
    return ["lib" + name.removeprefix(PRIVATE_PREFIX) for name in copies]
