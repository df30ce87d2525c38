"""Joins the headers of a file, or of each member of an archive, with its code."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Iterator
from pathlib import Path

from ccfi.check.code import Code
from ccfi.check.dead_ends import DeadEnds
from ccfi.check.disassembly import disassemble
from ccfi.check.elf import Elf
from ccfi.check.functions import functions_of_module, functions_of_object
from ccfi.check.jump_tables import JumpTables
from ccfi.check.realignment import realigned
from ccfi.check.targets import name_targets
from ccfi.failure import Failure


class Member:
    """Outside an archive it has no name."""

    def __init__(self, path: Path, name: str, elf: Elf, code: Code) -> None:
        self.name, self.elf = name, elf
        self.linked = elf.kind != "object"
        if self.linked:
            code = realigned(path, elf, code)
            name_targets(path, elf, code)
            self.functions = list(functions_of_module(path, elf, code))
        else:
            self.functions = list(functions_of_object(code))
        self.code = code
        self.jump_tables = JumpTables(path, elf)
        self.dead_ends = DeadEnds(self.functions if self.linked else [])


def members_of(path: Path, headers: list[Elf], archive: bool) -> Iterator[Member]:
    unread = list(reversed(headers))
    for name, code in disassemble(path, archive):
        if not unread:
            raise Failure("objdump finds members that ar does not")
        elf = unread.pop()
        if elf.code_size and not code:
            raise Failure(f"objdump cannot read the code of {name or 'it'}")
        yield Member(path, name, elf, code)
    if unread:
        raise Failure("objdump cannot read all of it")
