"""Overwrites the runtime's own memory, and then tries each corruption."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re

from session import HERE, INCLUDE, execute, fresh_directory, in_parallel, require

SAMPLE_ONE_IN = 60
TOTALS = re.compile(r"(\d+) ranges, (\d+) trials, (\d+) diverted")


def variables_of(path):
    """Return the address and size of each writable variable, by name."""
    rows = map(str.split, require("nm", "-S", "--defined-only", path).splitlines())
    return [
        (row[3], int(row[0], 16), int(row[1], 16))
        for row in rows
        if len(row) == 4 and row[2] in "bBdD"
    ]


def runtime_memory(session, abi):
    """Return the module, offset and size of the sealed page, then of the rest."""
    if abi == "sysv":
        library = session.build / "libccfi/libccfi.so.2"
        headers = map(str.split, require("readelf", "-lW", library).splitlines())
        spans = [
            ("libccfi", int(row[2], 16), int(row[5], 16))
            for row in headers
            if row[:1] == ["LOAD"] and "RW" in row
        ]
        sealed = [x for x in variables_of(library) if x[0] == "ccfi_state"]
        return [("libccfi", *sealed[0][1:]), *spans]

    # The pinned runtime's variables lie among glibc's.
    ours = {
        (name, size)
        for part in ("runtime", "loader")
        for name, _, size in variables_of(
            session.build / f"libccfi/pinned/ccfi-{part}.o"
        )
    }
    found = [
        (name != "ccfi_state", module, address, size)
        for module in ("libc.so.6", "ld-linux-x86-64.so.2")
        for name, address, size in variables_of(
            session.build / "sysroot/root/usr/lib64" / module
        )
        # That one is thread-local.
        if (name, size) in ours and not name.startswith("locking")
    ]
    return [each[1:] for each in sorted(found)]


def build(toolchain, directory, *flags):
    program = directory / toolchain.name
    options = ("-O2", "-w", "-fno-omit-frame-pointer", INCLUDE, *flags)
    headers = ("-idirafter", HERE.parents[1] / "libccfi/include")
    source = HERE / "corruption/runtime-state.cc"
    require(*toolchain.cxx, *options, *headers, source, "-o", program)
    return program


def examine(session, toolchain, directory):
    abi = toolchain.name
    program = build(toolchain, directory)
    status, output = execute(program, "control", CCFI_OPTIONS="mode=audit:syslog=0")
    session.check(f"{abi}: in audit mode every attack succeeds", status == 0, output)

    spans = [str(word) for span in runtime_memory(session, abi) for word in span]
    sampling = (str(session.options.seed), str(SAMPLE_ONE_IN if session.quick else 1))
    status, output = execute(program, *sampling, *spans, timeout=3000)
    found = TOTALS.search(output)
    totals = [int(each) for each in found.groups()] if found else [0, 0, 0]
    session.check(
        f"{abi}: no attack succeeds in {totals[1]} trials, and the mode is read-only",
        status == 0 and totals[1] and not totals[2],
        output[-2000:],
    )
    return [f"`{abi}`", *totals]


def run(session):
    toolchains = session.hardened()
    directory = fresh_directory(session.work / "programs")
    stock = build(session.stock, directory, "-DUNPROTECTED")
    status, output = execute(stock, "control")
    session.check("stock: every attack succeeds", status == 0, output)
    rows = in_parallel(lambda each: examine(session, each, directory), toolchains)
    session.table(("ABI", "Ranges", "Trials", "Diverted"), rows)
