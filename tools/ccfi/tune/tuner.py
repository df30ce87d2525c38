"""One run of ccfi-tune, from the profile to the summary."""
# SPDX-License-Identifier: GPL-3.0-or-later

import sys
from dataclasses import dataclass, field

from ccfi.failure import Failure
from ccfi.tune.choice import Candidates
from ccfi.tune.jobs import Job
from ccfi.tune.lists import Ignorelist
from ccfi.tune.profile import Profile, profile_of
from ccfi.tune.search import MARGIN, Trial, search
from ccfi.tune.timing import Overhead, Timer

SHORTEST_JOB = 0.05  # In seconds.
# Samples pile up where AES is waited for, though other work goes on meanwhile.  This
# much of the time that they give to libccfi is typically overhead.
REAL_SHARE = 0.65
# The part of a function's overhead that the fast level typically takes away.
SPARED = 0.85


def say(message: str) -> None:
    print(f"ccfi-tune: {message}", file=sys.stderr)


def share(part: float, whole: float) -> str:
    """Never 100% for less than all."""
    return f"{1000 * part // whole / 10 if part < whole else 100:g}%"


def weight(profile: Profile, overhead: Overhead) -> float:
    """Return what a sample stands for, as a part of the stock job's time."""
    return (1 + overhead.value) / profile.samples


def require_symbols(profile: Profile) -> None:
    modules = profile.hardened_modules()
    if not modules:
        raise Failure("the command spent no time in code that CCFI built")
    if not any(module.elf.has_symbols for module in modules):
        names = ", ".join(module.name for module in modules)
        raise Failure(f"{names}: no symbols; tune a build that is not stripped")


@dataclass
class Tuner:
    job: Job
    timer: Timer | None
    build: Job | None
    ignorelist: Ignorelist
    budget: float
    # By the names that their builds were given.
    profiles: dict[tuple[str, ...], Profile] = field(default_factory=dict)
    built: list[str] = field(default_factory=list)  # Those of the last build.

    def examine(self, names: list[str]) -> Trial:
        """Profile and measure the build that is there, which has NAMES fast."""
        usage = self.job.run()
        if usage.seconds < SHORTEST_JOB and not names:
            raise Failure(
                f"the command takes only {1000 * usage.seconds:.0f} ms of CPU time;"
                " give it a job of about a second"
            )
        profile = self.profiles[tuple(names)] = profile_of(self.job, usage)
        require_symbols(profile)
        functions = profile.functions()
        if names and all(x in functions and not functions[x].fast for x in names):
            raise Failure(
                f"{names[0]} is still full after the build, which must compile anew,"
                f" with -fplugin-arg-ccfi-ignorelist={self.ignorelist.path}"
            )
        if self.timer:
            overhead = self.timer.overhead()
            say(f"the overhead is {overhead}")
        else:
            ours = profile.in_runtime / profile.samples * usage.user / usage.seconds
            overhead = Overhead(1 / (1 - REAL_SHARE * ours) - 1)
        unit, known = weight(profile, overhead), set(names)
        costs = {x: unit * cost for x, cost in profile.costs.items() if x not in known}
        with_arrays = {name for name, each in functions.items() if each.has_array}
        return Trial(names, overhead, Candidates(costs, with_arrays))

    def write_list(self, names: list[str]) -> None:
        self.ignorelist.extend(names, f"ccfi-tune --budget {100 * self.budget:g}%")

    def rebuild(self, names: list[str]) -> None:
        assert self.build
        self.built = names
        self.write_list(names)
        self.build.run()

    def try_out(self, names: list[str]) -> Trial:
        say(f"building, with {len(names)} made fast")
        self.rebuild(names)
        return self.examine(names)

    def choose(self, first: Trial) -> Trial:
        before, candidates, profile = (
            first.overhead,
            first.candidates,
            self.profiles[()],
        )
        if before.value <= self.budget or not candidates.costs:
            return first
        saving = SPARED * before.value / (profile.in_runtime * weight(profile, before))
        if self.build:
            return search(first, saving, self.budget, self.try_out)
        names = candidates.costing((before.value - self.budget + MARGIN) / saving)
        expected = Overhead(before.value - saving * candidates.cost_of(names))
        return Trial(names, expected, candidates)

    def nearest_profile(self, trial: Trial) -> Profile:
        """If TRIAL was not built, that is the first build's."""
        return self.profiles.get(tuple(trial.names), self.profiles[()])

    def full_checks(self, trial: Trial) -> float:
        """Return their time."""
        profile = self.nearest_profile(trial)
        moved = sum(profile.checks[name] for name in trial.names)
        return (profile.checks.total() - moved) * weight(profile, trial.overhead)

    def summarise(self, first: Trial, chosen: Trial) -> None:
        old = self.profiles[()].functions()
        new = self.nearest_profile(chosen).functions()
        made = set(chosen.names)
        fast = made | {name for name, each in (old | new).items() if each.fast}
        total = len(made.union(old, new))
        with_arrays = sum(x.has_array for x in (old | new).values() if x.name in made)
        # With one profile, the samples are compared as they are.
        after = chosen if self.build else chosen._replace(overhead=first.overhead)
        checks = share(self.full_checks(after), self.full_checks(first))
        if any(each.fast for each in old.values()):
            checks += " of the full ones"
        print(
            f"overhead before:  {first.overhead}",
            f"overhead now:     {chosen.overhead}",
            f"made fast:        {len(made)}, {with_arrays} with an array on the stack,"
            f" in {self.ignorelist.name}",
            f"functions:        {total - len(fast)} of {total} stay full"
            f" ({share(total - len(fast), total)})",
            f"executed checks:  {checks} stay full",
            sep="\n",
        )

    def explain_miss(self, best: Trial) -> None:
        say(f"the budget is out of reach: the least overhead is {best.overhead}")
        if best.names:
            say("that is with each function fast whose checks took any time")
        else:
            say("no full function with a symbol spends time on checks")
        profile = self.nearest_profile(best)
        if profile.in_fast_code:
            say("inlined functions keep their checks, and only -g shows which they are")
        if not all(x.elf.notes.wholly_fast for x in profile.hardened_modules()):
            say("a module with full code signs what it stores; src:*=fast spares that")

    def tune(self) -> bool:
        """Return whether the budget holds.  If not, the list is as it was."""
        say("profiling")
        first = self.examine([])
        for name in self.profiles[()].unnamed:
            say(f"{name} lacks symbols, so its checks stay as they are")
        if not self.timer:
            say("without --stock, the overhead is a guess that may be far off")
        try:
            chosen = self.choose(first)
            holds = chosen.overhead.value <= self.budget
            names = chosen.names if holds else []
            if self.build and names != self.built:
                say("building with the final list")
                self.rebuild(names)
            if names and not self.build:
                self.write_list(names)
        except BaseException:
            if self.built:
                self.ignorelist.restore()
                say("the list is as it was, but the last build is of a trial")
            raise
        if holds:
            self.summarise(first, chosen)
        else:
            self.explain_miss(chosen)
        return holds
