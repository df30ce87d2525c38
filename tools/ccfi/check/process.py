"""Judges a running process, by its mappings and the runtime's own record."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.assess import Demands, FileReport, assess
from ccfi.check.code_survey import Branches
from ccfi.check.inputs import Input
from ccfi.check.libraries import (
    ADVICE,
    BUILT_WITH_CCFI,
    Dependency,
    Library,
    library_at,
    library_faults,
)
from ccfi.check.mappings import Mapping, mapped_file, read_mappings
from ccfi.check.modes import Runtime, running_mode, runtime_in, state_of_secrets
from ccfi.check.process_strength import strength_of_process
from ccfi.check.strength import Strength
from ccfi.failure import Failure


@dataclass
class ProcessReport:
    """Its fields are those of the JSON output."""

    pid: int
    program: str
    key: str = "none"  # Or hidden, readable, or registers.
    secrets: str = "none"  # Or hidden, readable, or unknown.
    mode: str | None = None  # One of WORST_FIRST, if it has the runtime.
    locked: bool | None = None
    seccomp: bool = False
    left_out: list[str] = field(default_factory=list)
    options: str | None = None  # CCFI_OPTIONS, as it was at the start.
    modules: list[Dependency] = field(default_factory=list)
    files: list[FileReport] = field(default_factory=list)
    strength: Strength | None = None
    problems: list[str] = field(default_factory=list)


def describe_runtime(
    report: ProcessReport, proc: Path, mappings: list[Mapping], runtimes: set[Runtime]
) -> None:
    vaults = [each for each in mappings if each.vault]
    report.mode, report.locked = running_mode(proc, runtimes)
    report.secrets = state_of_secrets(proc, runtimes)
    if any("pinned" in file.abis for file in report.files):
        report.key = "registers"
    elif report.mode in ("enforce", "audit") or (report.mode == "unknown" and vaults):
        hidden = vaults and all(each.has_protection_key for each in vaults)
        report.key = "hidden" if hidden else "readable"

    states = [
        each for each in mappings if any(x.mode in each.addresses for x in runtimes)
    ]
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
        (strict and report.secrets == "readable", "its secrets can be read"),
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
    runtimes: set[Runtime] = set()
    files: dict[str, Path | None] = {}
    branches: dict[str, Branches] = {}
    for mapping in mappings:
        name = mapping.name
        if "x" not in mapping.rights or mapping.anonymous:
            continue
        path = mapped_file(proc, mapping)
        library = (library_at(path) if path else None) or Library("unknown")
        if library.elf and (runtime := runtime_in(library.elf, mapping)):
            runtimes.add(runtime)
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
        describe_runtime(report, proc, mappings, runtimes)
        preloads = environment.get("LD_PRELOAD", "")
        report.strength = strength_of_process(
            proc, mappings, files, branches, preloads, report.key == "registers"
        )
    report.problems = find_problems(report, demands)
    return report
