"""Adds entries to an ignorelist, and never rewrites a byte that it had."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from codecs import BOM_UTF8
from pathlib import Path

from ccfi.commands import lines_of
from ccfi.failure import Failure

LINE = re.compile(rb"$|[#\[]|(src|fun|type|field|global|alloc)\s*:")


def entry_for(name: str) -> str:
    return "fun:" + re.sub(r"[$.]", r"\\\g<0>", name) + "=fast"


class Ignorelist:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.existed = os.path.lexists(path)
        if self.existed and not path.is_file():
            raise Failure(f"{path} is not a regular file")
        if not os.access(path if self.existed else path.parent, os.W_OK):
            raise Failure(f"cannot write {path}: it is read-only, or has no directory")
        self.original = self.written = self.contents()
        if b"\0" in self.original:
            raise Failure(f"{path} has null bytes; save it as UTF-8")
        lines = self.original.removeprefix(BOM_UTF8).splitlines()
        self.lines = [re.split(rb"\s#", line)[0].strip() for line in lines]
        for number, line in enumerate(self.lines, 1):
            if not LINE.match(line):
                raise Failure(f"{path}:{number}: this is no line of an ignorelist")

    def contents(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else b""

    def has(self, name: str) -> bool:
        return entry_for(name).encode() in self.lines

    def end_with(self, added: bytes) -> None:
        """Put ADDED in place of all that has been added."""
        if self.contents() != self.written:
            raise Failure(f"{self.path} has changed meanwhile, and is left as it is")
        try:
            with self.path.open("ab") as file:
                file.truncate(len(self.original))
                file.write(added)
            self.written = self.original + added
        except BaseException:
            # An entry that has lost its category would switch all checks off.
            os.truncate(self.path, len(self.original))
            self.written = self.original
            raise

    def extend(self, names: list[str], remark: str) -> None:
        """Make it the original with NAMES fast."""
        entries = [
            entry_for(name) + ("" if spelled == name else f"  # {spelled}")
            for name, spelled in zip(names, lines_of("c++filt", given=names))
        ]
        self.add_lines(entries, remark)

    def add_lines(self, entries: list[str], remark: str) -> None:
        """Make it the original with ENTRIES."""
        lines = []
        if self.original:
            lines += [""] * (1 + (not self.original.endswith((b"\n", b"\r"))))
        lines.append(f"# {remark}")
        headings = [line for line in self.lines if line.startswith(b"[")]
        if headings and headings[-1] != b"[*]":
            lines.append("[*]")
        lines += entries
        ending = "\r\n" if b"\r\n" in self.original else "\n"
        self.end_with("".join(line + ending for line in lines if entries).encode())

    def restore(self) -> None:
        self.end_with(b"")
        if not self.existed:
            self.path.unlink()
