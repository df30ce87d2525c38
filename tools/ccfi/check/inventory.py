"""Lists a system's packages and processes, and says what could not be read."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ccfi.check.configuration import CONFIGURATION, Configuration
from ccfi.check.grades import Grades
from ccfi.check.messages import complain
from ccfi.check.packages import PackageEntry, list_packages
from ccfi.check.running import ProcessEntry, list_processes, some_hidden_p
from ccfi.failure import Failure, cause_of
from ccfi.root import Root

Entry = PackageEntry | ProcessEntry
# Takes a subject and a reason.
ErrorSink = Callable[[str, str], None]


def unread_parts(entry: Entry) -> Iterator[str]:
    for each in entry.binaries:
        if each.state == "unknown":
            yield ": ".join(filter(None, (each.path, *each.reasons)))


@dataclass
class Inventory:
    """Its fields are those of the JSON output.  None means not listed."""

    packages: list[PackageEntry] | None = None
    processes: list[ProcessEntry] | None = None

    def add_packages(
        self, root: Root, excluded: list[str], grades: Grades, note_error: ErrorSink
    ) -> None:
        try:
            configuration = Configuration(root)
            for fault in configuration.faults:
                complain(fault)
        except (Failure, OSError) as error:
            configuration = None
            note_error(CONFIGURATION, cause_of(error))
        self.packages = list_packages(root, configuration, excluded, grades)
        for each in self.packages:
            for part in unread_parts(each):
                note_error(f"package {each.name}", part)

    def add_processes(self, grades: Grades, note_error: ErrorSink) -> None:
        self.processes = list_processes(grades)
        if some_hidden_p():
            note_error("processes", "/proc hides those of other users")
        for each in self.processes:
            subject = f"process {each.pid}"
            for part in unread_parts(each):
                note_error(subject, part)
            if each.mode == "unknown":
                note_error(subject, "its mode takes the right to trace it")

    def all_enforced_p(self) -> bool:
        entries: list[Entry] = [*(self.packages or ()), *(self.processes or ())]
        return all(
            each.state in ("hardened", "no_code") and each.mode in (None, "enforce")
            for each in entries
        )
