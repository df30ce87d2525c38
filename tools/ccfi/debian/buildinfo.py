"""Adds CCFI to the build dependencies that a .buildinfo file records."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import tempfile
from pathlib import Path

from ccfi.commands import output_of
from ccfi.debian.edits import replace_file

FIELD = re.compile(rb"(?m)^Installed-Build-Depends:\n((?: .*\n)*)")
# Whichever of these is installed is recorded, with all that it depends on.
CONTROL = """Source: ccfi
Build-Depends: ccfi-buildenv | dh-ccfi

Package: ccfi
Architecture: any
"""


def entries_of(text: bytes) -> set[bytes]:
    field = FIELD.search(text)
    return {line.strip(b" ,") for line in field[1].splitlines()} if field else set()


def record_ccfi(buildinfo: Path) -> None:
    """Without it, nobody could repeat the build.  This runs in the source tree."""
    with tempfile.NamedTemporaryFile("w") as control:
        print(CONTROL, file=control, flush=True)
        ours = output_of(
            "dpkg-genbuildinfo", "--build=binary", f"-c{control.name}", "-O"
        )
    text = buildinfo.read_bytes()
    entries = sorted(entries_of(text) | entries_of(os.fsencode(ours)))
    field = b"Installed-Build-Depends:\n %b\n" % b",\n ".join(entries)
    replace_file(buildinfo, FIELD.sub(lambda _: field, text))
