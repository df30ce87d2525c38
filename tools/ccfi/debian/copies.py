"""Copies a source tree, so that no link leads a build back to the user's files."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import shutil
import stat
import sys
from pathlib import Path

from ccfi.failure import Failure

# A package may ship a link to these places, or expect its build to follow one.
SYSTEM = re.compile(
    r"/(?:|boot|home|media|mnt|opt|srv|tmp|s?bin|lib(?:x?32|64)?|usr|etc|dev|proc|sys|run|var)$"
    r"|/(?!usr/(?:local/)?src/|run/(?:user|media)/|dev/shm/|var/(?:tmp|home)/)"
    r"(?:s?bin|lib(?:x?32|64)?|usr|etc|dev|proc|sys|run|var)/"
)


def earlier_output_p(directory: Path) -> bool:
    """Each run in "." would copy all those before it."""
    made = ("source/debian/rules", "build.log", "reports.log")
    return all(os.path.exists(directory / name) for name in made)


def make_writable(path: Path) -> None:
    """As dpkg-source does: dpkg-gencontrol even needs to write debian/control."""
    path.chmod(path.stat().st_mode | stat.S_IWUSR)


class Copier:
    """A link stays one if its target is in the copy, is the system's, or cannot be.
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
        """Users work below /var too, so what is near the source is theirs, and
        what has its owner."""
        shared = Path(os.path.commonpath([real, self.source]))
        owner = self.source.stat().st_uid
        owned = owner and os.path.exists(real) and real.stat().st_uid == owner
        return bool(SYSTEM.match(str(real))) and len(shared.parts) <= 2 and not owned

    def note(self, link: Path, change: str) -> None:
        """The package may ship the link, and then differs."""
        name = link.relative_to(self.tree)
        print(f"   {name} led out of the source, and {change}", file=sys.stderr)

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
            # Nothing can be made through a link into a missing directory.
            if os.path.isabs(text) and not real.parent.exists():
                new.symlink_to(text)
            else:
                new.symlink_to(f"{new.name}.missing")
                self.note(new, "now leads nowhere")
        elif self.source.is_relative_to(real) or self.output.is_relative_to(real):
            raise Failure(
                f"{link} is a link to {real}, which holds the source or the output,"
                " and so cannot be copied"
            )
        else:
            self.copies[real] = new
            self.copy(real, new)
            self.note(new, "is now a copy")

    def copy(self, old: Path, new: Path) -> None:
        """Sockets and devices, such as a version control daemon's, are left out."""
        if old.is_symlink():
            self.copy_link(old, new)
        elif old.is_file():
            shutil.copy2(old, new)
            make_writable(new)
        elif old.is_fifo():
            os.mkfifo(new)
        elif old.is_dir() and old != self.output and not earlier_output_p(old):
            new.mkdir()
            for entry in sorted(old.iterdir()):
                self.copy(entry, new / entry.name)
            shutil.copystat(old, new)
            make_writable(new)


def copy_tree(source: Path, tree: Path) -> None:
    """Both paths must be real. TREE's directory is not copied, if SOURCE holds it."""
    Copier(source, tree).copy(source, tree)
