"""Follows registers through a function, to see which branches are checked.

A target counts as checked if it comes from one of libccfi's checks by way of
registers alone, with no call since.  A return counts if its check has run and
nothing has moved the stack pointer since."""
# SPDX-License-Identifier: GPL-3.0-or-later

import enum
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ccfi.check.dead_ends import DeadEnds
from ccfi.check.disassembly import Instruction
from ccfi.check.functions import Function
from ccfi.check.jump_tables import JumpTables
from ccfi.check.notes import class_of
from ccfi.check.steps import Step, jump_targets, whole_register


class Trust(enum.Enum):
    TARGET = enum.auto()
    VTABLE = enum.auto()


# What is known of each register: that it is trusted, or its constant value.
State = dict[str, Trust | int]
RETURN_ADDRESS = "return address"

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
    "load_data": "rdx",
    "require_handler": "rsi",
    "require_vptr": "rsi",
}
RETURN_CHECKS = ("sysv_check_return", "sysv_careful_check_return", "return_failed")
RETURN_SIGNINGS = (
    "sysv_sign_return",
    "sysv_careful_sign_return",
    "sysv_late_sign_return",
)
# These save no register, and change only these.
SAVE_NOTHING = ("reveal", "seal")
LIGHT_SCRATCH = ("rax", "r8", "r9", "r10", "r11", *(f"xmm{n}" for n in range(32)))
KEEP_REGISTERS = ("guard_enter", "guard_leave", *RETURN_SIGNINGS, *RETURN_CHECKS)


@dataclass
class Surroundings:
    """What the rest of the file says about a function."""

    read_only: Collection[range]
    jump_tables: JumpTables
    dead_ends: DeadEnds
    # The addresses in functions but their first: where a cold part may go back to.
    interiors: Collection[int] = ()


@dataclass
class Tally:
    """What one function does."""

    calls_runtime: bool = False
    checked_returns: int = 0
    checked_branches: int = 0
    local_jumps: int = 0
    unchecked_returns: list[Instruction] = field(default_factory=list)
    unchecked_branches: list[Instruction] = field(default_factory=list)
    loads: Counter[str] = field(default_factory=Counter)
    # Each loose check, with its type hash if that is known.
    loose_sites: list[tuple[Instruction, int | None]] = field(default_factory=list)


def guards_return(steps: list[Step], targets: list[int | None], index: int) -> bool:
    """Whether the step at INDEX branches to the report of a bad return."""
    unequal = {"jne": targets[index], "je": index + 1}.get(steps[index].mnemonic)
    if unequal is not None and unequal < len(steps):
        if steps[unequal].mnemonic == "jmp":
            unequal = targets[unequal]
        return unequal is not None and steps[unequal].routine == "return_failed"
    return False


def merged(first: State, second: State) -> State:
    return {
        name: value if value == second[name] else Trust.TARGET
        for name, value in first.items()
        if name in second
    }


class Flow:
    def __init__(self, function: Function, surroundings: Surroundings) -> None:
        self.steps = [Step(instruction) for instruction in function]
        self.targets = jump_targets(self.steps)
        self.cases = surroundings.jump_tables.cases(function)
        self.read_only = surroundings.read_only
        self.dead_ends = surroundings.dead_ends

    def value_of(self, operand: str, step: Step, state: State) -> Trust | int | None:
        if operand.startswith("$"):
            return int(operand[1:], 16)
        if operand.startswith("%"):
            return state.get(whole_register(operand[1:]))
        if operand.endswith("(%rip)"):
            instruction = step.instruction
            address = int(instruction.comment.partition(" ")[0] or "0", 16)
            fixed = "GOTPCREL" in instruction.relocation or any(
                address in span for span in self.read_only
            )
            return Trust.TARGET if fixed else None
        entry = FIXED_ENTRY.fullmatch(operand)
        return Trust.TARGET if entry and state.get(entry[1]) == Trust.VTABLE else None

    def result_of(self, step: Step, state: State) -> Trust | int | None:
        source, _, destination = step.operands.rpartition(",")
        if step.mnemonic in ("mov", "movq", "vmovq", "movabs", "movaps", "movdqa"):
            return self.value_of(source, step, state)
        old = self.value_of(destination, step, state)
        if step.mnemonic.startswith("cmov"):
            new = self.value_of(source, step, state)
            return None if old is None or new is None else Trust.TARGET
        if step.mnemonic == "xor" and source == destination:
            return 0
        if step.mnemonic == "lea" and source.endswith("(%rip)"):
            return Trust.TARGET
        if step.mnemonic in ("add", "sub") and source[0] == "$" and old == Trust.VTABLE:
            return old
        return None

    def apply(self, index: int, state: State) -> None:
        """Change STATE as the instruction at INDEX does."""
        step = self.steps[index]
        if step.mnemonic == "call":
            if step.routine.startswith("recheck_"):
                state["r11"] = Trust.TARGET
            elif step.routine in SAVE_NOTHING:
                for register in LIGHT_SCRATCH:
                    state.pop(register, None)
            elif step.routine not in KEEP_REGISTERS and not step.routine.startswith(
                "count_"
            ):
                state.clear()
            if step.routine in RESULTS:
                state["rax"] = RESULTS[step.routine]
            elif step.routine in RETURN_CHECKS:
                state[RETURN_ADDRESS] = Trust.TARGET
            return
        if step.mnemonic.startswith("j"):
            if guards_return(self.steps, self.targets, index):
                state[RETURN_ADDRESS] = Trust.TARGET
            return

        last = step.written_register()
        written = [last] if last else []
        result = self.result_of(step, state) if written else None
        if state:
            if step.mnemonic in ("xchg", "xadd"):
                written += re.findall(r"^%(\w+)", step.operands)
            for mnemonics, registers in IMPLICIT_RESULTS:
                if mnemonics.match(step.mnemonic) and not (
                    step.mnemonic == "imul" and "," in step.operands
                ):
                    written += registers
        for register in written:
            register = whole_register(register)
            state.pop(RETURN_ADDRESS if register == "rsp" else register, None)
            if result is not None:
                state[register] = result

    def only_after_report(self, index: int) -> bool:
        """Whether the step at INDEX is GCC's copy of an exit, for a failed check."""
        after_report = self.steps[index - 1].routine == "return_failed"
        return after_report and index not in self.targets

    def ends_run(self, index: int) -> bool:
        """Whether the step at INDEX never leads to the next.  Only a comparison
        leads to a report, so a call before one cannot return."""
        step = self.steps[index]
        if step.mnemonic != "call":
            return step.stops_p()
        following = self.steps[index + 1 : index + 2]
        return step.instruction in self.dead_ends or any(
            each.routine == "return_failed" for each in following
        )

    def states(self) -> Iterator[tuple[int, State]]:
        """Yield each branch, call and return with what holds on all paths to it."""
        labels = set(self.targets).union(*self.cases.values())
        at_label: dict[int, State] = {}
        at_branch: dict[int, State] = {}
        visited = [False] * len(self.steps)

        def arrive(index: int, state: State, pending: list[int]) -> None:
            old = at_label.get(index)
            at_label[index] = dict(state) if old is None else merged(old, state)
            if at_label[index] != old:
                pending.append(index)

        # Landing pads, cold parts and unread tables enter with nothing known.
        for root, step in enumerate(self.steps):
            if (
                visited[root]
                or "nop" in step.instruction.text
                or step.mnemonic == "xchg"
            ):
                continue
            pending: list[int] = []
            arrive(root, {}, pending)
            while pending:
                start = pending.pop()
                state = dict(at_label[start])
                for index in range(start, len(self.steps)):
                    if index != start and index in labels:
                        arrive(index, state, pending)
                        break
                    visited[index] = True
                    mnemonic = self.steps[index].mnemonic
                    if mnemonic in ("call", "jmp", "ret"):
                        at_branch[index] = dict(state)
                    self.apply(index, state)
                    if (target := self.targets[index]) is not None:
                        arrive(target, state, pending)
                    for case in self.cases.get(index, ()):
                        arrive(case, state, pending)
                    if self.ends_run(index):
                        break
        return iter(sorted(at_branch.items()))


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
    if jump.mnemonic != "jmp" or flow.targets[index] is not None:
        return False
    if relocation := jump.instruction.relocation:
        elsewhere = "\t.text" not in relocation
    else:
        elsewhere = (jump.destination() or 0) not in surroundings.interiors
    run = itertools.takewhile(
        lambda each: not BRANCH.match(each.mnemonic),
        reversed(flow.steps[max(index - LONGEST_EPILOGUE, 0) : index]),
    )
    return elsewhere and any(EPILOGUE.match(each.instruction.text) for each in run)


def rechecked_type(flow: Flow, index: int) -> int | None:
    """The no-op after the call at INDEX has it."""
    following = "".join(x.instruction.text for x in flow.steps[index + 1 : index + 2])
    operand = RECHECKED_TYPE.fullmatch(following)
    return int(operand[1], 16) if operand else None


def examine(function: Function, surroundings: Surroundings) -> Tally:
    flow = Flow(function, surroundings)
    tally = Tally(calls_runtime=any(step.routine for step in flow.steps))
    # Such a function checks before each tail call, so its other jumps stay inside.
    guarded = any(map(protects_return_p, flow.steps))
    for index, state in flow.states():
        step = flow.steps[index]
        instruction, leaving = step.instruction, RETURN_ADDRESS in state
        if step.mnemonic == "ret":
            if leaving:
                tally.checked_returns += not flow.only_after_report(index)
            else:
                tally.unchecked_returns.append(instruction)
        elif step.routine in ACCESS_REGISTERS:
            access = state.get(ACCESS_REGISTERS[step.routine])
            tally.loads[class_of(access) if isinstance(access, int) else "unknown"] += 1
        elif step.routine in ("callable", "redirect_callable"):
            tally.loads["loose"] += 1
            known = state.get("r8")
            type_hash = known if isinstance(known, int) else None
            tally.loose_sites.append((instruction, type_hash))
        elif step.routine.startswith("recheck_"):
            tally.loose_sites.append((instruction, rechecked_type(flow, index)))
        elif not step.operands.startswith("*"):
            if not guarded and tail_call_p(flow, index, surroundings):
                tally.unchecked_returns.append(instruction)
        elif "TLSDESC" in instruction.relocation:
            pass
        elif flow.value_of(step.operands[1:], step, state) is not None:
            # A call through the GOT is as good as a direct one.
            direct = step.operands.endswith("(%rip)")
            tally.checked_branches += not (direct or flow.only_after_report(index))
        elif (
            step.mnemonic == "jmp"
            and not leaving
            and (guarded or table_jump_p(flow, index))
        ):
            tally.local_jumps += 1
        else:
            tally.unchecked_branches.append(instruction)
    return tally
