"""Checks binaries that are built with CCFI, and explains their reports."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import io
import signal
import sys

from binaries import check_paths
from common import Failure, complain
from explain import explain


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # As an ignorelist must be.
    parser = argparse.ArgumentParser(prog="ccfi-check", description=__doc__)
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="*",
        help="an ELF file, an archive or a directory of them: give the ABI of each"
        " and, for abi=pinned, each instruction that endangers the key",
    )
    parser.add_argument(
        "--explain",
        metavar="LOG",
        help="give the file and line of each report in LOG (- for standard input),"
        " as comments in an ignorelist that settles them",
    )
    arguments = parser.parse_args()
    if bool(arguments.paths) == (arguments.explain is not None):
        parser.error("give either --explain LOG or at least one PATH")
    try:
        if arguments.paths:
            return check_paths(arguments.paths)
        return explain(arguments.explain)
    except Failure as failure:
        complain(str(failure))
        return 2


sys.exit(main())
