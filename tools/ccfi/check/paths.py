"""The ways through a function.  Each part is worked out when first asked for, and
most functions need few."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import functools
import re
from collections import defaultdict

from ccfi.check.dead_ends import DeadEnds
from ccfi.check.functions import Function
from ccfi.check.jump_tables import Cases, JumpTables
from ccfi.check.steps import PREFIX, Steps

# With no relocation after it.
DIRECT_JUMP = re.compile(
    rf"\n(?:j|(?:{PREFIX} +)++j|rex j)\S* +(?:0x)?([0-9a-f]+)\b(?![^\t\n]*+\t.)"
)
MAY_END_RUN = re.compile(rf"\n(?:call|jmp|ret|ud2|rex|repz|{PREFIX})")
LONGEST_PADDING = 4


class Paths:
    def __init__(
        self, function: Function, jump_tables: JumpTables, dead_ends: DeadEnds
    ) -> None:
        self.function, self.steps = function, Steps(function)
        self.jump_tables, self.dead_ends = jump_tables, dead_ends

    def index_of(self, address: int | None) -> int | None:
        if not address:
            return None
        index = bisect.bisect_right(self.function.addresses, address) - 1
        return index if self.function.addresses[index] == address else None

    @functools.cached_property
    def targets(self) -> list[int | None]:
        """Where each step jumps to, if directly and within the function."""
        targets: list[int | None] = [None] * len(self.function)
        for index, jump in self.function.search(DIRECT_JUMP).items():
            targets[index] = self.index_of(int(jump[1], 16))
        return targets

    @functools.cached_property
    def cases(self) -> Cases:
        return self.jump_tables.cases(self.function)

    @functools.cached_property
    def jumps_to(self) -> dict[int, list[int]]:
        jumps = defaultdict(list)
        for index, target in enumerate(self.targets):
            if target is not None:
                jumps[target].append(index)
        for index, cases in self.cases.items():
            for case in cases:
                jumps[case].append(index)
        return dict(jumps)

    def ends_run(self, index: int) -> bool:
        """Whether the step at INDEX never leads to the next.  Only a comparison
        leads to a report, so a call before one cannot return."""
        step = self.steps[index]
        if step.mnemonic != "call":
            return step.stops_p()
        return step.instruction in self.dead_ends or (
            index + 1 < len(self.steps)
            and self.steps[index + 1].routine == "return_failed"
        )

    def padding_p(self, index: int) -> bool:
        step = self.steps[index]
        return "nop" in step.instruction.text or step.mnemonic == "xchg"

    @functools.cached_property
    def entrances(self) -> dict[int, int]:
        """For each step that can run, the first entrance that leads to it.  Any
        step but padding is an entrance if none before it leads there: so it is
        with landing pads, cold parts and the cases of unread tables."""
        ends = set(filter(self.ends_run, self.function.search(MAY_END_RUN)))
        targets, cases, size = self.targets, self.cases, len(self.steps)
        found: dict[int, int] = {}
        for entrance in range(size):
            if entrance in found or self.padding_p(entrance):
                continue
            pending = [entrance]
            while pending:
                for index in range(pending.pop(), size):
                    if index in found:
                        break
                    found[index] = entrance
                    if (target := targets[index]) is not None:
                        pending.append(target)
                    if index in ends:
                        pending += cases.get(index, ())
                        break
        return found

    def fallen_into(self, index: int) -> bool | None:
        """Whether the step at INDEX runs, by the few before it.  None if they do
        not tell."""
        for at in range(index, index - LONGEST_PADDING, -1):
            if not self.padding_p(at):
                return True
            if at in self.jumps_to:
                break
            if not at or self.ends_run(at - 1):
                return False
        return None

    def runs_p(self, index: int) -> bool:
        known = self.fallen_into(index)
        return index in self.entrances if known is None else known

    def ways_to(self, index: int) -> list[int] | None:
        """Return the steps that lead to INDEX, or None if it is an entrance."""
        ways = self.jumps_to.get(index, [])
        if index and not self.ends_run(index - 1):
            if not ways and not self.padding_p(index - 1):
                return [index - 1]
            ways = [*ways, index - 1]
        ways = list(filter(self.runs_p, ways))
        if any(way < index and self.fallen_into(way) for way in ways):
            return ways
        return ways if ways and self.entrances[index] != index else None
