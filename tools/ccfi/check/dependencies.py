"""Finds the libraries that ld.so would load, by the rules of glibc's dl-load.c and
dl-deps.c.  ldd would run code that the file names: its auditors, or its loader."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import stat
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ccfi.check.dynamic import Dynamic
from ccfi.check.elf import Elf
from ccfi.check.inputs import Finder, Input, Place
from ccfi.check.libraries import WEAK_STATES, Dependency, Library, library_at
from ccfi.check.loader import (
    system_libraries,
    system_loader,
    system_preloads,
    uncached_directories,
)

TOKEN = re.compile(r"\$(?:(ORIGIN|LIB|PLATFORM)\b|\{(ORIGIN|LIB|PLATFORM)\})", re.A)
MOST_LINKS = 8

# The file of each library, if it has one, in the order of loading.
Files = dict[str, Path | None]


@dataclass(frozen=True)
class Module:
    origin: Path
    dynamic: Dynamic
    loader: "Module | None"  # The first to need it.


def privileged_p(program: Path) -> bool:
    if program.stat().st_mode & (stat.S_ISUID | stat.S_ISGID):
        return True
    try:
        return bool(os.getxattr(program, "security.capability"))
    except OSError:
        return False


def displaces_p(checked: Path, system: list[Path]) -> bool:
    """Whether to take CHECKED for the system's library.  A weak one may be loaded in
    ways that we cannot see, but a sound one must be staged to replace that."""
    library = library_at(checked)
    if library and library.state in WEAK_STATES:
        return True
    present = next((path for path in system if library_at(path)), None)
    directories = (present.parent, present.parent.resolve()) if present else ()
    return str(checked.parent).endswith(tuple(map(str, directories)))


class Search:
    """Where a name leads.  If SECURE, as for a set-user-ID program."""

    def __init__(self, finder: Finder, place: Place, secure: bool) -> None:
        self.root = root = place.root
        self.loader = system_loader(root)
        self.checked = {} if root.foreign else finder.libraries
        own = [place.tree] if place.tree else []
        self.trees = finder.package_roots if place.packaged else own
        self.secure = secure

    def variable(self, name: str) -> str:
        return "" if self.secure or self.root.foreign else os.environ.get(name, "")

    def installed(self, path: Path) -> Path:
        """Return the name that a file of a package would have once installed."""
        trees = (x for x in (*self.trees, self.root) if x.directory in path.parents)
        return next((tree.name_of(path) for tree in trees), path)

    def expanded(self, text: str, module: Module) -> str | None:
        values = self.loader.tokens | {"ORIGIN": str(module.origin)}
        result = TOKEN.sub(lambda token: values[token[1] or token[2]], text)
        if self.secure and not module.loader and re.search(r"\$\{?ORIGIN", text):
            trusted = tuple(self.loader.system_directories)
            if not f"{os.path.normpath(result)}/".startswith(trusted):
                return None
        return result

    def directories(self, text: str, module: Module, separator: str = ":") -> list[str]:
        entries = re.split(separator, text) if text else []
        expanded = (self.expanded(entry, module) for entry in entries)
        return [each or "." for each in expanded if each is not None]

    def own_directories(self, user: Module) -> list[str]:
        """Those that come before the system's."""
        chain = [user]
        while chain[-1].loader:
            chain.append(chain[-1].loader)
        inherited = chain if user.dynamic.runpath is None else []
        return [
            *(
                x
                for each in inherited
                for x in self.directories(each.dynamic.rpath, each)
            ),
            *self.directories(self.variable("LD_LIBRARY_PATH"), chain[-1], "[:;]"),
            *self.directories(user.dynamic.runpath or "", user),
        ]

    def in_packages(self, path: Path, links: int = 0) -> Path:
        """The packages' files hide the system's, as if all were installed."""
        for tree in self.trees if path.is_absolute() and links < MOST_LINKS else ():
            file = tree.entry_at(os.path.normpath(path))
            if os.path.islink(file):
                return self.in_packages(path.parent / file.readlink(), links + 1)
            if os.path.exists(file):
                return file
        return self.root.file_at(path)

    def checked_places(self, name: str) -> list[Path]:
        """Of several with one name, any might be installed: take the worst."""

        def rank(path: Path) -> int:
            library = library_at(path)
            weak = library and library.state in WEAK_STATES
            return (
                WEAK_STATES.index(library.state)
                if library and weak
                else len(WEAK_STATES)
            )

        return sorted(
            (path.absolute() for path in self.checked.get(name, ())), key=rank
        )

    def places(self, name: str, user: Module) -> Iterator[Path]:
        if "/" in name:
            if path := self.expanded(name, user):
                yield Path(path)
            return
        loader = self.loader

        def within(directories: list[str]) -> Iterator[Path]:
            for directory in directories:
                yield from (Path(directory + x, name) for x in loader.subdirectories)

        yield from within(self.own_directories(user))
        default = user.dynamic.default_libraries
        system = list(within(loader.system_directories)) if default else []
        if default:
            system[:0] = within(uncached_directories(self.root))
        if cached := system_libraries(self.root).get(name):
            if default or not cached.startswith(tuple(loader.system_directories)):
                system.insert(0, Path(cached))
        checked = self.checked_places(name) if default else []
        yield from (path for path in checked if displaces_p(path, system))
        yield from system
        yield from checked

    def find(self, name: str, user: Module) -> tuple[Path, Library] | None:
        places = self.places(name, user)
        for place in places if self.root.foreign else map(self.installed, places):
            try:
                if library := library_at(self.in_packages(place)):
                    return place, library
            except OSError:  # Its links form a loop.
                continue
        return None


class Namespace:
    """Libraries are loaded breadth first, and each name only once."""

    def __init__(self, search: Search, found: dict[Dependency, None]) -> None:
        self.search, self.found = search, found
        self.names: set[str] = set()
        self.pending: deque[Module] = deque()
        self.files: Files = {}

    def load(
        self, name: str, user: Module, optional: bool = False, first: bool = False
    ) -> None:
        key = self.search.expanded(name, user) or name
        if not name or key in self.names:
            return
        result = self.search.find(key, user)
        if not result:
            if not optional:
                self.found[Dependency(name, "missing")] = None
                self.files[name] = None
            return
        path, library = result
        self.found[Dependency(name, library.state)] = None
        # A file that is loaded again under another name is still the same module.
        file = self.search.root.real_name(path)
        known = file in self.names
        self.names |= {key, file}
        if not known:
            self.files[name] = self.search.in_packages(path)
        if library.elf and (dynamic := library.elf.dynamic) and not known:
            self.names.add(dynamic.soname)
            module = Module(self.search.root.absolute(path).parent, dynamic, user)
            (self.pending.appendleft if first else self.pending.append)(module)

    def complete(self) -> None:
        while self.pending:
            user = self.pending.popleft()
            for name in user.dynamic.needed:
                self.load(name, user)
            for name in user.dynamic.filters:
                self.load(name, user, first=True)
            for name in user.dynamic.auxiliaries:
                self.load(name, user, optional=True, first=True)


def load_all(
    search: Search, path: Path, elf: Elf, found: dict[Dependency, None]
) -> Files:
    """Add to FOUND.  Return the files but for the auditors', which live apart."""
    assert elf.dynamic
    program = elf.kind == "program"
    # The kernel gives a program's real path; a library's is as it was found.
    place = search.installed(path.resolve() if program else path.absolute())
    main = Module(place.parent, elf.dynamic, None)
    namespace = Namespace(search, found)
    namespace.names.add(elf.dynamic.soname)
    namespace.pending.append(main)

    auditors = elf.dynamic.auditors
    if program:
        auditors = search.variable("LD_AUDIT").split(":") + auditors
        preloads = re.split("[ :]", search.variable("LD_PRELOAD"))
        for name in preloads + system_preloads(search.root):
            namespace.load(name, main, optional=True)
    namespace.complete()
    if elf.interpreter:
        loader = library_at(search.in_packages(Path(elf.interpreter)))
        if not loader or loader.state in WEAK_STATES:
            namespace.load(elf.interpreter, main)
    for name in auditors:
        apart = Namespace(search, found)
        apart.load(name, main, optional=True)
        apart.complete()
    return namespace.files


def dependencies_of(
    subject: Input, elf: Elf, finder: Finder
) -> tuple[list[Dependency], Files]:
    """A privileged program has other rules, except when its owner runs it."""
    if not elf.dynamic or (elf.kind == "program" and not elf.interpreter):
        return [], {}
    found: dict[Dependency, None] = {}
    files = load_all(Search(finder, subject.place, False), subject.path, elf, found)
    if privileged_p(subject.path):
        load_all(Search(finder, subject.place, True), subject.path, elf, found)
    return list(found), files
