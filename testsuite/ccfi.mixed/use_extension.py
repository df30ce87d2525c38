"""Loads the hardened module with a thread running, and calls it from both."""

import importlib
import sys
import threading

sys.path.insert(0, ".")
loaded = threading.Event()
results = []


def use():
    loaded.wait()

    class Derived(hardened.Thing):
        pass

    for kind in (hardened.Thing, Derived):
        results.extend(kind().apply(lambda _, n: n) for _ in range(1000))


thread = threading.Thread(target=use)
thread.start()
hardened = importlib.import_module("hardened")
if len(sys.argv) > 1:
    hardened.Thing().corrupt()
loaded.set()
use()
thread.join()
assert results == [2] * 4000
