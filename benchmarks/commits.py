"""Names the CCFI that is measured, and builds other commits of it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ccfi.commands import output_of
from ccfi.failure import Failure


@dataclass(frozen=True)
class Toolchain:
    commit: str
    build: Path

    def drivers(self) -> tuple[str, str]:
        return str(self.build / "tools/ccfi-gcc"), str(self.build / "tools/ccfi-g++")

    def files(self, linking: bool) -> list[Path]:
        """Return those whose change calls for a new object, or for a new link."""
        patterns = ["plugin/gcc-*/ccfi-passes.so", "tools/ccfi.specs"]
        if linking:
            patterns += ["libccfi/*.so.?", "libccfi/b*.o", "libccfi/pinned/ccfi-*.o"]
        return sorted(file for each in patterns for file in self.build.glob(each))

    def counts(self) -> bool:
        """Whether it is recent enough to have the option "stats"."""
        options = ("-fplugin-arg-ccfi-stats", "-fsyntax-only", "-xc", "/dev/null")
        return not subprocess.call(
            [self.drivers()[0], *options], stderr=subprocess.DEVNULL
        )


def source_of(build: Path) -> Path:
    setting = re.search(
        "^abs_top_srcdir = (.*)", (build / "Makefile").read_text(), re.M
    )
    if not setting:
        raise Failure(f"{build} is no build directory of CCFI's")
    return Path(setting[1]).resolve()


def in_checkout(build: Path) -> bool:
    return (source_of(build) / ".git").exists()


def git(build: Path, *arguments: str | Path) -> str:
    return output_of("git", "-C", source_of(build), *arguments).strip()


def working_tree(build: Path, jobs: int) -> Toolchain:
    """It is built first, or it might not be of the commit that is checked out."""
    output_of("make", f"-j{jobs}", cwd=build)
    if not in_checkout(build):
        return Toolchain(source_of(build).name, build)
    edited = "-dirty" if git(build, "status", "--porcelain") else ""
    return Toolchain(git(build, "rev-parse", "--short=12", "HEAD") + edited, build)


def built_commit(
    name: str, build: Path, work: Path, compilers: dict[str, str], jobs: int
) -> Toolchain:
    if not in_checkout(build):
        raise Failure(
            f"{source_of(build)} is no git checkout, so it has no commit {name!r}"
        )
    try:
        commit = git(
            build,
            "rev-parse",
            "--verify",
            "--short=12",
            "--end-of-options",
            f"{name}^{{commit}}",
        )
    except Failure as failure:
        raise Failure(
            f"{name!r} is no commit of {source_of(build)}: {failure}"
        ) from failure
    tree = work / "commits" / commit
    done, settings = (
        tree / ".built",
        [f"{key}={value}" for key, value in compilers.items()],
    )
    if not done.exists() or done.read_text() != repr(settings):
        shutil.rmtree(tree, ignore_errors=True)
        tree.mkdir(parents=True)
        git(build, "archive", "--output", tree / "source.tar", commit)
        output_of("tar", "-xf", "source.tar", cwd=tree)
        output_of("autoreconf", "--install", cwd=tree)
        output_of("./configure", *settings, cwd=tree)
        output_of("make", f"-j{jobs}", cwd=tree)
        done.write_text(repr(settings))
    return Toolchain(commit, tree)
