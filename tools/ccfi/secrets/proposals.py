"""What a trace asks of the list."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ccfi.failure import Failure
from ccfi.secrets.tracing import Context, Event, Trace, Variable
from ccfi.tune.modules import Function, Module

# As in gimple-passes/hooks/secret-hooks.cc; and operator new.
ALLOCATOR = re.compile(r"(?:[mzc]|re)alloc(?:\.|$)|^_Zn[wa]m")

STANDARD_ALLOCATOR = re.compile(r"_ZN(?:St|9__gnu_cxx)\d+_*new_allocator")
BUFFERED_INPUT = re.compile(r"fread|fgets|getdelim|scanf|^_ZNSi|^_ZStrs|basic_filebuf")


class Entry(NamedTuple):
    prefix: str
    name: str

    def __str__(self) -> str:
        name = re.sub(r"[$.]", r"\\\g<0>", self.name)
        return f"{self.prefix}:{name}={'gate' if self.prefix == 'fun' else 'secret'}"


class Code:
    """The hardened modules of one build."""

    def __init__(self, trace: Trace) -> None:
        self.modules: dict[str, Module] = {}
        for name in {each.module for each in trace.contexts}:
            # A test suite may delete its programs.
            with suppress(Failure, OSError):
                if (module := Module(Path(name), name)).records:
                    self.modules[name] = module
        if not self.modules:
            raise Failure("the program is stripped, or gone; keep it with its symbols")
        for name, module in self.modules.items():
            if not module.elf.has_symbols:
                raise Failure(f"{name} is stripped; build it with its symbols")

    def function_of(self, context: Context) -> Function | None:
        module = self.modules.get(context.module)
        piece = module and module.records and module.records.piece_at(context.offset)
        return module.owners.get(piece) if module and piece else None

    def name_of(self, context: Context | None) -> str:
        """Return that of the nearest hardened function."""
        if not context:
            return "code with no name"
        functions = filter(None, map(self.function_of, context.chain()))
        return next((each.name for each in functions), context.symbol)

    def unreached(self, trace: Trace) -> dict[str, list[str]]:
        reached = {id(self.function_of(each)) for each in trace.contexts}
        return {
            name: sorted(
                x.name for x in module.functions.values() if id(x) not in reached
            )
            for name, module in sorted(self.modules.items())
        }


class Proposal:
    """GATES are those of earlier rounds, UNFIT what can be none, and PUBLIC the
    functions whose output has been declared."""

    def __init__(
        self,
        trace: Trace,
        gates: Collection[str],
        unfit: Collection[str],
        public: Collection[str],
    ) -> None:
        self.trace, self.code = trace, Code(trace)
        self.unfit, self.public = unfit, public
        self.secrets: dict[Entry, str] = {}  # With the reason for each.
        self.gates: dict[Entry, str] = {}
        self.problems: set[str] = set()  # No entry settles these.
        self.senders: set[str] = set()
        self.needy: dict[Context, str] = {}
        for context in trace.contexts:
            self.consider(context)
        for variable in trace.variables:
            self.consider_variable(variable)
        self.clean = not (self.needy or self.secrets)
        self.choose_gates(gates)

    def fit_function(self, context: Context) -> Function | None:
        function = self.code.function_of(context)
        return function if function and not function.spellings & {*self.unfit} else None

    def need_gate(self, context: Context, reason: str) -> None:
        fit = [each for each in context.chain() if self.fit_function(each)]
        if not fit:
            self.problems.add(
                f"{context.symbol} in {context.module} {reason}, and no hardened"
                " function calls it"
            )
            return
        # A declared function is an operation, which should cross one gate.
        declared = [each for each in fit if each.symbol in self.public]
        self.needy.setdefault(declared[-1] if declared else fit[0], reason)

    def consider(self, context: Context) -> None:
        if context.events & Event.HELD:
            writer = self.code.name_of(context.frame_writer)
            own = writer == self.code.name_of(context)
            source = "" if own else f" from {writer}"
            self.need_gate(context, f"has derived data{source} on its stack")
        elif context.events & Event.TOUCHED:
            self.need_gate(context, "uses a secret")
        if context.events & Event.SENT:
            self.senders.add(self.code.name_of(context))
        if context.events & Event.STRAYED:
            self.problems.add(
                f"{self.code.name_of(context)} puts derived data in memory that is no"
                " variable, block or frame"
            )
        if context.events & Event.FILLED and any(
            BUFFERED_INPUT.search(each.symbol) for each in context.chain()
        ):
            self.problems.add(
                f"{self.code.name_of(context)} reads a label from a stream, whose"
                " buffer keeps a copy; use read"
            )
        if context.block_writer:
            self.consider_block(context)

    def consider_block(self, allocation: Context) -> None:
        writer = self.code.name_of(allocation.block_writer)
        # Each block comes through a wrapper such as xmalloc.
        callers = (x for x in allocation.chain() if x is not allocation)
        site = next((x for x in callers if not ALLOCATOR.search(x.symbol)), allocation)
        if STANDARD_ALLOCATOR.match(site.symbol):
            self.problems.add(
                f"{writer} puts derived data in a standard container; give that an"
                " allocator of its own, unless it holds output"
            )
        elif function := self.code.function_of(site):
            for name in function.spellings:
                self.secrets.setdefault(Entry("alloc", name), f"derived in {writer}")
        else:
            self.problems.add(
                f"{writer} puts derived data in a block of {site.symbol}, which is"
                " not hardened"
            )

    def consider_variable(self, variable: Variable) -> None:
        writer = self.code.name_of(variable.writer)
        if variable.module in self.code.modules:
            entry = Entry("global", variable.symbol.partition(".")[0])
            self.secrets.setdefault(entry, f"derived in {writer}")
        else:
            self.problems.add(
                f"{writer} puts derived data in {variable.symbol} of {variable.module},"
                " which is not hardened"
            )

    def choose_gates(self, earlier: Collection[str]) -> None:
        """Only the outermost are needed."""
        covered: set[Context | None] = set()
        for context in self.trace.contexts:
            function = self.fit_function(context)
            if context.parent in covered:
                covered.add(context)
            elif function and (context in self.needy or function.name in earlier):
                covered.add(context)
                for name in function.spellings:
                    reason = self.needy.get(context, "")
                    self.gates.setdefault(Entry("fun", name), reason)
