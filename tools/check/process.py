"""Judges a running process, by what /proc says of its mappings."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from assess import Demands, FileReport, assess
from common import Failure
from dependencies import Dependency, state_of, try_to_read
from inputs import Input

MAPPING = re.compile(
    r"(?m)^([0-9a-f]+)-([0-9a-f]+) (\S{4}) \S+ \S+ (\d+) *(.*)\n((?:[A-Z].*\n)*)"
)


@dataclass
class ProcessReport:
    """Its fields are those of the JSON output."""

    pid: int
    program: str
    key: str = "none"  # Or hidden, readable, or registers.
    options: str | None = None  # CCFI_OPTIONS, as it was at the start.
    modules: list[Dependency] = field(default_factory=list)
    files: list[FileReport] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def mapped_file(proc: Path, mapping: re.Match[str]) -> Path:
    """Only root may follow map_files, which also has files replaced since."""
    exact = proc / "map_files" / f"{int(mapping[1], 16):x}-{int(mapping[2], 16):x}"
    return exact if os.access(exact, os.R_OK) else proc / f"root{mapping[5]}"


def examine_process(pid: int, demands: Demands) -> ProcessReport:
    proc = Path("/proc", str(pid))
    if not proc.is_dir():
        raise Failure("there is no such process")
    mappings = list(MAPPING.finditer(os.fsdecode((proc / "smaps").read_bytes())))
    if not mappings:
        raise Failure("it has no memory; it is a zombie or a thread of the kernel")
    report = ProcessReport(pid, os.readlink(proc / "exe"))
    for variable in os.fsdecode((proc / "environ").read_bytes()).split("\0"):
        if variable.startswith("CCFI_OPTIONS="):
            report.options = variable.partition("=")[2]

    files: dict[str, Path] = {}
    for mapping in mappings:
        rights, name, details = mapping[3], mapping[5], mapping[6]
        if rights.startswith("--x") and re.search(r"(?m)^VmFlags:.* dd", details):
            guarded = re.search(r"(?m)^ProtectionKey: +[1-9]", details)
            report.key = "hidden" if guarded else "readable"
        elif "x" in rights and name.startswith("/"):
            files.setdefault(name, mapped_file(proc, mapping))

    for name, path in files.items():
        state = state_of(Path(name).name, try_to_read(path))
        report.modules.append(Dependency(name, state))
        if state == "hardened":
            report.files.append(assess(Input(name, path, True), demands, None))
    if any("pinned" in file.abis for file in report.files):
        report.key = "registers"

    stock = [each.name for each in report.modules if each.state == "stock"]
    hardened = any(file.path == report.program for file in report.files)
    faults = (
        (not hardened, "its program was not built with CCFI"),
        (report.files and report.key == "none", "it has no key, as under mode=off"),
        (demands.strict and report.key == "readable", "its key can be read"),
        (demands.strict and stock, f"it has stock modules: {', '.join(stock)}"),
        (any(file.problems for file in report.files), "a module has problems"),
    )
    report.problems = [problem for fault, problem in faults if fault]
    return report
