"""Runs independent tasks on threads, or on the joblib backend that the user has chosen."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed
from joblib.parallel import get_active_backend
from threadpoolctl import ThreadpoolController

T = TypeVar("T")

# Tasks are sized in rough seconds of work.
_WORTH_A_THREAD = 2e-3
_LONGEST_TASK = 0.1
_TASKS_PER_WORKER = 8
_ATTEMPTS = 4


class Workers(NamedTuple):
    """An estimator's ``n_jobs`` and ``verbose``."""

    n_jobs: int | None = None
    verbose: bool = False

    def size(self) -> int:
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise ValueError(f"n_jobs must be None or a non-zero integer; got {self.n_jobs!r}.")
        wanted = self.n_jobs
        if wanted is None:
            backend, configured = get_active_backend()
            wanted = configured or backend.default_n_jobs
        return 1 if wanted == 1 else _backend().effective_n_jobs(wanted)

    def sharing_blas(self) -> AbstractContextManager[Any]:
        """While several tasks multiply matrices, each should keep to one thread."""
        return _blas().limit(limits=1, user_api="blas") if self.size() > 1 else nullcontext()

    def split(self, seconds: np.ndarray) -> list[slice]:
        """Cut items of the given cost into runs: enough to share out, each soon over."""
        total, workers = seconds.sum(), self.size()
        shares = min(total / _WORTH_A_THREAD, workers * _TASKS_PER_WORKER) if workers > 1 else 1
        count = int(min(max(shares, total / _LONGEST_TASK), len(seconds)))
        if count <= 1:
            return [slice(0, len(seconds))]
        cuts = np.searchsorted(np.cumsum(seconds), np.arange(1, count) * (total / count))
        edges = np.unique([0, *cuts, len(seconds)]).tolist()
        return list(map(slice, edges, edges[1:]))

    def run(
        self,
        function: Callable[..., T],
        tasks: Sequence[tuple[Any, ...]],
        label: str,
        *,
        seconds: float = np.inf,
        shared_memory: bool = False,
    ) -> Iterator[T]:
        """Yield ``function(*task)`` for each task, in order."""
        workers = min(self.size(), len(tasks))
        remote = workers > 1 and not getattr(_backend(), "supports_sharedmem", False)
        if remote and shared_memory:
            workers = min(workers, cpu_count())  # the count was of the cluster's cores
        if remote and not shared_memory:
            results = _on_backend(function, tasks, self.n_jobs)
        elif workers > 1 or (seconds > 3 * _LONGEST_TASK and _hears_interrupts()):
            results = _on_threads(function, tasks, max(workers, 1))
        else:
            results = (function(*task) for task in tasks)
        if not self.verbose:
            return results
        from tqdm.auto import tqdm

        return iter(tqdm(results, desc=label, total=len(tasks)))


SERIAL = Workers(n_jobs=1)


def interruptible(function: Callable[..., T], *args: Any, seconds: float = np.inf) -> T:
    """Make one long compiled call in such a way that Ctrl-C does not wait for it."""
    if seconds < _LONGEST_TASK:
        return function(*args)
    (result,) = SERIAL.run(function, [args], "", seconds=seconds)
    return result


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController()


def _backend() -> Any:
    return get_active_backend(prefer="threads")[0]


def _hears_interrupts() -> bool:
    return threading.current_thread() is threading.main_thread()


def _on_threads(
    function: Callable[..., T], tasks: Sequence[tuple[Any, ...]], workers: int
) -> Iterator[T]:
    """Many of our calls last a few milliseconds, which rules out the ready-made pools.

    joblib polls every 10 ms, ThreadPool takes 2 ms to start and stop, and ThreadPoolExecutor
    holds up exit after Ctrl-C.
    """
    results: deque[Future[T]] = deque(Future() for _ in tasks)
    waiting = deque(zip(results, tasks, strict=True))

    def work() -> None:
        with suppress(IndexError):  # no task is left
            while True:
                result, task = waiting.popleft()
                try:
                    result.set_result(function(*task))
                except BaseException as error:
                    result.set_exception(error)

    threads = [threading.Thread(target=work, daemon=True) for _ in range(workers)]
    try:
        for thread in threads:
            thread.start()
        while results:
            yield results.popleft().result()
    finally:
        waiting.clear()
    for thread in threads:
        thread.join()


def _on_backend(
    function: Callable[..., T], tasks: Sequence[tuple[Any, ...]], n_jobs: int | None
) -> Iterator[T]:
    done = 0
    for attempt in range(1, _ATTEMPTS + 1):
        parallel = Parallel(n_jobs=n_jobs, return_as="generator", batch_size=1)
        try:
            for result in parallel(delayed(function)(*task) for task in tasks[done:]):
                done += 1
                yield result
            return
        except CancelledError:  # Dask lost the only worker that held an argument
            if attempt == _ATTEMPTS:
                raise
