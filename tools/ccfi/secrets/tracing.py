"""Runs the command under the tracer, and reads what that has found."""
# SPDX-License-Identifier: GPL-3.0-or-later

import enum
import os
import shlex
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ccfi.commands import output_of
from ccfi.failure import Failure
from ccfi.tune.jobs import Job

SOURCES = Path(__file__).with_name("tracer")
COMPILERS = ("gcc", "gcc-14", "gcc-13", "gcc-12")
PLATFORM = "amd64-linux"
# A tool is a program of its own, with no libc, at an address that Valgrind fixes.
FLAGS = (
    "-O2 -DVGA_amd64 -DVGO_linux -DVGP_amd64_linux -fno-builtin -fno-strict-aliasing"
    " -fno-stack-protector -fno-pie -no-pie -static -nostdlib -u _start"
)


class Event(enum.IntFlag):
    """See tracer/tracer.h."""

    TOUCHED = 1
    HELD = 2
    SENT = 4
    STRAYED = 8
    FILLED = 16


@dataclass(eq=False)
class Context:
    """A function, and the calls that lead to it."""

    parent: "Context | None"
    events: Event
    offset: int
    symbol: str
    module: str
    # What first wrote derived data to a block of its allocating, or to its frame.
    block_writer: "Context | None" = None
    frame_writer: "Context | None" = None

    def chain(self) -> Iterator["Context"]:
        """Yield it and its callers, outwards."""
        each: Context | None = self
        while each:
            yield each
            each = each.parent


class Variable(NamedTuple):
    symbol: str
    module: str
    writer: Context | None


@dataclass
class Trace:
    has_secrets: bool = False
    crossings: int = 0
    contexts: list[Context] = field(default_factory=list)  # Callers come first.
    variables: list[Variable] = field(default_factory=list)

    def read(self, path: Path) -> None:
        contexts: dict[str, Context] = {}
        writers = []
        for line in os.fsdecode(path.read_bytes()).split("\0")[:-1]:
            kind, rest = line.split("\t", 1)
            if kind == "gates":
                stacks, crossings = map(int, rest.split("\t"))
                self.has_secrets |= bool(stacks)
                self.crossings += crossings
            elif kind == "context":
                *numbers, symbol, module = rest.split("\t", 7)
                number, parent, events, block, frame, offset = numbers
                contexts[number] = Context(
                    contexts.get(parent),
                    Event(int(events)),
                    int(offset),
                    symbol,
                    module,
                )
                writers.append((contexts[number], block, frame))
            else:
                writer, symbol, module = rest.split("\t", 2)
                self.variables.append(Variable(symbol, module, contexts.get(writer)))
        for context, block, frame in writers:
            context.block_writer = contexts.get(block)
            context.frame_writer = contexts.get(frame)
        self.contexts += contexts.values()


def compile_tracer(program: Path) -> None:
    """It must have the core of the Valgrind that runs it, so it comes as source."""
    for tool, package in (("valgrind", "valgrind"), ("pkg-config", "pkgconf")):
        if not shutil.which(tool):
            raise Failure(f"{tool} is missing; install {package}")

    def asked(*questions: str) -> list[str]:
        return shlex.split(output_of("pkg-config", *questions, "valgrind"))

    [address], [libraries] = (
        asked(f"--variable={name}") for name in ("valt_load_address", "libdir")
    )
    output_of(
        next(filter(shutil.which, COMPILERS), "gcc"),
        *FLAGS.split(),
        f"-Wl,-Ttext-segment={address}",
        *sorted(SOURCES.glob("*.c")),
        *asked("--cflags", "--libs"),
        *Path(libraries, "valgrind").glob(f"libgcc-sup-{PLATFORM}.a"),
        "-o",
        program,
    )


class Tracer:
    def __init__(self, work: Path, command: list[str], public: dict[str, int]) -> None:
        self.work, self.command, self.public = work, command, public
        if not shutil.which(command[0]) and "/" not in command[0]:
            raise Failure(f"there is no command {command[0]}")
        compile_tracer(work / f"tracer-{PLATFORM}")

    def run(self, derived: Iterable[tuple[str, str]]) -> Trace:
        """DERIVED has the prefix and the name of each secret that is no label."""
        # Valgrind looks for a tool only by a path from its own directory.
        tool = "../" * 16 + str(self.work / "tracer")
        words = [
            *("valgrind", f"--tool={tool}", "--command-line-only=yes", "-q"),
            *("--trace-children=yes", "--demangle=no", "--vgdb=no"),
            *("--show-below-main=yes", f"--findings={self.work}"),
            *(f"--{prefix}={name}=" for prefix, name in derived),
            *(f"--public={name}={mask}" for name, mask in self.public.items()),
        ]
        Job("the command", [*words, "--", *self.command], keeps_output=True).run()
        trace = Trace()
        for path in sorted(self.work.glob("*.found")):
            trace.read(path)
            path.unlink()
        return trace
