"""The segments of a linked file, read on demand.  It keeps no file open, since a run
may meet thousands of libraries."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ccfi.check.elf import refuse_large_table
from ccfi.failure import Failure

PT_LOAD, PT_DYNAMIC, PT_GNU_EH_FRAME, PT_GNU_RELRO = 1, 2, 0x6474E550, 0x6474E552
PF_X, PF_W = 1, 2
ET_EXEC = 2


class Segment(NamedTuple):
    kind: int
    flags: int
    offset: int
    start: int
    size: int  # In the file.
    extent: int  # In memory.

    def holds(self, address: int) -> bool:
        return 0 <= address - self.start < self.size


@contextmanager
def reading_tables() -> Iterator[None]:
    try:
        yield
    except (struct.error, LookupError, ValueError, OverflowError) as error:
        raise Failure("damaged: its tables do not hold together") from error


class Image:
    """It begins at the offset BASE in PATH."""

    def __init__(self, path: Path, base: int = 0) -> None:
        self.path, self.base = path, base
        self.header = self.contents(0, 64)
        kind, self.entry, at, count = struct.unpack_from("<16xH6xQQ16xH", self.header)
        self.position_dependent: bool = kind == ET_EXEC
        rows = struct.iter_unpack("<IIQQ8xQQ8x", self.contents(at, 56 * count))
        self.segments = [Segment(*row) for row in rows]
        self.loaded = [each for each in self.segments if each.kind == PT_LOAD]
        self.code = [each for each in self.loaded if each.flags & PF_X]

    def contents(self, offset: int, size: int) -> bytes:
        refuse_large_table(size)
        with self.path.open("rb", buffering=0) as file:
            data = os.pread(file.fileno(), size, self.base + offset)
        if len(data) < size:
            raise Failure("truncated")
        return data

    def segment(self, kind: int) -> Segment | None:
        return next((each for each in self.segments if each.kind == kind), None)

    def segment_at(self, address: int) -> Segment | None:
        return next((each for each in self.loaded if each.holds(address)), None)

    def rights_at(self, address: int) -> int:
        holders = (x for x in self.loaded if 0 <= address - x.start < x.extent)
        return next((each.flags for each in holders), 0)

    def code_p(self, address: int) -> bool:
        return any(each.holds(address) for each in self.code)

    def read(self, address: int, size: int) -> bytes:
        return self.read_up_to(address, size, size) if size else b""

    def read_up_to(self, address: int, size: int, least: int = 0) -> bytes:
        """Stop at the end of the segment."""
        segment = self.segment_at(address)
        if not segment or (room := segment.start + segment.size - address) < least:
            raise Failure(f"damaged: no segment holds its table at {address:#x}")
        return self.contents(segment.offset + address - segment.start, min(size, room))


class Memory:
    """For many small reads.  It keeps each segment that it has read from."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self.kept: dict[Segment, bytes] = {}

    def whole(self, segment: Segment) -> bytes:
        if segment not in self.kept:
            self.kept[segment] = self.image.contents(segment.offset, segment.size)
        return self.kept[segment]

    def read(self, address: int, size: int) -> bytes:
        """Leave out what is not in the segment of ADDRESS."""
        if not (segment := self.image.segment_at(address)):
            return b""
        at = address - segment.start
        return self.whole(segment)[at : at + size]

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 8), "little")

    def offset(self, address: int) -> int:
        return int.from_bytes(self.read(address, 4), "little", signed=True)

    def string(self, address: int) -> bytes:
        size = 256
        while b"\0" not in (text := self.read(address, size)) and len(text) == size:
            size *= 16
        return text.partition(b"\0")[0]
