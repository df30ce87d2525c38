"""Times what 'make check-secrets' has built with the lists, against its controls."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from ccfi.commands import output_of
from ccfi.failure import Failure, clean_up_on_signals, run_program
from measure import mean_seconds
from programs import Launch
from programs import run_program as run_once
from servers import serving
from together import Job, Sample, loop_together

ROUND_SECONDS = 5
# The control runs twice.  Its ratio is the run's noise.
BUILDS = {"control": "control", "again": "control", "listed": "listed"}
# With the message's size, and a count that takes some tenths of a second.
OPERATIONS = (
    "seal 64 500000",
    "seal 4096 50000",
    "open 64 500000",
    "open 4096 50000",
    "sign 64 10000",
    "sign 4096 10000",
    "signing-key 0 10000",
    "exchange-key 0 10000",
    "exchange 0 5000",
)
KEYS = {"RSA": ["rsa:2048"], "ECDSA": ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"]}
LOADS = (
    ("nginx-https", "RSA"),
    ("nginx-handshakes", "RSA"),
    ("nginx-handshakes", "ECDSA"),
)

Start = Callable[[Launch], AbstractContextManager[Job]]


def compare(name: str, programs: dict[str, Path], start: Start, rounds: int) -> float:
    samples: dict[str, list[Sample]] = {each: [] for each in BUILDS}
    for _ in range(rounds):
        with ExitStack() as stack:
            top, jobs = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
            for each, build in BUILDS.items():
                (directory := top / each / "run").mkdir(parents=True)
                launch = Launch(programs[build], directory, "mode=enforce")
                jobs[each] = stack.enter_context(start(launch))
            for each, taken in loop_together(jobs, ROUND_SECONDS).items():
                samples[each] += taken
    control, again, listed = (mean_seconds(samples[each]) for each in BUILDS)
    print(f"| {name} | {listed / control:.3f} | {again / control:.3f} |", flush=True)
    return listed / control


def build_sodium_user(gcc: Path, work: Path, build: str) -> Path:
    tree = work / f"libsodium-{build}"
    library = tree / "src/libsodium/.libs"
    secret = "__attribute__ ((ccfi_secret))" if build == "listed" else ""
    source = Path(__file__).parent / "workloads/sodium.c"
    output_of(
        *(gcc, "-O2", f"-DSECRET={secret}", f"-I{tree}/src/libsodium/include", source),
        *(f"-L{library}", f"-Wl,-rpath,{library}", "-lsodium", "-o", tree / "timed"),
    )
    return tree / "timed"


@contextmanager
def repeating(operation: str, launch: Launch) -> Iterator[Job]:
    yield partial(run_once, launch, operation.split())


def serving_with(load: str, key: str, launch: Launch) -> AbstractContextManager[Job]:
    output_of(
        *("openssl", "req", "-x509", "-nodes", "-subj", "/CN=localhost"),
        *("-newkey", *KEYS[key], "-keyout", "key.pem", "-out", "certificate.pem"),
        cwd=launch.directory,
    )
    return serving(launch, load)


def main() -> int:
    # So that no server is left running.
    clean_up_on_signals()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="CCFI's directory")
    parser.add_argument("--rounds", type=int, default=4, help="of 5 s; default: 4")
    arguments = parser.parse_args()
    directory, rounds = arguments.build.resolve(), max(arguments.rounds, 1)
    work, builds = directory / "programs", set(BUILDS.values())
    if "ospke" not in Path("/proc/cpuinfo").read_text().split():
        raise Failure("this needs a processor with protection keys")
    servers = {each: work / f"nginx-{each}/objs/nginx" for each in builds}
    if not (servers["listed"].exists() and (work / "libsodium-listed").exists()):
        raise Failure("first run 'make check-secrets'")
    gcc = directory / "tools/ccfi-gcc"
    users = {each: build_sodium_user(gcc, work, each) for each in builds}

    print("| | CPU time with secrets | Control |\n|---|--:|--:|")
    ratios = [
        compare(each.rpartition(" ")[0], users, partial(repeating, each), rounds)
        for each in OPERATIONS
    ]
    print(f"| libsodium, geometric mean | {geometric_mean(ratios):.3f} | |")
    for load, key in LOADS:
        compare(f"{load}, {key}", servers, partial(serving_with, load, key), 3 * rounds)
    return 0


run_program("gates", main)
