"""Finds the binaries in directories and Debian packages."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from common import Failure, run_tool

ELF_MAGIC = b"\x7fELF"
ARCHIVE_MAGICS = (b"!<arch>\n", b"!<thin>\n")
PACKAGE_MAGIC = b"!<arch>\ndebian-binary"


@dataclass(frozen=True)
class Input:
    name: str  # For the user.
    path: Path
    named: bool  # On the command line, and not just found.


def header_of(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise Failure("not a regular file")
    with path.open("rb") as file:
        return file.read(len(PACKAGE_MAGIC))


def raise_listing_error(error: OSError) -> None:
    raise Failure(f"cannot list {error.filename}: {error.strerror}")


class Finder:
    """Unpacks packages under SCRATCH, and notes the libraries that it passes."""

    def __init__(self, scratch: Path, excluded: list[str]) -> None:
        self.scratch = scratch
        self.excluded = excluded
        self.libraries: dict[str, Path] = {}

    def find(self, name: str) -> Iterator[Input]:
        path = Path(name)
        if path.is_dir():
            yield from self.search(path, os.path.join(name, ""))
        elif header_of(path) == PACKAGE_MAGIC:
            yield from self.unpack(path, name)
        else:
            yield Input(name, path, named=True)

    def unpack(self, package: Path, name: str) -> Iterator[Input]:
        root = tempfile.mkdtemp(dir=self.scratch)
        run_tool("dpkg-deb", "-x", str(package.absolute()), root, must_succeed=True)
        yield from self.search(Path(root), f"{name}:/")

    def search(self, root: Path, prefix: str) -> Iterator[Input]:
        for path in sorted(
            Path(directory, name)
            for directory, _, names in os.walk(root, onerror=raise_listing_error)
            for name in names
        ):
            if not path.is_file() or root.resolve() not in path.resolve().parents:
                continue
            if ".so" in path.name:
                self.libraries.setdefault(path.name, path)
            within = str(path.relative_to(root))
            if path.is_symlink() or any(text in f"/{within}" for text in self.excluded):
                continue
            try:
                header = header_of(path)
            except OSError:
                header = ELF_MAGIC  # So that the check names the cause.
            if header == PACKAGE_MAGIC:
                yield from self.unpack(path, prefix + within)
            elif header.startswith((ELF_MAGIC, *ARCHIVE_MAGICS)):
                yield Input(prefix + within, path, named=False)
