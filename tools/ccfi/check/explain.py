"""Explains the reports of CCFI: where each is from, and what would settle it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from collections import Counter

from ccfi.check.debug_files import DebugFiles
from ccfi.check.logs import Report, read_log
from ccfi.check.messages import complain, printable
from ccfi.check.sites import Frame, Locator, Site, demangled
from ccfi.failure import Failure
from ccfi.root import Root


def class_of_vtable(vtable: str) -> str:
    """Return the class as the ignorelist knows it, with no template arguments."""
    name = vtable.removeprefix("vtable for ")
    while (shorter := re.sub(r"\s*(<[^<>]*>|\[abi:\w+\])", "", name)) != name:
        name = shorter
    return name.rsplit("::", 1)[-1]


def literal(name: str) -> str:
    """Return a glob for NAME and, but for characters a list cannot hold, no more."""
    return re.sub(r"[][*?\\]", r"\\\g<0>", re.sub(r"[{}=#]", "\0", name)).replace(
        "\0", "?"
    )


def remedy(
    report: Report, frames: list[Frame], names: dict[str, str]
) -> tuple[str, str] | None:
    """Return the section and the narrowest line that settle REPORT."""
    # The list is consulted before inlining, except for return addresses.
    inner = frames[0].function.split(".")[0] if frames else report.function
    inner = re.sub(r"^(\w+(?<!operator))<.*", r"\1", inner)
    if report.name == "a spill":  # That is never a false alarm.
        return None
    if report.kind == "secret":
        return ("*", f"fun:{literal(inner)}=gate") if inner else None
    if report.no_target and inner:
        return report.kind, f"fun:{literal(inner)}"
    if (report.kind == "goto" or report.name.startswith("a jmp_buf")) and inner:
        return "fptr", f"fun:{literal(inner)}"
    # A list names a local variable by its function.
    name = "" if report.name.startswith("local ") else report.name
    if report.kind in ("fptr", "ops") and name.startswith("type "):
        return report.kind, f"type:{literal(name.removeprefix('type '))}=loose"
    if report.kind in ("fptr", "ops") and name:
        prefix = "field" if "." in name else "global"
        return report.kind, f"{prefix}:{literal(name)}=loose"
    if report.kind == "vptr" and name:
        return "vptr", f"type:{literal(class_of_vtable(names.get(name, name)))}=loose"
    if report.kind in ("fptr", "vptr", "ops") and inner:
        return report.kind, f"fun:{literal(inner)}=loose"
    if report.kind == "target" and inner:
        return "fptr|vptr", f"fun:{literal(inner)}"
    if report.kind == "return" and report.function and not name:
        return "return", f"fun:{literal(report.function)}"
    return None


def describe(report: Report, count: int, site: Site, names: dict[str, str]) -> str:
    what = report.headline.removesuffix(", returning to")
    if report.name:
        what += ": " if report.kind == "secret" else " in "
        what += names.get(report.name, report.name)
    lines = [what + (f" ({count} reports)" if count > 1 else "")]
    for depth, frame in enumerate(site.frames):
        lead = "inlined into" if depth else "in"
        function = names.get(frame.function, frame.function)
        lines.append(f"{frame.place}: {lead} {function}")
    if report.module and not site.frames:
        lines.append(
            f"in {report.function or 'a function'} at {report.module}+{report.offset};"
            f" {site.why_none}"
        )
    elif site.doubtful:
        lines.append("The log cannot show that this is the build that wrote it.")
    if site.caveat:
        lines.append(site.caveat)
    if report.writer:
        lines.append(f"If this is no attack, {report.writer} probably wrote it.")
    return "# " + "\n#   ".join(printable(line) for line in lines)


def print_ignorelist(counts: Counter[Report], locator: Locator) -> None:
    sites = locator.locate(counts)
    names = demangled(
        [report.name for report in counts if report.kind == "vptr"]
        + [frame.function for site in sites.values() for frame in site.frames]
    )
    print("# A report may be a real attack or bug. Rule that out before using a line.")
    settled: set[tuple[str, str]] = set()
    section = ""
    for report, count in counts.items():
        site = sites.get(report, Site())
        print(f"\n{describe(report, count, site, names)}")
        line = remedy(report, site.frames, names)
        if line is None:
            print("#   No ignorelist line settles this; see troubleshooting.md.")
        elif line in settled:
            print(f"#   Settled above, by {printable(line[1])}")
        else:
            settled.add(line)
            if line[0] != section:
                section = line[0]
                print(f"[{section}]")
            print(printable(line[1]))


def explain(logs: list[str], root: Root, debug_files: DebugFiles) -> int:
    """Print an ignorelist whose comments explain the reports in LOGS."""
    counts: Counter[Report] = Counter()
    status = 0
    for log in logs:
        before = counts.total()
        try:
            read_log(log, counts)
        except Failure as failure:
            complain(str(failure))
            status = 2
        else:
            if counts.total() == before:
                print(f"# {printable(log)} has no reports.")
    if counts:
        print_ignorelist(counts, Locator(logs, root, debug_files))
    return status
