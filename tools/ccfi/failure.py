"""How a program gives up, and how it ends."""
# SPDX-License-Identifier: GPL-3.0-or-later

import io
import signal
import sys
from collections.abc import Callable
from typing import NoReturn


class Failure(Exception):
    """A reason to stop, worded for the user."""


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def clean_up_on_signals() -> None:
    """Have those that would end the program interrupt it, as Ctrl-C does."""
    for number in (signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


def run_program(name: str, main: Callable[[], int]) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape")  # A file's name is any bytes.
    try:
        sys.exit(main())
    except Failure as failure:
        print(f"{name}: {failure}", file=sys.stderr)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"{name}: {place}{cause_of(error)}", file=sys.stderr)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    sys.exit(2)
