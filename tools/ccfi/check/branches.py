"""Follows registers back from each branch, to see which are checked.

A target counts as checked if it comes from a check, libccfi's or inline, by way of
registers alone, with no call since.  A return counts if its check has run and
nothing has moved the stack pointer since."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import enum
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterator
from dataclasses import dataclass, field

from ccfi.check.code import Instruction
from ccfi.check.dead_ends import DeadEnds
from ccfi.check.functions import Function
from ccfi.check.inline_tests import FAST_SYMBOL, classed_register, labelled_register
from ccfi.check.jump_tables import JumpTables
from ccfi.check.notes import class_of
from ccfi.check.paths import Paths
from ccfi.check.steps import PREFIX, Step, Steps, whole_register


class Trust(enum.Enum):
    TARGET = enum.auto()
    VTABLE = enum.auto()


# What is known of a register: that it is trusted, its constant value, or nothing.
Value = Trust | int | None
# A register, just before the step with this index.
Place = tuple[int, str]
# Where a value comes from: it is fixed, or made from what a place holds.
Source = Value | tuple[Place, Callable[[Value], Value]]
RETURN_ADDRESS = "return address"

# Its group is the target of a plain jump with no relocation.
MAY_COUNT = re.compile(
    rf"(?m)\n(?:jmp +([0-9a-f]+) [^\t\n]*+$|jmp|ret|call +\*|rex|repz|{PREFIX})"
)
MAY_PROTECT = re.compile("ccfi_"), re.compile("aesenclast")
MOVES = ("mov", "movq", "vmovq", "movabs", "movaps", "movdqa")
FIXED_ENTRY = re.compile(r"(?:-?0x[0-9a-f]+)?\(%(\w+)\)")
BRANCH = re.compile(r"j|call|ret")
EPILOGUE = re.compile(r"pop |leave|add \$\w+,%rsp")
LONGEST_EPILOGUE = 8
RECHECKED_TYPE = re.compile(r"nopl 0x(\w+)\(%rax\)")
IMPLICIT_RESULTS = (
    (re.compile(r"c[wl]t[lq]$|cmpxchg"), ("rax",)),
    (re.compile(r"cqto|cltd"), ("rdx",)),
    (re.compile(r"i?(?:mul|div)[bwlq]?$"), ("rax", "rdx")),
    (
        re.compile(r"rep|cpuid|syscall|rdtsc"),
        ("rax", "rbx", "rcx", "rdx", "rsi", "rdi"),
    ),
    (re.compile(r"push|pop|leave"), ("rsp",)),
)

RESULTS = {
    "load_function": Trust.TARGET,
    "load_method": Trust.TARGET,
    "load_vptr": Trust.VTABLE,
    "callable": Trust.TARGET,
    "unseal": Trust.VTABLE,  # Or a target, which that serves as too.
    "redirect": Trust.TARGET,
    "redirect_callable": Trust.TARGET,
}
ACCESS_REGISTERS = {
    "load_function": "r8",
    "load_method": "r9",
    "load_vptr": "r8",
    "load_ops": "r8",
    "load_data": "rdx",
    "require_handler": "rsi",
    "require_vptr": "rsi",
}
RETURN_CHECKS = (
    "sysv_check_return",
    "sysv_check_plain",
    "sysv_careful_check_return",
    "return_failed",
)
RETURN_SIGNINGS = (
    "sysv_sign_return",
    "sysv_sign_plain",
    "sysv_late_sign_plain",
    "sysv_first_sign_plain",
    "sysv_late_sign_return",
)
# These save no register, and change only these.
SAVE_NOTHING = ("reveal", "seal")
LIGHT_SCRATCH = ("rax", "r8", "r9", "r10", "r11", *(f"xmm{n}" for n in range(32)))
KEEP_REGISTERS = (
    *("guard_enter", "guard_leave", "index_failed", "goto_missed"),
    *RETURN_SIGNINGS,
    *RETURN_CHECKS,
)


class Interiors:
    """The addresses of FUNCTIONS, which are in order, but for the first of each."""

    def __init__(self, functions: list[Function]) -> None:
        self.functions = functions
        self.starts = [each.addresses[0] for each in functions]

    def __contains__(self, address: object) -> bool:
        assert isinstance(address, int)
        if not (index := bisect.bisect_left(self.starts, address)):
            return False
        addresses = self.functions[index - 1].addresses
        return addresses[bisect.bisect_right(addresses, address) - 1] == address


@dataclass
class Surroundings:
    """What the rest of the file says about a function."""

    read_only: Collection[range]
    jump_tables: JumpTables
    dead_ends: DeadEnds
    interiors: Container[int] = ()  # Where a cold part may go back to.


@dataclass
class Tally:
    """What one function does."""

    calls_runtime: bool = False
    fast: bool = False  # It has instructions of that level.
    checked_returns: int = 0
    checked_branches: int = 0
    local_jumps: int = 0
    unchecked_returns: list[Instruction] = field(default_factory=list)
    unchecked_branches: list[Instruction] = field(default_factory=list)
    loads: list[str] = field(default_factory=list)  # Their classes.
    # Each loose check, with its type hash if that is known.
    loose_sites: list[tuple[Instruction, int | None]] = field(default_factory=list)


def guards_return(
    steps: Steps | list[Step], targets: list[int | None], index: int
) -> bool:
    """Whether the step at INDEX branches to the report of a bad return."""
    unequal = {"jne": targets[index], "je": index + 1}.get(steps[index].mnemonic)
    if unequal is not None and unequal < len(steps):
        # GCC puts the x87's stack in order on each way.
        while steps[unequal].mnemonic == "fxch" and unequal + 1 < len(steps):
            unequal += 1
        if steps[unequal].mnemonic == "jmp":
            unequal = targets[unequal]
        return unequal is not None and steps[unequal].routine == "return_failed"
    return False


def merged(first: Value, second: Value) -> Value:
    if first is None or second is None:
        return None
    return first if first == second else Trust.TARGET


# What a move, a conditional move, an addition and a load make of a value.
def copied(value: Value) -> Value:
    return value


def chosen(value: Value) -> Value:
    return None if value is None else Trust.TARGET


def advanced(table: Value) -> Value:
    return table if table == Trust.VTABLE else None


def entry_of(table: Value) -> Value:
    return Trust.TARGET if table == Trust.VTABLE else None


def written_registers(step: Step) -> list[str]:
    last = step.written_register()
    written = [last] if last else []
    if step.mnemonic in ("xchg", "xadd"):
        written += map(whole_register, re.findall(r"^%(\w+)", step.operands))
    if not (step.mnemonic == "imul" and "," in step.operands):
        for mnemonics, registers in IMPLICIT_RESULTS:
            if mnemonics.match(step.mnemonic):
                written += registers
    return written


def after_call(index: int, routine: str, register: str) -> Source:
    if register == "rax" and routine in RESULTS:
        return RESULTS[routine]
    if register == RETURN_ADDRESS and routine in RETURN_CHECKS:
        return Trust.TARGET
    if routine.startswith("recheck_"):
        return Trust.TARGET if register == "r11" else ((index, register), copied)
    if routine in SAVE_NOTHING:
        kept = register not in LIGHT_SCRATCH
    else:
        kept = routine in KEEP_REGISTERS or routine.startswith("count_")
    return ((index, register), copied) if kept else None


class Flow(Paths):
    """What holds on all paths to a step.  Each place is worked out at most once."""

    def __init__(self, function: Function, surroundings: Surroundings) -> None:
        super().__init__(function, surroundings.jump_tables, surroundings.dead_ends)
        self.read_only = surroundings.read_only
        # On a line with both, the later pattern's match is kept.
        self.suspects = function.search(MAY_COUNT, *MAY_PROTECT)
        self.protections = [
            index for index, match in self.suspects.items() if match.re is not MAY_COUNT
        ]
        self.calls_runtime = any(self.steps[x].routine for x in self.protections)
        self.fast = any(FAST_SYMBOL.search(function.lines[x]) for x in self.protections)
        self.values: dict[Place, Value] = {}

    def source_of(self, operand: str, index: int) -> Source:
        """OPERAND is one of the step at INDEX."""
        if operand.startswith("$"):
            return int(operand[1:], 16)
        if operand.startswith("%"):
            return (index, whole_register(operand[1:])), copied
        if operand.endswith("(%rip)"):
            instruction = self.steps[index].instruction
            address = int(instruction.comment.partition(" ")[0] or "0", 16)
            fixed = "GOTPCREL" in instruction.relocation or any(
                address in span for span in self.read_only
            )
            return Trust.TARGET if fixed else None
        # Only the runtime vouches for a vtable.
        entry = FIXED_ENTRY.fullmatch(operand) if self.calls_runtime else None
        return ((index, entry[1]), entry_of) if entry else None

    def choice_of(self, operand: str, index: int) -> Source:
        source = self.source_of(operand, index)
        if not isinstance(source, tuple):
            return chosen(source)
        place, change = source
        return place, lambda value: chosen(change(value))

    def result_of(self, index: int, register: str) -> list[Source]:
        """The step at INDEX writes REGISTER."""
        step = self.steps[index]
        source, _, destination = step.operands.rpartition(",")
        if step.mnemonic in MOVES:
            return [self.source_of(source, index)]
        if step.mnemonic.startswith("cmov"):
            return [self.choice_of(each, index) for each in (source, destination)]
        if step.mnemonic == "xor" and source == destination:
            return [0]
        if step.mnemonic == "lea" and source.endswith("(%rip)"):
            return [Trust.TARGET]
        if step.mnemonic in ("add", "sub") and source[0] == "$":
            return [((index, register), advanced)]
        return [None]

    def after(self, index: int, register: str) -> list[Source]:
        """Return the sources of what REGISTER holds after the step at INDEX."""
        step = self.steps[index]
        if step.mnemonic == "call":
            return [after_call(index, step.routine, register)]
        if step.mnemonic.startswith("j"):
            if register == RETURN_ADDRESS:
                if guards_return(self.steps, self.targets, index):
                    return [Trust.TARGET]
        elif register == RETURN_ADDRESS:
            if "rsp" in written_registers(step):
                return [None]
        elif register in written_registers(step):
            return self.result_of(index, register)
        return [((index, register), copied)]

    def on_way(self, way: int, index: int, register: str) -> list[Source]:
        """Likewise, as the step at WAY leads to that at INDEX."""
        passed = way + 1 == index != self.targets[way]
        if passed and self.steps[way].mnemonic == "jne" and way not in self.jumps_to:
            if labelled_register(self.steps, way) == register:
                self.fast = True
                return [Trust.TARGET]
            if classed_register(self.steps, way) == register:
                return [Trust.VTABLE]
        return self.after(way, register)

    def sources_at(self, place: Place) -> list[Source]:
        index, register = place
        if register == "rsp" or (ways := self.ways_to(index)) is None:
            return [None]
        sources = [x for way in ways for x in self.on_way(way, index, register)]
        return [None] if None in sources else sources

    def solve(self, goal: Place) -> None:
        """Go back to all that GOAL depends on, then carry the values forward."""
        values = self.values
        users: dict[Place, list[tuple[Place, Callable[[Value], Value]]]]
        users = defaultdict(list, {goal: []})
        unexplored = [goal]
        arrivals: list[tuple[Place, Value]] = []
        while unexplored:
            place = unexplored.pop()
            for source in self.sources_at(place):
                if not isinstance(source, tuple):
                    arrivals.append((place, source))
                    continue
                origin, change = source
                if origin in values:
                    arrivals.append((place, change(values[origin])))
                    continue
                if origin not in users:
                    unexplored.append(origin)
                users[origin].append((place, change))
        while arrivals:
            place, value = arrivals.pop()
            if place in values:
                if (value := merged(values[place], value)) == values[place]:
                    continue
            values[place] = value
            arrivals += [(user, change(value)) for user, change in users[place]]

    def held(self, index: int, register: str) -> Value:
        """Return what REGISTER holds before the step at INDEX."""
        if (place := (index, register)) not in self.values:
            self.solve(place)
        return self.values[place]

    def target_of(self, index: int) -> Value:
        """The step at INDEX is an indirect branch."""
        source = self.source_of(self.steps[index].operands[1:], index)
        return source[1](self.held(*source[0])) if isinstance(source, tuple) else source

    def leaving_p(self, index: int) -> bool:
        """Whether the return address has been checked, before the step at INDEX."""
        return self.calls_runtime and self.held(index, RETURN_ADDRESS) is not None

    def only_after_report(self, index: int) -> bool:
        """Whether the step at INDEX is GCC's copy of an exit, for a failed check."""
        return self.steps[index - 1].routine == "return_failed" and not any(
            self.targets[jump] == index for jump in self.jumps_to.get(index, ())
        )

    def branches(self) -> Iterator[tuple[int, Step]]:
        """Yield each return, indirect branch, jump out and call of the runtime."""
        for index, match in sorted(self.suspects.items()):
            if match.lastindex and self.index_of(int(match[1], 16)) is not None:
                continue
            step = self.steps[index]
            if step.mnemonic in ("call", "jmp", "ret") and self.runs_p(index):
                yield index, step


def protects_return_p(step: Step) -> bool:
    """Under abi=pinned the MAC is inline."""
    last_round = step.mnemonic.endswith("aesenclast") and "%xmm15" in step.operands
    return last_round or step.routine in (*RETURN_SIGNINGS, *RETURN_CHECKS)


def table_jump_p(flow: Flow, index: int) -> bool:
    """Whether the step at INDEX is a switch's.  An object's tables cannot be read."""
    jump, previous = flow.steps[index], flow.steps[index - 1]
    if flow.cases.get(index) or jump.instruction.text.startswith("notrack"):
        return True
    tables = (each.instruction.relocation for each in (jump, previous))
    return any("R_X86_64_32S\t.rodata" in table for table in tables) or (
        previous.mnemonic == "add"
        and bool(
            re.fullmatch(rf"%\w+,{re.escape(jump.operands[1:])}", previous.operands)
        )
    )


def tail_call_p(flow: Flow, index: int, surroundings: Surroundings) -> bool:
    """Whether the direct jump at INDEX gives up a frame for another function."""
    jump = flow.steps[index]
    if jump.mnemonic != "jmp" or flow.index_of(jump.destination()) is not None:
        return False
    if relocation := jump.instruction.relocation:
        elsewhere = "\t.text" not in relocation
    else:
        elsewhere = (jump.destination() or 0) not in surroundings.interiors
    earlier = reversed(range(max(index - LONGEST_EPILOGUE, 0), index))
    run = itertools.takewhile(
        lambda each: not BRANCH.match(each.mnemonic), (flow.steps[x] for x in earlier)
    )
    return elsewhere and any(EPILOGUE.match(each.instruction.text) for each in run)


def rechecked_type(flow: Flow, index: int) -> int | None:
    """The no-op after the call at INDEX has it."""
    following = "".join(each.text for each in flow.function[index + 1 : index + 2])
    operand = RECHECKED_TYPE.fullmatch(following)
    return int(operand[1], 16) if operand else None


def examine(function: Function, surroundings: Surroundings) -> Tally:
    flow = Flow(function, surroundings)
    tally = Tally(calls_runtime=flow.calls_runtime)
    # Such a function checks before each tail call, so its other jumps stay inside.
    guarded = any(protects_return_p(flow.steps[x]) for x in flow.protections)
    for index, step in flow.branches():
        instruction = step.instruction
        if step.mnemonic == "ret":
            if flow.leaving_p(index):
                tally.checked_returns += not flow.only_after_report(index)
            else:
                tally.unchecked_returns.append(instruction)
        elif step.routine in ACCESS_REGISTERS:
            access = flow.held(index, ACCESS_REGISTERS[step.routine])
            tally.loads += [class_of(access) if isinstance(access, int) else "unknown"]
        elif step.routine in ("callable", "redirect_callable"):
            tally.loads.append("loose")
            known = flow.held(index, "r8")
            type_hash = known if isinstance(known, int) else None
            tally.loose_sites.append((instruction, type_hash))
        elif step.routine.startswith("recheck_"):
            tally.loose_sites.append((instruction, rechecked_type(flow, index)))
        elif not step.operands.startswith("*"):
            if not guarded and tail_call_p(flow, index, surroundings):
                tally.unchecked_returns.append(instruction)
        elif "TLSDESC" in instruction.relocation:
            pass
        elif flow.target_of(index) is not None:
            # A call through the GOT is as good as a direct one.
            direct = step.operands.endswith("(%rip)")
            tally.checked_branches += not (direct or flow.only_after_report(index))
        elif (
            step.mnemonic == "jmp"
            and not flow.leaving_p(index)
            and (guarded or table_jump_p(flow, index))
        ):
            tally.local_jumps += 1
        else:
            tally.unchecked_branches.append(instruction)
    tally.fast = flow.fast
    return tally
