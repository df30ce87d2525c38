"""Runs one of the suites behind docs/evidence.md.  The makefile calls this."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import importlib
import sys
from pathlib import Path

from session import Session, Unsupported

SUITES = ("gcc-tests", "generated", "matrix", "secrecy", "state", "spills")


def parse_arguments():
    parser = argparse.ArgumentParser(prog="evidence", description=__doc__)
    add = parser.add_argument
    add("suite", choices=SUITES)
    add("--build", type=Path, required=True, help="CCFI's build directory")
    add("--gcc", required=True, help="the stock C compiler")
    add("--gxx", required=True, help="the stock C++ compiler")
    add("--quick", action="store_true", help="a sample that the seed picks")
    add("--seed", type=int, default=1)
    add("--abi", action="append", choices=("sysv", "pinned"), help="default: both")
    add("--level", action="append", help="optimisation flags, as in --level=-O2")
    add("--count", type=int, help="how many programs to generate")
    add("--corpus", type=Path, help="the corpus's work directory, to scan for spills")
    return parser.parse_args()


def main():
    options = parse_arguments()
    suite = importlib.import_module(options.suite.replace("-", "_"))
    session = Session(options)
    try:
        suite.run(session)
    except Unsupported as reason:
        session.unsupported(str(reason))
    return session.finish()


sys.exit(main())
