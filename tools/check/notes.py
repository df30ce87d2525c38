"""What a hardened object says of itself.  See libccfi/include/abi.h."""
# SPDX-License-Identifier: GPL-3.0-or-later

import struct
from dataclasses import dataclass, field

from common import Failure

OWNER = b"CCFI\0"
UNIT, RECORDS, BOUNDARY = 0x43460001, 0x43460002, 0x43460003
ABI_NAMES = {1: "sysv", 2: "pinned"}
PROTECTIONS = {"return": 1, "fptr": 2, "vptr": 4}
CLASSES = ("private", "package", "installed", "loose", "read_only")

FUNCTION_KINDS = (1, 2, 3)
SLOTS_KINDS = (5, 6)
RECORD_SIZES = {1: 12, 2: 12, 3: 12, 4: 8, 5: 28, 6: 28}


def class_of(access: int) -> str:
    index = access >> 20 & 7
    return CLASSES[index] if index < len(CLASSES) else "unknown"


def rounded(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


@dataclass
class Notes:
    abis: set[str] = field(default_factory=set)
    protections: set[str] = field(default_factory=set)
    functions: set[int] = field(default_factory=set)  # Only in a linked file.
    static_slots: int = 0
    boundary: int | None = None

    def read(self, data: bytes, address: int, alignment: int) -> None:
        """Add the notes in DATA, a section that is loaded at ADDRESS."""
        at = 0
        try:
            while at + 12 <= len(data):
                name_size, size, kind = struct.unpack_from("<3I", data, at)
                start = rounded(at + 12 + name_size, alignment)
                if data[at + 12 : at + 12 + name_size] == OWNER:
                    self.read_note(kind, data[start : start + size], address + start)
                at = rounded(start + size, alignment)
        except (struct.error, KeyError) as error:
            raise Failure("its CCFI notes are damaged") from error

    def read_note(self, kind: int, data: bytes, address: int) -> None:
        if kind == UNIT:
            abi, bits = struct.unpack_from("<2I", data)
            self.abis.add(ABI_NAMES.get(abi, "unknown"))
            self.protections |= {
                name for name, bit in PROTECTIONS.items() if bits & bit
            }
        elif kind == BOUNDARY and self.boundary is None:
            self.boundary = address + struct.unpack_from("<i", data)[0]
        elif kind == RECORDS:
            self.read_records(data, address)

    def read_records(self, data: bytes, address: int) -> None:
        at = 0
        while at < len(data):
            kind, target = struct.unpack_from("<Bxxxi", data, at)
            if kind in FUNCTION_KINDS:
                self.functions.add(address + at + 4 + target)
            elif kind in SLOTS_KINDS:
                self.static_slots += struct.unpack_from("<I", data, at + 16)[0]
            at += RECORD_SIZES[kind]
