#!/usr/bin/env python3
"""Packs a build and the Python package into a wheel (PEP 427). `make wheel` runs this in the checkout's environment."""

import argparse
import base64
import hashlib
import re
import shutil
import stat
import subprocess
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

import native
from licenses import license_files

CHECKOUT = Path(__file__).resolve().parents[2]


def find(pattern: str, file: str) -> str:
    (found,) = re.findall(pattern, (CHECKOUT / file).read_text())
    return str(found)


def lines(*texts: str) -> bytes:
    return "".join(f"{text}\n" for text in texts).encode()


def metadata(project: dict[str, Any], version: str, licenses: list[str]) -> bytes:
    return lines(
        "Metadata-Version: 2.4",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {requirement}" for requirement in project["dependencies"]),
        *(f"Classifier: {classifier}" for classifier in project["classifiers"]),
        *(f"License-File: {name}" for name in licenses),
        "Description-Content-Type: text/markdown",
        "",
        (CHECKOUT / project["readme"]).read_text(),
    )


def write_wheel(path: Path, files: dict[str, bytes], programs: set[str], record: str) -> None:
    """Entries carry no time, so the same files give the same wheel."""
    rows = []
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.append(f"{name},sha256={digest},{len(content)}")
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (files | {record: lines(*rows, f"{record},,")}).items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if name in programs else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the wheel replaces the folder dist in here")
    parser.add_argument("environment", type=Path, help="the conda environment that the build used")
    parser.add_argument("--lavapipe", choices=["ON", "OFF"], required=True, help="include the software driver")
    given = parser.parse_args()
    environment = given.environment.resolve()

    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    version = find(r'define SCREE_VERSION "(.+)"', "include/scree/core.h")
    glibc = find(r"sysroot_linux-64=([\d.]+)", "environment.yml")
    tag = f"py3-none-manylinux_{glibc.replace('.', '_')}_x86_64"

    with tempfile.TemporaryDirectory() as staging:
        package = Path(staging, "scree")
        shutil.copytree(CHECKOUT / "python/scree", package, ignore=shutil.ignore_patterns("__pycache__"))
        sonames = native.stage(given.build, environment, package / "_native", given.lavapipe == "ON")
        subprocess.run([CHECKOUT / "tools/check_glibc.sh", package], check=True)
        paths = sorted(path for path in package.rglob("*") if path.is_file())
        files = {str(path.relative_to(staging)): path.read_bytes() for path in paths}
    programs = {name for name in files if name.startswith("scree/_native/bin/")}

    info = f"scree-{version}.dist-info"
    licenses = {"LICENSE": (CHECKOUT / "LICENSE").read_bytes()} | license_files(environment, sonames)
    files |= {f"{info}/licenses/{name}": licenses[name] for name in sorted(licenses)}
    files[f"{info}/METADATA"] = metadata(project, version, sorted(licenses))
    files[f"{info}/WHEEL"] = lines("Wheel-Version: 1.0", "Generator: scree", "Root-Is-Purelib: false", f"Tag: {tag}")
    scripts = (f"{name} = {function}" for name, function in project["scripts"].items())
    files[f"{info}/entry_points.txt"] = lines("[console_scripts]", *scripts)

    wheel = given.build / "dist" / f"scree-{version}-{tag}.whl"
    shutil.rmtree(wheel.parent, ignore_errors=True)
    wheel.parent.mkdir()
    write_wheel(wheel, files, programs, f"{info}/RECORD")
    print(f"Wrote {wheel}, {wheel.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
