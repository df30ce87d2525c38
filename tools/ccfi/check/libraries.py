"""Tells what kind of library a file is, by its contents and never by its name."""
# SPDX-License-Identifier: GPL-3.0-or-later

import functools
import re
from dataclasses import dataclass
from pathlib import Path

from ccfi.check.elf import Elf, NothingToCheck, read_file
from ccfi.check.inputs import header_of
from ccfi.failure import Failure

# The soname, and the first version that the library defines.
BASE_SYSTEM = re.compile(
    r"(?:ld-linux-x86-64|lib(?:c|m|mvec|dl|pthread|rt|util|anl|resolv|nss_\w+))"
    r"\.so\.\d GLIBC_\S+|libgcc_s\.so\.1 GCC_\S+|libatomic\.so\.1 LIBATOMIC_\S+"
    r"|libstdc\+\+\.so\.6 GLIBCXX_\S+"
)
# auditwheel puts a digest into the name of a wheel's copy.
RUNTIME = re.compile(r"libccfi(?:-[\da-f]{8})?\.so\.\d+ CCFI_\d+")

BUILT_WITH_CCFI = {"hardened", "fast", "outdated"}
# What --strict refuses, worst first.
WEAK_STATES = ("outdated", "stock", "unknown", "missing", "fast")
ADVICE = {
    "outdated": "; CCFI 0.1.0 built them, so they need a rebuild",
    "unknown": "; they cannot be read, or have lost their notes",
}


@dataclass(frozen=True)
class Dependency:
    name: str
    state: str  # hardened, base, runtime, or one of WEAK_STATES.


@dataclass(frozen=True)
class Library:
    state: str
    elf: Elf | None = None


def state_of(elf: Elf) -> str:
    dynamic = elf.dynamic
    identity = f"{dynamic.soname} {dynamic.first_version}" if dynamic else ""
    if RUNTIME.fullmatch(identity):
        return "runtime"
    if elf.outdated:
        return "outdated"
    if elf.notes.protections:
        return "fast" if elf.notes.wholly_fast else "hardened"
    if BASE_SYSTEM.fullmatch(identity):
        return "base"
    return "unknown" if elf.lost_notes else "stock"


@functools.cache
def library_at(path: Path) -> Library | None:
    """Return None where ld.so would go on to the next place."""
    try:
        header_of(path)
        elf = read_file(path)
    except (FileNotFoundError, NotADirectoryError, NothingToCheck):
        return None
    except (Failure, OSError):
        return Library("unknown")
    return Library("unknown") if elf.only_debugging else Library(state_of(elf), elf)


def names_in(libraries: list[Dependency], state: str) -> str:
    return ", ".join(each.name for each in libraries if each.state == state)


def library_faults(
    libraries: list[Dependency], strict: bool, allows_fast: bool
) -> list[tuple[str, str]]:
    """Return each state that fails the user of LIBRARIES, with the names."""
    refused = [state for state in WEAK_STATES if not (allows_fast and state == "fast")]
    states = refused if strict else ["outdated"]
    return [(state, names) for state in states if (names := names_in(libraries, state))]
