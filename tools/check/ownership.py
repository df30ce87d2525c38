"""Tells a module's own code from that of the base system, which the link adds around
it.  Where the evidence is in doubt, code counts as the module's own."""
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
    """The markers of boundary.S enclose the user's part of their section."""

    def __init__(self, path: Path, elf: Elf, code: list[Instruction]) -> None:
        self.entries = sorted(
            (entry for group in unwind_entries(path) for entry in group),
            key=lambda each: (each.start, each.stop),
        )
        notes = elf.notes
        self.own, self.section = notes.own_code, range(0)
        name = next((x.section for x in code if x.address == notes.boundary), None)
        if notes.boundary is not None and name is not None:
            addresses = [each.address for each in code if each.section == name]
            self.section = range(min(addresses), max(addresses) + 1)
            self.own = self.own or [range(notes.boundary)]
        # Only the base system of abi=pinned is hardened.
        ours = notes.functions | notes.exempt_functions
        self.listed = set() if "pinned" in notes.abis else ours
        self.base = {x for x in self.entries if not self.own_p(x.start)}

    def own_p(self, address: int) -> bool:
        return (
            address not in self.section
            or address in self.listed
            or any(address in span for span in self.own)
        )
