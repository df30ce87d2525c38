"""Picks the functions to make fast."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Container, Mapping

# The coldest functions, which share this part of the cost, are many, save next to
# nothing, and differ from one input to the next.
COLD = 0.03


class Candidates:
    def __init__(self, costs: Mapping[str, float], with_arrays: Container[str]) -> None:
        self.costs, self.total = costs, sum(costs.values())
        ranking = sorted(costs, key=lambda name: (-costs[name], name))
        hot = self.first_of(ranking, (1 - COLD) * self.total)
        # A later tier is used only for what the earlier ones cannot give.
        self.tiers = [
            [name for name in names if (name in with_arrays) == has_array]
            for names in (hot, ranking[len(hot) :])
            for has_array in (False, True)
        ]

    def cost_of(self, names: list[str]) -> float:
        return sum(self.costs[name] for name in names)

    def first_of(self, names: list[str], needed: float) -> list[str]:
        for count, name in enumerate(names):
            if needed <= 0:
                return names[:count]
            needed -= self.costs[name]
        return names

    def costing(self, needed: float) -> list[str]:
        """Return the fewest that cost NEEDED together, or else all."""
        chosen: list[str] = []
        earlier = self.total
        for tier in reversed(self.tiers):
            earlier -= self.cost_of(tier)
            chosen = (
                self.first_of(tier, needed - earlier - self.cost_of(chosen)) + chosen
            )
        return chosen
