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
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ccfi.failure import Failure, run_program

if TYPE_CHECKING:
    from ccfi.check.survey import Survey
    from ccfi.root import Root

JSON_FORMAT = 1
MAX_CODE = 32  # In MiB.  Each takes about 55 MiB of memory.
MAX_UNPACKED = 4096  # In MiB.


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
        help="an ELF file, an archive, a Debian package, a tar file, a wheel, a container"
        " image, or a directory of them",
    )
    add("-p", "--pid", type=int, action="append", default=[], help="a running process")
    add("--host", action="store_true", help="what this machine offers")
    add("--packages", action="store_true", help="list the installed packages")
    add("--processes", action="store_true", help="list the running processes")
    add("--inventory", action="store_true", help="list both, with states and modes")
    add(
        "--root",
        metavar="IMAGE",
        help="check the system in a directory, a tar file or a container image",
    )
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
        "--count-assembly",
        action="store_true",
        help="count hand-written assembly against that share",
    )
    add(
        "--max-loose",
        metavar="PERCENT",
        type=percentage,
        default=100,
        help="fail a file that has more of its loads loose",
    )
    add(
        "--strict",
        action="store_true",
        help="also fail on any unchecked branch or return, a library that is not known"
        " to be hardened, readable secrets or key, or a mode other than enforce",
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
        "--max-unpacked",
        metavar="MIB",
        type=count,
        default=MAX_UNPACKED,
        help="refuse a file that unpacks to more than this (default: %(default)s)",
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
    add(
        "--debug-dir",
        metavar="DIR",
        type=Path,
        action="append",
        default=[],
        help="also look in DIR for debugging files, by build ID, and for split DWARF",
    )
    arguments = parser.parse_args()
    settle_subjects(parser, arguments)
    return arguments


def settle_subjects(
    parser: argparse.ArgumentParser, arguments: argparse.Namespace
) -> None:
    rooted, explains = arguments.root is not None, arguments.explain is not None
    if arguments.root == "":
        parser.error("--root is empty")
    if rooted and (arguments.pid or arguments.processes):
        parser.error("nothing runs under --root; leave out --pid and --processes")
    arguments.parts = {
        part
        for part in ("packages", "processes")
        if getattr(arguments, part)
        or (arguments.inventory and not (rooted and part == "processes"))
    }
    subjects = arguments.paths or arguments.pid or arguments.host or arguments.parts
    if rooted and not (subjects or explains):
        subjects = arguments.paths = ["/"]
    if bool(subjects) == explains:
        parser.error(
            "give either --explain LOG,"
            " or some of PATH, --pid, --host, --inventory and --root"
        )
    if arguments.json and not subjects:
        parser.error("--explain prints an ignorelist, not JSON")


@contextmanager
def root_of(arguments: argparse.Namespace) -> Iterator["Root"]:
    from ccfi.check.containers import open_root
    from ccfi.check.messages import printable, reason_for
    from ccfi.check.unpacking import Allowance
    from ccfi.root import THIS_SYSTEM

    if arguments.root is None:
        yield THIS_SYSTEM
        return
    allowance = Allowance(arguments.max_unpacked)
    with tempfile.TemporaryDirectory(prefix="ccfi-check.") as scratch:
        try:
            root = open_root(Path(arguments.root), Path(scratch), allowance)
        except Exception as error:
            message = f"{arguments.root}: {reason_for(error)}"
            raise Failure(printable(message)) from error
        yield root


def survey_of(arguments: argparse.Namespace, root: "Root") -> "Survey":
    from ccfi.check.assess import Demands
    from ccfi.check.debug_files import DebugFiles
    from ccfi.check.survey import Survey

    demands = Demands(
        min_coverage=arguments.min_coverage,
        strict=arguments.strict,
        allows_fast=arguments.level == "fast",
        verbose=arguments.verbose,
        max_code=arguments.max_code,
        jobs=arguments.jobs,
        max_loose=arguments.max_loose,
        counts_assembly=arguments.count_assembly,
        max_unpacked=arguments.max_unpacked,
        debug_files=DebugFiles(arguments.debug_dir, root),
    )
    survey = Survey()
    survey.add_paths(
        arguments.paths, root, arguments.exclude, arguments.allow_empty, demands
    )
    for pid in arguments.pid:
        survey.add_process(pid, demands)
    if arguments.host:
        survey.add_host(root, demands)
    if arguments.parts:
        survey.add_inventory(arguments.parts, root, arguments.exclude, demands)
    return survey


def check(arguments: argparse.Namespace) -> int:
    """Return 0 if all is sound, 1 if not, and 2 if something was not checked."""
    from ccfi.check.progress import progress
    from ccfi.check.text import print_survey

    # An unpacked image is removed before a closed pipe can end us.
    progress.activity = "unpacking the root"
    with progress.running(), root_of(arguments) as root:
        survey = survey_of(arguments, root)
    if arguments.json:
        print(
            json.dumps({"format": JSON_FORMAT, **dataclasses.asdict(survey)}, indent=1)
        )
    else:
        print_survey(survey, arguments.verbose)
    return 2 if survey.errors else 0 if survey.sound(arguments.strict) else 1


def main() -> int:
    gc.set_threshold(100_000)  # What is read is much, and forms few cycles.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # As an ignorelist must be.
    arguments = parse_arguments()
    if not importlib.util.find_spec("elftools"):
        raise Failure("pyelftools is missing; install python3-pyelftools")
    if arguments.explain is None:
        return check(arguments)
    from ccfi.check.debug_files import DebugFiles
    from ccfi.check.explain import explain

    with root_of(arguments) as root:
        return explain(arguments.explain, root, DebugFiles(arguments.debug_dir, root))


if __name__ == "__main__":
    run_program("ccfi-check", main)
