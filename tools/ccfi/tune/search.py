"""Rebuilds and measures until a budget holds."""
# SPDX-License-Identifier: GPL-3.0-or-later

import math
from collections.abc import Callable
from typing import NamedTuple

from ccfi.tune.choice import Candidates
from ccfi.tune.timing import Overhead

MOST_STEPS, MOST_TRIMS = 5, 5
# Another input runs other functions, so aim a little under the budget.
MARGIN, NEAR_ENOUGH = 0.01, 0.025
LUCK = 1.25  # A step may save so many times what is expected.


class Trial(NamedTuple):
    names: list[str]
    overhead: Overhead
    # Those of this build.  Moving a function changes what is inlined, and so
    # makes others hot.
    candidates: Candidates


Measure = Callable[[list[str]], Trial]


def trimmed(base: Trial, within: Trial, budget: float, measure: Measure) -> Trial:
    """WITHIN has added enough to BASE.  See whether less will do."""

    def added(names: list[str]) -> float:
        return base.candidates.cost_of(names[len(base.names) :])

    over = base
    for _ in range(MOST_TRIMS):
        if budget - within.overhead.value < NEAR_ENOUGH:
            break
        excess = over.overhead.value - budget + MARGIN
        part = excess / (over.overhead.value - within.overhead.value)
        low, high = added(over.names), added(within.names)
        names = base.names + base.candidates.costing(low + part * (high - low))
        if added(names) >= high:
            break
        trial = measure(names)
        if trial.overhead.value > budget:
            over = trial
        else:
            within = trial
    return within


def search(first: Trial, saving: float, budget: float, measure: Measure) -> Trial:
    """Return a trial that holds BUDGET, which FIRST does not, or else the last.
    Each unit of a candidate's cost should take SAVING off the overhead."""
    over, hoped = first, saving
    for steps_left in reversed(range(MOST_STEPS)):
        excess = over.overhead.value - budget
        needed = (excess + MARGIN) / saving if steps_left else math.inf
        more = over.candidates.costing(needed)
        # Where those with no array might just do, they get their chance.
        plain = over.candidates.tiers[0]
        if (
            steps_left
            and excess / saving / LUCK <= over.candidates.cost_of(plain) < needed
        ):
            more = plain
        if not more:
            break
        trial = measure(over.names + more)
        if trial.overhead.value <= budget:
            return trimmed(over, trial, budget, measure)
        gain = over.overhead.value - trial.overhead.value
        # Noise may hide the gain.
        saving = max(gain / over.candidates.cost_of(more), saving / 4)
        took_all = len(more) == len(over.candidates.costs)
        over = trial
        if took_all and hoped * trial.candidates.total < (excess - gain) / 2:
            break
    return over
