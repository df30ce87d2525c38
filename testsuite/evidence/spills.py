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

from generated import SUPPORT, Trial
from session import HERE, Unsupported, fresh_directory, require

if importlib.util.find_spec("elftools"):
    sys.path.append(str(HERE.parents[1] / "tools/check"))
    from branches import WHOLE_REGISTERS, Step
    from disassembly import disassemble
    from elf import read_file, read_members
    from functions import functions_of_module, functions_of_object
else:
    Step = None

VERIFIED = 1 << 24  # CCFI_ACCESS_VERIFIED.
ACCESS_REGISTERS = {"store": "rdx", "store_method": "rcx"}
KEEP_REGISTERS = ("sysv_sign_return", "sysv_check_return", "return_failed", "guard_")
CALLEE_SAVED = frozenset("rbx rbp r12 r13 r14 r15".split())
WRITES_NOTHING = re.compile(r"cmp[bwlq]?$|test|push|bt[wlq]?$|v?u?comis|v?ptest|nop|j")
OVERWRITES = re.compile(r"v?mov|lea|pop|set|v?pextr")
TABLE_ENTRY = re.compile(r"\((%\w+)?,(%\w+),[48]\)")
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
        recent = self.steps[max(index - 8, 0) : index]
        return any(step.routine.endswith(("check_return", "failed")) for step in recent)

    def verified_store(self, index):
        """Whether the store at INDEX signs its value with no check."""
        at, source = self.origin(ACCESS_REGISTERS[self.steps[index].routine], index)
        if at is not None and self.steps[at].mnemonic == "and":
            return False
        # An access that is no constant here may have the flag.
        return source[0] != "$" or int(source[1:], 16) & VERIFIED != 0

    def table_faults(self, jump):
        """Yield "table" if JUMP goes by one, and each thing that it reloads."""
        target = self.steps[jump].operands[1:]
        reloaded = target[0] == "%" and self.origin(target[1:], jump)[1]
        if self.stacked(reloaded or target):
            yield "target"
        for lookup in reversed(range(max(jump - 12, 0), jump + 1)):
            if entry := TABLE_ENTRY.search(self.steps[lookup].operands):
                break
        else:
            return
        yield "table"
        base, index = entry.groups()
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


def hardened_functions(path):
    archive = path.suffix == ".a"
    members = read_members(path) if archive else [read_file(path)]
    for elf, (_, code) in zip(members, disassemble(path, archive), strict=True):
        if elf.kind == "object":
            yield from functions_of_object(code) if elf.notes.abis else ()
        else:
            functions = functions_of_module(path, elf, code)
            yield from (x for x in functions if x[0].address in elf.notes.functions)


def scan(path):
    """Return the counts for a file, and its gaps."""
    counts, gaps = Counter(), []
    for function in hardened_functions(path):
        counts["file"] = 1
        counts["function"] += 1
        for kind, each in Function(function).findings():
            counts[kind] += 1
            if kind == "gap":
                gaps.append(f"{path}: {each.address:#x} <{each.symbol}> {each.text}")
    return counts, gaps


def binaries_under(directories):
    for path in sorted(path for top in directories for path in top.rglob("*")):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if file.read(5) in (b"\x7fELF\2", b"!<arc"):
                    yield path


def check_scanner(session, toolchain):
    """With the second checks cut out, the scan must find each kind of gap."""
    directory = fresh_directory(session.work / f"sample-{toolchain.name}")
    compiler = (*toolchain.cc, "-O2", "-shared", "-fPIC")
    whole = require(*compiler, "-S", HERE / "corruption/spilling.c", "-o", "-")
    cut = re.sub(r"(?m)^\t(call\t\*__ccfi_recheck|andq\t\$~).*$", "", whole)
    found = []
    for text in whole, cut:
        (directory / "sample.s").write_text(text)
        require(*compiler, "sample.s", "-o", "sample.so", cwd=directory)
        counts, _ = scan(directory / "sample.so")
        found.append((counts["gap"], counts["bound"]))
    name = f"{toolchain.name}: the scan finds the sample's gaps only if they are open"
    session.check(name, found == [(0, 1), (3, 1)], f"gaps and bounds: {found}")


def generated_programs(session, toolchain):
    directory = fresh_directory(session.work / f"generated-{toolchain.name}")
    for number in range(5 if session.quick else 50):
        trial = Trial(session.options.seed * 1000 + number, [toolchain])
        for name, text in trial.files.items():
            (directory / name).write_text(text)
        source = "main" + trial.suffix
        require(
            *toolchain.compiler(source),
            *(*trial.flags, "-w", "-shared", "-fPIC", f"-I{SUPPORT}"),
            *(source, "-o", f"{trial.number}.so"),
            cwd=directory,
        )
    return binaries_under([directory])


def subjects(session, toolchains):
    """Yield a title and the files for each body of code."""
    if corpus := session.options.corpus:
        yield "The corpus, `sysv`", binaries_under(corpus.glob("*/binaries"))
    for toolchain in toolchains:
        if toolchain.name == "pinned":
            library = session.build / "sysroot/root/usr/lib64/libstdc++.so.6"
            yield "libstdc++, `pinned`", [library]
        if not corpus:
            yield (
                f"Generated, `{toolchain.name}`",
                generated_programs(session, toolchain),
            )


def run(session):
    if not Step:
        raise Unsupported("needs python3-pyelftools")
    toolchains = session.hardened()
    for toolchain in toolchains:
        check_scanner(session, toolchain)

    pointers, tables = [], []
    for title, paths in subjects(session, toolchains):
        with ProcessPoolExecutor(os.process_cpu_count()) as pool:
            results = list(pool.map(scan, paths))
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
