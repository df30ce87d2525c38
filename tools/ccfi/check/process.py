"""Judges a running process, by its mappings and the runtime's own record."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.assess import Demands, FileReport, assess
from ccfi.check.code_survey import Branches
from ccfi.check.elf import Elf
from ccfi.check.inputs import Input
from ccfi.check.libraries import ADVICE, Dependency, Library, library_at, library_faults
from ccfi.check.mappings import Mapping, mapped_file, read_mappings, read_word
from ccfi.check.process_strength import strength_of_process
from ccfi.check.strength import Strength
from ccfi.failure import Failure

# As enum ccfi_mode.
MODES = {0: "starting", 1: "enforce", 2: "audit", 3: "off"}
WORST_FIRST = ("off", "starting", "audit", "unknown", "enforce")

BUILT_WITH_CCFI = {"hardened", "fast", "outdated"}


@dataclass
class ProcessReport:
    """Its fields are those of the JSON output."""

    pid: int
    program: str
    key: str = "none"  # Or hidden, readable, or registers.
    mode: str | None = None  # One of WORST_FIRST, if it has the runtime.
    seccomp: bool = False
    left_out: list[str] = field(default_factory=list)
    options: str | None = None  # CCFI_OPTIONS, as it was at the start.
    modules: list[Dependency] = field(default_factory=list)
    files: list[FileReport] = field(default_factory=list)
    strength: Strength | None = None
    problems: list[str] = field(default_factory=list)


def address_of_mode(elf: Elf, code: Mapping) -> int | None:
    """Return it if CODE maps the place in ELF where the runtime starts."""
    start = elf.landmarks.get("start")
    offset = None if start is None else elf.offset_of(start)
    if start is None or offset is None:
        return None
    running = code.addresses.start + offset - code.offset
    return (
        running - start + elf.landmarks["mode"] if running in code.addresses else None
    )


def mode_at(proc: Path, address: int) -> str:
    """/etc/ccfi.conf and the environment may have changed since the start."""
    try:
        return MODES.get(read_word(proc, address), "unknown")
    except OSError:
        return "unknown"


def describe_runtime(
    report: ProcessReport, proc: Path, mappings: list[Mapping], modes: set[int]
) -> None:
    """MODES has an address for each copy of the runtime."""
    vaults = [each for each in mappings if each.vault]
    found = [mode_at(proc, address) for address in modes]
    report.mode = min(found, key=WORST_FIRST.index, default="unknown")
    if any("pinned" in file.abis for file in report.files):
        report.key = "registers"
    elif report.mode in ("enforce", "audit") or (report.mode == "unknown" and vaults):
        hidden = vaults and all(each.has_protection_key for each in vaults)
        report.key = "hidden" if hidden else "readable"

    states = [each for each in mappings if any(x in each.addresses for x in modes)]
    if report.key != "none" and states and not any(x.has_flag("sl") for x in states):
        report.left_out.append("mseal")


def find_problems(report: ProcessReport, demands: Demands) -> list[str]:
    strict = demands.strict
    own = {each.state for each in report.modules if each.name == report.program}
    others = [each for each in report.modules if each.name != report.program]
    faults = (
        (not own & BUILT_WITH_CCFI, "its program was not built with CCFI"),
        (report.files and report.key == "none", "it has no key, as under mode=off"),
        (strict and report.key == "readable", "its key can be read"),
        (strict and report.mode == "audit", "in audit mode, it survives a corruption"),
        (
            strict and report.mode == "unknown",
            "its mode is unknown; that takes a current libccfi, and the right to trace it",
        ),
        (any(file.problems for file in report.files), "a module has problems"),
    )
    return [problem for fault, problem in faults if fault] + [
        f"it has {state} modules: {names}" + ADVICE.get(state, "")
        for state, names in library_faults(others, strict, demands.allows_fast)
    ]


def examine_process(pid: int, demands: Demands) -> ProcessReport:
    proc = Path("/proc", str(pid))
    if not proc.is_dir():
        raise Failure("there is no such process")
    mappings = read_mappings(proc)
    if not mappings:
        raise Failure("it has no memory; it is a zombie or a thread of the kernel")
    report = ProcessReport(pid, os.readlink(proc / "exe"))
    report.seccomp = bool(
        re.search(rb"\nSeccomp:\s+[12]", (proc / "status").read_bytes())
    )
    variables = os.fsdecode((proc / "environ").read_bytes()).split("\0")
    environment = dict(x.split("=", 1) for x in reversed(variables) if "=" in x)
    report.options = environment.get("CCFI_OPTIONS")

    seen: set[tuple[str, int]] = set()
    modes: set[int] = set()
    files: dict[str, Path | None] = {}
    branches: dict[str, Branches] = {}
    for mapping in mappings:
        name = mapping.name
        if "x" not in mapping.rights or mapping.anonymous:
            continue
        path = mapped_file(proc, mapping)
        library = (library_at(path) if path else None) or Library("unknown")
        if library.elf and (address := address_of_mode(library.elf, mapping)):
            modes.add(address)
        if (name, mapping.inode) in seen:
            continue
        seen.add((name, mapping.inode))
        if name == report.program and library.state == "unknown":
            raise Failure("its program cannot be read, or has lost its notes")
        report.modules.append(Dependency(name, library.state))
        files[name] = path
        if path and library.state in BUILT_WITH_CCFI:
            file, branches[name] = assess(Input(name, path, True), demands, None)
            report.files.append(file)

    if report.files:
        describe_runtime(report, proc, mappings, modes)
        preloads = environment.get("LD_PRELOAD", "")
        report.strength = strength_of_process(
            proc, mappings, files, branches, preloads, report.key == "registers"
        )
    report.problems = find_problems(report, demands)
    return report
