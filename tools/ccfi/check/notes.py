"""What a hardened object says of itself.  See libccfi/include/abi.h."""
# SPDX-License-Identifier: GPL-3.0-or-later

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from ccfi.failure import Failure

OWNER = b"CCFI\0"
UNIT, INTERFACE_VERSION = 0x43460001, 2
ABI_NAMES = {1: "sysv", 2: "pinned"}
DEFAULT_PROTECTIONS = {"return": 1, "fptr": 2, "vptr": 4}
PROTECTIONS = DEFAULT_PROTECTIONS | {"ops": 8}
CLASSES = ("private", "package", "installed", "loose", "read_only")

RECORDS_SECTION, BLOCK_MAGIC = ".ccfi.records", 0xCCF1B10C
FUNCTION_KINDS, EXEMPT_FUNCTION = (1, 2, 3), 4
CONSTRUCTOR, OWN_CODE_BEGINS, OWN_CODE_ENDS = 5, 6, 7
SLOTS_KINDS = (9, 10)
SIGNS, SIGNS_ON_DEMAND = 14, 15
FAST, LABEL, TYPE_MASK = 0x200, 0x5CCE0000, 0x1FFFF


def class_of(access: int) -> str:
    index = access >> 20 & 7
    return CLASSES[index] if index < len(CLASSES) else "unknown"


def rounded(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def each_record(data: bytes, address: int) -> Iterator[tuple[bytes, int]]:
    """Yield those of the blocks in DATA, which is at ADDRESS, with their own."""
    at = 0
    while at < len(data):
        magic, size = struct.unpack_from("<2I", data, at)
        end, at = at + size - 4, at + 8
        while at < min(end, len(data)) and (length := data[at] >> 4):
            yield data[at : at + 4 * length], address + at
            at += 4 * length
        if (magic, at, size) != (BLOCK_MAGIC, end, *struct.unpack_from("<I", data, at)):
            raise Failure("its CCFI records are damaged")
        at += 4


@dataclass
class Notes:
    abis: set[str] = field(default_factory=set)
    protections: set[str] = field(default_factory=set)
    pointer_units: set[str] = field(default_factory=set)  # Their protections.
    lacking: set[str] = field(default_factory=set)  # The protections, in any unit.
    outdated: bool = False
    units: int = 0
    static_slots: int = 0
    signing: set[int] = field(default_factory=set)  # The kinds of those records.
    # By section and address.  In a linked file the section is empty.
    fast_functions: set[tuple[str, int]] = field(default_factory=set)
    # Where the latest section of records names those.
    fast_fields: set[int] = field(default_factory=set)
    # Only in a linked file.
    records: range = range(0)
    functions: set[int] = field(default_factory=set)
    exempt_functions: set[int] = field(default_factory=set)
    constructors: list[range] = field(default_factory=list)  # The plugin's own.
    # Those of boundary.S, in link order: the kind, the pair and the address.
    markers: list[tuple[int, int, int]] = field(default_factory=list)

    @property
    def wholly_fast(self) -> bool:
        return self.signing == {SIGNS_ON_DEMAND}

    def read(self, data: bytes, alignment: int) -> None:
        """Add the notes in DATA.  pyelftools' iter_notes always pads to 4 bytes, and
        so can lose ours after a note that is padded to 8."""
        at = 0
        try:
            while at + 12 <= len(data):
                name_size, size, kind = struct.unpack_from("<3I", data, at)
                # mold puts notes of both alignments in one segment.
                ours = data[at + 12 : at + 12 + name_size] == OWNER
                padding = 4 if ours or at % alignment else alignment
                start = rounded(at + 12 + name_size, padding)
                if ours and kind == UNIT:
                    self.read_unit(data[start : start + size])
                at = rounded(start + size, padding)
        except struct.error as error:
            raise Failure("its CCFI notes are damaged") from error

    def read_unit(self, data: bytes) -> None:
        abi, bits = struct.unpack_from("<2I", data)
        version = int.from_bytes(data[8:12], "little")
        if version > INTERFACE_VERSION:
            raise Failure("it was built with a later CCFI than this ccfi-check")
        self.outdated |= version < INTERFACE_VERSION
        self.units += 1
        self.abis.add(ABI_NAMES.get(abi, "unknown"))
        protections = {name for name, bit in PROTECTIONS.items() if bits & bit}
        self.protections |= protections
        if protections:  # Not the note of a pinned link.
            self.lacking |= DEFAULT_PROTECTIONS.keys() - protections
        if protections != {"return"}:
            self.pointer_units |= protections

    def read_records(self, data: bytes, address: int) -> None:
        """Add the blocks in DATA, a section that is loaded at ADDRESS."""
        self.records = range(address, address + len(data))
        self.fast_fields = set()
        try:
            for record, place in each_record(data, address):
                self.read_record(record, place)
        except struct.error as error:
            raise Failure("its CCFI records are damaged") from error

    def read_record(self, data: bytes, address: int) -> None:
        word, distance = struct.unpack_from("<Ii", data)
        kind, target = word & 0xF, address + 4 + distance
        if kind in FUNCTION_KINDS:
            self.functions.add(target)
            if word & FAST:
                self.fast_functions.add(("", target))
                self.fast_fields.add(address + 4)
        elif kind in (SIGNS, SIGNS_ON_DEMAND):
            self.signing.add(kind)
        elif kind == EXEMPT_FUNCTION:
            self.exempt_functions.add(target)
        elif kind == CONSTRUCTOR:
            size = struct.unpack_from("<I", data, 12)[0]
            self.constructors.append(range(target, target + size))
        elif kind in (OWN_CODE_BEGINS, OWN_CODE_ENDS):
            self.markers.append((kind, word >> 12, target))
        elif kind in SLOTS_KINDS:
            self.static_slots += struct.unpack_from("<I", data, 16)[0]
