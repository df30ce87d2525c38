"""Reads the mode of a process from its memory.  /etc/ccfi.conf and the environment
may have changed since its start."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ccfi.check.elf import Elf
from ccfi.check.mappings import Mapping, read_word

# As enum ccfi_mode.
MODES = {0: "starting", 1: "enforce", 2: "audit", 3: "off"}
WORST_FIRST = ("off", "starting", "audit", "unknown", "enforce")
# Offsets in struct ccfi_secrets.
STACK_SIZE, KEY_BITS = 16, 32


class Runtime(NamedTuple):
    """Where one copy of the runtime keeps these, and where its module lies."""

    mode: int
    locked: int | None
    secrets: int | None
    module: range


def runtime_in(elf: Elf, code: Mapping) -> Runtime | None:
    """Return it if CODE maps the place in ELF where the runtime starts."""
    start = elf.landmarks.get("start")
    offset = None if start is None else elf.offset_of(start)
    if start is None or offset is None:
        return None
    running = code.addresses.start + offset - code.offset
    if running not in code.addresses:
        return None
    bias, locked = running - start, elf.landmarks.get("locked")
    first, last = min(x.start for x in elf.loaded), max(x.stop for x in elf.loaded)
    module = range(bias + first, bias + last)
    mode, secrets = bias + elf.landmarks["mode"], elf.landmarks.get("secrets")
    return Runtime(mode, locked and bias + locked, secrets and bias + secrets, module)


def state_of_secrets(proc: Path, runtimes: Collection[Runtime]) -> str:
    """Return none, hidden, readable or unknown."""
    places = [each.secrets for each in runtimes if each.secrets]
    try:
        keys = [
            read_word(proc, place + KEY_BITS)
            for place in places
            if read_word(proc, place + STACK_SIZE)
        ]
    except OSError:
        return "unknown"
    return "none" if not keys else "hidden" if all(keys) else "readable"


def running_mode(proc: Path, runtimes: Collection[Runtime]) -> tuple[str, bool | None]:
    """Return the worst of their modes, and whether all are locked."""
    try:
        found = {x: MODES.get(read_word(proc, x.mode), "unknown") for x in runtimes}
        # Beside a program's own copy, libccfi.so never starts.
        active = [x for x in runtimes if found[x] != "starting"] or runtimes
        modes = [found[x] for x in active]
        locks = [x.locked and read_word(proc, x.locked) & 0xFF for x in active]
    except OSError:
        return "unknown", None
    if not modes:
        return "unknown", None
    return min(modes, key=WORST_FIRST.index), all(locks)
