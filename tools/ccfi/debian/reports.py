"""Gathers the reports that hardened programs have made during a build."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from pathlib import Path

REPORT = re.compile(rb"ccfi: (?:corrupt|function pointer to no) [a-z ,]+ 0x[0-9a-f]+.*")
# libccfi looks for this above the file that draws a report, whatever its options.
CATCHER = ".ccfi-reports"


def add_stray_reports(reports: Path, *logs: Path) -> None:
    """Add what only LOGS have, as from a test that clears its environment."""
    known = {text.rstrip() for text in REPORT.findall(reports.read_bytes())}
    with reports.open("ab") as writer:
        for log in logs:
            with log.open("rb") as lines:
                for report in filter(None, map(REPORT.search, lines)):
                    if (text := report[0].rstrip()) not in known:
                        known.add(text)
                        writer.write(text + b"\n")


def count_reports(reports: Path) -> int:
    return len(reports.read_bytes().splitlines())
