"""Names an inlined C++ function that has no symbol, such as a static one.

addr2line gives it the name of the function that it was inlined into."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ccfi.check.elf import ELFFile

SCOPES = ("DW_TAG_subprogram", "DW_TAG_lexical_block", "DW_TAG_inlined_subroutine")
CLASSES = ("DW_TAG_class_type", "DW_TAG_structure_type", "DW_TAG_union_type")
REFERENCES = ("DW_AT_abstract_origin", "DW_AT_specification")


def ranges_of(entry: Any) -> Iterator[range]:
    attributes = entry.attributes
    if "DW_AT_high_pc" in attributes:
        low, high = attributes["DW_AT_low_pc"].value, attributes["DW_AT_high_pc"]
        yield range(low, high.value + (0 if high.form == "DW_FORM_addr" else low))
    elif "DW_AT_ranges" in attributes:
        start = entry.cu.get_top_DIE().attributes.get("DW_AT_low_pc")
        base = start.value if start else 0
        lists, offset = entry.dwarfinfo.range_lists(), attributes["DW_AT_ranges"].value
        for item in lists.get_range_list_at_offset(offset, entry.cu):
            if hasattr(item, "base_address"):
                base = item.base_address
            else:
                shift = 0 if item.is_absolute else base
                yield range(item.begin_offset + shift, item.end_offset + shift)


def scopes_at(parent: Any, address: int) -> Iterator[Any]:
    """The outermost comes first."""
    for entry in parent.iter_children():
        if entry.tag in SCOPES and any(address in each for each in ranges_of(entry)):
            yield entry
            yield from scopes_at(entry, address)
        elif entry.tag == "DW_TAG_namespace":
            yield from scopes_at(entry, address)


def plain_name(entry: Any) -> str:
    name = entry.attributes.get("DW_AT_name")
    text = name.value.decode(errors="replace") if name else ""
    return re.sub(r"^(~?\w+(?<!operator))<.*", r"\1", text)


def name_of(entry: Any) -> str:
    """Return the symbol, or else the name as an ignorelist has it."""
    while "DW_AT_linkage_name" not in entry.attributes:
        reference = next((r for r in REFERENCES if r in entry.attributes), None)
        if not reference:
            owner = entry.get_parent()
            scope = plain_name(owner) if owner.tag in CLASSES else ""
            return f"{scope}::{plain_name(entry)}".removeprefix("::")
        entry = entry.get_DIE_from_attribute(reference)
    return str(entry.attributes["DW_AT_linkage_name"].value.decode(errors="replace"))


def inlined_name(path: Path, address: int) -> str:
    """Return the innermost function at ADDRESS, or nothing if that is not known."""
    with path.open("rb") as file:
        try:
            dwarf = ELFFile(file).get_dwarf_info()
            units = dwarf.get_aranges()
            offset = units.cu_offset_at_addr(address) if units else None
            if offset is None:
                return ""
            scopes = scopes_at(dwarf.get_CU_at(offset).get_top_DIE(), address)
            inlined = [each for each in scopes if each.tag == SCOPES[-1]]
            return name_of(inlined[-1]) if inlined else ""
        except Exception:  # pyelftools lets every kind through.
            return ""
