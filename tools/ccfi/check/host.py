"""Judges this machine."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ccfi.check.loader import system_libraries

CONFIGURATION = Path("/etc/ccfi.conf")
FIRST_KERNEL_WITH_MSEAL = (6, 10)
LAX_MODE = re.compile(r"(?:^|:)\s*mode\s*=\s*(audit|off)\s*(?::|$)")


@dataclass
class HostReport:
    """Its fields are those of the JSON output."""

    aes_ni: bool
    pku: bool
    rdrand: bool
    mseal: bool
    runtime: str | None
    configuration: list[str]
    remarks: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def settings() -> list[str]:
    if not CONFIGURATION.exists():
        return []
    lines = CONFIGURATION.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return [line.strip() for line in lines if line.strip()[:1] not in ("", "#")]


def idle_heading(line: str) -> str | None:
    """A heading is matched with the real path, and Debian's /bin is a link."""
    heading = re.match(r"\[\s*(/[^*?[\]{\\]*?)\s*\]|\[\s*(/[^*?[\]{\\]*)/", line)
    path = heading and (heading[1] or heading[2])
    if not path or (real := os.path.realpath(path)) == path:
        return None
    return f"{line} in {CONFIGURATION} fits no program, since {path} is really {real}"


def examine_host(strict: bool) -> HostReport:
    line = re.search(r"(?m)^flags.*", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    flags = line[0].split() if line else []
    kernel = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
    report = HostReport(
        aes_ni="aes" in flags,
        pku="ospke" in flags,
        rdrand="rdrand" in flags,
        mseal=kernel >= FIRST_KERNEL_WITH_MSEAL,
        runtime=system_libraries().get("libccfi.so.2"),
        configuration=settings(),
    )
    if not report.aes_ni:
        report.problems.append(
            "with no AES-NI, hardened programs run only with mode=off"
        )
    report.remarks += filter(None, map(idle_heading, report.configuration))
    for setting in report.configuration:
        if mode := LAX_MODE.search(setting.partition("#")[0]):
            (report.problems if strict else report.remarks).append(
                f"with mode={mode[1]} in {CONFIGURATION}, programs survive a corruption"
            )
    if not report.pku:
        (report.problems if strict else report.remarks).append(
            "with no protection keys (PKU), the key of abi=sysv can be read;"
            " only attackers who cannot read memory are stopped"
        )
    return report
