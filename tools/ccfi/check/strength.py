"""Measures how much an attacker is left with.  None of it decides a verdict."""
# SPDX-License-Identifier: GPL-3.0-or-later

from dataclasses import dataclass, field

from ccfi.check.admitted import Admitted
from ccfi.check.code_survey import Branches
from ccfi.check.dangerous import Danger
from ccfi.check.exposure import Exposure, Exposures
from ccfi.check.graph import ANY_TYPE
from ccfi.check.image import Memory, reading_tables
from ccfi.check.space import Loaded, Space
from ccfi.check.steering import ops_types, unsigned_data
from ccfi.check.symbols import text_of
from ccfi.check.vault_openers import Opener
from ccfi.check.writers import Writers


@dataclass(frozen=True)
class Writer:
    module: str
    why: str


@dataclass(frozen=True)
class LooseSite:
    module: str
    function: str
    address: int
    type: int | None
    targets: int


@dataclass
class Strength:
    """Its fields are those of the JSON output, as are those of its parts."""

    air: float | None
    code_bytes: int
    writers: list[Writer]
    exposed: list[Exposure]
    ops_types: list[str]
    unsigned_data: list[str]
    loose_sites: list[LooseSite]
    common_targets: dict[str, int]
    unlisted_bytes: int
    dangerous: list[Danger]
    vault_openers: list[Opener] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def loose_sites(
    owner: Loaded, branches: Branches, admitted: Admitted
) -> list[LooseSite]:
    """The records name functions even in a stripped file."""
    module, sites = owner.module, []
    memory = Memory(module.image)
    for label, address, type_hash in branches.loose:
        piece = module.records.piece_at(address)
        named = text_of(memory.string(piece.name)) if piece and piece.hardened else ""
        size = admitted.size(type_hash or ANY_TYPE)
        sites.append(LooseSite(owner.name, named or label, address, type_hash, size))
    return sites


def average_reduction(
    files: list[Branches], sites: list[LooseSite], code_bytes: int
) -> float | None:
    """Each loose site takes the place of one checked branch.  What a fast virtual call
    admits is not worked out, so there is no figure with fast code."""
    if any(each.fast for each in files):
        return None
    bound = sum(max(each.checked - len(each.loose), 0) for each in files)
    unchecked = sum(each.unchecked for each in files)
    count = bound + unchecked + len(sites)
    targets = bound + unchecked * code_bytes + sum(each.targets for each in sites)
    return 1 - targets / (count * code_bytes) if count and code_bytes else None


def measure(space: Space, subjects: dict[Loaded, Branches]) -> Strength:
    with reading_tables():
        writers = Writers(space)
        exposures = Exposures(writers)
        admitted = Admitted(writers, exposures.given_to_stock_code())
        sites = [x for each in subjects.items() for x in loose_sites(*each, admitted)]
        code_bytes = sum(each.module.code_size for each in space.modules)
        counts = sorted(admitted.counts.items(), key=lambda each: -each[1])
        return Strength(
            air=average_reduction(list(subjects.values()), sites, code_bytes),
            code_bytes=code_bytes,
            writers=[Writer(each.name, why) for each, why in writers.reasons.items()],
            exposed=exposures.of(list(subjects)),
            ops_types=ops_types(list(subjects)),
            unsigned_data=unsigned_data(space, list(subjects)),
            loose_sites=sorted(sites, key=lambda each: -each.targets),
            common_targets={each.name: count for each, count in counts if count},
            unlisted_bytes=admitted.unlisted_bytes(),
            dangerous=list(admitted.dangers()),
        )
