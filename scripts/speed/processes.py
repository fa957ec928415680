"""Running a program under a time and memory cap, and finding what it used."""

import json
import os
import resource
import signal
import subprocess
import sys
import sysconfig
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from speed.markdown import duration

PEERS = {"reference": "omni-extract-bench==1.0.0", "llama": "llama-extract-bench==1.0.0"}
SCRIPTS = Path(sysconfig.get_path("scripts"))
_ENOUGH_SECONDS = 1.5
_PEER_SECONDS = 1800


class Usage(NamedTuple):
    seconds: float
    """CPU time, that of any workers included."""
    wall: float
    megabytes: float
    """The peak of the largest process."""
    failure: str | None
    counts: Any = None

    def __str__(self) -> str:
        return self.failure or f"{duration(self.seconds)}, {self.megabytes:,.0f} MB"

    def over(self, other: "Usage") -> float:
        """How many times as long this took. It is NaN, which meets no goal, if either failed."""
        return float("nan") if self.failure or other.failure else self.seconds / other.seconds


def prepare(function: str, *calls: Sequence[object]) -> None:
    """Call MODULE.FUNCTION of this package with each list of arguments.

    Other processes do it, since the peak memory of every program that we start begins from ours.
    """
    with ProcessPoolExecutor(max(1, min(len(calls), os.cpu_count() or 1))) as pool:
        list(pool.map(partial(_call, function), calls))


def _call(function: str, arguments: Sequence[object]) -> None:
    module, _, name = function.partition(".")
    getattr(import_module(f"speed.{module}"), name)(*arguments)


@dataclass(frozen=True)
class Machine:
    environments: Path
    peer_python: str
    seconds: int
    gigabytes: float

    @cache  # noqa: B019  (there is one Machine, and it lives as long as the process)
    def programs(self, peer: str) -> Path:
        """The folder of a peer's programs, in an environment of its own."""
        folder, uv = self.environments / peer, SCRIPTS / "uv"
        if not folder.exists():
            subprocess.run([uv, "venv", "-q", "--python", self.peer_python, folder], check=True)
        install = [uv, "pip", "install", "-q", "--compile-bytecode", "--python", folder, PEERS[peer]]
        subprocess.run(install, check=True)
        return folder / "bin"

    def score(self, scorer: str, cases: Path) -> Usage:
        """The time inside a scorer's function. `scorer` is a peer, or one of goldleaf's rule sets."""
        words = Path(__file__).with_name("timed.py"), scorer, cases
        if scorer in PEERS:
            return replace(self, seconds=_PEER_SECONDS).inside(self.programs(scorer) / "python", *words)
        return self.inside(sys.executable, *words)

    def inside(self, *words: object) -> Usage:
        """A program that times a part of itself, and prints the `seconds` as JSON."""
        usage, printed = self._run(words, None)
        return usage if usage.failure else usage._replace(**json.loads(printed))

    def command(self, *words: object, folder: Path | None = None, runs: int = 5) -> Usage:
        """A whole process: the median of this many runs, or of fewer once they have taken some seconds."""
        usages: list[Usage] = []
        while len(usages) < runs and sum(each.wall for each in usages) < _ENOUGH_SECONDS:
            usages.append(self._run(words, folder)[0])
        return sorted(usages, key=lambda each: each.seconds)[(len(usages) - 1) // 2]

    def goldleaf(self, *words: object, folder: Path | None = None, runs: int = 5) -> Usage:
        return self.command(SCRIPTS / "goldleaf", *words, folder=folder, runs=runs)

    def _run(self, words: Sequence[object], folder: Path | None) -> tuple[Usage, bytes]:
        def cap() -> None:
            # RLIMIT_CPU would make the CPU clock tick only every few milliseconds.
            signal.alarm(self.seconds)
            resource.setrlimit(resource.RLIMIT_AS, (int(self.gigabytes * 1e9),) * 2)

        with TemporaryFile() as out, TemporaryFile() as err:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, words)), stdout=out, stderr=err, cwd=folder, preexec_fn=cap
            )
            _, status, used = os.wait4(process.pid, 0)
            wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
            out.seek(0)
            err.seek(0)
            seconds, failure = used.ru_utime + used.ru_stime, None
            errors = err.read().decode(errors="replace")
            # An audit that finds errors has done its work, and exits with 1.
            if process.returncode not in (0, 1) or "Traceback" in errors:
                last = errors.strip().rpartition("\n")[2]
                failure = f"over {self.seconds} s" if wall >= self.seconds else last[:60] or "killed"
            elif "failed every document" in errors:  # A prediction past a limit was not scored.
                failure = "refused"
            return Usage(seconds, wall, used.ru_maxrss / 1024, failure), out.read()
