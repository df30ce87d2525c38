"""Finds the calls that never return.  GCC puts unrelated code after them."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import re
from collections import defaultdict

from ccfi.check.code import Instruction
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
MAY_LEAVE = re.compile(r"\n(?:j|ret|\w++ (?:j|ret))")
CANNOT_RUN_ON = re.compile(r"(?:\w+ )?(?:call|jmp|ud2|hlt)")


class DeadEnds:
    def __init__(self, linked_functions: list[Function]) -> None:
        """An object's addresses say nothing, so there only the names count."""
        self.functions = {each.addresses[0]: each for each in linked_functions}
        self.starts = sorted(self.functions)
        self.returns: dict[int, bool] = {}  # By the start, for those looked into.

    def successors(self, start: int) -> set[int] | None:
        """Return the functions that this one jumps to, or None if it may return."""
        function = self.functions[start]
        if "ret" in function.lines or not CANNOT_RUN_ON.match(function[-1].text):
            return None
        found = set()
        for _, instruction in function.picked(MAY_LEAVE):
            branch = DIRECT_BRANCH.match(instruction.text)
            if branch and branch[1] != "call":
                target = int(branch[2], 16)
                owner = self.starts[bisect.bisect_right(self.starts, target) - 1]
                if not owner <= target <= self.functions[owner].addresses[-1]:
                    return None
                found.add(owner)
            elif LEAVES_UNSEEN.match(instruction.text):
                return None
        return found

    def returns_p(self, first: int) -> bool:
        """Whether the function at FIRST may return, itself or by a jump."""
        jumpers: defaultdict[int, list[int]] = defaultdict(list)
        unexplored, returning = [first], []
        while unexplored:
            if (start := unexplored.pop()) in self.returns:
                returning += [start] if self.returns[start] else []
                continue
            successors = self.successors(start)
            self.returns[start] = successors is None
            returning += [start] if successors is None else []
            for each in successors or ():
                jumpers[each].append(start)
                unexplored.append(each)
        while returning:
            self.returns[start := returning.pop()] = True
            returning += jumpers.pop(start, ())
        return self.returns[first]

    def __contains__(self, call: Instruction) -> bool:
        if LIBRARY_ROUTINE.search(call.relocation or call.comment or call.text):
            return True
        direct = DIRECT_BRANCH.match(call.text)
        callee = int(direct[2], 16) if direct else -1
        return callee in self.functions and not self.returns_p(callee)
