"""Has GNU parallel run the jobs, here and on other hosts."""
# SPDX-License-Identifier: GPL-3.0-or-later

import select
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ccfi.rebuild.jobs import Job
from ccfi.rebuild.sbuild import GRACE_SECONDS
from ccfi.rebuild.store import Store

HEARTBEAT_SECONDS = 120


def command(slots: str, hosts: list[str], store: Store) -> list[str]:
    """It prints the name of a file with each job's output: the job's number."""
    return [
        # If we are killed, so are the builds.
        *("setpriv", "--pdeathsig=TERM", "parallel", "--plain", "--will-cite"),
        *(f"--termseq=TERM,{1000 * (GRACE_SECONDS + 5)},KILL,25", f"--jobs={slots}"),
        *("--null", "--files", f"--results={store.incoming.name}/{{#}}"),
        # What fails on one host is tried on another.
        f"--retries={max(len(hosts), 1)}",
        *(f"--sshlogin={host}" for host in hosts),
        *("ccfi-rebuild", "--job"),
    ]


def collect(output: Path, jobs: list[Job], store: Store) -> str:
    """Return what has come of the job whose OUTPUT it is."""
    errors = output.with_suffix(".err")
    last_lines = errors.read_text(errors="replace").strip().splitlines()[-3:]
    result = store.take(output)
    errors.unlink()
    output.with_suffix(".seq").unlink()
    if result:
        return f"{result.package}: {result.words}"
    cause = "; ".join(last_lines).removeprefix("ccfi-rebuild: ")
    return f"{jobs[int(output.name) - 1].name}: no result: {cause}"


def run_jobs(jobs: list[Job], slots: str, hosts: list[str], store: Store) -> None:
    start, done = time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as lines:
        lines.writelines(f"{job.to_line()}\0" for job in jobs)
        lines.seek(0)
        with subprocess.Popen(
            command(slots, hosts, store),
            cwd=store.root,
            stdin=lines,
            stdout=subprocess.PIPE,
            bufsize=0,
        ) as parallel:
            names = parallel.stdout
            assert names
            try:
                while True:
                    news = "still at work"
                    if select.select([names], [], [], HEARTBEAT_SECONDS)[0]:
                        if not (name := names.readline().decode().strip()):
                            break
                        news, done = collect(store.root / name, jobs, store), done + 1
                    minutes = (time.monotonic() - start) / 60
                    print(
                        f"[{done}/{len(jobs)}, {minutes:.0f} min] {news}",
                        file=sys.stderr,
                    )
            finally:
                parallel.terminate()
