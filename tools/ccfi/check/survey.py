"""All that one run has found.  Its fields are those of the JSON output."""
# SPDX-License-Identifier: GPL-3.0-or-later

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ccfi.check.assess import Demands, FileReport, assess
from ccfi.check.host import HostReport, examine_host
from ccfi.check.inputs import Finder, Input
from ccfi.check.messages import complain, reason_for
from ccfi.check.progress import progress
from ccfi.check.workers import WorkerLost, results_of
from ccfi.failure import Failure
from ccfi.root import Root

if TYPE_CHECKING:
    from ccfi.check.inventory import Inventory
    from ccfi.check.process import ProcessReport


@dataclass
class Survey:
    files: list[FileReport] = field(default_factory=list)
    processes: list["ProcessReport"] = field(default_factory=list)
    host: HostReport | None = None
    inventory: "Inventory | None" = None
    errors: list[str] = field(default_factory=list)

    def sound(self, strict: bool) -> bool:
        return not (
            any(file.problems for file in self.files)
            or any(process.problems for process in self.processes)
            or (self.host and self.host.problems)
            or (strict and self.inventory and not self.inventory.all_enforced_p())
        )

    def note_error(self, subject: str, reason: str) -> None:
        self.errors.append(f"{subject}: {reason}")
        complain(self.errors[-1])

    @contextmanager
    def noting_errors(self, subject: str) -> Iterator[None]:
        """One bad input does not hide the others."""
        try:
            yield
        except Exception as error:
            self.note_error(subject, reason_for(error))

    def add_inputs(self, inputs: list[Input], demands: Demands, finder: Finder) -> None:
        # Only an archive that is alone is shared out in its turn.
        of_each = replace(demands, jobs=1) if len(inputs) > 1 else demands

        def outcome_of(subject: Input) -> FileReport | str:
            try:
                return assess(subject, of_each, finder)[0]
            except Exception as error:
                return reason_for(error)

        with closing(results_of(outcome_of, inputs, demands.jobs)) as outcomes:
            for done, each in enumerate(inputs):
                progress.activity = f"checking file {done + 1} of {len(inputs)}"
                try:
                    outcome = next(outcomes)
                except WorkerLost as loss:
                    rest = len(inputs) - done - 1
                    subject = f"{each.name} and {rest} more" if rest else each.name
                    self.note_error(subject, f"not checked: {loss}")
                    return
                if isinstance(outcome, str):
                    self.note_error(each.name, outcome)
                else:
                    self.files.append(outcome)

    def add_paths(
        self,
        names: list[str],
        root: Root,
        excluded: list[str],
        allow_empty: bool,
        demands: Demands,
    ) -> None:
        with tempfile.TemporaryDirectory(prefix="ccfi-check.") as scratch:
            finder = Finder(
                Path(scratch),
                excluded,
                demands.max_unpacked,
                demands.debug_files,
                self.noting_errors,
            )
            inputs: list[Input] = []
            progress.activity = "looking for files"
            for name in names:
                with self.noting_errors(name):
                    errors, found = len(self.errors), list(finder.find(name, root))
                    if not (found or allow_empty or len(self.errors) > errors):
                        raise Failure("holds no ELF file and no archive")
                    inputs += found
            if not root.foreign:
                finder.add_debug_packages(names)
            self.add_inputs(inputs, demands, finder)
        if self.files and not (allow_empty or self.errors):
            with self.noting_errors(", ".join(names)):
                if all(file.kind == "skipped" for file in self.files):
                    raise Failure("every binary was skipped, so nothing was checked")

    def add_process(self, pid: int, demands: Demands) -> None:
        from ccfi.check.process import examine_process

        progress.activity = f"checking process {pid}"
        with self.noting_errors(f"process {pid}"):
            self.processes.append(examine_process(pid, demands))

    def add_host(self, root: Root, demands: Demands) -> None:
        progress.activity = "checking this host"
        with self.noting_errors("this host"):
            self.host = examine_host(demands.strict, root)

    def add_inventory(
        self, parts: set[str], root: Root, excluded: list[str], demands: Demands
    ) -> None:
        from ccfi.check.grades import Grades
        from ccfi.check.inventory import Inventory

        self.inventory, grades = Inventory(), Grades(demands)
        if "packages" in parts:
            with self.noting_errors("packages"):
                self.inventory.add_packages(root, excluded, grades, self.note_error)
        if "processes" in parts:
            with self.noting_errors("processes"):
                self.inventory.add_processes(grades, self.note_error)
