"""Tells hand-written assembly from compiled code that has lost the flag.  It takes
evidence: a function with none counts as compiled."""
# SPDX-License-Identifier: GPL-3.0-or-later

import io
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ccfi.check.archives import member_contents
from ccfi.check.debug_files import DebugFiles
from ccfi.check.elf import Elf, ELFFile
from ccfi.check.handwriting import Sign
from ccfi.check.symbols import STT_FUNC, STT_GNU_IFUNC, SYMBOL, symbol_from, text_of
from ccfi.check.units import Unit, all_units, units_at

STT_NOTYPE, STT_FILE = 0, 4
# ld puts an object's name where that has none of its own.
NOT_COMPILED = re.compile(r".*\.(?:o|s|S|sx|asm|nasm)|crtstuff\.c")
LINKERS_SYMBOL = re.compile(r"__(?:start|stop)_.*|_*[es]text")

# The name of a section, or nothing in a linked file; and an address.
Spot = tuple[str, int]


class Suspect(NamedTuple):
    """A function that CCFI did not build."""

    position: int  # Of its member.
    member: str
    spot: Spot
    unwound: bool
    sign: Sign


@dataclass
class Habits:
    """What the hardened functions show of the options of this build."""

    omits_unwind_entries: bool = False
    traps_after_returns: bool = False


@dataclass(frozen=True)
class Assembly:
    """Its fields are those of the JSON output."""

    member: str
    function: str
    address: int
    source: str
    evidence: str


@dataclass
class Origins:
    """What the symbols and the debugging information of a file or member say."""

    names: dict[Spot, str] = field(default_factory=dict)
    sized: set[Spot] = field(default_factory=set)
    sources: list[str] = field(default_factory=list)
    units: dict[Spot, Unit] = field(default_factory=dict)

    def read_table(self, table: Any, sections: list[str]) -> None:
        strings = table.stringtable.data()
        for row in SYMBOL.iter_unpack(table.data()):
            symbol, section = symbol_from(row, strings), row[2]
            name = text_of(symbol.name)
            if symbol.type == STT_FILE:
                self.sources.append(name)
            elif (
                name
                and symbol.type in (STT_NOTYPE, STT_FUNC, STT_GNU_IFUNC)
                and 0 < section < len(sections)
                and not LINKERS_SYMBOL.fullmatch(name)
            ):
                spot = sections[section], symbol.address
                self.names.setdefault(spot, name)
                if symbol.type != STT_NOTYPE and symbol.size:
                    self.sized.add(spot)

    def read_symbols(self, stream: BinaryIO, linked: bool) -> None:
        sections = list(ELFFile(stream).iter_sections())
        names = ["" if linked else each.name for each in sections]
        for each in sections:
            if each["sh_type"] in ("SHT_SYMTAB", "SHT_DYNSYM"):
                self.read_table(each, names)

    def compiled_sources(self) -> int | None:
        """ld leaves one name empty, and LTO each of its own."""
        if self.sources.count("") > 1:
            return None
        return sum(bool(x) and not NOT_COMPILED.fullmatch(x) for x in self.sources)


def origins_of_linked(
    path: Path, elf: Elf, spots: list[Spot], debug_files: DebugFiles
) -> Origins:
    origins = Origins()
    separate = debug_files.of(elf)
    with (separate or path).open("rb") as stream:
        units = units_at(stream, (address for _, address in spots))
        origins.units = {("", address): unit for address, unit in units.items()}
    with (path if elf.has_symbols else separate or path).open("rb") as stream:
        origins.read_symbols(stream, linked=True)
    return origins


def origins_of_object(contents: bytes, spots: list[Spot]) -> Origins:
    origins, stream = Origins(), io.BytesIO(contents)
    origins.read_symbols(stream, linked=False)
    units = all_units(stream) if spots else []
    # After ld -r there are several, and a compiled one may have had no -g.
    if len(units) == 1 and not (units[0].assembly and origins.compiled_sources()):
        origins.units = dict.fromkeys(spots, units[0])
    return origins


def origins_by_position(
    path: Path,
    members: list[Elf],
    archive: bool,
    suspects: list[Suspect],
    debug_files: DebugFiles,
) -> dict[int, Origins]:
    spots: dict[int, list[Spot]] = {elf.position: [] for elf in members}
    for each in suspects:
        spots[each.position].append(each.spot)
    if members[0].kind != "object":
        return {0: origins_of_linked(path, members[0], spots[0], debug_files)}
    objects = member_contents(path) if archive else [("", path.read_bytes())]
    return {
        position: origins_of_object(contents, spots[position])
        for position, (_, contents) in enumerate(objects)
        if position in spots
    }


def all_sources_hardened_p(members: list[Elf], origins: dict[int, Origins]) -> bool:
    """A compiler names each source in a symbol, and CCFI leaves a note for each."""
    counts = [each.compiled_sources() for each in origins.values()]
    units = sum(elf.notes.units for elf in members)
    return None not in counts and sum(filter(None, counts)) == units


def mostly_signed(suspects: list[Suspect]) -> set[int]:
    """Return the positions of the members in which most functions have a sign.  A
    member is one source, so the rest is assembly too."""
    balance: Counter[int] = Counter()
    for each in suspects:
        if each.member:
            balance[each.position] += -1 if each.sign == Sign.NONE else 1
    return {position for position, excess in balance.items() if excess >= 0}


def evidence_for(
    suspect: Suspect, origins: Origins, habits: Habits, second_sign: bool
) -> str | None:
    if unit := origins.units.get(suspect.spot):
        return "debugging" if unit.assembly else None
    if suspect.spot in origins.names and suspect.spot not in origins.sized:
        return "symbol"
    sign = suspect.sign
    if sign == Sign.SURE or (
        sign == Sign.TRAP_AFTER_RETURN and not habits.traps_after_returns
    ):
        return "instructions"
    if suspect.unwound or habits.omits_unwind_entries:
        return None
    return "unwinding" if second_sign or sign == Sign.WEAK else None


def find_assembly(
    path: Path,
    members: list[Elf],
    archive: bool,
    suspects: list[Suspect],
    habits: Habits,
    debug_files: DebugFiles,
) -> list[Assembly]:
    by_position = origins_by_position(path, members, archive, suspects, debug_files)
    all_hardened = all_sources_hardened_p(members, by_position)
    signed, found = mostly_signed(suspects), []
    for each in suspects:
        origins = by_position[each.position]
        second_sign = all_hardened or each.position in signed
        if evidence := evidence_for(each, origins, habits, second_sign):
            name, unit = origins.names.get(each.spot, ""), origins.units.get(each.spot)
            source = unit.source if unit else ""
            found.append(Assembly(each.member, name, each.spot[1], source, evidence))
    return found
