"""Runs the user's commands."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from ccfi.check.messages import printable
from ccfi.failure import Failure

SHOWN_BYTES, SHOWN_LINES = 4096, 10


class Usage(NamedTuple):
    user: float
    system: float

    @property
    def seconds(self) -> float:
        return self.user + self.system


def usage_of(process: "subprocess.Popen[bytes]") -> Usage:
    """Wait for it to end."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Usage(usage.ru_utime, usage.ru_stime)


def last_lines(output: IO[bytes]) -> str:
    output.seek(max(output.seek(0, os.SEEK_END) - SHOWN_BYTES, 0))
    lines = os.fsdecode(output.read()).splitlines()[-SHOWN_LINES:]
    return "".join(f"\n  {printable(line)}" for line in lines)


@dataclass(frozen=True)
class Job:
    title: str
    words: Sequence[str]
    keeps_output: bool = False  # Not if it is timed, since a file costs time.

    @contextmanager
    def started(self) -> Iterator["subprocess.Popen[bytes]"]:
        """The caller waits for the process, and sets its returncode."""
        # Each run must read the same, which a pipe or a terminal cannot give.
        source = Path("/dev/stdin" if os.path.isfile("/dev/stdin") else os.devnull)
        with source.open("rb") as given, tempfile.TemporaryFile() as messages:
            process = subprocess.Popen(
                self.words,
                stdin=given,
                stdout=messages if self.keeps_output else subprocess.DEVNULL,
                stderr=messages,
                start_new_session=True,
            )
            try:
                yield process
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGTERM)
            if status := process.returncode:
                ending = f"failed with status {status}"
                if status < 0:
                    ending = f"died of signal {-status} ({signal.strsignal(-status)})"
                raise Failure(f"{self.title} {ending}{last_lines(messages)}")

    def run(self) -> Usage:
        with self.started() as process:
            return usage_of(process)


def shell_job(
    title: str, command: str | None, keeps_output: bool = False
) -> Job | None:
    return Job(title, ["/bin/sh", "-c", command], keeps_output) if command else None
