"""What the graph of evidence says of ops pointers and protected data.  See
without-ops.c and fresh-data.c in libccfi/evidence."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Iterable

from ccfi.check import graph
from ccfi.check.space import Loaded, Space
from ccfi.check.symbols import text_of
from ccfi.check.writers import Writers


def listed_by(modules: Iterable[Loaded], place: int) -> set[int]:
    return set().union(*(each.module.records.listed(place) for each in modules))


def names_of(nodes: set[int], modules: list[Loaded]) -> list[str]:
    names = {x: y for each in modules for x, y in each.module.records.names.items()}
    return sorted(text_of(names[node][1]) for node in nodes & names.keys())


def ops_types(subjects: list[Loaded]) -> list[str]:
    return names_of(listed_by(subjects, graph.TABLES), subjects)


def unsigned_data(space: Space, subjects: list[Loaded]) -> list[str]:
    """Return the data that may be zero with no tag."""
    cast = listed_by(space.hardened, graph.CAST_DATA)
    cast -= listed_by(space.hardened, graph.ALLOCATED_DATA)
    return names_of(cast | listed_by(space.hardened, graph.UNSEEN_DATA), subjects)


def ends_without_ops(lacking: Loaded, writers: Writers) -> dict[int, str]:
    """Return the nodes at which a path reaches its code that has no ops."""
    records = lacking.module.records
    symbols = records.listed(graph.DEFINED) - records.listed(graph.WITH_OPS)
    ends = dict.fromkeys(symbols, "passed to a function that was built without ops")
    shared = "declared in a header that code without ops may use"

    def links(user: Loaded, owner: Loaded) -> bool:
        return (
            user is owner
            or user.needs(owner)
            or bool(writers.real_imports(user, owner))
        )

    for each in writers.space.hardened:
        if not each.module.records.listed(graph.WITH_OPS):
            continue
        if links(lacking, each):
            ends[each.module.records.users] = shared
        if links(lacking, each) or links(each, lacking):
            ends[graph.WRITERS] = ends[graph.CXX_WRITERS] = shared
    if lacking.late:
        ends[graph.LOOKED_UP] = "passed through a pointer that dlsym may have given"
    return ends
