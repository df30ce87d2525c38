"""The functions of a linked file, as the profile needs them."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain
from mmap import PAGESIZE
from pathlib import Path

from ccfi.check.elf import read_file
from ccfi.check.image import Image, reading_tables
from ccfi.check.records import Piece, Records
from ccfi.check.symbols import STT_FUNC, Symbol, Symbols, static_symbols, text_of
from ccfi.failure import Failure

# What a list can hold: no typographic mark, and nothing that is not UTF-8.
NAME = re.compile(r"(?:[\w$.]|::~?|[^\0-\xa0\u2000-\u203f\ud800-\udfff\ufeff])+")
COPY = re.compile(
    r"\.(?:\d|part|isra|constprop|cold|lto_priv|localalias|_omp_|_loopfn).*"
)
# A thunk may hold a copy of its method.
THUNK = re.compile(r"^_ZTc?(?:hn?\d+_|vn?\d+_n?\d+_){1,2}")
RUNTIME_PREFIXES = (b"__ccfi_", b"ccfi_")


@dataclass
class Function:
    """All the code that goes by one name."""

    name: str
    pieces: list[Piece] = field(default_factory=list)
    # Only one of these is no alias, and only an entry for that one counts.
    spellings: set[str] = field(default_factory=set)

    def add(self, pieces: list[Piece], spellings: set[str]) -> None:
        self.pieces += pieces
        self.spellings |= spellings

    @property
    def fast(self) -> bool:
        return any(piece.fast for piece in self.pieces)

    @property
    def has_array(self) -> bool:
        return any(piece.has_array for piece in self.pieces)


def spellings_of(symbol: str) -> set[str]:
    """Return the names by which a list may know it.  Any other suffix than a copy's
    may be the compiler's or the program's."""
    name = THUNK.sub("_Z", COPY.sub("", symbol.partition("@")[0]))
    return {x for x in (name, name.partition(".")[0]) if NAME.fullmatch(x)}


def routines_among(symbols: list[Symbol]) -> list[Symbol]:
    """Return libccfi's, by address.  Of two names, the exported one is last."""
    ours = [each for each in symbols if each.name.startswith(RUNTIME_PREFIXES)]
    routines = [each for each in ours if each.size and each.name != b"ccfi_vault"]
    # In a static program, only the doors to the vault's routines have their names.
    places = {each.name: each.address for each in ours}
    if doors := places.get(b"ccfi_vault_doors"):
        routines += [
            each._replace(address=places[b"ccfi_vault"] + each.address - doors)
            for each in routines
            if 0 <= each.address - doors < PAGESIZE
        ]
    return sorted(routines, key=lambda x: (x.address, x.name.startswith(b"__")))


class Module:
    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        self.elf = read_file(path)
        self.is_runtime = bool(self.elf.landmarks) and self.elf.kind == "library"
        self.records: Records | None = None
        self.routines: list[Symbol] = []
        self.functions: dict[str, Function] = {}
        self.owners: dict[Piece, Function] = {}
        if "pinned" in self.elf.notes.abis:
            raise Failure(
                "it is built for abi=pinned, whose checks no sample can tell from the"
                " rest; tune a build for abi=sysv, since its list serves both"
            )
        if self.elf.outdated:
            raise Failure("CCFI 0.1.0 built it, so it needs a rebuild")
        if self.elf.notes.abis:
            with reading_tables():
                self.read(Image(path))

    def read(self, image: Image) -> None:
        symbols = [x for x in chain(static_symbols(image), Symbols(image)) if x.defined]
        if self.elf.landmarks:
            self.routines = routines_among(symbols)
        if self.is_runtime or not self.elf.notes.records:
            return
        self.records = Records(image, self.elf.notes.records)
        names: dict[int, set[str]] = defaultdict(set)
        for each in symbols if self.elf.has_symbols else ():
            if each.type == STT_FUNC:
                names[each.address] |= spellings_of(text_of(each.name))
        for piece in self.records.pieces:
            if piece.hardened and (spellings := names[piece.start]):
                # Of a constructor's two names, its copies and parts have the later.
                name = max(spellings)
                function = self.functions.setdefault(name, Function(name))
                function.add([piece], spellings)
                self.owners[piece] = function

    @property
    def hardened(self) -> bool:
        return bool(self.records)

    def routine_at(self, address: int) -> str | None:
        """Return None outside the runtime, and an empty name where it has none."""
        index = bisect.bisect_right(self.routines, address, key=lambda x: x.address)
        if index and address < (x := self.routines[index - 1]).address + x.size:
            return text_of(x.name)
        return "" if self.is_runtime else None

    def piece_at(self, address: int) -> Piece | None:
        piece = self.records.piece_at(address) if self.records else None
        return piece if piece and piece.hardened else None
