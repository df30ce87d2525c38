"""What the runtime would know of one module, whatever is loaded beside it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import enum
import functools
import os
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.elf import Elf
from ccfi.check.graph import Kind, function_node, node_of, symbol_node
from ccfi.check.image import PF_W, PT_GNU_RELRO, Image, Memory, reading_tables
from ccfi.check.origin import Origin, StockCode
from ccfi.check.ownership import Markers
from ccfi.check.records import Piece, Records
from ccfi.check.references import References, loaded_addresses
from ccfi.check.symbols import STT_GNU_IFUNC, STT_TLS, Import, Symbols
from ccfi.check.unwind import Unwound

VDSO = "linux-vdso.so.1"
# As in libccfi/modules/module.c, which goes by names alone.
BASE_NAMES = (
    *("ld-linux-x86-64", "linux-vdso.so", "libnss_"),
    *(f"lib{name}.so." for name in "c m mvec pthread dl rt util anl resolv".split()),
    *(f"lib{name}.so." for name in "gcc_s stdc++ atomic".split()),
)
LOOKUPS = (b"dlsym", b"dlvsym")
OPENERS = frozenset(map(symbol_node, (b"dlopen", b"dlsym")))
CXX_NAMES = (b"_Z", b"__gxx_personality_v0", b"__cxa_throw")
STANDARD_NAME = re.compile(rb"_Z(?:[TG].)?[ZNKVRO]*(?:S|\d*__)")
# Their resolvers choose the vDSO's, which count anyway.
VDSO_CALLS = (b"time", b"gettimeofday", b"__gettimeofday")


class Role(enum.Enum):
    STOCK = enum.auto()
    HARDENED = enum.auto()
    BASE = enum.auto()
    RUNTIME = enum.auto()


@dataclass
class Code:
    """What a search through a hardened module, or one of the base system, finds."""

    stock_code: StockCode = StockCode.NONE
    entries: set[int] = field(default_factory=set)
    # Its own addresses: those that its records or exports name, and those that its
    # relocations take.
    named: set[int] = field(default_factory=set)
    relocated: set[int] = field(default_factory=set)
    linked_by_stock_code: set[int] = field(default_factory=set)
    linked_by_any_code: set[int] = field(default_factory=set)
    unlisted: list[range] = field(default_factory=list)
    outside_own_code: set[int] = field(default_factory=set)


class Module:
    def __init__(self, image: Image, elf: Elf, role: Role | None, pinned: bool) -> None:
        self.image, self.elf, self.pinned = image, elf, pinned
        self.soname = elf.dynamic.soname if elf.dynamic else ""
        self.needed = {os.path.basename(name) for name in elf.needed}
        self.symbols = Symbols(image)
        self.unwound = Unwound(image)
        self.records = Records(image, elf.notes.records)
        self.role = role or Role.STOCK
        # A wholly fast library is a writer, as stock code is.
        signs = self.records.signs_pointers and not (
            elf.notes.wholly_fast and elf.kind == "library"
        )
        if signs and not (pinned and role == Role.BASE):
            self.role = Role.HARDENED

        imports = self.symbols.imports
        self.mangled = {x for x, name in imports.items() if name.startswith(CXX_NAMES)}
        self.standard = {x for x in self.mangled if STANDARD_NAME.match(imports[x])}
        self.opens_modules = not OPENERS.isdisjoint(imports)
        self.relocated_imports = set(self.symbols.taken.values())
        slots = self.records.taken_slots & self.symbols.taken.keys()
        self.named_imports = {self.symbols.taken[slot] for slot in slots}
        self.looks_up_unseen = (
            any(imports.get(symbol_node(name)) == name for name in LOOKUPS)
            if self.role == Role.STOCK
            else any(each.name in LOOKUPS for each in self.named_imports)
        )
        self.choices: dict[int, int] = {}
        self.code_size = sum(segment.size for segment in image.code)
        self.code = self.search() if self.role in (Role.HARDENED, Role.BASE) else Code()

    @property
    def stock_code(self) -> StockCode:
        return StockCode.CALLERS if self.role == Role.STOCK else self.code.stock_code

    def choice_of(self, resolver: int) -> int:
        """The processor decides, so take one of the functions that RESOLVER names."""
        if resolver not in self.choices:
            row, named = self.unwound.row_at(resolver), []
            if row is not None:
                code = self.image.read_up_to(resolver, self.unwound.sizes[row])
                named = [target for _, target in loaded_addresses(code, resolver)]
            functions = (x for x in named if self.unwound.start_of(x) == x)
            self.choices[resolver] = min(functions, default=resolver)
        return self.choices[resolver]

    def address_of(self, wanted: Import) -> int | None:
        """Return 0 for what is not in this module after all."""
        if not (symbol := self.symbols.find(wanted)):
            return None
        if symbol.type != STT_GNU_IFUNC:
            return symbol.address + wanted.addend
        elsewhere = self.role == Role.BASE and symbol.name in VDSO_CALLS
        return 0 if elsewhere else self.choice_of(symbol.address)

    @functools.cached_property
    def exports(self) -> dict[int, bytes]:
        """The first name of each address of code."""
        return {
            each.address: each.name
            for each in reversed(list(self.symbols))
            if each.type != STT_TLS and each.address and self.image.code_p(each.address)
        }

    @functools.cached_property
    def entries(self) -> set[int]:
        """Of functions.  A label in one is none, even if it is exported."""
        loose = (x for x in self.exports if self.unwound.row_at(x) is None)
        return {*self.unwound.starts, *self.records.starts, *loose}

    @functools.cached_property
    def stock_counts(self) -> tuple[int, int]:
        """Return how many functions it has, and exports.  That is all that is needed
        of a stock library, so do not keep them."""
        counts = len(self.entries | self.exports.keys()), len(self.exports)
        del self.entries, self.exports
        return counts

    def data_words(self, memory: Memory) -> Iterator[tuple[int, bool]]:
        """Yield each address of code in the data of a position-dependent program,
        which has no relocations, and whether it stays writable."""
        relro = self.image.segment(PT_GNU_RELRO)
        for each in self.image.loaded if self.image.position_dependent else ():
            start = each.start + -each.start % 8
            if each.flags & PF_W and (size := each.start + each.size - start) > 0:
                for index, word in enumerate(array("Q", memory.read(start, size & ~7))):
                    if word and self.image.code_p(word):
                        yield word, not (relro and relro.holds(start + 8 * index))

    def add_addresses(self, code: Code, memory: Memory) -> None:
        slots = self.records.taken_slots - self.symbols.taken.keys()
        values = {slot: memory.word(slot) for slot in slots}
        for place, address, indirect in self.symbols.own_addresses(memory):
            address = self.choice_of(address) if indirect else address
            code.relocated.add(address)
            if place in values:
                values[place] = address
        code.named = self.records.taken | set(values.values())
        if self.role == Role.HARDENED:
            code.named |= self.exports.keys()
            for word, writable in self.data_words(memory):
                if writable:
                    code.relocated.add(word)
                elif self.unwound.row_at(word) is None:
                    code.entries.add(word)

    def search(self) -> Code:
        code, memory, records = Code(), Memory(self.image), self.records
        origin = Origin(memory, records, self.unwound, Markers(self.elf.notes.markers))
        self.add_addresses(code, memory)
        code.entries |= self.entries
        references = References(origin, self.symbols, code.entries, code.relocated)
        code.linked_by_stock_code = references.by_stock_code
        code.linked_by_any_code = references.by_any_code
        code.named = set(filter(self.image.code_p, code.named))
        code.relocated = set(filter(self.image.code_p, code.relocated))
        code.entries |= code.named | code.relocated
        if self.role == Role.HARDENED:
            code.stock_code = origin.stock_code(self.pinned)
            code.unlisted = [span for span, _ in origin.unlisted_code()]
            code.entries |= {span.start for span in code.unlisted}
            code.outside_own_code = {
                x for x in code.entries if not origin.own_code_p(x)
            }
        return code

    @functools.cached_property
    def pieces_by_node(self) -> dict[int, list[int]]:
        """The hardened functions for which each node of the graph stands."""
        memory = Memory(self.image)
        found: dict[int, list[int]] = {}
        for piece in filter(lambda each: each.hardened, self.records.pieces):
            for node in self.nodes_of(piece, memory):
                found.setdefault(node, []).append(piece.start)
        return found

    def nodes_of(self, piece: Piece, memory: Memory) -> set[int]:
        own = memory.string(piece.name).rpartition(b":")[2]
        names = {own, self.exports.get(piece.start, own)}
        typed = function_node(own, piece.type), node_of(Kind.TYPE, piece.type)
        return {*map(function_node, names), *typed}


def module_from(path: Path, elf: Elf, runtime: bool, pinned: bool) -> Module:
    soname = elf.dynamic.soname if elf.dynamic else ""
    base = (soname or path.name).startswith(BASE_NAMES) or "/gconv/" in str(path)
    role = Role.BASE if base else Role.RUNTIME if runtime else None
    with reading_tables():
        return Module(Image(path), elf, role, pinned)
