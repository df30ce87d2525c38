"""Whose is the code that has no record, as libccfi/modules/origin.c decides it.
Unlike ownership.py, it must agree with the runtime even where that errs."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import enum
import re
from collections.abc import Iterator

from ccfi.check.image import PF_W, PF_X, PT_DYNAMIC, PT_GNU_EH_FRAME, Memory
from ccfi.check.ownership import Markers
from ccfi.check.records import EXEMPT, Records
from ccfi.check.unwind import Unwound

# A function's label, or a byte of padding.
FILLING = re.compile(rb"(?s)(?:\x80..[\xce\xcf]\x5c|[\0\x0f\x1f.@Df\x80\x84\x90\xcc])*")
LINKAGE_TABLE = re.compile(rb"(?s)(?:\xf3\x0f\x1e\xfa)?(?:\x41\xbb.{4})?\xf2?\xff[%5]")
# A call, a jump, or the ModRM byte of an operand that is relative to rip.
BEFORE_OFFSET = re.compile(rb"(?s)[\xe8\xe9\x05\x0d\x15\x1d\x25\x2d\x35\x3d](?=.{4})")
SHORTEST_JUMPED_RUN, USUAL_ALIGNMENT = 8, 16


class StockCode(enum.IntEnum):
    NONE = 0
    LEAVES = 1  # Assembly that names no other code and no variable.
    CALLERS = 2


class Origin:
    def __init__(
        self, memory: Memory, records: Records, unwound: Unwound, markers: Markers
    ) -> None:
        self.memory, self.image = memory, memory.image
        self.records, self.unwound, self.markers = records, unwound, markers
        self.exact = markers.encloses and any(markers.spans[:1])
        self.verdicts: dict[int, bool] = {}

    def own_code_p(self, address: int) -> bool:
        bounded = self.exact or (self.markers.spans and not self.markers.encloses)
        return not bounded or self.markers.enclosed_p(address)

    def toolchain_p(self, function: int) -> bool:
        code = self.memory.read(function, 16)
        stub = code.startswith(b"\xc3") or LINKAGE_TABLE.match(code)
        return function == self.image.entry or bool(stub)

    def linked_before_boundary_p(self, row: int) -> bool:
        boundary = self.unwound.row_at(self.markers.boundary or 0)
        if boundary is None:
            return False
        first, second = self.unwound.entries[row], self.unwound.entries[boundary]
        common = {entry - self.memory.offset(entry + 4) for entry in (first, second)}
        return first < second and len(common) == 1

    def own_function_p(self, row: int) -> bool:
        """Whether the unwind entry in ROW is the user's."""
        if row not in self.verdicts:
            function = self.unwound.function(row)
            start, inside = function.start, self.own_code_p(function.start)
            marker = len(function) == 1 and self.memory.read(start, 1) == b"\xcc"
            self.verdicts[row] = (
                bool(function)
                and not marker
                and (inside or self.linked_before_boundary_p(row))
                and ((inside and self.exact) or not self.toolchain_p(start))
            )
        return self.verdicts[row]

    def after_filling(self, start: int, end: int) -> int:
        while start < end:
            data = self.memory.read(start, min(end - start, 256))
            rest = FILLING.sub(b"", data, count=1)
            start += len(data) - len(rest)
            if rest or not data:
                break
        return start

    def after_padding(self, start: int, end: int) -> int:
        """Assemblers and linkers jump over long runs."""
        start = self.after_filling(start, end)
        while start + SHORTEST_JUMPED_RUN < end:
            size = {b"\xeb": 1, b"\xe9": 4}.get(self.memory.read(start, 1), 0)
            field, run = self.memory.read(start + 1, size), start + 1 + size
            landing = run + int.from_bytes(field, "little", signed=True)
            short = landing < run + SHORTEST_JUMPED_RUN
            if short or self.after_filling(run, end) < landing:
                break
            start = self.after_filling(landing, end)
        return start

    def gaps(self) -> Iterator[range]:
        """Yield the parts of plain .text that have no unwind entry."""
        text = self.markers.spans[0]
        following = text.start
        for row, start in enumerate(self.unwound.starts):
            if start in text:
                yield range(following, start)
                if (end := self.unwound.function(row).stop) > following:
                    holes = (hole.stop for hole in self.markers.holes if end in hole)
                    following = next(holes, end)
        yield range(following, text.stop)

    def unlisted_code(self) -> Iterator[tuple[range, bool]]:
        """Yield code with neither a record nor an unwind entry, and whether it
        reaches to the end of its gap."""
        for gap in self.gaps() if self.exact else ():
            if len(gap) < USUAL_ALIGNMENT and gap.stop % USUAL_ALIGNMENT == 0:
                continue
            at = gap.start
            while (at := self.after_padding(at, gap.stop)) < gap.stop:
                if (piece := self.records.piece_at(at)) and piece.size:
                    at = piece.start + piece.size
                    continue
                index = bisect.bisect_right(self.records.starts, at)
                end = min([gap.stop, *self.records.starts[index : index + 1]])
                yield range(at, end), end == gap.stop
                at = end

    def names_others_p(self, code: range) -> bool:
        for opcode in BEFORE_OFFSET.finditer(self.memory.read(code.start, len(code))):
            field = code.start + opcode.end()
            target = field + 4 + self.memory.offset(field)
            rights = self.image.rights_at(target)
            if (rights & PF_W and opcode[0] < b"\xe8") or (
                rights & PF_X and target not in code
            ):
                return True
        return False

    def stock_code(self, pinned: bool) -> StockCode:
        """Return what a hardened module has of it."""
        if not (self.image.segment(PT_GNU_EH_FRAME) or self.image.segment(PT_DYNAMIC)):
            return StockCode.CALLERS
        hardened = 0
        for piece in self.records.pieces:
            # A static pinned libc has exempt functions too.
            if piece.kind == EXEMPT and (not pinned or self.own_code_p(piece.start)):
                return StockCode.CALLERS
            if piece.hardened and piece.size:
                row = self.unwound.row_at(piece.start + piece.size - 1)
                hardened += row is not None and self.own_function_p(row)
        if sum(map(self.own_function_p, range(len(self.unwound.starts)))) > hardened:
            return StockCode.CALLERS
        most = StockCode.NONE
        for code, last in self.unlisted_code():
            if self.image.position_dependent or not last or self.names_others_p(code):
                return StockCode.CALLERS
            most = StockCode.LEAVES
        return most
