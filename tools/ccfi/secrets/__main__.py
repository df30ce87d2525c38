"""From one label, finds the gates and the derived secrets that a command needs."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import importlib.util
import re
import tempfile
from pathlib import Path

from ccfi.failure import Failure, clean_up_on_signals, run_program


def declaration(text: str) -> tuple[str, int]:
    """Return the function, and a mask: bit 0 for its result, N for argument N."""
    found = re.fullmatch(r"([^\s:=]+)(?::([1-6](?:,[1-6])*))?", text)
    if not found:
        raise argparse.ArgumentTypeError(
            f"{text!r} is no symbol with numbers from 1 to 6, such as encrypt:1,2"
        )
    numbers = {int(each) for each in re.findall(r"\d", found[2] or "")}
    return found[1], sum(1 << number for number in numbers | {0})


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ccfi-secrets", description=__doc__)
    add = parser.add_argument
    add(
        "--build",
        metavar="SHELL_COMMAND",
        required=True,
        help="compiles the program anew, with the list",
    )
    add(
        "--list",
        metavar="FILE",
        type=Path,
        default=Path("ccfi.ignore"),
        help="the ignorelist to add to (default: %(default)s)",
    )
    add(
        "--public",
        metavar="FUNCTION[:N,...]",
        type=declaration,
        action="append",
        default=[],
        help="its result, and what it writes through those arguments, are no secrets",
    )
    add(
        "-v",
        "--verbose",
        action="store_true",
        help="name every function that the command never reached",
    )
    add("command", metavar="COMMAND", help="uses the secrets, as a test suite does")
    add("arguments", metavar="ARGUMENT", nargs=argparse.REMAINDER, help="for COMMAND")
    arguments = parser.parse_args()
    if "" in (arguments.command, arguments.build):
        parser.error("a command is empty")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if not importlib.util.find_spec("elftools"):
        raise Failure("pyelftools is missing; install python3-pyelftools")
    from ccfi.secrets.rounds import Search
    from ccfi.secrets.tracing import Tracer
    from ccfi.tune.lists import Ignorelist

    clean_up_on_signals()
    public: dict[str, int] = {}
    for name, mask in arguments.public:
        public[name] = public.get(name, 0) | mask
    ignorelist = Ignorelist(arguments.list)
    with tempfile.TemporaryDirectory() as work:
        tracer = Tracer(Path(work), [arguments.command, *arguments.arguments], public)
        search = Search(tracer, arguments.build, ignorelist)
        return 0 if search.run(arguments.verbose) else 1


if __name__ == "__main__":
    run_program("ccfi-secrets", main)
