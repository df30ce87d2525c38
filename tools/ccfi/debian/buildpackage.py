"""Rebuilds a Debian package with CCFI, runs its tests and checks the result."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import itertools
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

from ccfi.commands import output_of
from ccfi.debian import reach, sources
from ccfi.debian.builds import Build, Plan, say
from ccfi.debian.edits import replace_file
from ccfi.debian.findings import UNCHECKABLE, findings_of
from ccfi.debian.options import parse_own
from ccfi.debian.reports import count_reports
from ccfi.debian.repositories import NotFetched
from ccfi.debian.verdicts import Attempt, Result, Verdict
from ccfi.failure import Failure, run_program

HARDENED, NO_BINARIES = "hardened", "it has no binary to check"
VERSION_QUERY = ("dpkg-query", "--show", "--showformat=${Version}", "dh-ccfi")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="ccfi-buildpackage",
        description=__doc__,
        epilog="Arguments after -- go to dpkg-buildpackage.",
    )
    parser.add_argument("source", metavar="NAME|DIR|DSC")
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        help="a new or empty directory to work in (default: NAME-ccfi)",
    )
    parser.add_argument(
        "--audit",
        action="store_true",
        help="let the tests go on after a report, and propose a ccfi.ignore",
    )
    parser.add_argument(
        "--ignorelist",
        metavar="FILE",
        type=Path,
        help="use FILE in place of debian/ccfi.ignore",
    )
    parser.add_argument(
        "--test", metavar="COMMAND", help="a shell command to run in the built source"
    )
    parser.add_argument(
        "--autopkgtest",
        metavar="SERVER",
        type=reach.not_empty,
        help="run its autopkgtests with this server, such as 'unshare' or 'null'",
    )
    parser.add_argument(
        "--require-tests", action="store_true", help="fail if no test ran"
    )
    parser.add_argument(
        "--no-stock",
        action="store_true",
        help="after a failure, make no stock build to compare with",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument(
        "--suffix",
        type=sources.version_suffix,
        help="append this to the version, such as +ccfi",
    )
    parser.add_argument(
        "--install-deps",
        action="store_true",
        help="install the build dependencies, through sudo if need be",
    )
    reach.add_options(parser)
    arguments = parse_own(parser)
    try:
        arguments.autopkgtest = shlex.split(arguments.autopkgtest or "")
    except ValueError as error:
        parser.error(f"--autopkgtest: {error}")
    return arguments


def make_output_directory(chosen: Path | None, name: str) -> Path:
    """Never one that holds anything, so that no earlier result is lost."""
    if chosen is None:
        names = (f"{name}-ccfi" + (f".{n}" if n else "") for n in itertools.count())
        chosen = next(Path(name) for name in names if not os.path.lexists(name))
    chosen.mkdir(parents=True, exist_ok=True)
    if any(chosen.iterdir()):
        raise Failure(f"{chosen} is not empty; remove it, or choose another")
    return chosen.resolve()


def install_dependencies(tree: Path) -> None:
    say("Installing the build dependencies")
    sudo = ["sudo"] if os.geteuid() != 0 else []
    command = ["apt-get", "build-dep", "-qy", "--no-install-recommends", "./"]
    if subprocess.run([*sudo, *command], cwd=tree, check=False).returncode:
        raise Failure("cannot install the build dependencies")


def get_source(source: str, build: Build, suffix: str | None) -> None:
    sources.unpack(source, build.tree)
    if suffix:
        sources.add_suffix(build.tree, suffix)


def try_stock(hardened: Build, arguments: argparse.Namespace) -> Attempt:
    build = Build(hardened.directory / "stock", hardened.plan)
    say("Trying the stock build, to compare with")
    build.directory.mkdir()
    source = arguments.source
    if sources.must_fetch_p(source):
        source = str(next(hardened.directory.glob("*.dsc")))
    get_source(source, build, arguments.suffix)
    return build.stock()


def check_packages(
    build: Build, arguments: argparse.Namespace, result: Result
) -> tuple[list[str], str]:
    """Fill in the findings of RESULT.  Return lines for the summary, and its head."""
    debs, output = build.packages(), build.directory
    if not debs:
        result.findings.problems.append("no binary package was built")
        return ["Packages:  none"], result.findings.problems[0]
    lines = [f"Packages:  {len(debs)} in {output}"]
    say("Checking the packages")
    report = reach.check(debs, arguments, statuses=(0, 1, 2))
    (output / "check.json").write_text(report, encoding="utf-8")
    found = result.findings = findings_of(report, output)
    if found.errors:
        lines += (f"Unchecked: {error}" for error in found.errors)
        return lines, "not all of it could be checked"
    if not found.binaries:
        return lines, UNCHECKABLE if found.problems else NO_BINARIES
    lines.append(
        f"Hardened:  {found.binaries - len(found.problems)} of {found.binaries}"
        f" binaries, {found.covered} of {found.functions} functions"
    )
    if found.assembly:
        lines.append(
            f"Assembly:  {found.assembly} of the others; check.json names them"
        )
    if not found.problems:
        return lines, HARDENED
    lines += (f"           {problem}" for problem in found.problems)
    return [*lines, f"Hint:      {reach.ADVICE}"], "not all of it is hardened"


def explain_reports(build: Build, audit: bool, result: Result) -> list[str]:
    if not result.reports:
        return ["Reports:   none" + (", so no ignorelist is needed" if audit else "")]
    line = f"Reports:   {result.reports} in {build.reports}"
    if not audit:
        return [f"{line}; --audit proposes an ignorelist"]
    proposal = build.directory / "ccfi.ignore"
    added = output_of("ccfi-check", "--explain", build.reports, cwd=build.tree)
    result.propose(added, proposal)
    return [line, f"Proposal:  {proposal}; review it, and copy it to debian/"]


def judge(name: str, build: Build, flag: str, arguments: argparse.Namespace) -> int:
    ignorelist = build.tree / "debian/ccfi.ignore"
    listed = os.fsdecode(ignorelist.read_bytes()) if ignorelist.exists() else None
    mode = "audit" if arguments.audit else "enforce"
    start = time.monotonic()
    attempt = build.hardened(flag, mode, arguments.exclude)
    version = sources.changelog_field(build.tree, "Version")
    reports = count_reports(build.reports)
    result = Result(name, version, attempt, reports=reports, ignorelist=listed)
    result.own_ignorelist = listed is not None and not arguments.ignorelist
    result.seconds = round(time.monotonic() - start)
    result.ccfi = output_of(*VERSION_QUERY, statuses=(0, 1)) or None
    if attempt.failure:
        last_lines = build.log.read_text(errors="replace").splitlines()[-12:]
        print(*last_lines, sep="\n", file=sys.stderr)
    lines, head = check_packages(build, arguments, result)
    lines += explain_reports(build, arguments.audit, result)
    if attempt.needs_stock() and not reports and not arguments.no_stock:
        result.stock = try_stock(build, arguments)

    if attempt.obstacle:
        lines.append("Hint:      --install-deps installs the build dependencies")
        head = "the build failed"
    elif attempt.failure:
        head = attempt.failure
    elif reports and not arguments.audit:
        head = "CCFI stopped a program during the build"
    elif result.verdict == Verdict.FAILS_HARDENED:
        head = "a test failed"
    elif arguments.require_tests and head in (HARDENED, NO_BINARIES):
        head = head if attempt.tests.passed else "no test passed"
    if "nocheck" in os.environ.get("DEB_BUILD_OPTIONS", "").split():
        lines.append("Tests:     not run, since DEB_BUILD_OPTIONS has nocheck")

    (build.directory / "result.json").write_text(result.to_json())
    if arguments.json:
        print(result.to_json(), end="")
    else:
        print(f"{name} {version}: {head}", f"Verdict:   {result.words}", sep="\n")
        print(*lines, f"Log:       {build.log}", sep="\n")
    return 0 if head in (HARDENED, NO_BINARIES) else 1


def main() -> int:
    arguments = parse_arguments()
    flag = output_of("ccfi-buildflags").strip()
    if not flag:
        reason = output_of("ccfi-buildflags", "--why").strip()
        raise Failure(f"nothing would be hardened, since {reason}")
    if arguments.autopkgtest and not shutil.which("autopkgtest"):
        raise Failure("--autopkgtest needs the package autopkgtest")
    ignorelist = arguments.ignorelist.read_bytes() if arguments.ignorelist else None
    name = sources.name_of(arguments.source)
    was_there = arguments.output and arguments.output.exists()
    output = make_output_directory(arguments.output, name)
    plan = Plan(arguments.passed_on, arguments.test, arguments.autopkgtest)
    build = Build(output, plan)

    say(f"Getting {name} into {build.tree}")
    try:
        get_source(arguments.source, build, arguments.suffix)
    except Failure as failure:
        if not was_there and not any(output.iterdir()):
            output.rmdir()
        if isinstance(failure, NotFetched):
            attempt = Attempt(failure.cause, obstacle=Verdict.NOT_FETCHED)
            result = Result(name, None, attempt)
            print(result.to_json() if arguments.json else f"{name}: {result.words}")
        raise
    if ignorelist is not None:
        replace_file(build.tree / "debian/ccfi.ignore", ignorelist)
    if arguments.install_deps:
        install_dependencies(build.tree)
    return judge(name, build, flag, arguments)


if __name__ == "__main__":
    run_program("ccfi-buildpackage", main)
