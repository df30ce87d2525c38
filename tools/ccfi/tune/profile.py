"""Charges the samples in libccfi to the functions that called it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ccfi.check.elf import NothingToCheck
from ccfi.check.mappings import Mapping, mapped_file
from ccfi.failure import Failure
from ccfi.tune.jobs import Job, Usage
from ccfi.tune.modules import Function, Module
from ccfi.tune.sampler import Sample, Sampler
from ccfi.tune.sources import sources_of

SAMPLES, MOST_RUNS, SHORTEST_INTERVAL = 10_000, 3, 0.0001

# A function leaves by a jump to these, with r8 pointing into it.
LAST_CHECKS = ("__ccfi_sysv_return", "__ccfi_sysv_return_plain")
RETURN_CHECKS = re.compile(r"_sysv_(return|(careful_)?check_)")
POINTER_CHECKS = re.compile(
    r"_(load_(function|vptr|(plain_)?method)|callable|(un)?seal)"
)
SIGNINGS = re.compile(r"_(sysv_\w*sign_|sign_plain|cache_tag)")

Place = tuple[Module, int]


@dataclass
class Profile:
    """All its figures are numbers of samples."""

    samples: int = 0
    unreadable: int = 0
    in_runtime: int = 0
    in_fast_code: int = 0
    # By function: what the fast level would spare it, and the part that checks.
    costs: Counter[str] = field(default_factory=Counter)
    checks: Counter[str] = field(default_factory=Counter)
    # By module, where that has no symbols.
    unnamed: Counter[str] = field(default_factory=Counter)
    # These belong to the function that has them in its source, which may be inlined.
    pointer_checks: Counter[Place] = field(default_factory=Counter)
    # Those that no debugging information explains.
    unexplained: int = 0
    # Inlined functions that may have an array.
    suspects: set[str] = field(default_factory=set)
    modules: dict[tuple[str, int], Module | None] = field(default_factory=dict)

    def weight(self, overhead: float) -> float:
        """Return what a sample stands for, as a part of the stock job's time."""
        return (1 + overhead) / self.samples

    def hardened_modules(self) -> list[Module]:
        return [each for each in self.modules.values() if each and each.hardened]

    @cached_property
    def functions(self) -> dict[str, Function]:
        """Once sampling is over.  An entry fits its namesakes in all modules."""
        merged: dict[str, Function] = {}
        for module in self.hardened_modules():
            for name, each in module.functions.items():
                merged.setdefault(name, Function(name)).add(each.pieces, each.spellings)
        return merged

    def reach_of(self, names: Iterable[str]) -> dict[str, set[str]]:
        """Return the functions that an entry for each of NAMES may fit.  A plain
        name is that of all its overloads, in all namespaces."""
        symbols = [name for name in self.functions if name.startswith("_Z")]
        reach = {name: {name} for name in names}
        for name in reach:
            if not name.startswith("_Z"):
                parts = [f"{len(part)}{part}" for part in name.split("::")]
                reach[name].update(x for x in symbols if all(y in x for y in parts))
        return reach

    def with_arrays(self, names: Iterable[str]) -> set[str]:
        risky = {name for name, each in self.functions.items() if each.has_array}
        risky |= self.suspects - self.functions.keys()
        return {name for name, fit in self.reach_of(names).items() if fit & risky}

    def module_of(self, sample: Sample, mapping: Mapping) -> Module | None:
        key = mapping.name, mapping.inode
        if key not in self.modules:
            path = mapped_file(sample.proc, mapping)
            try:
                self.modules[key] = Module(path, mapping.name) if path else None
            except NothingToCheck:
                self.modules[key] = None
            except Failure as failure:
                raise Failure(f"{mapping.name}: {failure}") from failure
        return self.modules[key]

    def place_of(self, sample: Sample, address: int) -> Place | None:
        maps = sample.mappings
        index = bisect.bisect_right(maps, address, key=lambda x: x.addresses.start) - 1
        if address not in maps[index].addresses or "x" not in maps[index].rights:
            return None
        # The vault stands in place of a page of the mapping that it splits.
        if maps[index].anonymous and maps[index].rights.startswith("--x"):
            index -= 1
        mapping = maps[index]
        module = None if mapping.anonymous else self.module_of(sample, mapping)
        if not module:
            return None
        offset = mapping.offset + address - mapping.addresses.start
        for span, start in module.elf.loaded.items():
            if 0 <= offset - start < len(span):
                return module, span.start + offset - start
        return None

    def take(self, sample: Sample) -> None:
        place = self.place_of(sample, sample.rip)
        self.samples += 1
        if not place:
            return
        module, address = place
        if (routine := module.routine_at(address)) is None:
            self.in_fast_code += bool((x := module.piece_at(address)) and x.fast)
            return
        self.in_runtime += 1
        if not any(
            x.search(routine) for x in (RETURN_CHECKS, POINTER_CHECKS, SIGNINGS)
        ):
            return
        for word in [sample.r8] if routine in LAST_CHECKS else sample.stack():
            caller = self.place_of(sample, word - 1)
            if caller and caller[0].piece_at(caller[1]):
                if POINTER_CHECKS.search(routine):
                    self.pointer_checks[caller] += 1
                else:
                    self.charge(*caller, 1, not SIGNINGS.search(routine))
                return

    def charge(self, module: Module, address: int, count: int, checks: bool) -> None:
        piece = module.piece_at(address)
        if piece and (function := module.owners.get(piece)):
            self.costs[function.name] += count
            self.checks[function.name] += count * checks
        else:
            self.unnamed[module.name] += count

    def charge_pointer_checks(self, module: Module) -> None:
        if module.elf.notes.wholly_fast:
            return
        places = {at: n for (x, at), n in self.pointer_checks.items() if x is module}
        sources = sources_of(module, places.keys())
        for address, count in places.items():
            piece, source = module.piece_at(address), sources.get(address)
            assert piece
            self.unexplained += 0 if source else count
            if source and source.inlined:
                # One that no list can name has an empty name, and stays full.
                self.checks[source.name] += 0 if piece.fast else count
                if source.name:
                    self.costs[source.name] += count
                if piece.has_inlined_array:
                    self.suspects.add(source.name)
            elif not piece.fast:
                self.charge(module, address, count, True)


def profile_of(job: Job, usage: Usage) -> Profile:
    profile = Profile()
    interval = max(usage.seconds / SAMPLES, SHORTEST_INTERVAL)
    for _ in range(MOST_RUNS):
        sampler = Sampler(interval, profile.take)
        sampler.run(job)
        profile.unreadable += sampler.unreadable
        if profile.samples > SAMPLES / 2:
            break
    for module in profile.hardened_modules():
        profile.charge_pointer_checks(module)
    return profile
