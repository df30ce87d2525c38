"""Keeps what a file or a log holds from reaching the terminal as it is."""
# SPDX-License-Identifier: GPL-3.0-or-later

import sys

from ccfi.check.progress import progress
from ccfi.failure import Failure, cause_of

FEW = 3


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text.strip())


def abridged(items: list[str], verbose: bool) -> list[str]:
    if verbose or len(items) <= FEW + 1:
        return items
    return [*items[:FEW], f"and {len(items) - FEW} more"]


def reason_for(error: Exception) -> str:
    """Damaged code can upset any step."""
    expected = isinstance(error, (Failure, OSError))
    return cause_of(error) if expected else f"cannot be analysed: {error!r}"


def complain(message: str) -> None:
    with progress.hidden():
        print(f"ccfi-check: {printable(message)}", file=sys.stderr)
