"""The dynamic symbols and relocations of a linked file.  pyelftools would take
seconds over those of a large library."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import struct
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from ccfi.check.graph import symbol_node
from ccfi.check.image import PT_DYNAMIC, Image, Memory

DT_PLTRELSZ, DT_HASH, DT_STRTAB, DT_SYMTAB, DT_RELA, DT_RELASZ = 2, 4, 5, 6, 7, 8
DT_STRSZ, DT_JMPREL, DT_RELRSZ, DT_RELR = 10, 23, 35, 36
DT_GNU_HASH, DT_VERSYM, DT_RELACOUNT = 0x6FFFFEF5, 0x6FFFFFF0, 0x6FFFFFF9
DT_VERDEF, DT_VERNEED = 0x6FFFFFFC, 0x6FFFFFFE
R_64, R_GLOB_DAT, R_RELATIVE, R_IRELATIVE = 1, 6, 8, 37
STT_FUNC, STT_TLS, STT_GNU_IFUNC = 2, 6, 10
SHT_SYMTAB = 2
SYMBOL, RELOCATION = struct.Struct("<IBxHQQ"), struct.Struct("<QIIq")
HIDDEN_VERSION = 0x8000
LONGEST_CHAIN = 1 << 16


class Symbol(NamedTuple):
    name: bytes
    type: int
    local: bool
    defined: bool  # If not, an address is that of a program's PLT entry.
    address: int
    size: int


class Import(NamedTuple):
    name: bytes
    version: bytes
    addend: int


def symbol_from(row: tuple[int, ...], strings: bytes) -> Symbol:
    at, info, section, address, size = row
    name = strings[at : strings.index(b"\0", at)]
    return Symbol(name, info & 0xF, info >> 4 == 0, section != 0, address, size)


def static_symbols(image: Image) -> Iterator[Symbol]:
    """Those that strip removes."""
    at, count = struct.unpack_from("<40xQ12xH", image.header)
    table = image.contents(at, 64 * count)
    sections = list(struct.iter_unpack("<4xI16xQQI20x", table))
    for kind, offset, size, link in sections:
        if kind == SHT_SYMTAB:
            strings = image.contents(*sections[link][1:3])
            for row in SYMBOL.iter_unpack(image.contents(offset, size)):
                yield symbol_from(row, strings)


def text_of(name: bytes) -> str:
    return os.fsdecode(name)


class Symbols:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.tags: dict[int, int] = {}
        if dynamic := image.segment(PT_DYNAMIC):
            data = image.read(dynamic.start, dynamic.size - dynamic.size % 16)
            for tag, value in struct.iter_unpack("<qQ", data):
                if not tag:
                    break
                self.tags.setdefault(tag, value)
        self.strings = self.table(DT_STRTAB, DT_STRSZ)
        relocations = [row for row in self.relocations(False) if row[2]]
        relocations += RELOCATION.iter_unpack(self.table(DT_JMPREL, DT_PLTRELSZ))
        used = {index for _, _, index, _ in relocations if index}

        first, hashes = self.hash_chains()
        count = max(first + len(hashes), max(used, default=0) + 1)
        self.rows = self.sized_table(DT_SYMTAB, SYMBOL.size * count)
        self.version_indices = array("H", self.sized_table(DT_VERSYM, 2 * count))
        self.version_names = dict(self.versions())

        # The indices of what others can bind to, and the nodes of what it defines.
        self.offered: dict[bytes, tuple[int, ...]] = {}
        self.definitions: set[int] = set()
        # The names that its relocations look up, by their nodes.
        self.imports: dict[int, bytes] = {}
        for index, each in enumerate(self):
            hashed = 0 <= index - first < len(hashes)
            node = hashes[index - first] | 1 if hashed else symbol_node(each.name)
            if each.defined:
                self.definitions.add(node)
            if each.address and each.type != STT_TLS:
                self.offered[each.name] = (*self.offered.get(each.name, ()), index)
            if index in used:
                self.imports[node] = each.name
        # By their places.  Entries for the PLT only serve calls.
        self.taken = {
            place: Import(self[index].name, self.version_of(index), addend)
            for place, kind, index, addend in relocations
            if index and kind in (R_64, R_GLOB_DAT)
        }

    def __iter__(self) -> Iterator[Symbol]:
        return (symbol_from(row, self.strings) for row in SYMBOL.iter_unpack(self.rows))

    def __getitem__(self, index: int) -> Symbol:
        row = SYMBOL.unpack_from(self.rows, index * SYMBOL.size)
        return symbol_from(row, self.strings)

    def sized_table(self, tag: int, size: int) -> bytes:
        return self.image.read(self.tags[tag], size) if self.tags.get(tag) else b""

    def table(self, tag: int, size_tag: int) -> bytes:
        return self.sized_table(tag, self.tags.get(size_tag, 0))

    def in_loader_tables(self, field: int) -> bool:
        """Whether FIELD is in a table of relocations or of symbols."""
        sizes = {DT_RELA: DT_RELASZ, DT_JMPREL: DT_PLTRELSZ, DT_RELR: DT_RELRSZ}
        spans = {tag: self.tags.get(size, 0) for tag, size in sizes.items()}
        return any(
            0 <= field - self.tags[tag] < size
            for tag, size in (spans | {DT_SYMTAB: len(self.rows)}).items()
            if tag in self.tags
        )

    def hash_chains(self) -> tuple[int, "array[int]"]:
        """Return the index of the first symbol with a hash, and the hashes."""
        if not (start := self.tags.get(DT_GNU_HASH)):
            return int.from_bytes(self.sized_table(DT_HASH, 8)[4:], "little"), array(
                "I"
            )
        count, first, filters = struct.unpack("<3I", self.image.read(start, 12))
        buckets = start + 16 + 8 * filters
        last = max(array("I", self.image.read(buckets, 4 * count)), default=0)
        if not last:
            return first, array("I")
        size = 4 * (last - first + LONGEST_CHAIN)
        data = self.image.read_up_to(buckets + 4 * count, size)
        hashes = array("I", data[: len(data) & ~3])
        while not hashes[last - first] & 1:
            last += 1
        return first, hashes[: last - first + 1]

    def linked_rows(self, address: int, form: str) -> Iterator[tuple[int, ...]]:
        """Each ends with the distance to the next.  Put its address first."""
        while address:
            row = struct.unpack(form, self.image.read(address, struct.calcsize(form)))
            yield address, *row[:-1]
            address = row[-1] and address + row[-1]

    def versions(self) -> Iterator[tuple[int, bytes]]:
        def name(at: int) -> bytes:
            return self.strings[at : self.strings.index(b"\0", at)]

        for at, index, more in self.linked_rows(
            self.tags.get(DT_VERDEF, 0), "<4xH6xII"
        ):
            if index > 1:
                yield index, name(*struct.unpack("<I", self.image.read(at + more, 4)))
        for at, more in self.linked_rows(self.tags.get(DT_VERNEED, 0), "<8xII"):
            for _, index, text in self.linked_rows(at + more, "<6xHII"):
                yield index & ~HIDDEN_VERSION, name(text)

    def version_of(self, index: int) -> bytes:
        number = self.version_indices[index] if self.version_indices else 0
        return self.version_names.get(number & ~HIDDEN_VERSION, b"")

    def find(self, wanted: Import) -> Symbol | None:
        """With no version given, ld.so takes the oldest."""
        indices = self.offered.get(wanted.name, ())
        if len(indices) > 1 and self.version_indices:
            numbers = self.version_indices
            indices = tuple(sorted(indices, key=lambda x: numbers[x] & ~HIDDEN_VERSION))
        for index in indices:
            if not wanted.version or self.version_of(index) in (wanted.version, b""):
                return self[index]
        return None

    def relocations(self, relative: bool) -> Iterator[tuple[int, ...]]:
        """The RELATIVE ones come first, and are most."""
        size = self.tags.get(DT_RELASZ, 0)
        skipped = 0 if relative else self.tags.get(DT_RELACOUNT, 0) * RELOCATION.size
        if size <= skipped:
            return iter(())
        data = self.image.read(self.tags[DT_RELA] + skipped, size - skipped)
        return RELOCATION.iter_unpack(data)

    def own_addresses(self, memory: Memory) -> Iterator[tuple[int, int, bool]]:
        """Yield each place that gets an address in this module, that address, and
        whether it is a resolver's."""
        for place, kind, _, addend in self.relocations(True):
            if kind in (R_RELATIVE, R_IRELATIVE):
                yield place, addend, kind == R_IRELATIVE
        # An address, then bitmaps of the 63 words that follow.
        following = 0
        for entry in array("Q", self.table(DT_RELR, DT_RELRSZ)):
            first, bits = (following, entry >> 1) if entry & 1 else (entry, 1)
            for bit in range(bits.bit_length()):
                if bits >> bit & 1:
                    yield first + 8 * bit, memory.word(first + 8 * bit), False
            following = first + 8 * (63 if entry & 1 else 1)
