"""Sums up what ccfi-check has found in the packages of one build."""
# SPDX-License-Identifier: GPL-3.0-or-later

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

UNCHECKABLE = "none of its binaries can be checked"


def share(part: int, whole: int) -> str:
    """Rounded down, so that only all is 100%."""
    return f"{part * 1000 // whole / 10:.1f}%" if whole else ""


@dataclass
class Findings:
    binaries: int = 0
    functions: int = 0
    covered: int = 0
    fast: int = 0
    assembly: int = 0
    bound_loads: int = 0
    loose_loads: int = 0
    exposed: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # One for each binary.
    errors: list[str] = field(default_factory=list)

    @property
    def coverage(self) -> str:
        return share(self.covered, self.functions - self.assembly)

    @property
    def bound_share(self) -> str:
        return share(self.bound_loads, self.bound_loads + self.loose_loads)

    def add(self, file: dict[str, Any], path: str) -> None:
        self.binaries += 1
        if file["problems"]:
            self.problems.append(f"{path}: {'; '.join(file['problems'])}")
        if counts := file["functions"]:
            self.functions += counts["total"]
            self.covered += counts["covered"]
            self.fast += counts["fast"]
            self.assembly += counts["assembly"]
        if loads := file["loads_by_class"]:
            self.loose_loads += loads["loose"]
            self.bound_loads += loads["private"] + loads["package"] + loads["installed"]
        if strength := file["strength"]:
            self.exposed += (f"{x['kind']} {x['name']}" for x in strength["exposed"])


def findings_of(report: str, directory: Path) -> Findings:
    """REPORT is the JSON of ccfi-check, on packages in DIRECTORY."""
    findings, whole = Findings(), json.loads(report)
    for file in whole["files"]:
        if file["kind"] != "skipped":
            findings.add(file, file["path"].removeprefix(f"{directory}/"))
    findings.errors = [x.removeprefix(f"{directory}/") for x in whole["errors"]]
    findings.exposed = sorted(set(findings.exposed))
    if whole["files"] and not findings.binaries:
        findings.problems.append(UNCHECKABLE)
    return findings
