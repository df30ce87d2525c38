"""The strength of a linked file, beside the libraries that it would load."""
# SPDX-License-Identifier: GPL-3.0-or-later

from pathlib import Path

from ccfi.check.code_survey import Branches
from ccfi.check.elf import Elf
from ccfi.check.inputs import Input
from ccfi.check.modules import module_from
from ccfi.check.space import Loaded, Space, library_module
from ccfi.check.strength import Strength, measure
from ccfi.check.vault_openers import in_file
from ccfi.failure import Failure


def strength_of_file(
    subject: Input, elf: Elf, branches: Branches, libraries: dict[str, Path | None]
) -> Strength:
    pinned = "pinned" in elf.notes.abis
    main = Loaded(subject.path.name, module_from(subject.path, elf, False, pinned))
    modules, unread = [main], []
    for name, path in libraries.items():
        if module := library_module(path, pinned) if path else None:
            modules.append(Loaded(name, module))
        else:
            unread.append(name)
    strength = measure(Space(modules, pinned), {main: branches})
    strength.vault_openers, strength.unread = in_file(main), unread
    for each in modules[1:]:
        try:
            strength.vault_openers += in_file(each)
        except (Failure, OSError):
            unread.append(each.name)
    return strength
