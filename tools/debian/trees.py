"""Edits the files of a binary package, so that others can build with it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from failure import output_of

STATIC_RUNTIME_PACKAGE = "libccfi-dev"
SPECS_FLAG = rb"-specs=[\w/.+-]*/ccfi/debian\.specs"
PLUGIN_FLAGS = (
    rb"-fplugin=(?:[\w/.+-]*/)?ccfi(?:\.so)?(?![\w.-])|-fplugin-arg-ccfi-[^\s'\"]+"
    rb"|-specs=(?:[\w/.+-]*/)?ccfi\.specs"
)


def regular_files(tree: Path) -> Iterator[Path]:
    for directory, subdirectories, names in os.walk(tree):
        if Path(directory) == tree and "DEBIAN" in subdirectories:
            subdirectories.remove("DEBIAN")
        paths = (Path(directory, name) for name in sorted(names))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


class Tree:
    """A package's files, with or without its DEBIAN directory yet."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.changes: list[str] = []

    def rewrite(self, path: Path, contents: bytes, change: str) -> None:
        """Keep PATH's mode, owner, links and checksum in order."""
        if contents == path.read_bytes():
            return
        mode = path.stat().st_mode
        path.chmod(mode | 0o200)
        path.write_bytes(contents)
        path.chmod(mode)
        name = os.path.relpath(path, self.root)
        self.changes.append(f"{name}: {change}")

        sums = self.root / "DEBIAN/md5sums"
        if sums.exists():
            digest = hashlib.md5(contents, usedforsecurity=False).hexdigest().encode()
            entry = rb"(?m)^\w{32}(?=  %b$)" % re.escape(os.fsencode(name))
            sums.write_bytes(re.sub(entry, digest, sums.read_bytes()))

    def remove_flags(self) -> None:
        """A package's users may have another compiler, or no CCFI."""
        for path in regular_files(self.root):
            documentation = self.root / "usr/share/doc" in path.parents
            if documentation or b"\0" in head_of(path):
                continue
            flags = SPECS_FLAG
            if path.name.endswith((".pc", "-config")):
                flags += b"|" + PLUGIN_FLAGS
            contents = path.read_bytes()
            if b"ccfi" in contents and b"\0" not in contents:
                contents = re.sub(rb"[ \t]?(?:%b)" % flags, b"", contents)
                self.rewrite(path, contents, "removed CCFI's flags")

    def hardened_libraries(self) -> set[str]:
        """Return NAME for each libNAME.a that needs the runtime."""
        return {
            path.stem.removeprefix("lib")
            for path in regular_files(self.root)
            if path.suffix == ".a"
            and head_of(path).startswith(b"!<arch>\n")
            and " U __ccfi_sysv_module_start\n"
            in output_of("nm", "-u", path.absolute(), statuses=(0, 1))
        }

    def add_private_library(self, libraries: set[str]) -> None:
        """Add -lccfi to each .pc file that links one of LIBRARIES."""
        for path in regular_files(self.root):
            if path.suffix != ".pc":
                continue
            text = path.read_bytes().decode(errors="surrogateescape")
            linked = linked_by(text)
            if "ccfi" in linked or not linked & libraries:
                continue
            text, count = re.subn(
                r"(?m)^Libs\.private:(?:.*\\\n)*.*?(?=\s*$)",
                r"\g<0> -lccfi",
                text,
                count=1,
            )
            if not count:
                text = text.rstrip("\n") + "\nLibs.private: -lccfi\n"
            contents = text.encode(errors="surrogateescape")
            self.rewrite(path, contents, "added -lccfi to Libs.private")

    def add_dependency(self, substvars: Path | None) -> None:
        """In SUBSTVARS if given, else in the control file."""
        if substvars:
            path, field = substvars, "misc:Depends="
            path.touch()
        else:
            path, field = self.root / "DEBIAN/control", "Depends: "
        text = path.read_text(encoding="utf-8")
        old = re.search(rf"(?m)^{field}((?:.*\n[ \t])*.*)", text)
        if old and STATIC_RUNTIME_PACKAGE in old[1].replace(",", " ").split():
            return
        if old:
            addition = (", " if old[1].strip() else "") + STATIC_RUNTIME_PACKAGE
            text = text[: old.end()] + addition + text[old.end() :]
        else:
            line = f"{field}{STATIC_RUNTIME_PACKAGE}\n"
            text = re.sub(r"(?m)^(?=Description:)|\Z", line, text, count=1)
        path.write_text(text, encoding="utf-8")
        self.changes.append(f"added the dependency on {STATIC_RUNTIME_PACKAGE}")


def linked_by(pc_file: str) -> set[str]:
    """Return the names after -l, with the file's own variables filled in."""
    text = pc_file.replace("\\\n", " ")
    variables = dict(re.findall(r"(?m)^([\w.]+)\s*=\s*(.*)", text))
    flags = " ".join(re.findall(r"(?m)^Libs(?:\.private)?:(.*)", text))
    for _ in variables:
        flags = re.sub(r"\$\{([\w.]+)\}", lambda use: variables.get(use[1], ""), flags)
    return {word[2:] for word in flags.split() if word.startswith("-l")}
