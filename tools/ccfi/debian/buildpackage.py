"""Rebuilds a Debian package with CCFI, runs its tests and checks the result."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import itertools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ccfi.commands import output_of
from ccfi.debian import reach, sources
from ccfi.debian.edits import replace_file
from ccfi.failure import Failure, run_program

# The lines of a build log that begin a step.
STEP = re.compile(r" +((?:fakeroot )?debian/rules [\w-]+|dh_auto_\w+|dh_builddeb)")
HEARTBEAT_SECONDS = 30
HARDENED, NO_BINARIES = "hardened", "it has no binary to check"
REPORT = re.compile(rb"ccfi: (?:corrupt|function pointer to no) [a-z ,]+ 0x[0-9a-f]+.*")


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
    parser.add_argument("--suffix", help="append this to the version, such as +ccfi")
    parser.add_argument(
        "--install-deps",
        action="store_true",
        help="install the build dependencies, through sudo if need be",
    )
    reach.add_options(parser)
    own = list(itertools.takewhile(lambda word: word != "--", sys.argv[1:]))
    arguments = parser.parse_args(own)
    arguments.passed_on = sys.argv[len(own) + 2 :]
    if arguments.suffix and not re.fullmatch(r"[A-Za-z0-9.+~]+", arguments.suffix):
        parser.error("a version's suffix may hold only letters, digits and . + ~")
    return arguments


def say(message: str) -> None:
    print(f"== {message}", file=sys.stderr, flush=True)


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


def build_environment(flag: str, tree: Path, options: str) -> dict[str, str]:
    environment = dict(os.environ, CCFI_OPTIONS=options)
    for flags in "CFLAGS", "CXXFLAGS", "LDFLAGS":
        name = f"DEB_{flags}_APPEND"
        environment[name] = f"{environment.get(name, '')} {flag}".strip()
    ignorelist = tree / "debian/ccfi.ignore"
    environment["CCFI_IGNORELIST"] = str(ignorelist) if ignorelist.exists() else ""
    return environment


def run_logged(
    command: list[str], tree: Path, environment: dict[str, str], log: Path
) -> bool:
    """Follow the log, not a pipe, which a server left by a test would hold open."""
    start = last_word = time.monotonic()
    with log.open("ab") as writer, log.open(errors="replace") as reader:
        reader.seek(0, os.SEEK_END)
        with subprocess.Popen(
            command,
            cwd=tree,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=writer,
            stderr=subprocess.STDOUT,
        ) as process:
            while process.poll() is None:
                time.sleep(0.2)
                steps = [step[1] for step in map(STEP.match, reader) if step]
                now = time.monotonic()
                if not steps and now - last_word > HEARTBEAT_SECONDS:
                    steps = [f"still at work; the log has {log.stat().st_size} bytes"]
                for step in steps:
                    print(f"   {now - start:4.0f} s  {step}", file=sys.stderr)
                    last_word = now
    return process.returncode == 0


def add_stray_reports(log: Path, reports: Path) -> None:
    """A test that clears its environment, or changes its user, has only stderr."""
    known = set(REPORT.findall(reports.read_bytes()))
    with log.open("rb") as lines, reports.open("ab") as writer:
        for report in filter(None, map(REPORT.search, lines)):
            if (text := report[0].rstrip()) not in known:
                writer.write(text + b"\n")


def build_and_test(
    arguments: argparse.Namespace, flag: str, tree: Path, log: Path, reports: Path
) -> str | None:
    """Return the step that failed, if any."""
    build = ["dpkg-buildpackage", "--no-sign", "--build=binary"]
    if any(re.match(r"--build=|-[bBAFS]$", word) for word in arguments.passed_on):
        build.pop()
    hook = ["ccfi-finish", *(f"--exclude={text}" for text in arguments.exclude)]
    build += [f"--hook-buildinfo={shlex.join(hook).replace('%', '%%')}"]
    build += arguments.passed_on
    steps = [("the build", build)]
    if arguments.test:
        script = f'eval "$(dpkg-buildflags --export=sh)"\n{arguments.test}'
        steps.append(("the extra test", ["sh", "-c", script]))

    # The log also catches a failure that debian/rules ignores.  CCFI_OPTIONS
    # cannot hold every path, so it is written elsewhere first.
    with tempfile.NamedTemporaryFile(dir="/tmp", prefix="ccfi-reports.") as collected:
        mode = "audit" if arguments.audit else "enforce"
        environment = build_environment(flag, tree, f"mode={mode}:log={collected.name}")
        try:
            for title, command in steps:
                say(f"Running {title}: see {log}")
                if not run_logged(command, tree, environment, log):
                    return title
        finally:
            shutil.copyfile(collected.name, reports)
            add_stray_reports(log, reports)
    return None


def check_packages(
    output: Path, arguments: argparse.Namespace
) -> tuple[list[str], str]:
    """Return lines for the summary, and the verdict."""
    debs = sorted([*output.glob("*.deb"), *output.glob("*.udeb")])
    if not debs:
        return ["Packages:  none"], "no binary package was built"
    lines = [f"Packages:  {len(debs)} in {output}"]
    say("Checking the packages")
    try:
        report = reach.check(debs, arguments)
    except Failure as failure:
        errors = (x.removeprefix("ccfi-check: ") for x in str(failure).splitlines())
        lines += (f"Unchecked: {x.removeprefix(f'{output}/')}" for x in errors)
        return lines, "not all of it could be checked"
    (output / "check.json").write_text(report, encoding="utf-8")
    found = json.loads(report)["files"]
    files = [file for file in found if file["kind"] != "skipped"]
    if not files:
        return lines, "none of its binaries can be checked" if found else NO_BINARIES
    faulty = [file for file in files if file["problems"]]
    counts = [file["functions"] for file in files if file["functions"]]
    covered = sum(count["covered"] for count in counts)
    total = sum(count["total"] for count in counts)
    lines.append(
        f"Hardened:  {len(files) - len(faulty)} of {len(files)} binaries,"
        f" {covered} of {total} functions"
    )
    for file in faulty:
        path = file["path"].removeprefix(f"{output}/")
        lines.append(f"           {path}: {'; '.join(file['problems'])}")
    if faulty:
        lines.append(f"Hint:      {reach.ADVICE}")
    return lines, "not all of it is hardened" if faulty else HARDENED


def explain_reports(reports: Path, tree: Path, audit: bool) -> list[str]:
    count = len(reports.read_bytes().splitlines())
    if not count:
        return ["Reports:   none" + (", so no ignorelist is needed" if audit else "")]
    if not audit:
        return [f"Reports:   {count} in {reports}; --audit proposes an ignorelist"]
    old = tree / "debian/ccfi.ignore"
    proposal = reports.with_name("ccfi.ignore")
    kept = old.read_bytes() + b"\n" if old.exists() else b""
    added = output_of("ccfi-check", "--explain", reports, cwd=tree)
    proposal.write_bytes(kept + os.fsencode(added))
    return [
        f"Reports:   {count} in {reports}",
        f"Proposal:  {proposal}; review it, and copy it to debian/",
    ]


def main() -> int:
    arguments = parse_arguments()
    flag = output_of("ccfi-buildflags").strip()
    if not flag:
        reason = output_of("ccfi-buildflags", "--why").strip()
        raise Failure(f"nothing would be hardened, since {reason}")
    ignorelist = arguments.ignorelist.read_bytes() if arguments.ignorelist else None
    name = sources.name_of(arguments.source)
    was_there = arguments.output and arguments.output.exists()
    output = make_output_directory(arguments.output, name)
    tree, log, reports = (output / n for n in ("source", "build.log", "reports.log"))

    say(f"Getting {name} into {tree}")
    try:
        sources.unpack(arguments.source, tree)
    except Failure:
        if not was_there and not any(output.iterdir()):
            output.rmdir()
        raise
    if ignorelist is not None:
        replace_file(tree / "debian/ccfi.ignore", ignorelist)
    if arguments.suffix:
        sources.add_suffix(tree, arguments.suffix)
    if arguments.install_deps:
        install_dependencies(tree)

    failed = build_and_test(arguments, flag, tree, log, reports)
    lines, verdict = check_packages(output, arguments)
    lines += explain_reports(reports, tree, arguments.audit)
    if failed:
        last_lines = log.read_text(errors="replace").splitlines()[-12:]
        print(*last_lines, sep="\n", file=sys.stderr)
        if any("build dependencies" in line for line in last_lines):
            lines.append("Hint:      --install-deps installs the build dependencies")
        verdict = f"{failed} failed"
    elif reports.stat().st_size and not arguments.audit:
        verdict = "CCFI stopped a program during the build"
    if "nocheck" in os.environ.get("DEB_BUILD_OPTIONS", "").split():
        lines.append("Tests:     not run, since DEB_BUILD_OPTIONS has nocheck")

    print(f"{name} {sources.changelog_field(tree, 'Version')}: {verdict}")
    print(*lines, f"Log:       {log}", sep="\n")
    return 0 if verdict in (HARDENED, NO_BINARIES) else 1


if __name__ == "__main__":
    run_program("ccfi-buildpackage", main)
