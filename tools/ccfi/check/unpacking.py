"""Unpacks packages, bundles and layers into a scratch directory, and nowhere else."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import shutil
import stat
import subprocess
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ccfi.check.bundles import Entry, Kind, read_bundle
from ccfi.check.elf import MIB
from ccfi.commands import lines_of
from ccfi.failure import Failure, cause_of
from ccfi.root import Root

MOST_ENTRIES = 1_000_000
DEEPEST_ENTRY = 200  # Python walks and removes a tree by recursion.
WHITEOUT, OPAQUE = ".wh.", ".wh..wh..opq"
# What bears on the verdict.  Nothing that we write can be run.
KEPT_MODES = stat.S_ISUID | stat.S_ISGID | stat.S_IWGRP | stat.S_IWOTH | stat.S_IROTH


class Allowance:
    """What one file may unpack to, with all that is packed inside it."""

    def __init__(self, mebibytes: int) -> None:
        self.mebibytes, self.size, self.entries = mebibytes, 0, 0

    def spend(self, size: int) -> None:
        """On one entry, before it is written."""
        self.size += size
        self.entries += 1
        if self.size > self.mebibytes * MIB:
            raise Failure(
                f"too large: it unpacks to over {self.mebibytes} MiB;"
                " --max-unpacked raises the limit"
            )
        if self.entries > MOST_ENTRIES:
            raise Failure(f"too large: it has over {MOST_ENTRIES} entries")


def new_root(scratch: Path) -> Root:
    return Root(Path(tempfile.mkdtemp(dir=scratch)).resolve())


def measure_package(package: str, allowance: Allowance) -> None:
    """Each file's size comes before its contents.  Damage is left to the unpacking."""
    command = ("dpkg-deb", "--fsys-tarfile", package)
    output, quiet = subprocess.PIPE, subprocess.DEVNULL
    with (
        subprocess.Popen(command, stdout=output, stderr=quiet) as tool,
        suppress(tarfile.TarError),
        tarfile.open(fileobj=tool.stdout, mode="r|") as files,
    ):
        for file in files:
            allowance.spend(file.size)


def unpack_package(package: Path, root: Root, allowance: Allowance) -> None:
    file = str(package.absolute())
    list(lines_of("dpkg-deb", "--info", file, harmless="warning: "))
    measure_package(file, allowance)
    list(lines_of("dpkg-deb", "-x", file, str(root.directory), harmless="time stamp"))


def directory_p(file: Path) -> bool:
    return not file.is_symlink() and file.is_dir()


def remove(file: Path) -> None:
    if directory_p(file):
        shutil.rmtree(file)
    else:
        file.unlink(missing_ok=True)


class Unpacker:
    """Writes one bundle over what ROOT has.  Its links are followed as if ROOT were
    the root.  A LAYER of an image may also remove the files of lower ones."""

    def __init__(self, root: Root, allowance: Allowance, layer: bool) -> None:
        self.root, self.allowance, self.layer = root, allowance, layer
        self.written = {root.directory}
        self.cleared: set[Path] = set()

    def make_parents(self, file: Path) -> None:
        if len(file.parts) - len(self.root.directory.parts) > DEEPEST_ENTRY:
            raise Failure(f"too large: a path is over {DEEPEST_ENTRY} directories deep")
        if not file.parent.is_dir():
            self.allowance.spend(0)
            self.make_parents(file.parent)
            file.parent.mkdir()

    def note_written(self, file: Path) -> None:
        while file not in self.written:
            self.written.add(file)
            file = file.parent

    def remove_lower(self, file: Path) -> None:
        if file not in self.written:
            remove(file)
        elif directory_p(file) and file not in self.cleared:
            self.cleared.add(file)
            for each in list(file.iterdir()):
                self.remove_lower(each)

    def white_out(self, marker: Path) -> None:
        hidden = marker.name.removeprefix(WHITEOUT)
        if hidden in ("", ".", ".."):
            raise Failure(f"damaged: {marker.name} hides no file")
        self.note_written(marker.parent)
        opaque = marker.name == OPAQUE
        self.remove_lower(marker.parent if opaque else marker.parent / hidden)

    def write(self, entry: Entry, file: Path) -> None:
        if entry.kind == Kind.DIRECTORY and directory_p(file):
            return
        source = (
            self.root.entry_at(entry.target) if entry.kind == Kind.HARD_LINK else None
        )
        if source == file:  # tar was given the file twice.
            return
        remove(file)
        if source:
            self.allowance.spend(source.lstat().st_size)  # It is checked again.
            os.link(source, file, follow_symlinks=False)
        elif entry.kind == Kind.DIRECTORY:
            file.mkdir()
        elif entry.kind == Kind.SYMBOLIC_LINK:
            file.symlink_to(entry.target)
        elif entry.contents:
            with file.open("xb") as copy:
                while block := entry.contents.read(MIB):
                    copy.write(block)
            file.chmod(entry.mode & KEPT_MODES | 0o600)

    def take(self, entry: Entry) -> None:
        self.allowance.spend(entry.size)
        name = PurePosixPath("/", entry.name)
        if ".." in name.parts:
            raise Failure(f"an entry's name leads upwards: {entry.name}")
        if not name.name:
            return
        try:
            file = self.root.entry_at(str(name))
            self.make_parents(file)
            if self.layer and name.name.startswith(WHITEOUT):
                self.white_out(file)
            else:
                self.write(entry, file)
                self.note_written(file)
        except OSError as error:
            raise Failure(f"cannot unpack {entry.name}: {cause_of(error)}") from error


def unpack_bundle(
    bundle: Path, root: Root, allowance: Allowance, layer: bool = False
) -> None:
    read_bundle(bundle, Unpacker(root, allowance, layer).take)
