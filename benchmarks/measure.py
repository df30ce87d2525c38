"""Runs the variants of a workload in turn, and sums up their samples."""
# SPDX-License-Identifier: GPL-3.0-or-later

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from build import Build
from failure import Failure, output_of
from programs import Sample, run_program
from servers import run_server
from variants import Variant
from workload import Workload

CALL_KINDS = ("direct", "nested", "function", "method", "virtual")
CALL_COUNT = 30_000_000


@dataclass
class Result:
    """One workload in one variant.  The ratios are to the variant's baseline."""

    workload: str
    group: str
    variant: str
    unit: str
    samples: list[float]
    median: float
    peak_kib: float
    code_bytes: int
    compile_seconds: float
    server_busy: float | None
    # The median of each round's ratio, and the quartiles.
    speed: float
    speed_quartiles: tuple[float, float]
    memory: float
    size: float
    compile_time: float


def sample(workload: Workload, program: Path, tree: Path, kind: str) -> Sample:
    if workload.group == "servers":
        return run_server(program, workload.name, tree)
    if workload.group == "calls":
        taken = run_program(program, [kind, str(CALL_COUNT)], tree)
        taken.value *= 1e9 / CALL_COUNT
        return taken
    if workload.before_each:
        output_of("sh", "-c", workload.before_each, cwd=tree)
    return run_program(program, shlex.split(workload.arguments), tree)


def alternate(
    workload: Workload, builds: dict[str, Build], tree: Path, kind: str, rounds: int
) -> dict[str, list[Sample]]:
    """Every other round goes backwards, so that a drift favours no variant."""
    samples: dict[str, list[Sample]] = {name: [] for name in builds}
    for number in range(rounds):
        for name in list(builds)[:: -1 if number % 2 else 1]:
            samples[name].append(sample(workload, builds[name].program, tree, kind))
            if samples[name][-1].output != samples["stock"][0].output:
                raise Failure(f"{kind}: {name} does not print what stock does")
    return samples


def measure(
    workload: Workload,
    variants: list[Variant],
    builds: dict[str, Build],
    tree: Path,
    rounds: int,
) -> Iterator[Result]:
    unit = {"calls": "ns", "servers": "requests/s"}.get(workload.group, "s")
    for kind in CALL_KINDS if workload.group == "calls" else (workload.name,):
        samples = alternate(workload, builds, tree, kind, rounds)
        peaks = {name: median(s.peak_kib for s in samples[name]) for name in builds}
        for variant in variants:
            own, base = builds[variant.name], builds[variant.baseline]
            values = [each.value for each in samples[variant.name]]
            ratios = [a / b.value for a, b in zip(values, samples[variant.baseline])]
            low, middle, high = quantiles(ratios, method="inclusive")
            busy = [s.busy for s in samples[variant.name] if s.busy is not None]
            yield Result(
                workload=kind,
                group=workload.group,
                variant=variant.name,
                unit=unit,
                samples=values,
                median=median(values),
                peak_kib=peaks[variant.name],
                code_bytes=own.code_bytes,
                compile_seconds=own.compile_seconds,
                server_busy=median(busy) if busy else None,
                speed=middle,
                speed_quartiles=(low, high),
                memory=peaks[variant.name] / peaks[variant.baseline],
                size=own.code_bytes / base.code_bytes,
                compile_time=own.compile_seconds / base.compile_seconds,
            )
