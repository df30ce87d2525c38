"""Finds the binaries in directories and Debian packages."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import stat
import subprocess
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

from ccfi.check.archives import ARCHIVE_MAGICS
from ccfi.check.elf import ELF_MAGIC, MIB
from ccfi.commands import lines_of
from ccfi.failure import Failure

PACKAGE_MAGIC = b"!<arch>\ndebian-binary"
LARGEST_PACKAGE = 4096 * MIB  # When unpacked.
DEEPEST_PACKAGE = 2


@dataclass(frozen=True)
class Input:
    name: str  # For the user.
    path: Path
    named: bool  # On the command line, and not just found.
    packaged: bool = False


def header_of(path: Path) -> bytes:
    if not stat.S_ISREG(path.stat().st_mode):
        raise Failure("not a regular file")
    with path.open("rb") as file:
        return file.read(len(PACKAGE_MAGIC))


def refuse_large_package(package: str) -> None:
    """Each file's size comes before its contents.  Damage is left to the unpacking."""
    command = ("dpkg-deb", "--fsys-tarfile", package)
    output, quiet = subprocess.PIPE, subprocess.DEVNULL
    with (
        subprocess.Popen(command, stdout=output, stderr=quiet) as tool,
        suppress(tarfile.TarError),
        tarfile.open(fileobj=tool.stdout, mode="r|") as files,
    ):
        size = 0
        for file in files:
            if (size := size + file.size) > LARGEST_PACKAGE:
                limit = LARGEST_PACKAGE // MIB
                raise Failure(f"too large: it unpacks to over {limit} MiB")


class Finder:
    """Unpacks packages under SCRATCH, and notes the libraries that it passes.
    NOTING_ERRORS keeps one bad file from hiding the others."""

    def __init__(
        self,
        scratch: Path,
        excluded: list[str],
        noting_errors: Callable[[str], AbstractContextManager[None]],
    ) -> None:
        self.scratch = scratch
        self.excluded = excluded
        self.noting_errors = noting_errors
        self.libraries: dict[str, list[Path]] = defaultdict(list)
        self.package_roots: list[Path] = []

    def find(self, name: str) -> Iterator[Input]:
        path = Path(name)
        if stat.S_ISDIR(os.stat(name).st_mode):
            yield from self.search(path, os.path.join(name, ""), 0)
        elif header_of(path) == PACKAGE_MAGIC:
            yield from self.unpack(path, name, 1)
        else:
            self.libraries[path.name].append(path)
            yield Input(name, path, named=True)

    def unpack(self, package: Path, name: str, depth: int) -> Iterator[Input]:
        if depth > DEEPEST_PACKAGE:
            raise Failure(f"packages are nested more than {DEEPEST_PACKAGE} deep")
        file = str(package.absolute())
        list(lines_of("dpkg-deb", "--info", file, harmless="warning: "))
        refuse_large_package(file)
        root = Path(tempfile.mkdtemp(dir=self.scratch)).resolve()
        list(lines_of("dpkg-deb", "-x", file, str(root), harmless="time stamp"))
        self.package_roots.append(root)
        yield from self.search(root, f"{name}:/", depth)

    def search(self, root: Path, prefix: str, depth: int) -> Iterator[Input]:
        def note(error: OSError) -> None:
            with self.noting_errors(prefix + os.path.relpath(error.filename, root)):
                raise error

        real_root = root.resolve()
        for path in sorted(
            Path(directory, name)
            for directory, _, names in os.walk(root, onerror=note)
            for name in names
        ):
            within = str(path.relative_to(root))
            if ".so" in path.name and real_root in Path(os.path.realpath(path)).parents:
                self.libraries[path.name].append(path)
            if any(text in f"/{within}" for text in self.excluded):
                continue
            with self.noting_errors(prefix + within):
                header = header_of(path) if stat.S_ISREG(path.lstat().st_mode) else b""
                if header == PACKAGE_MAGIC:
                    yield from self.unpack(path, prefix + within, depth + 1)
                elif header.startswith((ELF_MAGIC, *ARCHIVE_MAGICS)):
                    yield Input(prefix + within, path, False, packaged=depth > 0)
