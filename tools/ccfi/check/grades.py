"""Grades one file for the inventory."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import stat
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from ccfi.check.assess import OUTDATED, Demands, assess
from ccfi.check.census import wholly_built_p
from ccfi.check.elf import ELF_MAGIC, Elf, NothingToCheck, read_file
from ccfi.check.inputs import Input
from ccfi.check.libraries import state_of
from ccfi.check.messages import reason_for
from ccfi.check.notes import PROTECTIONS
from ccfi.check.progress import progress
from ccfi.check.workers import results_of
from ccfi.failure import Failure

ET_EXEC, ET_DYN = 2, 3


@dataclass
class Binary:
    """Its fields are those of the JSON output."""

    path: str
    # Or hardened, partly, base, runtime or unknown.
    state: str = "stock"
    kind: str | None = None
    reasons: list[str] = field(default_factory=list)  # For partly or unknown.
    remarks: list[str] = field(default_factory=list)


@dataclass
class Grade:
    binary: Binary
    elf: Elf | None = None  # Only if it has the runtime inside.
    pinned: bool = False
    has_code: bool = True

    def named(self, path: str) -> Binary:
        return replace(self.binary, path=path)


def runs_p(file: Path) -> bool:
    """Whether it is a program or a library, for whatever machine."""
    if not stat.S_ISREG(file.stat().st_mode):
        return False
    with file.open("rb", buffering=0) as stream:
        header = stream.read(18)
    # One byte of the type is zero, and which depends on the machine.
    return header.startswith(ELF_MAGIC) and sum(header[16:]) in (ET_EXEC, ET_DYN)


def count_functions(grade: Grade, path: Path, demands: Demands) -> None:
    binary = grade.binary
    report = assess(Input(binary.path, path, True), demands, None)[0]
    functions = report.functions
    assert functions
    stock = functions.stock + (functions.assembly if demands.counts_assembly else 0)
    unchecked = functions.total - functions.covered - functions.fast
    unchecked -= functions.stock + functions.assembly
    grade.has_code = functions.total > 0
    if not report.abis:
        binary.state = "stock"
        return
    if stock:
        binary.reasons.append(f"{stock} of {functions.total} functions are stock")
    if unchecked and report.ignorelists != []:
        binary.reasons.append(f"{unchecked} of {functions.total} functions lack checks")
    if functions.assembly:
        binary.remarks.append(f"{functions.assembly} functions are assembly")


def grade_hardened(grade: Grade, path: Path, elf: Elf, demands: Demands) -> None:
    binary, notes = grade.binary, elf.notes
    binary.state = "hardened"
    if elf.ignorelists != [] or not wholly_built_p(path, elf):
        count_functions(grade, path, demands)
    if binary.state == "stock":
        return
    if missing := [name for name in PROTECTIONS if name in notes.lacking]:
        binary.reasons.append(f"some code does not protect {', '.join(missing)}")
    if notes.fast_functions:
        fast = binary.remarks if demands.allows_fast else binary.reasons
        fast.append(f"{len(notes.fast_functions)} functions are fast")
    if not (elf.relro and elf.bind_now):
        binary.reasons.append("it lacks RELRO or BIND_NOW")
    if elf.ignorelists:
        binary.remarks.append("it was built with an ignorelist")
    if binary.reasons:
        binary.state = "partly"


def grade_of(path: Path, demands: Demands) -> Grade:
    try:
        elf = read_file(path)
    except NothingToCheck as reason:
        return Grade(Binary("", remarks=[str(reason)]))
    state = state_of(elf)
    grade = Grade(Binary("", state, elf.kind), pinned="pinned" in elf.notes.abis)
    grade.has_code = not elf.only_debugging and bool(
        elf.code_size or not elf.has_sections
    )
    if not grade.has_code:
        return grade
    if state == "unknown":
        raise Failure("uses CCFI, but its notes were removed")
    if state == "outdated":
        grade.binary = Binary("", "partly", elf.kind, [OUTDATED])
    # With markers and no note, a hardened link got only stock code, or only data.
    elif state in ("hardened", "fast") or (state == "stock" and elf.notes.markers):
        grade_hardened(grade, path, elf, demands)
    if "start" in elf.landmarks:
        grade.elf = Elf(elf.kind, elf.entry, landmarks=elf.landmarks, loaded=elf.loaded)
    return grade


def identity_of(path: Path) -> tuple[int, ...]:
    """A name may be another file's by now, and a file may have many."""
    status = os.stat(path)
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def unknown(reason: str) -> Grade:
    return Grade(Binary("", "unknown", reasons=[reason]))


class Grades:
    """Each file is read once, however many packages and processes have it."""

    def __init__(self, demands: Demands) -> None:
        self.jobs = demands.jobs
        self.demands = replace(demands, jobs=1, verbose=False)
        self.known: dict[tuple[int, ...], Grade] = {}

    def attempt(self, path: Path) -> Grade:
        try:
            return grade_of(path, self.demands)
        except Exception as error:
            return unknown(reason_for(error))

    def read(self, paths: Iterable[tuple[tuple[int, ...], Path]]) -> None:
        """Grade these, which come with their identities."""
        new = {key: path for key, path in paths if key not in self.known}
        with closing(results_of(self.attempt, list(new.values()), self.jobs)) as grades:
            for done, key in enumerate(new, 1):
                progress.activity = f"reading file {done} of {len(new)}"
                self.known[key] = next(grades)


def overall_state(states: set[str]) -> str:
    """The runtime goes with either kind, and is hardened if it is alone."""
    if "unknown" in states:
        return "unknown"
    if states <= {"hardened", "runtime"}:
        return "hardened"
    return "partly" if states & {"hardened", "partly"} else "stock"
