"""One run of ccfi-tune, from the profile to the summary."""
# SPDX-License-Identifier: GPL-3.0-or-later

import sys
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.failure import Failure
from ccfi.tune.choice import Candidates
from ccfi.tune.jobs import Job
from ccfi.tune.lists import Ignorelist
from ccfi.tune.modules import Module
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


def share(part: int, whole: int) -> str:
    """Never 100% for less than all."""
    return f"{1000 * part // whole / 10 if whole else 100:g}%"


@dataclass
class Tuner:
    job: Job
    timer: Timer | None
    build: Job | None
    ignorelist: Ignorelist
    budget: float
    profile: Profile = field(default_factory=Profile)
    built: list[str] = field(default_factory=list)  # What the last build was given.

    def take_profile(self) -> Overhead:
        usage = self.job.run()
        if usage.seconds < SHORTEST_JOB:
            raise Failure(
                f"the command takes only {1000 * usage.seconds:.0f} ms of CPU time;"
                " give it a job of about a second"
            )
        say("profiling")
        profile = self.profile = profile_of(self.job, usage)
        modules = profile.hardened_modules()
        if not modules:
            raise Failure("the command spent no time in code that CCFI built")
        if not any(module.elf.has_symbols for module in modules):
            names = ", ".join(module.name for module in modules)
            raise Failure(f"{names}: no symbols; tune a build that is not stripped")
        for name in profile.unnamed:
            say(f"{name} lacks symbols, so its checks stay as they are")
        if self.timer:
            say("measuring")
            return self.timer.overhead()
        say("without --stock, the overhead is a guess that may be far off")
        ours = profile.in_runtime / profile.samples * usage.user / usage.seconds
        return Overhead(1 / (1 - REAL_SHARE * ours) - 1)

    def write_list(self, names: list[str]) -> None:
        self.ignorelist.extend(names, f"ccfi-tune --budget {100 * self.budget:g}%")

    def rebuild(self, names: list[str]) -> None:
        assert self.build
        self.write_list(names)
        self.built = names
        self.build.run()
        wrong = [
            name
            for old in self.profile.hardened_modules()
            if old.functions
            for name, new in Module(Path(old.name), old.name).functions.items()
            if name in names and not new.fast
        ]
        if names and set(wrong) == set(names):
            raise Failure(
                f"{names[0]} is still full after the build, which must compile anew,"
                f" with -fplugin-arg-ccfi-ignorelist={self.ignorelist.path}"
            )

    def try_out(self, names: list[str]) -> Trial:
        assert self.timer
        say(f"building, with {len(names)} made fast")
        self.rebuild(names)
        overhead = self.timer.overhead()
        say(f"that takes {overhead}")
        return Trial(names, overhead)

    def choose(self, before: Overhead) -> Trial:
        if before.value <= self.budget or not self.profile.costs:
            return Trial([], before)
        functions = self.profile.functions()
        with_arrays = {name for name, each in functions.items() if each.has_array}
        candidates = Candidates(self.profile.costs, with_arrays)
        saving = SPARED * before.value / self.profile.in_runtime
        if self.build:
            first = Trial([], before)
            return search(candidates, first, saving, self.budget, self.try_out)
        names = candidates.costing((before.value - self.budget + MARGIN) / saving)
        return Trial(names, Overhead(before.value - saving * candidates.cost_of(names)))

    def summarise(self, before: Overhead, chosen: Trial) -> None:
        functions, checks = self.profile.functions(), self.profile.checks
        fast = sum(each.fast for each in functions.values())
        full = len(functions) - fast - len(chosen.names)
        moved = sum(checks[name] for name in chosen.names)
        with_arrays = sum(functions[name].has_array for name in chosen.names)
        kept = share(checks.total() - moved, checks.total())
        print(
            f"overhead before:  {before}",
            f"overhead now:     {chosen.overhead}",
            f"made fast:        {len(chosen.names)}, {with_arrays} with an array on the"
            f" stack, in {self.ignorelist.name}",
            f"functions:        {full} of {len(functions)} stay full"
            f" ({share(full, len(functions))})",
            f"executed checks:  {kept}{' of the full ones' if fast else ''} stay full",
            sep="\n",
        )

    def explain_miss(self, best: Trial) -> None:
        say(f"the budget is out of reach: the least overhead is {best.overhead}")
        if best.names:
            say("that is with each function fast whose checks took any time")
        else:
            say("no full function with a symbol spends time on checks")
        if not all(x.elf.notes.wholly_fast for x in self.profile.hardened_modules()):
            say("a module with full code signs what it stores; src:*=fast spares that")

    def tune(self) -> bool:
        """Return whether the budget holds.  If not, the list is as it was."""
        before = self.take_profile()
        try:
            chosen = self.choose(before)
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
            self.summarise(before, chosen)
        else:
            self.explain_miss(chosen)
        return holds
