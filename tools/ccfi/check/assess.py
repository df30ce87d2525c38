"""Judges one ELF file or archive."""
# SPDX-License-Identifier: GPL-3.0-or-later

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ccfi.check.archives import ARCHIVE_MAGICS, THIN_MAGIC, read_members
from ccfi.check.assembly import Assembly, find_assembly
from ccfi.check.code_survey import Branches, Checks, CodeSurvey, Finding, Functions
from ccfi.check.debug_files import DebugFiles
from ccfi.check.dependencies import Files, dependencies_of
from ccfi.check.elf import MIB, Elf, NothingToCheck, read_file
from ccfi.check.inputs import Finder, Input, header_of
from ccfi.check.libraries import ADVICE, Dependency, library_faults, state_of
from ccfi.check.notes import CLASSES, PROTECTIONS
from ccfi.failure import Failure

if TYPE_CHECKING:
    from ccfi.check.strength import Strength

OUTDATED = "it was built with CCFI 0.1.0, and needs a rebuild"
UNOPENED = "a tar or zip file here is only data; name it to have it searched"
FINDING_KINDS = (
    "stock_function",
    "fast_function",
    "unchecked_return",
    "unchecked_branch",
    "key_use",
)


@dataclass(frozen=True)
class Demands:
    min_coverage: float
    strict: bool
    allows_fast: bool
    verbose: bool
    max_code: int  # In MiB.
    jobs: int
    max_loose: float
    counts_assembly: bool
    max_unpacked: int  # In MiB.
    debug_files: DebugFiles


@dataclass
class FileReport:
    """Its fields are those of the JSON output.  None means unknown, or no sense."""

    path: str
    kind: str = "skipped"
    abis: list[str] = field(default_factory=list)
    protections: list[str] = field(default_factory=list)
    ignorelists: list[list[str]] | None = None
    functions: Functions | None = None
    assembly: list[Assembly] = field(default_factory=list)
    returns: Checks | None = None
    indirect_branches: Checks | None = None
    local_jumps: int | None = None
    loads_by_class: dict[str, int] | None = None
    loose_percent: float | None = None
    static_slots: int | None = None
    key_uses: int | None = None
    relro: bool | None = None
    bind_now: bool | None = None
    dependencies: list[Dependency] = field(default_factory=list)
    strength: "Strength | None" = None
    findings: list[Finding] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def nameless_p(elf: Elf) -> bool:
    """Whether the runtime is linked in, with nothing to tell its checks by."""
    named = elf.has_symbols or elf.needed or "__ccfi_callable" in elf.landmarks
    return bool(elf.notes.abis) and not named and elf.kind == "program"


def ignorelists_of(members: list[Elf]) -> list[list[str]] | None:
    """They are unknown if a hardened member has lost its record of them."""
    records = [elf.ignorelists for elf in members if elf.notes.abis]
    if not records or None in records:
        return None
    texts = {text for record in records for text in record or ()}
    return [text.removesuffix("\n").split("\n") for text in sorted(texts)]


def loose_loads(loads: dict[str, int]) -> int:
    """What cannot be known never passes."""
    return loads["loose"] + loads.get("unknown", 0)


def describe_code(
    report: FileReport, path: Path, members: list[Elf], demands: Demands
) -> Branches:
    verbose = demands.verbose
    key_kinds = ("key_use",) if "pinned" in report.abis else ()
    # An object from assembly has no note, and may be meant for a pinned link.
    keyed = "pinned" in report.abis or (not report.abis and report.relro is None)
    survey = CodeSurvey(
        FINDING_KINDS if verbose else key_kinds, keyed, bool(report.abis)
    )
    if archive := report.kind == "archive":
        survey.add_archive(path, members, demands.jobs)
    else:
        survey.add_file(path, members, archive=False)

    if members and members[0].has_runtime_inside and not survey.any_hardened:
        report.abis, report.protections = [], []  # The notes are the runtime's.
    report.functions = survey.functions
    if survey.suspects and report.abis:
        report.assembly = find_assembly(
            path, members, archive, survey.suspects, survey.habits, demands.debug_files
        )
        survey.functions.assembly = len(report.assembly)
        survey.functions.stock -= len(report.assembly)
    if report.abis:
        report.ignorelists = ignorelists_of(members)
    report.findings = survey.findings if verbose or report.abis else []
    report.returns, report.indirect_branches = survey.returns, survey.branches
    report.local_jumps = survey.local_jumps
    report.key_uses = survey.key_uses if keyed else None
    report.loads_by_class = loads = dict.fromkeys(CLASSES, 0) | survey.loads
    if all_loads := sum(loads.values()):
        # Round up, so that 0% means none.
        report.loose_percent = -(-1000 * loose_loads(loads) // all_loads) / 10
    return Branches(
        survey.returns.checked + survey.branches.checked,
        survey.returns.unchecked + survey.branches.unchecked,
        survey.returns.fast + survey.branches.fast,
        survey.loose_sites,
    )


def find_problems(report: FileReport, demands: Demands) -> list[str]:
    assert report.functions
    total, fast = report.functions.total, report.functions.fast
    covered = report.functions.covered + (fast if demands.allows_fast else 0)
    needs = [
        f"it needs {state} libraries: {names}" + ADVICE.get(state, "")
        for state, names in library_faults(
            report.dependencies, demands.strict, demands.allows_fast
        )
    ]
    if not report.abis:
        return ["not built with CCFI"] if total or report.kind == "program" else needs
    unchecked = sum(
        checks.unchecked
        for checks in (report.returns, report.indirect_branches)
        if checks
    )
    excused = 0 if demands.counts_assembly else report.functions.assembly
    total -= excused
    enough = (covered or fast) and covered * 100 >= total * demands.min_coverage
    refused_fast = 0 if demands.allows_fast else fast
    besides = f"; {fast} more are fast, see --level" if refused_fast else ""
    besides += f"; {excused} more are assembly" if excused else ""
    assert report.loads_by_class
    loose, loads = (
        loose_loads(report.loads_by_class),
        sum(report.loads_by_class.values()),
    )
    faults = (
        (len(report.abis) > 1, "it mixes the ABIs"),
        ("unknown" in report.abis, "its ABI is not one that this checker knows"),
        (
            report.functions.total and not enough,
            f"only {covered} of {total} functions are covered{besides}",
        ),
        (
            loose * 100 > loads * demands.max_loose,
            f"{loose} of {loads} loads are loose, which is over {demands.max_loose:g}%",
        ),
        (demands.strict and refused_fast, f"{fast} functions are fast"),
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
    if subject.unopened:
        report.remarks.append(UNOPENED)
        return report, Branches()
    header = header_of(subject.path)
    if header.startswith(THIN_MAGIC) and subject.place.confined:
        raise Failure("is a thin archive, whose members may be anywhere")
    archive = header.startswith(ARCHIVE_MAGICS)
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

    branches = describe_code(report, subject.path, members, demands)
    if linked and finder and report.abis:
        # These modules take long to load, and only linked, hardened files need them.
        from ccfi.check.file_strength import strength_of_file

        report.strength = strength_of_file(subject, members[0], branches, files)
    if linked and state_of(members[0]) == "runtime":
        report.remarks.append("it is CCFI's runtime, of which nothing is demanded")
    else:
        report.problems = find_problems(report, demands)
    return report, branches
