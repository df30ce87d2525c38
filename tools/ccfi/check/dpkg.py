"""Reads dpkg's database.  dpkg-query would follow an image's links out of it."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from dataclasses import dataclass

from ccfi.failure import Failure
from ccfi.root import Root

DATABASE = "/var/lib/dpkg"
FIELD = re.compile(r"(?m)^([\w-]+):[ \t]*(.*?)[ \t\r]*$")
WITHOUT_FILES = ("not-installed", "config-files")


@dataclass(frozen=True)
class Installed:
    name: str
    architecture: str
    version: str
    # An image with no dpkg has a record for each package, with its sums beside it.
    record: str | None


class Database:
    def __init__(self, root: Root) -> None:
        self.root = root
        lines = (root.text_at(f"{DATABASE}/diversions") or "").splitlines()
        # A file's new name, and the package that keeps the old one.
        self.diversions = dict(zip(lines[::3], zip(lines[1::3], lines[2::3])))

    def records_in(self, name: str) -> list[dict[str, str]]:
        text = self.root.text_at(name) or ""
        records = [
            {key.lower(): value for key, value in FIELD.findall(paragraph)}
            for paragraph in re.split(r"\n\s*\n", text)
            if paragraph.strip()
        ]
        if not all("package" in each for each in records):
            raise Failure(f"{name} is damaged: a record names no package")
        return records

    def packages(self) -> list[Installed]:
        """dpkg writes its latest changes to updates/, and later to status."""
        updates = filter(str.isdigit, self.root.names_in(f"{DATABASE}/updates"))
        apart = [
            f"status.d/{name}"
            for name in self.root.names_in(f"{DATABASE}/status.d")
            if not name.endswith(".md5sums")
        ]
        found: dict[tuple[str, str], Installed | None] = {}
        for name in "status", *(f"updates/{each}" for each in updates), *apart:
            file = f"{DATABASE}/{name}"
            for each in self.records_in(file):
                key = each["package"], each.get("architecture", "")
                record = file if name.startswith("status.d/") else None
                gone = each.get("status", "").endswith(WITHOUT_FILES)
                version = each.get("version", "")
                found[key] = None if gone else Installed(*key, version, record)
        if not found:
            raise Failure(f"{DATABASE} lists none; only dpkg's database can be read")
        return [package for key in sorted(found) if (package := found[key])]

    def listed_files(self, package: Installed) -> list[str]:
        if package.record:
            if (sums := self.root.text_at(f"{package.record}.md5sums")) is not None:
                return [f"/{name}" for name in re.findall(r"(?m)^\w+  (.+)", sums)]
        for name in f"{package.name}:{package.architecture}", package.name:
            if (text := self.root.text_at(f"{DATABASE}/info/{name}.list")) is not None:
                return [line for line in text.split("\n") if line]
        raise Failure("dpkg has no list of its files")

    def files_of(self, package: Installed) -> list[str]:
        names = []
        for name in self.listed_files(package):
            diverted, keeper = self.diversions.get(name, (name, package.name))
            names.append(name if keeper == package.name else diverted)
        return names
