"""Gets a source package into a directory of its own."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import pwd
import re
import shutil
import tempfile
from datetime import timedelta
from email.utils import format_datetime, parsedate_to_datetime
from pathlib import Path

from failure import Failure, output_of

PACKAGE_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]+(?:=[\w.+:~-]+)?")


def private_apt(state: Path) -> list[str]:
    """Return an apt-get that reads the system's repositories as sources.

    It has lists of its own, so it needs neither root nor deb-src lines."""
    for directory in ("parts", "lists/partial"):
        (state / directory).mkdir(parents=True)
    for path in (
        Path("/etc/apt/sources.list"),
        *Path("/etc/apt/sources.list.d").glob("*"),
    ):
        if path.is_file():
            text = re.sub(
                r"(?m)^deb(?=\s)", "deb-src", path.read_text(encoding="utf-8")
            )
            text = re.sub(r"(?m)^Types:.*", "Types: deb-src", text)
            (state / "parts" / path.name).write_text(text, encoding="utf-8")
    settings = {
        "Dir::Etc::SourceList": os.devnull,
        "Dir::Etc::SourceParts": state / "parts",
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
        "APT::Sandbox::User": pwd.getpwuid(os.geteuid()).pw_name,
    }
    return ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]


def download(name: str, directory: Path) -> Path:
    with tempfile.TemporaryDirectory() as state:
        apt = private_apt(Path(state))
        try:
            output_of(*apt, "update")
            output_of(*apt, "source", "--download-only", name, cwd=directory)
        except Failure as failure:
            lines = str(failure).splitlines()
            cause = next((line for line in lines if line.startswith("E:")), lines[0])
            raise Failure(f"cannot fetch {name}: {cause}") from failure
    return next(directory.glob("*.dsc"))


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


def unpack(source: str, tree: Path) -> None:
    """A directory is copied, so that the user's own stays as it is."""
    path = Path(source).resolve()
    if (path / "debian/rules").is_file():
        output = tree.parent

        def own_output(directory: str, names: list[str]) -> list[str]:
            return [name for name in names if Path(directory, name) == output]

        shutil.copytree(path, tree, symlinks=True, ignore=own_output)
        return
    if path.suffix != ".dsc":
        path = download(source, tree.parent)
    output_of("dpkg-source", "--extract", path, tree)


def replace_file(path: Path, contents: bytes) -> None:
    """PATH may be a link to a file of the user's."""
    path.unlink(missing_ok=True)
    path.write_bytes(contents)


def changelog_field(tree: Path, field: str) -> str:
    return output_of("dpkg-parsechangelog", f"-S{field}", cwd=tree).strip()


def add_suffix(tree: Path, suffix: str) -> None:
    """Give the rebuild a later version, and a date that any rebuild repeats."""
    name, version, maintainer, date = (
        changelog_field(tree, field)
        for field in ("Source", "Version", "Maintainer", "Date")
    )
    later = format_datetime(parsedate_to_datetime(date) + timedelta(seconds=1))
    entry = (
        f"{name} ({version}{suffix}) UNRELEASED; urgency=medium\n\n"
        f"  * Rebuild with CCFI; no source changes.\n\n -- {maintainer}  {later}\n\n"
    )
    changelog = tree / "debian/changelog"
    replace_file(changelog, entry.encode() + changelog.read_bytes())
