"""What a tuned build costs, and what stays full in it."""
# SPDX-License-Identifier: GPL-3.0-or-later

from pathlib import Path

from ccfi.tune.profile import Profile
from ccfi.tune.search import Trial


def share(part: float, whole: float) -> str:
    """Never 100% for less than all."""
    return f"{1000 * part // whole / 10 if part < whole else 100:g}%"


def print_summary(
    first: Trial, old: Profile, chosen: Trial, new: Profile | None, path: Path
) -> None:
    """OLD is the profile of FIRST, and NEW that of CHOSEN if it was built."""
    made = set(chosen.names)
    functions = old.functions | (new or old).functions
    fast = made | {name for name, each in functions.items() if each.fast}
    if not new:
        fast = fast.union(*old.reach_of(made).values())
    total = len(made | functions.keys())
    full, with_arrays = total - len(fast), len((new or old).with_arrays(made))

    had = old.checks.total()
    kept: float = sum(n for name, n in (new or old).checks.items() if name not in made)
    if new:
        kept *= new.weight(chosen.overhead.value) / old.weight(first.overhead.value)
    checks = share(kept, had)
    if any(each.fast for each in old.functions.values()):
        checks = f"{checks} of the full ones" if had else "none"
    print(
        f"overhead before:  {first.overhead}",
        f"overhead now:     {chosen.overhead}",
        f"made fast:        {len(made)}, {with_arrays} with a local array, in {path}",
        f"functions:        {full} of {total} stay full ({share(full, total)})",
        f"executed checks:  {checks} stay full",
        sep="\n",
    )
