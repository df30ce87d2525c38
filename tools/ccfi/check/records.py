"""What the records of a linked file tell the runtime.  See libccfi/include/abi.h."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import struct
from collections import defaultdict
from typing import NamedTuple

from ccfi.check.graph import LISTS, USERS
from ccfi.check.image import Image
from ccfi.check.notes import FAST, each_record

SECRETS, LOCAL, PUBLIC, CALLABLE, EXEMPT, CONSTRUCTOR = 0, 1, 2, 3, 4, 5
ADDRESS_TAKEN, EDGES, NODE_NAME = 8, 11, 12
VIA_GOT, ARRAY, INLINED_ARRAY, DETAIL_SHIFT = 0x100, 0x400, 0x800, 12


class Piece(NamedTuple):
    """A function, its cold part, a module's constructor or a marker."""

    start: int
    size: int
    kind: int
    type: int
    name: int  # Its address.
    fast: bool = False
    has_array: bool = False  # Among its locals.
    has_inlined_array: bool = False

    @property
    def hardened(self) -> bool:
        return LOCAL <= self.kind <= CALLABLE


class Records:
    def __init__(self, image: Image, section: range) -> None:
        self.section = section
        self.signs_pointers = False
        self.pieces: list[Piece] = []
        # The functions whose addresses are taken, and the GOT entries of more.
        self.taken: set[int] = set()
        self.taken_slots: set[int] = set()
        self.arrivals: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self.lists: dict[int, set[int]] = defaultdict(set)
        self.names: dict[int, tuple[int, bytes]] = {}  # With the node's kind.
        # Stands for USERS, which means others in each module.  No node is as wide.
        self.users = id(self) << 32
        self.unfinished_name = b""
        data = image.read(section.start, len(section))
        for record, address in each_record(data, section.start):
            self.add(record, address)
        self.pieces.sort()
        self.starts = [piece.start for piece in self.pieces]

    def add(self, data: bytes, address: int) -> None:
        word, distance = struct.unpack_from("<Ii", data)
        kind, detail, target = word & 0xF, word >> DETAIL_SHIFT, address + 4 + distance
        if kind == SECRETS:
            return
        self.signs_pointers |= kind < CONSTRUCTOR or ADDRESS_TAKEN <= kind < EDGES
        if kind < ADDRESS_TAKEN:
            name, size = struct.unpack_from("<iI", data, 8)
            traits = (bool(word & flag) for flag in (FAST, ARRAY, INLINED_ARRAY))
            piece = Piece(target, size, kind, detail, address + 8 + name, *traits)
            self.pieces.append(piece)
        if kind in (CALLABLE, ADDRESS_TAKEN):
            (self.taken_slots if word & VIA_GOT else self.taken).add(target)
        elif kind == EDGES:
            _, start, *ends = struct.unpack(f"<{len(data) // 4}I", data)
            if detail & LISTS:
                self.lists[start].update(ends)
            for end in ends if detail & ~LISTS else ():
                self.arrivals[self.users if end == USERS else end].append(
                    (start, detail)
                )
        elif kind == NODE_NAME:
            text, ended, _ = (self.unfinished_name + data[8:]).partition(b"\0")
            self.unfinished_name = b"" if ended else text
            self.names[int.from_bytes(data[4:8], "little")] = detail, text

    def listed(self, place: int) -> set[int]:
        return self.lists.get(place, set())

    def piece_at(self, address: int) -> Piece | None:
        index = bisect.bisect_right(self.starts, address)
        piece = self.pieces[index - 1] if index else None
        return piece if piece and address < piece.start + max(piece.size, 1) else None
