"""Searches a hardened process, from outside, for its key and for AES states."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import resource
import shutil
from pathlib import Path

from session import HERE, INCLUDE, cpu_has, execute, fresh_directory, require

SCENES = {
    "start": "after start-up",
    "storm": "in and after a storm of signals",
    "stacked": "in and after stacked signals and siglongjmp",
    "threads": "after threads that took signals",
    "setuid": "after setuid has interrupted threads",
    "cancel": "after pthread_cancel has interrupted threads",
    "fork": "after fork, in both processes",
    "dlopen": "after dlopen and lazy binding",
    "core": "in a core dump",
}
FINDS = re.compile(r"(\d+) scans, (\d+) MiB, (\d+) key words, (\d+) states, key (\w+)")
WITH_KEYS = (HERE.parent / "emulator/run",) if "CCFI_EMULATOR" in os.environ else ()


class Subject:
    def __init__(self, session, toolchain):
        self.session, self.abi = session, toolchain.name
        self.directory = fresh_directory(session.work / self.abi)
        source = HERE / "secrets"
        flags = ("-O2", INCLUDE)
        lazy = ("-shared", "-fPIC", "-Wl,-z,lazy", source / "lazy.c", "-o", "lazy.so")
        # Under abi=sysv the drivers would bind it at once.
        plain = session.stock if self.abi == "sysv" else toolchain
        for command in (
            (*session.stock.cc, *flags, "-maes", source / "scanner.c", "-o", "scanner"),
            (*toolchain.cc, *flags, source / "subject.c", "-o", "subject"),
            (*plain.cc, *flags, *lazy),
        ):
            require(*command, cwd=self.directory)
        self.launcher = WITH_KEYS if self.abi == "sysv" else ()
        self.rounds = str(40 if session.quick else 400)

    def scan(self, scene, *prefix, **environment):
        """Return the scans, MiB, key words and states, and a digest of the key."""
        command = (
            *self.launcher,
            *prefix,
            "./scanner",
            "./subject",
            scene,
            self.rounds,
        )
        status, output = execute(*command, cwd=self.directory, **environment)
        found = FINDS.search(output)
        if status or not found:
            self.session.check(f"{self.abi}: the scene '{scene}' runs", False, output)
            return None
        return *map(int, found.groups()[:4]), found[5], output


def dumps_to_file():
    pattern = Path("/proc/sys/kernel/core_pattern").read_text().strip()
    allowed = resource.getrlimit(resource.RLIMIT_CORE)[1] != 0
    return allowed and pattern.startswith("core") and "/" not in pattern


def check_scenes(session, subject):
    rows = []
    for scene, title in SCENES.items():
        name = f"{subject.abi}: no secret {title}"
        if scene == "core" and subject.abi == "pinned":
            continue  # A dump has the registers.
        if scene == "core" and not dumps_to_file():
            session.unsupported(f"{name}: needs core_pattern=core")
        elif result := subject.scan(scene):
            scans, size, words, states, _, output = result
            session.check(name, scans and not words and not states, output)
            rows.append((scans, size, words + states))
    return [len(rows), *map(sum, zip(*rows, strict=True))]


def check_scanner(session, subject):
    """It must find what a handler with no trampoline leaves behind."""
    result = subject.scan("bypass")
    words, states = result[2:4] if result else (0, 0)
    name = f"{subject.abi}: with no trampoline, the scan finds key words and states"
    session.check(name, words and states)
    return words + states


def check_keys_differ(session, subject):
    """Nothing that the caller controls may settle the key."""
    fixed = ("setarch", "-R") if not execute("setarch", "-R", "true")[0] else ()
    preload = {"LD_PRELOAD": "./lazy.so"} if subject.abi == "sysv" else {}
    options = {"CCFI_OPTIONS": "key=00:seed=0", "CCFI_KEY": "00"}
    results = [subject.scan("start", *fixed, **preload, **options) for _ in range(8)]
    keys = {result[4] for result in results if result}
    session.check(
        f"{subject.abi}: no option, address or getrandom of its own fixes the key",
        len(keys) == len(results),
    )


def run(session):
    rows = []
    for toolchain in session.hardened():
        if toolchain.name == "sysv" and not (WITH_KEYS or cpu_has("ospke")):
            session.unsupported("sysv: needs protection keys, or 'make emulator'")
            continue
        subject = Subject(session, toolchain)
        totals = check_scenes(session, subject)
        rows.append([f"`{subject.abi}`", *totals, check_scanner(session, subject)])
        check_keys_differ(session, subject)
        shutil.rmtree(subject.directory)
    heading = ("ABI", "Scenes", "Scans", "MiB read", "Finds", "…with no trampoline")
    session.table(heading, rows)
