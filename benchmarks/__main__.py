"""Builds and measures whole programs.  docs/performance.md has the method."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from build import build
from failure import Failure, output_of, run_program
from measure import Result, measure
from tables import all_tables
from variants import Variant, all_variants
from workload import Workload, all_workloads, prepare

FEWEST_ROUNDS = 2


def say(text: str) -> None:
    print(f"== {text}", file=sys.stderr, flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks", description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, required=True, help="CCFI's build directory")
    add("--gcc", required=True, help="the stock compiler that CCFI is built for")
    add("--gxx", required=True)
    add("--work", type=Path, help="default: benchmark-work in the build directory")
    add("--variants", help="a list with commas; default: all")
    add("--rounds", type=int, default=9, help="default: %(default)s")
    add("--jobs", type=int, default=os.cpu_count())
    add("--build-only", action="store_true")
    add("names", nargs="*", help="workloads, or the groups calls, c, c++ and servers")
    arguments = parser.parse_args()
    if arguments.rounds < FEWEST_ROUNDS or arguments.jobs < 1:
        parser.error(f"it takes at least {FEWEST_ROUNDS} rounds and 1 job")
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


def choose_variants(every: list[Variant], wanted: str | None) -> list[Variant]:
    if not wanted:
        return every
    names = wanted.split(",")
    require_known("variant", names, [variant.name for variant in every])
    names += ["stock", *(v.baseline for v in every if v.name in names)]
    return [variant for variant in every if variant.name in names]


def require_tools(
    workloads: list[Workload], variants: list[Variant], directory: Path
) -> None:
    """Say all that is missing now, and not an hour into the run."""
    packages = {"time", "python3-matplotlib"}
    packages.update(need for workload in workloads for need in workload.needs)
    if any(variant.baseline == "clang" for variant in variants):
        packages.update(("clang", "lld", "libclang-rt-dev"))
    query = ("dpkg-query", "-W", "-f", "${Package} ${db:Status-Status}\n")
    states = output_of(*query, *packages, statuses=(0, 1)).splitlines()
    missing = sorted(name for name in packages if f"{name} installed" not in states)
    if missing:
        raise Failure(f"first install {' '.join(missing)}")
    pinned = any(variant.abi == "pinned" for variant in variants)
    if pinned and not (directory / "sysroot/root").exists():
        raise Failure("the pinned variants need 'make sysroot'; or give --variants")


def processor() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    return facts.partition("model name")[2].partition(": ")[2].partition("\n")[0]


def report(results: list[Result], compiler: str, work: Path) -> None:
    # Not at the top, so that require_tools can name its package.
    from chart import draw_chart

    record = {
        "processor": processor(),
        "compiler": output_of(compiler, "--version").partition("\n")[0],
        "results": [asdict(result) for result in results],
    }
    (work / "results.json").write_text(json.dumps(record, indent=1) + "\n")
    (work / "results.md").write_text(all_tables(results))
    draw_chart(results, work / "results.svg")
    print(all_tables(results))
    say(f"Wrote results.json, results.md and results.svg in {work}")


def main() -> int:
    arguments = parse_arguments()
    directory = arguments.build.resolve()
    work = (arguments.work or directory / "benchmark-work").resolve()
    workloads = choose_workloads(arguments.names)
    every = all_variants(directory, arguments.gcc, arguments.gxx)
    variants = choose_variants(every, arguments.variants)
    require_tools(workloads, variants, directory)

    # Nothing is timed until all is built, so that the machine is quiet.
    ready = []
    for workload in workloads:
        say(f"Building {workload.name}")
        tree = prepare(workload, work, {"CC": arguments.gcc, "CXX": arguments.gxx})
        fit = [variant for variant in variants if variant.applies_to(workload)]
        ready.append((workload, fit, build(workload, tree, fit, arguments.jobs), tree))
    if arguments.build_only:
        return 0

    results: list[Result] = []
    for workload, fit, builds, tree in ready:
        say(f"Measuring {workload.name}")
        results += measure(workload, fit, builds, tree, arguments.rounds)
    report(results, arguments.gcc, work)
    return 0


run_program("benchmarks", main)
