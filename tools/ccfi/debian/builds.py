"""Builds and tests a source package on this system, hardened or stock."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from ccfi.debian import autopkgtests
from ccfi.debian.flags import QUIET_FLAG
from ccfi.debian.reports import CATCHER, add_stray_reports
from ccfi.debian.tallies import Tally, count_tests
from ccfi.debian.verdicts import Attempt, Verdict

# The lines of a build log that begin a step.
STEP = re.compile(r" +((?:fakeroot )?debian/rules [\w-]+|dh_auto_\w+|dh_builddeb)")
HEARTBEAT_SECONDS = 30
UNMET_DEPENDENCIES = 3  # A status of dpkg-buildpackage.


def say(message: str) -> None:
    print(f"== {message}", file=sys.stderr, flush=True)


def appended(name: str, words: str) -> dict[str, str]:
    return {name: f"{os.environ.get(name, '')} {words}".strip()}


def ask_for_stock(options: list[str], environment: dict[str, str]) -> list[str]:
    """A package, or the system, may ask for CCFI by itself.  Return the OPTIONS of
    dpkg-buildpackage or sbuild, whose profiles override those of the ENVIRONMENT."""
    environment |= appended("DEB_BUILD_PROFILES", "noccfi")
    return [
        re.sub(r"^(?:-P|--(?:build-)?profiles=).*", r"\g<0>,noccfi", x) for x in options
    ]


@dataclass
class Plan:
    """What the hardened build and the stock one have in common."""

    options: list[str]  # For dpkg-buildpackage.
    extra_test: str | None
    test_server: list[str] | None  # For autopkgtest.


class Build:
    def __init__(self, directory: Path, plan: Plan) -> None:
        self.directory, self.plan = directory, plan
        self.tree = directory / "source"
        self.log = directory / "build.log"
        self.reports = directory / "reports.log"
        self.environment = dict(os.environ)

    def packages(self) -> list[Path]:
        return sorted([*self.directory.glob("*.deb"), *self.directory.glob("*.udeb")])

    def run(self, title: str, *command: str | Path) -> int:
        """Follow the log, not a pipe, which a test's server would hold open."""
        say(f"Running {title}: see {self.log}")
        start = last_word = time.monotonic()
        with self.log.open("ab") as writer, self.log.open(errors="replace") as reader:
            reader.seek(0, os.SEEK_END)
            with subprocess.Popen(
                command,
                cwd=self.tree,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=writer,
                stderr=subprocess.STDOUT,
            ) as process:
                while process.poll() is None:
                    time.sleep(0.2)
                    steps = [step[1] for step in map(STEP.match, reader) if step]
                    now = time.monotonic()
                    if not steps and now - last_word > HEARTBEAT_SECONDS:
                        steps = [f"still at work; the log has {writer.tell()} bytes"]
                    for step in steps:
                        print(f"   {now - start:4.0f} s  {step}", file=sys.stderr)
                        last_word = now
        return process.returncode

    def tests_since(self, position: int) -> Tally:
        with self.log.open(errors="replace") as lines:
            lines.seek(position)
            # The stock build must give its failures the same names.
            return count_tests(x.replace(str(self.tree), ".") for x in lines)

    def build(self, hooks: list[str]) -> Attempt:
        options = self.plan.options
        if not any(re.match(r"--build=|-[bBAFS]$", word) for word in options):
            options = ["--build=binary", *options]
        status = self.run(
            "the build", "dpkg-buildpackage", "--no-sign", *hooks, *options
        )
        if status == UNMET_DEPENDENCIES:
            failure = "its build dependencies are not met"
            return Attempt(failure, obstacle=Verdict.NOT_BUILT)
        attempt = Attempt(tests=self.tests_since(0))
        attempt.end_step("the build failed" if status else None)
        return attempt

    def run_extra_test(self, attempt: Attempt, command: str) -> None:
        start = self.log.stat().st_size
        script = f'eval "$(dpkg-buildflags --export=sh)"\n{command}'
        failed = self.run("the extra test", "sh", "-c", script) != 0
        attempt.tests += self.tests_since(start) or Tally(int(not failed), int(failed))
        attempt.end_step("the extra test failed" if failed else None)

    def run_autopkgtests(self, attempt: Attempt, server: list[str]) -> None:
        summary = self.directory / "autopkgtest.summary"
        debs = (path for path in self.packages() if path.suffix == ".deb")
        command = ("autopkgtest", "--no-built-binaries", f"--summary-file={summary}")
        self.run("the autopkgtests", *command, *debs, "./", "--", *server)
        autopkgtests.add_summary(attempt, summary)

    def attempt(self, hooks: list[str]) -> Attempt:
        attempt = self.build(hooks)
        if self.plan.extra_test and not attempt.failure:
            self.run_extra_test(attempt, self.plan.extra_test)
        if self.plan.test_server and not attempt.failure:
            self.run_autopkgtests(attempt, self.plan.test_server)
        return attempt

    def stock(self) -> Attempt:
        options = ask_for_stock(self.plan.options, self.environment)
        self.plan = replace(self.plan, options=options)
        return self.attempt([])

    def hardened(self, flag: str, mode: str, excluded: list[str]) -> Attempt:
        for flags in "CFLAGS", "CXXFLAGS", "LDFLAGS":
            self.environment |= appended(f"DEB_{flags}_APPEND", f"{flag} {QUIET_FLAG}")
        ignorelist = self.tree / "debian/ccfi.ignore"
        self.environment["CCFI_IGNORELIST"] = str(ignorelist) * ignorelist.exists()
        finish = shlex.join(["ccfi-finish", *(f"--exclude={x}" for x in excluded)])
        hooks = [
            f"--hook-buildinfo={finish.replace('%', '%%')}",
            "--hook-changes=ccfi-finish --buildinfo",
        ]
        catcher = self.directory / CATCHER
        catcher.touch()
        # The log also catches a failure that debian/rules ignores.  CCFI_OPTIONS
        # cannot hold every path, so it is written elsewhere first.
        with tempfile.NamedTemporaryFile(dir="/tmp", prefix="ccfi-reports.") as log:
            self.environment["CCFI_OPTIONS"] = f"mode={mode}:log={log.name}"
            try:
                return self.attempt(hooks)
            finally:
                shutil.copyfile(log.name, self.reports)
                add_stray_reports(self.reports, catcher, self.log)
                catcher.unlink()
