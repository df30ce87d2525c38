"""Tells a module's own code from that of the base system, which the link adds around
it.  Where the evidence is in doubt, code counts as the module's own."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
import sys
from collections import defaultdict
from pathlib import Path

from ccfi.check.elf import Elf
from ccfi.check.notes import OWN_CODE_BEGINS
from ccfi.commands import MANY_LINES, lines_of

HEADING = re.compile(r"\nContents of the (.*)")
UNWIND_ENTRY = re.compile(r" FDE cie=(\w+) pc=(\w+)\.\.(\w+)")


def unwind_entries(path: Path, elf: Elf) -> list[list[range]]:
    """Return those of each CIE.  gold and lld keep link order only among these."""
    if elf.unwind_groups is not None:
        return elf.unwind_groups
    groups: dict[str, list[range]] = defaultdict(list)
    section = ""
    for block in lines_of("readelf", "-wNf", str(path.absolute()), at_least=MANY_LINES):
        parts = [section, *HEADING.split("\n" + block)]
        for section, text in zip(parts[::2], parts[1::2]):
            entries = UNWIND_ENTRY.findall(text) if ".eh_frame" in section else []
            for group, start, stop in entries:
                if span := range(int(start, 16), int(stop, 16)):
                    groups[group].append(span)
    elf.unwind_groups = list(groups.values())
    return elf.unwind_groups


def marked_sections(elf: Elf) -> list[range]:
    markers = {address for _, _, address in elf.notes.markers}
    spans = (span for _, span in elf.code_sections)
    return [span for span in spans if any(marker in span for marker in markers)]


class Markers:
    """What the markers of boundary.S enclose, as in libccfi's origin.c."""

    def __init__(self, markers: list[tuple[int, int, int]]) -> None:
        starts: dict[int, int] = {}
        ends: dict[int, int] = {}
        self.holes: list[range] = []  # The base system's archives among the user's.
        self.boundary: int | None = None  # Where plain .text first ends.
        for kind, pair, address in markers:
            if kind != OWN_CODE_BEGINS:
                ends[pair] = address
                if pair == 0 and self.boundary is None:
                    self.boundary = address
            elif pair in ends:
                self.holes.append(range(ends.pop(pair), address))
            else:
                starts[pair] = address
        self.encloses = bool(starts)  # Then crtbegin.o is outside.
        self.spans = [range(at, ends.get(pair, at)) for pair, at in starts.items()]
        if not starts and self.boundary is not None:
            self.spans = [range(ends.get(0, sys.maxsize))]

    def hole_p(self, address: int) -> bool:
        return any(address in hole for hole in self.holes)

    def enclosed_p(self, address: int) -> bool:
        return any(address in span for span in self.spans) and not self.hole_p(address)

    def within(self, extent: range) -> list[range]:
        """Return the parts of EXTENT that lie between a pair."""
        parts = (
            range(max(extent.start, span.start), min(extent.stop, span.stop))
            for span in self.spans
        )
        return [
            x for x in parts if x and not (self.hole_p(x[0]) and self.hole_p(x[-1]))
        ]


class Ownership:
    """The markers of boundary.S enclose the user's part of their section.  A link
    may sort functions out of it, but leaves their unwind entries in order."""

    def __init__(self, path: Path, elf: Elf) -> None:
        groups = unwind_entries(path, elf)
        self.entries = sorted(
            (entry for group in groups for entry in group),
            key=lambda each: (each.start, each.stop),
        )
        notes = elf.notes
        self.markers = markers = Markers(notes.markers)
        # Only the base system of abi=pinned is hardened.
        ours = notes.functions | notes.exempt_functions
        self.listed = set() if "pinned" in notes.abis else ours
        self.sections = marked_sections(elf)

        self.base = {
            entry
            for entry in self.entries
            if markers.hole_p(entry.start) and entry.start not in self.listed
        }
        for group in groups:
            for entry in reversed(group):
                if entry.start == markers.boundary or markers.enclosed_p(entry.start):
                    break
                if not self.own_p(entry.start):
                    self.base.add(entry)

    def marked_p(self, address: int) -> bool:
        return any(address in span for span in self.sections)

    def own_p(self, address: int) -> bool:
        return (
            not self.marked_p(address)
            or address in self.listed
            or self.markers.enclosed_p(address)
        )
