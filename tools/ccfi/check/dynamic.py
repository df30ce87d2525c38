"""Reads what ld.so reads of a file: its dynamic segment, and not its sections."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import struct
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ccfi.failure import Failure

DT_NEEDED, DT_STRTAB, DT_STRSZ, DT_SONAME, DT_RPATH = 1, 5, 10, 14, 15
DT_BIND_NOW, DT_RUNPATH, DT_FLAGS = 24, 29, 30
DT_DEPAUDIT, DT_AUDIT, DT_FLAGS_1 = 0x6FFFFEFB, 0x6FFFFEFC, 0x6FFFFFFB
DT_VERDEF, DT_AUXILIARY, DT_FILTER = 0x6FFFFFFC, 0x7FFFFFFD, 0x7FFFFFFF
DF_BIND_NOW, DF_1_NOW, DF_1_NODEFLIB, DF_1_PIE = 8, 1, 0x800, 1 << 27


@dataclass
class Dynamic:
    soname: str
    needed: list[str]
    filters: list[str]
    auxiliaries: list[str]
    auditors: list[str]
    rpath: str
    runpath: str | None  # Even an empty one hides each RPATH.
    first_version: str  # That it defines, after its own name.
    default_libraries: bool
    bind_now: bool
    pie: bool
    strings: bytes = field(repr=False)

    def names_any(self, symbols: Iterable[bytes]) -> bool:
        return any(symbol + b"\0" in self.strings for symbol in symbols)


def read_dynamic(start: int, size: int, read: Callable[[int, int], bytes]) -> Dynamic:
    """READ gives so many bytes at an address."""
    tags: dict[int, list[int]] = defaultdict(list)
    for tag, value in struct.iter_unpack("<qQ", read(start, size - size % 16)):
        if not tag:
            break
        tags[tag].append(value)
    if not (tags[DT_STRTAB] and tags[DT_STRSZ]):
        raise Failure("damaged: its dynamic segment has no strings")
    strings = read(tags[DT_STRTAB][-1], tags[DT_STRSZ][-1])

    def string(offset: int) -> str:
        return os.fsdecode(strings[offset : strings.index(b"\0", offset)])

    def texts(tag: int) -> list[str]:
        return [string(offset) for offset in tags[tag]]

    def last(tag: int) -> str:
        return "".join(texts(tag)[-1:])

    def word(address: int) -> int:
        return int.from_bytes(read(address, 4), "little")

    version = ""
    for own_name in tags[DT_VERDEF][-1:]:
        definition = own_name + word(own_name + 16)
        version = string(word(definition + word(definition + 12)))

    flags, flags_1 = (sum(tags[tag][-1:]) for tag in (DT_FLAGS, DT_FLAGS_1))
    return Dynamic(
        soname=last(DT_SONAME),
        needed=texts(DT_NEEDED),
        filters=texts(DT_FILTER),
        auxiliaries=texts(DT_AUXILIARY),
        auditors=f"{last(DT_AUDIT)}:{last(DT_DEPAUDIT)}".split(":"),
        rpath="" if tags[DT_RUNPATH] else last(DT_RPATH),
        runpath=last(DT_RUNPATH) if tags[DT_RUNPATH] else None,
        first_version=version,
        default_libraries=not flags_1 & DF_1_NODEFLIB,
        bind_now=bool(tags[DT_BIND_NOW] or flags & DF_BIND_NOW or flags_1 & DF_1_NOW),
        pie=bool(flags_1 & DF_1_PIE),
        strings=strings,
    )
