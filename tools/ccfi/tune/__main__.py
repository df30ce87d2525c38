"""Moves the fewest functions to the fast level that bring a job within a budget."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import importlib.util
import math
from pathlib import Path

from ccfi.failure import Failure, clean_up_on_signals, run_program


def budget(text: str) -> float:
    """A bare 0.1 could mean either a tenth or a thousandth."""
    value = float(text.removesuffix("%"))
    if not text.endswith("%") or not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is no percentage, such as 10%")
    return value / 100


def seconds(text: str) -> float:
    if not 0 <= (value := float(text)) < math.inf:
        raise ValueError(text)
    return value


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ccfi-tune", description=__doc__)
    add = parser.add_argument
    add(
        "--budget",
        metavar="PERCENT",
        type=budget,
        required=True,
        help="the CPU time that the job may take beyond stock's, such as 10%%",
    )
    add(
        "--list",
        metavar="FILE",
        type=Path,
        default=Path("ccfi.ignore"),
        help="the ignorelist to add to (default: %(default)s)",
    )
    add(
        "--stock",
        metavar="SHELL_COMMAND",
        help="the same job on a stock build, to measure against",
    )
    add(
        "--build",
        metavar="SHELL_COMMAND",
        help="compiles the program anew, with the list; needs --stock",
    )
    add(
        "--together",
        action="store_true",
        help="measure with both jobs running at once, which is much more exact",
    )
    add(
        "--seconds",
        type=seconds,
        default=30,
        help="the time to spend on each measurement (default: %(default)s)",
    )
    add("command", metavar="COMMAND", help="a typical job, on the hardened build")
    add("arguments", metavar="ARGUMENT", nargs=argparse.REMAINDER, help="for COMMAND")
    arguments = parser.parse_args()
    if "" in (arguments.command, arguments.stock, arguments.build):
        parser.error("a command is empty")
    if arguments.build and not arguments.stock:
        parser.error("--build needs --stock, to measure each build against")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if not importlib.util.find_spec("elftools"):
        raise Failure("pyelftools is missing; install python3-pyelftools")
    from ccfi.tune.jobs import Job, shell_job
    from ccfi.tune.lists import Ignorelist
    from ccfi.tune.timing import Timer
    from ccfi.tune.tuner import Tuner

    clean_up_on_signals()
    job = Job("the command", [arguments.command, *arguments.arguments])
    stock = shell_job("the command of --stock", arguments.stock)
    build = shell_job("the command of --build", arguments.build, keeps_output=True)
    timer = Timer(job, stock, arguments.seconds, arguments.together) if stock else None
    tuner = Tuner(job, timer, build, Ignorelist(arguments.list), arguments.budget)
    return 0 if tuner.tune() else 1


if __name__ == "__main__":
    run_program("ccfi-tune", main)
