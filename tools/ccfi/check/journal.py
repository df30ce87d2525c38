"""Takes the messages out of what journalctl writes as JSON or in its export format."""
# SPDX-License-Identifier: GPL-3.0-or-later

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any

from ccfi.check.elf import MIB
from ccfi.failure import Failure

# Yields the lines that name CCFI, each with the number of its line in the file.
Reader = Callable[[IO[bytes], str], Iterator[tuple[int, str]]]

LARGEST_ENTRY = 16 * MIB
# json-seq and json-sse put these before an entry, and some editors before the file.
LEAD = rb"(?:\xef\xbb\xbf)?\s*(?:\x1e|data: )?"
JSON_START = re.compile(LEAD + rb'(?=\{\s*"[A-Z_])')
ENTRY_START = re.compile(LEAD + rb"(?=\{)")
EXPORT_START = re.compile(rb"__(?:CURSOR|REALTIME_TIMESTAMP)=")
QUOTED_MESSAGE = re.compile(r'"MESSAGE" ?: ?("(?:[^"\\]|\\.)*")')
# In the verbose form, and in JSON.
OTHER_FIELD = re.compile(
    r' {4}(?!MESSAGE=)[A-Z_][A-Z0-9_]*=|\s+"(?!MESSAGE")[A-Z_]+" ?:'
)
FIELD_NAME = re.compile(rb"[A-Z0-9_]+\n")


def refuse_large_entry(size: int, name: str, number: int) -> None:
    if size > LARGEST_ENTRY:
        limit = LARGEST_ENTRY // MIB
        raise Failure(f"{name}:{number}: an entry of the journal is over {limit} MiB")


def ours_in(message: bytes, number: int) -> Iterator[tuple[int, str]]:
    for line in message.splitlines() if b"ccfi:" in message else ():
        if b"ccfi:" in line:
            yield number, line.decode(errors="surrogateescape")


def messages_in(value: Any) -> Iterator[bytes]:
    """One that is not printable is a list of bytes.  A repeated field is a list too."""
    if isinstance(value, str):
        yield value.encode(errors="surrogatepass")
    elif isinstance(value, list) and all(isinstance(each, int) for each in value):
        yield bytes(value)
    elif isinstance(value, list):
        for each in value:
            yield from messages_in(each)


def json_lines(stream: IO[bytes], name: str) -> Iterator[tuple[int, str]]:
    """json-pretty gives an entry many lines, with its braces alone on two."""
    entry, first = bytearray(), 0
    lines = iter(lambda: stream.readline(LARGEST_ENTRY + 1), b"")
    for number, line in enumerate(lines, 1):
        refuse_large_entry(len(entry) + len(line), name, number)
        if entry:
            entry += line
            if not line.startswith(b"}"):
                continue
        elif start := ENTRY_START.match(line):
            entry, first = bytearray(line[start.end() :]), number
            if entry.strip() == b"{":
                continue
        else:
            yield from ours_in(line, number)
            continue
        try:
            fields = json.loads(entry.decode(errors="surrogateescape"))
            messages = list(messages_in(fields.get("MESSAGE")))
        except (ValueError, RecursionError) as error:
            raise Failure(f"{name}:{first}: this entry is damaged: {error}") from error
        for message in messages:
            yield from ours_in(message, first)
        entry.clear()
    if entry:
        raise Failure(f"{name}:{first}: this entry is cut short")


def export_lines(stream: IO[bytes], name: str) -> Iterator[tuple[int, str]]:
    """A value that is not printable follows its name and its size in 8 bytes."""
    number = 0
    while line := stream.readline(LARGEST_ENTRY + 1):
        number += 1
        refuse_large_entry(len(line), name, number)
        key, _, value = line.partition(b"=")
        if FIELD_NAME.fullmatch(line):
            size = int.from_bytes(stream.read(8), "little")
            refuse_large_entry(size, name, number)
            key, value = line.rstrip(), stream.read(size + 1)
            if len(value) <= size:
                raise Failure(f"{name}:{number}: this entry is cut short")
        if key == b"MESSAGE":
            yield from ours_in(value, number)
        number += value.count(b"\n") if b"=" not in line else 0


def message_of(line: str) -> str:
    """For a log that is read by lines, in which a part of the journal may be pasted.
    Return nothing for another field: SYSLOG_RAW may repeat the message."""
    if quoted := QUOTED_MESSAGE.search(line):
        with suppress(ValueError):
            return str(json.loads(quoted[1]))
    return "" if OTHER_FIELD.match(line) else line


def reader_for(start: bytes) -> Reader | None:
    """The journal's other forms are plain lines."""
    if EXPORT_START.match(start):
        return export_lines
    return json_lines if JSON_START.match(start) else None
