"""Timing the workbench's answers over HTTP. These are times on the clock, since a person waits for them."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from goldleaf.web.names import values_file
from speed.bench import Bench
from speed.features import Call, Size, write_workloads
from speed.markdown import Table, duration


class _Client:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._address, self._token = parts.netloc, parts.query.removeprefix("token=")

    def ask(self, path: str, /, **body: Any) -> Any:
        connection = HTTPConnection(self._address)
        connection.request(
            "POST" if body else "GET", f"/{self._token}/{path}", json.dumps(body) if body else None
        )
        response = connection.getresponse()
        content = response.read()
        connection.close()
        if response.status != 200:
            raise RuntimeError(f"{path}: {content!r}")
        is_data = path.startswith("api/") and "json" in response.headers["Content-Type"]
        return json.loads(content) if is_data else content

    def await_fresh(self, path: str) -> None:
        while not self.ask(path)["fresh"]:
            pass


def _steps(server: "subprocess.Popen[str]") -> Iterator[str]:
    """Use the workbench as a person would, and name each step once it is done."""
    client = _Client(server.stdout.readline().strip())
    yield "Start"
    client.await_fresh("api/progress")
    yield "The first pass"
    client.ask("index.html")
    yield "Open the leaderboard"
    client.ask(values_file("r0"))
    yield "Open a document's verdicts"
    client.ask("api/picture?document=r0&page=1")
    yield "Draw a page"
    client.ask("api/locate", document="r0", path="lines[1].total_2", reading="12.5")
    yield "Find a value in the PDF"
    client.ask("api/queue")
    version = client.ask("api/document?document=r0")["version"]
    yield "Open a document to label"
    client.ask("api/edit", document="r0", version=version, action="set", path="lines[1].count_1", value=99)
    yield "From an edit to its score"
    client.await_fresh("api/progress")
    client.ask("index.html")
    yield "The leaderboard after the edit"
    client.await_fresh("api/audit")
    yield "The audit"


def _session(folder: Path, words: list[object]) -> dict[str, float]:
    shutil.rmtree(folder / "edited", ignore_errors=True)
    shutil.copytree(folder / "printed", folder / "edited")
    seconds, start = {}, time.perf_counter()
    with subprocess.Popen(list(map(str, words)), cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            for step in _steps(server):
                seconds[step], start = time.perf_counter() - start, time.perf_counter()
        finally:
            server.terminate()
    return seconds


def table(bench: Bench) -> Table:
    sizes = Size(10, 5), Size(bench.scaled(10_000), 3), Size(1, bench.scaled(25_000))
    yield "Step", *(f"{size}: {way}" for size in sizes for way in ("command", "Python"))
    call = Call("serve", "a", dataset="edited", port=0, no_open=True)
    folders = write_workloads(bench, sizes, ["a", "printed"])
    sessions = [
        _session(folder, words) for folder in folders for words in (call.command(), call.python(then=""))
    ]
    for step in sessions[0]:
        yield step, *(duration(session[step]) for session in sessions)
