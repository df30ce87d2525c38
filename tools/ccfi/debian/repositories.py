"""Fetches source packages from the repositories that apt gets binaries from."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import pwd
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from ccfi.commands import Command, output_of
from ccfi.failure import Failure


class NotFetched(Failure):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"cannot fetch {name}: {cause}")
        self.cause = cause


def configured_path(setting: str) -> Path:
    assignment = output_of("apt-config", "shell", "path", setting)
    return Path("".join(shlex.split(assignment)).removeprefix("path="))


def as_sources(path: Path) -> bytes:
    """Change each entry's type, and leave all else for apt itself to read.

    python3-apt's reader rejects signed-by, and files that are not UTF-8."""
    text = b"\n".join([*path.read_bytes().splitlines(), b""])
    if path.suffix == ".sources":
        field = rb"(?mi)^Types[ \t]*:.*(?:\n(?:#|[ \t]+\S).*)*"
        return re.sub(field, b"Types: deb-src", text)
    return re.sub(rb"(?m)^[ \t]*deb(?=[ \t])", b"deb-src", text)


def private_apt(state: Path) -> list[str]:
    """Return an apt-get that reads the system's repositories as sources.

    It has lists of its own, so it needs neither root nor deb-src lines."""
    main = configured_path("Dir::Etc::SourceList/f")
    parts = configured_path("Dir::Etc::SourceParts/d")
    shutil.rmtree(state / "parts", ignore_errors=True)  # Those of an earlier call.
    for directory in ("main", "parts", "lists/partial"):
        (state / directory).mkdir(parents=True, exist_ok=True)
    files = {state / "main" / main.name: main}
    for pattern in "*.list", "*.sources":
        files |= {state / "parts" / path.name: path for path in parts.glob(pattern)}
    for copy, path in files.items():
        copy.write_bytes(as_sources(path) if path.is_file() else b"")
    settings = {
        "Dir::Etc::SourceList": state / "main" / main.name,
        "Dir::Etc::SourceParts": state / "parts",
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
        "APT::Sandbox::User": pwd.getpwuid(os.geteuid()).pw_name,
    }
    # The hooks would record an update of the system's own lists.
    hooks = ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success")
    (state / "apt.conf").write_text(
        "".join(f"#clear APT::Update::{hook};\n" for hook in hooks), encoding="utf-8"
    )
    options = (f"-o{key}={value}" for key, value in settings.items())
    return ["apt-get", "-qq", f"-c{state}/apt.conf", *options]


def with_real_names(message: str, state: str) -> str:
    main = configured_path("Dir::Etc::SourceList/f").parent
    parts = configured_path("Dir::Etc::SourceParts/d")
    message = message.replace(f"{state}/main", str(main))
    return message.replace(f"{state}/parts", str(parts))


def update(apt: list[str], state: str) -> None:
    """Many a repository has no sources, so one that fails is only reported."""
    command = Command([*apt, "update"])
    command.run()
    for line in with_real_names(command.messages, state).splitlines():
        if "configured multiple times" not in line:
            print(f"   apt: {line}", file=sys.stderr)


def download(name: str, directory: Path) -> Path:
    """Return the .dsc file."""
    with tempfile.TemporaryDirectory() as state:
        apt = private_apt(Path(state))
        update(apt, state)
        try:
            output_of(*apt, "source", "--download-only", name, cwd=directory)
        except Failure as failure:
            lines = with_real_names(str(failure), state).splitlines()
            cause = next((line for line in lines if line.startswith("E:")), lines[0])
            if "deb-src" in cause:
                cause = "apt's sources name no repository"
            raise NotFetched(name, cause) from failure
    return next(directory.glob("*.dsc"))
