"""Rebuilds a list of source packages with CCFI, into an apt repository and a report."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import os
import re
import shutil
import signal
import sys
from pathlib import Path

from ccfi.debian import sources
from ccfi.debian.options import parse_own
from ccfi.debian.verdicts import WORDS, Result, Verdict
from ccfi.failure import Failure, run_program
from ccfi.rebuild import jobs, report, repository, spread, store, worker


def minutes(text: str) -> float:
    if not 0 < (value := float(text)) < float("inf"):
        raise ValueError
    return value


def slots(text: str) -> str:
    if not re.fullmatch(r"[1-9]\d*%?", text):
        raise argparse.ArgumentTypeError(
            "takes a number, or a share of the cores as in 50%"
        )
    return text


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="ccfi-rebuild",
        description=__doc__,
        epilog="Arguments after -- go to sbuild.",
    )
    add = parser.add_argument
    add("list", metavar="LIST", type=Path, help="has NAME or NAME=VERSION on each line")
    add(
        "-c",
        "--chroot",
        metavar="TAR",
        type=Path,
        required=True,
        help="with ccfi-buildenv",
    )
    add(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        default="ccfi-rebuild",
        help="or resume there",
    )
    add(
        "-j",
        "--jobs",
        metavar="N",
        type=slots,
        default="25%",
        help="builds at a time on each host",
    )
    add(
        "-S",
        "--host",
        action="append",
        default=[],
        help="build there by ssh; : is this one",
    )
    add(
        "--timeout", metavar="MINUTES", type=minutes, default=240, help="for each build"
    )
    add(
        "--ignorelists", metavar="DIR", type=Path, help="has files named PACKAGE.ignore"
    )
    add("--autopkgtest", action="store_true", help="run the autopkgtests too")
    add(
        "--suffix",
        type=sources.version_suffix,
        default="+ccfi",
        help="for the versions",
    )
    add("--retry", action="store_true", help="build again all that has not succeeded")
    add("--require-tests", action="store_true", help="to run no test is no success")
    return parse_own(parser)


def jobs_of(arguments: argparse.Namespace) -> list[jobs.Job]:
    replaced = arguments.output.resolve() / "packages"
    if arguments.ignorelists and arguments.ignorelists.resolve().is_relative_to(
        replaced
    ):
        raise Failure(
            f"a build replaces all in {arguments.ignorelists}; copy your lists"
        )
    lists = (
        jobs.read_ignorelists(arguments.ignorelists) if arguments.ignorelists else {}
    )
    settings = jobs.Settings(
        str(arguments.chroot.absolute()),
        arguments.timeout,
        arguments.suffix,
        arguments.autopkgtest,
        os.environ.get("DEB_BUILD_OPTIONS", ""),
        arguments.passed_on,
    )
    packages = jobs.read_packages(arguments.list)
    return [jobs.Job(x, packages[x], lists.get(x), settings) for x in packages]


def answers_p(result: Result | None, job: jobs.Job) -> bool:
    if not result or job.version not in (None, result.version):
        return False
    return job.ignorelist == (None if result.own_ignorelist else result.ignorelist)


def main() -> int:
    # Ending must unwind, to stop the builds and to delete their files.
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.default_int_handler)
    if len(sys.argv) == 3 and sys.argv[1] == "--job":
        worker.run_job(jobs.job_from(sys.argv[2]))
        return 0

    arguments = parse_arguments()
    wanted = jobs_of(arguments)
    for program, package in ("parallel", "parallel"), ("apt-ftparchive", "apt-utils"):
        if not shutil.which(program):
            raise Failure(f"{program} is missing; install {package}")
    if not arguments.host and not arguments.chroot.is_file():
        raise Failure(
            f"{arguments.chroot} is no file; see ccfi-rebuild(1) for the chroot"
        )
    good = [Verdict.PASSED] + [Verdict.NO_TESTS] * (not arguments.require_tests)

    options = f"--suffix={arguments.suffix}" + " --autopkgtest" * arguments.autopkgtest
    with store.opened(arguments.output, options) as output:
        results = output.results
        to_do = [
            job
            for job in wanted
            if not answers_p(results.get(job.name), job)
            or (arguments.retry and results[job.name].verdict not in good)
        ]
        print(f"== {len(to_do)} of {len(wanted)} are to be built", file=sys.stderr)
        try:
            if to_do:
                spread.run_jobs(to_do, arguments.jobs, arguments.host, output)
        finally:
            missing = [x.name for x in wanted if not answers_p(results.get(x.name), x)]
            report.write_report(output, missing)
            repository.publish(output)

    listed = [results[job.name] for job in wanted if job.name not in missing]
    for verdict, count in report.totals(listed).items():
        print(f"{count:5}  {WORDS[verdict]}")
    print(
        f"Report:     {output.root}/report.html\nRepository: {output.root}/repository"
    )
    if missing:
        raise Failure(f"no result for {', '.join(missing)}; run this again to resume")
    return 0 if all(result.verdict in good for result in listed) else 1


if __name__ == "__main__":
    run_program("ccfi-rebuild", main)
