"""Finds the bytes of WRPKRU and XRSTOR, at any offset.  Either can change the rights
of protection keys, and so open the vault."""
# SPDX-License-Identifier: GPL-3.0-or-later

import functools
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ccfi.check.elf import MIB
from ccfi.check.image import Image, reading_tables
from ccfi.check.mappings import Mapping
from ccfi.check.modules import Module
from ccfi.check.space import KEPT_LIBRARIES, Loaded
from ccfi.check.symbols import STT_TLS, static_symbols, text_of

# With a register for its operand, 0F AE /5 is LFENCE or INCSSP.
OPENER = re.compile(rb"\x0f(?:\x01\xef|\xae[\x28-\x2f\x68-\x6f\xa8-\xaf])")
OVERLAP = 2
LARGEST_MAPPING = 1024 * MIB
UNTOUCHED = re.compile(r"(?ms)^Rss: +0 kB.*^Swap: +0 kB")


@dataclass(frozen=True)
class Opener:
    """Its fields are those of the JSON output."""

    instruction: str
    module: str
    offset: int  # In the file, or else in the mapping.
    address: int  # In the process, or as the file's headers have it.
    symbol: str | None  # The nearest before it, and the distance.


def scan(read: Callable[[int, int], bytes], size: int) -> Iterator[tuple[int, str]]:
    """READ gives so many bytes at an offset."""
    for start in range(0, size, MIB):
        for found in OPENER.finditer(read(start, min(MIB + OVERLAP, size - start))):
            yield start + found.start(), "wrpkru" if found[0][1] == 1 else "xrstor"


def nearest_symbols(module: Module, addresses: list[int]) -> dict[int, str]:
    if not addresses:
        return {}
    with reading_tables():
        symbols = sorted(
            (each.address, each.name)
            for table in (module.symbols, static_symbols(module.image))
            for each in table
            if each.defined and each.name and each.type != STT_TLS
        )
    found = {}
    for address in sorted(addresses, reverse=True):
        while symbols and symbols[-1][0] > address:
            symbols.pop()
        if symbols and module.image.code_p(symbols[-1][0]):
            start, name = symbols[-1]
            found[address] = f"{text_of(name)}+{address - start:#x}"
    return found


def in_segments(image: Image) -> Iterator[tuple[str, int, int]]:
    for each in image.code:

        def read(at: int, size: int, start: int = each.offset) -> bytes:
            return image.contents(start + at, size)

        for at, instruction in scan(read, each.size):
            yield instruction, each.offset + at, each.start + at


@functools.lru_cache(KEPT_LIBRARIES)
def in_module(module: Module) -> list[tuple[str, int, int, str | None]]:
    found = list(in_segments(module.image))
    symbols = nearest_symbols(module, [address for _, _, address in found])
    return [(*each, symbols.get(each[2])) for each in found]


def in_file(each: Loaded) -> list[Opener]:
    return [
        Opener(instruction, each.name, offset, address, symbol)
        for instruction, offset, address, symbol in in_module(each.module)
    ]


def in_memory(proc: Path, mapping: Mapping, reach: int) -> list[tuple[int, str]]:
    """REACH is how far executable memory goes on after MAPPING."""
    with (proc / "mem").open("rb", buffering=0) as memory:

        def read(at: int, size: int) -> bytes:
            return os.pread(memory.fileno(), size, mapping.addresses.start + at)

        return list(scan(read, len(mapping.addresses) + reach))


def in_mapping(
    proc: Path, mapping: Mapping, module: Module | None, reach: int
) -> list[Opener] | None:
    """Return None if neither the memory nor its file can be read."""
    start, size = mapping.addresses.start, len(mapping.addresses)
    if not mapping.inode and not mapping.name and UNTOUCHED.search(mapping.details):
        return []
    if size > LARGEST_MAPPING:
        return None
    try:
        hits = in_memory(proc, mapping, reach)
    except OSError:
        if not module:
            return None
        places = ((x[1] - mapping.offset, x[0]) for x in in_module(module))
        hits = [(at, instruction) for at, instruction in places if 0 <= at < size]

    addresses = {
        at: each.start + mapping.offset + at - each.offset
        for each in (module.image.code if module else ())
        for at, _ in hits
        if 0 <= mapping.offset + at - each.offset < each.size
    }
    symbols = nearest_symbols(module, list(addresses.values())) if module else {}
    name, offset = mapping.name or "[anonymous]", mapping.offset if mapping.inode else 0
    return [
        Opener(what, name, offset + at, start + at, symbols.get(addresses.get(at, -1)))
        for at, what in hits
    ]
