"""The instructions of a file, as objdump gives them.

Capstone 5 decodes neither AVX-IFMA, which libcrypto has, nor Key Locker, which
key_uses.py must find."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ccfi.commands import lines_of

MEMBER = re.compile(r"(.*): +file format (\S+)")
SECTION = "Disassembly of section "
# Linkers pad a branch through the GOT that they have made direct.
RELAXED = ("addr32 call ", "rex call ", "rex jmp ")
WARNING = "[Ww]arning: "
FOREIGN_MEMBER = "file format not recognized|can't disassemble for architecture"


class Instruction(NamedTuple):
    section: str
    symbol: str  # The nearest label above.
    address: int
    text: str
    comment: str  # For an operand relative to rip: its address and name.
    relocation: str  # In an object: its offset, type and symbol.


def disassemble(
    path: Path, archive: bool, only: range | None = None
) -> Iterator[tuple[str, list[Instruction]]]:
    """Yield the name and code of each member for x86-64, or of the file itself."""
    command = ("objdump", "-drw", "--no-show-raw-insn", str(path.absolute()))
    bounds = (
        (f"--start-address={only.start}", f"--stop-address={only.stop}") if only else ()
    )
    harmless = f"{WARNING}|{FOREIGN_MEMBER}" if archive else WARNING
    member: str | None = None
    section = symbol = ""
    code: list[Instruction] = []
    for line in lines_of(*command, *bounds, harmless=harmless):
        address, tab, rest = line.partition(":\t")
        if tab and address[:1] in " 123456789abcdef":
            rest, _, relocation = rest.partition("\t")
            text, _, comment = rest.partition("# ")
            text = sys.intern(" ".join(text.split()))
            if text.startswith(RELAXED):
                text = text.partition(" ")[2]
            code.append(
                Instruction(
                    section, symbol, int(address, 16), text, comment, relocation
                )
            )
        elif line.endswith(">:"):
            symbol = line.partition("<")[2].removesuffix(">:")
        elif line.startswith(SECTION):
            section = line[len(SECTION) : -1]
        elif heading := MEMBER.fullmatch(line):
            if member is not None:
                yield member, code
            member, code = heading[1] if archive else "", []
            if heading[2] != "elf64-x86-64":
                member = None
    if member is not None:
        yield member, code
