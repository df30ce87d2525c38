"""All that one run has found.  Its fields are those of the JSON output."""
# SPDX-License-Identifier: GPL-3.0-or-later

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.assess import Demands, FileReport, assess
from ccfi.check.host import HostReport, examine_host
from ccfi.check.inputs import Finder, Input
from ccfi.check.messages import complain
from ccfi.check.process import ProcessReport, examine_process
from ccfi.failure import Failure, cause_of


@dataclass
class Survey:
    files: list[FileReport] = field(default_factory=list)
    processes: list[ProcessReport] = field(default_factory=list)
    host: HostReport | None = None
    errors: list[str] = field(default_factory=list)

    def sound(self) -> bool:
        return not (
            any(file.problems for file in self.files)
            or any(process.problems for process in self.processes)
            or (self.host and self.host.problems)
        )

    @contextmanager
    def noting_errors(self, subject: str) -> Iterator[None]:
        """One bad input does not hide the others."""
        try:
            yield
        except Exception as error:  # Damaged code can upset any step.
            expected = isinstance(error, (Failure, OSError))
            cause = cause_of(error) if expected else f"cannot be analysed: {error!r}"
            self.errors.append(f"{subject}: {cause}")
            complain(self.errors[-1])

    def add_paths(
        self, names: list[str], excluded: list[str], allow_empty: bool, demands: Demands
    ) -> None:
        with tempfile.TemporaryDirectory(prefix="ccfi-check.") as scratch:
            finder = Finder(Path(scratch), excluded, self.noting_errors)
            inputs: list[Input] = []
            for name in names:
                with self.noting_errors(name):
                    errors, found = len(self.errors), list(finder.find(name))
                    if not (found or allow_empty or len(self.errors) > errors):
                        raise Failure("holds no ELF file and no archive")
                    inputs += found
            for each in inputs:
                with self.noting_errors(each.name):
                    self.files.append(assess(each, demands, finder)[0])
        if self.files and not (allow_empty or self.errors):
            with self.noting_errors(", ".join(names)):
                if all(file.kind == "skipped" for file in self.files):
                    raise Failure("every binary was skipped, so nothing was checked")

    def add_process(self, pid: int, demands: Demands) -> None:
        with self.noting_errors(f"process {pid}"):
            self.processes.append(examine_process(pid, demands))

    def add_host(self, demands: Demands) -> None:
        with self.noting_errors("this host"):
            self.host = examine_host(demands.strict)
