"""Writes copies of FILE to DIRECTORY, each with random bytes in one of its tables."""

import random
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

TABLES = (
    ".gnu.hash .dynsym .gnu.version_r .rela.dyn .eh_frame_hdr .dynamic .ccfi.records"
)

file, directory = map(Path, sys.argv[1:])
random.seed(1)
directory.mkdir()
with file.open("rb") as stream:
    elf = ELFFile(stream)
    for name in TABLES.split():
        section = elf.get_section_by_name(name)
        for copy in range(4):
            data = bytearray(file.read_bytes())
            for at in random.choices(range(section["sh_size"]), k=1 + 2 * copy):
                data[section["sh_offset"] + at] = random.randrange(256)
            (directory / f"{name[1:]}-{copy}").write_bytes(data)
