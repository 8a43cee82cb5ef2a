"""Reads the dynamic section and symbols of a 64-bit little-endian ELF file, and makes the edits that patchelf lacks."""

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SHT_DYNAMIC, SHT_DYNSYM, SHT_GNU_VERNEED, SHT_GNU_VERSYM = 6, 11, 0x6FFFFFFE, 0x6FFFFFFF
DT_NEEDED, DT_RPATH, DT_RUNPATH, DT_AUXILIARY = 1, 15, 29, 0x7FFFFFFD
SHN_UNDEF, SHN_ABS = 0, 0xFFF1
STV_PROTECTED = 3
SYMBOL = struct.Struct("<IBBHQQ")
ST_OTHER_OFFSET = 5
DYNAMIC_ENTRY = struct.Struct("<qQ")


class Section(NamedTuple):
    kind: int
    offset: int
    size: int
    link: int
    info: int


class Symbol(NamedTuple):
    name: str
    is_defined: bool
    library: str | None  # that an import's version comes from
    offset: int


class Elf:
    def __init__(self, path: Path, writable: bool = False) -> None:
        with path.open("r+b" if writable else "rb") as file:
            self.bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_WRITE if writable else mmap.ACCESS_READ)
        if self.bytes[:6] != b"\x7fELF\x02\x01":
            raise SystemExit(f"{path} is not a 64-bit little-endian ELF file")
        start, size, count = struct.unpack_from("<Q10xHH", self.bytes, 40)
        self.sections = [
            Section(*struct.unpack_from("<4xI16xQQII", self.bytes, start + i * size)) for i in range(count)
        ]

    def find(self, kind: int) -> Section:
        """An empty section if the file has none of this kind."""
        return next((section for section in self.sections if section.kind == kind), Section(kind, 0, 0, 0, 0))

    def string(self, section: Section, offset: int) -> str:
        start = self.sections[section.link].offset + offset
        return self.bytes[start : self.bytes.find(b"\0", start)].decode(errors="surrogateescape")

    def entries(self, *tags: int) -> Iterator[tuple[int, str]]:
        """The offset and the text of each dynamic entry that has one of these tags."""
        section = self.find(SHT_DYNAMIC)
        for offset in range(section.offset, section.offset + section.size, DYNAMIC_ENTRY.size):
            tag, value = DYNAMIC_ENTRY.unpack_from(self.bytes, offset)
            if tag in tags:
                yield offset, self.string(section, value)

    def needed(self) -> list[str]:
        return [name for _, name in self.entries(DT_NEEDED)]

    def search_path(self) -> list[str]:
        return [folder for _, path in self.entries(DT_RPATH, DT_RUNPATH) for folder in path.split(":") if folder]

    def version_libraries(self) -> dict[int, str]:
        """The library of each needed version, by the version's index."""
        section, libraries = self.find(SHT_GNU_VERNEED), {}
        need = section.offset
        for _ in range(section.info):
            count, name, first, to_next_need = struct.unpack_from("<2xHIII", self.bytes, need)
            version = need + first
            for _ in range(count):
                index, to_next_version = struct.unpack_from("<6xH4xI", self.bytes, version)
                libraries[index] = self.string(section, name)
                version += to_next_version
            need += to_next_need
        return libraries

    def symbols(self) -> Iterator[Symbol]:
        """The global dynamic symbols, but for those that only name a version."""
        table, versions, libraries = self.find(SHT_DYNSYM), self.find(SHT_GNU_VERSYM), self.version_libraries()
        for index in range(1, table.size // SYMBOL.size):
            offset = table.offset + index * SYMBOL.size
            name, info, _, home, _, _ = SYMBOL.unpack_from(self.bytes, offset)
            version = struct.unpack_from("<H", self.bytes, versions.offset + 2 * index)[0] if versions.size else 0
            if info >> 4 and home != SHN_ABS:
                yield Symbol(self.string(table, name), home != SHN_UNDEF, libraries.get(version & 0x7FFF), offset)

    def protect_definitions(self) -> None:
        """Binds the file's references to its own definitions, whatever else the process defines."""
        for symbol in self.symbols():
            if symbol.is_defined:
                self.bytes[symbol.offset + ST_OTHER_OFFSET] |= STV_PROTECTED

    def make_auxiliary(self, needed: str) -> None:
        """Makes a needed library optional. Where it exists, its definitions take the place of this file's."""
        for offset, name in self.entries(DT_NEEDED):
            if name == needed:
                struct.pack_into("<q", self.bytes, offset, DT_AUXILIARY)
