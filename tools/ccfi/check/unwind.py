"""Where a module's functions lie, by the index of its unwind entries.  See
libccfi/modules/unwind.c."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import struct
from array import array

from ccfi.check.image import PT_GNU_EH_FRAME, Image

USUAL_FORMAT, HEAD_SIZE = b"\x01\x1b\x03\x3b", 12
FUNCTION_FIELD, SIZE_FIELD = 8, 12


class Unwound:
    def __init__(self, image: Image) -> None:
        self.starts, self.sizes, self.entries = array("q"), array("I"), array("q")
        index = image.segment(PT_GNU_EH_FRAME)
        if not index or index.size < HEAD_SIZE:
            return
        form, frames, count = struct.unpack("<4siI", image.read(index.start, HEAD_SIZE))
        # objcopy can remove the entries and leave their index.
        present = image.segment_at(index.start + 4 + frames)
        if form != USUAL_FORMAT or not count or not present:
            return
        rows = array("i", image.read(index.start + HEAD_SIZE, 8 * count))
        self.starts.extend(index.start + each for each in rows[::2])
        self.entries.extend(index.start + each for each in rows[1::2])
        first = min(self.entries) + SIZE_FIELD
        data = image.read(first, max(self.entries) + SIZE_FIELD + 4 - first)
        size_at, shift = struct.Struct("<I").unpack_from, SIZE_FIELD - first
        self.sizes.extend(size_at(data, each + shift)[0] for each in self.entries)

    def row_at(self, address: int) -> int | None:
        row = bisect.bisect_right(self.starts, address) - 1
        inside = row >= 0 and address < self.starts[row] + max(self.sizes[row], 1)
        return row if inside else None

    def function(self, row: int) -> range:
        return range(self.starts[row], self.starts[row] + self.sizes[row])

    def start_of(self, address: int) -> int | None:
        row = self.row_at(address)
        return None if row is None else self.starts[row]
