"""Takes CCFI's flags out of a text that has recorded the flags of its build.

dpkg-buildflags never gives ours alone. So it has leaked where it stands among
other options of the compiler, and anywhere else it is there on purpose.
"""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from pathlib import Path

# This installation's, and the one that buildflags.conf and the patch for dpkg give.
SPECS = (Path(__file__).resolve().parents[3], Path("/usr/share/ccfi"))
BUILD_FLAG = b"|".join(
    re.escape(os.fsencode(f"-specs={directory}/debian.specs")) for directory in SPECS
)
# This follows ours, which Clang would else warn of.
QUIET_FLAG = "-Wno-unused-command-line-argument"
PLUGIN_FLAG = (
    rb"-fplugin=(?:[\w/.+-]*/)?ccfi(?:\.so)?|-specs=(?:[\w/.+-]*/)?ccfi\.specs"
)
PLUGIN_ARGUMENT = rb"-fplugin-arg-ccfi-[\w=,/.+~%@:\x80-\xff-]*[\w~\x80-\xff]"

WORD_START = rb"(?<![\w/.+-])"
WORD_END = rb"(?=[\s\"'`,;)\]}<>|&]|\\[\s\"']|\Z)"
QUOTE = rb"(?:\\?[\"'])"
SPACE = rb"(?:\\?[ \t]|\\\r?\n)"
# Between the words of a command, or the items of a list.
GAP = rb"(?:%b*[,;]\s*|%b+)" % (SPACE, SPACE)
# Between two pieces of one string.
SEAM = rb""" (?:'\s+'|"\s+")"""
QUIET = rb"(?:%b?(?:%b|\s+)%b?|%b)%b" % (QUOTE, GAP, QUOTE, SEAM, QUIET_FLAG.encode())
BOTH_FLAGS = rb"(?:%b)(?:%b)?" % (BUILD_FLAG, QUIET)

# An option of the compiler that takes no further word.
OPTION = (
    rb"-(?:(?:(?!ldflags)[fWmDUILl]|std=|specs=|-param=)(?:[^\s\"';\\]|\\\")+"
    rb"|O\w?|Ofast|g(?:gdb)?\d?|pedantic|pipe|pthread|(?:no-)?pie|rdynamic|shared)"
)
# An option of another tool that hands the next word on to the compiler.
CARRIER = (
    rb"(?:--?(?:ccopt|cclib|ldopt|Xcompiler|Xcc|XCClinker|Xlinker|compiler-options)"
    rb"(?:=|%b?%b%b?)|-Wc,|-opt[cl]=?|-C ?link-arg=)" % (QUOTE, GAP, QUOTE)
)

# The start of an assignment, of a field, or of what a script prints.
LISTING = (
    rb"(?m:^[ \t]*(?:[\w.]+[:=]|CONFIG\[.*\] =)|\becho\b)(?:[^\n|;&(`]|\$\(\w+\))*"
)

# A line that tells dpkg-buildflags what to give.
REQUEST = (
    rb"[ \t]*(?:APPEND|PREPEND|SET|STRIP)[ \t]"
    rb"|.*\bDEB_[A-Z_]+_(?:APPEND|PREPEND|SET|STRIP)\b"
)

# The files that exist to list flags for others.
LIST_OF_FLAGS = re.compile(
    r".*(?:\.pc|\.la|-config|Config\.sh)"
    r"|Config\.pm|Config_heavy\.pl|config\.sh.*|_sysconfig.*\.(?:py|json)|rbconfig\.rb"
)

# How far to look to either side, which bounds the work on a very long line.
REACH = 1024

Span = tuple[int, int]


def ending(pattern: bytes, text: bytes, end: int) -> re.Match[bytes] | None:
    """Return a match of PATTERN that ends at END."""
    return re.compile(rb"(?:%b)\Z" % pattern).search(text, max(end - REACH, 0), end)


def starting(pattern: bytes, text: bytes, start: int) -> re.Match[bytes] | None:
    return re.compile(pattern).match(text, start, start + REACH)


def with_quotes(text: bytes, start: int, end: int) -> Span:
    """Widen a word to the quotes that hold nothing else."""
    quote = ending(QUOTE, text, start)
    if quote and text.startswith(quote[0], end):
        return quote.start(), end + len(quote[0])
    return start, end


def with_gap(text: bytes, start: int, end: int) -> Span:
    """Widen a word to one of the gaps beside it."""
    if gap := ending(rb"(?<=\S)" + GAP, text, start):
        return gap.start(), end
    # What follows an assignment is another command.
    gap = None if text.endswith(b"=", 0, start) else starting(GAP, text, end)
    return start, gap.end() if gap else end


def with_carrier(text: bytes, start: int, end: int) -> Span | None:
    """Widen the flag to the option that hands it on, if that has nothing else."""
    carrier = ending(WORD_START + CARRIER, text, start)
    if not carrier:
        return None
    quote = ending(QUOTE, text, start)
    if not quote:
        return with_gap(text, carrier.start(), end)
    if not text.startswith(quote[0], end):
        return None
    opening = len(quote[0]) if carrier[0].count(quote[0]) == 2 else 0
    return with_gap(text, carrier.start() - opening, end + len(quote[0]))


def pair_p(text: bytes, start: int, gap: bytes, end: int) -> bool:
    """Half a pair is no tuple, nor enough arguments."""
    opened = ending(rb"\(\s*%b?" % QUOTE, text, start)
    quoted = opened and re.match(QUOTE, text[opened.start() + 1 : end].lstrip())
    return bool(quoted and b"," in gap and starting(rb"%b?\s*\)" % QUOTE, text, end))


def after_option(text: bytes, start: int, end: int) -> Span | None:
    option = WORD_START + OPTION
    # One string, written in pieces.
    if ending(rb"%b +%b(?:\s|\\\n)*%b" % (option, QUOTE, QUOTE), text, start):
        return start, end
    start, end = with_quotes(text, start, end)
    alone_on_line = starting(rb"[ \t]*\r?(?:\n|\Z)", text, end)
    gap = rb"%b|\s+" % GAP if alone_on_line else GAP
    before = ending(rb"%b%b?(?<!,)(?P<gap>%b)" % (option, QUOTE, gap), text, start)
    if not before:
        return None
    if pair_p(text, before.start(), before["gap"], end):
        return None
    return before.start("gap"), end


def leak_at(text: bytes, start: int, end: int, lists_flags: bool) -> Span | None:
    """Return what must go with the flag from START to END, or None to keep it."""
    if span := with_carrier(text, start, end):
        return span
    if not starting(WORD_START, text, start):
        return None
    if span := after_option(text, start, end):
        return span

    first, last = with_quotes(text, start, end)
    # It may be the argument of an option that we do not know.
    if ending(rb"%b-[\w-]+%b?(?:=|%b)" % (WORD_START, QUOTE, GAP), text, first):
        return None
    follower = rb"(?P<gap>%b)%b?%b%b" % (GAP, QUOTE, OPTION, WORD_END)
    if after := starting(follower, text, last):
        if pair_p(text, first, after["gap"], after.end()):
            return None
        # In a command, what follows an assignment is another word.
        if text.endswith(b"=", 0, first) and after["gap"][:1].isspace():
            return start, end
        return first, after.end("gap")
    if lists_flags and ending(LISTING, text, first):
        assigned = text.endswith(b"=", 0, first)
        return (start, end) if assigned else with_gap(text, first, last)
    return None


def start_of_line(text: bytes, position: int) -> int:
    """A backslash joins two lines."""
    while (position := text.rfind(b"\n", 0, position)) >= 0:
        if not text.endswith((b"\\", b"\\\r"), 0, position):
            break
    return position + 1


def remove(flag: bytes, text: bytes, lists_flags: bool, unless: bytes) -> bytes:
    """Remove each FLAG that has leaked, but not from a line that UNLESS begins."""
    pattern = re.compile(rb"(?:%b)%b" % (flag, WORD_END))
    position = 0
    while found := pattern.search(text, position):
        position = found.end()
        if starting(unless, text, start_of_line(text, found.start())):
            continue
        if span := leak_at(text, *found.span(), lists_flags):
            text = text[: span[0]] + text[span[1] :]
            position = span[0]
    return text


def without_flags(name: str, text: bytes) -> bytes:
    """Return the TEXT of the file NAME, for users who may have no CCFI."""
    lists_flags = bool(LIST_OF_FLAGS.fullmatch(name))
    any_flag = BOTH_FLAGS + b"|" + PLUGIN_FLAG
    result = remove(any_flag if lists_flags else BOTH_FLAGS, text, lists_flags, REQUEST)
    if result == text and not lists_flags:
        return text
    # GCC refuses the arguments of a plugin that it has not loaded.
    loaded = rb"(?:\\\r?\n|.)*(?:%b|\bccfi-g(?:cc|\+\+))" % any_flag
    return remove(PLUGIN_ARGUMENT, result, lists_flags, REQUEST + b"|" + loaded)


def lines_with_flag(text: bytes) -> list[int]:
    # JSON may escape its slashes.
    lines = enumerate(text.replace(b"\\/", b"/").split(b"\n"), 1)
    return [number for number, line in lines if re.search(BUILD_FLAG, line)]
