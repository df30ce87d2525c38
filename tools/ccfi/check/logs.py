"""Reads the reports in a log.  libccfi/report/report.c writes them."""
# SPDX-License-Identifier: GPL-3.0-or-later

import io
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from ccfi.check.bundles import DECOMPRESSORS
from ccfi.check.journal import message_of, reader_for
from ccfi.check.messages import complain
from ccfi.failure import Failure, cause_of

HEADLINES = {
    "corrupt return address or frame pointer, returning to": "return",
    "corrupt function pointer": "fptr",
    "corrupt method pointer": "fptr",
    "function pointer to no valid target": "target",
    "corrupt vtable pointer": "vptr",
    "corrupt ops pointer": "ops",
    "corrupt protected data": "data",
    "corrupt target of a goto": "goto",
    "corrupt index of a switch": "switch",
    "corrupt signal handler or context": "signal",
    "secret read outside a gate": "secret",
    "secret written outside a gate": "secret",
}

# A journal or a test harness may have put something before the report.
REPORT = re.compile(
    rf"ccfi: (?P<headline>{'|'.join(HEADLINES)})(?: 0x[0-9a-f]+|(?=: ))"
    r"(?: \(.*?\+0x[0-9a-f]+(?: <.*?>)?\))?"
    # A name at the very end may have been cut short.
    r"(?:(?: in| for|:) (?P<name>(?:(?! at 0x|checked at).)*?)(?!$))?"
    r"(?: at 0x[0-9a-f]+)?"
    r"(?:, (?:checked at|by) (?P<module>.*)\+(?P<offset>0x[0-9a-f]+)"
    r"(?: <(?P<function>.*)>)?"
    r"(?: \[build-id (?P<build_id>[0-9a-f]+)\])?)?"
    r"(?P<no_target>; no valid target)?"
    r"(?:; if this is no attack, probably written by (?P<writer>.*)|; .*)?$"
)
REPEATED_BY_SYSLOG = re.compile(r"message repeated (\d{1,9}) times: \[(.*)\]$")
# What journalctl writes for a message that is not printable.
WITHHELD = "B blob data]"
# No text has these, but whatever is packed does.
CONTROL = re.compile(r"[\x01-\x06]")
COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")

CHUNK = 1 << 20
LONGEST_LINE = 8192  # Well above what libccfi and a prefix come to.
MOST_COMPLAINTS = 20
MOST_LAYERS = 8

NO_LOGS = {
    b"\x7fELF": "is an ELF file; --explain takes a log of reports",
    b"\x28\xb5\x2f\xfd": "is compressed with zstd; pipe zstdcat into --explain -",
    b"PK\x03\x04": "is a zip archive; pipe unzip -p into --explain -",
    b"LPKSHHRH": "is a binary journal; pipe journalctl --file into --explain -",
}


@dataclass(frozen=True)
class Report:
    """One site.  Its addresses are left out, since they differ from run to run."""

    headline: str
    name: str
    module: str
    offset: str
    function: str
    build_id: str  # Of the module.  Version 0.1.0 wrote none.
    no_target: str  # Not empty if the loose check would fail too.
    writer: str

    @property
    def kind(self) -> str:
        return HEADLINES[self.headline]


def decompressed(file: Any, name: str) -> Any:
    """logrotate compresses a log again if its pattern fits the rotated ones."""
    for _ in range(MOST_LAYERS):
        start = file.peek(16)
        for magic, what in NO_LOGS.items():
            if start.startswith(magic):
                raise Failure(f"{name} {what}")
        known = [magic for magic in DECOMPRESSORS if start.startswith(magic)]
        if not known:
            break
        file = DECOMPRESSORS[known[0]](file)
    return file


def our_lines(text: IO[str], binary: list[int]) -> Iterator[tuple[int, str]]:
    """Yield those that name CCFI, with their numbers, in bounded memory.
    BINARY gets the number of the first line that is no text."""
    number, rest = 1, ""
    while chunk := text.read(CHUNK):
        if not binary and (found := CONTROL.search(chunk)):
            binary.append(number + chunk.count("\n", 0, found.start()))
        # A log that was truncated under its writer starts with a hole.
        whole, newline, rest = (rest + chunk.replace("\0", "")).rpartition("\n")
        if "ccfi:" in whole or WITHHELD in whole:
            lines = enumerate(whole.split("\n"), number)
            yield from (
                each for each in lines if "ccfi:" in each[1] or WITHHELD in each[1]
            )
        number += whole.count("\n") + len(newline)
        if len(rest) > LONGEST_LINE:
            if "ccfi:" in rest[:-LONGEST_LINE]:
                yield number, "ccfi: (a line of great length)"
            rest = rest[-LONGEST_LINE:]
    if "ccfi:" in rest:
        yield number, rest


def count_reports(stream: Any, name: str, counts: Counter[Report]) -> None:
    strange, withheld, before = 0, 0, counts.total()
    binary: list[int] = []
    if reader := reader_for(stream.peek(64)):
        lines = reader(stream, name)
    else:
        lines = our_lines(io.TextIOWrapper(stream, "utf-8", "surrogateescape"), binary)
    for number, line in lines:
        # A log that was pasted from a terminal or a web page.
        plain = COLOUR.sub("", line[-LONGEST_LINE:]).replace("\xa0", " ").rstrip()
        plain = message_of(plain)
        withheld += plain.endswith(WITHHELD)
        repeated = REPEATED_BY_SYSLOG.search(plain)
        times, plain = (int(repeated[1]), repeated[2]) if repeated else (1, plain)
        if match := REPORT.search(plain.rstrip()):
            counts[Report(**match.groupdict(default=""))] += times
        elif "ccfi: " in plain and (strange := strange + 1) <= MOST_COMPLAINTS:
            complain(f"{name}:{number}: not a report: {plain}")
    if strange > MOST_COMPLAINTS:
        complain(f"{name}: {strange - MOST_COMPLAINTS} more lines are not reports")
    if withheld:
        complain(f"{name}: journalctl withheld {withheld} messages; give it --all")
    for number in binary:
        problem = f"{name}:{number}: not text; unpack it, or convert it to UTF-8"
        if counts.total() == before:
            raise Failure(problem)
        complain(problem)


def read_log(name: str, counts: Counter[Report]) -> None:
    """Add to COUNTS how often each site is reported, in the order of the log."""
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            count_reports(decompressed(file, name), name, counts)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise Failure(f"cannot read {name}: {cause_of(error)}") from error
