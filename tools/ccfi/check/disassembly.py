"""The instructions of a file, as objdump gives them.

Capstone 5 decodes neither AVX-IFMA, which libcrypto has, nor Key Locker, which
key_uses.py must find."""
# SPDX-License-Identifier: GPL-3.0-or-later

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ccfi.check.code import Code
from ccfi.commands import MANY_LINES, lines_of

MEMBER = re.compile(r"(.*): +file format (\S+)")
SECTION = "Disassembly of section "
ADDRESS = re.compile(r"\n *+([0-9a-f]++):\t")
WARNING = "[Ww]arning: "
FOREIGN_MEMBER = "file format not recognized|can't disassemble for architecture"


def passages(blocks: Iterable[str]) -> Iterator[tuple[list[int], list[str], list[str]]]:
    """Yield the addresses and lines of a run of instructions, and the lines of
    other kinds that follow it."""
    for block in blocks:
        cells = ADDRESS.split(f"\n{block}\n")
        addresses = list(map(int, cells[1::2], itertools.repeat(16)))
        lines = cells[2::2]
        yield [], [], cells[0].split("\n")
        start = 0
        # The newline that was added ends the last run.
        for stop in [at for at, line in enumerate(lines, 1) if "\n" in line]:
            lines[stop - 1], *others = lines[stop - 1].split("\n")
            yield addresses[start:stop], lines[start:stop], others
            start = stop


def disassemble(
    path: Path, archive: bool, only: range | None = None
) -> Iterator[tuple[str, Code]]:
    """Yield the name and code of each member for x86-64, or of the file itself."""
    command = ("objdump", "-drw", "--no-show-raw-insn", str(path.absolute()))
    bounds = (
        (f"--start-address={only.start}", f"--stop-address={only.stop}") if only else ()
    )
    harmless = f"{WARNING}|{FOREIGN_MEMBER}" if archive else WARNING
    member: str | None = None
    section = symbol = ""
    code = Code()
    blocks = lines_of(*command, *bounds, harmless=harmless, at_least=MANY_LINES)
    for addresses, lines, others in passages(blocks):
        code.sections += [section] * len(lines)
        code.symbols += [symbol] * len(lines)
        code.addresses += addresses
        code.lines += lines
        for line in filter(None, others):
            if line.endswith(">:"):
                symbol = line.partition("<")[2].removesuffix(">:")
            elif line.startswith(SECTION):
                section = line[len(SECTION) : -1]
            elif heading := MEMBER.fullmatch(line):
                if member is not None:
                    yield member, code
                member, code = heading[1] if archive else "", Code()
                if heading[2] != "elf64-x86-64":
                    member = None
    if member is not None:
        yield member, code
