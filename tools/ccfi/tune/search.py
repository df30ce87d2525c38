"""Rebuilds and measures until a budget holds."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Callable
from typing import NamedTuple

from ccfi.tune.choice import Candidates
from ccfi.tune.timing import Overhead

MOST_TRIALS = 6
# Another input runs other functions, so aim a little under the budget.
MARGIN, NEAR_ENOUGH = 0.01, 0.025


class Trial(NamedTuple):
    names: list[str]
    overhead: Overhead


def search(
    candidates: Candidates,
    first: Trial,
    saving: float,
    budget: float,
    measure: Callable[[list[str]], Trial],
) -> Trial:
    """Return the trial with the least moved that holds BUDGET, or else the one with
    all.  FIRST does not, and each sample that is moved should take SAVING off it."""
    over, within = first, None
    everything = candidates.costing(float("inf"))
    for number in range(MOST_TRIALS):
        moved = candidates.cost_of(over.names)
        if within or over.names:
            start, end = (over, within) if within else (first, over)
            gain = start.overhead.value - end.overhead.value
            price = candidates.cost_of(end.names) - candidates.cost_of(start.names)
            # Noise may hide the gain.
            saving = max(gain / price, saving / 4)
        needed = moved + (over.overhead.value - budget + MARGIN) / saving
        names = candidates.costing(needed)
        if not within and number == MOST_TRIALS - 1:
            names = everything
        if within and candidates.cost_of(names) >= candidates.cost_of(within.names):
            break
        trial = measure(names)
        if trial.overhead.value > budget:
            over = trial
        else:
            within = trial
        if over.names == everything or 0 <= budget - trial.overhead.value < NEAR_ENOUGH:
            break
    return within or over
