"""What the suites share: compilers, a work directory, and results."""
# SPDX-License-Identifier: GPL-3.0-or-later

import hashlib
import os
import random
import resource
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = f"-I{HERE.parent / 'include'}"
PROCESSORS = len(os.sched_getaffinity(0))
DIVERTED = 42  # As in include/case.h.


class Unsupported(Exception):
    """The machine lacks what a suite needs."""


@dataclass(frozen=True)
class Toolchain:
    name: str
    cc: tuple
    cxx: tuple
    parts: tuple = ()  # The files whose change outdates its results.

    def compiler(self, source):
        return self.cxx if Path(source).suffix == ".cc" else self.cc


def cpu_has(flag):
    return flag in Path("/proc/cpuinfo").read_text().split()


def digest(*things):
    """Hash the contents of paths, and the text of all else."""
    summed = hashlib.sha256()
    for thing in things:
        summed.update(
            thing.read_bytes() if isinstance(thing, Path) else repr(thing).encode()
        )
    return summed.hexdigest()[:16]


def execute(*command, cwd=None, timeout=300, **environment):
    """Return the status, which is minus a fatal signal, and all the output."""
    try:
        result = subprocess.run(
            command,
            cwd=cwd,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return -signal.SIGKILL, f"no end after {timeout} seconds"
    return result.returncode, result.stdout


def require(*command, **arguments):
    """Return the output of a command that must succeed."""
    status, output = execute(*command, **arguments)
    if status:
        raise SystemExit(f"evidence: {' '.join(map(str, command))} failed:\n{output}")
    return output


def in_parallel(function, jobs):
    with ThreadPoolExecutor(PROCESSORS) as pool:
        return list(pool.map(function, jobs))


def fresh_directory(path):
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    return path


class Session:
    def __init__(self, options):
        self.options = options
        self.quick = options.quick
        self.random = random.Random(options.seed)
        self.build = options.build.resolve()
        self.work = self.build / "evidence" / options.suite
        self.work.mkdir(parents=True, exist_ok=True)
        self.stock = Toolchain("stock", (options.gcc,), (options.gxx,))
        self.lines = []
        self.totals = []
        for name in "summary", "totals.md":
            (self.work / name).unlink(missing_ok=True)
        os.environ["CCFI_OPTIONS"] = "syslog=0"
        os.environ["LC_ALL"] = "C"
        hard_limit = resource.getrlimit(resource.RLIMIT_CORE)[1]
        resource.setrlimit(resource.RLIMIT_CORE, (0, hard_limit))

    def hardened(self):
        """Return the toolchain of each ABI that was asked for and can run."""
        if not cpu_has("aes"):
            raise Unsupported("needs AES-NI")
        sysroot = self.build / "sysroot/root"
        runtimes = {
            "sysv": self.build / "libccfi/libccfi.so.2",
            "pinned": sysroot / "usr/lib64/libc.a",
        }
        toolchains = []
        for abi in self.options.abi or runtimes:
            if abi == "pinned" and not (sysroot / "ccfi.specs").exists():
                self.unsupported("abi=pinned: needs 'make sysroot'")
                continue
            option = f"-fplugin-arg-ccfi-abi={abi}"
            toolchains.append(
                Toolchain(
                    abi,
                    (str(self.build / "tools/ccfi-gcc"), option),
                    (str(self.build / "tools/ccfi-g++"), option),
                    (self.build / "plugin/ccfi-passes.so", runtimes[abi]),
                )
            )
        return toolchains

    def levels(self, full, quick):
        return self.options.level or (quick if self.quick else full)

    def record(self, verdict, name):
        self.lines.append(f"{verdict}: {self.options.suite}: {name}")
        print(self.lines[-1], flush=True)

    def check(self, name, good, detail=""):
        self.record("PASS" if good else "FAIL", name)
        if detail and not good:
            print("  " + detail.strip().replace("\n", "\n  "), flush=True)

    def unsupported(self, name):
        self.record("UNSUPPORTED", name)

    def table(self, heading, rows):
        """Add to the totals, in the form that the manual shows."""
        if not rows:
            return
        rule = ["---" if isinstance(cell, str) else "--:" for cell in rows[0]]
        cells = [[f"{c:,}" if isinstance(c, int) else c for c in row] for row in rows]
        self.totals += ["", f"| {' | '.join(heading)} |", f"|{'|'.join(rule)}|"]
        self.totals += (f"| {' | '.join(row)} |" for row in cells)

    def finish(self):
        (self.work / "summary").write_text("".join(f"{x}\n" for x in self.lines))
        (self.work / "totals.md").write_text("".join(f"{x}\n" for x in self.totals))
        print("\n".join(self.totals))
        return not self.lines or any(line.startswith("FAIL") for line in self.lines)
