"""Makes a flat apt repository of the packages that are fit to install."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import shutil

from ccfi.commands import output_of
from ccfi.debian.edits import replace_file
from ccfi.debian.verdicts import Result, Verdict
from ccfi.rebuild.store import Store

ORIGIN = "ccfi-rebuild"


def fit_p(result: Result) -> bool:
    suspect = (Verdict.REPORT, Verdict.FAILS_HARDENED, Verdict.FAILED)
    return result.hardened.steps > 0 and result.verdict not in suspect


def publish(store: Store) -> None:
    """Only pool/ and the indexes are ours.  Packages beside them are indexed too."""
    root = store.root / "repository"
    pool = root / "pool"
    if pool.exists():
        shutil.rmtree(pool)
    pool.mkdir(parents=True)
    for name, result in store.results.items():
        if fit_p(result):
            (pool / name).mkdir()
            for path in (store.packages / name).glob("*deb"):
                (pool / name / path.name).hardlink_to(path)
    packages = output_of("apt-ftparchive", "packages", ".", cwd=root)
    replace_file(root / "Packages", os.fsencode(packages))
    # A signature would be of the old one.
    for name in "Release", "InRelease", "Release.gpg":
        (root / name).unlink(missing_ok=True)
    origin = f"-oAPT::FTPArchive::Release::Origin={ORIGIN}"
    release = output_of("apt-ftparchive", origin, "release", ".", cwd=root)
    replace_file(root / "Release", os.fsencode(release))
