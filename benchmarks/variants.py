"""The ways in which each workload is built."""
# SPDX-License-Identifier: GPL-3.0-or-later

from dataclasses import dataclass
from pathlib import Path

from workload import Workload

CLANG_LTO = ("-flto", "-fvisibility=hidden", "-fuse-ld=lld")


@dataclass(frozen=True)
class Variant:
    name: str
    compilers: tuple[str, str]
    flags: tuple[str, ...] = ()
    baseline: str = "stock"
    abi: str = ""
    protects: str = ""
    # The files whose change calls for a new build.
    toolchain: tuple[Path, ...] = ()

    def applies_to(self, workload: Workload) -> bool:
        if self.abi in workload.lacks:
            return False
        if workload.group == "servers":
            return not self.protects
        return self.protects != "vptr" or workload.group != "c"

    def flags_for(self, workload: Workload) -> list[str]:
        if "-fsanitize=cfi" in self.flags:
            return [*self.flags, *workload.relaxed.split()]
        return list(self.flags)


def all_variants(build: Path, gcc: str, gxx: str) -> list[Variant]:
    clang = ("clang", "clang++")
    drivers = (str(build / "tools/ccfi-gcc"), str(build / "tools/ccfi-g++"))
    plugin = tuple(build.glob("plugin/gcc-*/ccfi-passes.so"))
    variants = [
        Variant("stock", (gcc, gxx)),
        Variant("ssp", (gcc, gxx), ("-fstack-protector-strong",)),
        Variant("clang", clang, CLANG_LTO, baseline="clang"),
        Variant("clang-cfi", clang, (*CLANG_LTO, "-fsanitize=cfi"), baseline="clang"),
    ]
    for abi in ("sysv", "pinned"):
        for protects in ("", "return", "fptr", "vptr"):
            options = [f"abi={abi}", *([f"protect={protects}"] if protects else [])]
            flags = tuple(f"-fplugin-arg-ccfi-{option}" for option in options)
            name = f"{abi}-{protects}" if protects else abi
            variants.append(
                Variant(name, drivers, flags, "stock", abi, protects, plugin)
            )
    return variants
