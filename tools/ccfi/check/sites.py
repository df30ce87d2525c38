"""Finds the source lines of reports, but only in the build that wrote them."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.debug_files import DebugFiles
from ccfi.check.elf import Elf, mapped, read_file
from ccfi.check.inlined import inlined_name
from ccfi.check.logs import Report
from ccfi.check.split_dwarf import split_file_of
from ccfi.check.units import Unit, units_at
from ccfi.commands import lines_of
from ccfi.failure import Failure, cause_of
from ccfi.root import Root

OTHER_BUILD = "that file is not the build that wrote the log"

# Opcode E8, or FF /2 with each length that its operand can have.
ENDS_IN_CALL = re.compile(
    rb"(?s)(?:\xe8.{4}|\xff(?:[\x10-\x13\x16\x17\xd0-\xd7]|[\x14\x50-\x57]."
    rb"|\x54..|[\x15\x90-\x97].{4}|[\x14\x94].{5}))\Z"
)
LONGEST_CALL = 7


@dataclass(frozen=True)
class Frame:
    function: str
    place: str


@dataclass
class Site:
    """The innermost inlined function comes first."""

    frames: list[Frame] = field(default_factory=list)
    why_none: str = "that file is not here"
    doubtful: bool = False
    caveat: str = ""


def demangled(symbols: Iterable[str]) -> dict[str, str]:
    mangled = sorted({symbol for symbol in symbols if symbol.startswith("_Z")})
    return dict(zip(mangled, lines_of("c++filt", given=mangled))) if mangled else {}


def frames_from(lines: Iterator[str]) -> dict[int, list[Frame]]:
    frames: dict[int, list[Frame]] = defaultdict(list)
    address = 0
    for line in lines:
        if re.fullmatch("0x[0-9a-f]+", line):
            address = int(line, 16)
            continue
        place = re.sub(r" \(discriminator \d+\)$", "", next(lines, "??"))
        if not place.startswith(("??", ":")) and not place.endswith(":?"):
            frames[address].append(Frame(line, place))
    return frames


def split_frames_at(
    path: Path, file: Path, addresses: set[int]
) -> dict[int, list[Frame]]:
    """addr2line does not read split DWARF."""
    command = ("llvm-symbolizer", "--output-style=GNU", "--addresses", "--no-demangle")
    sources = (f"--obj={path.absolute()}", f"--dwp={file.absolute()}")
    return frames_from(
        lines_of(*command, *sources, given=map(hex, addresses), harmless=".")
    )


def frames_at(path: Path, offsets: set[str]) -> dict[int, list[Frame]]:
    command = ("addr2line", "-a", "-f", "-i", f"--exe={path.absolute()}")
    frames = frames_from(lines_of(*command, given=offsets, harmless="."))
    for address, (inner, *outer) in frames.items():
        if outer and took_outer_name_p(inner.function, outer[-1].function):
            name = inlined_name(path, address) or inner.function
            frames[address][0] = Frame(name, inner.place)
    return frames


def took_outer_name_p(inner: str, outer: str) -> bool:
    """Whether INNER may be the symbol of OUTER, which may be a plain name."""
    symbol = inner.partition(".")[0]
    return symbol == outer or (symbol.startswith("_Z") and not outer.startswith("_Z"))


def same_function_p(reported: str, symbol: str, full_name: str) -> bool:
    """A report has a symbol, or GCC's short name: that of the class, and its own."""
    if reported in ("", symbol.partition(".")[0]):
        return True
    owner, _, name = reported.rpartition("::")
    if re.fullmatch(r"(?!__lambda)\w+", owner) and symbol.startswith("_Z"):
        if not re.search(rf"\b{owner}\b", full_name):
            return False
    spellings = {"__ct": owner, "__dt": f"~{owner}", "__conv_op": "operator"}
    name = next((new for old, new in spellings.items() if name.startswith(old)), name)
    return bool(re.search(rf"(?:^|[\s:*&]){re.escape(name)}(?:$|[ .(<[])", full_name))


def ends_call_p(path: Path, elf: Elf, address: int) -> bool:
    offset = elf.offset_of(address)
    if offset is None:
        return False
    with mapped(path) as contents:
        code = contents[offset + 1 - LONGEST_CALL : offset + 1]
    return bool(ENDS_IN_CALL.search(code))


def judged(
    path: Path, elf: Elf, reports: list[Report], frames: dict[int, list[Frame]]
) -> dict[Report, Site]:
    full_names = demangled(each[-1].function for each in frames.values())
    # Only the reports of 0.1.0 leave out a build ID that their module has.
    newer = bool(elf.build_id and elf.notes.abis and not elf.outdated)
    sites = {}
    for report in reports:
        address = int(report.offset, 16)
        found = frames.get(address, [])
        sites[report] = site = Site(found, "build it with -g for the line")
        if report.build_id or not found:
            continue
        # The place must at least be a call in the function that is named.
        symbol = found[-1].function
        site.doubtful = newer or not report.function
        if (
            (newer and (len(found) > 1 or not report.function))
            or not ends_call_p(path, elf, address)
            or not same_function_p(
                report.function, symbol, full_names.get(symbol, symbol)
            )
        ):
            sites[report] = Site([], OTHER_BUILD)
    return sites


class Locator:
    def __init__(self, logs: list[str], root: Root, debug_files: DebugFiles) -> None:
        self.logs, self.root, self.debug_files = logs, root, debug_files

    def candidates(self, module: str, build_id: str) -> Iterator[Path]:
        """A relative path is tried from here, and from where the logs are.  The
        debugging file of an older build may still be installed."""
        near = [] if self.root.foreign else [Path(x).parent / module for x in self.logs]
        with suppress(OSError, ValueError):
            near.insert(0, self.root.file_at(module))
        yield from filter(os.path.isfile, dict.fromkeys(near))
        yield from self.debug_files.with_build_id(build_id)

    def add_split_frames(
        self, path: Path, module: str, frames: dict[int, list[Frame]], places: set[int]
    ) -> dict[int, str]:
        """Return a caveat for each of PLACES whose inlined calls stay unknown."""
        by_unit: dict[Unit, set[int]] = defaultdict(set)
        with path.open("rb") as stream:
            for address, unit in units_at(stream, places).items():
                if unit.split_file:
                    by_unit[unit].add(address)
        caveats = {}
        for unit, addresses in by_unit.items():
            try:
                file = split_file_of(unit, path, module, self.root, self.debug_files)
                frames.update(split_frames_at(path, file, addresses))
            except Failure as failure:
                caveat = f"It may be in an inlined function: {failure}."
                caveats.update(dict.fromkeys(addresses, caveat))
        return caveats

    def sites_in(self, path: Path, reports: list[Report]) -> dict[Report, Site]:
        """All REPORTS name one module, with one build ID."""
        try:
            elf = read_file(path)
        except (Failure, OSError) as error:
            why = f"that file cannot be read: {cause_of(error)}"
            return dict.fromkeys(reports, Site([], why))
        if reports[0].build_id not in ("", elf.build_id):
            return dict.fromkeys(reports, Site([], OTHER_BUILD))

        # A report of 0.1.0 has no build ID, but its module may have one.
        source = self.debug_files.of(elf) or path
        places = {int(report.offset, 16) for report in reports}
        frames = frames_at(source, set(map(hex, places)))
        caveats = self.add_split_frames(source, reports[0].module, frames, places)
        sites = judged(path, elf, reports, frames)
        for report, site in sites.items():
            site.caveat = caveats.get(int(report.offset, 16), "")
        return sites

    def locate(self, reports: Iterable[Report]) -> dict[Report, Site]:
        by_build: dict[tuple[str, str], list[Report]] = defaultdict(list)
        for report in reports:
            by_build[report.module, report.build_id].append(report)

        sites: dict[Report, Site] = {}
        for (module, build_id), unplaced in by_build.items():
            for path in self.candidates(module, build_id) if module else ():
                for report, site in self.sites_in(path, unplaced).items():
                    if site.frames or report not in sites:
                        sites[report] = site
                if not (unplaced := [x for x in unplaced if not sites[x].frames]):
                    break
        return sites
