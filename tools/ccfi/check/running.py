"""The inventory of the running processes.  Each is judged by the files that it has
mapped, whatever has their names by now."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.grades import (
    Binary,
    Grade,
    Grades,
    identity_of,
    overall_state,
    runs_p,
    unknown,
)
from ccfi.check.mappings import Mapping, mapped_file, read_mappings
from ccfi.check.modes import running_mode, runtime_in
from ccfi.check.progress import progress
from ccfi.failure import Failure, cause_of

PROC = Path("/proc")
DELETED = " (deleted)"
KERNELS_CODE = ("[vdso]", "[vsyscall]", "[uprobes]")
PF_KTHREAD = 0x200000
HIDING = re.compile(r"(?m)^\S+ /proc proc \S*hidepid=(?:invisible|ptraceable|2|4)")
UNREACHABLE = "its file is gone or out of reach; only root can read what is mapped"


@dataclass
class ProcessEntry:
    """Its fields are those of the JSON output."""

    pid: int
    command: str
    program: str | None = None
    state: str = "unknown"  # Or hardened, partly or stock.
    mode: str | None = None
    locked: bool | None = None
    binaries: list[Binary] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    generated_code: bool = False


def live_thread(pid: int) -> Path | None:
    """Return its directory.  A process may outlive its first thread."""
    for thread in sorted(os.listdir(PROC / f"{pid}/task"), key=lambda x: x != str(pid)):
        fields = (PROC / thread / "stat").read_bytes().rpartition(b")")[2].split()
        if int(fields[6]) & PF_KTHREAD:
            break
        if fields[0] not in b"ZX":
            return PROC / thread
    return None


def grade_mapped(proc: Path, mapping: Mapping, grades: Grades) -> Grade | None:
    """Return None for a file of generated code.  The descriptor keeps the file if
    the process ends meanwhile."""
    if not (file := mapped_file(proc, mapping)):
        return None if mapping.name.startswith("/memfd:") else unknown(UNREACHABLE)
    descriptor = os.open(file, os.O_PATH)
    try:
        held = PROC / os.readlink(PROC / "self") / "fd" / str(descriptor)
        if not runs_p(held):
            return None
        grades.read([(identity := identity_of(held), held)])
        return grades.known[identity]
    finally:
        os.close(descriptor)


def describe(entry: ProcessEntry, proc: Path, grades: Grades) -> None:
    code = [x for x in read_mappings(proc, details=False) if "x" in x.rights]
    entry.program = os.readlink(proc / "exe").removesuffix(DELETED)
    found: dict[tuple[str, int], Grade | None] = {}
    runtimes = set()
    for mapping in (each for each in code if not each.anonymous):
        if (key := (mapping.name, mapping.inode)) not in found:
            found[key] = grade_mapped(proc, mapping, grades)
        grade = found[key]
        if grade and grade.elf and (runtime := runtime_in(grade.elf, mapping)):
            runtimes.add(runtime)

    # The runtime replaces some of its own pages.
    entry.generated_code = any(
        each.anonymous
        and each.name not in KERNELS_CODE
        and not any(each.addresses.start in runtime.module for runtime in runtimes)
        for each in code
    )
    for (name, _), grade in found.items():
        entry.generated_code |= not grade
        if grade and grade.has_code:
            entry.binaries.append(grade.named(name.removesuffix(DELETED)))
            if name.endswith(DELETED):
                entry.replaced.append(entry.binaries[-1].path)
    states = {each.state for each in entry.binaries} - {"base", "runtime"}
    entry.state = overall_state(states or {"stock"})
    if states & {"hardened", "partly"}:
        entry.mode, entry.locked = running_mode(proc, runtimes)


def entry_for(pid: int, grades: Grades, tries: int = 3) -> ProcessEntry | None:
    """Return None for a thread of the kernel, or a process that has ended."""
    entry = ProcessEntry(pid, "")
    try:
        if not (proc := live_thread(pid)):
            return None
        entry.command = os.fsdecode((proc / "comm").read_bytes()).removesuffix("\n")
        describe(entry, proc, grades)
    except OSError as error:
        if not (PROC / str(pid)).exists():
            return None
        entry.state, entry.binaries = "unknown", [unknown(cause_of(error)).named("")]
    # It may have ended, or begun another program, while we read it.
    if "unknown" in (entry.state, entry.mode) and tries > 1:
        return entry_for(pid, grades, tries - 1)
    return entry


def list_processes(grades: Grades) -> list[ProcessEntry]:
    if not (PROC / "self").exists():
        raise Failure("/proc is not mounted, or is another PID namespace's")
    pids = {int(name) for name in os.listdir(PROC) if name.isdigit()}
    entries = []
    for pid in sorted(pids - {int(os.readlink(PROC / "self"))}):
        progress.activity = f"reading process {pid}"
        entries.append(entry_for(pid, grades))
    return list(filter(None, entries))


def some_hidden_p() -> bool:
    mounts = os.fsdecode((PROC / "self/mounts").read_bytes())
    return os.geteuid() != 0 and bool(HIDING.search(mounts))
