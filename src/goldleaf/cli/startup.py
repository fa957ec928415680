"""Process-wide settings for a command: streams, signals, threads and the garbage collector."""

import codecs
import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from goldleaf.common.collector import tune_memory

# One character each, so that tables stay aligned.
_IN_ASCII = str.maketrans({"–": "-", "…": "~"})
_READER_GONE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class _Pipe(io.FileIO):
    """Discards output once the reader has gone, as with `| head`, so the command finishes normally."""

    _failed = False

    def write(self, data: Any) -> int:
        if not self._failed:
            try:
                return super().write(data)
            except OSError as error:
                # A full disk is reported once, and not again as a traceback when Python flushes on exit.
                self._failed = True
                if error.errno not in _READER_GONE:
                    raise
        return len(data)


def prepare_to_score() -> None:
    """Speed up scoring. Do not call it before running an extractor, which would inherit the environment."""
    # numpy's and scipy's BLAS threads spin on starting, and the matrices here are too small for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    tune_memory()


def prepare_streams() -> None:
    """Set up stdout and stderr so that no locale, encoding or closed pipe can crash the command."""
    if sys.getfilesystemencoding() == "ascii":
        # Ids come from file names. Without UTF-8 mode, they and the signature would depend on the locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    codecs.register_error("goldleaf", _escape_to_ascii)
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


@contextmanager
def running_plugins() -> Iterator[None]:
    """Send whatever an adapter prints to stderr, and treat SIGTERM as Ctrl-C, until the block ends."""
    sys.stdout.flush()
    stdout, handler = os.dup(1), signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)
        signal.signal(signal.SIGTERM, handler)


def _prepared(stream: Any) -> Any:
    if stream is None:  # It was closed, as by >&-.
        return Path(os.devnull).open("w", encoding="utf-8", errors="goldleaf")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        stream.reconfigure(errors="goldleaf")
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, stream.encoding, "goldleaf", line_buffering=True)


def _escape_to_ascii(error: UnicodeError) -> tuple[str, int]:
    """An encoding error handler that replaces the characters which the stream's encoding lacks."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_IN_ASCII)
    return text.encode("ascii", "backslashreplace").decode(), error.end
