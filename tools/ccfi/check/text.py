"""Prints a survey for people."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ccfi.check.assembly import Assembly
from ccfi.check.assess import FileReport
from ccfi.check.code_survey import Functions
from ccfi.check.host import HostReport
from ccfi.check.libraries import WEAK_STATES, Dependency, names_in
from ccfi.check.messages import abridged, printable
from ccfi.check.survey import Survey

if TYPE_CHECKING:
    from ccfi.check.process import ProcessReport

Row = tuple[str, str]

GLOB_SYNTAX = "#!special-case-list-v2"
MANY_LINES = 20
SECRETS_STATES = {
    "hidden": "hidden by a protection key",
    "readable": "can be read, since no protection key hides them",
}
KEY_STATES = {
    "none": "none",
    "hidden": "in the vault, hidden by a protection key",
    "readable": "in the vault, which can be read",
    "registers": "in registers",
}
EVIDENCE = {
    "debugging": "the debugging information says so",
    "symbol": "their symbols have no type or size",
    "instructions": "no compiler writes such instructions",
    "unwinding": "they have no unwind entries, among other signs",
}


def yes_or_no(value: bool | None) -> str:
    return "yes" if value else "no"


def coverage(functions: Functions) -> str:
    """Round down, so that 100% means all."""
    share = functions.covered * 1000 // functions.total / 10 if functions.total else 100
    fast = f", {functions.fast} more at the fast level" if functions.fast else ""
    assembly = f", {functions.assembly} in assembly" if functions.assembly else ""
    return (
        f"{functions.covered} of {functions.total} covered ({share:g}%){fast}{assembly}"
    )


def assembly_rows(functions: list[Assembly], verbose: bool) -> Iterator[Row]:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for each in functions:
        name = each.function or f"{each.address:#x}"
        groups[each.source or each.member, each.evidence].append(name)
    rows = list(groups.items())
    for (source, evidence), names in rows if verbose else rows[:MANY_LINES]:
        origin = f" in {source}" if source else ""
        shown = ", ".join(abridged(names, verbose))
        yield "assembly", f"{shown}{origin} ({EVIDENCE[evidence]})"
    if not verbose and (more := sum(len(names) for _, names in rows[MANY_LINES:])):
        yield "assembly", f"and {more} more functions, which -v names"


def ignorelist_rows(file: FileReport, verbose: bool) -> Iterator[Row]:
    """A tuned list has hundreds of lines."""
    if file.ignorelists is None and file.functions and file.abis:
        yield "ignorelist", "unknown, since its record is missing"
    for syntax, *lines in file.ignorelists or ():
        lines = [syntax] * (syntax != GLOB_SYNTAX) + lines
        shown = lines if verbose else lines[:MANY_LINES]
        yield from (("ignorelist", line) for line in shown)
        if more := len(lines) - len(shown):
            yield "ignorelist", f"and {more} more lines, which -v shows"


def listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{n} {name}" for name, n in counts.items() if n) or "none"


def library_rows(libraries: list[Dependency]) -> Iterator[Row]:
    for state in "hardened", *WEAK_STATES:
        if names := names_in(libraries, state):
            yield f"{state} libraries", names


def file_rows(file: FileReport, verbose: bool) -> Iterator[Row]:
    if file.functions:
        yield "functions", coverage(file.functions)
    yield from assembly_rows(file.assembly, verbose)
    for title, checks in (
        ("returns", file.returns),
        ("indirect branches", file.indirect_branches),
    ):
        if checks:
            fast = f"{checks.fast} fast, " if checks.fast else ""
            yield title, f"{checks.checked} checked, {fast}{checks.unchecked} unchecked"
    if file.local_jumps:
        yield "local jumps", f"{file.local_jumps}, by a switch or a computed goto"
    if file.abis and file.loads_by_class:
        yield "loads by class", listed(file.loads_by_class)
    if file.static_slots:
        yield "static slots", f"{file.static_slots}, signed at start-up"
    if file.abis and file.loose_percent:
        yield "loose share", f"{file.loose_percent:g}% of its loads"
    if file.key_uses is not None:
        yield "pinned key", f"endangered by {file.key_uses} of its instructions"
    if file.relro is not None:
        yield "RELRO, BIND_NOW", f"{yes_or_no(file.relro)}, {yes_or_no(file.bind_now)}"
    yield from ignorelist_rows(file, verbose)
    yield from library_rows(file.dependencies)
    if file.strength:
        from ccfi.check.strength_text import strength_rows

        yield from strength_rows(file.strength, verbose)
    for each in file.findings:
        place = f"{each.member} {each.address:#x} <{each.function}>".strip()
        yield each.kind.replace("_", " "), f"{place}: {each.instruction}"
    yield from (("note", remark) for remark in file.remarks)


def process_rows(process: "ProcessReport", verbose: bool) -> Iterator[Row]:
    yield "key", KEY_STATES[process.key]
    if process.secrets in SECRETS_STATES:
        yield "secrets", SECRETS_STATES[process.secrets]
    if process.mode:
        yield "mode", process.mode + ", locked" * bool(process.locked)
    if process.left_out:
        why = "under a seccomp filter" if process.seccomp else "the kernel lacks it"
        yield "left out", f"{', '.join(process.left_out)} ({why})"
    if process.options is not None:
        yield "CCFI_OPTIONS", process.options
    yield from library_rows([m for m in process.modules if m.name != process.program])
    if process.strength:
        from ccfi.check.strength_text import strength_rows

        yield from strength_rows(process.strength, verbose)


def host_rows(host: HostReport) -> Iterator[Row]:
    yield "AES-NI", yes_or_no(host.aes_ni)
    yield "PKU", yes_or_no(host.pku)
    yield "RDRAND", yes_or_no(host.rdrand)
    yield "mseal", yes_or_no(host.mseal)
    yield "libccfi.so.2", host.runtime or "not in the loader's cache"
    yield from (("/etc/ccfi.conf", line) for line in host.configuration)
    yield from (("note", remark) for remark in host.remarks)


def print_section(heading: str, rows: Iterator[Row], problems: list[str]) -> None:
    print(printable(heading))
    for title, value in (*rows, *(("FAIL", problem) for problem in problems)):
        print(f"  {title + ':':20}{printable(value)}")


def print_file(file: FileReport, verbose: bool) -> None:
    summary = [file.kind, *(f"abi={abi}" for abi in file.abis)]
    if file.protections:
        summary.append(f"protect={','.join(file.protections)}")
    elif file.functions and not file.abis:
        summary.append("stock")
    heading = f"{file.path}: {', '.join(summary)}"
    print_section(heading, file_rows(file, verbose), file.problems)


def print_survey(survey: Survey, verbose: bool) -> None:
    for file in survey.files:
        print_file(file, verbose)
    for process in survey.processes:
        heading = f"process {process.pid}: {process.program}"
        print_section(heading, process_rows(process, verbose), process.problems)
        for file in process.files:
            print_file(file, verbose)
    if survey.host:
        print_section("this host", host_rows(survey.host), survey.host.problems)
    if survey.inventory:
        from ccfi.check.inventory_text import print_inventory

        print_inventory(survey.inventory, verbose)
    if len(survey.files) > 1:
        failed = sum(bool(file.problems) for file in survey.files)
        print(f"{len(survey.files)} files, {failed} failed")
