"""Says on a terminal how far a long run has come."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

STDERR = 2
INTERVAL = 1  # In seconds.  A shorter run shows nothing.


class Progress:
    """One line, which a timer redraws.  It uses no escape sequence, and so suits any
    terminal."""

    def __init__(self) -> None:
        self.activity = ""
        self.start = time.monotonic()
        self.shown = 0  # In columns.

    def draw(self, *_: object) -> None:
        with suppress(OSError):
            if os.tcgetpgrp(STDERR) != os.getpgrp():
                return
            line = f"ccfi-check: {self.activity}, {time.monotonic() - self.start:.0f} s"
            # A line that wraps could not be erased.
            room = (os.get_terminal_size(STDERR).columns or 80) - 1
            line = line.ljust(self.shown)[:room]
            self.shown = len(line)
            os.write(STDERR, f"\r{line}".encode())

    @contextmanager
    def hidden(self) -> Iterator[None]:
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGALRM})
        try:
            if self.shown:
                with suppress(OSError):
                    os.write(STDERR, f"\r{' ' * self.shown}\r".encode())
                self.shown = 0
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    @contextmanager
    def running(self) -> Iterator[None]:
        if os.isatty(STDERR):
            signal.signal(signal.SIGALRM, self.draw)
            signal.setitimer(signal.ITIMER_REAL, INTERVAL, INTERVAL)
        try:
            yield
        finally:
            with self.hidden():
                signal.setitimer(signal.ITIMER_REAL, 0)
                signal.signal(signal.SIGALRM, signal.SIG_IGN)


progress = Progress()
