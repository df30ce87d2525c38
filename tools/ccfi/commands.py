"""Runs other programs for what they print."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.failure import Failure

PACKAGES = {"dpkg-deb": "dpkg", "/sbin/ldconfig": "libc-bin", "llvm-symbolizer": "llvm"}
MANY_LINES = 1 << 16  # In bytes.


@dataclass
class Command:
    """Its status and messages are known once all its output has been read."""

    words: Sequence[str | Path]
    cwd: Path | None = None
    given: Iterable[str] = ()  # The lines of its input.
    variables: Mapping[str, str] = field(default_factory=dict)
    status: int = field(init=False)
    messages: str = field(init=False)

    def blocks(self, size: int = -1) -> Iterator[bytes]:
        """Yield its output, SIZE bytes and the rest of a line at a time."""
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as messages:
            source.writelines(os.fsencode(line) + b"\n" for line in self.given)
            source.seek(0)
            with subprocess.Popen(
                self.words,
                cwd=self.cwd,
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=messages,
                env={**os.environ, **self.variables},
            ) as process:
                assert process.stdout
                output = process.stdout
                try:
                    while block := output.read(size) + output.readline():
                        yield block
                except GeneratorExit:
                    process.kill()
                    raise
            messages.seek(0)
            self.status = process.returncode
            self.messages = os.fsdecode(messages.read())

    def run(self) -> str:
        return os.fsdecode(b"".join(self.blocks()))


def output_of(
    *words: str | Path, cwd: Path | None = None, statuses: tuple[int, ...] = (0,)
) -> str:
    """Return what a command prints.  It must end with one of STATUSES."""
    command = Command(words, cwd)
    output = command.run()
    if command.status not in statuses:
        raise Failure(command.messages.strip() or f"{words[0]} failed")
    return output


def lines_of(
    *words: str,
    given: Iterable[str] = (),
    variables: Mapping[str, str] | None = None,
    harmless: str = "^$",
    at_least: int = 0,
) -> Iterator[str]:
    """Yield what a command prints, by the line, or by as many lines as make AT_LEAST
    bytes.  Any message that HARMLESS does not match fails it after the last line,
    since some of readelf's errors leave its status at 0."""
    command = Command(words, None, given, {"LC_ALL": "C", **(variables or {})})
    try:
        for block in command.blocks(at_least):
            yield block.decode(errors="surrogateescape").removesuffix("\n")
    except FileNotFoundError as error:
        if error.filename != words[0]:
            raise
        package = PACKAGES.get(words[0], "binutils")
        raise Failure(f"{words[0]} is missing; install {package}") from error
    for message in command.messages.splitlines():
        if message.strip() and not re.search(f"{harmless}|^ERROR: ld.so: ", message):
            raise Failure(message)
    if command.status < 0 or (command.status and not command.messages):
        raise Failure(f"{words[0]} failed")
