"""Copies a source tree, so that no link leads a build back to the user's files."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import shutil
from pathlib import Path

from failure import Failure

# A package may ship a link to these places, or expect its build to follow one.
SYSTEM = re.compile(
    r"/[^/]*$"
    r"|/(?!usr/(?:local/)?src/|run/(?:user|media)/|dev/shm/|var/(?:tmp|home)/)"
    r"(?:s?bin|lib\w*|usr|etc|dev|proc|sys|run|var)/"
)


class Copier:
    """A link stays one if its target is in the copy, or is the system's.
    Any other gives way to a copy of its target."""

    def __init__(self, source: Path, tree: Path) -> None:
        self.source = source
        self.tree = tree
        self.output = tree.parent
        # The real path of each thing that was copied whole, and its copy.
        self.copies = {source: tree}

    def place_of(self, real: Path) -> Path | None:
        """Return where the copy of REAL is or will be, if it has one."""
        for root in (real, *real.parents):
            if root in self.copies:
                return self.copies[root] / real.relative_to(root)
        return None

    def stays_inside(self, link: Path, text: str) -> bool:
        """Whether TEXT never climbs out of what is copied along with LINK."""
        root = next(parent for parent in link.parents if parent in self.copies)
        way = link.parent
        *steps, last = Path(text).parts or (".",)
        for step in steps:
            way = Path(os.path.realpath(way / step))
            if not way.is_relative_to(root):
                return False
        # If that is a link too, it gets its own turn.
        return Path(os.path.normpath(way / last)).is_relative_to(root)

    def systems_p(self, real: Path) -> bool:
        """Users work below /var too, so what is near the source is theirs."""
        shared = Path(os.path.commonpath([real, self.source]))
        return bool(SYSTEM.match(str(real))) and len(shared.parts) <= 2

    def copy_link(self, link: Path, new: Path) -> None:
        text, real = os.readlink(link), Path(os.path.realpath(link))
        packaging = new == self.tree / "debian"
        if self.stays_inside(link, text) and not packaging:
            new.symlink_to(text)
        elif place := self.place_of(real):
            new.symlink_to(os.path.relpath(place, new.parent))
        elif os.path.isabs(text) and self.systems_p(real) and not packaging:
            new.symlink_to(text)
        elif not real.exists():
            new.symlink_to(f"{new.name}.missing")
        elif self.source.is_relative_to(real) or self.output.is_relative_to(real):
            raise Failure(
                f"{link} is a link to {real}, which holds the source or the output,"
                " and so cannot be copied"
            )
        else:
            self.copies[real] = new
            self.copy(real, new)

    def copy(self, old: Path, new: Path) -> None:
        """Sockets and devices, such as a version control daemon's, are left out."""
        if old.is_symlink():
            self.copy_link(old, new)
        elif old.is_file():
            shutil.copy2(old, new)
        elif old.is_fifo():
            os.mkfifo(new)
        elif old.is_dir() and old != self.output:
            new.mkdir()
            for entry in sorted(old.iterdir()):
                self.copy(entry, new / entry.name)
            shutil.copystat(old, new)


def copy_tree(source: Path, tree: Path) -> None:
    """Both paths must be real. TREE's directory is not copied, if SOURCE holds it."""
    Copier(source, tree).copy(source, tree)
