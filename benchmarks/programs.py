"""Runs a program once, and gives its time, memory and output."""
# SPDX-License-Identifier: GPL-3.0-or-later

import hashlib
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ccfi.commands import output_of
from ccfi.failure import Failure
from together import Sample, on_core


@dataclass
class Launch:
    program: Path
    directory: Path
    ccfi_options: str
    preload: str = ""

    def start(
        self, before: list[str], after: list[str], output: int, log: int
    ) -> subprocess.Popen[bytes]:
        # Where a file's pages lie in memory changes its speed by some per cent,
        # for as long as they are cached.  So each start gets new ones.
        copy = self.directory / self.program.name
        output_of("cp", "--remove-destination", self.program, copy)
        return subprocess.Popen(
            [*on_core(0), *before, copy, *after],
            cwd=self.directory,
            env=os.environ
            | {"CCFI_OPTIONS": self.ccfi_options, "LD_PRELOAD": self.preload},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=log,
        )


def run_program(launch: Launch, arguments: list[str]) -> Sample:
    # A child of ours would count this interpreter's memory as its own.
    wrappers = ["timeout", "600", "time", "--format=%M"]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile("w+") as log:
        process = launch.start(wrappers, arguments, output.fileno(), log.fileno())
        _, process.returncode, usage = os.wait4(process.pid, 0)
        output.seek(0)
        log.seek(0)
        messages = log.read().splitlines()
        if process.returncode:
            raise Failure(f"{launch.program} failed: {' '.join(messages[-4:-1])}")
        return Sample(
            usage.ru_utime + usage.ru_stime,
            1,
            int(messages[-1]),
            hashlib.file_digest(output, "sha256").hexdigest(),
        )
