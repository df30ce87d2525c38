"""Gets a source package into a directory of its own."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import os
import re
from datetime import timedelta
from email.utils import format_datetime, parsedate_to_datetime
from pathlib import Path

from ccfi.commands import output_of
from ccfi.debian.copies import copy_tree
from ccfi.debian.edits import replace_file
from ccfi.debian.repositories import download
from ccfi.failure import Failure

PACKAGE_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]+(?:=[\w.+:~-]+)?")


def version_suffix(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9.+~]*", text):
        raise argparse.ArgumentTypeError("may hold only letters, digits and . + ~")
    return text


def name_of(source: str) -> str:
    """Return the package's name, or say why SOURCE is no package."""
    path = Path(source)
    if path.is_dir() and (path / "debian/rules").is_file():
        return changelog_field(path, "Source")
    if path.is_file() and path.suffix == ".dsc":
        return path.stem.partition("_")[0]
    if PACKAGE_NAME.fullmatch(source) and path.suffix != ".dsc":
        return source.partition("=")[0]
    if path.is_dir():
        raise Failure(f"{source} has no debian/rules")
    if path.exists():
        raise Failure(f"{source} is neither a .dsc file nor a directory")
    raise Failure(f"{source} does not exist, and is not the name of a package")


def must_fetch_p(source: str) -> bool:
    return not Path(source, "debian/rules").is_file() and not source.endswith(".dsc")


def unpack(source: str, tree: Path) -> None:
    """A directory is copied, so that the user's own stays as it is."""
    if Path(source, "debian/rules").is_file():
        copy_tree(Path(source).resolve(), tree)
        return
    # A .dsc that is a link has its tarballs beside the link.
    path = Path(source).absolute()
    if must_fetch_p(source):
        path = download(source, tree.parent)
    output_of("dpkg-source", "--extract", path, tree)
    if not (tree / "debian").resolve().is_relative_to(tree):
        raise Failure(f"in {path.name}, debian is a link that leads out of the source")


def changelog_field(tree: Path, field: str) -> str:
    return output_of("dpkg-parsechangelog", f"-S{field}", cwd=tree).strip()


def add_suffix(tree: Path, suffix: str) -> None:
    """Give the rebuild a later version, and a date that any rebuild repeats.

    dch would need that date from us too, and devscripts brings dozens of packages."""
    name, version, maintainer, date = (
        changelog_field(tree, field)
        for field in ("Source", "Version", "Maintainer", "Date")
    )
    try:
        later = format_datetime(parsedate_to_datetime(date) + timedelta(seconds=1))
    except ValueError as error:
        raise Failure(f"debian/changelog has no valid date: {date!r}") from error
    entry = (
        f"{name} ({version}{suffix}) UNRELEASED; urgency=medium\n\n"
        f"  * Rebuild with CCFI; no source changes.\n\n -- {maintainer}  {later}\n\n"
    )
    changelog = tree / "debian/changelog"
    replace_file(changelog, os.fsencode(entry) + changelog.read_bytes())
