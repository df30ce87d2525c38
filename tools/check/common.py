"""What the parts of ccfi-check share: messages, and running binutils."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping

MIB = 1 << 20
PACKAGES = {"dpkg-deb": "dpkg", "/sbin/ldconfig": "libc-bin"}


class Failure(Exception):
    """A reason to stop, worded for the user."""


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text.strip())


def complain(message: str) -> None:
    print(f"ccfi-check: {printable(message)}", file=sys.stderr)


def run_tool(
    *command: str,
    given: Iterable[str] = (),
    variables: Mapping[str, str] | None = None,
    harmless: str = "^$",
) -> Iterator[str]:
    """Yield the lines that COMMAND prints, when GIVEN those.  Only after the last
    is it known whether it has failed: by any message that HARMLESS does not match."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as messages:
        source.writelines(os.fsencode(line) + b"\n" for line in given)
        source.seek(0)
        try:
            tool = subprocess.Popen(
                command,
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=messages,
                env={**os.environ, "LC_ALL": "C", **(variables or {})},
            )
        except FileNotFoundError as error:
            package = PACKAGES.get(command[0], "binutils")
            raise Failure(f"{command[0]} is missing; install {package}") from error
        with tool:
            assert tool.stdout
            for line in tool.stdout:
                yield line.decode(errors="surrogateescape").removesuffix("\n")
        messages.seek(0)
        said = os.fsdecode(messages.read()).splitlines()
    # Some of readelf's errors leave its status at 0.
    for message in said:
        if message.strip() and not re.search(f"{harmless}|^ERROR: ld.so: ", message):
            raise Failure(message)
    if tool.returncode < 0 or (tool.returncode and not said):
        raise Failure(f"{command[0]} failed")


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
