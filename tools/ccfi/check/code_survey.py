"""Adds up what the code of a file or an archive does."""
# SPDX-License-Identifier: GPL-3.0-or-later

import itertools
import re
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.archives import Share, shares_of
from ccfi.check.assembly import Habits, Suspect
from ccfi.check.branches import Interiors, Surroundings, examine
from ccfi.check.code import Instruction
from ccfi.check.elf import Elf
from ccfi.check.handwriting import Handwriting
from ccfi.check.key_uses import key_uses
from ccfi.check.members import Member, members_of
from ccfi.check.workers import results_of

BAD = re.compile(r"\(bad\)")
# Of code, in bytes.  Less is done sooner than a worker starts.
SMALLEST_SHARE = 128 << 10
SHARES_PER_JOB = 4  # They take unequal times.


@dataclass
class Functions:
    total: int = 0
    covered: int = 0  # At the full level.
    fast: int = 0
    assembly: int = 0
    stock: int = 0  # The others that CCFI did not build.


@dataclass
class Checks:
    checked: int = 0  # At the full level.
    unchecked: int = 0
    fast: int = 0

    def add(self, checked: int, unchecked: int, fast: bool) -> None:
        self.checked += 0 if fast else checked
        self.fast += checked if fast else 0
        self.unchecked += unchecked


@dataclass(frozen=True)
class Finding:
    kind: str
    member: str
    function: str
    address: int
    instruction: str


@dataclass
class Branches:
    """The indirect calls, indirect jumps and returns of a file."""

    checked: int = 0
    unchecked: int = 0
    fast: int = 0
    # The label above each loose check, its address, and its type hash if known.
    loose: list[tuple[str, int, int | None]] = field(default_factory=list)


class CodeSurvey:
    def __init__(
        self, listed_kinds: Collection[str], finds_key_uses: bool, finds_assembly: bool
    ) -> None:
        self.listed_kinds, self.finds_key_uses = listed_kinds, finds_key_uses
        self.finds_assembly = finds_assembly
        self.functions, self.returns, self.branches = Functions(), Checks(), Checks()
        self.local_jumps = self.key_uses = 0
        self.any_hardened = False
        self.suspects: list[Suspect] = []
        self.habits = Habits()
        self.loads: Counter[str] = Counter()
        self.findings: list[Finding] = []
        self.loose_sites: list[tuple[str, int, int | None]] = []

    def note(
        self, kind: str, member: Member, instructions: Iterable[Instruction]
    ) -> None:
        if kind in self.listed_kinds:
            self.findings += (
                Finding(kind, member.name, each.symbol, each.address, each.text)
                for each in instructions
            )

    def add(self, member: Member) -> None:
        notes, functions, linked = member.elf.notes, member.functions, member.linked
        surroundings = Surroundings(
            member.elf.read_only,
            member.jump_tables,
            member.dead_ends,
            Interiors(functions) if linked else (),
        )
        claimed = notes.functions | notes.exempt_functions
        handwriting = Handwriting(member)
        for function in functions:
            listed = function.addresses[0] in claimed if linked else bool(notes.abis)
            self.functions.total += 1
            tally = examine(function, surroundings)
            place = "" if linked else function.sections[0], function.addresses[0]
            fast = tally.fast or place in notes.fast_functions
            self.returns.add(tally.checked_returns, len(tally.unchecked_returns), fast)
            self.branches.add(
                tally.checked_branches, len(tally.unchecked_branches), fast
            )
            self.local_jumps += tally.local_jumps
            for name in tally.loads:
                self.loads[name] += 1
            self.loose_sites += (
                (call.symbol, call.address, type_hash)
                for call, type_hash in tally.loose_sites
            )
            self.note("unchecked_return", member, tally.unchecked_returns)
            self.note("unchecked_branch", member, tally.unchecked_branches)

            built = hardened = listed or tally.calls_runtime
            self.any_hardened |= hardened
            # With protect=return alone, cold parts have no record.
            hardened |= notes.protections == {"return"}
            if not hardened:
                self.note("stock_function", member, itertools.islice(function, 1))
            if fast:
                self.note("fast_function", member, itertools.islice(function, 1))
            covered = (
                hardened
                and not any(each.text == "(bad)" for _, each in function.picked(BAD))
                and bool(notes.protections)
                and not (tally.unchecked_returns and "return" in notes.protections)
                and not (
                    tally.unchecked_branches and {"fptr", "vptr"} <= notes.protections
                )
            )
            self.functions.covered += covered and not fast
            self.functions.fast += covered and fast
            self.functions.stock += not (built or covered)
            if built:
                self.habits.omits_unwind_entries |= not handwriting.unwound_p(function)
                self.habits.traps_after_returns |= handwriting.traps_p(function)
            elif self.finds_assembly and not covered:
                signs = handwriting.unwound_p(function), handwriting.sign_in(function)
                self.suspects.append(
                    Suspect(member.elf.position, member.name, place, *signs)
                )
        if self.finds_key_uses:
            uses = list(key_uses(member.code))
            self.key_uses += len(uses)
            self.note("key_use", member, uses)

    def join(self, later: "CodeSurvey") -> None:
        self.functions.total += later.functions.total
        self.functions.covered += later.functions.covered
        self.functions.fast += later.functions.fast
        self.functions.stock += later.functions.stock
        self.suspects += later.suspects
        self.habits.omits_unwind_entries |= later.habits.omits_unwind_entries
        self.habits.traps_after_returns |= later.habits.traps_after_returns
        for own, other in (
            (self.returns, later.returns),
            (self.branches, later.branches),
        ):
            own.checked += other.checked
            own.unchecked += other.unchecked
            own.fast += other.fast
        self.local_jumps += later.local_jumps
        self.key_uses += later.key_uses
        self.any_hardened |= later.any_hardened
        self.loads.update(later.loads)
        self.findings += later.findings
        self.loose_sites += later.loose_sites

    def add_file(self, path: Path, headers: list[Elf], archive: bool) -> None:
        for member in members_of(path, headers, archive):
            self.add(member)

    def of_share(self, share: Share) -> "CodeSurvey | None":
        survey = CodeSurvey(self.listed_kinds, self.finds_key_uses, self.finds_assembly)
        with suppress(Exception):
            survey.add_file(share.path, share.headers, archive=True)
            return survey
        return None

    def add_archive(self, path: Path, headers: list[Elf], jobs: int) -> None:
        """If a share fails, the archive itself is read, for the right message."""
        size = sum(elf.code_size for elf in headers)
        parts: list[CodeSurvey | None] = []
        if jobs > 1 and len(headers) > 1 and size >= 2 * SMALLEST_SHARE:
            each = max(size // (jobs * SHARES_PER_JOB), SMALLEST_SHARE)
            with (
                suppress(OSError),
                tempfile.TemporaryDirectory(prefix="ccfi-check.") as scratch,
            ):
                shares = shares_of(path, headers, each, Path(scratch))
                parts = list(results_of(self.of_share, shares, jobs))
        if parts and all(parts):
            for part in filter(None, parts):
                self.join(part)
        else:
            self.add_file(path, headers, archive=True)
