"""Reads /etc/ccfi.conf as libccfi/options.c does, to tell the mode of a program that
is not running."""
# SPDX-License-Identifier: GPL-3.0-or-later

import ctypes
import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field

from ccfi.root import Root

CONFIGURATION = "/etc/ccfi.conf"
SPACES = " \t\v\f"
PATH_SIZE = MOST_CHOICES = 1024
VALUES = {
    "mode": ("enforce", "audit", "off"),
    **dict.fromkeys(("lock", "require_xom", "syslog"), ("0", "1")),
}
ELEMENT = re.compile(r"\\.|\[.[^\]]*\]|.", re.S)

# Python's own has neither escapes nor classes.
fnmatch = ctypes.CDLL(None).fnmatch


def choices_of(glob: str) -> list[str] | None:
    """Return None for a brace that is not closed, or for too many."""
    # For each open group, what precedes it and its finished choices.
    groups: list[tuple[list[str], list[str]]] = []
    current = [""]
    for element in ELEMENT.findall(glob):
        if element == "{":
            groups.append((current, []))
            current = [""]
        elif groups and element == ",":
            groups[-1][1].extend(current)
            current = [""]
        elif groups and element == "}":
            before, finished = groups.pop()
            if len(before) * (len(finished) + len(current)) > MOST_CHOICES:
                return None
            current = [start + end for start in before for end in finished + current]
        else:
            current = [each + element for each in current]
    return None if groups else current


def globs_of(heading: str) -> list[str] | None:
    """Return None if HEADING is bad.  A path may have braces of its own."""
    inside = heading[1:-1].strip(SPACES) if heading.endswith("]") else ""
    if not inside.startswith(("/", "*")) or len(os.fsencode(inside)) >= PATH_SIZE:
        return None
    choices = choices_of(inside)
    return choices and [inside, *choices]


@dataclass
class Section:
    globs: list[str]
    settings: list[tuple[str, str]] = field(default_factory=list)

    def fits_p(self, program: str) -> bool:
        name = os.fsencode(program)
        return any(fnmatch(os.fsencode(glob), name, 0) == 0 for glob in self.globs)


class Configuration:
    """An image's files are often its builder's, so only this system's must be root's."""

    def __init__(self, root: Root) -> None:
        self.sections = [Section(["*"])]
        self.faults: list[str] = []
        self.private = False
        text = root.text_at(CONFIGURATION)
        self.lines = [x.strip(SPACES) for x in re.split(r"\r\n|\r|\n", text or "")]
        if text is None:
            return
        status = root.file_at(CONFIGURATION).stat()
        shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
        if shared or (status.st_uid and not root.foreign):
            self.note(f"{CONFIGURATION} is not root's alone to write")
        self.private = not status.st_mode & stat.S_IROTH
        if "\0" in text:
            self.note(f"{CONFIGURATION} has null bytes")
            return
        for number, line in enumerate(self.lines, 1):
            for bad in self.read_line(line.partition("#")[0].strip(SPACES)):
                self.note(f"{CONFIGURATION}:{number}: '{bad}' is bad")

    def note(self, fault: str) -> None:
        self.faults.append(f"{fault}, so the file means mode=enforce")

    def read_line(self, line: str) -> Iterator[str]:
        """Yield its bad parts."""
        if line.startswith("["):
            self.sections.append(Section(globs_of(line) or []))
            if not self.sections[-1].globs:
                yield line
            return
        for setting in filter(None, (x.strip(SPACES) for x in line.split(":"))):
            key, _, value = (x.strip(SPACES) for x in setting.partition("="))
            self.sections[-1].settings.append((key, value))
            if not (value if key in ("log", "stats") else value in VALUES.get(key, ())):
                yield setting

    def values_of(self, key: str) -> set[str]:
        return {x for each in self.sections for name, x in each.settings if name == key}

    def mode_of(self, program: str, pinned: bool) -> tuple[str, bool]:
        """Return the mode that PROGRAM starts with, and whether that is locked."""
        fitting = (each for each in self.sections if each.fits_p(program))
        settings = dict(setting for each in fitting for setting in each.settings)
        bad = self.faults or (pinned and "off" in self.values_of("mode"))
        mode = "enforce" if bad else settings.get("mode", "enforce")
        # Whoever may not read the file escapes its lock.
        return mode, settings.get("lock", "0") != "0" and not self.private
