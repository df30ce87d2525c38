"""Builds a workload in each variant, and keeps the CPU time of each step."""
# SPDX-License-Identifier: GPL-3.0-or-later

import hashlib
import json
import os
import shlex
import subprocess
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ccfi.commands import output_of
from ccfi.failure import Failure
from variants import Variant
from workload import Workload, translation_units


THIS_RUN = uuid.uuid4().hex


class Step(NamedTuple):
    seconds: float
    run: str


@dataclass
class Build:
    program: Path
    code_bytes: int
    steps: list[Step]

    @property
    def compile_seconds(self) -> float:
        return sum(step.seconds for step in self.steps)

    def compile_time_to(self, other: "Build") -> float | None:
        """Times from two runs of the harness differ by more than the plugin costs,
        so only the steps that ran side by side count, if most did."""
        pairs = [(a, b) for a, b in zip(self.steps, other.steps) if a.run == b.run]
        if 2 * len(pairs) <= len(self.steps):
            return None
        return sum(a.seconds for a, _ in pairs) / sum(b.seconds for _, b in pairs)


def timed_step(command: list[str], product: Path, tree: Path, version: str) -> Step:
    """Run COMMAND unless it has made PRODUCT at VERSION."""
    stamp = product.with_suffix(".json")
    if product.exists() and stamp.exists():
        last = json.loads(stamp.read_text())
        if last["made_by"] == [version, *command]:
            return Step(*last["step"])
    stamp.unlink(missing_ok=True)
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen([*command, "-o", product], cwd=tree, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            log.seek(0)
            raise Failure(f"cannot build {product}:\n{log.read(3000)}")
    step = Step(usage.ru_utime + usage.ru_stime, THIS_RUN)
    stamp.write_text(json.dumps({"made_by": [version, *command], "step": step}))
    return step


def digest(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@cache
def version_of(compiler: str) -> str:
    return output_of(compiler, "--version").partition("\n")[0]


def tools_of(variant: Variant, linking: bool) -> str:
    files = variant.toolchain.files(linking) if variant.toolchain else []
    return " ".join((*map(version_of, variant.compilers), digest(files)))


def code_bytes(program: Path) -> int:
    sections = (line.split() for line in output_of("size", "-A", program).splitlines())
    return sum(int(fields[1]) for fields in sections if fields[:1] == [".text"])


def build(
    workload: Workload, tree: Path, variants: list[Variant], jobs: int
) -> dict[str, Build]:
    """The variants take turns file by file, so that all meet the same load."""
    units = translation_units(workload, tree)
    has_cxx = any(unit.suffix in (".cc", ".cpp") for unit in units)
    compiling = {variant: tools_of(variant, linking=False) for variant in variants}

    def object_of(unit: Path, variant: Variant) -> Path:
        return tree.parent / variant.name / ("-".join(unit.parts) + ".o")

    def compile_unit(unit: Path, variant: Variant) -> Step:
        compiler = variant.compilers[unit.suffix in (".cc", ".cpp")]
        flags = [*variant.flags_for(workload), *shlex.split(workload.flags)]
        command = [compiler, "-O2", "-w", *flags, "-c", str(unit)]
        version = compiling[variant] + digest([tree / unit])
        return timed_step(command, object_of(unit, variant), tree, version)

    def link(variant: Variant) -> Build:
        objects = [object_of(unit, variant) for unit in units]
        command = [variant.compilers[has_cxx], "-O2", *variant.flags_for(workload)]
        command += ["-Wl,-z,relro,-z,now,-z,noexecstack", *map(str, objects), "-lm"]
        command += shlex.split(workload.libraries)
        program = tree.parent / variant.name / "program"
        last = timed_step(
            command, program, tree, tools_of(variant, linking=True) + digest(objects)
        )
        compiled = [steps[unit, variant].result() for unit in units]
        return Build(program, code_bytes(program), [*compiled, last])

    for variant in variants:
        (tree.parent / variant.name).mkdir(exist_ok=True)
    pool = ThreadPoolExecutor(jobs)
    try:
        steps = {
            (unit, variant): pool.submit(compile_unit, unit, variant)
            for unit in units
            for variant in variants
        }
        for step in steps.values():
            step.result()
        return dict(zip((v.name for v in variants), pool.map(link, variants)))
    finally:
        pool.shutdown(cancel_futures=True)
