"""Follows which registers may hold what has been on the stack.

This reads only the disassembly, by way of ccfi-check's modules, and so owes
nothing to the pass that is meant to close those gaps."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re

from ccfi.check.branches import (
    KEEP_REGISTERS,
    RETURN_CHECKS,
    SAVE_NOTHING,
    guards_return,
)
from ccfi.check.steps import Step, jump_targets, registers_in

VERIFIED = 1 << 24  # CCFI_ACCESS_VERIFIED.
DOMAIN, OPS_DOMAIN = 7 << 17, 6 << 17
# The registers of the value and of the access.
STORES = {"store": ("rax", "r8"), "store_method": ("rsi", "rcx")}
LIGHT = "load_function load_method load_vptr callable store copy drop redirect".split()
LIGHT += ["load_ops", "redirect_callable", "unseal"]
LIGHT_SAVED = frozenset("rdi rsi rdx rcx".split())
RESULTS = frozenset("rax rdx xmm0 xmm1".split())
CALLEE_SAVED = frozenset("rbx rbp r12 r13 r14 r15".split())
# These put rbp above the copy of the return address, and leave that alone.
KEEPS_RBP = re.compile(r"pinsrq \$0x1,%rbp,%xmm3|punpcklqdq %xmm13,%xmm11")
OVERWRITES = re.compile(r"v?mov|lea|pop|set|v?pextr")
DISPATCHES = {
    "table": r"cmp \$\w+,%J;ja [^;]*;(mov \w+\(,%J,8\),%J;|"
    r"lea \w+\(%rip\),(%\w+);movslq (?:0x0)?\(\2,%J,4\),%J;add \2,%J;)$",
    "goto": r"mov \$\w+,(%\w+);add 0x[37]\(%J\),\1;jne [^;]*;$",
}


class Function:
    def __init__(self, instructions, cases, dead_ends):
        self.steps = [Step(each) for each in instructions]
        self.targets = jump_targets(self.steps)
        self.cases = cases
        self.dead_ends = dead_ends
        self.stack = {"rsp"}
        if any(each.text == "mov %rsp,%rbp" for each in instructions[:32]):
            self.stack.add("rbp")
        # A cold part has none of these, and no arguments.
        loads = (x for x in self.steps[:8] if x.operands.startswith("(%rsp),"))
        self.return_copy = next(loads, None)

    def after(self, step, exposed):
        """Return the registers that may hold what has been on the stack.  A
        callee may save any, and any argument may have been spilled."""
        if step.mnemonic == "call":
            if step.routine.startswith("recheck"):
                return exposed - {"r11"}
            if step.routine in KEEP_REGISTERS + SAVE_NOTHING:
                return exposed
            if step.routine == "redirect":
                return exposed | CALLEE_SAVED | LIGHT_SAVED
            # What follows is unrelated, but may be a landing pad.
            if step.instruction in self.dead_ends:
                return CALLEE_SAVED
            saved = CALLEE_SAVED | (LIGHT_SAVED if step.routine in LIGHT else set())
            return (exposed - RESULTS) | saved
        written = step.written_register()
        if not written or KEEPS_RBP.fullmatch(step.instruction.text):
            return exposed
        *sources, last = step.operand_list()
        if step is self.return_copy:
            return exposed - {written}
        if not OVERWRITES.match(step.mnemonic):
            cleared = "xor" in step.mnemonic and sources[:1] == [last]
            sources = [] if cleared else [*sources, last]
        read = registers_in(" ".join(sources))
        if step.mnemonic == "pop" or read & (exposed | self.stack):
            return exposed | {written}
        return exposed - {written}

    def exposures(self):
        """Return the exposed registers before each step, on any known path."""
        before = [None] * len(self.steps)
        arguments = frozenset("rdi rsi rdx rcx r8 r9".split())
        entry = arguments if self.return_copy else frozenset()
        for root in range(len(self.steps)):
            pending = [(root, frozenset() if root else entry)]
            while pending:
                index, exposed = pending.pop()
                if before[index] is not None and exposed <= before[index]:
                    continue
                before[index] = exposed | (before[index] or frozenset())
                step = self.steps[index]
                exposed = self.after(step, before[index])
                if (target := self.targets[index]) is not None:
                    pending.append((target, exposed))
                pending += ((case, exposed) for case in self.cases.get(index, ()))
                if index + 1 < len(self.steps) and not step.stops_p():
                    pending.append((index + 1, exposed))
        return before

    def last_write(self, register, index, across_calls):
        """Return the step in this straight run that set REGISTER, or None."""
        for earlier in reversed(range(max(index - 40, 0), index)):
            step = self.steps[earlier]
            if step.mnemonic == "call" and not across_calls:
                break
            if step.stops_p():
                break
            if step.written_register() == register:
                return earlier
        return None

    def origin(self, register, index, across_calls=False):
        """Follow copies back.  Return the step and operand, or just the register."""
        while (at := self.last_write(register, index, across_calls)) is not None:
            source = self.steps[at].operand_list()[0]
            if not (self.steps[at].mnemonic.startswith("mov") and source[0] == "%"):
                return at, source
            register, index = registers_in(source).pop(), at
        return None, register

    def leaves(self, index):
        """Whether the jump at INDEX follows the check of a return."""
        # Each callback among the arguments may get a second check in between.
        while index > 4 and self.steps[index - 3].routine.startswith("recheck"):
            if self.steps[index - 1].mnemonic != "xchg":
                break
            index -= 4
        for earlier in reversed(range(max(index - 8, 0), index)):
            if self.steps[earlier].stops_p():
                break
            if self.ends_return_check(earlier):
                return True
        arrivals = (at for at, to in enumerate(self.targets) if to == index)
        return any(self.ends_return_check(at) for at in arrivals)

    def ends_return_check(self, index):
        return self.steps[index].routine in RETURN_CHECKS or guards_return(
            self.steps, self.targets, index
        )

    def compares_copy(self, index):
        """Whether the step at INDEX checks a return address against a register."""
        step = self.steps[index]
        return (
            step.mnemonic == "cmp"
            and step.operands.endswith(",(%rsp)")
            and guards_return(self.steps, self.targets, index + 1)
        )

    def verified_store(self, index):
        """Whether the store at INDEX signs a code pointer with no check."""
        # Under -fipa-ra the access may be set before an earlier call.
        access = STORES[self.steps[index].routine][1]
        at, source = self.origin(access, index, across_calls=True)
        if at is not None and self.steps[at].mnemonic == "and":
            return False
        # An access that is no constant here may have the flag.
        if source[0] != "$":
            return True
        # An ops pointer has no check in a register or a spill, which is a stated limit.
        flags = int(source[1:], 16)
        return flags & VERIFIED != 0 and flags & DOMAIN != OPS_DOMAIN

    def jump_kind(self, jump):
        """Return how the JUMP within the function is held to its targets, if on
        every way to it; else "gap"."""
        kinds, seen = set(), set()
        target = self.steps[jump].operands[1:]
        pending = [(jump, target[1:])] if target[0] == "%" else []
        while pending:
            index, register = place = pending.pop()
            if place in seen:
                continue
            seen.add(place)
            if kind := self.dispatch_before(index, register):
                kinds.add(kind)
                continue
            ways = [at for at, to in enumerate(self.targets) if to == index]
            if index and not self.steps[index - 1].stops_p():
                ways.append(index - 1)
            for way in ways:
                step = self.steps[way]
                source = step.operand_list()[0] if step.operands else ""
                if step.mnemonic == "call":
                    return "gap"
                if step.written_register() != register:
                    pending.append((way, register))
                elif step.mnemonic == "mov" and source[0] == "%":
                    pending.append((way, source[1:]))
                else:
                    return "gap"
        return kinds.pop() if kinds else "gap"

    def dispatch_before(self, index, register):
        """Return the kind of check of REGISTER that ends just before INDEX."""
        earlier = self.steps[max(index - 5, 0) : index]
        text = "".join(f"{each.instruction.text};" for each in earlier)
        for kind, pattern in DISPATCHES.items():
            if re.search(pattern.replace("%J", f"%{register}"), text):
                return kind
        return None

    def findings(self):
        """Yield a kind for each thing to count, and its instruction."""
        for index, exposed in enumerate(self.exposures()):
            step = self.steps[index]
            kinds = ()
            if step.routine in STORES:
                if self.verified_store(index):
                    value = STORES[step.routine][0]
                    kinds = ("store", "gap") if value in exposed else ("store",)
            elif step.routine.startswith("recheck"):
                kinds = ("recheck",)
            elif self.compares_copy(index):
                copy = registers_in(step.operand_list()[0])
                kinds = ("copy", "gap") if copy & exposed else ("copy",)
            elif not step.operands.startswith("*") or step.operands.endswith("(%rip)"):
                pass
            elif step.mnemonic == "jmp" and not self.leaves(index):
                kinds = (self.jump_kind(index),)
            elif registers_in(step.operands) & (exposed | self.stack):
                kinds = ("call", "gap")
            else:
                kinds = ("call",)
            yield from ((kind, step.instruction) for kind in kinds)
