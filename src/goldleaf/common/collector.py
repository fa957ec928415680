"""Pausing the garbage collector while many objects are made."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


@contextmanager
def collector_paused(collect: bool = True) -> Iterator[None]:
    """Parsed JSON has no cycles, yet the garbage collector would walk all of it repeatedly.

    With `collect`, what was made meanwhile is collected once at the end, in case a few objects in a cycle
    hold large arrays.
    """
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            if collect:
                gc.collect(0)
            gc.enable()


def tune_memory() -> None:
    """Settings for a process of goldleaf's own. No other process inherits them."""
    # Imports and results are many objects and little garbage, and a final collection at exit is wasted work.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    reuse_freed_memory()


@cache
def reuse_freed_memory() -> None:
    """Free one large block, which raises glibc's mmap threshold, so that later arrays reuse freed memory.

    Otherwise each array is returned to the system, and the next one page-faults.
    """
    bytes(31 << 20)
