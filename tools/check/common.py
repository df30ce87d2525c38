"""What the parts of ccfi-check share: messages, and running binutils."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import subprocess
import sys


class Failure(Exception):
    """A reason to stop, worded for the user."""


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text.strip())


def complain(message: str) -> None:
    print(f"ccfi-check: {printable(message)}", file=sys.stderr)


def run_tool(*command: str, must_succeed: bool = False) -> list[str]:
    """Return the lines that COMMAND prints."""
    try:
        result = subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            env={**os.environ, "LC_ALL": "C"},
        )
    except FileNotFoundError as error:
        package = "dpkg" if command[0] == "dpkg-deb" else "binutils"
        raise Failure(f"{command[0]} is missing; install {package}") from error
    # Some of readelf's errors leave its status at 0.
    errors = [line for line in result.stderr.splitlines() if "Warning: " not in line]
    if must_succeed and (result.returncode or errors):
        raise Failure(errors[0] if errors else f"{command[0]} failed")
    return result.stdout.splitlines()
