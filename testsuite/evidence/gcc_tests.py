"""GCC's own execution tests, under its own harness, with and without CCFI."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
import shlex
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from session import (
    HERE,
    Toolchain,
    Unsupported,
    digest,
    execute,
    fresh_directory,
    in_parallel,
    require,
)

PACKAGE = Path("/usr/src/gcc-13")
BATCH = 400
SAMPLE_ONE_IN = 40

# The tool, its driver file, the tests, and whether to take only those that run.
GROUPS = (
    ("gcc", "gcc.c-torture/execute/execute.exp", "*.c", False),
    ("gcc", "gcc.c-torture/execute/builtins/builtins.exp", "*.c", False),
    ("gcc", "gcc.c-torture/execute/ieee/ieee.exp", "*.c", False),
    ("gcc", "gcc.dg/torture/dg-torture.exp", "*.c", False),
    ("gcc", "gcc.dg/torture/stackalign/stackalign.exp", "*.c", False),
    ("gcc", "gcc.dg/torture/tls/tls.exp", "*.c", False),
    ("g++", "g++.dg/torture/dg-torture.exp", "*.C", False),
    ("g++", "g++.dg/torture/stackalign/stackalign.exp", "*.C", False),
    ("g++", "g++.dg/dg.exp", "eh/*.C inherit/*.C rtti/*.C", True),
    ("g++", "g++.dg/coroutines/coroutines.exp", "*.C", True),
    ("g++", "g++.dg/coroutines/torture/coro-torture.exp", "*.C", True),
)
# The harness would put libgcc's directory in LD_LIBRARY_PATH, where the shell
# would find the pinned libc.  The drivers need no such help.
WRAPPER = """#!/bin/sh
case "$*" in *-print-file-name=libgcc_s.so*) echo libgcc_s.so && exit ;; esac
exec {} "$@"
"""
RESULT = re.compile(r"^(PASS|X?FAIL|XPASS|UNRESOLVED|UNSUPPORTED|ERROR): (.*)", re.M)
GOOD = ("PASS", "XPASS", "XFAIL")


@dataclass(frozen=True)
class Batch:
    toolchain: Toolchain
    level: str
    tool: str
    driver: str
    tests: tuple


def unpack(work):
    tarballs = sorted(PACKAGE.glob("gcc-13*.tar.xz"))
    if not tarballs or not shutil.which("runtest"):
        raise Unsupported("needs gcc-13-source and dejagnu")
    # DejaGnu finds a tool's libraries only under this name.
    source = work / tarballs[0].stem / "testsuite"
    if not source.exists():
        partial = fresh_directory(work / "unpacking")
        wanted = "lib config gcc.c-torture/execute gcc.dg g++.dg c-c++-common"
        members = (f"*/gcc/testsuite/{name}" for name in wanted.split())
        options = ("--strip-components=3", "--wildcards")
        require("tar", "-xf", tarballs[0], *options, *members, cwd=partial)
        source.parent.mkdir(exist_ok=True)
        partial.rename(source)
    return source


def tests_of(source, driver, patterns, only_run):
    directory = (source / driver).parent
    return sorted(
        path.relative_to(source).as_posix()
        for pattern in patterns.split()
        for path in directory.glob(pattern)
        if not path.name.endswith("-lib.c")
        and (not only_run or re.search(rb"dg-do\s+run", path.read_bytes()))
    )


def run_batch(work, source, batch):
    """Return each check's verdict.  A finished batch is kept for next time."""
    key = digest(batch, *batch.toolchain.parts)
    directory = work / batch.toolchain.name / key
    summary = directory / f"{batch.tool}.sum"
    if not (directory / "done").exists():
        fresh_directory(directory)
        # The harness splits commands at spaces, and knows only one name for each.
        for tool, command in ("gcc", batch.toolchain.cc), ("g++", batch.toolchain.cxx):
            # The tests that no torture option reaches take the level from here.
            words = shlex.join([*command, *batch.level.split()[:1]])
            (directory / tool).write_text(WRAPPER.format(words))
            (directory / tool).chmod(0o755)
        (directory / "site.exp").write_text(
            "set rootme .\nset tmpdir [pwd]\nset CFLAGS {}\nset CXXFLAGS {}\n"
            "set GCC_UNDER_TEST [pwd]/gcc\nset GXX_UNDER_TEST [pwd]/g++\n"
            "set TORTURE_OPTIONS [list $env(LEVEL)]\n"
        )
        execute(
            "runtest",
            *("--tool", batch.tool, "--srcdir", source),
            f"{Path(batch.driver).name}={' '.join(batch.tests)}",
            cwd=directory,
            timeout=3600,
            LEVEL=batch.level,
            GXX_TESTSUITE_STDS="17",
        )
        if not summary.exists() or "Summary ===" not in summary.read_text("latin-1"):
            raise SystemExit(f"evidence: runtest did not finish in {directory}")
        (directory / "done").touch()

    verdicts = {}
    for verdict, name in RESULT.findall(summary.read_text("latin-1")):
        name = " ".join(name.replace(f"{source}/", "").split())
        if verdicts.get((batch.level, name), "PASS") in GOOD:
            verdicts[batch.level, name] = verdict
    return verdicts


def read_exceptions():
    """Return the ABIs for which each test is listed."""
    lines = (HERE / "gcc-exceptions").read_text().splitlines()
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {test: abis.split(",") for test, abis in rows}


def compare(session, abi, stock, hardened):
    """Return the row of totals."""
    exceptions = read_exceptions()
    passing = {key for key, verdict in stock.items() if verdict in GOOD}
    lost = {key for key in passing if hardened.get(key) not in GOOD}
    lost |= {
        key
        for key, verdict in hardened.items()
        if verdict in ("FAIL", "UNRESOLVED", "ERROR") and key not in stock
    }
    crashes = sorted(key for key in lost if "internal compiler error" in key[1])
    listed = {key for key in lost if abi in exceptions.get(key[1].split()[0], ())}
    unexpected = sorted(lost - listed)

    def listing(keys):
        return "\n".join(f"{hardened.get(k, 'MISSING')} [{k[0]}] {k[1]}" for k in keys)

    runs = Counter(key in lost for key in passing if "execution" in key[1])
    session.check(f"{abi}: no internal compiler error", not crashes, listing(crashes))
    session.check(
        f"{abi}: no new failure in {len(passing)} checks",
        runs[False] and not unexpected,
        listing(unexpected),
    )
    files = {key[1].split()[0] for key in listed}
    return [
        f"`{abi}`",
        len(passing),
        len(passing - lost),
        runs.total(),
        runs[False],
        len(files),
        len(unexpected),
        len(crashes),
    ]


def run(session):
    toolchains = [session.stock, *session.hardened()]
    source = unpack(session.work)
    batches = []
    for tool, driver, patterns, only_run in GROUPS:
        tests = tests_of(source, driver, patterns, only_run)
        if session.quick:
            tests = sorted(session.random.sample(tests, len(tests) // SAMPLE_ONE_IN))
        batches += (
            Batch(toolchain, level, tool, driver, tuple(tests[i : i + BATCH]))
            for i in range(0, len(tests), BATCH)
            for level in session.levels(("-O0", "-O2"), ("-O2",))
            for toolchain in toolchains
        )

    verdicts = {toolchain.name: {} for toolchain in toolchains}
    outcomes = in_parallel(lambda each: run_batch(session.work, source, each), batches)
    for batch, outcome in zip(batches, outcomes, strict=True):
        verdicts[batch.toolchain.name] |= outcome
    stock = verdicts.pop("stock")
    session.table(
        (
            *("ABI", "Checks that stock passes", "…and CCFI", "Of these, runs"),
            *("…and CCFI", "Listed files", "Other failures", "Compiler crashes"),
        ),
        [compare(session, abi, stock, each) for abi, each in verdicts.items()],
    )
