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
from ccfi.root import Root

RUNTIME = "libccfi.so.2"
LINKER_INPUTS = {".a": b"!<arch>\n", ".o": b"\x7fELF"}
SCRIPT = b"""/* GNU ld script.  The code is hardened, and so needs CCFI's runtime.  */
INPUT ("%b" -lccfi)
"""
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
        if contents == self.edits.read(path):
            return
        self.edits.write(path, contents)
        self.changes.append(f"{path.relative_to(self.root)}: {change}")
        self.record_checksum(path)

    def record_checksum(self, path: Path) -> None:
        sums = self.control_file("md5sums")
        if not sums.exists():
            return
        name = os.fsencode(path.relative_to(self.root))
        digest = hashlib.md5(self.edits.read(path), usedforsecurity=False).hexdigest()
        entry = rb"(?m)^\w{32}(?= [ *](?:\./)?%b$)" % re.escape(name)
        text = re.sub(entry, digest.encode(), self.edits.read(sums))
        if path not in self.files:
            text += b"%b  %b\n" % (digest.encode(), name)
        self.edits.write(sums, text)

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

    def wrap_archives(self) -> bool:
        """Put a script for the linker in place of each hardened archive or object,
        which cannot name the libraries it needs.  Return whether there is any."""
        archives = [x for x in self.files if needs_runtime(x)]
        plain = {path for path in archives if not path.stem.endswith(".ccfi")}
        for path in sorted(plain):
            wrapped = wrapped_name(path)
            if os.path.lexists(wrapped):
                raise Failure(f"{path} cannot become {wrapped}; nothing was changed")
            self.edits.write(wrapped, self.edits.read(path), like=path)
            self.record_checksum(wrapped)
            self.write_script(path, path)
        # The linker looks for the archive from the name that it was given.
        for link in self.links:
            target = self.target_of(link)
            if target in plain and target.parent != link.parent:
                self.write_script(link, target)
        return bool(archives)

    def write_script(self, path: Path, archive: Path) -> None:
        name = os.path.relpath(wrapped_name(archive), path.parent)
        if '"' in name:
            raise Failure(f"no linker script can name {name}; nothing was changed")
        self.edits.write(path, SCRIPT % os.fsencode(name), like=archive)
        self.changes.append(
            f"{path.relative_to(self.root)}: now links {name} and libccfi"
        )
        self.record_checksum(path)

    def target_of(self, link: Path) -> Path:
        """An absolute link means the installed file."""
        system = Root(self.root.resolve())
        try:
            file = system.file_at(link.relative_to(self.root))
        except OSError:  # Links that lead in a circle.
            return link
        return self.root / file.relative_to(system.directory)

    def has_hardened_code(self) -> bool:
        return any(
            head_of(path).startswith(b"\x7fELF")
            and f"[{RUNTIME}]" in output_of("readelf", "-d", path, statuses=(0, 1))
            for path in self.files
        )

    def add_dependency(self, package: bytes, substvars: Path | None = None) -> None:
        """In SUBSTVARS if given, else in the control file."""
        path = substvars or self.control_file("control")
        field = b"misc:Depends=" if substvars else b"Depends:"
        text = self.edits.read(path) if path.exists() or not substvars else b""
        value = rb"%b((?:.*\n[ \t])*.*?)[, \t]*$" % field
        named = rb"(?:^|,)\s*%b(?![\w.+-])[^,|]*(?:,|$)" % package
        if any(
            re.search(named, x) for x in re.findall(rb"(?mi)^(?:Pre-)?" + value, text)
        ):
            return
        space = b"" if substvars else b" "
        if old := re.search(rb"(?mi)^" + value, text):
            addition = (b", " if old[1].strip() else space) + package
            text = text[: old.end(1)] + addition + text[old.end() :]
        else:
            line = field + space + package + b"\n"
            text = text.rstrip(b"\n") + b"\n" if text else text
            text = re.sub(rb"(?m)^(?=Description:)|\Z", line, text, count=1)
        self.edits.write(path, text)
        self.changes.append(f"added the dependency on {package.decode()}")


def wrapped_name(path: Path) -> Path:
    return path.with_suffix(f".ccfi{path.suffix}")


def needs_runtime(archive: Path) -> bool:
    """The runtime's own archive defines what it uses."""
    magic = LINKER_INPUTS.get(archive.suffix)
    if not magic or not head_of(archive).startswith(magic):
        return False
    # With no target, nm may list a fat object's LTO symbols in place of its code's.
    command = ("nm", "--extern-only", "--target=elf64-x86-64", archive.absolute())
    symbols = output_of(*command, statuses=(0, 1))
    return set(re.findall(r" (\w) __ccfi_sysv_start_module\w*\n", symbols)) == {"U"}
