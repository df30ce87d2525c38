"""Samples a command and all that it starts.  It uses ptrace, since Debian lets only
root use perf."""
# SPDX-License-Identifier: GPL-3.0-or-later

import ctypes
import errno
import os
import random
import signal
from array import array
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ccfi.check.mappings import Mapping, parse_mappings
from ccfi.failure import Failure
from ccfi.tune.jobs import Job

STACK_BYTES = 1024

CONT, GETREGS, SETREGS, DETACH = 7, 12, 13, 17
SEIZE, INTERRUPT, LISTEN = 0x4206, 0x4207, 0x4208
# Follow fork, vfork, clone, exec and exit, and leave no process behind if we die.
OPTIONS = 0x2 | 0x4 | 0x8 | 0x10 | 0x40 | 0x100000
EVENT_EXIT, EVENT_STOP = 6, 128
# __WALL, and __WCLONE, which passes over children that we have only inherited.
ALL, ONLY_TRACED = 0x40000000, -0x80000000
# The words of struct user_regs_struct.
R8, RAX, ORIG_RAX, RIP, RSP, REGISTERS = 9, 10, 15, 16, 19, 27
ERESTARTNOHAND = 514

known_mappings = lru_cache(maxsize=16)(parse_mappings)
libc = ctypes.CDLL(None, use_errno=True)
libc.ptrace.argtypes = [ctypes.c_long] * 4
libc.ptrace.restype = ctypes.c_long


class Sample(NamedTuple):
    """It is of a task that stands still until the sample has been taken in."""

    proc: Path
    mappings: list[Mapping]
    rip: int
    r8: int
    rsp: int

    def stack(self) -> "array[int]":
        with (self.proc / "mem").open("rb", buffering=0) as memory:
            data = os.pread(memory.fileno(), STACK_BYTES, self.rsp)
        return array("Q", data[: len(data) & ~7])


def ptrace(request: int, task: int, data: int = 0) -> None:
    if libc.ptrace(request, task, 0, data) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def registers_of(task: int) -> "ctypes.Array[ctypes.c_int64]":
    registers = (ctypes.c_int64 * REGISTERS)()
    ptrace(GETREGS, task, ctypes.addressof(registers))
    return registers


def repeat_broken_call(task: int) -> None:
    """Any stop makes some calls fail, such as epoll_wait.  Only a handler should."""
    registers = registers_of(task)
    if registers[ORIG_RAX] >= 0 and registers[RAX] == -errno.EINTR:
        registers[RAX] = -ERESTARTNOHAND
        ptrace(SETREGS, task, ctypes.addressof(registers))


def runs(task: int) -> bool:
    try:
        status = Path(f"/proc/{task}/task/{task}/stat").read_bytes()
    except OSError:
        return False
    return status.rpartition(b") ")[2].startswith(b"R")


class Sampler:
    def __init__(self, interval: float, take: Callable[[Sample], None]) -> None:
        self.interval, self.take = interval, take
        self.tasks: set[int] = set()
        self.asked: set[int] = set()
        self.leaving = False
        self.unreadable = 0  # Samples, as of a process that has made itself undumpable.

    def tick(self, *_: object) -> None:
        if not self.asked:
            running = list(filter(runs, self.tasks))
            random.shuffle(running)
            # The others only wait for a processor.
            for task in running[: len(os.sched_getaffinity(0))]:
                self.interrupt(task)
        self.wind_up()

    def wind_up(self) -> None:
        # A fixed beat could fall in with one of the program's.
        signal.setitimer(signal.ITIMER_REAL, self.interval * random.uniform(0.5, 1.5))

    def interrupt(self, task: int) -> None:
        with suppress(ProcessLookupError):
            ptrace(INTERRUPT, task)
            self.asked.add(task)

    def sample(self, task: int) -> None:
        registers = registers_of(task)
        if registers[ORIG_RAX] >= 0:  # It was in a system call.
            return
        proc = Path(f"/proc/{task}")
        try:
            mappings = known_mappings((proc / "maps").read_bytes())
            self.take(Sample(proc, mappings, *(registers[x] for x in (RIP, R8, RSP))))
        except OSError:
            self.unreadable += 1

    def stopped(self, task: int, event: int, number: int) -> None:
        if event in (0, EVENT_STOP):
            repeat_broken_call(task)
        # A first thread that has ended before the others could never be let go.
        if self.leaving or event == EVENT_EXIT:
            self.tasks.discard(task)
            ptrace(DETACH, task, 0 if event else number)
        elif event != EVENT_STOP:
            ptrace(CONT, task, 0 if event else number)
        elif number != signal.SIGTRAP:
            ptrace(LISTEN, task)  # The program has stopped it.
        else:
            if task in self.asked:
                self.sample(task)
                self.wind_up()
            ptrace(CONT, task)

    def follow_until(self, last: int | None) -> int:
        """Return the status with which the task LAST ends."""
        while True:
            task, status = os.waitpid(-1, ONLY_TRACED if self.leaving else ALL)
            if os.WIFSTOPPED(status):
                self.tasks.add(task)
                with suppress(ProcessLookupError):  # It has been killed meanwhile.
                    self.stopped(task, status >> 16, os.WSTOPSIG(status))
            else:
                self.tasks.discard(task)
                if task == last:
                    return status
            self.asked.discard(task)

    def let_go(self) -> None:
        """What the command leaves running is not ours to end."""
        self.leaving = True
        for task in self.tasks:
            self.interrupt(task)
        with suppress(ChildProcessError):
            self.follow_until(None)

    def run(self, job: Job) -> None:
        waiting = ["/bin/sh", "-c", 'kill -STOP $$ && exec "$@"', "sh", *job.words]
        with Job(f"{job.title}, when traced,", waiting).started() as process:
            os.waitpid(process.pid, os.WUNTRACED)
            try:
                ptrace(SEIZE, process.pid, OPTIONS)
            except OSError as error:
                process.kill()
                hint = ""
                if error.errno == errno.EPERM:
                    hint = "; see kernel.yama.ptrace_scope, or the sandbox's rules"
                raise Failure(f"cannot use ptrace: {error.strerror}{hint}") from error
            os.kill(process.pid, signal.SIGCONT)
            signal.signal(signal.SIGALRM, self.tick)
            self.wind_up()
            try:
                status = self.follow_until(process.pid)
            finally:
                # The next command would inherit SIG_IGN.
                signal.signal(signal.SIGALRM, lambda *_: None)
                signal.setitimer(signal.ITIMER_REAL, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            self.let_go()
