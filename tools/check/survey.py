"""All that one run has found.  Its fields are those of the JSON output."""
# SPDX-License-Identifier: GPL-3.0-or-later

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from assess import Demands, FileReport, assess
from common import Failure, complain
from dependencies import Resolver
from host import HostReport, examine_host
from inputs import Finder, Input
from process import ProcessReport, examine_process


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
        except (Failure, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self.errors.append(f"{subject}: {cause}")
            complain(self.errors[-1])

    def add_paths(
        self, names: list[str], excluded: list[str], allow_empty: bool, demands: Demands
    ) -> None:
        with tempfile.TemporaryDirectory(prefix="ccfi-check.") as scratch:
            finder = Finder(Path(scratch), excluded)
            inputs: list[Input] = []
            for name in names:
                with self.noting_errors(name):
                    found = list(finder.find(name))
                    if not found and not allow_empty:
                        raise Failure("holds no ELF file and no archive")
                    inputs += found
            resolver = Resolver(finder.libraries)
            for each in inputs:
                with self.noting_errors(each.name):
                    self.files.append(assess(each, demands, resolver))

    def add_process(self, pid: int, demands: Demands) -> None:
        with self.noting_errors(f"process {pid}"):
            self.processes.append(examine_process(pid, demands))

    def add_host(self, demands: Demands) -> None:
        with self.noting_errors("this host"):
            self.host = examine_host(demands.strict)
