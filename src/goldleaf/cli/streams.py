"""Making stdout and stderr fit for any terminal, locale and pipe."""

import codecs
import io
import os
import sys
from pathlib import Path
from typing import Any

# One character each, so that tables stay aligned.
_IN_ASCII = str.maketrans({"–": "-", "…": "~"})


class _Pipe(io.FileIO):
    """Drops what its reader has left, as `| head` does. The work goes on, and the exit code stays true."""

    _failed = False

    def write(self, data: Any) -> int:
        if not self._failed:
            try:
                return super().write(data)
            except OSError as error:
                # A full disk is reported once, and not again as a traceback when Python flushes on exit.
                self._failed = True
                if not isinstance(error, BrokenPipeError):
                    raise
        return len(data)


def prepare_streams() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Ids come from file names, so without UTF-8 mode they, and the signature, would follow the locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    codecs.register_error("goldleaf", _respelt)
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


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


def _respelt(error: UnicodeError) -> tuple[str, int]:
    """Values come in any script, and a terminal's encoding may lack some of them, or our own signs."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_IN_ASCII)
    return text.encode("ascii", "backslashreplace").decode(), error.end
