"""Explains the reports of CCFI: where each is from, and what would settle it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from common import Failure, complain, printable, run_tool

HEADLINES = {
    "corrupt return address or frame pointer, returning to": "return",
    "corrupt function pointer": "fptr",
    "corrupt method pointer": "fptr",
    "function pointer to no valid target": "target",
    "corrupt vtable pointer": "vptr",
    "corrupt protected data": "data",
    "corrupt signal handler or context": "signal",
}

# A journal or a test harness may have put something before the report.
REPORT = re.compile(
    rf"ccfi: (?P<headline>{'|'.join(HEADLINES)}) 0x[0-9a-f]+"
    r"(?: \(.*?\+0x[0-9a-f]+(?: <.*?>)?\))?"
    r"(?: (?:in|for) (?P<name>(?:(?! at 0x|checked at).)*?))?"
    r"(?: at 0x[0-9a-f]+)?"
    r"(?:, checked at (?P<module>.*)\+(?P<offset>0x[0-9a-f]+)(?: <(?P<function>.*)>)?)?$"
)


@dataclass(frozen=True)
class Report:
    """One site.  Its addresses are left out, since they differ from run to run."""

    headline: str
    name: str
    module: str
    offset: str
    function: str

    @property
    def kind(self) -> str:
        return HEADLINES[self.headline]


@dataclass(frozen=True)
class Frame:
    function: str
    place: str


def read_log(name: str) -> str:
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise Failure(f"cannot read {name}: {error.strerror}") from error
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace")
    if data.startswith(b"\x7fELF"):
        raise Failure(f"{name} is an ELF file; --explain takes a log of reports")
    return data.decode("utf-8-sig", "surrogateescape")


def parse_log(name: str) -> dict[Report, int]:
    """Return how often each site is reported, in the order of the log."""
    counts: dict[Report, int] = {}
    for number, line in enumerate(read_log(name).splitlines(), 1):
        # A log that was pasted from a terminal or a web page.
        plain = re.sub(r"\x1b\[[\d;]*m|\0", "", line).replace("\xa0", " ")
        match = REPORT.search(plain.rstrip())
        if match:
            report = Report(**match.groupdict(default=""))
            counts[report] = counts.get(report, 0) + 1
        elif "ccfi: " in plain:
            complain(f"{name}:{number}: not a report: {printable(line)}")
    return counts


def find_module(module: str, log: str) -> Path | None:
    """A relative path is tried from here, and from where the log is."""
    candidates = (Path(module), Path(log).parent / module)
    return next((path for path in candidates if module and path.is_file()), None)


def locate(path: Path, offset: str) -> list[Frame]:
    """Return the functions at OFFSET, the innermost inlined one first."""
    lines = run_tool("addr2line", "-f", "-i", f"--exe={path.absolute()}", offset)
    return [
        Frame(function, re.sub(r" \(discriminator \d+\)$", "", place))
        for function, place in zip(lines[::2], lines[1::2])
        if not place.startswith(("??", ":")) and not place.endswith(":?")
    ]


def demangle(symbol: str) -> str:
    return "".join(run_tool("c++filt", "--", symbol)) or symbol


def class_of_vtable(symbol: str) -> str:
    """Return the class as the ignorelist knows it, with no template arguments."""
    name = demangle(symbol).removeprefix("vtable for ")
    while (shorter := re.sub(r"\s*(<[^<>]*>|\[abi:\w+\])", "", name)) != name:
        name = shorter
    return name.rsplit("::", 1)[-1]


def literal(name: str) -> str:
    """Return a glob for NAME and, but for characters a list cannot hold, no more."""
    return re.sub(r"[][*?\\]", r"\\\g<0>", re.sub(r"[{}=#]", "\0", name)).replace(
        "\0", "?"
    )


def remedy(report: Report, frames: list[Frame]) -> tuple[str, str] | None:
    """Return the section and the narrowest line that settle REPORT."""
    # The list is consulted before inlining, except for return addresses.
    inner = frames[0].function.split(".")[0] if frames else report.function
    name = report.name
    if report.kind == "fptr" and name.startswith("type "):
        return "fptr", f"type:{literal(name.removeprefix('type '))}=loose"
    if report.kind == "fptr" and name:
        prefix = "field" if "." in name else "global"
        return "fptr", f"{prefix}:{literal(name)}=loose"
    if report.kind == "vptr" and name:
        return "vptr", f"type:{literal(class_of_vtable(name))}=loose"
    if report.kind in ("fptr", "vptr") and inner:
        return report.kind, f"fun:{literal(inner)}=loose"
    if report.kind == "target" and inner:
        return "fptr|vptr", f"fun:{literal(inner)}"
    if report.kind == "return" and report.function and not name:
        return "return", f"fun:{literal(report.function)}"
    return None


def describe(report: Report, count: int, path: Path | None, frames: list[Frame]) -> str:
    what = report.headline.removesuffix(", returning to")
    if report.name:
        what += f" in {demangle(report.name) if report.kind == 'vptr' else report.name}"
    lines = [what + (f" ({count} reports)" if count > 1 else "")]
    for depth, frame in enumerate(frames):
        lead = "inlined into" if depth else "in"
        lines.append(f"{frame.place}: {lead} {demangle(frame.function)}")
    if report.module and not frames:
        why = "build it with -g for the line" if path else "that file is not here"
        lines.append(
            f"in {report.function or 'a function'} at {report.module}+{report.offset};"
            f" {why}"
        )
    return "# " + "\n#   ".join(printable(line) for line in lines)


def explain(log: str) -> int:
    """Print an ignorelist whose comments explain the reports in LOG."""
    counts = parse_log(log)
    if not counts:
        print(f"# {printable(log)} has no reports.")
        return 0

    print("# A report may be a real attack or bug. Rule that out before using a line.")
    settled: set[tuple[str, str]] = set()
    section = ""
    for report, count in counts.items():
        path = find_module(report.module, log)
        frames = locate(path, report.offset) if path else []
        print(f"\n{describe(report, count, path, frames)}")
        line = remedy(report, frames)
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
    return 0
