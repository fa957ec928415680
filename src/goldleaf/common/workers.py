"""Mapping a function over work items: in this process, in local worker processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing.connection import wait
from types import ModuleType
from typing import Any, TypeVar

from goldleaf.common.cluster import on_cluster
from goldleaf.common.collector import tune_memory
from goldleaf.common.errors import GoldleafError

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]
"""Called with the number of items done, and the number in all."""
Batch = Callable[[], list[Any]]

BATCH_SECONDS = 0.04
"""Long enough that sending a batch costs little beside it, short enough that workers finish together."""
BATCHES_AHEAD = 8
"""How far each worker may run ahead of the result that is due next. This is what bounds memory."""


def map_work(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    seconds: Sequence[float] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    finish: Callable[[list[Result]], None] | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item, in the order of `items`, wherever it was computed.

    The function, items and results must pickle, and the function must live in an importable module.
    `seconds` is a rough guess of each item's CPU time (by default, one second each). It groups quick items
    into batches, and when `workers` is None it decides how many processes are worth starting (none for a
    small job). Put the slowest items first. `workers=1` stays in this process. `cluster` is
    the address of a Dask scheduler whose workers have goldleaf and see the same files. `finish` may
    replace a batch's results, in their list, before they leave the worker.

    An exception from `function` is raised here. A local worker that dies raises GoldleafError; on a cluster
    its work is done again, so long as any is left. However the iteration ends, no local worker outlives it.
    """
    if workers is not None and workers < 1:
        raise GoldleafError(f"The number of workers must be 1 or more, not {workers}.")
    seconds = [1.0] * len(items) if seconds is None else seconds
    batches: list[Batch] = [partial(_apply, function, finish, items[part]) for part in _batch_slices(seconds)]
    workers = min(workers or _workers_worth_starting(sum(seconds)), len(batches))

    # The first report waits until the workers are up: a progress bar has a thread, which rules out fork.
    started = partial(progress, 0, len(items)) if progress else lambda: None
    if cluster is not None:
        finished = on_cluster(batches, cluster, started, BATCHES_AHEAD)
    elif workers > 1 and not multiprocessing.current_process().daemon:  # A daemon may have no children.
        finished = _in_workers(batches, workers, started)
    else:
        finished = _in_process(batches, started)
    done = 0
    with closing(finished):
        for results in finished:
            done += len(results)
            if progress:
                progress(done, len(items))
            yield from results


def _apply(
    function: Callable[[Item], Result], finish: Callable[[list[Result]], None] | None, items: Sequence[Item]
) -> list[Result]:
    results = [function(item) for item in items]
    if finish:
        finish(results)
    return results


def _batch_slices(seconds: Sequence[float]) -> Iterator[slice]:
    start, load = 0, 0.0
    for end, cost in enumerate(seconds, 1):
        load += cost
        if load >= BATCH_SECONDS or end == len(seconds):
            yield slice(start, end)
            start, load = end, 0.0


def _can_fork() -> bool:
    """Forking saves a worker's imports, but is unsafe on macOS and while other threads run."""
    return sys.platform == "linux" and threading.active_count() == 1


def usable_cores() -> int:
    """The cores that this process may use, up to the number of pipes that Windows can wait on."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 61)


def _workers_worth_starting(seconds: float) -> int:
    least_seconds = 0.2 if _can_fork() else 1.5
    return max(1, min(usable_cores(), int(seconds / least_seconds)))


def _in_process(batches: list[Batch], started: Callable[[], None]) -> Generator[list[Any], None, None]:
    started()
    for batch in batches:
        yield batch()


def _in_workers(
    batches: list[Batch], count: int, started: Callable[[], None]
) -> Generator[list[Any], None, None]:
    """Give each worker a pipe of its own, so that its death shows as end-of-file on that pipe.

    The standard library's pools share one pipe, and wait for ever if a worker is killed while writing to it.
    """
    inherited = batches if _can_fork() else None  # A forked worker has them already, and needs only an index.
    with _workers(count, inherited) as processes:
        started()
        idle, sent = list(processes), 0
        busy: dict[Any, int] = {}
        ready: dict[int, list[Any]] = {}
        due = 0
        while due < len(batches):
            while idle and sent < min(len(batches), due + count * BATCHES_AHEAD):
                pipe = idle.pop()
                with _reporting_death(processes[pipe]):
                    pipe.send(sent if inherited else batches[sent])
                busy[pipe], sent = sent, sent + 1
            if due in ready:
                yield ready.pop(due)
                due += 1
            answered: list[Any] = wait(busy, timeout=0 if due in ready or not busy else None)
            for pipe in answered:
                with _reporting_death(processes[pipe]):
                    outcome = pipe.recv()
                if isinstance(outcome, Exception):
                    raise outcome
                ready[busy.pop(pipe)] = outcome
                idle.append(pipe)


@contextmanager
def _workers(count: int, inherited: list[Batch] | None) -> Iterator[dict[Any, Any]]:
    """Start worker processes, keyed by the parent's end of their pipes, and kill them afterwards."""
    context: Any = multiprocessing.get_context("fork" if inherited else "spawn")
    processes = {}
    try:
        with _main_module_hidden(), warnings.catch_warnings():
            # The threads that Python warns of can only be numpy's and Arrow's, which both handle a fork.
            warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
            for _ in range(count):
                ours, theirs = context.Pipe()
                with theirs:
                    process = context.Process(target=_serve, args=(theirs, inherited), daemon=True)
                    process.start()
                    processes[ours] = process
        yield processes
    finally:
        for pipe, process in processes.items():
            process.kill()
            process.join()
            pipe.close()


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Hide `__main__` while spawning, or each worker would run the caller's script again."""
    main = sys.modules["__main__"]
    if not _can_fork():
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _reporting_death(process: Any) -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        process.join(5)
        raise GoldleafError(
            f"A worker process died (exit code {process.exitcode}), so there is no result. The usual cause "
            "is too little memory: try again with fewer workers, such as --workers 1."
        ) from None


def _serve(pipe: Any, inherited: list[Batch] | None) -> None:
    """A worker's main loop. It ignores Ctrl-C, which the parent handles."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The other cores have workers of their own.
    gc.freeze()  # Walking the objects of the parent would copy all their pages.
    tune_memory()
    try:
        while True:
            order = pipe.recv()
            pipe.send(_outcome(inherited[order] if inherited else order))
    except (EOFError, ConnectionError):
        return


def _outcome(batch: Batch) -> list[Any] | Exception:
    try:
        return batch()
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return error


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
