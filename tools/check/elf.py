"""Reads the headers of ELF files, and of the members of archives."""
# SPDX-License-Identifier: GPL-3.0-or-later

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import elftools.elf.elffile
from common import Failure, run_tool
from elftools.common.exceptions import ELFError
from inputs import ELF_MAGIC
from notes import Notes

# pyelftools has no type annotations.
ELFFile: Any = elftools.elf.elffile.ELFFile

HEADER_SIZE = 64
ELFCLASS64, EM_X86_64 = b"\x02", b"\x3e\x00"
PF_W, SHF_EXECINSTR, DF_BIND_NOW, DF_1_NOW, DF_1_PIE = 2, 4, 8, 1, 1 << 27
ARCHIVE_ENTRY = re.compile(r"\S+ \S+ +(\d+) \w+ +\d+ \S+ \d+ (.*?)(?: 0x([0-9a-f]+))?")


class NothingToCheck(Failure):
    """An error only for a file that the user has named."""


@dataclass
class Elf:
    kind: str
    entry: int
    notes: Notes = field(default_factory=Notes)
    has_symbols: bool = False
    has_bytecode: bool = False
    relro: bool = False
    bind_now: bool = True  # As a static program is.
    # The addresses of each segment, and its offset in the file.
    read_only: dict[range, int] = field(default_factory=dict)
    needed: list[str] = field(default_factory=list)
    search_path: list[str] = field(default_factory=list)


def read_elf(stream: BinaryIO) -> Elf:
    header = stream.read(HEADER_SIZE)
    if not header.startswith(ELF_MAGIC):
        raise Failure("neither an ELF file, an archive nor a Debian package")
    if len(header) >= 20 and (header[4:5], header[18:20]) != (ELFCLASS64, EM_X86_64):
        raise NothingToCheck("not for x86-64")
    size = stream.seek(0, io.SEEK_END)
    if size < HEADER_SIZE:
        raise Failure("truncated")
    try:
        return parse(stream, header, size)
    except (ELFError, ValueError, OverflowError, AssertionError, TypeError) as error:
        raise Failure(f"damaged: {error}") from error


def parse(stream: BinaryIO, header: bytes, size: int) -> Elf:
    table = int.from_bytes(header[40:48], "little")
    if table + 64 * int.from_bytes(header[60:62], "little") > size:
        raise Failure("truncated")
    file = ELFFile(stream)
    kinds = {"ET_REL": "object", "ET_EXEC": "program", "ET_DYN": "library"}
    if file["e_type"] not in kinds:
        raise NothingToCheck("neither a program, a library nor an object")
    if not table:
        raise Failure("has no section headers, so it cannot be disassembled")

    elf = Elf(kinds[file["e_type"]], file["e_entry"])
    for section in file.iter_sections():
        if section["sh_type"] == "SHT_NOBITS":
            if section["sh_flags"] & SHF_EXECINSTR:
                raise NothingToCheck("holds only debugging information")
        elif section["sh_offset"] + section["sh_size"] > size:
            raise Failure("truncated")
        elif section["sh_type"] == "SHT_NOTE":
            alignment = max(section["sh_addralign"], 4)
            elf.notes.read(section.data(), section["sh_addr"], alignment)
        elif section["sh_type"] == "SHT_DYNAMIC":
            read_dynamic(section, elf)
        elf.has_symbols |= section["sh_type"] == "SHT_SYMTAB"
        elf.has_bytecode |= section.name.startswith(".gnu.lto_")

    for index in range(file.num_segments()):
        segment = file.get_segment(index)
        relro = segment["p_type"] == "PT_GNU_RELRO"
        elf.relro |= relro
        if relro or (segment["p_type"] == "PT_LOAD" and not segment["p_flags"] & PF_W):
            start = segment["p_vaddr"]
            span = range(start, start + segment["p_memsz"])
            elf.read_only[span] = segment["p_offset"]
    return elf


def read_dynamic(section: Any, elf: Elf) -> None:
    elf.bind_now = False
    for tag in section.iter_tags():
        kind = tag["d_tag"]
        if kind == "DT_NEEDED":
            elf.needed.append(tag.needed)
        elif kind in ("DT_RPATH", "DT_RUNPATH"):
            path = tag.rpath if kind == "DT_RPATH" else tag.runpath
            elf.search_path += path.split(":")
        elif kind == "DT_FLAGS_1" and tag["d_val"] & DF_1_PIE:
            elf.kind = "program"
        masks = {"DT_FLAGS": DF_BIND_NOW, "DT_FLAGS_1": DF_1_NOW}
        elf.bind_now |= kind == "DT_BIND_NOW" or bool(tag["d_val"] & masks.get(kind, 0))


def read_file(path: Path) -> Elf:
    with path.open("rb") as stream:
        return read_elf(stream)


def member_contents(archive: Path) -> Iterator[tuple[str, bytes]]:
    """A thin archive's entries have no offset, and name files."""
    contents = archive.read_bytes()
    for line in run_tool("ar", "tvO", str(archive.absolute()), must_succeed=True):
        entry = ARCHIVE_ENTRY.fullmatch(line)
        if not entry:
            raise Failure(f"has a member with a strange name: {line}")
        size, name, offset = int(entry[1]), entry[2], entry[3]
        if offset is None:
            yield name, Path(name).read_bytes()
        elif int(offset, 16) + size > len(contents):
            raise Failure("truncated")
        else:
            yield name, contents[int(offset, 16) : int(offset, 16) + size]


def read_members(archive: Path) -> list[Elf]:
    """Return the members for x86-64, in order."""
    members, others = [], 0
    for name, contents in member_contents(archive):
        try:
            if not contents.startswith(ELF_MAGIC):
                raise NothingToCheck
            members.append(read_elf(io.BytesIO(contents)))
        except NothingToCheck:
            others += 1
        except Failure as failure:
            raise Failure(f"{name}: {failure}") from failure
    if others and not members:
        raise NothingToCheck("holds no object for x86-64")
    return members
