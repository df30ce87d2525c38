"""Builds and measures whole programs.  docs/performance.md has the method."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import json
import math
import os
import sys
from dataclasses import asdict
from pathlib import Path

from build import build, version_of
from ccfi.commands import output_of
from ccfi.failure import Failure, clean_up_on_signals, run_program
from commits import Toolchain, built_commit, in_checkout, working_tree
from measure import Result, measure
from tables import all_tables
from variants import Variant, all_variants, counting_variants
from workload import Workload, all_workloads, prepare

USUAL_VARIANTS = "clang-cfi,sysv,pinned"
QUICK_VARIANTS = "clang-cfi,sysv"
QUICK_WORKLOADS = ["lua", "gnugo", "xalan", "systemc", "leveldb", "tinyxml2"]


def say(text: str) -> None:
    print(f"== {text}", file=sys.stderr, flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks", description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, required=True, help="CCFI's build directory")
    add("--gcc", required=True, help="the stock compiler that CCFI is built for")
    add("--gxx", required=True)
    add("--work", type=Path, help="default: benchmark-work in the build directory")
    add("--commit", help="build and measure this, in place of the build directory")
    add("--against", metavar="COMMIT", help="compare with this commit, under abi=sysv")
    add("--variants", help=f"a list with commas; default: {USUAL_VARIANTS}")
    add("--seconds", type=float, help="for each workload; default: 60")
    add("--quick", action="store_true", help="six workloads for 25 s each; not pinned")
    add("--jobs", type=int, default=os.cpu_count())
    add("--build-only", action="store_true")
    add("names", nargs="*", help="workloads, or the groups calls, c, c++ and servers")
    if parser.parse_args().quick:
        parser.set_defaults(seconds=25, variants=QUICK_VARIANTS, names=QUICK_WORKLOADS)
    else:
        # Only the build directory has a sysroot.
        usual = QUICK_VARIANTS if parser.parse_args().commit else USUAL_VARIANTS
        parser.set_defaults(seconds=60, variants=usual)
    arguments = parser.parse_args()
    if not 0 < arguments.seconds < math.inf or arguments.jobs < 1:
        parser.error("--seconds and --jobs must be above 0")
    return arguments


def require_known(kind: str, wanted: list[str], known: list[str]) -> None:
    for name in wanted:
        if name not in known:
            choices = ", ".join(dict.fromkeys(known))
            raise Failure(f"no {kind} is called {name!r}; there are {choices}")


def choose_workloads(names: list[str]) -> list[Workload]:
    every = all_workloads()
    require_known("workload", names, [n for w in every for n in (w.group, w.name)])
    return [w for w in every if not names or w.name in names or w.group in names]


def choose_variants(every: list[Variant], wanted: str) -> list[Variant]:
    names = wanted.split(",")
    require_known("variant", names, [variant.name for variant in every])
    names += ["stock", "against", *(v.baseline for v in every if v.name in names)]
    return [variant for variant in every if variant.name in names]


def require_packages(packages: set[str]) -> None:
    query = ("dpkg-query", "-W", "-f", "${Package} ${db:Status-Status}\n")
    states = output_of(*query, *packages, statuses=(0, 1)).splitlines()
    missing = sorted(name for name in packages if f"{name} installed" not in states)
    if missing:
        raise Failure(f"first install {' '.join(missing)}")


def require_tools(workloads: list[Workload], arguments: argparse.Namespace) -> None:
    """Say all that is missing now, and not an hour into the run."""
    packages = {
        "time",
        "python3-matplotlib",
        "libssl3t64",
        "libsqlite3-0",
        "libsystemd0",
    }
    packages.update(need for workload in workloads for need in workload.needs)
    if "clang" in arguments.variants:
        packages.update(("clang", "lld", "libclang-rt-dev"))
    if arguments.commit or arguments.against or in_checkout(arguments.build):
        packages.add("git")
    require_packages(packages)
    if "pinned" in arguments.variants:
        if arguments.commit:
            raise Failure("the pinned variants cannot be built with --commit")
        if not (arguments.build / "sysroot/root").exists():
            raise Failure("the pinned variants need 'make sysroot'; or give --variants")


def processor() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    return facts.partition("model name")[2].partition(": ")[2].partition("\n")[0]


def report(results: list[Result], origin: dict[str, str | None], work: Path) -> None:
    # Not at the top, so that require_tools can name its package.
    from chart import draw_chart

    record = {**origin, "results": [asdict(result) for result in results]}
    facts = "".join(f"- {key}: {value}\n" for key, value in origin.items() if value)
    page = f"{facts}\n{all_tables(results)}"
    (work / "results.json").write_text(json.dumps(record, indent=1) + "\n")
    (work / "results.md").write_text(page)
    draw_chart(results, work / "results.svg")
    print(page)
    say(f"Wrote results.json, results.md and results.svg in {work}")


def main() -> int:
    # So that no server is left running.
    clean_up_on_signals()
    arguments = parse_arguments()
    directory = arguments.build.resolve()
    work = (arguments.work or directory / "benchmark-work").resolve()
    compilers = {"CC": arguments.gcc, "CXX": arguments.gxx}
    workloads = choose_workloads(arguments.names)
    require_tools(workloads, arguments)

    def toolchain_of(commit: str | None) -> Toolchain | None:
        if commit is None:
            return None
        say(f"Building CCFI at {commit}")
        return built_commit(commit, directory, work, compilers, arguments.jobs)

    toolchain = toolchain_of(arguments.commit) or working_tree(
        directory, arguments.jobs
    )
    against = toolchain_of(arguments.against)
    every = all_variants(arguments.gcc, arguments.gxx, toolchain, against)
    variants = choose_variants(every, arguments.variants)
    variants += counting_variants(variants)
    if any(variant.abi == "pinned" for variant in variants):
        say("Bringing the sysroot up to date")
        output_of("make", "sysroot", cwd=directory)

    # Nothing is timed until all is built, so that the machine is quiet.
    ready = []
    for workload in workloads:
        say(f"Building {workload.name}")
        tree = prepare(workload, work, compilers)
        fit = [variant for variant in variants if variant.applies_to(workload)]
        ready.append((workload, fit, build(workload, tree, fit, arguments.jobs), tree))
    if arguments.build_only:
        return 0

    # A run that fails must not leave the results of another.
    for kind in ("json", "md", "svg"):
        (work / f"results.{kind}").unlink(missing_ok=True)
    results: list[Result] = []
    for workload, fit, builds, tree in ready:
        say(f"Measuring {workload.name}")
        results += measure(workload, fit, builds, tree, arguments.seconds)
    origin = {
        "commit": toolchain.commit,
        "against": against.commit if against else None,
        "processor": processor(),
        "compiler": version_of(arguments.gcc),
    }
    report(results, origin, work)
    return 0


run_program("benchmarks", main)
