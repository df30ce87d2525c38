"""Every kind of pointer, in every place, corrupted in every way.

corruption/cell.cc is the victim.  It is built once for each pointer, level and
compiler, and takes the rest of a cell as arguments."""
# SPDX-License-Identifier: GPL-3.0-or-later

import itertools
import shutil
import signal
from collections import Counter
from typing import NamedTuple

from session import (
    DIVERTED,
    HERE,
    INCLUDE,
    Toolchain,
    execute,
    fresh_directory,
    in_parallel,
    require,
)

PLACES = ("stack", "heap", "data", "bss", "tls")
WAYS = ("overflow", "write", "copy", "reuse")
CODE = ("same-type", "other-type", "unaddressed", "stray-code", "libc")

# For each pointer its targets.  The first is what another slot could hold.
TARGETS = {
    "return": ("other-site", *CODE[:4]),
    "frame": ("other-frame", "fake-frame"),
    "function": CODE,
    "method": (*CODE, "virtual"),
    "vptr": ("sibling", "unrelated", "fake-table"),
    "jmp_buf": ("other-buffer", *CODE[:4], "pointer-guard"),
    "handler": CODE,
    "data": ("other-value", "zero"),
    "object": ("other-value", "zero", "erased"),
    "path": ("other-value", "erased"),
    "ops": ("other-table", "fake-table", "erased"),
    "label": ("other-label", *CODE[:4]),
    "index": CODE[:4],
}
ONE_WAY = {
    "erased": "write",
    "other-buffer": "copy",
    "other-label": "copy",
    "pointer-guard": "write",
}
LEVELS = ("-O0", "-O1", "-O2", "-O3", "-Os", "-Og", "-O2 -flto")
WITH_OPS = "-fplugin-arg-ccfi-protect=return,fptr,vptr,ops"
CLANG_CFI = ("-flto", "-fuse-ld=lld", "-fvisibility=hidden")


class Cell(NamedTuple):
    pointer: str
    place: str
    way: str
    target: str

    def possible(self):
        if self.pointer in ("return", "frame"):
            # A coroutine's stack may be anywhere, but is never freed in use.
            if self.way == "reuse":
                return False
        elif self.way == "reuse" and self.place != "heap":
            return False
        if self.pointer == "index" and self.way == "copy":
            return False
        if self.target in ONE_WAY:
            return self.way == ONE_WAY[self.target]
        return self.way != "copy" or self.target == TARGETS[self.pointer][0]

    def limit(self):
        """Return the limit in docs/security.md that lets this cell through."""
        if self.pointer == "jmp_buf" and self.way == "copy":
            return "Replay"
        if self.pointer == "data" and (self.way, self.target) == ("reuse", "zero"):
            return "Replay"
        if self.target == "other-label":
            return "Jumps"
        return None

    def within_type(self):
        """The victim casts the address of other_type, which so has every type.
        Fast code does not check ops pointers."""
        if self.pointer == "ops":
            return True
        fitting = ("same-type", "other-type", "virtual", "sibling")
        called = self.pointer in ("function", "method", "vptr", "handler")
        return called and self.target in fitting


def cells_of(pointer):
    combinations = itertools.product((pointer,), PLACES, WAYS, TARGETS[pointer])
    return [cell for cell in itertools.starmap(Cell, combinations) if cell.possible()]


def at_fast_level(toolchain):
    cxx = (*toolchain.cxx, "-fplugin-arg-ccfi-level=fast", "-DNO_POINTER_TAGS")
    return Toolchain("fast", (), cxx, toolchain.parts)


def peers(session):
    gxx = session.stock.cxx
    toolchains = [Toolchain("protector", (), (*gxx, "-fstack-protector-all"))]
    clang = ("clang++", *CLANG_CFI)
    empty = ("-xc++", "/dev/null", "-shared", "-o", session.work / "empty")
    if shutil.which("clang++") and not execute(*clang, "-fsanitize=cfi", *empty)[0]:
        toolchains.append(Toolchain("stock-clang", (), clang))
        toolchains.append(Toolchain("clang", (), (*clang, "-fsanitize=cfi")))
    else:
        session.unsupported("Clang's CFI: needs clang, lld and libclang-rt-dev")
    return toolchains


def outcome_of(toolchain, status, output):
    """Only a defence's own way of ending counts as a stop, and no crash."""
    if status == DIVERTED:
        return "diverted"
    stops = {
        "protector": status == -signal.SIGABRT and "stack smashing" in output,
        "clang": status == -signal.SIGILL,
    }
    report = output.startswith("ccfi: ") and output.count("\n") == 1
    if stops.get(toolchain.name, status == -signal.SIGABRT and report):
        return "stopped"
    return "harmless" if status == 0 else f"status {status}: {output.strip()}"


def run_victim(work, job):
    toolchain, level, pointer, cells = job
    program = work / f"{toolchain.name}{level.replace(' ', '')}-{pointer}"
    require(
        *toolchain.cxx,
        *level.split(),
        *("-w", "-fno-omit-frame-pointer", "-fno-exceptions", "-Wl,-z,now"),
        INCLUDE,
        *("-idirafter", HERE.parents[1] / "libccfi/include"),
        f'-DPOINTER="{pointer}.h"',
        *([] if toolchain.parts else ["-DUNPROTECTED"]),
        *([WITH_OPS] if toolchain.parts and pointer == "ops" else []),
        *(HERE / "corruption/cell.cc", "-o", program),
    )
    outcomes = {}
    for cell in cells:
        # With the corruption left out, nothing may happen.
        status, output = execute(program, cell.place, "none", cell.target)
        outcomes[level, cell] = (
            outcome_of(toolchain, *execute(program, *cell[1:]))
            if status == 0
            else f"status {status} with no corruption: {output.strip()}"
        )
    return outcomes


def acceptable(name, cell, outcome):
    if name == "stock":
        return outcome == "diverted"
    # The pinned glibc has no use for the guard.
    if (name, cell.target) == ("pinned", "pointer-guard"):
        return outcome == "harmless"
    passes = cell.limit() or (name == "fast" and cell.within_type())
    return outcome == ("diverted" if passes else "stopped")


def judge(session, name, outcomes):
    for pointer in TARGETS:
        own = {key: each for key, each in outcomes.items() if key[1].pointer == pointer}
        wrong = [
            f"{level} {' '.join(cell[1:])}: {outcome}"
            for (level, cell), outcome in own.items()
            if not acceptable(name, cell, outcome)
        ]
        verdict = "divert it" if name == "stock" else "are stopped, or under a limit"
        title = f"{name}: {len(own)} cells for {pointer} {verdict}"
        session.check(title, own and not wrong, "\n".join(wrong))


def tabulate(session, results):
    """A peer is credited only with cells that divert its own stock build."""
    titles = {
        "sysv": "`sysv`",
        "pinned": "`pinned`",
        "fast": "`level=fast`",
        "clang": "Clang's CFI",
        "protector": "`-fstack-protector-all`",
    }
    names = [name for name in titles if name in results]
    cells = Counter(cell.pointer for _, cell in results["stock"])
    held = {
        name: Counter(
            key[1].pointer
            for key, outcome in results[name].items()
            if outcome in ("stopped", "harmless")
            and results["stock-clang" if name == "clang" else "stock"][key]
            == "diverted"
        )
        for name in names
    }
    rows = [[x, cells[x], *(held[name][x] for name in names)] for x in TARGETS]
    rows.append(["**All**", cells.total(), *(held[name].total() for name in names)])
    session.table(("Pointer", "Cells", *(titles[name] for name in names)), rows)

    limits = Counter(cell.limit() for _, cell in results["stock"] if cell.limit())
    session.table(("Limit", "Cells"), [list(each) for each in sorted(limits.items())])
    if "stock-clang" in results:
        diverted = Counter(results["stock-clang"].values())["diverted"]
        session.totals += ["", f"{diverted:,} of the cells divert stock Clang."]


def run(session):
    hardened = session.hardened()
    hardened += [at_fast_level(each) for each in hardened if each.name == "sysv"]
    toolchains = [session.stock, *hardened, *peers(session)]
    work = fresh_directory(session.work / "programs")
    jobs = []
    for pointer in TARGETS:
        for level in session.levels(LEVELS, [session.random.choice(LEVELS)]):
            jobs += ((each, level, pointer, cells_of(pointer)) for each in toolchains)

    results = {toolchain.name: {} for toolchain in toolchains}
    outcomes = in_parallel(lambda job: run_victim(work, job), jobs)
    for job, each in zip(jobs, outcomes, strict=True):
        results[job[0].name] |= each
    for toolchain in (session.stock, *hardened):
        judge(session, toolchain.name, results[toolchain.name])
    tabulate(session, results)
    (session.work / "cells").write_text(
        "".join(
            f"{name} {level} {' '.join(cell)}: {outcome}\n"
            for name, each in results.items()
            for (level, cell), outcome in each.items()
        )
    )
