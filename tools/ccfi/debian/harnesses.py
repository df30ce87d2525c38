"""What test harnesses, make and debhelper print."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re

# In a form, the groups passed, failed and total hold numbers; so do moved and
# skipped, for tests that another line has counted as passed.  A group that holds
# words stands for one test, and a digit after its name does not count.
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
    r"\s+\d+ - .* \((?P<skipped>Skipped)\)$",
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
    r"\d+%: Checks: (?P<total>\d+), Failures: (?P<failed>\d+)"
    r", Errors: (?P<failed2>\d+)",
    # Catch2 and doctest
    r"All tests passed \(\d+ assertions? in (?P<passed>\d+) test case",
    r"(?:\[doctest\] )?test cases: +\d+ \| +(?P<passed>\d+) passed \| +(?P<failed>\d+) f",
    # Python's unittest and pytest
    r"Ran (?P<passed>\d+) tests? in ",
    r"(?:OK|FAILED) \((?:failures=(?P<moved>\d+),? ?)?(?:errors=(?P<moved2>\d+),? ?)?"
    r"(?:skipped=(?P<skipped>\d+))?",
    r"=* ?(?=\d+ (?:passed|failed|error|skipped).* in [\d.]+s)(?:(?P<failed>\d+) failed)?"
    r"(?:.*?(?P<passed>\d+) passed)?(?:.*?(?P<failed2>\d+) error)?",
    # QtTest
    r"Totals: (?P<passed>\d+) passed, (?P<failed>\d+) failed",
    # OpenSSH's
    r".* (?P<passed>\d+) tests ok$",
    # Cargo
    r"test result: \w+\. (?P<passed>\d+) passed; (?P<failed>\d+) failed",
)
SINGLE_TESTS = (
    r"(?:(?P<passed>PASS(?:ED)?)|(?P<failed>FAIL(?:ED)?)):\s",
    # TAP
    r"(?:(?P<passed>ok)|(?P<failed>not ok)) \d+\b(?!.*# *(?i:skip|todo))",
)
# Other steps of a build print this too.
LOOSE_FORM = re.compile(
    r"(?:.*\S *(?:\.\.\.|[.:\t] ) *)?"
    r"[\[(]? ?(?P<passed>ok(?:ay)?|OK|PASS(?:ED)?|[Pp]assed) ?[\])]?\.?$"
)
# A driver's log may show those of the tests that it runs, so only the first of
# these kinds that occurs is counted.  A failure counts in any of them.
KINDS = [list(map(re.compile, each)) for each in (DRIVERS, FRAMEWORKS, SINGLE_TESTS)]

# After a failure Automake and Meson show their logs, which have the totals again.
REPETITION = re.compile(
    r"   \S.*: \S+/test-suite\.log$|Log of Meson test suite run on "
)
END_OF_REPETITION = re.compile(r"# ERROR: +\d|Timeout: +\d|dh_auto_test: error")

COLOUR = re.compile(r"\x1b\[[\d;]*m")
STEP = re.compile(r" +(?:(?:fakeroot )?debian/rules|dh_\w+)\b")
TEST_STEP = re.compile(
    r"\s*(?:dh_auto_test|debian/rules \w+_dh_auto_test)\b(?!:)"
    r"|\s*(?:cd \S+ && |time |\w+=\S* )*(?:/usr/bin/)?make\b.* (?:check|tests?)(?:\s|$)"
)
CONFIGURE = re.compile(r"checking |-- ")
# A comment that make has echoed, or a compiler's message with its quotation.
ASIDE = r"\s*#|\S+:\d+:\d+: |\S+: In | *\d* \| "
# A program of the package is started, or says that all is well.
SIGN_OF_TEST = re.compile(
    r"\s*(?:env (?:-i )?)?(?:\w+=\S* )*\.\.?/(?!config|libtool|mk|gen|build|\S*version)\S"
    rf"|(?!{ASIDE}|.* -[cIL])(?i:.*\b(?:ok|passed)\b)"
)
# A test that crashes is in no summary.
SIGN_OF_FAILURE = re.compile(
    r"make(?:\[\d+\])?: (?:\*\*\* )?\[.*\] (?P<cause>(?:Error \d+|[A-Z][a-z ]+)).*"
    r"|dh_auto_test: error|Result: FAIL"
    r"|(?:\S+: line \d+: +\d+ )?(?P<signal>Segmentation fault|Aborted|Bus error"
    r"|Illegal instruction)(?:$|  | \(core)"
)
# These count in any step.
CRASH = re.compile(
    r"Result: FAIL|make.*\] (?:Segmentation|Abort|Illegal|Bus|Error 13[2-9])"
)
NAME_OF_FAILURE = re.compile(
    r"(?:FAIL(?:ED)?:?|ERROR:|XPASS:|FAIL!  :|\[  FAILED  \]) \S+|not ok \d+(?!.*# *(?i:todo))"
    r"|\S+(?= +\(Wstat: )|  Failed tests?: .*"
    r"|\s+\d+ - .* \((?:Failed|SEGFAULT|Subprocess aborted)\)"
    r"|\s*\d+/\d+ .*\S(?= +(?:FAIL|TIMEOUT) )"
)
