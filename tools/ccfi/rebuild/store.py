"""The output directory.  Each package's files arrive in it all at once."""
# SPDX-License-Identifier: GPL-3.0-or-later

import fcntl
import os
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from ccfi.debian.sources import PACKAGE_NAME
from ccfi.debian.verdicts import Result, result_from
from ccfi.failure import Failure

RESULT = "result.json"
LOCK = ".ccfi-rebuild"  # It also shows that the directory is ours.


def read_result(path: Path) -> Result:
    try:
        return result_from(path.read_bytes())
    except ValueError as error:
        raise Failure(f"cannot read {path}: {error}") from error


def unpack(path: Path, directory: Path) -> bool:
    """Return whether PATH is all that a job writes."""
    try:
        with tarfile.open(path, "r:") as archive:
            members = archive.getmembers()
            if not all(x.isfile() and "/" not in x.name for x in members):
                return False
            directory.mkdir()
            for member in members:
                with (directory / member.name).open("wb") as file:
                    shutil.copyfileobj(archive.extractfile(member) or BytesIO(), file)
    except tarfile.TarError:
        return False
    return (directory / RESULT).exists()


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.packages = root / "packages"
        self.incoming = root / "incoming"
        paths = sorted(self.packages.glob(f"*/{RESULT}"))
        self.results = {path.parent.name: read_result(path) for path in paths}

    def replace(self, result: Result, new: Path) -> None:
        os.sync()
        if (place := self.packages / result.package).exists():
            place.rename(new.with_name("old"))
        new.rename(place)
        self.results[result.package] = result

    def take(self, path: Path) -> Result | None:
        """PATH is the output of a job.  It goes only when its files are in place."""
        result = None
        with tempfile.TemporaryDirectory(dir=self.incoming) as scratch:
            new = Path(scratch, "new")
            if unpack(path, new):
                result = read_result(new / RESULT)
                if not PACKAGE_NAME.fullmatch(result.package):
                    raise Failure(f"{path} is of no package")
                # What could not even start is no reason to lose a build.
                old = self.results.get(result.package)
                if not (result.hardened.obstacle and old and not old.hardened.obstacle):
                    self.replace(result, new)
        path.unlink()
        return result

    def take_leftovers(self) -> None:
        for path in list(self.incoming.iterdir()):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                self.take(path)


@contextmanager
def opened(root: Path, options: str) -> Iterator[Store]:
    """All results in a directory are made with the same OPTIONS."""
    root.mkdir(parents=True, exist_ok=True)
    if any(root.iterdir()) and not (root / LOCK).exists():
        raise Failure(f"{root} holds something else; choose another directory")
    with (root / LOCK).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise Failure(f"another ccfi-rebuild is at work in {root}") from error
        store = Store(root.resolve())
        if store.results and (earlier := (root / LOCK).read_text()) != options:
            raise Failure(f"{root} was made with {earlier}; choose another directory")
        (root / LOCK).write_text(options)
        for directory in store.packages, store.incoming:
            directory.mkdir(exist_ok=True)
        store.take_leftovers()
        yield store
