"""Correct programs from a seed: hardened and stock must print the same."""
# SPDX-License-Identifier: GPL-3.0-or-later

import random
import shutil

from random_c import CProgram
from random_cxx import CxxProgram
from session import HERE, digest, execute, fresh_directory, in_parallel

LEVELS = ("-O0", "-O1", "-O2", "-O2", "-O3", "-Os", "-Og", "-O2 -flto")
EXTRAS = (
    "-D_FORTIFY_SOURCE=3",
    "-fstack-protector-strong",
    "-fcf-protection",
    "-fno-plt",
    "-fno-omit-frame-pointer",
    "-fno-strict-aliasing",
    "-ffunction-sections",
    "-fPIC",
    "-g",
)
CXX_ONE_IN = 5
PINNED_ONE_IN = 3
SUPPORT = HERE / "programs"


class Trial:
    """One program, and how it is built.  Its number settles all of that."""

    def __init__(self, number, toolchains):
        dice = random.Random(number)
        self.number = number
        self.toolchain = toolchains[-1 if number % PINNED_ONE_IN == 0 else 0]
        self.language = "C++" if number % CXX_ONE_IN == 0 else "C"
        self.suffix = ".cc" if self.language == "C++" else ".c"
        self.files = (CxxProgram if self.language == "C++" else CProgram)(dice).files()
        self.flags = [*dice.choice(LEVELS).split(), *dice.sample(EXTRAS, 2)]
        # A pinned process has no stock parts.
        self.stock_part = None
        if self.toolchain.name == "sysv":
            self.stock_part = dice.choice((None, None, "library", "library", "main"))
        # A stock library belongs to another package, which installs its header.
        if self.stock_part == "library":
            header = self.files["library.h"]
            self.files["library.h"] = "#pragma GCC system_header\n" + header

    def build_and_run(self, directory, toolchain, flags, kept_part=None):
        """KEPT_PART is left from the stock build, which comes first."""
        compiler = (*toolchain.compiler("x" + self.suffix), *flags, f"-I{SUPPORT}")
        commands = {
            "library": ("-shared", "-fPIC", "library" + self.suffix, "-o", "lib.so"),
            "main": ("main" + self.suffix, "./lib.so", "-o", "program"),
        }
        builds = [(*compiler, *x) for part, x in commands.items() if part != kept_part]
        for command in (*builds, ("./program",)):
            status, output = execute(*command, cwd=directory)
            if status:
                return f"status {status} from {' '.join(command)}\n{output[-2000:]}"
        return output

    def problem(self, session, support):
        key = digest(support, self.files, self.flags, self.stock_part)
        passed = session.work / "passed" / self.toolchain.name / key
        if passed.exists():
            return None
        directory = fresh_directory(session.work / str(self.number))
        for name, text in self.files.items():
            (directory / name).write_text(text)
        expected = self.build_and_run(directory, session.stock, ["-w"])
        actual = self.build_and_run(
            directory, self.toolchain, ["-w", *self.flags], self.stock_part
        )
        if not expected.endswith("done\n"):
            return f"{directory}: the generator is at fault: {expected}"
        if actual != expected:
            return f"{directory}: {' '.join(self.flags)}: {actual[-2000:]}"
        shutil.rmtree(directory)
        passed.parent.mkdir(parents=True, exist_ok=True)
        passed.touch()
        return None


def run(session):
    toolchains = session.hardened()
    if not toolchains:
        return
    count = session.options.count or (36 if session.quick else 2000)
    first = (session.options.seed - 1) * count + 1
    trials = [Trial(number, toolchains) for number in range(first, first + count)]
    support = {
        each: digest(*sorted(SUPPORT.iterdir()), *each.parts) for each in toolchains
    }
    problems = in_parallel(lambda x: x.problem(session, support[x.toolchain]), trials)

    groups = {}
    for trial, problem in zip(trials, problems, strict=True):
        key = trial.toolchain.name, trial.language
        groups.setdefault(key, []).append((trial, problem))
    rows = []
    for (abi, language), outcomes in sorted(groups.items(), key=order):
        failures = [problem for _, problem in outcomes if problem]
        session.check(
            f"{abi}: {len(outcomes)} programs in {language} agree with stock",
            not failures,
            "\n".join(failures),
        )
        mixed = sum(trial.stock_part is not None for trial, _ in outcomes)
        agreeing = len(outcomes) - len(failures)
        rows.append([f"`{abi}`", language, len(outcomes), mixed, agreeing])
    session.table(("ABI", "Language", "Programs", "…with a stock part", "Agree"), rows)


def order(group):
    (abi, language), _ = group
    return abi != "sysv", language
