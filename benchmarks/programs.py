"""Runs a program once, and gives its time, memory and output."""
# SPDX-License-Identifier: GPL-3.0-or-later

import hashlib
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from failure import Failure


@dataclass
class Sample:
    # Seconds for a program, and requests a second for a server.
    value: float
    peak_kib: int
    output: str
    # The share of the time for which a server had work.
    busy: float | None = None


def on_core(index: int) -> list[str]:
    """Return the start of a command that stays on one processor."""
    cores = sorted(os.sched_getaffinity(0))
    return ["taskset", "--cpu-list", str(cores[index % len(cores)])]


def run_program(program: Path, arguments: list[str], tree: Path) -> Sample:
    # A child of ours would count this interpreter's memory as its own.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [*on_core(0), "timeout", "60", "time", "--format=%M", program, *arguments],
            cwd=tree,
            stdout=output,
            stderr=log,
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        output.seek(0)
        log.seek(0)
        messages = log.read().splitlines()
        if process.returncode:
            raise Failure(f"{program} failed: {' '.join(messages[-4:-1])}")
        return Sample(
            usage.ru_utime + usage.ru_stime,
            int(messages[-1]),
            hashlib.file_digest(output, "sha256").hexdigest(),
        )
