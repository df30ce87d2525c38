"""Reads the jump tables of a linked file, to see where each switch leads."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ccfi.check.code import Instruction
from ccfi.check.elf import Elf, mapped
from ccfi.check.functions import Function

# For the index of each jump by a table, those of its cases.
Cases = dict[int, set[int]]
# For each register, the addresses that are put in it.
Taken = defaultdict[str, list[int]]
Dispatch = list[Instruction]

INDIRECT_JUMP = re.compile(r"(?:notrack )?jmp \*(?!.*%rip)")
MAY_BE_INDIRECT_JUMP = re.compile(r"jmp +\*")
MAY_TAKE_ADDRESS = re.compile(r"lea +\S+\(%rip\)")
ABSOLUTE_ENTRY = re.compile(r"0x([0-9a-f]+)\(,%\w+,8\)")
ADDS_BASE = re.compile(r"add (%\w+),%\w+")
TAKES_ADDRESS = re.compile(r"lea \S+\(%rip\),(%\w+)")
BOUND = re.compile(r"cmp[bwlq]? \$0x([0-9a-f]{1,4}),")
LONGEST_DISPATCH = 16


def dispatch_of(function: Function, jump: int) -> Dispatch:
    """Return the straight run of code that ends at JUMP, backwards."""
    earlier = reversed(function[max(jump - LONGEST_DISPATCH, 0) : jump])
    straight = itertools.takewhile(
        lambda each: not re.match(r"(?:notrack )?jmp|ret|call", each.text), earlier
    )
    return [function[jump], *straight]


def addresses_taken(code: Iterable[Instruction]) -> Taken:
    taken: Taken = defaultdict(list)
    for each in code:
        if lea := TAKES_ADDRESS.fullmatch(each.text):
            taken[lea[1]].append(int(each.comment.partition(" ")[0], 16))
    return taken


def tables_of(dispatch: Dispatch, taken: Taken) -> tuple[list[int], bool]:
    """Return where the table may be, and whether its entries are relative to it."""
    for each in dispatch:
        if entry := ABSOLUTE_ENTRY.search(each.text):
            return [int(entry[1], 16)], False
        if base := ADDS_BASE.fullmatch(each.text):
            # In a loop the address is taken once, outside.
            nearest = addresses_taken(dispatch)[base[1]][:1]
            return nearest or taken[base[1]], True
    return [], False


def length_of(dispatch: Dispatch) -> int | None:
    """There is no bound if the default case cannot be reached."""
    rest = itertools.dropwhile(lambda each: each.text[0] != "j", dispatch[1:])
    branch = next(rest, None)
    comparison = next((each for each in rest if each.text.startswith("cmp")), None)
    if branch and comparison and branch.text.startswith("ja "):
        if bound := BOUND.match(comparison.text):
            return int(bound[1], 16) + 1
    return None


class JumpTables:
    """An object has no segments, so none of its tables is found."""

    def __init__(self, path: Path, elf: Elf) -> None:
        self.offsets = elf.read_only
        self.contents = mapped(path) if self.offsets else b""

    def entries(self, table: int, relative: bool, end: int) -> Iterator[int]:
        size = 4 if relative else 8
        for span, offset in self.offsets.items():
            if table in span:
                for address in range(table, min(end, span.stop), size):
                    start = offset + address - span.start
                    entry = self.contents[start : start + size]
                    value = int.from_bytes(entry, "little", signed=relative)
                    yield table + value if relative else value

    def cases(self, function: Function) -> Cases:
        """Those in a cold part are left out."""
        suspects = function.picked(MAY_BE_INDIRECT_JUMP)
        jumps = [i for i, each in suspects if INDIRECT_JUMP.match(each.text)]
        if not (jumps and self.offsets):
            return {}
        indices = {address: i for i, address in enumerate(function.addresses)}
        taken = addresses_taken(each for _, each in function.picked(MAY_TAKE_ADDRESS))
        neighbours = [*sorted(itertools.chain(*taken.values())), 2**64]
        cases: Cases = {jump: set() for jump in jumps}
        for jump in jumps:
            dispatch = dispatch_of(function, jump)
            tables, relative = tables_of(dispatch, taken)
            length = length_of(dispatch)
            for table in tables:
                end = neighbours[bisect.bisect_right(neighbours, table)]
                entries = self.entries(table, relative, end)
                targets = (
                    itertools.islice(entries, length)
                    if length
                    else itertools.takewhile(indices.__contains__, entries)
                )
                cases[jump].update(indices[each] for each in targets if each in indices)
        return cases
