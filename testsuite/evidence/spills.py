"""Scans machine code for pointers that leave the registers after their check.

This reads only the disassembly, by way of ccfi-check's modules, and so owes
nothing to the pass that is meant to close those gaps."""
# SPDX-License-Identifier: GPL-3.0-or-later

import importlib.util
import os
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from session import HERE, INCLUDE, Unsupported, fresh_directory, require

if importlib.util.find_spec("elftools"):
    sys.path.append(str(HERE.parents[1] / "tools/check"))
    from branches import WHOLE_REGISTERS, Step
    from disassembly import disassemble
    from elf import read_file
    from functions import functions_of_module
else:
    Step = None

VERIFIED = 1 << 24  # CCFI_ACCESS_VERIFIED.
ACCESS_REGISTERS = {"store": "rdx", "store_method": "rcx"}
KEEP_REGISTERS = ("sysv_sign_return", "sysv_check_return", "return_failed", "guard_")
CALLEE_SAVED = frozenset("rbx rbp r12 r13 r14 r15".split())
WRITES_NOTHING = re.compile(r"cmp[bwlq]?$|test|push|bt[wlq]?$|v?u?comis|v?ptest|nop|j")
OVERWRITES = re.compile(r"v?mov|lea|pop|set|v?pextr")
OPERAND = re.compile(r"[^,(]*(?:\([^)]*\))?")


def operands_of(step):
    return [each for each in OPERAND.findall(step.operands) if each]


def registers_in(text):
    return {WHOLE_REGISTERS.get(x, x) for x in re.findall(r"%(\w+)", text)}


def written_register(step):
    operands = operands_of(step)
    if operands and re.fullmatch(r"%\w+", operands[-1]):
        if not WRITES_NOTHING.match(step.mnemonic):
            return registers_in(operands[-1]).pop()
    return None


class Function:
    def __init__(self, instructions):
        self.steps = [Step(each) for each in instructions]
        self.stack = {"rsp"}
        if any(each.text == "mov %rsp,%rbp" for each in instructions[:32]):
            self.stack.add("rbp")

    def after(self, step, exposed):
        """Return the registers that may hold what has been on the stack.  A
        callee may save any, and any argument may have been spilled."""
        if step.mnemonic == "call":
            if step.routine.startswith("recheck"):
                return exposed - {"r11"}
            if step.routine.startswith(KEEP_REGISTERS):
                return exposed
            unchecked = step.routine == "redirect" and "rdi" in exposed
            return CALLEE_SAVED | ({"rax"} if unchecked else set())
        written = written_register(step)
        if not written:
            return exposed
        *sources, last = operands_of(step)
        if not OVERWRITES.match(step.mnemonic):
            cleared = "xor" in step.mnemonic and sources[:1] == [last]
            sources = [] if cleared else [*sources, last]
        read = registers_in(" ".join(sources))
        if step.mnemonic == "pop" or read & (exposed | self.stack):
            return exposed | {written}
        return exposed - {written}

    def exposures(self):
        """Return the exposed registers before each step, on any known path."""
        indices = {step.instruction.address: i for i, step in enumerate(self.steps)}
        before = [None] * len(self.steps)
        arguments = frozenset("rdi rsi rdx rcx r8 r9".split())
        entry = arguments if self.signs_or_copies_return() else frozenset()
        for root in range(len(self.steps)):
            pending = [(root, frozenset() if root else entry)]
            while pending:
                index, exposed = pending.pop()
                if before[index] is not None and exposed <= before[index]:
                    continue
                before[index] = exposed | (before[index] or frozenset())
                step = self.steps[index]
                exposed = self.after(step, before[index])
                if (target := indices.get(step.destination())) is not None:
                    pending.append((target, exposed))
                if index + 1 < len(self.steps) and self.falls_through(index):
                    pending.append((index + 1, exposed))
        return before

    def signs_or_copies_return(self):
        """A cold part does neither, and has no arguments."""
        return any(step.operands.startswith("(%rsp),") for step in self.steps[:3])

    def falls_through(self, index):
        return self.steps[index].mnemonic not in ("jmp", "ret", "ud2")

    def last_write(self, register, index):
        """Return the step in this straight run that set REGISTER, or None."""
        for earlier in reversed(range(max(index - 40, 0), index)):
            step = self.steps[earlier]
            if step.mnemonic == "call" or not self.falls_through(earlier):
                break
            if written_register(step) == register:
                return earlier
        return None

    def origin(self, register, index):
        """Follow copies back.  Return the step and operand, or just the register."""
        while (at := self.last_write(register, index)) is not None:
            source = operands_of(self.steps[at])[0]
            if not (self.steps[at].mnemonic.startswith("mov") and source[0] == "%"):
                return at, source
            register, index = registers_in(source).pop(), at
        return None, register

    def stacked(self, operand):
        return "(" in operand and bool(registers_in(operand) & self.stack)

    def leaves(self, index):
        """Whether the jump at INDEX follows the check of a return."""
        recent = self.steps[max(index - 6, 0) : index]
        return any(step.routine.endswith(("check_return", "failed")) for step in recent)

    def verified_store(self, index):
        register = ACCESS_REGISTERS[self.steps[index].routine]
        source = self.origin(register, index)[1]
        return source.startswith("$") and int(source[1:], 16) & VERIFIED > 0 and (
            self.steps[self.origin(register, index)[0]].mnemonic != "and"
        )

    def table_faults(self, jump):
        """Yield "table" if JUMP goes by one, and then its weaknesses."""
        target = self.steps[jump].operands[1:]
        reloaded = target[0] == "%" and self.origin(target[1:], jump)[1]
        if self.stacked(reloaded or target):
            yield "target"
        lookups = (
            i
            for i in reversed(range(max(jump - 12, 0), jump + 1))
            if re.search(r"\((%\w+)?,%\w+,[48]\)", self.steps[i].operands)
        )
        if (lookup := next(lookups, None)) is None:
            return
        yield "table"
        base, index = re.search(r"\((%\w+)?,(%\w+),", self.steps[lookup].operands).groups()
        if base:
            at, source = self.origin(base[1:], lookup)
            if self.stacked(source):
                yield "base"
            elif at is None and source in CALLEE_SAVED:
                yield "saved base"
        at, source = self.origin(index[1:], lookup)
        checks = (
            i
            for i in reversed(range(max(lookup - 40, 0), lookup))
            if self.steps[i].mnemonic.startswith("cmp")
        )
        if self.stacked(source) and at >= next(checks, lookup):
            yield "bound"

    def findings(self):
        """Yield a kind for each thing to count, and its instruction."""
        for index, exposed in enumerate(self.exposures()):
            step = self.steps[index]
            kinds = ()
            if step.routine in ACCESS_REGISTERS:
                if self.verified_store(index):
                    kinds = ("store", "gap") if "rsi" in exposed else ("store",)
            elif step.routine.startswith("recheck"):
                kinds = ("recheck",)
            elif not step.operands.startswith("*") or step.operands.endswith("(%rip)"):
                pass
            elif step.mnemonic == "jmp" and not self.leaves(index):
                kinds = ("jump", *self.table_faults(index))
            elif registers_in(step.operands) & (exposed | self.stack):
                kinds = ("call", "gap")
            else:
                kinds = ("call",)
            yield from ((kind, step.instruction) for kind in kinds)


def scan(path):
    """Return the counts for the hardened functions of a module, and its gaps."""
    elf = read_file(path)
    counts, gaps = Counter(), []
    if not elf.notes.functions or elf.kind == "object":
        return counts, gaps
    counts["file"] = 1
    for _, code in disassemble(path, False):
        for function in functions_of_module(path, elf, code):
            if function[0].address not in elf.notes.functions:
                continue
            counts["function"] += 1
            for kind, each in Function(function).findings():
                counts[kind] += 1
                if kind == "gap":
                    gaps.append(f"{path}: {each.address:#x} <{each.symbol}> {each.text}")
    return counts, gaps


def modules_in(paths):
    """Yield each linked ELF file once."""
    for top in paths:
        for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
            if path.is_file() and not path.is_symlink() and path.suffix != ".debug":
                with path.open("rb") as file:
                    header = file.read(20)
                if header[:5] == b"\x7fELF\2" and header[16] in (2, 3):
                    yield path


def check_scanner(session, toolchain):
    """With the second checks taken out, the scan must find each kind of gap."""
    directory = fresh_directory(session.work / toolchain.name)
    found = {}
    for name, flags in ("whole", ()), ("cut", ("-fdisable-rtl-ccfi-spills",)):
        source, library = HERE / "corruption/spilling.c", directory / f"{name}.so"
        options = ("-O2", "-shared", "-fPIC", INCLUDE)
        require(*toolchain.cc, *options, "-S", source, "-o", directory / "code.s")
        text = (directory / "code.s").read_text()
        if flags:
            text = re.sub(r"(?m)^\t(call\t\*__ccfi_recheck|andq\t\$~).*$", "", text)
        (directory / "code.s").write_text(text)
        require(*toolchain.cc, *options, directory / "code.s", "-o", library)
        found[name] = scan(library)[0]
    counts = found["whole"]["gap"], found["cut"]["gap"], found["whole"]["bound"]
    session.check(
        f"{toolchain.name}: the scan finds the sample's gaps, but only if they are open",
        counts == (0, 3, 1),
        str(found),
    )


def subjects(session):
    """Return the paths to scan, by title."""
    if session.options.scan:
        return {"Named files": session.options.scan}
    programs = session.build / "programs"
    found = {
        "Lua, bzip2, tinyxml2": [
            programs / name
            for name in ("lua/hardened", "bzip2/libbz2.so", "tinyxml2/libtinyxml2.so")
        ],
        "The sysroot (`pinned`)": [session.build / "sysroot/root/usr/lib64/libc.so.6"],
    }
    return found


def run(session):
    if not Step:
        raise Unsupported("needs python3-pyelftools")
    for toolchain in session.hardened():
        check_scanner(session, toolchain)

    pointers, tables = [], []
    for title, paths in subjects(session).items():
        with ProcessPoolExecutor(os.process_cpu_count()) as pool:
            results = list(pool.map(scan, modules_in(paths)))
        counts = sum((each for each, _ in results), Counter())
        gaps = [gap for _, each in results for gap in each]
        session.check(
            f"{title}: no gap at {counts['call']} calls and {counts['store']} stores",
            counts["call"] and not gaps,
            "\n".join(gaps),
        )
        kinds = ("file", "function", "call", "store", "recheck", "gap")
        pointers.append([title, *(counts[kind] for kind in kinds)])
        kinds = ("table", "bound", "target", "base", "saved base")
        tables.append([title, *(counts[kind] for kind in kinds)])
    session.table(
        (
            *("Code", "Files", "Functions", "Indirect calls", "Trusting stores"),
            *("Second checks", "Gaps"),
        ),
        pointers,
    )
    session.table(
        (
            *("Code", "Jump tables", "Index reloaded", "Target reloaded"),
            *("Table reloaded", "Table in a saved register"),
        ),
        tables,
    )
