"""Measures a job's CPU time against that of its stock twin."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import statistics
import time
from dataclasses import dataclass
from typing import NamedTuple

from ccfi.tune.jobs import Job, usage_of

FEWEST_PAIRS = 5
# So many pairs that agree so well end a measurement early.
MANY_PAIRS, SMALL_ERROR = 12, 0.005


class Overhead(NamedTuple):
    value: float
    error: float | None = None  # None for an estimate.

    def __str__(self) -> str:
        if self.error is None:
            return f"{self.value:.0%}, estimated"
        return f"{self.value:.1%}, measured (standard error {100 * self.error:.1f})"


@dataclass
class Timer:
    job: Job
    stock: Job
    seconds: float
    together: bool

    def ratio_in_turn(self, stock_first: bool) -> float:
        if stock_first:
            stock = self.stock.run()
            return self.job.run().seconds / stock.seconds
        return self.job.run().seconds / self.stock.run().seconds

    def ratio_together(self) -> float:
        """On one processor, both meet the same neighbours and the same clock."""
        allowed = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {max(allowed)})
        try:
            with self.stock.started() as stock, self.job.started() as hardened:
                return usage_of(hardened).seconds / usage_of(stock).seconds
        finally:
            os.sched_setaffinity(0, allowed)

    def overhead(self) -> Overhead:
        deadline = time.monotonic() + self.seconds
        ratios: list[float] = []
        while True:
            if self.together:
                ratios.append(self.ratio_together())
            else:
                ratios.append(self.ratio_in_turn(len(ratios) % 2 == 0))
            if len(ratios) < FEWEST_PAIRS:
                continue
            low, median, high = statistics.quantiles(ratios)
            # The median's standard error, were the ratios normal.
            error = 0.93 * (high - low) / len(ratios) ** 0.5
            settled = len(ratios) >= MANY_PAIRS and error < SMALL_ERROR
            if settled or time.monotonic() > deadline:
                return Overhead(median - 1, error)
