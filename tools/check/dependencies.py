"""Finds the libraries that a file needs, and runs none of its code to do so."""
# SPDX-License-Identifier: GPL-3.0-or-later

import functools
import os
import re
from dataclasses import dataclass
from pathlib import Path

from common import Failure, run_tool
from elf import Elf, read_file

# As in libccfi/modules/modules.c.
BASE_SYSTEM = re.compile(
    r"(?:ld-linux-x86-64|lib(?:c|m|mvec|dl|pthread|rt|util|anl|resolv|gcc_s|atomic"
    r"|stdc\+\+|nss_\w+))\.so\b"
)


@dataclass(frozen=True)
class Dependency:
    name: str
    state: str  # hardened, stock, base, runtime or missing.


def state_of(name: str, elf: Elf | None) -> str:
    if name.startswith("libccfi.so"):
        return "runtime" if elf else "missing"
    if elf and elf.notes.protections:
        return "hardened"
    return "base" if BASE_SYSTEM.match(name) else "stock" if elf else "missing"


@functools.cache
def system_libraries() -> dict[str, str]:
    entries = (
        re.match(r"\t(\S+) \(.*x86-64.*\) => (.*)", line)
        for line in reversed(run_tool("/sbin/ldconfig", "-p"))
    )
    return {entry[1]: entry[2] for entry in entries if entry}


@functools.cache
def try_to_read(path: Path) -> Elf | None:
    try:
        return read_file(path) if path.is_file() else None
    except (Failure, OSError):
        return None


class Resolver:
    """Libraries that are being checked come before the system's own."""

    def __init__(self, checked: dict[str, Path]) -> None:
        self.checked = checked

    def locate(self, name: str, user: Path, elf: Elf) -> Path | None:
        origin = str(user.resolve().parent)
        directories = [
            re.sub(r"\$ORIGIN|\$\{ORIGIN\}", lambda _: origin, directory)
            for directory in elf.search_path
        ] + os.environ.get("LD_LIBRARY_PATH", "").split(":")
        candidates = [
            name if "/" in name else self.checked.get(name),
            *(Path(directory, name) for directory in directories if directory),
            system_libraries().get(name),
            Path("/usr/lib/x86_64-linux-gnu", name),
            Path("/usr/lib", name),
        ]
        paths = (Path(candidate) for candidate in candidates if candidate)
        return next((path for path in paths if try_to_read(path)), None)

    def closure(self, path: Path, elf: Elf) -> list[Dependency]:
        found: dict[str, Dependency] = {}
        users = [(path, elf)]
        for user, user_elf in users:
            for name in user_elf.needed:
                if name not in found:
                    place = self.locate(name, user, user_elf)
                    library = try_to_read(place) if place else None
                    found[name] = Dependency(name, state_of(Path(name).name, library))
                    if place and library:
                        users.append((place, library))
        return list(found.values())
