"""Reads the summary file of autopkgtest."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from pathlib import Path

from ccfi.debian.tallies import Tally
from ccfi.debian.verdicts import Attempt


def add_summary(attempt: Attempt, summary: Path) -> None:
    """A superficial test shows too little to count, and a flaky one may fail."""
    text = summary.read_text(errors="replace") if summary.exists() else ""
    passed = re.findall(r"(?m)^\S+ +PASS$", text)
    failed = re.findall(r"(?m)^(\S+) +FAIL\b", text)
    attempt.tests += Tally(len(passed), len(failed), failed)
    if failed:
        attempt.end_step(f"the autopkgtest {failed[0]} failed")
    elif not text or re.search(r"(?m)^(?:testbed failure|erroneous|quitting)", text):
        attempt.end_step("autopkgtest could not run")
    else:
        attempt.end_step(None)
