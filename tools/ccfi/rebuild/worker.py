"""Takes one package from its name to a verdict, on whichever host."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import shutil
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from ccfi.debian.findings import findings_of
from ccfi.debian.reports import add_stray_reports, count_reports
from ccfi.debian.verdicts import Attempt, Result, Verdict
from ccfi.failure import Failure
from ccfi.rebuild.jobs import Job
from ccfi.rebuild.sbuild import Sbuild, Variant
from ccfi.rebuild.store import RESULT

PRODUCTS = (".deb", ".udeb", ".buildinfo", ".changes")


def rebuild(job: Job, work: Path, output: Path) -> Result:
    def sbuild(variant: Variant) -> Sbuild:
        return Sbuild(job, variant, work / variant)

    start, hardened = time.monotonic(), sbuild("enforce")
    attempt = hardened.run(job.version)
    version = hardened.summary.get("Source-Version", job.version)
    result = Result(job.name, version, attempt, ignorelist=job.ignorelist)
    result.seconds = round(time.monotonic() - start)
    result.ccfi = hardened.kept("version").decode() or None
    if own := hardened.kept("ignorelist"):
        result.ignorelist, result.own_ignorelist = os.fsdecode(own), True
    if report := hardened.kept("check.json"):
        result.findings = findings_of(os.fsdecode(report), Path())
    elif attempt.steps:
        result.findings.errors.append("ccfi-check gave no answer; see build.log")
    reports = output / "reports.log"
    reports.write_bytes(hardened.kept("reports.log"))
    add_stray_reports(reports, hardened.log)
    result.reports = count_reports(reports)
    shutil.move(hardened.log, output / "build.log")
    for path in hardened.directory.iterdir():
        if path.suffix in PRODUCTS:
            shutil.move(path, output)

    if attempt.needs_stock():
        stock = sbuild("stock")
        try:
            result.stock = stock.run(version)
        except Failure as failure:
            result.stock = Attempt(str(failure), obstacle=Verdict.NOT_BUILT)
        shutil.move(stock.log, output / "stock.log")
    if result.reports:
        audit = sbuild("audit")
        with suppress(Failure):
            audit.run(version)
        shutil.move(audit.log, output / "audit.log")
        if proposal := audit.kept("proposal"):
            result.propose(os.fsdecode(proposal), output / f"{job.name}.ignore")
    return result


def run_job(job: Job) -> None:
    """Write a tar file to stdout.  The result comes last, and so shows it whole."""
    if not os.path.isfile(job.settings.chroot):
        raise Failure(f"{os.uname().nodename} has no {job.settings.chroot}")
    with tempfile.TemporaryDirectory(prefix="ccfi-rebuild.") as work:
        output = Path(work, "output")
        output.mkdir()
        result = rebuild(job, Path(work), output)
        files = sorted(output.iterdir())
        (output / RESULT).write_text(result.to_json())
        with tarfile.open(fileobj=sys.stdout.buffer, mode="w|") as archive:
            for path in *files, output / RESULT:
                archive.add(path, path.name)
