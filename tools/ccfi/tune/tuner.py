"""One run of ccfi-tune, from the first profile to the final list."""
# SPDX-License-Identifier: GPL-3.0-or-later

import sys
from contextlib import suppress
from dataclasses import dataclass, field

from ccfi.failure import Failure
from ccfi.tune.choice import Candidates
from ccfi.tune.jobs import Job, Usage
from ccfi.tune.lists import Ignorelist
from ccfi.tune.profile import Profile, profile_of
from ccfi.tune.search import MARGIN, Trial, search
from ccfi.tune.summary import print_summary
from ccfi.tune.timing import Overhead, Timer

SHORTEST_JOB = 0.05  # In seconds.
# Samples pile up where AES is waited for, though other work goes on meanwhile.  This
# much of the time that they give to libccfi is typically overhead.
REAL_SHARE = 0.65
# Likewise of the time in fast code, whose checks are inline.
FAST_SHARE = 0.1
# The part of a function's overhead that the fast level typically takes away.
SPARED = 0.85
NOTABLE = 0.1  # A part of the time in libccfi.


def say(message: str) -> None:
    # The terminal or the pipe may be gone, while the list is still to be put back.
    with suppress(OSError):
        print(f"ccfi-tune: {message}", file=sys.stderr)


def estimate(profile: Profile, usage: Usage) -> Overhead:
    ours = REAL_SHARE * profile.in_runtime + FAST_SHARE * profile.in_fast_code
    return Overhead(1 / (1 - ours / profile.samples * usage.user / usage.seconds) - 1)


def require_symbols(profile: Profile) -> None:
    modules = profile.hardened_modules()
    if profile.unreadable > profile.samples:
        raise Failure("the program may not be read, as after PR_SET_DUMPABLE or setuid")
    if not modules:
        raise Failure("the command spent no time in code that CCFI built")
    if not any(module.elf.has_symbols for module in modules):
        names = ", ".join(module.name for module in modules)
        raise Failure(f"{names}: no symbols; tune a build that is not stripped")


def ignores(new: Profile, old: Profile, names: list[str]) -> bool:
    """Whether the build of NEW has taken no notice of NAMES."""
    before, after = old.functions, new.functions
    unchanged = all(before.get(name) == each for name, each in after.items())
    return unchanged or all(x in after and not after[x].fast for x in names)


@dataclass
class Tuner:
    job: Job
    timer: Timer | None
    build: Job | None
    ignorelist: Ignorelist
    budget: float
    # By the names that their builds were given.
    profiles: dict[tuple[str, ...], Profile] = field(default_factory=dict)
    built: list[str] | None = None  # Those of our last build.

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
        if names and ignores(profile, self.profiles[()], names):
            raise Failure(
                f"{names[0]} is still full after the build, which must compile anew,"
                f" with -fplugin-arg-ccfi-ignorelist={self.ignorelist.path.absolute()}"
            )
        if self.timer:
            overhead = self.timer.overhead()
            say(f"the overhead is {overhead}")
        else:
            overhead = estimate(profile, usage)
        unit, known = profile.weight(overhead.value), set(names)
        costs = {
            name: unit * cost
            for name, cost in profile.costs.items()
            if name not in known and not self.ignorelist.has(name)
        }
        return Trial(names, overhead, Candidates(costs, profile.with_arrays(costs)))

    def review(self, profile: Profile) -> None:
        """Say what stands in the way, by the first PROFILE."""
        for name, function in profile.functions.items():
            if profile.checks[name] and not function.fast and self.ignorelist.has(name):
                raise Failure(
                    f"{name} is fast in {self.ignorelist.path} but full in the program;"
                    " build it with that list first"
                )
        for name in profile.unnamed:
            say(f"{name} lacks symbols, so its checks stay as they are")
        if profile.unexplained > profile.in_runtime * NOTABLE:
            say("without -g, the checks of inlined functions cannot be found or moved")
        if not self.timer:
            say("without --stock, the overhead is a guess that may be far off")

    def write_list(self, names: list[str]) -> None:
        spellings: dict[str, set[str]] = {name: {name} for name in names}
        for profile in self.profiles.values():
            for name, function in profile.functions.items():
                spellings.get(name, set()).update(function.spellings)
        entries = dict.fromkeys(x for each in spellings.values() for x in sorted(each))
        self.ignorelist.extend([*entries], f"ccfi-tune --budget {100 * self.budget:g}%")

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
        before, candidates = first.overhead, first.candidates
        if before.value <= self.budget or not candidates.costs:
            return first
        profile = self.profiles[()]
        in_runtime = profile.in_runtime * profile.weight(before.value)
        saving = SPARED * before.value / in_runtime
        if self.build:
            return search(first, saving, self.budget, self.try_out)
        names = candidates.costing((before.value - self.budget + MARGIN) / saving)
        expected = Overhead(before.value - saving * candidates.cost_of(names))
        return Trial(names, expected, candidates)

    def explain_miss(self, best: Trial) -> None:
        say(f"the budget is out of reach: the overhead stays at {best.overhead}")
        if best.names:
            say(f"that is with {len(best.names)} made fast, and little left to move")
        else:
            say("no full function that a list can name spends time on checks")
        modules = self.profiles[()].hardened_modules()
        if not all(each.elf.notes.wholly_fast for each in modules):
            say("a module with full code signs what it stores; src:*=fast spares that")

    def tune(self) -> bool:
        """Return whether the budget holds.  If not, the list is as it was."""
        say("profiling")
        first = self.examine([])
        self.review(self.profiles[()])
        try:
            chosen = self.choose(first)
            holds = chosen.overhead.value <= self.budget
            names = chosen.names if holds else []
            if self.built not in (None, names):
                say("building with the final list")
                self.rebuild(names)
        except BaseException:
            if self.built is not None:
                say("the last build is of a trial; build again")
                self.ignorelist.restore()
            raise
        if names and not self.build:
            self.write_list(names)
        elif not names and self.built is not None:
            self.ignorelist.restore()
        if holds:
            last = self.profiles.get(tuple(names))
            print_summary(first, self.profiles[()], chosen, last, self.ignorelist.path)
        else:
            self.explain_miss(chosen)
        return holds
