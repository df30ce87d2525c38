"""Signs in a function's instructions that no compiler wrote it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import re
from enum import Enum, auto

from ccfi.check.code import Code
from ccfi.check.functions import DIRECT_JUMP
from ccfi.check.members import Member

# Compilers have neither a pattern nor a built-in function for these.
NEVER_COMPILED = re.compile(r"\n(?:j[er]cxz|loop(?:n?e)?|rc[lr][bwlq]?|cmc) ")
# These take an intrinsic or a rare construct.  "sbb %eax,%eax" does not.
SELDOM_COMPILED = re.compile(
    r"\n(?:sbb[bwlq]? +(?![ $]|(%\w+),\1\b)|ad[co]|mulx|sh[lr]d|v?aes|sha\d|v?pclmul"
    r"|v?pshufb|v?palignr|v?pmuludq|v?ps[lr]l[dq] |vzeroall|cpuid|xgetbv|rdtsc|syscall"
    r"|clc|stc|(?:add|sub) +\$.*\nj(?:b|ae) |cmovb .*\ncmovb |mov +\$\w+,%al\njmp )"
)
# The calling convention passes nothing in r10 or r11.
SCRATCH_OR_CALL = re.compile(r"%r1[01]|\ncall")
READS_SCRATCH = re.compile(r"\w+ [^,]*\(%r1[01]\)|mov %r1[01]d?,")
PREFIXED_RETURN = re.compile(r"\nrepz +ret")
JUMP_TARGET = re.compile(r"\nj\w+ +(?:0x)?([0-9a-f]+)\b")
# What follows any other instruction is reached from it.
BREAK = re.compile(r"j|call|ret|repz +ret|notrack|bnd|ud2|hlt|int3|nop|xchg|cs|data16")
TRAP = re.compile(r"\nint3")


class Sign(Enum):
    NONE = auto()
    WEAK = auto()  # It takes a second sign.
    TRAP_AFTER_RETURN = auto()  # As with -mharden-sls.
    SURE = auto()


def start_of(function: Code) -> tuple[str, int]:
    return function.sections[0], function.addresses[0]


def needless_prefix_p(function: Code) -> bool:
    """Tuned for AMD's K8, GCC writes "repz ret" after a branch or at its target."""
    returns = function.search(PREFIXED_RETURN)
    jumps = function.search(JUMP_TARGET) if returns else {}
    targets = {int(jump[1], 16) for jump in jumps.values()}
    return any(
        index
        and function.addresses[index] not in targets
        and not BREAK.match(function.lines[index - 1])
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
        self.functions = sorted(member.functions, key=start_of)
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

    def whole_p(self, function: Code) -> bool:
        """Whether it is surely no cold part.  In an object, a jump to or from one of
        those has a relocation."""
        entered = function.lines[0].startswith("endbr64") and self.unwound_p(function)
        return entered or not self.member.linked

    def intrudes_p(self, function: Code) -> bool:
        """Whether it ends in a jump into the middle of another function."""
        last = function[-1]
        jump = DIRECT_JUMP.match(last.text)
        if not jump or last.relocation or not self.whole_p(function):
            return False
        target = int(jump[1], 16)
        index = bisect.bisect_right(
            self.functions, (last.section, target), key=start_of
        )
        other = self.functions[index - 1] if index else function
        if other is function or other.sections[0] != last.section:
            return False
        # Stripped of its symbol, a static function looks like more of its neighbour.
        at = bisect.bisect_left(other.addresses, target)
        inside = 0 < at < len(other) and not BREAK.match(other.lines[at - 1])
        return inside and self.whole_p(other)

    def sign_in(self, function: Code) -> Sign:
        if (
            function.search(NEVER_COMPILED)
            or needless_prefix_p(function)
            or self.intrudes_p(function)
        ):
            return Sign.SURE
        if self.traps_p(function):
            return Sign.TRAP_AFTER_RETURN
        if function.search(SELDOM_COMPILED) or own_convention_p(function):
            return Sign.WEAK
        return Sign.NONE
