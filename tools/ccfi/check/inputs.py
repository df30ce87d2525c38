"""Finds the binaries in what the user has named: files, directories, packages,
bundles and images."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ccfi.check.archives import ARCHIVE_MAGICS
from ccfi.check.bundles import BUNDLE_NAME, bundle_p
from ccfi.check.containers import images_in, unpack_image
from ccfi.check.debug_files import DebugFiles, debug_packages_of, staged_debug_folder
from ccfi.check.elf import ELF_MAGIC
from ccfi.check.unpacking import Allowance, new_root, unpack_bundle, unpack_package
from ccfi.failure import Failure
from ccfi.root import THIS_SYSTEM, Root

PACKAGE_MAGIC = b"!<arch>\ndebian-binary"
DEEPEST_PACKAGE = 2
KERNEL_DIRECTORIES = ("dev", "proc", "sys")


@dataclass(frozen=True)
class Place:
    """Where a file was found."""

    root: Root = THIS_SYSTEM  # Whose libraries it gets.
    tree: Root | None = None  # The package or bundle that it was unpacked into.
    packaged: bool = False
    # What is installed as it is, as by a package, is data to us.
    opens_bundles: bool = True
    depth: int = 0
    allowance: Allowance | None = None

    @property
    def confined(self) -> bool:
        return self.root.foreign or self.tree is not None


@dataclass(frozen=True)
class Input:
    name: str  # For the user.
    path: Path
    named: bool  # On the command line, and not just found.
    place: Place = Place()
    unopened: bool = False  # It is a bundle.


def header_of(path: Path) -> bytes:
    if not stat.S_ISREG(path.stat().st_mode):
        raise Failure("not a regular file")
    with path.open("rb") as file:
        return file.read(len(PACKAGE_MAGIC))


def staged_package_p(directory: Path) -> bool:
    """Whether it is a tree such as debian/NAME."""
    return (directory / "DEBIAN").is_dir() or (directory.parent / "control").is_file()


class Finder:
    """Unpacks under SCRATCH, and notes the libraries and debugging files that it
    passes.  NOTING_ERRORS keeps one bad file from hiding the others."""

    def __init__(
        self,
        scratch: Path,
        excluded: list[str],
        max_unpacked: int,
        debug_files: DebugFiles,
        noting_errors: Callable[[str], AbstractContextManager[None]],
    ) -> None:
        self.scratch = scratch
        self.excluded = excluded
        self.max_unpacked = max_unpacked
        self.debug_files = debug_files
        self.noting_errors = noting_errors
        self.libraries: dict[str, list[Path]] = defaultdict(list)
        self.package_roots: list[Root] = []

    def find(self, name: str, root: Root) -> Iterator[Input]:
        path, place = root.file_at(name), Place(root, opens_bundles=not root.foreign)
        if stat.S_ISDIR(os.stat(path if root.foreign else name).st_mode):
            yield from self.in_directory(path, name, place)
        elif header_of(path) == PACKAGE_MAGIC:
            yield from self.in_package(path, name, place)
        elif bundle_p(path) and not header_of(path).startswith(ELF_MAGIC):
            yield from self.in_bundle(path, name, place)
        else:
            self.libraries[path.name].append(path)
            yield Input(name, path, True, place)

    def add_debug_packages(self, names: list[str]) -> None:
        """Those beside the packages NAMES.  They only give evidence, and with less
        of it more counts against a file."""
        named = set(map(Path, names))
        for package in (x for name in names for x in debug_packages_of(Path(name))):
            if package not in named:
                with suppress(Failure, OSError):
                    tree = new_root(self.scratch)
                    unpack_package(package, tree, Allowance(self.max_unpacked))
                    self.debug_files.add_system(tree)

    def deeper(self, place: Place) -> tuple[Place, Root, Allowance]:
        if place.depth >= DEEPEST_PACKAGE:
            raise Failure(f"packages are nested more than {DEEPEST_PACKAGE} deep")
        tree = new_root(self.scratch)
        self.debug_files.add_system(tree)
        allowance = place.allowance or Allowance(self.max_unpacked)
        inner = replace(place, tree=tree, depth=place.depth + 1, allowance=allowance)
        return inner, tree, allowance

    def in_directory(self, path: Path, name: str, place: Place) -> Iterator[Input]:
        real, prefix = Root(path.resolve()), os.path.join(name, "")
        if place.root.foreign or not real.foreign:
            return self.search(path, prefix, place)
        if staged_package_p(real.directory):
            place = replace(place, opens_bundles=False)
            self.debug_files.add_system(staged_debug_folder(real.directory))
        return self.in_tree(path, name, prefix, place)

    def in_package(self, package: Path, name: str, place: Place) -> Iterator[Input]:
        place, tree, allowance = self.deeper(place)
        unpack_package(package, tree, allowance)
        self.package_roots.append(tree)
        place = replace(place, packaged=True, opens_bundles=False)
        return self.search(tree.directory, f"{name}:/", place)

    def in_bundle(self, bundle: Path, name: str, place: Place) -> Iterator[Input]:
        place, tree, allowance = self.deeper(replace(place, packaged=False))
        unpack_bundle(bundle, tree, allowance)
        return self.in_tree(tree.directory, name, f"{name}:/", place)

    def in_tree(
        self, top: Path, name: str, prefix: str, place: Place
    ) -> Iterator[Input]:
        """Each image in it is a system of its own.  A manifest hides no other file."""
        layout = Root(top.resolve())
        allowance = place.allowance or Allowance(self.max_unpacked)
        images = images_in(layout)
        for number, layers in enumerate(images, 1):
            root = unpack_image(layout, layers, self.scratch, allowance)
            self.debug_files.add_system(root)
            start = f"{name}#{number}:/" if len(images) > 1 else f"{name}:/"
            inside = Place(root, opens_bundles=False, depth=1, allowance=allowance)
            yield from self.search(root.directory, start, inside)
        files = (layout.file_at(layer) for layers in images for layer in layers)
        done = {top / file.relative_to(layout.directory) for file in files}
        yield from self.search(top, prefix, place, done)

    def files_under(self, top: Path, prefix: str, root: Root) -> Iterator[Path]:
        def note(error: OSError) -> None:
            with self.noting_errors(prefix + os.path.relpath(error.filename, top)):
                raise error

        for directory, below, names in os.walk(top, onerror=note):
            if Path(directory) == root.directory:
                below[:] = (
                    name
                    for name in below
                    if name not in KERNEL_DIRECTORIES
                    or not os.path.ismount(Path(directory, name))
                )
            yield from (Path(directory, name) for name in names)

    def search(
        self, top: Path, prefix: str, place: Place, done: Container[Path] = ()
    ) -> Iterator[Input]:
        real_top = top.resolve()
        for path in sorted(self.files_under(top, prefix, place.root)):
            within = str(path.relative_to(top))
            if ".so" in path.name and not place.root.foreign:
                if real_top in Path(os.path.realpath(path)).parents:
                    self.libraries[path.name].append(path)
            if path in done or any(text in f"/{within}" for text in self.excluded):
                continue
            with self.noting_errors(name := prefix + within):
                header = header_of(path) if stat.S_ISREG(path.lstat().st_mode) else b""
                if header == PACKAGE_MAGIC:
                    yield from self.in_package(path, name, place)
                elif header.startswith((ELF_MAGIC, *ARCHIVE_MAGICS)):
                    yield Input(name, path, False, place)
                elif header and BUNDLE_NAME.fullmatch(path.name):
                    if place.opens_bundles:
                        yield from self.in_bundle(path, name, place)
                    else:
                        yield Input(name, path, False, place, unopened=True)
