"""What a system's ld.so is set to do.  Only this machine's own is run, and it is
asked about no file of the user's."""
# SPDX-License-Identifier: GPL-3.0-or-later

import fnmatch
import functools
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ccfi.commands import lines_of
from ccfi.failure import Failure
from ccfi.root import Root

LOADER = "/lib64/ld-linux-x86-64.so.2"
PRELOADS, CACHE, CONFIGURATION = (
    f"/etc/ld.so.{x}" for x in ("preload", "cache", "conf")
)
MOST_MATCHES = 10_000  # Links may multiply them.
# $LIB, by the directory that has a system's libc.
LAYOUTS = ("lib/x86_64-linux-gnu", "lib64", "lib")
CACHE_ENTRY = re.compile(r'\t(.+?) \(libc6,x86-64(?:.*hwcap: "(.*)")?.*\) => (.*)')


@dataclass(frozen=True)
class Loader:
    tokens: dict[str, str]  # $LIB and $PLATFORM.
    system_directories: list[str]
    # Of each directory that is searched, such as /glibc-hwcaps/x86-64-v3; best first.
    subdirectories: list[str]


def searched_subdirectories() -> list[str]:
    """Only the trace has them all: before glibc 2.37 there were more."""
    with tempfile.TemporaryDirectory(prefix="ccfi-check.") as scratch:
        variables = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": f"{scratch}/trace"}
        command = (LOADER, "--library-path", "/nowhere", "--list", "/bin/sh")
        list(lines_of(*command, variables=variables, harmless="."))
        trace = b"".join(file.read_bytes() for file in Path(scratch).iterdir())
    if search := re.search(rb"search path=(/nowhere\S*)", trace):
        return search[1].decode().replace("/nowhere", "").split(":")
    raise Failure(f"{LOADER} does not say where it searches")


@functools.cache
def own_loader() -> Loader:
    values = {}
    for line in lines_of(LOADER, "--list-diagnostics"):
        # The rest is CPUID for each processor, which is slow in a virtual machine.
        if line.startswith("x86."):
            break
        if entry := re.fullmatch(r'([^=]+)="(.*)"', line):
            values[entry[1]] = entry[2]
    return Loader(
        {"LIB": values["dl_dst_lib"], "PLATFORM": values["dl_platform"]},
        [value for key, value in values.items() if key.startswith("path.system_dirs")],
        searched_subdirectories(),
    )


@functools.cache
def system_loader(root: Root) -> Loader:
    """Another system is taken to run on this processor."""
    own = own_loader()
    if not root.foreign:
        return own
    prefixes = ("/", "/usr/")
    layouts = (
        layout
        for layout in LAYOUTS
        if any(root.file_at(f"{x}{layout}/libc.so.6").exists() for x in prefixes)
    )
    lib = next(layouts, own.tokens["LIB"])
    names = [lib, "lib"] if "/" in lib else [lib]
    directories = [f"{prefix}{name}/" for name in names for prefix in prefixes]
    return replace(
        own, tokens=own.tokens | {"LIB": lib}, system_directories=directories
    )


def matches_of(root: Root, pattern: str) -> list[str]:
    found = ["/"]
    for step in filter(None, pattern.split("/")):
        found = [
            os.path.join(directory, name)
            for directory in found
            for name in (
                fnmatch.filter(root.names_in(directory), step)
                if re.search(r"[*?[]", step)
                else [step]
            )
        ]
        if len(found) > MOST_MATCHES:
            raise Failure(
                f"too large: {pattern} in {CONFIGURATION} fits too many files"
            )
    return found


def configured_directories(root: Root, name: str, seen: set[str]) -> Iterator[str]:
    """Those that ldconfig would put in the cache."""
    if (real := root.real_name(name)) in seen:
        return
    seen.add(real)
    for line in (root.text_at(name) or "").splitlines():
        words = line.partition("#")[0].split()
        if words[:1] == ["include"]:
            for pattern in words[1:]:
                for each in matches_of(
                    root, os.path.join(os.path.dirname(name), pattern)
                ):
                    yield from configured_directories(root, each, seen)
        elif words and words[0] != "hwcap":
            yield os.path.join("/", " ".join(words).partition("=")[0])


@functools.cache
def uncached_directories(root: Root) -> list[str]:
    """An image with no cache is taken as it will be once ldconfig has run."""
    if not root.foreign or root.file_at(CACHE).is_file():
        return []
    return list(dict.fromkeys(configured_directories(root, CONFIGURATION, set())))


@functools.cache
def system_libraries(root: Root) -> dict[str, str]:
    """Return the entry of ld.so.cache that this processor gets, for each name."""
    if not (cache := root.file_at(CACHE)).is_file():
        return {}
    ranks = own_loader().subdirectories
    choices = defaultdict(list)
    lines = lines_of("/sbin/ldconfig", "-p", "-C", str(cache))
    for entry in filter(None, map(CACHE_ENTRY.fullmatch, lines)):
        subdirectory = f"/glibc-hwcaps/{entry[2]}" if entry[2] else ""
        if subdirectory in ranks:
            choices[entry[1]].append((ranks.index(subdirectory), entry[3]))
    return {name: min(each, key=lambda x: x[0])[1] for name, each in choices.items()}


def system_preloads(root: Root) -> list[str]:
    return re.findall(r"[^ \t\n:]+", re.sub("#.*", "", root.text_at(PRELOADS) or ""))
