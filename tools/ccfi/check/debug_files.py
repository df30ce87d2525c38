"""Finds a binary's separate debugging files."""
# SPDX-License-Identifier: GPL-3.0-or-later

import functools
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ccfi.check.elf import Elf, read_file
from ccfi.failure import Failure, cause_of
from ccfi.root import Root

SYSTEM_FOLDER = "/usr/lib/debug"
SPLIT_SUFFIXES = (".dwo", ".dwp")


def debug_packages_of(package: Path) -> Iterator[Path]:
    """Debian's build leaves NAME-dbgsym_VERSION_ARCH.deb beside a package."""
    name, _, rest = package.stem.partition("_")
    for suffix in (".deb", ".ddeb") if package.suffix == ".deb" else ():
        if (beside := package.with_name(f"{name}-dbgsym_{rest}{suffix}")).is_file():
            yield beside


def staged_debug_folder(tree: Path) -> Root:
    """Where dh_strip puts those of debian/NAME."""
    return Root((tree.parent / ".debhelper" / tree.name / "dbgsym-root").resolve())


def build_id_of(path: Path) -> str:
    try:
        return read_file(path).build_id if path.is_file() else ""
    except (Failure, OSError):
        return ""


class DebugFiles:
    """The user's FOLDERS may have any layout.  A system's is read by build ID."""

    def __init__(self, folders: list[Path], system: Root) -> None:
        for folder in folders:
            try:
                os.listdir(folder)
            except OSError as error:
                raise Failure(f"{folder}: {cause_of(error)}") from error
        self.folders, self.systems = folders, [system]

    def add_system(self, root: Root) -> None:
        self.systems.append(root)

    @functools.cached_property
    def by_name(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for folder in self.folders:
            for directory, _, names in sorted(os.walk(folder)):
                for name in sorted(names):
                    found[name].append(Path(directory, name))
        return dict(found)

    @functools.cached_property
    def by_build_id(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for name, paths in self.by_name.items():
            for path in () if name.endswith(SPLIT_SUFFIXES) else paths:
                found[build_id_of(path)].append(path)
        return dict(found)

    def with_build_id(self, build_id: str) -> Iterator[Path]:
        """The folders are searched through only if the caller goes on so far."""
        if not build_id:
            return
        name = f".build-id/{build_id[:2]}/{build_id[2:]}.debug"
        usual = [folder / name for folder in self.folders]
        usual += (folder / build_id / "debuginfo" for folder in self.folders)
        for root in self.systems:
            with suppress(OSError):
                usual.append(root.file_at(f"{SYSTEM_FOLDER}/{name}"))
        yield from (path for path in usual if build_id_of(path) == build_id)
        yield from self.by_build_id.get(build_id, ())

    def of(self, elf: Elf) -> Path | None:
        """Return the file with the information that ELF itself lacks."""
        found = self.with_build_id("" if elf.has_debugging else elf.build_id)
        return next((path for path in found if read_file(path).has_debugging), None)
