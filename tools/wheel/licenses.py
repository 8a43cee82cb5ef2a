"""Finds the licences of the conda packages whose code is in the wheel."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

# These are compiled into Scree, so no library names them.
HEADER_ONLY = {"fast_float", "libvulkan-headers", "rapidjson", "vulkan-memory-allocator"}


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    license: str
    files: frozenset[str]
    download: Path  # where the installer unpacked it

    @staticmethod
    def read(record: Path) -> "Package":
        fields = json.loads(record.read_text())
        return Package(
            fields["name"],
            fields["version"],
            fields.get("license", ""),
            frozenset(fields["files"]),
            Path(fields["extracted_package_dir"]),
        )

    def license_texts(self) -> dict[str, bytes]:
        folders = [self.download / "info/licenses", self.download / "share/licenses"]
        texts = {path.name: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}
        if not texts:
            raise SystemExit(
                f"The licence of {self.name} is not in {self.download}. If the installer's cache was cleaned, remove "
                ".env and run make again."
            )
        return texts


def license_files(environment: Path, sonames: Iterable[str]) -> dict[str, bytes]:
    """The licences of these libraries and of the header-only ones, and a list of them, by relative path."""
    packages = {package.name: package for package in map(Package.read, environment.glob("conda-meta/*.json"))}
    owners = {file: package.name for package in packages.values() for file in package.files}
    files: dict[str, bytes] = {}
    listing = ["This wheel contains code from these conda-forge packages, each under its own licence.", ""]
    for name in sorted(HEADER_ONLY | {owners[f"lib/{soname}"] for soname in sonames}):
        package = packages[name]
        files |= {f"{name}/{file}": text for file, text in package.license_texts().items()}
        if "GCC-exception" in package.license:  # GCC's packages hold the exception, but not the GPL that it amends
            files[f"{name}/COPYING3"] = packages["binutils_impl_linux-64"].license_texts()["COPYING3"]
        listing.append(f"{name} {package.version}: {package.license}")
    return files | {"BUNDLED.txt": "\n".join([*listing, ""]).encode()}
