"""The pool of processes for long runs."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import wait
from typing import Any

from freemoments.cli.output import interrupt_as, show_progress
from freemoments.errors import UnsupportedError

__all__ = ["long_run"]


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with(parent: Any) -> None:
        wait([parent.sentinel])
        os._exit(1)

    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()


@contextmanager
def long_run(use_pool: bool) -> Iterator[dict[str, Any]]:
    """Yield the ``executor`` and ``progress`` arguments of a run, and stop its workers afterwards."""
    with ExitStack() as rows_phase:
        rows_phase.enter_context(interrupt_as(is_exception=True))
        pool = None
        if use_pool:
            context = multiprocessing.get_context("spawn")
            pool = ProcessPoolExecutor(mp_context=context, initializer=_start_worker)
            rows_phase.callback(_stopper(pool))

        def progress(done: int, count: int) -> None:
            show_progress(done, count)
            if done == count:  # what remains runs inside FLINT, and leaves nothing to clean up
                rows_phase.close()

        try:
            yield {"executor": pool, "progress": progress}
        except BrokenExecutor:
            raise UnsupportedError(
                "a worker process was ended, perhaps for lack of memory; lower the degree"
            ) from None


def _stopper(pool: ProcessPoolExecutor) -> Callable[[], None]:
    def stop() -> None:
        for worker in multiprocessing.active_children():
            worker.terminate()
        pool.shutdown(cancel_futures=True)

    return stop
