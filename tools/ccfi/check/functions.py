"""Divides a file's code into functions, and leaves out the toolchain's."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from ccfi.check.disassembly import Instruction
from ccfi.check.elf import Elf
from ccfi.check.ownership import Ownership

Function = list[Instruction]

PADDING = re.compile(r"(?:(?:data16|cs) )*nop|xchg %ax,%ax|int3|add %al,\(%rax\)")
TOOLCHAIN_SECTION = re.compile(r"\.(?:i?plt(?:\.\w+)?|init|fini)")
DIRECT_JUMP = re.compile(r"jmp (?:0x)?([0-9a-f]+)\b")


def constructor_p(function: Function) -> bool:
    """Whether FUNCTION is the plugin's own, which only enters the runtime."""
    return len(function) <= 3 and any(
        re.match(r"lea .*\(%rip\),%rcx", instruction.text) for instruction in function
    )


def start_p(function: Function) -> bool:
    """Whether FUNCTION is like crt1.o's, which calls libc once and for all."""
    calls = sum("call" in each.text or "ret" in each.text for each in function)
    return function[-1].text == "hlt" and calls == 1


def without_trailing_padding(code: Iterator[Instruction]) -> Function:
    function = list(code)
    while function and PADDING.match(function[-1].text):
        function.pop()
    return function


def without_padding(code: Iterator[Instruction]) -> Function:
    function = without_trailing_padding(code)
    return list(itertools.dropwhile(lambda each: PADDING.match(each.text), function))


def functions_of_object(code: list[Instruction]) -> Iterator[Function]:
    for _, run in itertools.groupby(code, lambda each: (each.section, each.symbol)):
        function = without_padding(run)
        if function and not function[0].section.startswith(".text.__ccfi_"):
            yield function


def without_start_file(gap: Function) -> Function:
    """crtbegin.o has no unwind entries.  It ends in a jump back into itself."""
    end, target = 0, None
    for index, instruction in enumerate(gap[:100], 1):
        jump = DIRECT_JUMP.match(instruction.text)
        backwards = jump and gap[0].address <= int(jump[1], 16) < instruction.address
        if jump and backwards and target in (None, jump[1]):
            end, target = index, jump[1]
    return gap[end:]


def without_jumps_over_padding(gap: Function) -> Function:
    """gold begins a long run of no-ops with one."""
    kept = []
    for index, instruction in enumerate(gap):
        jump = DIRECT_JUMP.match(instruction.text)
        distance = int(jump[1], 16) - instruction.address if jump else 0
        run = gap[index + 1 : index + 1 + max(distance - 5, 0)]
        if len(run) < 8 or len(run) != distance - 5 or without_padding(iter(run)):
            kept.append(instruction)
    return kept


def functions_of_gap(gap: Function) -> Iterator[Function]:
    """With no unwind entries, labels and the ends of routines must do."""
    start = 0
    for index, instruction in enumerate(gap, 1):
        following = gap[index] if index < len(gap) else None
        if (
            not following
            or following.symbol != instruction.symbol
            or following.text == "endbr64"
            or constructor_p(gap[max(index - 2, 0) : index - 1])
        ):
            function = without_padding(iter(gap[start:index]))
            if function and not constructor_p(function):
                yield function
            start = index


def functions_of_module(
    path: Path, elf: Elf, code: list[Instruction]
) -> Iterator[Function]:
    ownership = Ownership(path, elf, code)
    entries = ownership.entries
    starts = [entry.start for entry in entries]

    def place(instruction: Instruction) -> tuple[range | None, bool]:
        """Return the nearest entry, and whether it covers INSTRUCTION."""
        index = bisect.bisect_right(starts, instruction.address)
        entry = entries[index - 1] if index else None
        return entry, entry is not None and instruction.address in entry

    sections = {each.section for each in code}
    toolchain = set(filter(TOOLCHAIN_SECTION.fullmatch, sections))
    start_file_seen, after_start = ownership.markers.encloses, False
    program = (each for each in code if each.section not in toolchain)
    for (entry, inside), run in itertools.groupby(program, place):
        # A function may begin with no-ops, as before a landing pad.
        function = (
            without_trailing_padding(run)
            if inside
            else without_padding(iter(without_jumps_over_padding(list(run))))
        )
        if not function:
            continue
        if inside:
            # crt1.o has the entry point, and perhaps a stub that only returns.
            texts = [each.text for each in function[:3] if each.text != "endbr64"]
            stub = after_start and texts == ["ret"]
            after_start = function[0].address == elf.entry and start_p(function)
            if entry not in ownership.base and not after_start and not stub:
                yield function
        elif not start_file_seen and (rest := without_start_file(function)) != function:
            start_file_seen = True
            yield from functions_of_gap(rest)
        else:
            own = [each for each in function if ownership.own_p(each.address)]
            yield from functions_of_gap(own)
