"""Builds, traces and adds to the list, until a run is clean."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import sys

from ccfi.check.messages import printable
from ccfi.commands import Command, lines_of
from ccfi.failure import Failure
from ccfi.secrets.proposals import Entry, Proposal
from ccfi.secrets.tracing import Tracer
from ccfi.tune.lists import Ignorelist

MOST_ROUNDS = 20
SHOWN_NAMES, SHOWN_LINES = 8, 10
DERIVED = re.compile(r"(?m)^(global|alloc):(\S+)=secret\s+# derived in ")
# In C++, the name has a result before it and parameters after.
UNFIT = re.compile(r"error: '(?:[^'(]* )?([^'( ]+)[^']*' cannot be a gate")


def say(line: str) -> None:
    print(printable(line), flush=True)


def spelled(names: list[str]) -> list[str]:
    return list(lines_of("c++filt", "-p", given=names))


class Search:
    def __init__(self, tracer: Tracer, build: str, ignorelist: Ignorelist) -> None:
        self.tracer, self.build, self.ignorelist = tracer, build, ignorelist
        self.secrets: dict[Entry, str] = {}
        self.gates: dict[Entry, str] = {}
        self.unfit: set[str] = set()
        self.derived_before = DERIVED.findall(os.fsdecode(ignorelist.original))

    def write(self) -> None:
        entries = sorted(self.secrets.items()) + sorted(self.gates.items())
        lines = [f"{entry}  # {reason}" for entry, reason in entries]
        self.ignorelist.add_lines(lines, "ccfi-secrets")

    def rebuild(self) -> bool:
        """Return False if that has shown one of the gates to be unfit."""
        words = ["/bin/sh", "-c", f"exec 2>&1\n{self.build}"]
        command = Command(words, variables={"LC_ALL": "C"})
        output = command.run()
        if not command.status:
            return True
        refused, names = UNFIT.findall(output), [each.name for each in self.gates]
        unfit = {x for x, plain in zip(names, spelled(names)) if plain in refused}
        if not unfit:
            last = output.splitlines()[-SHOWN_LINES:]
            raise Failure(
                f"the command of --build failed with status {command.status}"
                + "".join(f"\n  {printable(line)}" for line in last)
            )
        self.unfit |= unfit
        self.gates = {x: why for x, why in self.gates.items() if x.name not in unfit}
        return False

    def trace(self) -> Proposal:
        self.write()
        while not self.rebuild():
            self.write()
        trace = self.tracer.run([*self.derived_before, *self.secrets])
        if not trace.has_secrets:
            raise Failure(
                "no program of the command has a secret; label one, as with"
                f" global:NAME=secret in {self.ignorelist.path}, and build with"
                " -fplugin-arg-ccfi-ignorelist="
            )
        # A copy that GCC has made may take other arguments.  A gate has none.
        symbols = (each.symbol.partition(".") for each in trace.contexts)
        copied = {
            name for name, dot, _ in symbols if dot and name in self.tracer.public
        }
        gates = {each.name for each in self.gates}
        if copied := copied - gates - self.unfit:
            self.gates |= {Entry("fun", name): "is declared public" for name in copied}
            return self.trace()
        return Proposal(trace, gates, self.unfit, self.tracer.public)

    def adopt(self, proposal: Proposal) -> bool:
        """Return whether it has news."""
        news = [
            entry
            for entry in (*proposal.secrets, *proposal.gates)
            if entry not in self.secrets and entry not in self.gates
        ]
        self.secrets = proposal.secrets | self.secrets
        self.gates = {x: self.gates.get(x, why) for x, why in proposal.gates.items()}
        return bool(news)

    def search(self) -> Proposal:
        for number in range(1, MOST_ROUNDS + 1):
            if (proposal := self.trace()).clean:
                say(f"Run {number} is clean.")
                return proposal
            if not self.adopt(proposal):
                needs = [*proposal.secrets.items(), *proposal.gates.items()]
                raise Failure(
                    "these have no effect; see that --build compiles all anew with the"
                    " list, and the limits in ccfi-secrets(1):"
                    + "".join(f"\n  {entry}  # {why}" for entry, why in needs if why)
                )
            counts = f"{len(self.gates)} gates and {len(self.secrets)} secrets"
            say(f"Run {number} asks for {counts}.")
        raise Failure(f"no run is clean after {MOST_ROUNDS}")

    def summarise(self, proposal: Proposal, verbose: bool) -> None:
        for entry, reason in sorted(self.secrets.items()) + sorted(self.gates.items()):
            say(f"Added {entry}  # {reason}")
        say(f"The command crossed {proposal.trace.crossings} gates.")
        for module, names in proposal.code.unreached(proposal.trace).items():
            shown = spelled(names if verbose else names[:SHOWN_NAMES])
            total = len(proposal.code.modules[module].functions)
            if names:
                say(
                    f"It never reached {len(names)} of {total} functions in {module}: "
                    + ", ".join(shown + ["..."] * (len(shown) < len(names)))
                )
        called = {each.symbol for each in proposal.trace.contexts}
        remarks = [
            *(
                f"--public names {x}, which is never called"
                for x in self.tracer.public
                if x not in called
            ),
            *(
                f"{name} gives derived data to the kernel; if that is a cipher's output,"
                " declare it with --public"
                for name in sorted(proposal.senders)
            ),
        ]
        if Entry("fun", "main") in self.gates:
            remarks.append(
                "main is a gate, so nothing is closed; build with -fno-inline, declare"
                " outputs with --public, or move its work on secrets to a function"
            )
        for remark in lines_of("c++filt", given=remarks + sorted(proposal.problems)):
            print(f"ccfi-secrets: {printable(remark)}", file=sys.stderr)

    def run(self, verbose: bool) -> bool:
        """Return whether the list now closes all that the command derives."""
        try:
            proposal = self.search()
        except BaseException:
            self.ignorelist.restore()
            raise
        self.summarise(proposal, verbose)
        return not proposal.problems and Entry("fun", "main") not in self.gates
