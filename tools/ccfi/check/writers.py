"""Which stock code can give hardened code a function pointer, and why.  See
libccfi/evidence/writers.c."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections import deque
from collections.abc import Iterator

from ccfi.check.graph import GIVERS, POSSIBLE_GIVERS, TAKERS, symbol_node
from ccfi.check.modules import Role
from ccfi.check.origin import StockCode
from ccfi.check.space import Loaded, Space
from ccfi.check.symbols import text_of

DLSYMS = frozenset(map(symbol_node, (b"dlsym", b"dlvsym")))
UNWINDERS = frozenset(
    map(
        symbol_node,
        (b"_Unwind_GetLanguageSpecificData", b"_dl_find_object", b"dl_iterate_phdr"),
    )
)


def stock_caller_p(each: Loaded) -> bool:
    return each.module.stock_code == StockCode.CALLERS


def first_name(user: Loaded, nodes: set[int]) -> str:
    """Name one of the symbols NODES, which USER imports."""
    imports = user.module.symbols.imports
    names = [imports[node] for node in nodes if node in imports]
    return text_of(min(names)) if names else "a symbol"


class Writers:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.users = {owner: dict(self.users_of(owner)) for owner in space.hardened}
        self.looked_up = dict(self.find_looked_up())
        self.sources = {
            each: why
            for each in space.modules
            if (why := next(self.why_source(each), None))
        }
        self.reasons = dict(self.sources)
        for each, why in self.other_writers():
            self.reasons.setdefault(each, why)

    def __contains__(self, each: Loaded) -> bool:
        return each in self.reasons

    def real_imports(self, user: Loaded, owner: Loaded) -> set[int]:
        """Leave out overrides of the base system, namesakes of the user's own
        definitions, and a program's copies of variables."""
        ours, theirs = user.module.symbols, owner.module.symbols
        nodes = ours.imports.keys() & theirs.definitions
        nodes -= nodes & user.module.standard & ours.definitions
        if (theirs.imports.keys() & ours.definitions) <= theirs.definitions:
            takers = owner.module.records.listed(TAKERS)
            nodes -= (nodes & ours.definitions) - user.module.mangled - takers
        if owner.module.elf.kind == "program":
            nodes -= theirs.imports.keys()
        return {node for node in nodes if not self.space.base_defines_p(node)}

    def users_of(self, owner: Loaded) -> Iterator[tuple[Loaded, str]]:
        for user in filter(stock_caller_p, self.space.modules):
            if user is owner:
                yield user, "it has stock code"
            elif nodes := self.real_imports(user, owner):
                yield user, f"it imports {first_name(user, nodes)} from {owner.name}"
            elif user.needs(owner):
                yield user, f"it needs {owner.name}"
            elif owner.late and user.module.opens_modules:
                yield user, f"it may have opened {owner.name}"

    def find_looked_up(self) -> Iterator[tuple[Loaded, str]]:
        """What dlsym has answered is unknown: assume each module that was opened."""
        late = [each for each in self.space.modules if each.late]
        for user in self.space.hardened:
            if user.module.looks_up_unseen:
                why = f"{user.name} takes the address of dlsym"
                yield from ((each, why) for each in self.space.stock)
            elif not DLSYMS.isdisjoint(user.module.symbols.imports):
                for each in late:
                    if each.role == Role.STOCK and not any(x.needs(each) for x in late):
                        yield each, f"it was opened, and {user.name} calls dlsym"

    def why_source(self, giver: Loaded) -> Iterator[str]:
        if giver.role == Role.HARDENED and stock_caller_p(giver):
            yield "it has stock code"
        if giver.role in (Role.HARDENED, Role.RUNTIME):
            return
        symbols = giver.module.symbols
        for taker in self.space.hardened:
            records, own = taker.module.records, taker.module.symbols.definitions
            givers, imports = records.listed(GIVERS), taker.module.symbols.imports
            gifts = [
                (givers, "can give a function pointer"),
                (taker.module.mangled - own, "is C++"),
            ]
            # The base system hides no code in a void *.
            if giver.role == Role.STOCK:
                gifts.append((records.listed(POSSIBLE_GIVERS), "may hide code"))
                if giver.module.mangled:
                    gifts.append((imports.keys() - own, "can throw an object"))
                gifts = [(nodes & imports.keys(), gift) for nodes, gift in gifts]
            for nodes, gift in gifts:
                if given := nodes & symbols.definitions:
                    name = first_name(taker, given)
                    yield f"{taker.name} imports {name}, which {gift}"
            if giver in self.users[taker]:
                yield self.users[taker][giver]
            shared = givers & symbols.imports.keys() if giver.role == Role.STOCK else ()
            if hooks := set(filter(self.space.base_defines_p, shared)):
                yield f"it shares {first_name(giver, hooks)} with {taker.name}"
            if called := records.listed(TAKERS) & own & symbols.imports.keys():
                name = first_name(giver, called)
                yield f"it calls {name} in {taker.name}, which takes a callback"
        if giver in self.looked_up:
            yield self.looked_up[giver]

    def other_writers(self) -> Iterator[tuple[Loaded, str]]:
        """What a source gives may come from its libraries, from those that build on
        it, and from its plug-ins."""
        others = [each for each in self.space.modules if each.role != Role.BASE]
        pending = deque(each for each in others if each in self.sources)
        reached = dict.fromkeys(pending)
        while pending:
            user = pending.popleft()
            for each in others:
                if each not in reached and user.needs(each):
                    reached[each] = None
                    pending.append(each)
                    if each.role == Role.STOCK:
                        yield each, f"{user.name} needs it"
        sources = [each for each in self.space.stock if each in self.sources]
        openers = [x for x in reached if stock_caller_p(x) and x.module.opens_modules]
        for each in self.space.stock:
            if source := next(filter(each.needs, sources), None):
                yield each, f"it needs the writer {source.name}"
            elif each.late and openers:
                yield each, f"{openers[0].name} may have opened it"

    def may_be_cxx_p(self, each: Loaded) -> bool:
        symbols = each.module.symbols
        wanted = (
            x.module.mangled - x.module.symbols.definitions for x in self.space.hardened
        )
        return (
            each.role == Role.HARDENED
            or bool(each.module.mangled)
            or not UNWINDERS.isdisjoint(symbols.imports)
            or any(names & symbols.definitions for names in wanted)
        )

    def unseen_lookups_p(self) -> bool:
        """Whether a writer, or hardened code, gets results of dlsym unseen."""
        askers = (*self.space.hardened, *self.reasons)
        return any(each.module.looks_up_unseen for each in askers)
