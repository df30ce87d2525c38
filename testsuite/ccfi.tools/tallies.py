"""What the usual test harnesses print, and the counts that this stands for."""

import unittest

from ccfi.debian.tallies import count_tests

LOGS = [
    (3, 1, "PASS: a|FAIL: b|# TOTAL: 5|# PASS:  3|# SKIP:  1|# FAIL:  1|# ERROR: 0"),
    (5, 0, "All 2 tests passed|\x1b[0;32mAll 3 tests passed\x1b[m"),
    (7, 0, "7 tests were successful.|2 tests were skipped."),
    (8, 2, "ERROR: 10 tests were run,|2 failed unexpectedly."),
    (3, 1, "1: [  PASSED  ] 9 tests.|75% tests passed, 1 tests failed out of 4"),
    (4, 1, "ok 1 inner|Ok:   4|Expected Fail: 2|Fail:  0  |Timeout: 1"),
    (9, 2, "# of expected passes\t\t9|# of unexpected failures\t2"),
    (11, 1, "t/a.t (Wstat: 256 (exited 1) Tests: 4 Failed: 1)|Files=2, Tests=12,  0 w"),
    (6, 1, "[  PASSED  ] 6 tests.|[  FAILED  ] 1 test, listed below:"),
    (2, 1, "Ran 3 tests in 0.1s||FAILED (failures=1)"),
    (5, 2, "===== 2 failed, 5 passed in 1s ====="),
    (1, 1, "ok 1|not ok 2|not ok 3 # TODO|ok 4 # SKIP"),
    (2, 0, "   dh_auto_test|one ... ok|Testing two: OK"),
    (2, 0, "   dh_auto_test|Case 1|(okay)|Case 2|(okay)|(okay overall)"),
    (1, 0, "   dh_auto_test|\tmake -j2 check|./run-all|   dh_auto_install"),
    (1, 2, "Ran 3 tests in 0.1s|FAILED (failures=1, errors=1)"),
    (1, 1, "50%: Checks: 2, Failures: 0, Errors: 1"),
    (1, 1, "1 passed, 1 error in 0.01s"),
    (0, 1, "   dh_auto_test|./run-all|make: [rules:3: t] Segmentation fault (ignored)"),
    (2, 1, "Files=2, Tests=2,  0 wallclock|Result: FAIL"),
    (2, 1, "Files=1, Tests=2,  0 wallclock|Ran 1 test in 0s|FAILED (errors=1)"),
    (3, 1, "[  PASSED  ] 3 tests.|make: [rules:3: t] Aborted (ignored)"),
    (1, 0, "\ttime /usr/bin/make -C build test|./run-all"),
    (1, 1, "100% tests passed, 0 tests failed out of 1|FAIL: another"),
    (1, 1, "Ok:   1|Fail:  0|not ok 1 another"),
    (0, 1, "   dh_auto_test|./t ; true|Segmentation fault"),
    (2, 1, "   dh_auto_test|All 2 tests passed|t.sh: line 2:  71 Aborted     ./t"),
    (4, 1, "FAIL!  : T::c() wrong|Totals: 4 passed, 1 failed, 0 skipped"),
    (2, 1, "   x 1: ./test-suite.log" + "|# PASS:  2|# FAIL:  1|# ERROR: 0" * 2),
    (2, 1, "Ok: 2|Fail: 1|Log of Meson test suite run on 2000|Ok: 2|Fail: 1"),
    # None of these is a test.
    (0, 0, "   dh_auto_test|# It is ok to skip them."),
    (0, 0, "   dh_auto_test|a.c:2:5: warning: unused variable 'ok'"),
    (0, 0, "   dh_auto_test|./t|Totals: 0 passed, 0 failed, 1 skipped"),
    (0, 0, "checking whether it works... ok|-- Performing Test X: passed"),
    (0, 0, "   dh_auto_test|\tmake check|make[1]: Nothing to be done for 'check'."),
    (0, 0, "   dh_auto_test|gcc -c ok.c|   dh_auto_install|./install-sh a b"),
    (0, 0, "   dh_auto_test|No tests were found!!!"),
    (0, 0, "100% tests passed, 0 tests failed out of 1|\t  1 - a (Skipped)"),
    (0, 0, "   dh_auto_test|./t.py|Ran 2 tests in 0s|OK (skipped=2)"),
    (0, 0, "data: OK|   dh_auto_test|./mkversion.sh"),
    (0, 0, "# TOTAL: 1|# PASS:  0|# SKIP:  1|All 0 tests passed"),
]


class Counting(unittest.TestCase):
    def test_logs(self):
        for passed, failed, log in LOGS:
            with self.subTest(log):
                tally = count_tests(log.split("|"))
                self.assertEqual((tally.passed, tally.failed), (passed, failed))

    def test_quoted_source(self):
        self.assertFalse(count_tests(["   dh_auto_test", "    2 | int ok;"]))


unittest.main()
