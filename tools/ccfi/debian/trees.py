"""Edits the files of a binary package, so that others can build with it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ccfi.commands import output_of
from ccfi.debian import flags
from ccfi.debian.edits import Edits
from ccfi.failure import Failure

STATIC_RUNTIME_PACKAGE = b"libccfi-dev"
DOCUMENTATION = ("usr/share/doc", "usr/share/help", "usr/share/info", "usr/share/man")


def raise_error(error: OSError) -> None:
    raise error


def entries_of(tree: Path) -> Iterator[Path]:
    """Yield all but the directories."""
    for directory, subdirectories, names in os.walk(tree, onerror=raise_error):
        if Path(directory) == tree and "DEBIAN" in subdirectories:
            subdirectories.remove("DEBIAN")
        subdirectories.sort()
        yield from (Path(directory, name) for name in sorted(names))


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


class Tree:
    """A package's files, with or without its DEBIAN directory yet.

    Nothing changes before commit."""

    def __init__(self, root: Path, excluded: list[str]) -> None:
        self.root = root
        entries = [
            path
            for path in entries_of(root)
            if not any(text in f"/{path.relative_to(root)}" for text in excluded)
        ]
        self.links = [path for path in entries if path.is_symlink()]
        self.files = [x for x in entries if not x.is_symlink() and x.is_file()]
        self.edits = Edits()
        self.changes: list[str] = []
        self.warnings: list[str] = []

    def commit(self) -> None:
        self.edits.commit()

    def control_file(self, name: str) -> Path:
        if (self.root / "DEBIAN").is_symlink():
            raise Failure(f"{self.root}/DEBIAN is a link; nothing was changed")
        return self.root / "DEBIAN" / name

    def rewrite(self, path: Path, contents: bytes, change: str) -> None:
        """Keep PATH's checksum in order."""
        if contents == self.edits.read(path):
            return
        self.edits.write(path, contents)
        name = path.relative_to(self.root)
        self.changes.append(f"{name}: {change}")

        sums = self.control_file("md5sums")
        if sums.exists():
            digest = hashlib.md5(contents, usedforsecurity=False).hexdigest().encode()
            entry = rb"(?m)^\w{32}(?= [ *](?:\./)?%b$)" % re.escape(os.fsencode(name))
            self.edits.write(sums, re.sub(entry, digest, self.edits.read(sums)))

    def remove_flags(self) -> None:
        """A package's users may have another compiler, or no CCFI."""
        for path in self.files:
            quotes_others = path.suffix in (".diff", ".patch")
            documentation = any(self.root / x in path.parents for x in DOCUMENTATION)
            if quotes_others or documentation or b"\0" in head_of(path):
                continue
            contents = self.edits.read(path)
            if b"ccfi" not in contents or b"\0" in contents:
                continue
            contents = flags.without_flags(path.name, contents)
            self.rewrite(path, contents, "removed CCFI's flags")
            self.warnings += [
                f"{path.relative_to(self.root)}:{line}: left CCFI's flag,"
                " where it may be meant"
                for line in flags.lines_with_flag(contents)
            ]

    def hardened_libraries(self) -> set[bytes]:
        """Return the file names of the archives that need the runtime."""
        names = {
            path.name
            for path in self.files
            if path.suffix == ".a"
            and head_of(path).startswith(b"!<arch>\n")
            and needs_runtime(path)
        }
        # By name, since an absolute link means the installed file.
        links = {(path.name, path.readlink().name) for path in self.links}
        while more := {name for name, target in links if target in names} - names:
            names |= more
        return set(map(os.fsencode, names))

    def add_private_library(self, libraries: set[bytes]) -> None:
        """Add -lccfi to each .pc file that links one of LIBRARIES."""
        for path in self.files:
            if path.suffix != ".pc":
                continue
            text = self.edits.read(path)
            linked = linked_by(text)
            if b"libccfi.a" in linked or not linked & libraries:
                continue
            text, count = re.subn(
                rb"(?mi)^[ \t]*Libs\.private[ \t]*:(?:\\\r?\n|.)*?(?=[ \t\r]*(?:#|$))",
                rb"\g<0> -lccfi",
                text,
                count=1,
            )
            if not count:
                text = text.rstrip(b"\n") + b"\nLibs.private: -lccfi\n"
            self.rewrite(path, text, "added -lccfi to Libs.private")

    def add_dependency(self, substvars: Path | None) -> None:
        """In SUBSTVARS if given, else in the control file."""
        path = substvars or self.control_file("control")
        field = b"misc:Depends=" if substvars else b"Depends:"
        text = self.edits.read(path) if path.exists() or not substvars else b""
        old = re.search(rb"(?mi)^%b((?:.*\n[ \t])*.*?)[, \t]*$" % field, text)
        named = rb"(?:^|,)\s*%b(?![\w.+-])[^,|]*(?:,|$)" % STATIC_RUNTIME_PACKAGE
        if old and re.search(named, old[1]):
            return
        space = b"" if substvars else b" "
        if old:
            addition = (b", " if old[1].strip() else space) + STATIC_RUNTIME_PACKAGE
            text = text[: old.end(1)] + addition + text[old.end() :]
        else:
            line = field + space + STATIC_RUNTIME_PACKAGE + b"\n"
            text = text.rstrip(b"\n") + b"\n" if text else text
            text = re.sub(rb"(?m)^(?=Description:)|\Z", line, text, count=1)
        self.edits.write(path, text)
        self.changes.append(
            f"added the dependency on {STATIC_RUNTIME_PACKAGE.decode()}"
        )


def needs_runtime(archive: Path) -> bool:
    """The runtime's own archive defines what it uses."""
    # With no target, nm may list a fat object's LTO symbols in place of its code's.
    command = ("nm", "--extern-only", "--target=elf64-x86-64", archive.absolute())
    symbols = output_of(*command, statuses=(0, 1))
    return set(re.findall(r" (\w) __ccfi_sysv_start_module\w*\n", symbols)) == {"U"}


def linked_by(pc_file: bytes) -> set[bytes]:
    """Return the file names of its archives, with its own variables filled in."""
    variables: dict[bytes, bytes] = {}
    words: list[bytes] = []
    text = re.sub(rb"\\\r?\n", b" ", pc_file)
    line = rb"(?m)^[ \t]*([\w.]+)[ \t]*([:=])([^#\n]*)"
    for name, sign, value in re.findall(line, text):
        filled = re.sub(
            rb"\$\{([\w.]+)\}", lambda use: variables.get(use[1], b""), value
        )
        if sign == b"=":
            variables[name] = filled.strip()
        elif name.lower() in (b"libs", b"libs.private"):
            words += re.findall(rb"(?:-l\s+)?[^\s\"',]+", filled)
    return set(map(archive_named_by, words))


def archive_named_by(word: bytes) -> bytes:
    if not word.startswith(b"-l"):
        return os.path.basename(word)
    name = word[2:].strip()
    return name[1:] if name.startswith(b":") else b"lib%b.a" % name
