"""What to rebuild, and how."""
# SPDX-License-Identifier: GPL-3.0-or-later

import base64
import json
import os
import re
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from ccfi.debian.sources import PACKAGE_NAME
from ccfi.failure import Failure

LARGEST_IGNORELIST = 32 << 10  # A job must fit on a command line.


@dataclass(frozen=True)
class Settings:
    chroot: str
    minutes: float
    suffix: str
    autopkgtest: bool
    build_options: str
    sbuild_options: list[str]


@dataclass(frozen=True)
class Job:
    """All that a host needs to know, apart from its own chroot."""

    name: str
    version: str | None
    ignorelist: str | None
    settings: Settings

    def to_line(self) -> str:
        """One word that needs no quotes, which each shell on the way would multiply."""
        return base64.b64encode(
            zlib.compress(json.dumps(asdict(self)).encode())
        ).decode()


def job_from(line: str) -> Job:
    fields = json.loads(zlib.decompress(base64.b64decode(line)))
    fields["settings"] = Settings(**fields["settings"])
    return Job(**fields)


def read_packages(path: Path) -> dict[str, str | None]:
    """Return the version, if any, for each name in a list."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except IsADirectoryError as error:
        raise Failure(f"{path} is a directory, and no list of packages") from error
    packages: dict[str, str | None] = {}
    for number, line in enumerate(text.split("\n"), 1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        if len(words) > 1 or not PACKAGE_NAME.fullmatch(words[0]):
            raise Failure(
                f"{path}:{number}: {line.strip()[:60]!r} is neither NAME nor"
                " NAME=VERSION, of a source package, in UTF-8"
            )
        name, _, version = words[0].partition("=")
        if packages.setdefault(name, version or None) != (version or None):
            raise Failure(f"{path}:{number}: {name} is listed with another version too")
    if not packages:
        raise Failure(f"{path} names no package")
    return packages


def read_ignorelists(directory: Path) -> dict[str, str]:
    lists = {}
    for path in directory.iterdir():
        if not (name := re.fullmatch(r"(.+)\.ignore", path.name)):
            continue
        if path.stat().st_size > LARGEST_IGNORELIST:
            raise Failure(f"{path} has more than {LARGEST_IGNORELIST} bytes")
        lists[name[1]] = os.fsdecode(path.read_bytes())
    if not lists:
        raise Failure(f"{directory} has no file named PACKAGE.ignore")
    return lists
