"""The instructions of a file, as objdump gives them."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from common import run_tool

MEMBER = re.compile(r"(.*): +file format (\S+)")
GOT_ENTRY = re.compile(r"0*(\w+) R_X86_64_GLOB_DAT +(\S+)")
SECTION = "Disassembly of section "


class Instruction(NamedTuple):
    section: str
    symbol: str  # The nearest label above.
    address: int
    text: str
    comment: str  # For an operand relative to rip: its address and name.
    relocation: str  # In an object: its offset, type and symbol.


def got_entries(path: Path) -> dict[str, str]:
    """objdump names these only in a file that still has its symbols."""
    entries = map(GOT_ENTRY.match, run_tool("objdump", "-R", str(path.absolute())))
    return {entry[1]: f"{entry[1]} <{entry[2]}>" for entry in entries if entry}


def disassemble(path: Path, archive: bool) -> Iterator[tuple[str, list[Instruction]]]:
    """Yield the name and code of each member for x86-64, or of the file itself."""
    command = ("objdump", "-drw", "--no-show-raw-insn", str(path.absolute()))
    names = {} if archive else got_entries(path)
    member: str | None = None
    section = symbol = ""
    code: list[Instruction] = []
    # An archive may have members that objdump does not know.
    for line in run_tool(*command, must_succeed=not archive):
        address, tab, rest = line.partition(":\t")
        if tab and address[:1] in " 123456789abcdef":
            rest, _, relocation = rest.partition("\t")
            text, _, comment = rest.partition("# ")
            text = " ".join(text.split())
            comment = names.get(comment.partition(" ")[0], comment)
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
