"""Settings for a process that is goldleaf's alone. A library call leaves its caller's process as it is."""

import atexit
import gc
import os


def prepare_to_score() -> None:
    """Call this first in a command that scores and runs no extractor, which would inherit the environment."""
    # numpy's and scipy's BLAS threads spin on starting, and the matrices here are too small for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage, and the last collection frees only what exiting would.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Once it has freed one block this large, glibc keeps freed memory for the next document. Until then it
    # gives each array's back to the system, and every page of the next one faults.
    bytes(31 << 20)
