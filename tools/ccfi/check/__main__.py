"""Checks what CCFI protects in files, processes and hosts; explains reports."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import dataclasses
import gc
import importlib.util
import io
import json
import os
import signal
import sys

from ccfi.failure import Failure, run_program

JSON_FORMAT = 1
MAX_CODE = 32  # In MiB.  Each takes about 55 MiB of memory.


def percentage(text: str) -> float:
    value = float(text.removesuffix("%"))
    if not 0 <= value <= 100:
        raise ValueError(text)
    return value


def count(text: str) -> int:
    if (value := int(text)) < 1:
        raise ValueError(text)
    return value


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ccfi-check", description=__doc__)
    add = parser.add_argument
    add(
        "paths",
        metavar="PATH",
        nargs="*",
        help="an ELF file, an archive, a Debian package, or a directory of them",
    )
    add("-p", "--pid", type=int, action="append", default=[], help="a running process")
    add("--host", action="store_true", help="what this machine offers")
    add("--json", action="store_true", help="print one JSON object")
    add(
        "-v",
        "--verbose",
        action="store_true",
        help="list what is unchecked or fast, and shorten no list",
    )
    add(
        "--min-coverage",
        metavar="PERCENT",
        type=percentage,
        default=0,
        help="fail a file that has less of its functions covered",
    )
    add(
        "--strict",
        action="store_true",
        help="also fail on any unchecked branch or return, a library that is not known"
        " to be hardened, a readable key, or a mode other than enforce",
    )
    add(
        "--level",
        choices=("full", "fast"),
        default="full",
        help="the lowest level that --min-coverage and --strict accept (default: full)",
    )
    add(
        "--max-code",
        metavar="MIB",
        type=int,
        default=MAX_CODE,
        help="refuse a file with more code than this (default: %(default)s)",
    )
    add(
        "-j",
        "--jobs",
        metavar="N",
        type=count,
        default=len(os.sched_getaffinity(0)),
        help="use at most N processors (default: all that it may use)",
    )
    add(
        "-X",
        "--exclude",
        metavar="TEXT",
        action="append",
        default=[],
        help="within directories and packages, pass over paths that hold TEXT",
    )
    add("--allow-empty", action="store_true", help="accept a PATH with no binaries")
    add(
        "--explain",
        metavar="LOG",
        nargs="+",
        action="extend",
        help="give the file and line of each report in LOG (- for standard input),"
        " as comments in an ignorelist that settles them",
    )
    arguments = parser.parse_args()
    subjects = arguments.paths or arguments.pid or arguments.host
    if bool(subjects) == (arguments.explain is not None):
        parser.error("give either --explain LOG, or some of PATH, --pid and --host")
    if arguments.json and not subjects:
        parser.error("--explain prints an ignorelist, not JSON")
    return arguments


def check(arguments: argparse.Namespace) -> int:
    """Return 0 if all is sound, 1 if not, and 2 if something was not checked."""
    from ccfi.check.assess import Demands
    from ccfi.check.progress import progress
    from ccfi.check.survey import Survey
    from ccfi.check.text import print_survey

    demands = Demands(
        arguments.min_coverage,
        arguments.strict,
        arguments.level == "fast",
        arguments.verbose,
        arguments.max_code,
        arguments.jobs,
    )
    survey = Survey()
    with progress.running():
        survey.add_paths(
            arguments.paths, arguments.exclude, arguments.allow_empty, demands
        )
        for pid in arguments.pid:
            survey.add_process(pid, demands)
        if arguments.host:
            survey.add_host(demands)

    if arguments.json:
        print(
            json.dumps({"format": JSON_FORMAT, **dataclasses.asdict(survey)}, indent=1)
        )
    else:
        print_survey(survey, arguments.verbose)
    return 2 if survey.errors else 0 if survey.sound() else 1


def main() -> int:
    gc.set_threshold(100_000)  # What is read is much, and forms few cycles.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # As an ignorelist must be.
    arguments = parse_arguments()
    if not importlib.util.find_spec("elftools"):
        raise Failure("pyelftools is missing; install python3-pyelftools")
    if arguments.explain is not None:
        from ccfi.check.explain import explain

        return explain(arguments.explain)
    return check(arguments)


if __name__ == "__main__":
    run_program("ccfi-check", main)
