"""The ways in which each workload is built."""
# SPDX-License-Identifier: GPL-3.0-or-later

from dataclasses import dataclass, replace

from commits import Toolchain
from workload import Workload

CLANG_LTO = ("-flto", "-fvisibility=hidden", "-fuse-ld=lld")
CLANG_CFI = "-fsanitize=cfi,safe-stack"


@dataclass(frozen=True)
class Variant:
    name: str
    compilers: tuple[str, str]
    flags: tuple[str, ...] = ()
    baseline: str = "stock"
    abi: str = ""
    protects: str = ""
    toolchain: Toolchain | None = None
    # If it is run only for its counters: the variant that they describe.
    counts_for: str = ""

    def applies_to(self, workload: Workload) -> bool:
        if self.abi in workload.lacks:
            return False
        if workload.group == "servers":
            return not self.protects
        return self.protects != "vptr" or workload.group != "c"

    def flags_for(self, workload: Workload) -> list[str]:
        if CLANG_CFI in self.flags:
            return [*self.flags, *workload.relaxed.split()]
        return list(self.flags)


def hardened(name: str, toolchain: Toolchain, abi: str, protects: str = "") -> Variant:
    options = [f"abi={abi}", *([f"protect={protects}"] if protects else [])]
    flags = tuple(f"-fplugin-arg-ccfi-{option}" for option in options)
    return Variant(name, toolchain.drivers(), flags, "stock", abi, protects, toolchain)


def all_variants(
    gcc: str, gxx: str, toolchain: Toolchain, against: Toolchain | None
) -> list[Variant]:
    clang = ("clang", "clang++")
    variants = [
        Variant("stock", (gcc, gxx)),
        Variant("ssp", (gcc, gxx), ("-fstack-protector-strong",)),
        Variant("clang", clang, CLANG_LTO, baseline="clang"),
        Variant("clang-cfi", clang, (*CLANG_LTO, CLANG_CFI), baseline="clang"),
    ]
    if against:
        variants.append(hardened("against", against, "sysv"))
    fast = hardened("fast", toolchain, "sysv")
    variants.append(replace(fast, flags=(*fast.flags, "-fplugin-arg-ccfi-level=fast")))
    ops = hardened("ops", toolchain, "sysv", "return,fptr,vptr,ops")
    variants.append(replace(ops, protects=""))
    for abi in ("sysv", "pinned"):
        variants.append(hardened(abi, toolchain, abi))
        for protects in ("return", "fptr", "vptr"):
            variants.append(hardened(f"{abi}-{protects}", toolchain, abi, protects))
    return variants


def counting_variants(timed: list[Variant]) -> list[Variant]:
    return [
        replace(
            variant,
            name=f"{variant.name}-counting",
            flags=(*variant.flags, "-fplugin-arg-ccfi-stats"),
            counts_for=variant.name,
        )
        for variant in timed
        if variant.name in ("sysv", "against")
        and variant.toolchain
        and variant.toolchain.counts()
    ]
