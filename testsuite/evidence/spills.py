"""Scans machine code for pointers that leave the registers after their check."""
# SPDX-License-Identifier: GPL-3.0-or-later

import importlib.util
import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from generated import SUPPORT, Trial
from session import HERE, PROCESSORS, Unsupported, fresh_directory, require

READS_ELF = importlib.util.find_spec("elftools") is not None
if READS_ELF:
    from ccfi.check.archives import read_members
    from ccfi.check.elf import read_file
    from ccfi.check.members import members_of
    from register_flow import Function


def hardened_functions(path):
    archive = path.suffix == ".a"
    headers = read_members(path) if archive else [read_file(path)]
    for member in members_of(path, headers, archive):
        notes = member.elf.notes
        for each in member.functions:
            if each[0].address in notes.functions if member.linked else notes.abis:
                yield Function(each, member.jump_tables.cases(each), member.dead_ends)


def scan(path):
    """Return the counts for a file, and its gaps."""
    counts, gaps = Counter(), []
    for function in hardened_functions(path):
        counts["file"] = 1
        counts["function"] += 1
        for kind, each in function.findings():
            counts[kind] += 1
            if kind == "gap":
                gaps.append(f"{path}: {each.address:#x} <{each.symbol}> {each.text}")
    return counts, gaps


def binaries_under(directories):
    for path in sorted(path for top in directories for path in top.rglob("*")):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if file.read(5) in (b"\x7fELF\2", b"!<arc"):
                    yield path


def check_scanner(session, toolchain):
    """With the second checks cut out, the scan must find each kind of gap."""
    directory = fresh_directory(session.work / f"sample-{toolchain.name}")
    compiler = (*toolchain.cc, "-O2", "-shared", "-fPIC")
    whole = require(*compiler, "-S", HERE / "corruption/spilling.c", "-o", "-")
    # GCC may copy a tail call, and so make more than seven.
    second_check = (
        r"(?m)^\t(call\t\*__ccfi_(recheck|callable|unseal)|andq\t\$~"
        r"|j(a|ne)\t\.Lccfi_jump).*$"
    )
    cut, cuts = re.subn(second_check, "", whole)
    found = []
    for text in whole, cut:
        (directory / "sample.s").write_text(text)
        require(*compiler, "sample.s", "-o", "sample.so", cwd=directory)
        counts, _ = scan(directory / "sample.so")
        found.append((counts["gap"], counts["table"] > 0, counts["goto"] > 0))
    name = f"{toolchain.name}: the scan finds the sample's gaps only if they are open"
    right = cuts >= 7 and found == [(0, True, True), (cuts, False, False)]
    session.check(name, right, f"{cuts} cuts; gaps, tables and gotos: {found}")


def check_dead_ends(session, toolchain):
    """Only a saved register outlasts a call that cannot return."""
    directory = fresh_directory(session.work / f"dead-end-{toolchain.name}")
    for callee, target, gaps in (
        ("__stack_chk_fail", "%r8", 0),
        ("getpid", "%r8", 1),
        ("__cxa_throw", "%rbx", 1),
    ):
        require(
            *(*toolchain.cc, f'-DCALLEE="{callee}"', f'-DTARGET="{target}"', "-c"),
            *(HERE / "corruption/dead-end.c", "-o", directory / "sample.o"),
        )
        counts, _ = scan(directory / "sample.o")
        session.check(
            f"{toolchain.name}: {target} past a call to {callee} makes {gaps} gaps",
            (counts["call"], counts["gap"]) == (1, gaps),
            str(counts),
        )


def generated_programs(session, toolchain):
    directory = fresh_directory(session.work / f"generated-{toolchain.name}")
    for number in range(5 if session.quick else 50):
        trial = Trial(session.options.seed * 1000 + number, [toolchain])
        for name, text in trial.files.items():
            (directory / name).write_text(text)
        source = "main" + trial.suffix
        require(
            *toolchain.compiler(source),
            *(*trial.flags, "-w", "-shared", "-fPIC", f"-I{SUPPORT}"),
            *(source, "-o", f"{trial.number}.so"),
            cwd=directory,
        )
    return binaries_under([directory])


def subjects(session, toolchains):
    """Yield a title and the files for each body of code."""
    if corpus := session.options.corpus:
        yield "The corpus, `sysv`", binaries_under(corpus.glob("*/binaries"))
    for toolchain in toolchains:
        if toolchain.name == "pinned":
            library = session.build / "sysroot/root/usr/lib64/libstdc++.so.6"
            yield "libstdc++, `pinned`", [library]
        if not corpus:
            yield (
                f"Generated, `{toolchain.name}`",
                generated_programs(session, toolchain),
            )


def run(session):
    if not READS_ELF:
        raise Unsupported("needs python3-pyelftools")
    toolchains = session.hardened()
    for toolchain in toolchains:
        check_scanner(session, toolchain)
    check_dead_ends(session, toolchains[0])

    rows = []
    for title, paths in subjects(session, toolchains):
        with ProcessPoolExecutor(PROCESSORS) as pool:
            results = list(pool.map(scan, paths))
        counts = sum((each for each, _ in results), Counter())
        gaps = [gap for _, each in results for gap in each]
        session.check(
            f"{title}: no gap at {counts['call']} calls and {counts['store']} stores",
            counts["call"] and not gaps,
            "\n".join(gaps),
        )
        kinds = ("file", "function", "call", "store", "copy", "table", "goto")
        rows.append([title, *(counts[kind] for kind in (*kinds, "recheck", "gap"))])
    session.table(
        (
            *("Code", "Files", "Functions", "Indirect calls", "Trusting stores"),
            *("Returns by a copy", "Jump tables", "Computed gotos"),
            *("Second checks", "Gaps"),
        ),
        rows,
    )
