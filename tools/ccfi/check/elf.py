"""Reads the headers of an ELF file, and refuses one that does not hold together."""
# SPDX-License-Identifier: GPL-3.0-or-later

import io
import mmap
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import elftools.elf.elffile

from ccfi.check.dynamic import Dynamic, read_dynamic
from ccfi.check.notes import DEFAULT_PROTECTIONS, RECORDS_SECTION, Notes
from ccfi.failure import Failure

# pyelftools has no type annotations.
ELFFile: Any = elftools.elf.elffile.ELFFile

MIB = 1 << 20
ELF_MAGIC = b"\x7fELF"
HEADER_SIZE = 64
ELFCLASS64, EM_X86_64 = b"\x02", b"\x3e\x00"
PF_W, SHF_WRITE, SHF_ALLOC, SHF_EXECINSTR = 2, 1, 2, 4
KINDS = {"ET_REL": "object", "ET_EXEC": "program", "ET_DYN": "library"}
TABLES = ("SHT_SYMTAB", "SHT_DYNSYM", "SHT_STRTAB", "SHT_RELA")
LARGEST_TABLE = 256 * MIB

# See libccfi/include/landmarks.h.
LANDMARKS = ".ccfi.landmarks"
# See plugin/list-record.cc.
IGNORELISTS = ".ccfi.ignorelist"
# Each hardened unit's constructor calls one of these.
MODULE_STARTS = (b"__ccfi_sysv_start_module", b"__ccfi_pinned_start_module")


class NothingToCheck(Failure):
    """An error only for a file that the user has named."""


@dataclass
class Elf:
    kind: str
    entry: int
    notes: Notes = field(default_factory=Notes)
    dynamic: Dynamic | None = None
    landmarks: dict[str, int] = field(default_factory=dict)
    ignorelists: list[str] | None = None
    build_id: str = ""
    interpreter: str = ""
    code_size: int = 0
    position: int = 0  # Among all the members of its archive.
    has_sections: bool = False
    has_symbols: bool = False
    has_debugging: bool = False
    has_unwind_entries: bool = False
    has_bytecode: bool = False
    only_bytecode: bool = False
    only_debugging: bool = False
    names_module_start: bool = False
    relro: bool = False
    bind_now: bool = True
    # The addresses of each segment, and its offset in the file.
    read_only: dict[range, int] = field(default_factory=dict)
    loaded: dict[range, int] = field(default_factory=dict)
    code_sections: list[tuple[str, range]] = field(default_factory=list)
    unwind_groups: list[list[range]] | None = None  # Read when first needed.

    @property
    def needed(self) -> list[str]:
        return self.dynamic.needed if self.dynamic else []

    @property
    def outdated(self) -> bool:
        """Whether it is a module of version 0.1.0."""
        return self.notes.outdated or "libccfi.so.1" in self.needed

    @property
    def lost_notes(self) -> bool:
        return not self.notes.abis and (self.names_module_start or bool(self.landmarks))

    @property
    def has_runtime_inside(self) -> bool:
        return self.kind == "program" and bool(self.landmarks)

    def offset_of(self, address: int) -> int | None:
        spans = self.loaded.items()
        return next((at + address - x.start for x, at in spans if address in x), None)


def mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)


def refuse_large_table(size: int) -> None:
    if size > LARGEST_TABLE:
        raise Failure(f"too large: it has a table over {LARGEST_TABLE // MIB} MiB")


class Reader:
    def __init__(self, stream: BinaryIO, size: int) -> None:
        self.stream, self.size = stream, size
        self.file = file = ELFFile(stream)
        if file["e_type"] == "ET_CORE":
            raise NothingToCheck("neither a program, a library nor an object")
        if file["e_type"] not in KINDS:
            raise Failure("damaged: its type is unknown")
        self.elf = Elf(KINDS[file["e_type"]], file["e_entry"])
        self.require(file["e_shoff"], 64 * file["e_shnum"])
        self.require(file["e_phoff"], 56 * file["e_phnum"])
        self.sections = list(file.iter_sections())
        self.segments = [file.get_segment(i) for i in range(file.num_segments())]

    def require(self, offset: int, size: int) -> None:
        if size and offset + size > self.size:
            raise Failure("truncated")

    def contents(self, offset: int, size: int) -> bytes:
        self.require(offset, size)
        refuse_large_table(size)
        self.stream.seek(offset)
        return self.stream.read(size)

    def contents_at(self, address: int, size: int) -> bytes:
        offset = self.elf.offset_of(address)
        if offset is None:
            raise Failure(f"damaged: no segment holds the address {address:#x}")
        return self.contents(offset, size)

    def read(self) -> Elf:
        elf = self.elf
        elf.has_sections = len(self.sections) > 1
        fixed = [
            section["sh_type"] == "SHT_NOBITS"
            for section in self.sections
            if section["sh_flags"] & (SHF_ALLOC | SHF_WRITE) == SHF_ALLOC
            and section["sh_type"] != "SHT_NOTE"
        ]
        elf.only_debugging = bool(fixed) and all(fixed)
        if not elf.only_debugging:
            self.read_segments()
        for section in self.sections:
            self.read_section(section)
        if elf.has_sections and not elf.only_debugging and elf.kind != "object":
            self.compare_with_segments()
        if elf.has_runtime_inside:
            # The runtime's own units have protect=return.
            elf.notes.protections = elf.notes.pointer_units or elf.notes.protections
            elf.notes.lacking = DEFAULT_PROTECTIONS.keys() - elf.notes.protections
        return elf

    def read_segments(self) -> None:
        elf = self.elf
        # The dynamic section refers to what is loaded.
        for segment in sorted(self.segments, key=lambda x: x["p_type"] != "PT_LOAD"):
            kind, start = segment["p_type"], segment["p_vaddr"]
            offset, size = segment["p_offset"], segment["p_filesz"]
            if kind == "PT_LOAD":
                self.require(offset, size)
                elf.loaded[range(start, start + size)] = offset
            elif kind == "PT_INTERP":
                path = self.contents(offset, size).partition(b"\0")[0]
                elf.interpreter = path.decode(errors="surrogateescape")
            elif kind == "PT_DYNAMIC":
                elf.dynamic = read_dynamic(start, size, self.contents_at)
                elf.kind = "program" if elf.dynamic.pie else elf.kind
                elf.bind_now = elf.dynamic.bind_now
                elf.names_module_start |= elf.dynamic.names_any(MODULE_STARTS)
            elif kind == "PT_NOTE" and not elf.has_sections:
                alignment = max(segment["p_align"], 4)
                elf.notes.read(self.contents(offset, size), alignment)
            elf.relro |= kind == "PT_GNU_RELRO"
            if kind == "PT_GNU_RELRO" or (
                kind == "PT_LOAD" and not segment["p_flags"] & PF_W
            ):
                elf.read_only[range(start, start + segment["p_memsz"])] = offset

    def read_section(self, section: Any) -> None:
        elf, kind = self.elf, section["sh_type"]
        if kind in ("SHT_NOBITS", "SHT_NULL"):
            if section["sh_flags"] & SHF_EXECINSTR and not elf.only_debugging:
                raise Failure(f"damaged: its code in {section.name} is missing")
            return
        extent = section["sh_offset"], section["sh_size"]
        self.require(*extent)
        if kind in TABLES or section.name == ".eh_frame":
            refuse_large_table(section["sh_size"])
        if section["sh_flags"] & SHF_EXECINSTR:
            elf.code_size += section["sh_size"]
            span = range(section["sh_addr"], section["sh_addr"] + section["sh_size"])
            elf.code_sections.append((section.name, span))
        elif section.name == ".text" and section["sh_size"]:
            raise Failure("damaged: .text is not marked as code")
        elif kind == "SHT_NOTE":
            alignment = max(section["sh_addralign"], 4)
            elf.notes.read(self.contents(*extent), alignment)
            if section.name == ".note.gnu.build-id":
                elf.build_id = next(section.iter_notes())["n_desc"]
        elif kind == "SHT_SYMTAB":
            elf.has_symbols = True
        elif kind == "SHT_STRTAB" and elf.kind == "object":
            names = self.contents(*extent)
            elf.names_module_start |= any(x + b"\0" in names for x in MODULE_STARTS)
            elf.only_bytecode |= b"__gnu_lto_slim\0" in names
        elif section.name == RECORDS_SECTION:
            elf.notes.read_records(self.contents(*extent), section["sh_addr"])
        elif section.name == f".rela{RECORDS_SECTION}" and elf.notes.fast_fields:
            self.find_fast_functions(section)
        elif section.name == LANDMARKS and elf.kind != "object":
            self.read_landmarks(self.contents(*extent), section["sh_addr"])
        elif section.name == IGNORELISTS:
            texts = self.contents(*extent).decode(errors="replace").split("\0")
            elf.ignorelists = [*(elf.ignorelists or ()), *filter(None, texts)]
        elf.has_debugging |= section.name == ".debug_info"
        elf.has_unwind_entries |= section.name == ".eh_frame"
        elf.has_bytecode |= section.name.startswith(".gnu.lto_")

    def find_fast_functions(self, relocations: Any) -> None:
        """In an object, the RELOCATIONS of a section of records come just after it."""
        file, notes = relocations.elffile, self.elf.notes
        symbols = file.get_section(relocations["sh_link"])
        for each in relocations.iter_relocations():
            if each["r_offset"] in notes.fast_fields:
                symbol = symbols.get_symbol(each["r_info_sym"])
                if isinstance(index := symbol["st_shndx"], int):
                    address = symbol["st_value"] + each["r_addend"]
                    notes.fast_functions.add((file.get_section(index).name, address))

    def read_landmarks(self, data: bytes, address: int) -> None:
        at = 0
        while at < len(data):
            end = data.index(b"\0", at + 4)
            distance = struct.unpack_from("<i", data, at)[0]
            self.elf.landmarks[data[at + 4 : end].decode()] = address + at + distance
            at = end + 4 - end % 4

    def compare_with_segments(self) -> None:
        """objdump goes by the sections, but the segments are what runs."""
        elf, code = self.elf, []
        for section in self.sections:
            start, size = section["sh_addr"], section["sh_size"]
            if section["sh_flags"] & SHF_EXECINSTR and size:
                code.append(range(start, start + size))
                if elf.offset_of(start) != section["sh_offset"]:
                    raise Failure(f"damaged: no segment loads {section.name}")
            elif section.name == ".got.plt" and elf.relro and not elf.dynamic:
                # A static program has no flag for it, but binds its ifuncs here.
                elf.bind_now = any(start + size - 1 in x for x in elf.read_only)
        if elf.kind == "program" and not any(elf.entry in span for span in code):
            raise Failure("damaged: its entry point is in no section of code")


def read_elf(stream: BinaryIO) -> Elf:
    header = stream.read(HEADER_SIZE)
    if not header.startswith(ELF_MAGIC):
        raise Failure(
            "neither an ELF file, an archive, a package, a tar file nor a wheel"
        )
    if len(header) >= 20:
        if header[4] not in (1, 2) or header[5] not in (1, 2):
            raise Failure("damaged: its class or byte order is unknown")
        if (header[4:5], header[18:20]) != (ELFCLASS64, EM_X86_64):
            raise NothingToCheck("not for x86-64")
    size = stream.seek(0, io.SEEK_END)
    if size < HEADER_SIZE:
        raise Failure("truncated")
    try:
        return Reader(stream, size).read()
    except Failure:
        raise
    except Exception as error:  # pyelftools lets every kind through.
        raise Failure(f"damaged: {error}") from error


def read_file(path: Path) -> Elf:
    with path.open("rb") as stream:
        return read_elf(stream)
