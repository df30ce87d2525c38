"""The inventory as tables, with one line for each package or process."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from ccfi.check.inventory import Entry, Inventory
from ccfi.check.messages import abridged, printable
from ccfi.check.packages import PackageEntry

STATES = ("hardened", "partly", "stock", "unknown", "no_code")
WIDEST_COLUMN = 32


def base_names(paths: list[str]) -> str:
    return ", ".join(abridged([os.path.basename(path) for path in paths], False))


def notes_on(entry: Entry) -> Iterator[str]:
    """What is the matter, in a few words.  -v has the rest."""
    stock = ("stock", "base") if isinstance(entry, PackageEntry) else ("stock",)
    if entry.state == "partly":
        if paths := [x.path for x in entry.binaries if x.state in stock]:
            yield f"stock: {base_names(paths)}"
    explained = [
        ": ".join(filter(None, (os.path.basename(each.path), ", ".join(notes))))
        for each in entry.binaries
        if each.state != "stock" and (notes := each.reasons + each.remarks)
    ]
    yield from abridged(explained, False)
    if isinstance(entry, PackageEntry):
        if entry.missing:
            yield f"missing: {base_names(entry.missing)}"
        return
    if entry.replaced:
        yield f"runs replaced files: {base_names(entry.replaced)}"
    if entry.generated_code:
        yield "has generated code"


def cells_of(entry: Entry) -> tuple[str, ...]:
    if isinstance(entry, PackageEntry):
        foreign = entry.architecture not in ("amd64", "all", "")
        who = entry.name + f":{entry.architecture}" * foreign, entry.version
    else:
        who = str(entry.pid), entry.program or entry.command
    mode = (entry.mode or "-") + ",locked" * bool(entry.locked)
    return *who, entry.state, mode, "; ".join(notes_on(entry))


def print_table(
    headings: tuple[str, str], noun: str, entries: Sequence[Entry], verbose: bool
) -> None:
    shown = [
        each
        for each in entries
        if verbose or each.state != "no_code" or any(notes_on(each))
    ]
    rows = [(*headings, "STATE", "MODE", "NOTES"), *map(cells_of, shown)]
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*rows)]
    for entry, row in zip((None, *shown), rows):
        print(printable("  ".join(map(str.ljust, row, widths))))
        for each in entry.binaries if entry and verbose else ():
            details = ", ".join((each.state, *each.reasons, *each.remarks))
            print(f"  {printable(f'{each.path}: {details}')}")
    counts = Counter(each.state for each in entries)
    tally = ", ".join(
        f"{counts[x]} {x}" for x in STATES if counts[x] or x in STATES[:3]
    )
    print(f"{len(entries)} {noun}: {tally.replace('no_code', 'with no code')}")


def print_inventory(inventory: Inventory, verbose: bool) -> None:
    if inventory.packages is not None:
        print_table(("PACKAGE", "VERSION"), "packages", inventory.packages, verbose)
    if inventory.processes is not None:
        if inventory.packages is not None:
            print()
        print_table(("PID", "PROGRAM"), "processes", inventory.processes, verbose)
