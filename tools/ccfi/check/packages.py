"""The inventory of a system's installed packages."""
# SPDX-License-Identifier: GPL-3.0-or-later

import stat
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.configuration import Configuration
from ccfi.check.dpkg import Database, Installed
from ccfi.check.grades import (
    Binary,
    Grades,
    identity_of,
    overall_state,
    runs_p,
    unknown,
)
from ccfi.check.modes import WORST_FIRST
from ccfi.check.progress import progress
from ccfi.failure import Failure, cause_of
from ccfi.root import Root

# Small images leave these out.
DOCUMENTS = tuple(
    f"/usr/share/{x}/" for x in ("doc", "info", "lintian", "locale", "man")
)


@dataclass
class PackageEntry:
    """Its fields are those of the JSON output."""

    name: str
    architecture: str
    version: str
    state: str = "no_code"  # Or hardened, partly, stock or unknown.
    mode: str | None = None
    locked: bool | None = None
    binaries: list[Binary] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


class Listing:
    """The files of one package."""

    def __init__(
        self, package: Installed, database: Database, excluded: list[str]
    ) -> None:
        self.entry = PackageEntry(package.name, package.architecture, package.version)
        self.files: dict[str, tuple[tuple[int, ...], Path]] = {}
        try:
            names = database.files_of(package)
        except (Failure, OSError) as error:
            names = []
            self.note_unread("", error)
        for name in names:
            if not any(text in name for text in excluded):
                self.add(name, database.root)

    def note_unread(self, name: str, error: Exception) -> None:
        self.entry.binaries.append(unknown(cause_of(error)).named(name))

    def add(self, name: str, root: Root) -> None:
        """What a link leads to is another file's business."""
        try:
            file = root.entry_at(name)
            if stat.S_ISREG(file.lstat().st_mode) and runs_p(file):
                self.files[name] = identity_of(file), file
        except (FileNotFoundError, NotADirectoryError):
            if not name.startswith(DOCUMENTS):
                self.entry.missing.append(name)
        except (OSError, ValueError) as error:
            self.note_unread(name, error)

    def finish(
        self, grades: Grades, configuration: Configuration | None, root: Root
    ) -> PackageEntry:
        """With no program of its own, it gets the mode that no heading changes."""
        entry = self.entry
        programs: list[tuple[str, bool]] = []
        libraries: list[tuple[str, bool]] = []
        for name, (identity, _) in self.files.items():
            grade = grades.known[identity]
            if grade.has_code:
                entry.binaries.append(grade.named(name))
            if grade.has_code and grade.binary.state in ("hardened", "partly"):
                if grade.binary.kind == "program":
                    programs.append((root.real_name(name), grade.pinned))
                else:
                    libraries.append(("", grade.pinned))
        if entry.binaries:
            entry.state = overall_state({each.state for each in entry.binaries})
        if (users := programs or libraries) and configuration:
            modes, locks = zip(*(configuration.mode_of(*each) for each in users))
            entry.mode, entry.locked = min(modes, key=WORST_FIRST.index), all(locks)
        elif users:
            entry.mode = "unknown"
        return entry


def list_packages(
    root: Root, configuration: Configuration | None, excluded: list[str], grades: Grades
) -> list[PackageEntry]:
    database = Database(root)
    packages, listings = database.packages(), []
    for done, package in enumerate(packages, 1):
        progress.activity = f"listing package {done} of {len(packages)}"
        listings.append(Listing(package, database, excluded))
    grades.read(file for listing in listings for file in listing.files.values())
    return [listing.finish(grades, configuration, root) for listing in listings]
