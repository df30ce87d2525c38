"""One run of sbuild, and what its log and its chroot tell."""
# SPDX-License-Identifier: GPL-3.0-or-later

import base64
import itertools
import os
import re
import shlex
import signal
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ccfi.debian import autopkgtests, reach
from ccfi.debian.builds import ask_for_stock
from ccfi.debian.tallies import count_tests
from ccfi.debian.verdicts import Attempt, Verdict
from ccfi.failure import Failure
from ccfi.rebuild.jobs import Job

Variant = Literal["enforce", "audit", "stock"]

MOST_CORES = 4  # For one build.
GRACE_SECONDS = 60
KEPT = "/var/tmp/ccfi"  # In the chroot.  It is copied out at the end.

# sbuild adds deb-src lines only where there is one repository.
ADD_SOURCES = r"""
for file in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
  [ ! -f "$file" ] || grep -q '^[^#]*deb-src' "$file" ||
    sed -i '/^deb[[:space:]]/ { p; s/deb/deb-src/; }; s/^Types: deb$/& deb-src/' "$file"
done"""
# The file serves the tests that clear their environment too.
COLLECT_REPORTS = f"""
mkdir -p {KEPT} && install -m 666 /dev/null {KEPT}/reports.log &&
printf '[*]\\nmode={{}}:syslog=0:log={KEPT}/reports.log\\n' >>/etc/ccfi.conf"""
NOTE_VERSION = f"dpkg-query -W -f '${{Version}}' ccfi-buildenv >{KEPT}/version"
IGNORELIST = "%SBUILD_PKGBUILD_DIR/debian/ccfi.ignore"
NOTE_IGNORELIST = f"[ ! -f {IGNORELIST} ] || cat {IGNORELIST} >{KEPT}/ignorelist"
REMOVE_CCFI = "dpkg --purge ccfi-buildenv"
CHECK = f"""
cd %SBUILD_BUILD_DIR && set -- $(find . -maxdepth 1 -name '*.deb' -o -name '*.udeb')
[ $# = 0 ] || {shlex.join(reach.command(reach.MIN_COVERAGE, []))} "$@" >{KEPT}/check.json
true"""
EXPLAIN = f"""
cd %SBUILD_PKGBUILD_DIR && ccfi-check --explain {KEPT}/reports.log >{KEPT}/proposal
true"""

# By the stage at which sbuild has given up.
OBSTACLES = {
    "fetch-src": (Verdict.NOT_FETCHED, "apt cannot get its source"),
    "unpack": (Verdict.NOT_BUILT, "its source cannot be unpacked"),
    "install-deps": (Verdict.NOT_BUILT, "its build dependencies cannot be installed"),
    **dict.fromkeys(
        ("arch-check", "check-architecture"),
        (Verdict.NOT_BUILT, "it has no package that is only for amd64"),
    ),
}
SUMMARY_FIELD = re.compile(r"(Fail-Stage|Source-Version|Status): (\S+)")


def as_text(word: str | Path) -> str:
    """Quote WORD for one of sbuild's commands."""
    return shlex.quote(str(word)).replace("%", "%%")


def ends_p(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def stop(sbuild: subprocess.Popen[bytes]) -> None:
    """It needs its helpers to delete the chroot.  A signal that comes just before
    a build starts does not stop that build, so there are many."""
    for _ in range(GRACE_SECONDS):
        sbuild.terminate()
        if ends_p(sbuild, 1):
            break
    with suppress(ProcessLookupError):
        os.killpg(sbuild.pid, signal.SIGKILL)
    sbuild.wait()


class Sbuild:
    def __init__(self, job: Job, variant: Variant, directory: Path) -> None:
        self.job, self.variant, self.directory = job, variant, directory
        self.log = directory / "log"
        self.archive = directory / "kept.tar"
        self.test_summary = directory / "autopkgtest.summary"
        self.summary: dict[str, str] = {}

    def chroot_commands(self) -> Iterator[tuple[str, str]]:
        yield "chroot-setup", ADD_SOURCES
        if self.variant == "stock":
            yield "chroot-setup", REMOVE_CCFI
            return
        yield "chroot-setup", COLLECT_REPORTS.format(self.variant)
        yield "chroot-setup", NOTE_VERSION
        if self.job.ignorelist is None:
            yield "starting-build", NOTE_IGNORELIST
        else:
            text = base64.b64encode(os.fsencode(self.job.ignorelist)).decode()
            write = f"rm -f {IGNORELIST}; echo {text} | base64 -d >{IGNORELIST}"
            yield "starting-build", write
        yield "finished-build", EXPLAIN if self.variant == "audit" else CHECK
        copy = f"%SBUILD_CHROOT_EXEC tar -C {KEPT} -c . >{as_text(self.archive)}"
        yield from (("post-build", copy), ("post-build-failed", copy))

    def autopkgtest_options(self) -> list[str]:
        if not self.job.settings.autopkgtest:
            return ["--no-run-autopkgtest"]
        words = [f"--summary-file={self.test_summary}"]
        words += [f"--setup-commands={REMOVE_CCFI}", "--", "unshare"]
        words += [f"--tarball={self.job.settings.chroot}"]
        return [
            "--run-autopkgtest",
            *(f"--autopkgtest-opt={word.replace('%', '%%')}" for word in words),
        ]

    def command(self, version: str | None) -> list[str]:
        settings = self.job.settings
        return [
            *("sbuild", "--chroot-mode=unshare", f"--chroot={settings.chroot}"),
            *("--dist=rebuild", "--nolog", f"--build-dir={self.directory}"),
            *("--no-arch-all", "--no-source", f"--append-to-version={settings.suffix}"),
            "--maintainer=ccfi-rebuild <root@localhost>",
            # A new GCC would have the plugin removed.
            *("--no-apt-upgrade", "--no-apt-distupgrade"),
            *("--no-run-lintian", "--no-run-piuparts", "--bd-uninstallable-explainer="),
            *(f"--{stage}-commands={text}" for stage, text in self.chroot_commands()),
            *self.autopkgtest_options(),
            *settings.sbuild_options,
            f"{self.job.name}_{version}" if version else self.job.name,
        ]

    def ends_in_time_p(self, command: list[str]) -> bool:
        cores = min(len(os.sched_getaffinity(0)), MOST_CORES)
        options = f"parallel={cores} {self.job.settings.build_options}".strip()
        environment = dict(os.environ, DEB_BUILD_OPTIONS=options, LC_ALL="C.UTF-8")
        if self.variant == "stock":
            command = ask_for_stock(command, environment)
        if self.job.settings.autopkgtest:
            # No option takes sbuild's own choice of a testbed away.
            configuration = self.directory / "config.pl"
            configuration.write_text("$autopkgtest_opts = []; 1;")
            environment["SBUILD_CONFIG"] = str(configuration)
        with self.log.open("wb") as log:
            process = subprocess.Popen(
                command,
                cwd=self.directory,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            return ends_p(process, 60 * self.job.settings.minutes)
        finally:
            stop(process)

    def lines(self) -> Iterator[str]:
        with self.log.open(errors="replace") as lines:
            yield from lines

    def lines_of_build(self) -> Iterator[str]:
        start, end = "Command: dpkg-buildpackage ", "Build finished at "
        rest = itertools.dropwhile(lambda x: not x.startswith(start), self.lines())
        return itertools.takewhile(lambda x: not x.startswith(end), rest)

    def kept(self, name: str) -> bytes:
        """Return a file of KEPT, or nothing."""
        if not self.archive.exists() or not self.archive.stat().st_size:
            return b""
        with tarfile.open(self.archive) as archive:
            there = f"./{name}" in archive.getnames()
            file = archive.extractfile(f"./{name}") if there else None
            return file.read() if file else b""

    def complaint(self) -> str:
        errors = [line.strip() for line in self.lines() if line.startswith("E: ")]
        if any("dpkg-query" in error for error in errors):
            return f"{self.job.settings.chroot} lacks ccfi-buildenv"
        return (
            "sbuild failed: "
            + "; ".join(errors[:3] or map(str.strip, self.lines()))[:500]
        )

    def run(self, version: str | None) -> Attempt:
        """Raise Failure where the fault is not the package's."""
        self.directory.mkdir()
        in_time = self.ends_in_time_p(self.command(version))
        for line in self.lines():
            if line.startswith("| Summary"):
                self.summary = {}
            elif field := SUMMARY_FIELD.match(line):
                self.summary[field[1]] = field[2]
        stage = self.summary.get("Fail-Stage")
        attempt = Attempt(tests=count_tests(self.lines_of_build()))
        if not in_time:
            attempt.failure = f"it took more than {self.job.settings.minutes:g} minutes"
        elif stage in OBSTACLES:
            attempt.obstacle, attempt.failure = OBSTACLES[stage]
        elif stage == "build":
            lines = [
                line.strip() for line in itertools.islice(self.lines_of_build(), 1, 9)
            ]
            if not any(line.startswith("dpkg-buildpackage: ") for line in lines):
                raise Failure(f"sbuild cannot start a build: {' '.join(lines[:2])}")
            attempt.failure = "the build failed"
            # Some tests print this on purpose, so it is only a hint.
            if any("No space left on device" in x for x in self.lines_of_build()):
                attempt.failure += ", perhaps for lack of disk space"
        elif self.summary.get("Status") != "successful":
            raise Failure(self.complaint())
        else:
            attempt.end_step(None)
            if self.job.settings.autopkgtest:
                autopkgtests.add_summary(attempt, self.test_summary)
        return attempt
