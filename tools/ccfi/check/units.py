"""The compilation units of a file's debugging information."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import os
from collections.abc import Iterable
from typing import Any, BinaryIO, NamedTuple

from ccfi.check.elf import ELFFile

ASSEMBLERS = (0x8001, 0x31)  # DW_LANG_Mips_Assembler, and DWARF 6's name for any.


class Unit(NamedTuple):
    source: str
    assembly: bool
    directory: str
    split_file: str  # Where -gsplit-dwarf has put the rest.
    split_id: int


def unit_from(header: Any) -> Unit:
    values = {name: x.value for name, x in header.get_top_DIE().attributes.items()}

    def text(name: str) -> str:
        """dwz may have moved it to another file."""
        value = values.get(name)
        return os.fsdecode(value) if isinstance(value, bytes) else ""

    return Unit(
        text("DW_AT_name"),
        values.get("DW_AT_language") in ASSEMBLERS,
        text("DW_AT_comp_dir"),
        text("DW_AT_dwo_name") or text("DW_AT_GNU_dwo_name"),
        header.header.get("dwo_id") or values.get("DW_AT_GNU_dwo_id", 0),
    )


def dwarf_in(stream: BinaryIO) -> Any:
    file = ELFFile(stream)
    present = file.get_section_by_name(".debug_info")
    return file.get_dwarf_info() if present else None


def all_units(stream: BinaryIO) -> list[Unit]:
    """There are none in information that cannot be read."""
    try:
        dwarf = dwarf_in(stream)
        return list(map(unit_from, dwarf.iter_CUs())) if dwarf else []
    except Exception:  # pyelftools lets every kind through.
        return []


def units_at(stream: BinaryIO, addresses: Iterable[int]) -> dict[int, Unit]:
    """For a linked file.  Leave out the addresses that no unit is known to have."""
    try:
        dwarf = dwarf_in(stream)
        table = dwarf and dwarf.get_aranges()
        # What the linker has discarded is at address 0.
        spans = sorted(
            (each.begin_addr, each.length, each.info_offset)
            for each in (table.entries if table else ())
            if each.begin_addr and each.length
        )
        offsets = {}
        for address in addresses:
            if index := bisect.bisect_left(spans, (address + 1,)):
                start, size, offset = spans[index - 1]
                if address < start + size:
                    offsets[address] = offset
        units = {at: unit_from(dwarf.get_CU_at(at)) for at in set(offsets.values())}
        return {address: units[offset] for address, offset in offsets.items()}
    except Exception:  # Likewise.
        return {}
