"""What this machine's ld.so is set to do.  It is asked about no file of the user's."""
# SPDX-License-Identifier: GPL-3.0-or-later

import functools
import re
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ccfi.commands import lines_of
from ccfi.failure import Failure

LOADER = "/lib64/ld-linux-x86-64.so.2"
PRELOADS = Path("/etc/ld.so.preload")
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
def system_loader() -> Loader:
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
def system_libraries() -> dict[str, str]:
    """Return the entry of ld.so.cache that this processor gets, for each name."""
    ranks = system_loader().subdirectories
    choices = defaultdict(list)
    lines = lines_of(
        "/sbin/ldconfig", "-p", harmless="Can't open cache file|No such file"
    )
    for entry in filter(None, map(CACHE_ENTRY.fullmatch, lines)):
        subdirectory = f"/glibc-hwcaps/{entry[2]}" if entry[2] else ""
        if subdirectory in ranks:
            choices[entry[1]].append((ranks.index(subdirectory), entry[3]))
    return {name: min(each, key=lambda x: x[0])[1] for name, each in choices.items()}


def system_preloads() -> list[str]:
    if not PRELOADS.exists():
        return []
    text = PRELOADS.read_text(encoding="utf-8", errors="surrogateescape")
    return re.findall(r"[^ \t\n:]+", re.sub("#.*", "", text))
