"""The parts of ccfi-tune that need no profile: tuning.py TEST COMPILER."""

import random
import resource
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

from ccfi.failure import Failure
from ccfi.tune.choice import Candidates
from ccfi.tune.lists import Ignorelist
from ccfi.tune.search import MOST_STEPS, MOST_TRIMS, NEAR_ENOUGH, Trial, search
from ccfi.tune.timing import Overhead


def choice():
    costs = Counter(parse=400, step=300, push=200, pop=80, once=10, twice=10)
    candidates = Candidates(costs, {"parse", "once"})
    assert candidates.costing(0) == []
    assert candidates.costing(300) == ["step"]
    assert candidates.costing(580) == ["step", "push", "pop"]
    # Once an array cannot be spared, it spares the others.
    assert candidates.costing(600) == ["step", "parse"]
    assert "once" not in candidates.costing(990)
    assert sorted(candidates.costing(1e9)) == sorted(costs)


def search_once(chance):
    """The program is a model.  Its samples misjudge each function, and show some
    only once another is fast."""
    count = chance.randint(1, 99)
    costs = {f"f{i}": 1 / (i + 3) for i in range(count)}
    hosts = {x: "f0" for x in costs if x != "f0" and chance.random() < 0.2}
    savings = {name: cost * chance.uniform(0, 2) for name, cost in costs.items()}
    scale = chance.uniform(0.1, 1) / sum(savings.values())
    arrays = {name for name in costs if chance.random() < 0.2} - {"f0"}
    trials = []

    def measure(names):
        full = [name for name in costs if name not in names]
        seen = {name: costs[name] for name in full if hosts.get(name) not in full}
        overhead = Overhead(0.1 + scale * sum(savings[name] for name in full), 0)
        trials.append(Trial(names, overhead, Candidates(seen, arrays)))
        return trials[-1]

    first = measure([])
    budget = chance.uniform(0.05, first.overhead.value)
    found = search(first, first.overhead.value / sum(costs.values()), budget, measure)
    assert found in trials and len(trials) <= 1 + MOST_STEPS + MOST_TRIMS
    assert (found.overhead.value <= budget) == (budget >= 0.1)
    # It gives away no more than one function's worth.
    assert budget - found.overhead.value < NEAR_ENOUGH + scale * max(savings.values())


def searches():
    costs = {"parse": 0.2, "push": 0.1, "pop": 0.1}

    def measure(names):
        left = {name: cost for name, cost in costs.items() if name not in names}
        return Trial(names, Overhead(sum(left.values())), Candidates(left, {"parse"}))

    assert "parse" not in search(measure([]), 0.85, 0.21, measure).names

    chance = random.Random(1)
    for _ in range(300):
        search_once(chance)


def lists():
    Path("fast.c").write_text("int quick$1 (int (*f) (void)) { return f () + 1; }")
    path = Path("list")

    def code():
        options = ["-O2", "-fplugin-arg-ccfi-ignorelist=list", "-S", "-o-", "fast.c"]
        return subprocess.check_output([sys.argv[2], *options], text=True)

    for original in (
        b"",
        b"# A comment with no line end",
        b"\xef\xbb\xbf[fptr]\r\nfield:a.b=loose\r\n",
        b"# caf\xe9\r  [return] # Why.\rfun:other",
        b"[fptr]\nfun:other\n[*]\n",
        b"#!special-case-list-v1\n[fptr|vptr]\nfun:(a|b)\n",
    ):
        path.write_bytes(original)
        path.chmod(0o640)
        assert "__ccfi_return_mask" not in code()
        ignorelist = Ignorelist(path)
        ignorelist.extend(["dropped"], "first")
        ignorelist.extend(["quick$1", "_ZN1a1bEv"], "second")
        text = path.read_bytes()
        assert text.startswith(original) and b"dropped" not in text
        assert b"# a::b()" in text and path.stat().st_mode & 0o777 == 0o640
        assert "__ccfi_return_mask" in code(), text
        ignorelist.restore()
        assert path.read_bytes() == original

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(original) + 25, limits[1]))
    with suppress(OSError):
        ignorelist.end_with(b"fun:the_disk_is_full_after_this=fast")
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == original

    path.write_text("fun:typed_meanwhile")
    try:
        ignorelist.restore()
    except Failure:
        assert path.read_text() == "fun:typed_meanwhile"
    else:
        raise AssertionError("an edit went unnoticed")


{"choice": choice, "search": searches, "lists": lists}[sys.argv[1]]()
