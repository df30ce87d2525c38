"""Loops several jobs at once, so that they suffer the same neighbours and clock.

On a shared machine, runs that follow each other differ by up to 1.8 times."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass


@dataclass
class Sample:
    cpu_seconds: float
    # One run of a program, or so many requests.
    work: int
    peak_kib: int
    output: str


Job = Callable[[], Sample]


def on_core(index: int) -> list[str]:
    """Return the start of a command that stays on one processor."""
    cores = sorted(os.sched_getaffinity(0))
    return ["taskset", "--cpu-list", str(cores[index % len(cores)])]


def loop_together(jobs: dict[str, Job], seconds: float) -> dict[str, list[Sample]]:
    """A job that has its samples keeps going until all do, or the slowest would
    end alone, with the caches to itself."""
    deadline = time.monotonic() + seconds
    sampling = set(jobs)

    def loop(name: str) -> list[Sample]:
        try:
            samples = [jobs[name]()]
            while time.monotonic() < deadline and sampling:
                samples.append(jobs[name]())
            sampling.discard(name)
            while sampling:
                jobs[name]()
        except BaseException:
            sampling.clear()
            raise
        return samples

    with ThreadPoolExecutor(len(jobs)) as pool:
        try:
            return dict(zip(jobs, pool.map(loop, jobs)))
        finally:
            sampling.clear()
