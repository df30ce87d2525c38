"""Judges this machine, or another system as it would run here."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.configuration import CONFIGURATION, Configuration
from ccfi.check.loader import system_libraries
from ccfi.root import Root

FIRST_KERNEL_WITH_MSEAL = (6, 10)


@dataclass
class HostReport:
    """Its fields are those of the JSON output."""

    aes_ni: bool
    pku: bool
    rdrand: bool
    mseal: bool
    runtime: str | None
    configuration: list[str]
    locked: bool  # For a program that no heading names.
    remarks: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def idle_heading(line: str, root: Root) -> str | None:
    """A heading is matched with the real path, and Debian's /bin is a link."""
    heading = re.match(r"\[\s*(/[^*?[\]{\\]*?)\s*\]|\[\s*(/[^*?[\]{\\]*)/", line)
    path = heading and (heading[1] or heading[2])
    if not path or (real := root.real_name(path)) == path:
        return None
    return f"{line} in {CONFIGURATION} fits no program, since {path} is really {real}"


def examine_host(strict: bool, root: Root) -> HostReport:
    configuration = Configuration(root)
    line = re.search(r"(?m)^flags.*", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    flags = line[0].split() if line else []
    kernel = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
    report = HostReport(
        aes_ni="aes" in flags,
        pku="ospke" in flags,
        rdrand="rdrand" in flags,
        mseal=kernel >= FIRST_KERNEL_WITH_MSEAL,
        runtime=system_libraries(root).get("libccfi.so.2"),
        configuration=[x for x in configuration.lines if x[:1] not in ("", "#")],
        locked=configuration.mode_of("", pinned=False)[1],
    )
    if not report.aes_ni:
        report.problems.append(
            "with no AES-NI, hardened programs run only with mode=off"
        )
    report.remarks += filter(
        None, (idle_heading(x, root) for x in report.configuration)
    )
    report.remarks += configuration.faults
    weaknesses = report.problems if strict else report.remarks
    for mode in sorted(configuration.values_of("mode") & {"audit", "off"}):
        weaknesses.append(
            f"with mode={mode} in {CONFIGURATION}, programs survive a corruption"
        )
    if configuration.private and "1" in configuration.values_of("lock"):
        weaknesses.append(f"users may not read {CONFIGURATION}, and so escape its lock")
    if not report.pku:
        weaknesses.append(
            "with no protection keys (PKU), the key of abi=sysv can be read;"
            " only attackers who cannot read memory are stopped"
        )
    return report
