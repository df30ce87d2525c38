"""The memory of a running process, as /proc shows it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MAPPING = re.compile(
    r"(?m)^([0-9a-f]+)-([0-9a-f]+) (\S{4}) (\S+) \S+ (\d+) *(.*)\n((?:[A-Z].*\n)*)"
)


@dataclass(frozen=True)
class Mapping:
    addresses: range
    rights: str
    offset: int
    inode: int
    name: str
    details: str

    def has_flag(self, flag: str) -> bool:
        return bool(re.search(rf"(?m)^VmFlags:.* {flag}\b", self.details))

    @property
    def anonymous(self) -> bool:
        """Shared memory has a name.  Under PR_SET_MDWE the vault is such."""
        return not self.name.startswith("/") or self.name == "/dev/zero (deleted)"

    @property
    def vault(self) -> bool:
        return self.rights.startswith("--x") and self.has_flag("dd")

    @property
    def has_protection_key(self) -> bool:
        return bool(re.search(r"(?m)^ProtectionKey: +[1-9]", self.details))


def parse_mappings(data: bytes) -> list[Mapping]:
    return [
        Mapping(range(int(a, 16), int(b, 16)), rights, int(at, 16), int(inode), *rest)
        for a, b, rights, at, inode, *rest in MAPPING.findall(os.fsdecode(data))
    ]


def read_mappings(proc: Path, details: bool = True) -> list[Mapping]:
    """For the DETAILS, the kernel walks all the page tables."""
    return parse_mappings((proc / ("smaps" if details else "maps")).read_bytes())


def mapped_file(proc: Path, mapping: Mapping) -> Path | None:
    """Only root may follow map_files.  Another file may have the name by now."""
    span = mapping.addresses
    exact = proc / "map_files" / f"{span.start:x}-{span.stop:x}"
    if os.access(exact, os.R_OK):
        return exact
    paths = [proc / f"root{mapping.name}", Path(mapping.name)]
    if os.readlink(proc / "exe") == mapping.name:
        paths.insert(0, proc / "exe")
    for path in paths:
        with suppress(OSError):
            if path.stat().st_ino == mapping.inode:
                return path
    return None


def read_word(proc: Path, address: int) -> int:
    """This takes the right to trace the process, but does not stop it."""
    with (proc / "mem").open("rb", buffering=0) as memory:
        return int.from_bytes(os.pread(memory.fileno(), 4, address), "little")
