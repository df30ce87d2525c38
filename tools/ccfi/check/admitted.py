"""The functions that the loose check admits.  See libccfi/loose/callable.c."""
# SPDX-License-Identifier: GPL-3.0-or-later

import functools
from collections import defaultdict
from collections.abc import Iterator

from ccfi.check.dangerous import Danger, dangerous_in, linked_dangers
from ccfi.check.graph import (
    ALL_FUNCTIONS,
    ANY_TYPE,
    CASTS,
    Kind,
    leading_to,
    node_of,
    symbol_node,
)
from ccfi.check.modules import VDSO, Module, Role
from ccfi.check.records import CONSTRUCTOR, EXEMPT, PUBLIC, Piece
from ccfi.check.space import KEPT_LIBRARIES, Loaded
from ccfi.check.symbols import (
    STT_FUNC,
    STT_GNU_IFUNC,
    Import,
    text_of,
)
from ccfi.check.writers import Writers, stock_caller_p

# All that libccfi.so admits of its own, beside the stubs of installed handlers.
INSTALLERS = b"sigaction signal bsd_signal ssignal sysv_signal __sysv_signal sigset"

VDSO_FINDERS = frozenset(
    map(symbol_node, (b"getauxval", b"dl_iterate_phdr", b"_r_debug"))
)


@functools.lru_cache(KEPT_LIBRARIES)
def answers_of(module: Module) -> set[int]:
    """What dlsym can answer in the base system's MODULE."""
    symbols = module.symbols
    return {
        module.address_of(Import(each.name, symbols.version_of(index), 0)) or 0
        for index, each in enumerate(symbols)
        if each.defined and each.type in (STT_FUNC, STT_GNU_IFUNC)
    } - {0}


@functools.lru_cache(KEPT_LIBRARIES)
def installers_of(module: Module) -> set[int]:
    names = INSTALLERS.split()
    return {x.address for x in module.symbols if x.defined and x.name in names}


class Admitted:
    """GIVEN are the nodes that lead to stock code."""

    def __init__(self, writers: Writers, given: set[int]) -> None:
        self.writers, self.space = writers, writers.space
        self.unseen_lookups = writers.unseen_lookups_p()
        # By the module that has the address: what hardened code or a writer takes,
        # what the module itself does, and what stock code does.
        self.imported: dict[Loaded, set[int]] = defaultdict(set)
        self.self_imported: dict[Loaded, set[int]] = defaultdict(set)
        self.stock_imported: dict[Loaded, set[int]] = defaultdict(set)
        # Those of the first that are more than a call's relocation, and why.
        self.chosen: dict[Loaded, dict[int, str]] = defaultdict(dict)
        self.add_imports()

        # Those that any site admits, but for stock writers; and those that need a type.
        self.untyped: dict[Loaded, set[int]] = {}
        self.typed: dict[Loaded, set[int]] = {}
        self.graphs = [each.module.records.arrivals for each in self.space.hardened]
        self.losing_type = (given | self.leading_to_type(ANY_TYPE)) - {ALL_FUNCTIONS}
        self.counts = {each: self.add_module(each) for each in self.space.modules}
        self.sizes: dict[int, int] = {}

    def add_imports(self) -> None:
        space = self.space
        trusted = [*space.hardened, *(space.base if space.pinned else ())]
        vouching = dict.fromkeys([*trusted, *self.writers.reasons])
        takers = vouching | dict.fromkeys(space.stock)
        # Nothing more can be admitted in a stock writer, and most imports lead there.
        owners = [x for x in space.modules if x.role != Role.STOCK or x not in vouching]
        wanted: set[Import] = set().union(*(x.module.relocated_imports for x in takers))
        offers = [each.module.symbols.offered for each in owners]
        names = {each.name for each in wanted}
        names = set().union(*(names & each.keys() for each in offers))
        bound = space.bind(each for each in wanted if each.name in names)
        for taker in takers:
            code, imports = taker.module.code, taker.module.relocated_imports
            if taker in trusted:
                named = [bound[x] for x in taker.module.named_imports & bound.keys()]
                for owner, address in (*named, *((taker, x) for x in code.named)):
                    self.imported[owner].add(address)
                    self.chosen[owner][address] = f"{taker.name} takes its address"
            taken = [bound[each] for each in imports & bound.keys()]
            why = f"the writer {taker.name} has a relocation for its address"
            for owner, address in (*taken, *((taker, x) for x in code.relocated)):
                if taker in vouching:
                    self.imported[owner].add(address)
                if taker in self.writers:
                    self.chosen[owner].setdefault(address, why)
                if owner is taker:
                    self.self_imported[owner].add(address)
                if stock_caller_p(taker):
                    self.stock_imported[owner].add(address)

    def add_module(self, each: Loaded) -> int:
        """Return how many of its functions every site admits."""
        module = each.module
        if each.role == Role.STOCK and each in self.writers:
            return module.stock_counts[0]
        if each.role == Role.HARDENED:
            found = self.in_hardened(each)
        elif each.role == Role.BASE:
            found = self.in_base(each)
        elif each.role == Role.RUNTIME:
            found = installers_of(module)
        else:
            found = set(filter(module.image.code_p, self.imported[each]))
            found = {x for x in found if module.unwound.start_of(x) in (None, x)}
            if self.unseen_lookups:
                return max(module.stock_counts[1], len(found))
        self.untyped[each] = found
        return len(found)

    def finds_vdso_p(self) -> bool:
        seekers = (
            *self.space.hardened,
            *(x for x in self.space.stock if x in self.writers),
        )
        return self.space.pinned or any(
            each.module.stock_code
            or not VDSO_FINDERS.isdisjoint(each.module.symbols.imports)
            or (each.module.elf.kind == "program" and not each.module.elf.interpreter)
            for each in seekers
        )

    def in_base(self, each: Loaded) -> set[int]:
        module = each.module
        found = set(filter(module.image.code_p, self.imported[each]))
        if each.name == VDSO:
            exports = set(module.exports)
            return exports if self.finds_vdso_p() else exports & found
        if self.unseen_lookups:
            found |= set(module.unwound.starts) if each.late else answers_of(module)
        if each in self.writers:
            found |= module.code.linked_by_stock_code.intersection(
                module.unwound.starts
            )
        if not each.late:
            found -= dangerous_in(module).keys() - self.chosen[each].keys()
        return found

    def open_to_stock_code_p(self, each: Loaded, piece: Piece) -> bool:
        code = each.module.code
        if piece.kind in (PUBLIC, EXEMPT) and each in self.writers:
            if not (self.space.pinned and piece.start in code.outside_own_code):
                return True
        return piece.kind < CONSTRUCTOR and piece.start in code.linked_by_stock_code

    def any_type_fits_p(self, each: Loaded, piece: Piece) -> bool:
        return (
            piece.type == ANY_TYPE
            or not piece.hardened
            or piece.start in self.stock_imported[each]
            or (piece.kind == PUBLIC and self.unseen_lookups)
        )

    def unrecorded_valid_p(self, each: Loaded, target: int) -> bool:
        """For a TARGET that the hardened module does not take itself."""
        module, code = each.module, each.module.code
        entry = module.unwound.start_of(target)
        if entry is None:
            unlisted = any(target in span for span in code.unlisted)
            linked = target in code.linked_by_any_code
            return unlisted or linked or target in self.imported[each]
        if target in code.linked_by_stock_code:
            return True
        if target in code.outside_own_code:
            return target in self.imported[each]
        return entry == target and bool(module.stock_code)

    def in_hardened(self, each: Loaded) -> set[int]:
        module, code = each.module, each.module.code
        taken = code.named | self.self_imported[each]
        found, typed = set(), set()
        imported = filter(module.image.code_p, self.imported[each])
        marks = module.elf.landmarks
        runtime = range(marks.get("code_start", 0), marks.get("code_end", 0))
        for target in code.entries.union(imported):
            if target in runtime:
                valid = target in installers_of(module)
            elif not (piece := module.records.piece_at(target)):
                valid = target in taken or self.unrecorded_valid_p(each, target)
            elif target != piece.start:
                valid = target in code.named
            else:
                valid = self.open_to_stock_code_p(each, piece)
                if target in taken and not valid:
                    if not (valid := self.any_type_fits_p(each, piece)):
                        typed.add(target)
            if valid:
                found.add(target)
        untyped = self.cast_to(each, typed, self.losing_type)
        self.typed[each] = typed - untyped
        return found | untyped

    def leading_to_type(self, type_hash: int) -> set[int]:
        end = node_of(Kind.TYPE, type_hash)
        return set(leading_to([end], list(self.graphs), CASTS))

    @staticmethod
    def cast_to(owner: Loaded, functions: set[int], nodes: set[int]) -> set[int]:
        """Return those of FUNCTIONS for which one of NODES stands."""
        if ALL_FUNCTIONS in nodes or not functions:
            return functions
        pieces = owner.module.pieces_by_node
        return {x for node in nodes for x in pieces.get(node, ()) if x in functions}

    def size(self, type_hash: int) -> int:
        """Return how many functions a site with TYPE_HASH admits."""
        if type_hash not in self.sizes:
            any_type = type_hash == ANY_TYPE
            nodes = {ALL_FUNCTIONS} if any_type else self.leading_to_type(type_hash)
            self.sizes[type_hash] = sum(self.counts.values()) + sum(
                len(self.cast_to(each, typed, nodes))
                for each, typed in self.typed.items()
            )
        return self.sizes[type_hash]

    def unlisted_bytes(self) -> int:
        """Where a writer that cannot be searched has no unwind entry, the check
        admits any address."""
        writers = (each for each in self.space.stock if each in self.writers)
        stock = (
            x.module for x in writers if x.late or x.module.image.position_dependent
        )
        spans = (x for each in self.space.hardened for x in each.module.code.unlisted)
        gaps = (max(each.code_size - sum(each.unwound.sizes), 0) for each in stock)
        return sum(gaps) + sum(map(len, spans))

    def dangers(self) -> Iterator[Danger]:
        """A function with no record has no type, so each site admits the same."""
        for each in self.space.modules:
            if each.role == Role.BASE:
                names = dangerous_in(each.module)
            elif each.module.elf.kind == "program":
                names = linked_dangers(each.module)
            else:
                continue
            admitted = self.untyped.get(each, names.keys())
            typed = self.typed.get(each, ())
            for address in sorted(names, key=names.__getitem__):
                if address in admitted or address in typed:
                    taken = f"{each.name} takes its address"
                    why = self.chosen[each].get(address, taken)
                    yield Danger(text_of(names[address]), each.name, why)
