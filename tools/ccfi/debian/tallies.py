"""Counts the tests that a build log shows."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ccfi.debian.harnesses import (
    COLOUR,
    CONFIGURE,
    CRASH,
    END_OF_REPETITION,
    KINDS,
    LOOSE_FORM,
    NAME_OF_FAILURE,
    REPETITION,
    SIGN_OF_FAILURE,
    SIGN_OF_TEST,
    STEP,
    TEST_STEP,
)

LONGEST_LINE = 300
MOST_NAMES = 100


@dataclass(frozen=True)
class Tally:
    passed: int = 0
    failed: int = 0
    failures: list[str] = field(default_factory=list)  # As far as the log names them.

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.passed + other.passed,
            self.failed + other.failed,
            self.failures + other.failures,
        )

    def __bool__(self) -> bool:
        return bool(self.passed or self.failed)


def tally_of(match: re.Match[str]) -> Tally:
    counts = Counter[str]()
    for name, text in match.groupdict().items():
        if text:
            counts[name.rstrip("2")] += int(text) if text.isdigit() else 1
    passed = counts["passed"] + max(counts["total"] - counts["failed"], 0)
    moved = counts["moved"]
    return Tally(passed - moved - counts["skipped"], counts["failed"] + moved)


def lines_of(log: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Yield each line that may be a test's, and whether its step is one of tests."""
    testing = repeating = False
    for raw in log:
        line = COLOUR.sub("", raw[:LONGEST_LINE]).rstrip()
        if TEST_STEP.match(line):
            testing, repeating = True, False
        elif STEP.match(line):
            testing = repeating = False
        elif repeating or REPETITION.match(line):
            repeating = not END_OF_REPETITION.match(line)
        elif not CONFIGURE.match(line):
            yield line, testing


def count_tests(log: Iterable[str]) -> Tally:
    """Tests that print in no known form count as one."""
    tallies: dict[int, Tally] = {}
    names: set[str] = set()
    started = crashed = False
    for line, testing in lines_of(log):
        for kind, forms in enumerate(KINDS):
            loose = [LOOSE_FORM] * (testing and forms is KINDS[-1])
            if match := next(
                filter(None, (x.match(line) for x in forms + loose)), None
            ):
                tallies[kind] = tallies.get(kind, Tally()) + tally_of(match)
        if (name := NAME_OF_FAILURE.match(line)) and len(names) < MOST_NAMES:
            names.add(name[0].strip())
        started |= testing and bool(SIGN_OF_TEST.match(line))
        if (testing or CRASH.match(line)) and (sign := SIGN_OF_FAILURE.match(line)):
            crashed = True
            cause = sign["cause"] and f"make: {sign['cause']}"
            names.add(cause or sign["signal"] or sign[0])
    if not tallies:
        return Tally(
            int(started and not crashed), int(crashed), sorted(names) * crashed
        )
    tally = next((x for _, x in sorted(tallies.items()) if x), Tally())
    # Single tests are often shown twice.
    _, frameworks, singles = (tallies.get(x, Tally()) for x in range(len(KINDS)))
    failed = max(tally.failed, frameworks.failed, int(crashed or singles.failed > 0))
    return Tally(max(tally.passed, 0), failed, sorted(names) if failed else [])
