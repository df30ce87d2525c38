"""Divides a file's code into functions, and leaves out the toolchain's."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ccfi.check.code import Code, Instruction, runs_of
from ccfi.check.elf import Elf
from ccfi.check.ownership import Ownership

Function = Code
# Code that has no unwind entry.
Gap = list[Instruction]

PADDING = re.compile(r"(?:(?:data16|cs) +)*nop|xchg +%ax,%ax|int3|add +%al,\(%rax\)")
TOOLCHAIN_SECTION = re.compile(r"\.(?:i?plt(?:\.\w+)?|init|fini)")
DIRECT_JUMP = re.compile(r"jmp (?:0x)?([0-9a-f]+)\b")


def constructor_p(function: Sequence[Instruction]) -> bool:
    """Whether FUNCTION is the plugin's own, which only enters the runtime."""
    return len(function) <= 3 and any(
        re.match(r"lea .*\(%rip\),%rcx", instruction.text) for instruction in function
    )


def start_p(function: Function) -> bool:
    """Whether FUNCTION is like crt1.o's, which calls libc once and for all."""
    calls = sum("call" in each.text or "ret" in each.text for each in function)
    return function[-1].text == "hlt" and calls == 1


def without_trailing_padding(code: Code) -> Code:
    stop = len(code)
    while stop and PADDING.match(code.lines[stop - 1]):
        stop -= 1
    return code[:stop] if stop < len(code) else code


def without_padding(code: Code) -> Code:
    code = without_trailing_padding(code)
    start = next((i for i, x in enumerate(code.lines) if not PADDING.match(x)), 0)
    return code[start:]


def functions_of_object(code: Code) -> Iterator[Function]:
    for run in runs_of(zip(code.sections, code.symbols)):
        function = without_padding(code[run])
        if function and not function[0].section.startswith(".text.__ccfi_"):
            yield function


def without_start_file(gap: Gap) -> Gap:
    """crtbegin.o has no unwind entries.  It ends in a jump back into itself."""
    end, target = 0, None
    for index, instruction in enumerate(gap[:100], 1):
        jump = DIRECT_JUMP.match(instruction.text)
        backwards = jump and gap[0].address <= int(jump[1], 16) < instruction.address
        if jump and backwards and target in (None, jump[1]):
            end, target = index, jump[1]
    return gap[end:]


def without_jumps_over_padding(gap: Gap) -> Gap:
    """gold begins a long run of no-ops with one."""
    kept = []
    for index, instruction in enumerate(gap):
        jump = DIRECT_JUMP.match(instruction.text)
        distance = int(jump[1], 16) - instruction.address if jump else 0
        run = range(index + 1, min(index + 1 + distance - 5, len(gap)))
        whole = 8 <= len(run) == distance - 5
        if not (whole and all(PADDING.match(gap[each].text) for each in run)):
            kept.append(instruction)
    return kept


def functions_of_gap(gap: Gap) -> Iterator[Function]:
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
            function = without_padding(Code.of(gap[start:index]))
            if function and not constructor_p(function):
                yield function
            start = index


def without_toolchain_sections(code: Code) -> Code:
    program = code[:]
    for run in reversed(list(runs_of(code.sections))):
        if TOOLCHAIN_SECTION.fullmatch(code.sections[run.start]):
            program[run] = Code()
    return program


def divided(code: Code, entries: list[range]) -> Iterator[tuple[range | None, Code]]:
    """Yield what each entry covers before the next begins, and each gap."""
    done = 0
    limits = [*(entry.start for entry in entries[1:]), 2**64]
    for entry, limit in zip(entries, limits):
        first = bisect.bisect_left(code.addresses, entry.start, done)
        last = bisect.bisect_left(code.addresses, min(entry.stop, limit), first)
        if done < first:
            yield None, code[done:first]
        if first < last:
            yield entry, code[first:last]
        done = last
    yield None, code[done:]


def functions_of_module(path: Path, elf: Elf, code: Code) -> Iterator[Function]:
    ownership = Ownership(path, elf)
    start_file_seen, after_start = ownership.markers.encloses, False
    for entry, run in divided(without_toolchain_sections(code), ownership.entries):
        if all(map(PADDING.match, run.lines)):
            continue
        if entry:
            # A function may begin with no-ops, as before a landing pad.
            function = without_trailing_padding(run)
            # crt1.o has the entry point, and perhaps a stub that only returns.
            texts = (each.text for each in function[:3]) if after_start else ()
            stub = [text for text in texts if text != "endbr64"] == ["ret"]
            after_start = function.addresses[0] == elf.entry and start_p(function)
            if entry not in ownership.base and not after_start and not stub:
                yield function
            continue
        gap = list(without_padding(Code.of(without_jumps_over_padding(list(run)))))
        if not start_file_seen and (rest := without_start_file(gap)) != gap:
            start_file_seen = True
            yield from functions_of_gap(rest)
        else:
            yield from functions_of_gap([x for x in gap if ownership.own_p(x.address)])
