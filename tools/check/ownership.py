"""Tells a module's own code from that of the base system, which the link adds after
boundary.o.  Where the evidence is in doubt, code counts as the module's own."""
# SPDX-License-Identifier: GPL-3.0-or-later

import functools
import re
from collections import defaultdict
from pathlib import Path

from common import run_tool
from disassembly import Instruction
from elf import Elf

UNWIND_ENTRY = re.compile(r" FDE cie=(\w+) pc=(\w+)\.\.(\w+)")


@functools.lru_cache(maxsize=1)
def unwind_entries(path: Path) -> list[list[range]]:
    """Return those of each CIE.  gold and lld keep link order only among these."""
    groups: dict[str, list[range]] = defaultdict(list)
    section = ""
    for line in run_tool("readelf", "-wNf", str(path.absolute())):
        if line.startswith("Contents of the "):
            section = line
        elif ".eh_frame" in section and (entry := UNWIND_ENTRY.search(line)):
            if span := range(int(entry[2], 16), int(entry[3], 16)):
                groups[entry[1]].append(span)
    return list(groups.values())


class Ownership:
    """Addresses follow link order too, but bfd and gold put cold and start-up code
    before all the rest.  So it takes both to place a function."""

    def __init__(self, path: Path, elf: Elf, code: list[Instruction]) -> None:
        groups = unwind_entries(path)
        self.entries = sorted(
            (entry for group in groups for entry in group),
            key=lambda each: (each.start, each.stop),
        )
        self.base: set[range] = set()
        self.after_boundary = range(0)
        boundary = elf.notes.boundary
        marked = next((x for x in groups if any(y.start == boundary for y in x)), None)
        section = next((x.section for x in code if x.address == boundary), None)
        if boundary is None or marked is None or section is None:
            return

        end = max(each.address for each in code if each.section == section)
        later = range(boundary, end + 1)
        index = [each.start for each in marked].index(boundary)
        self.base.update(marked[index:])
        # The link may have sorted the sections, by name or by a profile.
        if not any(each.start in later for each in marked[:index]):
            self.after_boundary = later
            for group in groups:
                first = (i for i, each in enumerate(group) if each.start in later)
                self.base.update(group[next(first, len(group)) :])
        # Only the base system of abi=pinned is hardened.
        if "pinned" not in elf.notes.abis:
            self.base = {x for x in self.base if x.start not in elf.notes.functions}

    def own_gap_p(self, address: int, before: range | None) -> bool:
        """Whether the code at ADDRESS is the module's.  It has no unwind entry, and
        BEFORE is the nearest."""
        return not (
            before in self.base
            and before is not None
            and before.start in self.after_boundary[1:]
            and address in self.after_boundary
        )
