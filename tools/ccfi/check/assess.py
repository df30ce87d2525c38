"""Judges one ELF file or archive."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.archives import ARCHIVE_MAGICS, read_members
from ccfi.check.branches import Surroundings, examine
from ccfi.check.dependencies import Files, dependencies_of
from ccfi.check.disassembly import Instruction
from ccfi.check.elf import MIB, Elf, NothingToCheck, read_file
from ccfi.check.file_strength import strength_of_file
from ccfi.check.inputs import Finder, Input, header_of
from ccfi.check.key_uses import key_uses
from ccfi.check.libraries import ADVICE, Dependency, library_faults
from ccfi.check.members import Member, members_of
from ccfi.check.notes import CLASSES, PROTECTIONS
from ccfi.check.strength import Branches, Strength
from ccfi.failure import Failure

OUTDATED = "it was built with CCFI 0.1.0, and needs a rebuild"
FINDING_KINDS = ("stock_function", "unchecked_return", "unchecked_branch", "key_use")


@dataclass(frozen=True)
class Demands:
    min_coverage: float
    strict: bool
    verbose: bool
    max_code: int  # In MiB.


@dataclass
class Functions:
    total: int = 0
    covered: int = 0


@dataclass
class Checks:
    checked: int = 0
    unchecked: int = 0


@dataclass(frozen=True)
class Finding:
    kind: str
    member: str
    function: str
    address: int
    instruction: str


@dataclass
class FileReport:
    """Its fields are those of the JSON output.  None means unknown, or no sense."""

    path: str
    kind: str = "skipped"
    abis: list[str] = field(default_factory=list)
    protections: list[str] = field(default_factory=list)
    functions: Functions | None = None
    returns: Checks | None = None
    indirect_branches: Checks | None = None
    local_jumps: int | None = None
    loads_by_class: dict[str, int] | None = None
    static_slots: int | None = None
    key_uses: int | None = None
    relro: bool | None = None
    bind_now: bool | None = None
    dependencies: list[Dependency] = field(default_factory=list)
    strength: Strength | None = None
    findings: list[Finding] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class CodeSurvey:
    """Adds up the code of a file, member by member."""

    def __init__(self, listed_kinds: Collection[str]) -> None:
        self.listed_kinds = listed_kinds
        self.functions, self.returns, self.branches = Functions(), Checks(), Checks()
        self.local_jumps = 0
        self.any_hardened = False
        self.loads: Counter[str] = Counter()
        self.findings: list[Finding] = []
        self.loose_sites: list[tuple[str, int, int | None]] = []

    def note(self, kind: str, member: Member, instructions: list[Instruction]) -> None:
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
            {x.address for each in functions for x in each[1:]} if linked else (),
        )
        claimed = notes.functions | notes.exempt_functions
        for function in functions:
            listed = function[0].address in claimed if linked else bool(notes.abis)
            self.functions.total += 1
            tally = examine(function, surroundings)
            self.returns.checked += tally.checked_returns
            self.returns.unchecked += len(tally.unchecked_returns)
            self.branches.checked += tally.checked_branches
            self.branches.unchecked += len(tally.unchecked_branches)
            self.local_jumps += tally.local_jumps
            self.loads += tally.loads
            self.loose_sites += (
                (call.symbol, call.address, type_hash)
                for call, type_hash in tally.loose_sites
            )
            self.note("unchecked_return", member, tally.unchecked_returns)
            self.note("unchecked_branch", member, tally.unchecked_branches)

            hardened = listed or tally.calls_runtime
            self.any_hardened |= hardened
            # With protect=return alone, cold parts have no record.
            hardened |= notes.protections == {"return"}
            if not hardened:
                self.note("stock_function", member, function[:1])
            self.functions.covered += (
                hardened
                and not any(each.text == "(bad)" for each in function)
                and bool(notes.protections)
                and not (tally.unchecked_returns and "return" in notes.protections)
                and not (
                    tally.unchecked_branches and {"fptr", "vptr"} <= notes.protections
                )
            )


def nameless_p(elf: Elf) -> bool:
    """Whether the runtime is linked in, with nothing to tell its checks by."""
    named = elf.has_symbols or elf.needed or "__ccfi_callable" in elf.landmarks
    return bool(elf.notes.abis) and not named and elf.kind == "program"


def describe_code(
    report: FileReport, path: Path, members: list[Elf], verbose: bool
) -> Branches:
    key_kinds = ("key_use",) if "pinned" in report.abis else ()
    survey = CodeSurvey(FINDING_KINDS if verbose else key_kinds)
    # An object from assembly has no note, and may be meant for a pinned link.
    if "pinned" in report.abis or (not report.abis and report.relro is None):
        report.key_uses = 0
    for member in members_of(path, members, report.kind == "archive"):
        survey.add(member)
        if report.key_uses is not None:
            uses = list(key_uses(member.code))
            report.key_uses += len(uses)
            survey.note("key_use", member, uses)

    if members and members[0].has_runtime_inside and not survey.any_hardened:
        report.abis, report.protections = [], []  # The notes are the runtime's.
    report.functions = survey.functions
    report.findings = survey.findings if verbose or report.abis else []
    report.returns, report.indirect_branches = survey.returns, survey.branches
    report.local_jumps = survey.local_jumps
    report.loads_by_class = dict.fromkeys(CLASSES, 0) | survey.loads
    return Branches(
        survey.returns.checked + survey.branches.checked,
        survey.returns.unchecked + survey.branches.unchecked,
        survey.loose_sites,
    )


def find_problems(report: FileReport, demands: Demands) -> list[str]:
    assert report.functions
    covered, total = report.functions.covered, report.functions.total
    needs = [
        f"it needs {state} libraries: {names}" + ADVICE.get(state, "")
        for state, names in library_faults(report.dependencies, demands.strict)
    ]
    if not report.abis:
        return ["not built with CCFI"] if total or report.kind == "program" else needs
    unchecked = sum(
        checks.unchecked
        for checks in (report.returns, report.indirect_branches)
        if checks
    )
    enough = covered and covered * 100 >= total * demands.min_coverage
    faults = (
        (len(report.abis) > 1, "it mixes the ABIs"),
        ("unknown" in report.abis, "its ABI is not one that this checker knows"),
        (total and not enough, f"only {covered} of {total} functions are covered"),
        ("pinned" in report.abis and report.key_uses, "its code endangers the key"),
        (report.relro is False, "it lacks RELRO"),
        (report.bind_now is False, "it lacks BIND_NOW"),
        (
            demands.strict and unchecked,
            f"{unchecked} branches and returns are unchecked",
        ),
    )
    return [problem for fault, problem in faults if fault] + needs


def refuse_unknowable(members: list[Elf], demands: Demands) -> None:
    size = -(-sum(elf.code_size for elf in members) // MIB)
    obstacles = (
        (
            size > demands.max_code,
            f"too large: it has {size} MiB of code, and the limit is"
            f" {demands.max_code} MiB; --max-code raises it",
        ),
        (
            not all(elf.has_sections for elf in members),
            "has no section headers, so it cannot be disassembled",
        ),
        (
            any(elf.only_bytecode for elf in members),
            "has LTO bytecode in place of code, which can be checked only after the link",
        ),
        (
            any(elf.lost_notes for elf in members),
            "uses CCFI, but its notes were removed; check a copy that has them",
        ),
        (
            any(map(nameless_p, members)),
            "is stripped, and nothing names its checks; check it before it is stripped",
        ),
    )
    for present, obstacle in obstacles:
        if present:
            raise Failure(obstacle)


def assess(
    subject: Input, demands: Demands, finder: Finder | None
) -> tuple[FileReport, Branches]:
    """With no FINDER, its libraries are not looked for, and it gets no strength."""
    report = FileReport(subject.name)
    archive = header_of(subject.path).startswith(ARCHIVE_MAGICS)
    try:
        members = read_members(subject.path) if archive else [read_file(subject.path)]
        if not archive and members[0].only_debugging:
            raise NothingToCheck("holds only debugging information")
    except NothingToCheck as reason:
        if subject.named:
            raise
        report.remarks.append(str(reason))
        return report, Branches()

    report.kind = "archive" if archive else members[0].kind
    report.abis = sorted({abi for elf in members for abi in elf.notes.abis})
    report.protections = [
        name
        for name in PROTECTIONS
        if any(name in elf.notes.protections for elf in members)
    ]
    if any(elf.outdated for elf in members):
        report.problems.append(OUTDATED)
        return report, Branches()
    refuse_unknowable(members, demands)
    report.static_slots = sum(elf.notes.static_slots for elf in members)
    linked = report.kind in ("program", "library")
    files: Files = {}
    if linked:
        report.relro, report.bind_now = members[0].relro, members[0].bind_now
        if finder:
            report.dependencies, files = dependencies_of(subject, members[0], finder)
    if any(elf.has_bytecode for elf in members):
        report.remarks.append("its LTO bytecode can be checked only after the link")

    branches = describe_code(report, subject.path, members, demands.verbose)
    if linked and finder and report.abis:
        report.strength = strength_of_file(subject, members[0], branches, files)
    report.problems = find_problems(report, demands)
    return report, branches
