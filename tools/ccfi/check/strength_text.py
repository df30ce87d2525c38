"""Words the strength of a file or a process for people."""
# SPDX-License-Identifier: GPL-3.0-or-later

import math
from collections import defaultdict
from collections.abc import Iterator

from ccfi.check.exposure import BASE_VALUES, COPIED, FILLED, OPS_POINTERS
from ccfi.check.messages import abridged
from ccfi.check.strength import LooseSite, Strength

ACCESSES = {
    FILLED: "may be filled by",
    COPIED: "may be copied by",
    BASE_VALUES: "may hold the functions of",
    OPS_POINTERS: "may get its ops pointers from",
}


def site_text(site: LooseSite, several_modules: bool) -> str:
    module = f"{site.module} " if several_modules else ""
    kind = f"type {site.type:#x}" if site.type else "any type"
    kind = "an unknown type" if site.type is None else kind
    place = f"{module}{site.address:#x} <{site.function}>"
    return f"{site.targets} targets at {place}, for {kind}"


def exposure_texts(strength: Strength, verbose: bool) -> list[str]:
    parties: dict[tuple[str, str, str, str], list[str]] = defaultdict(list)
    for each in strength.exposed:
        parties[each.kind, each.name, each.access, each.why].append(each.to)
    return [
        f"{kind} {name} {ACCESSES[access]} {', '.join(abridged(to, verbose))}: {why}"
        for (kind, name, access, why), to in parties.items()
    ]


def strength_rows(strength: Strength, verbose: bool) -> Iterator[tuple[str, str]]:
    if strength.air is not None:
        # Round down, so that no weakness is rounded away.
        air = math.floor(strength.air * 1e6) / 1e4
        yield "AIR", f"{air:.4f}% of {strength.code_bytes} bytes of code"
    for title, names in (
        ("ops types", strength.ops_types),
        ("zero needs no tag", strength.unsigned_data),
    ):
        if names:
            yield title, ", ".join(abridged(names, verbose))
    sites = strength.loose_sites
    several = len({each.module for each in sites}) > 1
    common = [f"{count} in {name}" for name, count in strength.common_targets.items()]
    openers = [
        f"{each.instruction} in {each.module} at offset {each.offset:#x}"
        + (f" <{each.symbol}>" if each.symbol else "")
        # The runtime's own are no valid target, and so come last.
        for each in sorted(strength.vault_openers, key=lambda x: "libccfi" in x.module)
    ]
    for title, texts in (
        ("writer", [f"{each.module}: {each.why}" for each in strength.writers]),
        ("exposed", exposure_texts(strength, verbose)),
        ("loose site", [site_text(each, several) for each in sites]),
    ):
        yield from ((title, text) for text in abridged(texts, verbose))
    if sites:
        yield "at every site", ", ".join(abridged(common, verbose))
    if sites and strength.unlisted_bytes:
        yield "and any of", f"{strength.unlisted_bytes} bytes with no unwind entry"
    for each in strength.dangerous:
        yield "dangerous target", f"{each.name}: {each.why}"
    yield from (("could open vault", text) for text in abridged(openers, verbose))
    if strength.unread:
        yield "not counted", ", ".join(strength.unread)
