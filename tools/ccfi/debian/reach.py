"""Asks ccfi-check whether the flag has reached a package's binaries."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
from pathlib import Path

from ccfi.commands import Command
from ccfi.failure import Failure

# A stock static library counts against a file too.
MIN_COVERAGE = 90

ADVICE = (
    "each compilation and link must get the flags of dpkg-buildflags."
    " ccfi-check --verbose lists the stock functions; -X or --min-coverage accepts them."
)


def not_empty(text: str) -> str:
    """An unset variable would mean the current directory, or every file."""
    if not text:
        raise argparse.ArgumentTypeError("is empty")
    return text


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-X",
        "--exclude",
        metavar="TEXT",
        type=not_empty,
        action="append",
        default=[],
        help="neither check nor change files whose path holds TEXT",
    )
    parser.add_argument(
        "--min-coverage",
        metavar="PERCENT",
        type=int,
        choices=range(101),
        default=MIN_COVERAGE,
        help="the share of each file's functions to demand (default: %(default)s)",
    )


def command(min_coverage: int, excluded: list[str]) -> list[str]:
    """The packages come after these words."""
    return [
        *("ccfi-check", "--json", "--allow-empty", "--level=fast"),
        f"--min-coverage={min_coverage}",
        *(f"--exclude={text}" for text in excluded),
        "--",
    ]


def check(
    packages: list[Path],
    arguments: argparse.Namespace,
    statuses: tuple[int, ...] = (0, 1),
) -> str:
    """Return the JSON.  With the status 2, it has errors."""
    checker = Command([*command(arguments.min_coverage, arguments.exclude), *packages])
    report = checker.run()
    if not report or checker.status not in statuses:
        raise Failure(checker.messages.strip() or "ccfi-check failed")
    return report
