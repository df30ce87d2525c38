"""Counts the tests that a build log shows."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

# In a form, the groups passed, failed and total hold numbers, and moved is for
# tests that another line has counted as passed.  good and bad stand for one each.
DRIVERS = (
    # Automake
    r"# (?:PASS: +(?P<passed>\d+)|(?:FAIL|XPASS|ERROR): +(?P<failed>\d+))$",
    r"All (?P<passed>\d+) tests (?:passed|behaved as expected|were successful)",
    r"(?P<failed>\d+) of (?P<total>\d+) tests? (?:failed|did not behave)",
    # Autotest
    r"(?P<passed>\d+) tests? (?:w(?:as|ere) successful|behaved as expected)\.",
    r"ERROR: (?:All )?(?P<passed>\d+) tests? w(?:as|ere) run,$",
    r"(?P<moved>\d+) failed(?: unexpectedly\.| \(\d+ expected)",
    # CTest
    r"\d+% tests passed, (?P<failed>\d+) tests failed out of (?P<total>\d+)",
    # Meson
    r"(?:Ok: +(?P<passed>\d+)|(?:Fail|Timeout|Unexpected Pass): +(?P<failed>\d+)) *$",
    # DejaGnu
    r"# of (?:expected passes\s+(?P<passed>\d+)|unexpected failures\s+(?P<failed>\d+))",
    # Perl's TAP::Harness, and Perl's own t/TEST
    r"Files=\d+, Tests=(?P<passed>\d+),",
    r"\S+ +\(Wstat: .* Tests: \d+ Failed: (?P<moved>\d+)\)",
    r"u=[\d.]+ +s=.* scripts=\d+ +tests=(?P<passed>\d+)",
)
FRAMEWORKS = (
    # GoogleTest and cmocka
    r"\[  (?:PASSED  \] (?P<passed>\d+)|FAILED  \] (?P<failed>\d+)) test",
    # Check
    r"\d+%: Checks: (?P<total>\d+), Failures: (?P<failed>\d+)",
    # Catch2 and doctest
    r"All tests passed \(\d+ assertions? in (?P<passed>\d+) test case",
    r"(?:\[doctest\] )?test cases: +\d+ \| +(?P<passed>\d+) passed \| +(?P<failed>\d+) f",
    # Python's unittest and pytest
    r"Ran (?P<passed>\d+) tests? in ",
    r"FAILED \((?:failures|errors)=(?P<moved>\d+)",
    r"=+ (?:(?P<failed>\d+) failed, )?(?P<passed>\d+) passed",
    # OpenSSH's
    r".* (?P<passed>\d+) tests ok$",
    # Cargo
    r"test result: \w+\. (?P<passed>\d+) passed; (?P<failed>\d+) failed",
)
SINGLE_TESTS = (
    r"(?:(?P<good>PASS(?:ED)?)|(?P<bad>FAIL(?:ED)?)):\s",
    # TAP
    r"(?:(?P<good>ok)|(?P<bad>not ok)) \d+\b(?!.*# *(?i:skip|todo))",
    r".*\S *(?:\.\.\.|[.:\t] ) *[\[(]? ?(?P<good>ok|OK|PASS(?:ED)?|[Pp]assed) ?[\])]?\.?$",
)
# A driver's log may show those of the tests that it runs, so only the first of
# these kinds that occurs is counted.
KINDS = [list(map(re.compile, each)) for each in (DRIVERS, FRAMEWORKS, SINGLE_TESTS)]

LONGEST_LINE = 300
COLOUR = re.compile(r"\x1b\[[\d;]*m")
STEP = re.compile(r" +(?:(?:fakeroot )?debian/rules|dh_\w+)\b")
TEST_STEP = re.compile(
    r"\s*(?:dh_auto_test|debian/rules \w+_dh_auto_test)\b"
    r"|\s*(?:cd \S+ && )?(?:\w+=\S* )*(?:/usr/bin/)?make\b.* (?:check|tests?)(?:\s|$)"
)
CONFIGURE = re.compile(r"checking |-- ")
# A program of the package is started, or says that all is well.
SIGN_OF_TEST = re.compile(
    r"\s*(?:env (?:-i )?)?(?:\w+=\S* )*\.\.?/(?!config|libtool)\S|(?!.* -[cIL])(?i:.*\b(?:ok|passed)\b)"
)


@dataclass(frozen=True)
class Tally:
    passed: int = 0
    failed: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.passed + other.passed, self.failed + other.failed)

    def __bool__(self) -> bool:
        return bool(self.passed or self.failed)


def tally_of(match: re.Match[str]) -> Tally:
    counts = Counter[str]()
    for name, text in match.groupdict().items():
        if text:
            counts[name] = 1 if name in ("good", "bad") else int(text)
    failed = counts["failed"] + counts["bad"]
    passed = counts["passed"] + counts["good"] + max(counts["total"] - failed, 0)
    return Tally(passed - counts["moved"], failed + counts["moved"])


def count_tests(log: Iterable[str]) -> Tally:
    """Tests that print in no known form count as one."""
    tallies = [Tally()] * len(KINDS)
    testing = seen = False
    for raw in log:
        line = COLOUR.sub("", raw[:LONGEST_LINE]).rstrip()
        if TEST_STEP.match(line):
            testing = True
        elif STEP.match(line):
            testing = False
        elif not CONFIGURE.match(line):
            seen |= testing and bool(SIGN_OF_TEST.match(line))
            for kind, forms in enumerate(KINDS):
                if match := next(filter(None, (x.match(line) for x in forms)), None):
                    tallies[kind] += tally_of(match)
    tally = next(filter(None, tallies), Tally(int(seen)))
    return Tally(max(tally.passed, 0), tally.failed)
