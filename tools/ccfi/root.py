"""The root directory of a system, within which its links are followed."""
# SPDX-License-Identifier: GPL-3.0-or-later

import errno
import os
import stat
from dataclasses import dataclass
from pathlib import Path

from ccfi.failure import Failure

MOST_LINKS = 40  # As in Linux.
LARGEST_TEXT_MIB = 256


@dataclass(frozen=True)
class Root:
    """A name is a path as that system sees it, and a file one of this machine's."""

    directory: Path  # With no links in it.

    @property
    def foreign(self) -> bool:
        return self.directory != Path("/")

    def file_at(self, name: str | Path) -> Path:
        """Follow NAME as after chroot, so that neither a link nor .. leads out."""
        if not self.foreign:
            return Path(name)
        top, links = str(self.directory), 0
        reached, pending = top, str(name).split("/")[::-1]
        while pending:
            step = pending.pop()
            if step == "..":
                reached = top if reached == top else os.path.dirname(reached)
            elif step in ("", "."):
                continue
            elif not os.path.islink(file := f"{reached}/{step}"):
                reached = file
            elif (links := links + 1) > MOST_LINKS:
                raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(name))
            else:
                target = os.readlink(file)
                pending += target.split("/")[::-1]
                reached = top if target.startswith("/") else reached
        return Path(reached)

    def entry_at(self, name: str | Path) -> Path:
        """Likewise, but a link at the end is not followed."""
        parent, last = os.path.split(name)
        return self.file_at(name) if last == ".." else self.file_at(parent) / last

    def name_of(self, file: Path) -> Path:
        return Path("/", file.relative_to(self.directory))

    def absolute(self, name: Path) -> Path:
        return Path("/", name) if self.foreign else name.absolute()

    def real_name(self, name: str | Path) -> str:
        if self.foreign:
            return str(self.name_of(self.file_at(name)))
        return os.path.realpath(name)

    def names_in(self, directory: str | Path) -> list[str]:
        """There are none in a directory that does not exist."""
        file = self.file_at(directory)
        return sorted(os.listdir(file)) if file.is_dir() else []

    def text_at(self, name: str | Path) -> str | None:
        """Return None if there is no such file.  A pipe would keep us waiting."""
        file = self.file_at(name)
        try:
            status = file.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not stat.S_ISREG(status.st_mode):
            raise Failure(f"{name} is not a regular file")
        if status.st_size > LARGEST_TEXT_MIB << 20:
            raise Failure(f"too large: {name} is over {LARGEST_TEXT_MIB} MiB")
        return file.read_bytes().decode("utf-8-sig", "surrogateescape")


THIS_SYSTEM = Root(Path("/"))
