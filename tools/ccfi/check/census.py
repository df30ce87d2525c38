"""Tells from its records, with no disassembly, that CCFI built all of a linked file.
That is what makes the inventory of a hardened system quick."""
# SPDX-License-Identifier: GPL-3.0-or-later

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from ccfi.check.elf import Elf, mapped
from ccfi.check.functions import TOOLCHAIN_SECTION
from ccfi.check.ownership import Ownership

# No-ops of each length, traps and zeros.
FILL = re.compile(
    rb"(?s)(?:[\x66\x2e]*+(?:\x90|\x0f\x1f(?:\x00|\x40\x00|\x44\x00\x00|\x80.{4}"
    rb"|\x84\x00.{4}))|[\xcc\x00])*+"
)
LONGEST_STUB = 5  # endbr64 and ret.


def gaps_in(section: range, filled: list[range]) -> Iterator[range]:
    """FILLED is in order."""
    reached = section.start
    for span in filled:
        if span.start in section:
            yield range(reached, span.start)
            reached = max(reached, span.stop)
    yield range(reached, section.stop)


def start_file(elf: Elf, ownership: Ownership) -> Iterator[int]:
    """crt1.o has the entry point, and perhaps a stub that only returns."""
    for entry, following in itertools.pairwise(ownership.entries):
        if entry.start == elf.entry and not ownership.markers.enclosed_p(entry.start):
            yield entry.start
            if len(following) <= LONGEST_STUB:
                yield following.start


def wholly_built_p(path: Path, elf: Elf) -> bool:
    """False means only that the disassembly must decide."""
    notes, ownership = elf.notes, Ownership(path, elf)
    markers = ownership.markers
    if not markers.encloses or not notes.functions:
        return False
    own = [x for name, x in elf.code_sections if not TOOLCHAIN_SECTION.fullmatch(name)]
    starts = {*notes.functions, markers.boundary, *start_file(elf, ownership)}
    if any(
        entry.start not in starts
        and entry not in ownership.base
        and any(entry.start in section for section in own)
        for entry in ownership.entries
    ):
        return False

    filled = sorted([*ownership.entries, *notes.constructors], key=lambda x: x.start)
    with mapped(path) as contents:
        for gap in (gap for section in own for gap in gaps_in(section, filled)):
            for part in markers.within(gap) if ownership.marked_p(gap.start) else [gap]:
                at = elf.offset_of(part.start) if part else 0
                if at is None or not FILL.fullmatch(contents, at, at + len(part)):
                    return False
    return True
