"""Which function's source has the code at an address."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ccfi.check.inlined import inlined_name
from ccfi.check.sites import Frame, frames_at
from ccfi.tune.modules import Module, spellings_of


class Source(NamedTuple):
    inlined: bool
    name: str = ""  # If it is inlined, and a list can name it.


def sources_of(module: Module, addresses: Collection[int]) -> dict[int, Source]:
    """Leave out those that have no debugging information."""
    path = Path(module.name)
    if not addresses or not path.exists():
        return {}
    has_cxx = any(name.startswith("_Z") for name in module.functions)
    names: dict[Frame, str] = {}
    sources = {}
    for address, (inner, *outer) in frames_at(path, set(map(hex, addresses))).items():
        if outer and inner not in names:
            # addr2line gives a method that has no symbol without its class.
            vague = has_cxx and not inner.function.startswith("_Z")
            name = inlined_name(path, address) if vague else inner.function
            names[inner] = max(spellings_of(name), default="")
        sources[address] = Source(True, names[inner]) if outer else Source(False)
    return sources
