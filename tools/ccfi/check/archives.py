"""Reads the members of static libraries."""
# SPDX-License-Identifier: GPL-3.0-or-later

import io
import mmap
import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ccfi.check.elf import ELF_MAGIC, MIB, Elf, NothingToCheck, mapped, read_elf
from ccfi.commands import lines_of
from ccfi.failure import Failure

THIN_MAGIC = b"!<thin>\n"
ARCHIVE_MAGICS = (b"!<arch>\n", THIN_MAGIC)
BITCODE_MAGIC = b"BC\xc0\xde"
ENTRY = re.compile(r"\S+ \S+ +(\d+) \w+ +\d+ \S+ \d+ (.*?)(?: 0x([0-9a-f]+))?")
MAGIC_SIZE, HEADER_SIZE = 8, 60
LARGEST_MEMBER = 1024 * MIB


def index_fits_p(contents: mmap.mmap) -> bool:
    """Only the index of symbols shows a cut between two members."""
    index = MAGIC_SIZE + HEADER_SIZE
    if contents[MAGIC_SIZE : MAGIC_SIZE + 2] != b"/ ":
        return True
    try:
        (count,) = struct.unpack_from(">I", contents, index)
        members = struct.unpack_from(f">{count}I", contents, index + 4)
    except struct.error:
        return False
    return all(offset + HEADER_SIZE <= len(contents) for offset in members)


def member_contents(archive: Path) -> Iterator[tuple[str, bytes]]:
    """A thin archive's entries have no offset, and name files."""
    with mapped(archive) as contents:
        end = None
        for line in list(lines_of("ar", "tvO", str(archive.absolute()))):
            entry = ENTRY.fullmatch(line)
            if not entry:
                raise Failure(f"has a member with a strange name: {line}")
            size, name, offset = int(entry[1]), entry[2], entry[3]
            if size > LARGEST_MEMBER:
                raise Failure(f"too large: {name} is over {LARGEST_MEMBER // MIB} MiB")
            if offset is None:
                yield name, Path(name).read_bytes()
                continue
            end = int(offset, 16) + size
            if end > len(contents):
                raise Failure("truncated")
            yield name, contents[end - size : end]

        # ar stops without a word at a header that it cannot read.
        if end is None and contents[:MAGIC_SIZE] == ARCHIVE_MAGICS[0]:
            first = contents[MAGIC_SIZE : MAGIC_SIZE + HEADER_SIZE]
            index = re.match(rb"/ .{46}(\d+) *`\n", first)
            end = MAGIC_SIZE + (HEADER_SIZE + int(index[1]) if index else 0)
        if not index_fits_p(contents) or (end and len(contents) - end not in (0, 1)):
            raise Failure("truncated, or a member's header is damaged")


def read_members(archive: Path) -> list[Elf]:
    """Return the members for x86-64, in order.  Text and other machines' objects
    are passed over, as no link here can use them."""
    members, others, unknown = [], 0, []
    for position, (name, contents) in enumerate(member_contents(archive)):
        try:
            if contents.startswith(ELF_MAGIC):
                members.append(read_elf(io.BytesIO(contents)))
                members[-1].position = position
                if members[-1].kind != "object":
                    raise Failure("a linked file cannot be checked inside an archive")
            elif contents.startswith((BITCODE_MAGIC, *ARCHIVE_MAGICS)):
                raise Failure("bitcode and nested archives cannot be checked")
            else:
                others += 1
                unknown += [name] if b"\0" in contents.rstrip(b"\0") else []
        except NothingToCheck:
            others += 1
        except Failure as failure:
            raise Failure(f"{name}: {failure}") from failure
    if others and not members:
        raise NothingToCheck("holds no object for x86-64")
    if unknown:
        raise Failure(f"{unknown[0]}: neither an object nor text")
    return members


class Share(NamedTuple):
    """An archive of some members of another."""

    path: Path
    headers: list[Elf]


def entry_for(name: str, contents: bytes) -> bytes:
    """In BSD's form, which needs no table for long names."""
    encoded = os.fsencode(name)
    size = len(encoded) + len(contents)
    header = f"#1/{len(encoded):<13}{0:<12}{0:<6}{0:<6}{644:<8}{size:<10}`\n"
    return header.encode() + encoded + contents + b"\n" * (size % 2)


def shares_of(
    archive: Path, headers: list[Elf], code_size: int, directory: Path
) -> list[Share]:
    """objdump cannot be given part of an archive, so copy it into DIRECTORY in
    shares that have about CODE_SIZE each."""
    by_position = {elf.position: elf for elf in headers}
    shares: list[Share] = []
    room = 0
    for position, member in enumerate(member_contents(archive)):
        elf = by_position.get(position)
        if not shares or (elf and room <= 0):
            shares.append(Share(directory / f"{position}.a", []))
            shares[-1].path.write_bytes(ARCHIVE_MAGICS[0])
            room = code_size
        with shares[-1].path.open("ab") as file:
            file.write(entry_for(*member))
        if elf:
            shares[-1].headers.append(elf)
            room -= elf.code_size
    return shares
