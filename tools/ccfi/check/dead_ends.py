"""Finds the calls that never return.  GCC puts unrelated code after them."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import re
from collections import defaultdict

from ccfi.check.disassembly import Instruction
from ccfi.check.functions import Function

LIBRARY_NAMES = (
    "abort|_?exit|_Exit|quick_exit|v?errx?|pthread_exit|(?:_|sig)?longjmp|__longjmp_chk"
    "|__(?:assert|assert_perror|chk|stack_chk)_fail|_Unwind_Resume"
    "|__cxa_(?:throw|rethrow|bad_cast|bad_typeid|call_unexpected)"
    "|__cxa_throw_bad_array_new_length|_ZSt9terminatev"
    r"|_ZSt\d+__(?:throw_|glibcxx_assert_fail)\w+"
)
LIBRARY_ROUTINE = re.compile(rf"[<\t](?:{LIBRARY_NAMES})(?:@[\w@.]+>|>|-0x4)$")
DIRECT_BRANCH = re.compile(r"(?:addr32 |bnd )?(j\w+|call) (?:0x)?([0-9a-f]+)\b")
LEAVES_UNSEEN = re.compile(r"(?:\w+ )?(?:ret|jmp \*)")
CANNOT_RUN_ON = re.compile(r"(?:\w+ )?(?:call|jmp|ud2|hlt)")


def returning(functions: list[Function]) -> set[int]:
    """Return the starts of those that may return, themselves or by a jump."""
    starts = sorted(function[0].address for function in functions)
    ends = {function[0].address: function[-1].address for function in functions}
    jumpers: defaultdict[int, set[int]] = defaultdict(set)
    pending = []
    for function in functions:
        start = function[0].address
        if not CANNOT_RUN_ON.match(function[-1].text):
            pending.append(start)
        for instruction in function:
            branch = DIRECT_BRANCH.match(instruction.text)
            if branch and branch[1] != "call":
                target = int(branch[2], 16)
                owner = starts[bisect.bisect_right(starts, target) - 1]
                if owner <= target <= ends[owner]:
                    jumpers[owner].add(start)
                else:
                    pending.append(start)
            elif LEAVES_UNSEEN.match(instruction.text):
                pending.append(start)
                break
    found = set()
    while pending:
        if (start := pending.pop()) not in found:
            found.add(start)
            pending += jumpers[start]
    return found


class DeadEnds:
    def __init__(self, linked_functions: list[Function]) -> None:
        """An object's addresses say nothing, so there only the names count."""
        starts = {function[0].address for function in linked_functions}
        self.own = starts - returning(linked_functions)

    def __contains__(self, call: Instruction) -> bool:
        if LIBRARY_ROUTINE.search(call.relocation or call.comment or call.text):
            return True
        direct = DIRECT_BRANCH.match(call.text)
        return direct is not None and int(direct[2], 16) in self.own
