"""Finds the addresses of code that the linker has worked out, and that so have no
relocation.  libccfi/modules/search.c looks for one; this finds all at once."""
# SPDX-License-Identifier: GPL-3.0-or-later

import itertools
import operator
import re
from array import array
from collections.abc import Iterator

from ccfi.check.image import PF_W, PT_GNU_RELRO, PT_LOAD, Memory, Segment
from ccfi.check.origin import Origin
from ccfi.check.symbols import Symbols
from ccfi.check.unwind import FUNCTION_FIELD

LEA = re.compile(rb"(?s)\x8d[\x05\x0d\x15\x1d\x25\x2d\x35\x3d](?=(.{4}))")
LONGEST_ROW = 32


def loaded_addresses(code: bytes, start: int) -> Iterator[tuple[int, int]]:
    """Yield the place and the value of each operand of a lea in CODE."""
    for lea in LEA.finditer(code):
        field = start + lea.end()
        yield field, field + 4 + int.from_bytes(lea[1], "little", signed=True)


def words_of(memory: Memory, part: Segment, phase: int) -> tuple[range, "array[int]"]:
    """Return the places that are PHASE after a multiple of 4, and their 32 bits."""
    start = part.start + (phase - part.start) % 4
    data = memory.read(start, max(part.start + part.size - start, 0))
    words = array("i", data[: len(data) & ~3])
    return range(start, start + 4 * len(words), 4), words


class References:
    """ENTRIES are the functions to look for.  RELOCATED is what relocations take."""

    def __init__(
        self, origin: Origin, symbols: Symbols, entries: set[int], relocated: set[int]
    ) -> None:
        self.origin, self.memory, self.image = origin, origin.memory, origin.image
        self.symbols, self.entries = symbols, entries
        self.unwind_fields = {each + FUNCTION_FIELD for each in origin.unwound.entries}
        self.other_segments = [
            x for x in self.image.segments if x.kind not in (PT_LOAD, PT_GNU_RELRO)
        ]
        read_only = [
            each
            for each in self.image.segments
            if each.kind == PT_GNU_RELRO
            or (each.kind == PT_LOAD and not each.flags & PF_W)
        ]
        self.by_stock_code: set[int] = set()
        self.by_any_code: set[int] = set()

        # Each may be the start of a table, if something uses its address.
        fields = [(x, at) for x in read_only for at in self.relative_fields(x)]
        self.wanted = entries | {at for _, at in fields}
        for segment in self.image.code:
            self.add_operands(segment)
        for part in read_only if self.image.position_dependent else ():
            for field, value in self.absolute_fields(part, 0):
                if self.table_p(field):
                    self.by_stock_code.add(value)
        used = self.by_any_code | self.by_stock_code | relocated
        rows = {at for _, at in fields}
        for part, field in fields:
            near = range(field - LONGEST_ROW, field + LONGEST_ROW + 1, 4)
            if field in used or len(rows.intersection(near)) > 1:
                self.by_stock_code.add(field + self.memory.offset(field))
            self.add_table(part, field)
        self.by_any_code |= self.by_stock_code

    def table_p(self, field: int) -> bool:
        """Whether FIELD may be in a table of the program's."""
        records = self.origin.records
        return not (
            field in self.unwind_fields
            or field in records.section
            or any(each.holds(field) for each in self.other_segments)
            or self.origin.unwound.row_at(field) is not None
            or records.piece_at(field)
        )

    def relative_fields(self, part: Segment) -> Iterator[int]:
        places, words = words_of(self.memory, part, 0)
        hits = map(self.entries.__contains__, map(operator.add, places, words))
        return (
            field
            for field in itertools.compress(places, hits)
            if self.table_p(field) and not self.symbols.in_loader_tables(field)
        )

    def absolute_fields(self, part: Segment, phase: int) -> Iterator[tuple[int, int]]:
        places, words = words_of(self.memory, part, phase)
        hits = map(self.wanted.__contains__, words)
        return itertools.compress(zip(places, words), hits)

    def add_operands(self, code: Segment) -> None:
        operands = [loaded_addresses(self.memory.whole(code), code.start)]
        if self.image.position_dependent:
            operands += (self.absolute_fields(code, phase) for phase in range(4))
        for field, target in itertools.chain(*operands):
            if target not in self.wanted:
                continue
            if piece := self.origin.records.piece_at(field):
                (self.by_any_code if piece.hardened else self.by_stock_code).add(target)
            elif (row := self.origin.unwound.row_at(field)) is not None:
                if self.origin.own_function_p(row):
                    self.by_stock_code.add(target)
            elif self.table_p(field):
                self.by_stock_code.add(target)

    def add_table(self, part: Segment, table: int) -> None:
        """Its later words may be offsets from its start too."""
        for field in range(table + 4, part.start + part.size - 3, 4):
            if (target := table + self.memory.offset(field)) not in self.entries:
                break
            if self.table_p(field):
                self.by_stock_code.add(target)
