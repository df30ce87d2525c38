"""Runs the variants of a workload side by side, and sums up their samples."""
# SPDX-License-Identifier: GPL-3.0-or-later

import json
import math
import shlex
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

from build import Build
from ccfi.commands import output_of
from ccfi.failure import Failure
from programs import Launch, run_program
from servers import serving
from together import Job, Sample, loop_together
from variants import Variant
from workload import Workload

CALL_KINDS = ("direct", "nested", "function", "method", "virtual")
CALL_COUNT = 30_000_000
COUNTS = "counts.jsonl"
SERVER_SECONDS = 10


@dataclass
class Result:
    """One workload in one variant.  The ratios are to the variant's baseline."""

    workload: str
    group: str
    variant: str
    baseline: str
    # The CPU seconds of a run, a request or a call: of each sample, and of all.
    samples: list[float]
    seconds: float
    peak_kib: float
    code_bytes: int
    compile_seconds: float
    time: float
    memory: float
    size: float
    # Only if the two were compiled side by side.
    compile_time: float | None
    # The line of docs/counters.md, with the runs, requests or calls as "work",
    # and the checks beside unrelated libraries as "checks_in_company".
    counts: dict[str, Any] | None


def own_directory(variant: str, tree: Path) -> Path:
    """Return a place with TREE's inputs, where VARIANT can write undisturbed."""
    directory = tree.parent / variant / "run"
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    for entry in tree.iterdir():
        (directory / entry.name).symlink_to(entry)
    return directory


@contextmanager
def job_for(workload: Workload, kind: str, launch: Launch) -> Iterator[Job]:
    def call() -> Sample:
        return replace(run_program(launch, [kind, str(CALL_COUNT)]), work=CALL_COUNT)

    def run() -> Sample:
        if workload.before_each:
            output_of("sh", "-c", workload.before_each, cwd=launch.directory)
        return run_program(launch, shlex.split(workload.arguments))

    if workload.group == "servers":
        with serving(launch, workload.name) as load:
            yield load
    else:
        yield call if workload.group == "calls" else run


def count(
    workload: Workload, kind: str, program: Path, directory: Path, preload: str = ""
) -> tuple[Sample, dict[str, Any]]:
    launch = Launch(program, directory, f"mode=enforce:stats={COUNTS}", preload)
    with job_for(workload, kind, launch) as job:
        sample = job()
    lines = (directory / COUNTS).read_text().splitlines()
    if len(lines) != 1:
        raise Failure(f"{program} wrote {len(lines)} lines of counts, not one")
    return sample, json.loads(lines[0]) | {"work": sample.work}


def add_company(gcc: str, directory: Path) -> str:
    """Build the library that brings unrelated ones into a process."""
    source = Path(__file__).parent / "workloads/company.c"
    libraries = ("-l:libcrypto.so.3", "-l:libsqlite3.so.0", "-l:libsystemd.so.0")
    command = (gcc, "-shared", "-fPIC", "-o", "company.so", source)
    output_of(*command, "-Wl,--no-as-needed", *libraries, cwd=directory)
    return "./company.so"


def with_control(
    variants: list[Variant], builds: dict[str, Build]
) -> tuple[list[Variant], dict[str, Build]]:
    """Run the build that matters most twice.  Its ratio is the run's noise."""
    model = next(v for v in reversed(variants) if v.name in ("stock", "against"))
    control = replace(model, name="control", baseline=model.name)
    return [*variants, control], builds | {"control": builds[model.name]}


def sample_all(
    workload: Workload, kind: str, programs: dict[str, Path], tree: Path, seconds: float
) -> dict[str, list[Sample]]:
    # A server keeps the luck of its addresses until it starts again.
    rounds = math.ceil(seconds / SERVER_SECONDS) if workload.group == "servers" else 1
    samples: dict[str, list[Sample]] = {name: [] for name in programs}
    for _ in range(rounds):
        with ExitStack() as stack:
            jobs = {}
            for name, program in programs.items():
                launch = Launch(program, own_directory(name, tree), "mode=enforce")
                jobs[name] = stack.enter_context(job_for(workload, kind, launch))
            for name, taken in loop_together(jobs, seconds / rounds).items():
                samples[name] += taken
    return samples


def mean_seconds(samples: list[Sample]) -> float:
    return sum(s.cpu_seconds for s in samples) / sum(s.work for s in samples)


def measure(
    workload: Workload,
    variants: list[Variant],
    builds: dict[str, Build],
    tree: Path,
    seconds: float,
) -> Iterator[Result]:
    timed, builds = with_control([v for v in variants if not v.counts_for], builds)
    programs = {variant.name: builds[variant.name].program for variant in timed}
    kinds = CALL_KINDS if workload.group == "calls" else (workload.name,)
    for kind in kinds:
        samples = sample_all(workload, kind, programs, tree, seconds / len(kinds))
        counts = {}
        for variant in variants:
            if variant.counts_for:
                program = builds[variant.name].program
                sample, counts[variant.counts_for] = count(
                    workload, kind, program, own_directory(variant.name, tree)
                )
                directory = own_directory(variant.name, tree)
                company = add_company(variants[0].compilers[0], directory)
                again, beside = count(workload, kind, program, directory, company)
                counts[variant.counts_for]["checks_in_company"] = beside["checks"]
                samples[variant.name] = [sample, again]
        for name, taken in samples.items():
            if any(each.output != samples["stock"][0].output for each in taken):
                raise Failure(f"{kind}: {name} does not print what stock does")

        peaks = {name: median(s.peak_kib for s in samples[name]) for name in samples}
        for variant in timed:
            own, base = builds[variant.name], builds[variant.baseline]
            taken = samples[variant.name]
            yield Result(
                workload=kind,
                group=workload.group,
                variant=variant.name,
                baseline=variant.baseline,
                samples=[each.cpu_seconds / each.work for each in taken],
                seconds=mean_seconds(taken),
                peak_kib=peaks[variant.name],
                code_bytes=own.code_bytes,
                compile_seconds=own.compile_seconds,
                time=mean_seconds(taken) / mean_seconds(samples[variant.baseline]),
                memory=peaks[variant.name] / peaks[variant.baseline],
                size=own.code_bytes / base.code_bytes,
                compile_time=own.compile_time_to(base),
                counts=counts.get(variant.name),
            )
