"""Adds entries to an ignorelist, and keeps every byte that it had."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import shutil
from pathlib import Path

from ccfi.commands import lines_of
from ccfi.failure import Failure

HEADING = re.compile(rb"(?:^(?:\xef\xbb\xbf)?|[\r\n])[ \t\f\v]*(\[[^\r\n#]*)")


class Ignorelist:
    def __init__(self, path: Path) -> None:
        self.name, self.path = path, Path(os.path.realpath(path))
        self.existed = self.path.exists()
        if self.existed and not self.path.is_file():
            raise Failure(f"{path} is not a regular file")
        if not os.access(self.path.parent, os.W_OK):
            raise Failure(f"{path}: its directory is missing, or not writable")
        if self.existed and not os.access(self.path, os.W_OK):
            raise Failure(f"{path} is not writable")
        self.original = self.path.read_bytes() if self.existed else b""
        if b"\0" in self.original:
            raise Failure(f"{path} has null bytes; save it as UTF-8")

    def write(self, contents: bytes) -> None:
        draft = self.path.with_name(f".{self.path.name}.{os.getpid()}")
        try:
            draft.write_bytes(contents)
            if self.path.exists():
                shutil.copymode(self.path, draft)
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)

    def extend(self, names: list[str], remark: str) -> None:
        """Make it the original with NAMES fast, in place of any that were added."""
        if not names:
            return self.restore()
        lines = []
        if self.original:
            lines += [""] * (1 + (not self.original.endswith((b"\n", b"\r"))))
        lines.append(f"# {remark}")
        headings = HEADING.findall(self.original)
        if headings and headings[-1].strip() != b"[*]":
            lines.append("[*]")
        for name, spelled in zip(names, lines_of("c++filt", given=names)):
            entry = "fun:" + name.replace("$", "\\$") + "=fast"
            lines.append(entry if spelled == name else f"{entry}  # {spelled}")
        ending = "\r\n" if b"\r\n" in self.original else "\n"
        added = "".join(line + ending for line in lines)
        self.write(self.original + added.encode())

    def restore(self) -> None:
        if self.existed:
            self.write(self.original)
        else:
            self.path.unlink(missing_ok=True)
