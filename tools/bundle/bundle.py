#!/usr/bin/env python3
"""Gives Scree private copies of the libraries that it takes from an environment. cmake/Bundle.cmake runs this.

A process has one library for each soname and one definition for each global symbol, whoever loaded it first. So each
copy gets a soname and symbol names that neither a host program nor a driver can ask for, and whatever uses a copy is
rewritten to match.
"""

import argparse
import fcntl
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from elf import Elf

NAME_PREFIX, SYMBOL_PREFIX, HOOK_PREFIX = "libscree-", "scree_private_", "scree_hook_"
HOOKS_LIBRARY = "libscree-hooks.so"

# A process can have only one of each: the C library and the sanitizers' runtimes.
NEVER_COPIED = re.compile(r"(lib(c|m|dl|rt|pthread|util|resolv|mvec|(a|hwa|l|t|ub)san)\.so|ld-linux).*")

# A window's connection is an object of the system's libxcb, so lavapipe must call that library where there is one.
# The copy keeps its symbols' names, and is an auxiliary filter on the system's.
YIELDS_TO_SYSTEM = {"libxcb.so.1"}


def private_name(soname: str) -> str:
    return NAME_PREFIX + soname.removeprefix("lib")


@functools.cache
def definitions(library: Path) -> frozenset[str]:
    return frozenset(symbol.name for symbol in Elf(library).symbols() if symbol.is_defined)


def expand(folder: str, file: Path) -> Path:
    return Path(re.sub(r"\$ORIGIN|\$\{ORIGIN\}", lambda _: str(file.parent), folder)).resolve()


def write_renames(path: Path, renames: dict[str, str]) -> None:
    path.write_text("".join(f"{old} {new}\n" for old, new in sorted(renames.items())))


@dataclass(frozen=True)
class Bundle:
    environment: Path
    folder: Path
    patchelf: Path

    def direct_needs(self, file: Path) -> dict[str, Path]:
        """The libraries of the environment that a file names, by soname."""
        elf, found = Elf(file), {}
        folders = [*(expand(folder, file) for folder in elf.search_path()), self.environment / "lib"]
        for soname in elf.needed():
            path = next((folder / soname for folder in folders if (folder / soname).exists()), None)
            if path and path.is_relative_to(self.environment) and not NEVER_COPIED.fullmatch(soname):
                found[soname] = path
        return {soname: path for soname, path in found.items() if not soname.startswith(NAME_PREFIX)}

    def all_needs(self, file: Path) -> dict[str, Path]:
        found: dict[str, Path] = {}
        pending = [file]
        while pending:
            new = {soname: path for soname, path in self.direct_needs(pending.pop()).items() if soname not in found}
            found |= new
            pending += new.values()
        return found

    def patch(self, file: Path, *arguments: str | Path) -> None:
        subprocess.run([self.patchelf, *arguments, file], check=True)

    def redirect(self, original: Path, file: Path, keeps_exports: bool, hooks: tuple[str, ...] = ()) -> None:
        """Makes `file`, which is `original` or a copy of it, use the private libraries."""
        needs = self.all_needs(original)
        private = set[str]().union(*(definitions(path) for name, path in needs.items() if name not in YIELDS_TO_SYSTEM))
        renames, arguments = {}, []
        for symbol in Elf(original).symbols():
            if symbol.name in hooks:
                renames[symbol.name] = HOOK_PREFIX + symbol.name
                arguments += ["--clear-symbol-version", symbol.name]
            elif symbol.library and symbol.library not in needs:
                continue
            elif symbol.name in private or (symbol.is_defined and not keeps_exports):
                renames[symbol.name] = SYMBOL_PREFIX + symbol.name
        for soname in self.direct_needs(original):
            arguments += ["--replace-needed", soname, private_name(soname)]
        if arguments:
            self.patch(file, *arguments)
        if renames:
            with tempfile.NamedTemporaryFile() as listing:
                write_renames(Path(listing.name), renames)
                self.patch(file, "--rename-dynamic-symbols", listing.name)

    def copy(self, original: Path, is_loaded: bool = False, hooks: tuple[str, ...] = ()) -> None:
        """Brings one library's copy up to date. One that `is_loaded` at run time keeps the names of its exports."""
        copy = self.folder / private_name(original.name)
        inputs = [original, *self.all_needs(original).values(), *sorted(Path(__file__).parent.glob("*.py"))]
        state = repr([hooks, *((str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in inputs)])
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / f".{copy.name}.stamp").open("a+") as stamp:
            fcntl.flock(stamp, fcntl.LOCK_EX)  # several links run at once
            stamp.seek(0)
            if copy.exists() and stamp.read() == state:
                return
            draft, yields = self.folder / f".{copy.name}.draft", original.name in YIELDS_TO_SYSTEM
            shutil.copyfile(original, draft)
            self.redirect(original, draft, is_loaded or yields, hooks)
            self.patch(draft, "--set-soname", copy.name, "--set-rpath", "$ORIGIN")
            if hooks:
                self.patch(draft, "--add-needed", HOOKS_LIBRARY)
            if is_loaded:
                Elf(draft, writable=True).protect_definitions()
            if yields:
                self.patch(draft, "--add-needed", original.name)
                Elf(draft, writable=True).make_auxiliary(original.name)
            draft.replace(copy)
            stamp.truncate(0)
            stamp.write(state)

    def copy_needs(self, file: Path) -> None:
        for path in self.all_needs(file).values():
            self.copy(path)

    def isolate(self, file: Path) -> None:
        """Rewrites a program or library that was linked against the environment, which then plays no further part."""
        self.copy_needs(file)
        draft = file.with_name(f".{file.name}.draft")
        shutil.copy(file, draft)
        self.redirect(file, draft, keeps_exports=True)
        # The way to the bundle must be relative, as a linker with a sysroot would look for an absolute one in there.
        folders = [
            folder
            for folder in dict.fromkeys(Elf(file).search_path())
            if folder.startswith("$")
            or not any(map(expand(folder, file).is_relative_to, (self.environment, self.folder)))
        ]
        uses_copies = any(soname.startswith(NAME_PREFIX) for soname in Elf(draft).needed())
        if uses_copies and self.folder not in (expand(folder, file) for folder in folders):
            folders.append(f"$ORIGIN/{os.path.relpath(self.folder, file.parent)}")
        self.patch(draft, "--remove-rpath")
        if folders:
            self.patch(draft, "--set-rpath", ":".join(folders))  # as DT_RUNPATH, which no other library inherits
        draft.replace(file)

    def describe_imports(self, library: Path, renames: Path, linker_script: Path) -> None:
        """Writes what the objects of an isolated library need to be linked statically."""
        elf = Elf(library)
        imports = (symbol.name for symbol in elf.symbols() if symbol.name.startswith(SYMBOL_PREFIX))
        write_renames(renames, {name.removeprefix(SYMBOL_PREFIX): name for name in imports})
        inputs = (
            f'"{self.folder / soname}"' if soname.startswith(NAME_PREFIX) else f"-l:{soname}"
            for soname in elf.needed()
            if not NEVER_COPIED.fullmatch(soname)
        )
        linker_script.write_text(f"INPUT({' '.join(inputs)})\n")


def link(bundle: Bundle, command: list[str]) -> int:
    if status := subprocess.run(command).returncode:
        return status
    output = Path(command[command.index("-o") + 1]).resolve()
    try:
        bundle.isolate(output)
    except BaseException:
        output.unlink()  # or the next build would take it for finished
        raise
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("environment", "folder", "patchelf"):
        parser.add_argument(name, type=Path)
    commands = parser.add_subparsers(dest="action", required=True)
    command = commands.add_parser("link", help="run a link command, and isolate its output")
    command.add_argument("command", nargs=argparse.REMAINDER)
    command = commands.add_parser("loaded", help="copy a library that is opened at run time")
    command.add_argument("library", type=Path)
    command.add_argument("hooks", nargs="*", help=f"functions of the C library that {HOOKS_LIBRARY} stands in for")
    command = commands.add_parser("imports", help="write objcopy's renames and a linker script for the static library")
    for name in ("library", "renames", "linker_script"):
        command.add_argument(name, type=Path)

    given = parser.parse_args()
    bundle = Bundle(given.environment.resolve(), given.folder.resolve(), given.patchelf)
    if given.action == "link":
        return link(bundle, given.command)
    if given.action == "loaded":
        bundle.copy_needs(given.library)
        bundle.copy(given.library, is_loaded=True, hooks=tuple(given.hooks))
    else:
        bundle.describe_imports(given.library, given.renames, given.linker_script)
    return 0


if __name__ == "__main__":
    sys.exit(main())
