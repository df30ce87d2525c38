"""Which slots may hold a pointer with no tag, and why.  libccfi/evidence/exposure.c
goes from a slot to stock code; this goes back, and so finds all slots at once."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Iterator
from dataclasses import dataclass

from ccfi.check import graph
from ccfi.check.graph import Kind, leading_to, symbol_node
from ccfi.check.modules import Role
from ccfi.check.sites import demangled
from ccfi.check.space import Loaded
from ccfi.check.steering import ends_without_ops, listed_by
from ccfi.check.symbols import static_symbols, text_of
from ccfi.check.writers import Writers

KINDS: dict[int, str] = {
    Kind.SLOT: "variable",
    Kind.RECORD: "structure",
    Kind.CLASS: "class",
}
FILLED, COPIED, BASE_VALUES = "filled", "copied", "base_values"
OPS_POINTERS = "ops_pointers"
BASE = "the base system"
COPIERS = {
    graph.KERNEL: ("the kernel", "its bytes go through a system call"),
    graph.SHARED_MEMORY: ("shared memory", "it lies in memory that is mapped"),
    graph.VECTORS: ("vector instructions", "its bytes are moved as vectors"),
    graph.BASE_SYSTEM: (BASE, "its bytes are given to a routine that copies them"),
}

Ends = dict[int, str]  # The reason for each node.


@dataclass(frozen=True)
class Exposure:
    """Its fields are those of the JSON output."""

    name: str
    kind: str
    to: str
    access: str
    why: str


def idle_label(kind: int) -> int:
    """Only one who is told the size copies an object with its vtable pointer."""
    return graph.COPIES if kind == Kind.CLASS else graph.CLONES


class Exposures:
    def __init__(self, writers: Writers) -> None:
        self.writers, self.space = writers, writers.space
        self.records = [each.module.records for each in self.space.hardened]
        self.graphs: list[graph.Arrivals] = [each.arrivals for each in self.records]
        self.symbols = {node for each in self.graphs for node in each if node % 2}
        self.ends = {
            each: self.stock_ends(each)
            for each in self.space.modules
            if each.module.stock_code
        }

    def passed(self, nodes: set[int]) -> Ends:
        names = {
            node: each.module.symbols.imports[node]
            for each in self.space.hardened
            for node in nodes & each.module.symbols.imports.keys()
        }
        for each in self.space.hardened:
            if nodes - names.keys() and each.module.stock_code:
                symbols = (*each.module.symbols, *static_symbols(each.module.image))
                names = {symbol_node(x.name): x.name for x in symbols} | names
        return {
            node: f"passed to {text_of(names.get(node, b'a function of stock code'))}"
            for node in sorted(nodes, key=lambda node: names.get(node, b""))
        }

    def stock_symbols(self, owner: Loaded) -> set[int]:
        defined = self.symbols & owner.module.symbols.definitions
        if owner.role == Role.STOCK:
            imports = (each.module.symbols.imports for each in self.space.hardened)
            return set().union(*(defined & each.keys() for each in imports))
        # Only stock objects in a hardened module define a symbol and leave no trace.
        unaccounted = set(self.symbols)
        for each in self.space.modules:
            unaccounted -= unaccounted & each.module.symbols.definitions
            unaccounted -= each.module.records.listed(graph.DEFINED)
        return (defined - owner.module.records.listed(graph.DEFINED)) | unaccounted

    def stock_ends(self, each: Loaded) -> Ends:
        writers = self.writers
        ends = self.passed(self.stock_symbols(each))
        for owner, users in writers.users.items():
            if each in users:
                why = f"declared in the package's header, and {users[each]}"
                ends[owner.module.records.users] = why
        if each.role == Role.HARDENED or each in writers.sources:
            ends[graph.WRITERS] = "declared in an installed header"
        if each in writers and writers.may_be_cxx_p(each):
            ends[graph.CXX_WRITERS] = "known to any writer in C++"
        if each in writers.looked_up:
            ends[graph.LOOKED_UP] = "passed through a pointer that dlsym may have given"
        return ends

    def searches(self) -> Iterator[tuple[str, str, int, Ends]]:
        """For each party, the strongest access comes first."""
        for each, ends in self.ends.items():
            yield each.name, FILLED, graph.FILLS, ends
            yield each.name, FILLED, graph.OFFERS, ends
            if graph.WRITERS in ends:
                ends = ends | {graph.WRITERS: "given to a field of an installed header"}
            for label in graph.COPIES, graph.CLONES:
                yield each.name, COPIED, label, ends
        for place, (name, why) in COPIERS.items():
            for label in graph.COPIES, graph.CLONES:
                yield name, COPIED, label, {place: why}
        if not self.space.pinned:
            told = set(filter(self.space.base_defines_p, self.symbols))
            yield BASE, BASE_VALUES, graph.TYPED, self.passed(told)

    def paths(self) -> Iterator[tuple[str, str, int, int, int, str]]:
        """Yield the party, access and label; and a node, its distance and why."""
        for to, access, label, ends in self.searches():
            for node, (distance, end) in leading_to(ends, self.graphs, label).items():
                yield to, access, label, node, distance, ends[end]
        slots = listed_by(self.space.hardened, graph.OPS_SLOTS)
        for each in self.space.hardened if slots else ():
            if not each.module.records.listed(graph.WITHOUT_OPS):
                continue
            ends = ends_without_ops(each, self.writers)
            for label in graph.FILLS, graph.OFFERS, graph.COPIES:
                found = leading_to(ends, self.graphs, label)
                for node in sorted(slots & found.keys()):
                    distance, end = found[node]
                    yield each.name, OPS_POINTERS, label, node, distance, ends[end]

    def given_to_stock_code(self) -> set[int]:
        """Return the nodes of the functions that stock code gets, and so may cast."""
        ends = (node for each in self.ends.values() for node in each)
        labels = graph.CASTS | graph.STORES | graph.FILLS | graph.COPIES
        return set(leading_to(ends, self.graphs, labels))

    def of(self, subjects: list[Loaded]) -> list[Exposure]:
        """Return those of the types that SUBJECTS name."""
        names = {
            x: y for each in subjects for x, y in each.module.records.names.items()
        }
        # A field has no name, but an edge to its structure.
        wholes = {
            field: node
            for node, (kind, _) in names.items()
            for arrivals in (self.graphs if kind == Kind.RECORD else ())
            for field, _ in arrivals.get(node, ())
            if field not in names
        }
        best: dict[tuple[int, str], tuple[int, str, str]] = {}
        for to, access, label, node, distance, why in self.paths():
            whole = wholes.get(node, node)
            if whole in names and label != idle_label(names[whole][0]):
                of_field = whole != node and not why.startswith("it")
                rank = distance, access, f"a field is {why}" if of_field else why
                old = best.setdefault((whole, to), rank)
                if access == old[1] and distance < old[0]:
                    best[whole, to] = rank

        classes = {
            node: f"_ZTS{text_of(names[node][1])}"
            for node, _ in best
            if names[node][0] == Kind.CLASS
        }
        readable = demangled(classes.values())
        found = []
        for (node, to), (_, access, why) in best.items():
            kind, name = names[node]
            text = readable.get(classes.get(node, ""), text_of(name))
            text = text.removeprefix("typeinfo name for ") or "(unnamed)"
            found.append(Exposure(text, KINDS.get(kind, "unknown"), to, access, why))
        return sorted(found, key=lambda each: (each.name, each.kind, each.to))
