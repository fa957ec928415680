"""Running a program under a time and memory cap, and finding what it used."""

import json
import os
import resource
import signal
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

PEERS = {"reference": "omni-extract-bench==1.0.0", "llama": "llama-extract-bench==1.0.0"}
SCRIPTS = Path(sysconfig.get_path("scripts"))


class Usage(NamedTuple):
    seconds: float
    """CPU time, that of any workers included."""
    wall: float
    megabytes: float
    """The peak of the largest process."""
    failure: str | None
    counts: Any = None

    def __str__(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1000:.3g} ms"
        return self.failure or f"{time}, {self.megabytes:,.0f} MB"


def prepare(function: str, *arguments: object) -> None:
    """Call a function of `inputs` in another process, since a child's peak memory starts from ours."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(_call_inputs, function, *arguments).result()


def _call_inputs(function: str, *arguments: object) -> None:
    from speed import inputs

    getattr(inputs, function)(*arguments)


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
        python = self.programs(scorer) / "python" if scorer in PEERS else sys.executable
        usage, printed = self._run([python, Path(__file__).with_name("timed.py"), scorer, cases])
        return usage if usage.failure else usage._replace(**json.loads(printed))

    def command(self, *words: object, runs: int = 5) -> Usage:
        """A whole process: the median of some runs."""
        return sorted(self._run(list(words))[0] for _ in range(runs))[runs // 2]

    def _run(self, words: list[Any]) -> tuple[Usage, bytes]:
        def cap() -> None:
            # RLIMIT_CPU would make the CPU clock tick only every few milliseconds.
            signal.alarm(self.seconds)
            resource.setrlimit(resource.RLIMIT_AS, (int(self.gigabytes * 1e9),) * 2)

        with TemporaryFile() as out, TemporaryFile() as err:
            start = time.perf_counter()
            process = subprocess.Popen(list(map(str, words)), stdout=out, stderr=err, preexec_fn=cap)
            _, status, used = os.wait4(process.pid, 0)
            wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
            out.seek(0)
            err.seek(0)
            seconds, failure = used.ru_utime + used.ru_stime, None
            if process.returncode:
                last = err.read().decode(errors="replace").strip().rpartition("\n")[2]
                failure = f"over {self.seconds} s" if wall >= self.seconds else last[:40] or "killed"
            return Usage(seconds, wall, used.ru_maxrss / 1024, failure), out.read()
