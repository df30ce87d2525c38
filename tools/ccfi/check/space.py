"""The modules that share a process, and how ld.so binds them."""
# SPDX-License-Identifier: GPL-3.0-or-later

import functools
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ccfi.check.elf import Elf
from ccfi.check.image import Image, reading_tables
from ccfi.check.libraries import library_at
from ccfi.check.modules import VDSO, Module, Role, module_from
from ccfi.check.symbols import Import
from ccfi.failure import Failure

# Enough for the libraries of a desktop's program.
KEPT_LIBRARIES = 256


@dataclass(eq=False)
class Loaded:
    name: str
    module: Module
    late: bool = False  # It came by dlopen.

    def __post_init__(self) -> None:
        self.role = self.module.role
        self.names = {self.module.soname, os.path.basename(self.name)} - {""}

    def needs(self, other: "Loaded") -> bool:
        return not self.module.needed.isdisjoint(other.names)


@functools.lru_cache(KEPT_LIBRARIES)
def library_module(path: Path, pinned: bool) -> Module | None:
    library = library_at(path)
    if not library or not library.elf or library.state in ("unknown", "outdated"):
        return None
    if library.elf.notes.abis and not library.elf.has_sections:
        return None
    try:
        return module_from(path, library.elf, library.state == "runtime", pinned)
    except (Failure, OSError):
        return None


@functools.cache
def vdso() -> Module | None:
    """Each process of a kernel has the same, so read our own."""
    try:
        maps = Path("/proc/self/maps").read_bytes()
        if not (mapping := re.search(rb"(?m)^(\w+)-.* \[vdso\]$", maps)):
            return None
        with reading_tables():
            image = Image(Path("/proc/self/mem"), int(mapping[1], 16))
            return Module(image, Elf("library", 0), Role.BASE, False)
    except (Failure, OSError):
        return None


class Space:
    """MODULES are in the order in which ld.so looks for symbols."""

    def __init__(self, modules: list[Loaded], pinned: bool) -> None:
        self.pinned = pinned
        self.searched = modules
        kernel = vdso()
        self.modules = modules + ([Loaded(VDSO, kernel)] if kernel else [])
        self.hardened = self.with_role(Role.HARDENED)
        self.stock = self.with_role(Role.STOCK)
        self.base = self.with_role(Role.BASE)

    def with_role(self, role: Role) -> list[Loaded]:
        return [each for each in self.modules if each.role == role]

    def base_defines_p(self, node: int) -> bool:
        return any(node in each.module.symbols.definitions for each in self.base)

    def bind(self, imports: Iterable[Import]) -> dict[Import, tuple[Loaded, int]]:
        """Return the module and the address of each that is defined."""
        unbound: dict[bytes, list[Import]] = defaultdict(list)
        for each in imports:
            unbound[each.name].append(each)
        bound = {}
        for owner in self.searched:
            for name in unbound.keys() & owner.module.symbols.offered.keys():
                for each in unbound.pop(name):
                    if (address := owner.module.address_of(each)) is None:
                        unbound[name].append(each)
                    else:
                        bound[each] = owner, address
        return bound
