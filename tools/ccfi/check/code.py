"""A run of instructions.  Few of them bear on any answer, so they are kept as
objdump's lines, searched in bulk, and taken apart only on demand."""
# SPDX-License-Identifier: GPL-3.0-or-later

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, overload

# Linkers pad a branch through the GOT that they have made direct.
RELAXED = ("addr32 call ", "rex call ", "rex jmp ")
LINES_AT_ONCE = 1024


class Instruction(NamedTuple):
    section: str
    symbol: str  # The nearest label above.
    address: int
    text: str
    comment: str  # For an operand relative to rip: its address and name.
    relocation: str  # In an object: its offset, type and symbol.

    def line(self) -> str:
        return f"{self.text} # {self.comment}\t{self.relocation}"


def instruction_from(section: str, symbol: str, address: int, line: str) -> Instruction:
    line, _, relocation = line.partition("\t")
    text, _, comment = line.partition("# ")
    text = " ".join(text.split())
    if text.startswith(RELAXED):
        text = text.partition(" ")[2]
    return Instruction(section, symbol, address, text, comment, relocation)


def runs_of(column: Iterable[object]) -> Iterator[slice]:
    """Yield where each run of equal items lies."""
    start = 0
    for _, run in itertools.groupby(column):
        stop = start + len(list(run))
        yield slice(start, stop)
        start = stop


@dataclass(slots=True)
class Code(Sequence[Instruction]):
    """Each list has an item for each instruction."""

    sections: list[str] = field(default_factory=list)
    symbols: list[str] = field(default_factory=list)
    addresses: list[int] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, instructions: Sequence[Instruction]) -> "Code":
        return cls(
            [each.section for each in instructions],
            [each.symbol for each in instructions],
            [each.address for each in instructions],
            [each.line() for each in instructions],
        )

    def columns(self) -> tuple[list[str], list[str], list[int], list[str]]:
        return self.sections, self.symbols, self.addresses, self.lines

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Instruction]:
        return map(instruction_from, *self.columns())

    @overload
    def __getitem__(self, at: int) -> Instruction: ...
    @overload
    def __getitem__(self, at: slice) -> "Code": ...
    def __getitem__(self, at: int | slice) -> "Instruction | Code":
        if isinstance(at, slice):
            return Code(
                self.sections[at], self.symbols[at], self.addresses[at], self.lines[at]
            )
        return instruction_from(
            self.sections[at], self.symbols[at], self.addresses[at], self.lines[at]
        )

    def __setitem__(self, at: slice, new: "Code") -> None:
        self.sections[at], self.symbols[at], self.addresses[at], self.lines[at] = (
            new.columns()
        )

    def extend(self, more: "Code") -> None:
        self[len(self) :] = more

    def search(self, *patterns: re.Pattern[str]) -> dict[int, re.Match[str]]:
        """Return a match in each line that has one, by the line's index.  A newline
        comes before each line, and its spaces are as objdump left them.  A pattern
        is fast if it begins with fixed text."""
        found = {}
        for first in range(0, len(self.lines), LINES_AT_ONCE):
            text = "\n" + "\n".join(self.lines[first : first + LINES_AT_ONCE])
            for pattern in patterns:
                index, counted = first - 1, 0
                for match in pattern.finditer(text):
                    reached = match.start() + 1
                    index += text.count("\n", counted, reached)
                    found[index], counted = match, reached
        return found

    def picked(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, Instruction]]:
        """Yield the instructions in whose lines PATTERN is, with their indices."""
        return ((index, self[index]) for index in self.search(pattern))
