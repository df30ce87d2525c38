"""What has come of rebuilding a package, in words and in JSON."""
# SPDX-License-Identifier: GPL-3.0-or-later

import json
import os
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from ccfi.debian.findings import Findings
from ccfi.debian.tallies import Tally

FORMAT = 1


class Verdict(StrEnum):
    """The worst comes first."""

    REPORT = "report"
    FAILS_HARDENED = "fails-hardened"
    FAILED = "failed"
    NOT_HARDENED = "not-hardened"
    FAILS_IN_STOCK = "fails-in-stock"
    NOT_BUILT = "not-built"
    NOT_FETCHED = "not-fetched"
    NO_TESTS = "no-tests"
    PASSED = "passed"


WORDS = {
    Verdict.REPORT: "drew a report",
    Verdict.FAILS_HARDENED: "fails only hardened",
    Verdict.FAILED: "failed, and stock was not tried",
    Verdict.NOT_HARDENED: "built, but not all of it is hardened",
    Verdict.FAILS_IN_STOCK: "fails in stock too",
    Verdict.NOT_BUILT: "cannot be built here",
    Verdict.NOT_FETCHED: "could not be fetched",
    Verdict.NO_TESTS: "built, but ran no test",
    Verdict.PASSED: "passed",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@dataclass
class Attempt:
    """One build with its tests, hardened or stock."""

    failure: str | None = None
    tests: Tally = field(default_factory=Tally)
    steps: int = 0  # Those that succeeded: the build, and then each further test.
    # This keeps the build from starting, with CCFI or without.
    obstacle: Verdict | None = None

    def end_step(self, failure: str | None) -> None:
        self.failure = failure
        self.steps += not failure

    def needs_stock(self) -> bool:
        """debian/rules may ignore the tests that fail."""
        return not self.obstacle and bool(self.failure or self.tests.failed)

    def worse_than(self, other: "Attempt") -> bool:
        ours, theirs = self.tests, other.tests
        if self.failure and self.steps != other.steps:
            return self.steps < other.steps
        return (
            ours.failed > theirs.failed
            or not set(ours.failures) <= set(theirs.failures)
            or self.failure not in (None, other.failure)
            or (bool(self.failure) and ours.passed < theirs.passed)
        )


@dataclass
class Result:
    package: str
    version: str | None
    hardened: Attempt
    stock: Attempt | None = None
    reports: int = 0
    findings: Findings = field(default_factory=Findings)
    ignorelist: str | None = None
    own_ignorelist: bool = False  # It came with the package.
    proposal: str | None = None
    ccfi: str | None = None
    seconds: int = 0

    @property
    def verdict(self) -> Verdict:
        hardened, stock = self.hardened, self.stock
        if hardened.obstacle:
            return hardened.obstacle
        if self.reports:
            return Verdict.REPORT
        if hardened.needs_stock() and (not stock or stock.obstacle):
            return Verdict.FAILED
        if stock and hardened.worse_than(stock):
            return Verdict.FAILS_HARDENED
        if hardened.failure:
            return Verdict.FAILS_IN_STOCK
        if self.findings.problems or self.findings.errors:
            return Verdict.NOT_HARDENED
        if hardened.tests.passed:
            return Verdict.PASSED
        return Verdict.FAILS_IN_STOCK if hardened.tests else Verdict.NO_TESTS

    @property
    def words(self) -> str:
        verdict, tests = self.verdict, self.hardened.tests
        if verdict == Verdict.PASSED:
            rest = f"; {tests.failed:,} more failed, as in stock" * bool(tests.failed)
            return f"passed with {counted(tests.passed, 'test')}{rest}"
        cause = self.hardened.failure
        if not cause and tests.failed and verdict != Verdict.NOT_HARDENED:
            cause = f"{counted(tests.failed, 'test')} failed"
        return f"{WORDS[verdict]}: {cause}" if cause else WORDS[verdict]

    def propose(self, added: str, path: Path) -> None:
        """Write the list in use to PATH, with the lines ADDED."""
        self.proposal = (f"{self.ignorelist}\n" if self.ignorelist else "") + added
        path.write_bytes(os.fsencode(self.proposal))

    def fields(self) -> dict[str, Any]:
        head = {"format": FORMAT, "verdict": self.verdict, "words": self.words}
        return head | asdict(self)

    def to_json(self) -> str:
        return json.dumps(self.fields(), indent=1) + "\n"


def attempt_from(fields: dict[str, Any]) -> Attempt:
    obstacle = fields["obstacle"] and Verdict(fields["obstacle"])
    return Attempt(**fields | {"tests": Tally(**fields["tests"]), "obstacle": obstacle})


def result_from(text: bytes) -> Result:
    """Raise ValueError unless Result.to_json wrote TEXT."""
    try:
        fields = json.loads(text)
        if fields.pop("format") != FORMAT:
            raise ValueError("a later release wrote it")
        del fields["verdict"], fields["words"]
        fields["hardened"] = attempt_from(fields["hardened"])
        fields["stock"] = fields["stock"] and attempt_from(fields["stock"])
        fields["findings"] = Findings(**fields["findings"])
        return Result(**fields)
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("it holds no result") from error
