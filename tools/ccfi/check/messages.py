"""Keeps what a file or a log holds from reaching the terminal as it is."""
# SPDX-License-Identifier: GPL-3.0-or-later

import sys

from ccfi.check.progress import progress


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text.strip())


def complain(message: str) -> None:
    with progress.hidden():
        print(f"ccfi-check: {printable(message)}", file=sys.stderr)
