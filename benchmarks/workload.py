"""Reads workloads.toml, and fetches and prepares a workload's sources."""
# SPDX-License-Identifier: GPL-3.0-or-later

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatch
from itertools import groupby
from pathlib import Path

from ccfi.commands import output_of
from ccfi.failure import Failure
from ccfi.debian.repositories import private_apt, update

HERE = Path(__file__).resolve().parent


@dataclass
class Workload:
    name: str
    group: str
    prepare: str
    packages: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    joined: list[str] = field(default_factory=list)
    apart: str = ""
    exclude: list[str] = field(default_factory=list)
    flags: str = ""
    libraries: str = ""
    arguments: str = ""
    before_each: str = ""
    relaxed: str = ""
    lacks: dict[str, str] = field(default_factory=dict)


def all_workloads() -> list[Workload]:
    with (HERE / "workloads.toml").open("rb") as file:
        return [Workload(name, **entry) for name, entry in tomllib.load(file).items()]


def tarball(package: str, downloads: Path) -> Path:
    """apt-get may fail on Debian's own files after it has got this one."""
    pattern = f"{package}_*.orig.tar.?z"
    if not any(downloads.glob(pattern)):
        downloads.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as state:
            apt = private_apt(Path(state))
            update(apt, state)
            command = [*apt, "source", "--download-only", "--tar-only", package]
            subprocess.run(command, cwd=downloads, check=False, capture_output=True)
    for found in downloads.glob(pattern):
        return found
    raise Failure(f"cannot fetch the source of {package}")


def recipe_digest(workload: Workload) -> str:
    """Of its commands, the helpers that they name, and those that these name."""
    texts = [workload.prepare]
    for text in texts:
        for name in re.findall(r"\$HERE/([\w.-]+)", text):
            if (helper := (HERE / "workloads" / name).read_text()) not in texts:
                texts.append(helper)
    return hashlib.sha256(repr((workload.packages, texts)).encode()).hexdigest()


def prepare(workload: Workload, work: Path, compilers: dict[str, str]) -> Path:
    """Return the directory of the configured sources and the inputs."""
    tree = work / workload.name / "source"
    done, log = tree / ".prepared", tree.parent / "prepare.log"
    if done.exists() and done.read_text() == recipe_digest(workload):
        return tree
    shutil.rmtree(tree.parent, ignore_errors=True)
    tree.mkdir(parents=True)
    for package in workload.packages:
        (tree / package).mkdir()
        archive = tarball(package, work / "downloads")
        output_of("tar", "--strip-components=1", "-xf", archive, cwd=tree / package)
    with log.open("w") as output:
        failed = subprocess.call(
            ["bash", "-ec", workload.prepare],
            cwd=tree,
            env=os.environ | compilers | {"HERE": str(HERE / "workloads")},
            stdout=output,
            stderr=output,
        )
    if failed:
        needs = f"; it needs {', '.join(workload.needs)}" if workload.needs else ""
        raise Failure(f"cannot prepare {workload.name}{needs}; see {log}")
    done.write_text(recipe_digest(workload))
    return tree


def matching(patterns: list[str], exclude: list[str], tree: Path) -> list[Path]:
    """A pattern "@FILE" stands for the names in that file."""
    names: set[Path] = set()
    for pattern in patterns:
        if pattern.startswith("@"):
            names.update(map(Path, (tree / pattern[1:]).read_text().split()))
        else:
            names.update(path.relative_to(tree) for path in tree.glob(pattern))
    return sorted(
        (name for name in names if not any(fnmatch(str(name), no) for no in exclude)),
        key=lambda name: (name.parent, name),
    )


def translation_units(workload: Workload, tree: Path) -> list[Path]:
    units = matching(workload.sources, workload.exclude, tree)
    joined: list[Path] = []
    for file in matching(workload.joined, workload.exclude, tree):
        apart = any(fnmatch(file.stem, name) for name in workload.apart.split())
        (units if apart else joined).append(file)
    for directory, files in groupby(joined, lambda name: name.parent):
        units.append(Path("-".join(directory.parts) + ".cpp"))
        (tree / units[-1]).write_text("".join(f'#include "{file}"\n' for file in files))
    return units
