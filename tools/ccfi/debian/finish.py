"""Finishes binary packages that were built with CCFI's flag."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from ccfi.commands import output_of
from ccfi.debian import reach
from ccfi.debian.buildinfo import record_ccfi
from ccfi.debian.trees import Tree
from ccfi.failure import Failure, run_program


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ccfi-finish", description=__doc__)
    parser.add_argument(
        "packages",
        metavar="TREE|DEB",
        nargs="*",
        type=lambda name: Path(reach.not_empty(name)),
        help="by default, the packages that debian/files lists",
    )
    parser.add_argument(
        "--check", action="store_true", help="fail if the flag did not reach a binary"
    )
    reach.add_options(parser)
    parser.add_argument(
        "--substvars",
        metavar="FILE",
        type=Path,
        help="add dependencies to misc:Depends in FILE, not to the control file",
    )
    parser.add_argument(
        "--buildinfo",
        action="store_true",
        help="only record CCFI in the .buildinfo file that debian/files lists",
    )
    return parser.parse_args()


def listed(*suffixes: str) -> list[Path]:
    """dpkg-buildpackage runs its hook in a source-only build too."""
    listing = Path("debian/files")
    if not listing.exists():
        if not Path("debian/control").exists():
            raise Failure("name a package, or run this in a source tree")
        return []
    names = listing.read_text(encoding="utf-8").split()
    return [Path("..", name) for name in names if name.endswith(suffixes)]


def flag_reached(package: Path, arguments: argparse.Namespace) -> bool:
    """A .deb is unpacked afresh: only then are run paths looked up inside it."""
    if not output_of("ccfi-buildflags").strip():
        return True
    report = reach.check([package], arguments)
    checked = json.loads(report)["files"]
    for file in checked:
        if names := [x["function"] or hex(x["address"]) for x in file["assembly"]]:
            print(f"ccfi-finish: {file['path']}: assembly, not hardened:", *names)
    files = [file for file in checked if file["problems"]]
    for file in files:
        problems = "; ".join(file["problems"])
        print(f"ccfi-finish: error: {file['path']}: {problems}", file=sys.stderr)
    if files:
        print(f"ccfi-finish: CCFI's flag was lost: {reach.ADVICE}", file=sys.stderr)
    return not files


def finish_tree(
    root: Path, name: Path, excluded: list[str], substvars: Path | None = None
) -> bool:
    """Return whether anything has changed."""
    tree = Tree(root, excluded)
    tree.remove_flags()
    if tree.wrap_archives():
        tree.add_dependency(b"libccfi-dev", substvars)
    # Many a udeb lists its libraries by hand.
    if name.suffix == ".udeb" and tree.has_hardened_code():
        tree.add_dependency(b"libccfi2-udeb")
    tree.commit()
    for change in tree.changes:
        print(f"ccfi-finish: {name}: {change}")
    for warning in tree.warnings:
        print(f"ccfi-finish: warning: {name}: {warning}", file=sys.stderr)
    return bool(tree.changes)


def compressor_of(deb: Path) -> str:
    """Refuse a package that has more than dpkg-deb would put back."""
    members = output_of("ar", "t", deb).split()
    suffix = re.fullmatch(r"data\.tar\.?(\w*)", members[-1])
    if len(members) != 3 or not suffix:
        raise Failure(
            f"{deb} has a signature or another member that would be lost;"
            " nothing was changed"
        )
    return {"": "none", "gz": "gzip", "zst": "zstd"}.get(suffix[1], suffix[1])


def finish_deb(deb: Path, excluded: list[str]) -> None:
    """The new file takes the old one's place only once it is whole."""
    deb = deb.absolute()
    with tempfile.TemporaryDirectory(dir=deb.parent) as scratch:
        root, new = Path(scratch, "tree"), Path(scratch, "new.deb")
        output_of("dpkg-deb", "--raw-extract", deb, root)
        if not finish_tree(root, Path(deb.name), excluded):
            return
        output_of("dpkg-deb", f"-Z{compressor_of(deb)}", "--build", root, new)
        shutil.copymode(deb, new)
        new.replace(deb)


def main() -> int:
    arguments = parse_arguments()
    if arguments.buildinfo:
        for buildinfo in listed(".buildinfo") if listed(".deb", ".udeb") else []:
            record_ccfi(buildinfo)
        return 0
    packages: list[Path] = arguments.packages or listed(".deb", ".udeb")
    # Unpacking must keep the files' owners.
    if os.geteuid() != 0 and any(package.is_file() for package in packages):
        os.execvp("fakeroot", ["fakeroot", "--", sys.executable, *sys.orig_argv[1:]])

    status = 0
    for package in packages:
        if package.is_dir():
            finish_tree(package, package, arguments.exclude, arguments.substvars)
        else:
            finish_deb(package, arguments.exclude)
        if arguments.check and not flag_reached(package, arguments):
            status = 1
    return status


if __name__ == "__main__":
    run_program("ccfi-finish", main)
