"""Signs in a function's instructions that no compiler wrote it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import re
from enum import Enum, auto

from ccfi.check.code import Code
from ccfi.check.members import Member

# Compilers have neither a pattern nor a built-in function for these.
NEVER_COMPILED = re.compile(r"\n(?:j[er]cxz|loop(?:n?e)?|rc[lr][bwlq]?|cmc) ")
# These take an intrinsic or a rare construct.  "sbb %eax,%eax" and "adc $0" do not.
SELDOM_COMPILED = re.compile(
    r"\n(?:(?:adc|sbb)[bwlq]? +(?![ $]|(%\w+),\1\b)|ad[co]x|mulx|sh[lr]d|v?aes|sha\d"
    r"|v?pclmul|v?pshufb|v?ps[lr]l[dq] |vzeroall|cpuid|xgetbv|rdtsc|syscall|clc|stc)"
)
# The calling convention passes nothing in r10 or r11.
SCRATCH_OR_CALL = re.compile(r"%r1[01]|\ncall")
READS_SCRATCH = re.compile(r"\w+ [^,]*\(%r1[01]\)|mov %r1[01]d?,")
PREFIXED_RETURN = re.compile(r"\nrepz +ret")
JUMP_TARGET = re.compile(r"\nj\w+ +(?:0x)?([0-9a-f]+)\b")
TRAP = re.compile(r"\nint3")


class Sign(Enum):
    NONE = auto()
    WEAK = auto()  # It takes a second sign.
    TRAP_AFTER_RETURN = auto()  # As with -mharden-sls.
    SURE = auto()


def needless_prefix_p(function: Code) -> bool:
    """Tuned for AMD's K8, GCC writes "repz ret" after a branch or at its target."""
    returns = function.search(PREFIXED_RETURN)
    jumps = function.search(JUMP_TARGET) if returns else {}
    targets = {int(jump[1], 16) for jump in jumps.values()}
    return any(
        index
        and function.addresses[index] not in targets
        and not re.match(
            r"j|call|nop|xchg|cs|data16|ret|repz", function.lines[index - 1]
        )
        for index in returns
    )


def own_convention_p(function: Code) -> bool:
    first = min(function.search(SCRATCH_OR_CALL), default=None)
    return first is not None and bool(READS_SCRATCH.match(function[first].text))


class Handwriting:
    def __init__(self, member: Member) -> None:
        self.member, code = member, member.code
        self.entries = sorted(
            (entry.start, entry.stop)
            for group in member.elf.unwind_groups or ()
            for entry in group
        )
        # lld fills the room between functions with the same instruction.
        self.trapped_returns = {
            (code.sections[index - 1], code.addresses[index - 1])
            for index in code.search(TRAP)
            if index
            and code.lines[index - 1].startswith("ret")
            and (
                not member.linked
                or code.addresses[index] in self.entry_at(code.addresses[index - 1])
            )
        }

    def entry_at(self, address: int) -> range:
        """It is empty if no unwind entry has ADDRESS."""
        index = bisect.bisect_left(self.entries, (address + 1,))
        entry = range(*self.entries[index - 1]) if index else range(0)
        return entry if address in entry else range(0)

    def unwound_p(self, function: Code) -> bool:
        if self.member.linked:
            return bool(self.entry_at(function.addresses[0]))
        return self.member.elf.has_unwind_entries

    def traps_p(self, function: Code) -> bool:
        places = zip(function.sections, function.addresses)
        return bool(self.trapped_returns) and not self.trapped_returns.isdisjoint(
            places
        )

    def sign_in(self, function: Code) -> Sign:
        if function.search(NEVER_COMPILED) or needless_prefix_p(function):
            return Sign.SURE
        if self.traps_p(function):
            return Sign.TRAP_AFTER_RETURN
        if function.search(SELDOM_COMPILED) or own_convention_p(function):
            return Sign.WEAK
        return Sign.NONE
