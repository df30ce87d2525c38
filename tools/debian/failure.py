"""How the tools for Debian builds run commands, and give up."""
# SPDX-License-Identifier: GPL-3.0-or-later

import io
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn


class Failure(Exception):
    """A reason to stop, worded for the user."""


def output_of(
    *command: str | Path, cwd: Path | None = None, statuses: tuple[int, ...] = (0,)
) -> str:
    """Return what COMMAND prints.  It must end with one of STATUSES."""
    result = subprocess.run(
        command, cwd=cwd, capture_output=True, errors="surrogateescape", check=False
    )
    if result.returncode not in statuses:
        raise Failure(result.stderr.strip() or f"{command[0]} failed")
    return result.stdout


def run_program(name: str, main: Callable[[], int]) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape")  # A file's name is any bytes.
    try:
        sys.exit(main())
    except Failure as failure:
        print(f"{name}: {failure}", file=sys.stderr)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"{name}: {place}{error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(2)
