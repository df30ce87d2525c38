"""Checks ELF files and archives: their ABI and, under abi=pinned, the key."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from collections.abc import Iterator
from pathlib import Path

from common import Failure, complain, printable, run_tool
from key_uses import disassemble, key_uses

ELF_MAGIC = b"\x7fELF"
ARCHIVE_MAGICS = (b"!<arch>\n", b"!<thin>\n")
HEADER_SIZE = 20
ET_REL = b"\x01\x00"
EM_X86_64 = b"\x3e\x00"

# See libccfi/abi.h.
UNIT_NOTE = re.compile(r"CCFI\s.*\(0x43460001\)\s+description data: (\w\w) 00 00 00")
ABI_NAMES = {"01": "sysv", "02": "pinned"}


def header_of(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise Failure("not a regular file")
    try:
        with path.open("rb") as file:
            return file.read(HEADER_SIZE)
    except OSError as error:
        raise Failure(f"cannot read it: {error.strerror}") from error


def abis_of(path: Path) -> set[str]:
    lines = run_tool(
        "readelf", "--notes", "--wide", str(path.absolute()), must_succeed=True
    )
    units = (UNIT_NOTE.search(line) for line in lines)
    return {ABI_NAMES.get(unit[1], "unknown") for unit in units if unit}


def check_file(path: Path) -> bool:
    """Print what PATH is, and return whether it is sound."""
    header = header_of(path)
    archive = header.startswith(ARCHIVE_MAGICS)
    if not archive and not header.startswith(ELF_MAGIC):
        raise Failure("neither an ELF file nor an archive")
    if not archive and header[18:] != EM_X86_64:
        raise Failure("truncated" if len(header) < HEADER_SIZE else "not for x86-64")

    name = printable(str(path))
    abis = abis_of(path)
    # An object from assembly has no note, and may be meant for a pinned link.
    unlinked = archive or header[16:18] == ET_REL
    if "pinned" not in abis and (abis or not unlinked):
        print(f"{name}: " + (f"abi={min(abis)}" if abis else "not built with CCFI"))
        return bool(abis)

    count = 0
    for use in key_uses(disassemble(path)):
        count += 1
        member = f"({use.member})" if use.member else ""
        print(printable(f"{name}{member}: {use.address:#x} <{use.symbol}>: {use.text}"))
    kind = " and ".join(f"abi={abi}" for abi in sorted(abis)) or "no CCFI note"
    verb = "instruction endangers" if count == 1 else "instructions endanger"
    print(f"{name}: {kind}; {count} {verb} the key")
    return count == 0 and len(abis) <= 1


def binary_p(path: Path) -> bool:
    try:
        return header_of(path).startswith((ELF_MAGIC, *ARCHIVE_MAGICS))
    except Failure:
        return True  # So that the check names the cause.


def files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return

    def give_up(error: OSError) -> None:
        raise Failure(f"cannot list {error.filename}: {error.strerror}")

    found = sorted(
        file
        for directory, _, names in os.walk(path, onerror=give_up)
        for file in (Path(directory, name) for name in names)
        if file.is_file() and not file.is_symlink() and binary_p(file)
    )
    if not found:
        raise Failure(f"{path} holds no ELF file and no archive")
    yield from found


def check_paths(names: list[str]) -> int:
    """Return 0 if all is sound, 1 if not, and 2 if a file could not be checked."""
    status = 0
    for name in names:
        for path in files_in(Path(name)):
            try:
                status = max(status, 0 if check_file(path) else 1)
            except Failure as failure:
                complain(f"{path}: {failure}")
                status = 2
    return status
