"""Finds the files in which -gsplit-dwarf leaves most of the debugging information."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ccfi.check.debug_files import SYSTEM_FOLDER, DebugFiles
from ccfi.check.elf import ELFFile
from ccfi.check.units import Unit
from ccfi.failure import Failure
from ccfi.root import Root


def holds_p(path: Path, unit: Unit) -> bool:
    """A unit's hash tells its build.  A .dwp file has an index of them."""
    if not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as stream:
            file, wanted = ELFFile(stream), unit.split_id.to_bytes(8, "little")
            index = file.get_section_by_name(".debug_cu_index")
            units = (x for x in file.iter_sections() if x.name == ".debug_info.dwo")
            return any(wanted in each.data() for each in ([index] if index else units))
    except Exception:  # pyelftools lets every kind through.
        return False


def split_file_of(
    unit: Unit, file: Path, module: str, root: Root, debug_files: DebugFiles
) -> Path:
    """Return the .dwp or .dwo file that has UNIT, of the FILE for MODULE."""
    packages = [f"{os.path.basename(module)}.dwp", f"{file.name}.dwp"]
    names = [*packages, os.path.basename(unit.split_file)]

    def candidates() -> Iterator[Path]:
        in_root = [
            f"{module}.dwp",
            f"{SYSTEM_FOLDER}/{module}.dwp",
            os.path.join(unit.directory, unit.split_file),
            os.path.join(os.path.dirname(module), unit.split_file),
            os.path.join(os.path.dirname(module), names[-1]),
        ]
        for name in in_root:
            with suppress(OSError):
                yield root.file_at(name)
        if not root.foreign:
            yield from (file.with_name(name) for name in names)
        for name in names:
            yield from debug_files.by_name.get(name, ())

    if found := next((path for path in candidates() if holds_p(path, unit)), None):
        return found
    raise Failure(f"no {names[-1]} of this build is here; see --debug-dir")
