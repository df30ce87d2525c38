"""Changes files all at once, and never through a link."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

from ccfi.failure import Failure


def write_like(new: Path, old: Path, contents: bytes) -> None:
    """Make NEW, with the owner, mode, times and attributes of OLD."""
    new.write_bytes(contents)
    if os.geteuid() == 0:
        os.chown(new, old.stat().st_uid, old.stat().st_gid)
    shutil.copystat(old, new)


class Edits:
    """New contents for files. Each gets a new inode, so that a link from
    elsewhere, hard or symbolic, keeps the old ones."""

    def __init__(self) -> None:
        self.contents: dict[Path, bytes] = {}
        self.models: dict[Path, Path] = {}

    def read(self, path: Path) -> bytes:
        return self.contents[path] if path in self.contents else path.read_bytes()

    def write(self, path: Path, contents: bytes, like: Path | None = None) -> None:
        """A new file gets the owner and mode of LIKE."""
        if path.exists() and not path.is_file() and not path.is_symlink():
            raise Failure(f"{path} is no regular file; nothing was changed")
        self.contents[path] = contents
        self.models[path] = like or path

    def commit(self) -> None:
        """No file is replaced until all are written. Those that were hard links
        to each other stay so, if they have the same contents."""
        ready: dict[Path, Path] = {}
        written: dict[tuple[int, int, bytes], Path] = {}
        with ExitStack() as cleanup:
            for path, contents in self.contents.items():
                try:
                    scratch = tempfile.TemporaryDirectory(dir=path.parent)
                    new = ready[path] = Path(cleanup.enter_context(scratch), "new")
                    if not (old := self.models[path]).is_file():
                        new.write_bytes(contents)
                        continue
                    identity = (old.lstat().st_dev, old.lstat().st_ino, contents)
                    if written.setdefault(identity, new) == new:
                        write_like(new, old, contents)
                    else:
                        os.link(written[identity], new)
                except OSError as error:
                    raise Failure(
                        f"cannot replace {path}: {error.strerror}; nothing was changed"
                    ) from error
            for path, new in ready.items():
                new.replace(path)
        self.contents.clear()


def replace_file(path: Path, contents: bytes) -> None:
    edits = Edits()
    edits.write(path, contents)
    edits.commit()
