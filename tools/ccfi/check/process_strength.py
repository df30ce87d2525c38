"""The strength of a running process, with the modules that it has mapped."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from pathlib import Path

from ccfi.check.code_survey import Branches
from ccfi.check.loader import system_preloads
from ccfi.check.mappings import Mapping
from ccfi.check.modules import Module
from ccfi.check.space import Loaded, Space, library_module
from ccfi.check.strength import Strength, measure
from ccfi.check.vault_openers import OVERLAP, in_mapping
from ccfi.failure import Failure
from ccfi.root import THIS_SYSTEM


def in_load_order(modules: list[Loaded], program: str, preloads: str) -> list[Loaded]:
    """What neither the program nor a preload needs has come by dlopen."""
    by_name = {name: each for each in modules for name in each.names}
    order = [each for each in modules if each.name == program]
    wanted = re.split("[ :]", preloads) + system_preloads(THIS_SYSTEM)
    for user in order:
        for name in (*wanted, *user.module.elf.needed, user.module.elf.interpreter):
            library = by_name.get(os.path.basename(name))
            if library and library not in order:
                order.append(library)
        wanted = []
    late = [each for each in modules if each not in order]
    for each in late:
        each.late = True
    return order + late


def add_openers(
    strength: Strength, proc: Path, mappings: list[Mapping], modules: dict[str, Module]
) -> None:
    # The kernel only emulates the vsyscall page.
    code = [
        each
        for each in mappings
        if "x" in each.rights and not each.vault and each.name != "[vsyscall]"
    ]
    starts = {each.addresses.start for each in code}
    for each in code:
        reach = OVERLAP if each.addresses.stop in starts else 0
        try:
            found = in_mapping(proc, each, modules.get(each.name), reach)
        except (Failure, OSError):
            found = None
        strength.vault_openers += found or []
        if found is None and each.name not in strength.unread:
            strength.unread.append(each.name or f"{each.addresses.start:#x}")


def strength_of_process(
    proc: Path,
    mappings: list[Mapping],
    files: dict[str, Path | None],
    branches: dict[str, Branches],
    preloads: str,
    pinned: bool,
) -> Strength:
    modules = {
        name: module
        for name, path in files.items()
        if path and (module := library_module(path, pinned))
    }
    loaded = [Loaded(name, module) for name, module in modules.items()]
    loaded = in_load_order(loaded, os.readlink(proc / "exe"), preloads)
    subjects = {each: branches[each.name] for each in loaded if each.name in branches}
    strength = measure(Space(loaded, pinned), subjects)
    strength.unread = [name for name in files if name not in modules]
    add_openers(strength, proc, mappings, modules)
    return strength
