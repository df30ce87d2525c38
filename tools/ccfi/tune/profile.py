"""Charges the samples in libccfi to the functions that called it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import bisect
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.elf import NothingToCheck
from ccfi.check.mappings import Mapping, mapped_file
from ccfi.check.sites import frames_at
from ccfi.failure import Failure
from ccfi.tune.jobs import Job, Usage
from ccfi.tune.modules import Function, Module, entry_name
from ccfi.tune.sampler import Sample, Sampler

SAMPLES, MOST_RUNS, SHORTEST_INTERVAL = 10_000, 3, 0.0001

# A function leaves by a jump to these, with r8 pointing into it.
LAST_CHECKS = ("__ccfi_sysv_return", "__ccfi_sysv_return_plain")
CHECKS = re.compile(
    r"_(sysv_return|check_|load_(function|vptr|(plain_)?method)|callable)"
)
SIGNINGS = re.compile(r"_(sysv_\w*sign_|sign_plain|cache_tag|(un)?seal)")

Place = tuple[Module, int]


@dataclass
class Profile:
    """All its figures are numbers of samples."""

    samples: int = 0
    in_runtime: int = 0
    # By function: what the fast level would spare it, and the part that checks.
    costs: Counter[str] = field(default_factory=Counter)
    checks: Counter[str] = field(default_factory=Counter)
    # By module, where that has no symbols.
    unnamed: Counter[str] = field(default_factory=Counter)
    # Checks of pointers in fast functions, which may be those of inlined full ones.
    # Only those that no debugging information explains stay here.
    in_fast_code: Counter[Place] = field(default_factory=Counter)
    modules: dict[tuple[str, int], Module | None] = field(default_factory=dict)

    def hardened_modules(self) -> list[Module]:
        return [each for each in self.modules.values() if each and each.hardened]

    def functions(self) -> dict[str, Function]:
        """An entry fits its namesakes in all modules."""
        merged: dict[str, Function] = {}
        for module in self.hardened_modules():
            for name, each in module.functions.items():
                merged.setdefault(name, Function(name, [])).pieces += each.pieces
        return merged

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
        self.samples += 1
        place = self.place_of(sample, sample.rip)
        routine = place[0].routine_at(place[1]) if place else None
        if routine is None:
            return
        self.in_runtime += 1
        checks = bool(CHECKS.search(routine))
        if not checks and not SIGNINGS.search(routine):
            return
        for address in [sample.r8] if routine in LAST_CHECKS else sample.stack():
            place = self.place_of(sample, address)
            if place and (piece := place[0].piece_at(place[1] - 1)):
                if not (function := place[0].owners.get(piece)):
                    self.unnamed[place[0].name] += 1
                elif not piece.fast:
                    self.costs[function.name] += 1
                    self.checks[function.name] += checks
                elif "_load_" in routine and not place[0].elf.notes.wholly_fast:
                    self.in_fast_code[place[0], place[1] - 1] += 1
                return

    def charge_inlined_functions(self) -> None:
        """This takes debugging information.  None of them has an array, or it would
        not have been inlined there."""
        for module in self.hardened_modules():
            places = [at for each, at in self.in_fast_code if each is module]
            if places and (path := Path(module.name)).exists():
                for address, frames in frames_at(path, set(map(hex, places))).items():
                    if frames[1:] and (name := entry_name(frames[0].function)):
                        self.costs[name] += self.in_fast_code[module, address]
                    del self.in_fast_code[module, address]


def profile_of(job: Job, usage: Usage) -> Profile:
    profile = Profile()
    interval = max(usage.seconds / SAMPLES, SHORTEST_INTERVAL)
    for _ in range(MOST_RUNS):
        Sampler(interval, profile.take).run(job)
        if profile.samples > SAMPLES / 2:
            break
    profile.charge_inlined_functions()
    return profile
