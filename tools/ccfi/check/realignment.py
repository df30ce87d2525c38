"""Keeps objdump in step with a linked file.  It starts afresh only at a symbol, so
in a stripped file gold's zero fill, or a table, swallows the next function's start."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import re
from pathlib import Path

from ccfi.check.code import Code
from ccfi.check.disassembly import disassemble
from ccfi.check.elf import Elf
from ccfi.check.ownership import unwind_entries
from ccfi.failure import Failure

NOP = re.compile(r"(?:(?:data16|cs) )*nop|xchg %ax,%ax")
LAST_BEFORE_FILL = re.compile(r"(?:\w+ )*(?:ret|jmp|nop|ud2|hlt|int3|xchg %ax)")
# An instruction whose first byte is zero.
ADDS_BYTE = re.compile(r"\nadd +%[abcd][lh],")
TWO_ZEROS = "add %al,(%rax)"
MOST_RESTARTS = 10_000


def missed_starts(code: Code, starts: list[int]) -> list[int]:
    """The unwind entry of libc's signal return starts inside a nop, on purpose."""
    addresses = code.addresses
    missed = set()
    for start in starts:
        index = bisect.bisect_right(addresses, start)
        if 0 < index < len(code) and addresses[index - 1] != start:
            before, after = code[index - 1 : index + 1]
            if before.section == after.section and not NOP.match(before.text):
                missed.add(start)
    for index, each in code.picked(ADDS_BYTE):
        if not index or each.text == TWO_ZEROS:
            continue
        before = code[index - 1]
        if before.text == TWO_ZEROS or LAST_BEFORE_FILL.match(before.text):
            missed.add(each.address + 1)
    return sorted(missed)


def in_order(code: Code) -> Code:
    if code.addresses == sorted(code.addresses):
        return code
    return Code.of(sorted(code, key=lambda each: each.address))


def realigned(path: Path, elf: Elf, code: Code) -> Code:
    code = in_order(code)
    entries = (entry.start for group in unwind_entries(path, elf) for entry in group)
    starts = sorted({*entries, *elf.notes.functions})
    missed = missed_starts(code, starts)
    if len(missed) > MOST_RESTARTS:
        raise Failure("its code cannot be told from its data")
    stops = sorted({*starts, *missed, code[-1].address + 2}) if missed else []
    ends: set[int] = set()
    for start in missed:
        stop = stops[bisect.bisect_right(stops, start)]
        first, last = (bisect.bisect_left(code.addresses, x) for x in (start, stop))
        # Unless an earlier restart has ended here, an instruction ran over START.
        overrun = start not in ends
        afresh = Code()
        for _, part in disassemble(path, False, range(start, stop)):
            afresh.extend(part)
        code[first - overrun : last] = afresh
        ends.add(stop)
    return code
