"""The graph of evidence.  See libccfi/include/graph.h."""
# SPDX-License-Identifier: GPL-3.0-or-later

import enum
from collections import deque
from collections.abc import Iterable, Mapping

FILLS, COPIES, TYPED, CASTS, STORES, LISTS, OFFERS, CLONES = (1 << n for n in range(8))
ANY_TYPE = 0
WORD, LONG_WORD = (1 << 32) - 1, (1 << 64) - 1
MULTIPLIER = 0x9E3779B97F4A7C15

# For each node, the start and the labels of each edge that ends there.
Arrivals = Mapping[int, list[tuple[int, int]]]


class Kind(enum.IntEnum):
    PLACE = 0
    SLOT = 1
    BARE = 2
    RECORD = 3
    CLASS = 4
    FUNCTION = 5
    TYPE = 6
    TABLE = 12
    DATA = 13


def name_hash(name: bytes) -> int:
    value = 5381
    for byte in name:
        value = value * 33 + byte & WORD
    return value


def symbol_node(name: bytes) -> int:
    return name_hash(name) | 1


def node_of(kind: Kind, key: int) -> int:
    mixed = (kind + 1 << 32 | key) * MULTIPLIER & LONG_WORD
    mixed = (mixed ^ mixed >> 32) * MULTIPLIER & LONG_WORD
    return mixed >> 32 & ~1 or 2


def function_node(name: bytes, type_hash: int = ANY_TYPE) -> int:
    return node_of(Kind.FUNCTION, name_hash(name) + (type_hash << 15) & WORD)


(
    KERNEL,
    SHARED_MEMORY,
    VECTORS,
    BASE_SYSTEM,
    WRITERS,
    CXX_WRITERS,
    USERS,
    LOOKED_UP,
    DEFINED,
    GIVERS,
    POSSIBLE_GIVERS,
    ALL_FUNCTIONS,
    NO_RTTI,
    TAKERS,
    WITH_OPS,
    WITHOUT_OPS,
    TABLES,
    OPS_SLOTS,
    ALLOCATED_DATA,
    REGROWN_DATA,
    CAST_DATA,
    UNSEEN_DATA,
) = (node_of(Kind.PLACE, place) for place in range(22))


def leading_to(
    ends: Iterable[int], graphs: list[Arrivals], labels: int
) -> dict[int, tuple[int, int]]:
    """Return each node from which edges with any of LABELS lead to one of ENDS,
    with its distance from the nearest, and that end."""
    found = {end: (0, end) for end in ends}
    pending = deque(found)
    while pending:
        node = pending.popleft()
        distance, end = found[node]
        for graph in graphs:
            for start, said in graph.get(node, ()):
                if said & labels and start not in found:
                    found[start] = distance + 1, end
                    pending.append(start)
    return found
