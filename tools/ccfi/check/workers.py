"""Shares work among processes, and gives the results in order."""
# SPDX-License-Identifier: GPL-3.0-or-later

import os
import pickle
import signal
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TypeVar

from ccfi.failure import Failure

Item = TypeVar("Item")
Result = TypeVar("Result")

# These are for the main thread.  SIGPIPE would end us when a worker dies.
MAIN_SIGNALS = {signal.SIGINT, signal.SIGPIPE, signal.SIGALRM}

# In a worker: what to do for the item with an index.  It comes by fork, so that only
# the results are pickled.
job: Callable[[int], object]


class WorkerLost(Failure):
    def __init__(self) -> None:
        super().__init__("a worker died; if memory is short, give a smaller --jobs")


@contextmanager
def signals_held() -> Iterator[None]:
    """Threads that start meanwhile keep them blocked."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, MAIN_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def start_worker(
    work: Callable[[int], object], lifeline: tuple[int, int], scratch: str
) -> None:
    """It ends at once when the parent closes LIFELINE, or dies."""
    global job
    job, tempfile.tempdir = work, scratch

    def watch() -> None:
        os.read(lifeline[0], 1)
        os._exit(1)

    os.close(lifeline[1])
    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, MAIN_SIGNALS)


def run_job(index: int, result: Path) -> None:
    """The pool would wait for ever if a worker died within a long message."""
    result.write_bytes(pickle.dumps(job(index)))


def from_pool(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> Generator[Result, None, None]:
    """Yield nothing if there can be no pool: it needs /dev/shm, for one thing."""
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    with ExitStack() as cleanup:
        try:
            scratch = cleanup.enter_context(
                tempfile.TemporaryDirectory(prefix="ccfi-check.")
            )
            files = [Path(scratch, str(index)) for index in range(len(items))]
            lifeline = os.pipe()
            cleanup.callback(os.close, lifeline[0])
            writer = cleanup.enter_context(open(lifeline[1], "wb"))
            with signals_held():
                pool = ProcessPoolExecutor(
                    jobs,
                    multiprocessing.get_context("fork"),
                    start_worker,
                    (lambda index: work(items[index]), lifeline, scratch),
                )
                futures = [pool.submit(run_job, *each) for each in enumerate(files)]
                cleanup.callback(pool.shutdown)
                cleanup.callback(writer.close)  # First, or shutdown would wait.
        except BrokenProcessPool as error:
            raise WorkerLost from error
        except (OSError, RuntimeError):
            return
        for future, file in zip(futures, files):
            try:
                future.result()
            except BrokenProcessPool as error:
                raise WorkerLost from error
            except OSError:  # There is no room for the result.
                return
            yield pickle.loads(file.read_bytes())
            file.unlink()


def results_of(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> Generator[Result, None, None]:
    """WORK must raise nothing.  What no pool does is done here."""
    done, jobs = 0, min(jobs, len(items))
    if jobs > 1:
        with closing(from_pool(work, items, jobs)) as results:
            for result in results:
                done += 1
                yield result
    yield from map(work, items[done:])
