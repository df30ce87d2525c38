"""Reads the entries of a bundle: a tar file, compressed or not, or a zip file such as
a wheel."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import subprocess
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import Path
from typing import IO, Any, NamedTuple

from ccfi.check.elf import MIB
from ccfi.failure import Failure

BUNDLE_NAME = re.compile(r".*\.(?:whl|zip|tar(?:\.(?:gz|bz2|xz|zst))?|t(?:gz|bz2|xz))")
ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")
TAR_MAGIC, TAR_MAGIC_AT = b"ustar", 257
LARGEST_HEADER = MIB  # With its long names and attributes.
LONGEST_TAIL = 64 * MIB  # Of zeros.
LONGEST_LINK = 4096
DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


class Kind(Enum):
    FILE = auto()
    DIRECTORY = auto()
    SYMBOLIC_LINK = auto()
    HARD_LINK = auto()
    SPECIAL = auto()


class Entry(NamedTuple):
    name: str
    kind: Kind
    mode: int = 0
    size: int = 0
    target: str = ""
    contents: IO[bytes] | None = None  # Good until the next entry is read.


@contextmanager
def zstd_output(file: IO[bytes]) -> Iterator[IO[bytes] | None]:
    pipe = subprocess.PIPE
    try:
        tool = subprocess.Popen(("zstd", "-dcq"), stdin=file, stdout=pipe, stderr=pipe)
    except FileNotFoundError as error:
        raise Failure("zstd is missing; install zstd") from error
    with tool:
        yield tool.stdout
        if message := tool.communicate()[1].decode(errors="replace").strip():
            raise Failure(f"damaged: {message}")


DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
OPENERS = DECOMPRESSORS | {b"\x28\xb5\x2f\xfd": zstd_output}


def start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(tarfile.BLOCKSIZE)


def bundle_p(path: Path) -> bool:
    start = start_of(path)
    packed = start.startswith((*ZIP_MAGICS, *OPENERS))
    return packed or start.startswith(TAR_MAGIC, TAR_MAGIC_AT)


class Tape:
    """tarfile reads a header of any size into memory, and takes a damaged one for
    the end.  So it gets a ration of bytes, and we keep the last that it has read."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.position, self.limit = stream, 0, LARGEST_HEADER
        self.last = b""

    def tell(self) -> int:
        return self.position

    def seekable(self) -> bool:
        return False

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.limit - self.position:
            raise Failure(f"too large: a header is over {LARGEST_HEADER // MIB} MiB")
        self.last = self.stream.read(size)
        self.position += len(self.last)
        return self.last

    def seek(self, position: int) -> None:
        if position < self.position:
            raise Failure("damaged: an entry lies before its header")
        while position > self.position:
            if not self.read(min(position - self.position, MIB)):
                raise Failure("truncated")

    def finish(self) -> None:
        if self.last != bytes(tarfile.BLOCKSIZE):
            raise Failure("truncated, or an entry's header is damaged")
        if (tail := self.stream.read(LONGEST_TAIL + 1)) != bytes(len(tail)):
            raise Failure("has more after the end of its entries")
        if len(tail) > LONGEST_TAIL:
            raise Failure(
                f"too large: it ends in over {LONGEST_TAIL // MIB} MiB of zeros"
            )


def tar_entry(files: tarfile.TarFile, each: tarfile.TarInfo) -> Entry:
    if each.issym() or each.islnk():
        kind = Kind.SYMBOLIC_LINK if each.issym() else Kind.HARD_LINK
        return Entry(each.name, kind, target=each.linkname)
    if each.isdir() or each.isdev():
        return Entry(each.name, Kind.DIRECTORY if each.isdir() else Kind.SPECIAL)
    contents = files.extractfile(each)
    return Entry(each.name, Kind.FILE, each.mode, each.size, "", contents)


def tar_entries(stream: IO[bytes]) -> Iterator[Entry]:
    tape: Any = Tape(stream)
    try:
        files: Any = tarfile.TarFile(fileobj=tape)
    except tarfile.ReadError as error:
        raise Failure(f"holds no tar file, or a damaged one: {error}") from error
    while each := files.next():
        files.members.clear()
        if each.size < 0:
            raise Failure(f"damaged: {each.name} has a negative size")
        entry = tar_entry(files, each)
        tape.limit = tape.position + entry.size + LARGEST_HEADER
        yield entry
        tape.limit = tape.position + LARGEST_HEADER
    tape.finish()


def zip_entries(path: Path) -> Iterator[Entry]:
    with zipfile.ZipFile(path) as files:
        for each in files.infolist():
            name, mode = each.filename, each.external_attr >> 16
            if each.is_dir():
                yield Entry(name, Kind.DIRECTORY)
                continue
            try:
                contents = files.open(each)
            except RuntimeError as error:  # A password, or an unknown method.
                raise Failure(f"{name} is encrypted, or packed strangely") from error
            with contents:
                if stat.S_ISLNK(mode) and each.file_size < LONGEST_LINK:
                    target = os.fsdecode(contents.read(LONGEST_LINK))
                    yield Entry(name, Kind.SYMBOLIC_LINK, target=target)
                else:
                    yield Entry(name, Kind.FILE, mode, each.file_size, "", contents)


def read_bundle(path: Path, take: Callable[[Entry], None]) -> None:
    start = start_of(path)
    plain = start.startswith(TAR_MAGIC, TAR_MAGIC_AT)
    openers = (x for magic, x in OPENERS.items() if start.startswith(magic))
    opener: Any = io.BufferedReader if plain else [*openers, io.BufferedReader][0]
    try:
        with path.open("rb", buffering=0) as file, opener(file) as stream:
            zipped = start.startswith(ZIP_MAGICS) and not plain
            for entry in zip_entries(path) if zipped else tar_entries(stream):
                take(entry)
    except DAMAGE as error:
        raise Failure(f"damaged: {error}") from error
