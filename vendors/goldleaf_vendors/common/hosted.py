"""The base of every hosted vendor's adapter: its address, its key, and the frame around reading a reply."""

import os
import time
from abc import abstractmethod
from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Any, ClassVar
from urllib.parse import urlsplit

from goldleaf.errors import GoldleafError, require
from goldleaf.runs.adapter import Adapter, Answer, Failure, FailureKind, Job, Reply, Task, Usage, option
from goldleaf_vendors.common.evidence import separate
from goldleaf_vendors.common.http import Api, Response
from goldleaf_vendors.common.replies import complaint, dig, malformed, string, without_none
from goldleaf_vendors.common.schema.rewrites import Rewrite, as_given
from goldleaf_vendors.common.schema.transforms import restored

LATE_COST_PAUSES = (0.5, 1.5)


@dataclass(frozen=True)
class Hosted(Adapter):
    """A vendor behind an HTTP API."""

    default_url: ClassVar[str] = ""
    url_variable: ClassVar[str]

    base_url: str = option(
        "", "The API's address. By default, the vendor's usual variable or its public address."
    )

    def __post_init__(self) -> None:
        # Settled here, so that a run records the address that it really used.
        url = self.base_url or os.environ.get(self.url_variable) or self.default_url
        object.__setattr__(self, "base_url", url.strip().rstrip("/"))

    def key_variables(self) -> tuple[str, ...]:
        """Those of `keys` that may be sent to this address, the preferred one first."""
        return self.keys

    def needs_key(self) -> bool:
        return True

    def headers(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    def judge(self, response: Response) -> FailureKind | None:
        """What an HTTP error means, where this vendor departs from the shared policy."""
        return None

    def ask(self, schema: dict[str, Any]) -> Rewrite:
        """How this vendor must be asked."""
        return as_given(schema)

    @abstractmethod
    def usage(self, body: dict[str, Any]) -> Usage:
        """What a reply cost, even if it is a failure."""

    @abstractmethod
    def result(self, task: Task, body: dict[str, Any]) -> Any:
        """A reply's answer to the schema as sent, with evidence fastened to its values. Or a Failure."""

    def notes(self, body: dict[str, Any]) -> tuple[str, ...]:
        return ()

    def check(self) -> None:
        require("httpx", "vendors")
        name = type(self).__name__.lower()
        if not _is_plain_url(self.base_url):
            raise GoldleafError(
                f"{name} needs an address such as https://host/path, with no password or query in it. "
                f"Set {self.url_variable}, or pass --set base_url=URL."
            )
        key, variables = self._key(), " or ".join(self.key_variables())
        if not key and self.needs_key():
            raise GoldleafError(f"{name} needs a key. Set the environment variable {variables}.")
        if not (key.isascii() and key.isprintable()):
            raise GoldleafError(f"{variables} holds a character that no key has. Copy the key again.")

    def api(self, task: Task) -> Api:
        return Api(self.base_url, self.headers(self._key()), time.monotonic() + task.timeout, self.judge)

    def rewrite(self, schema: dict[str, Any]) -> dict[str, Any]:
        return self.ask(schema).schema

    def read(self, task: Task, reply: Reply) -> Answer:
        if not isinstance(reply.body, dict):
            raise malformed(f"is not a JSON object: {complaint(reply.body)}")
        usage, rewrite = self.usage(reply.body), self.ask(task.schema)
        try:
            result = self.result(task, reply.body)
            if result is None:
                raise malformed("holds no answer")
            prediction, evidence = separate(restored(rewrite.shape, result))
        except Failure as failure:
            raise Failure(failure.kind, failure.message, usage=usage) from None
        except RecursionError:
            raise Failure(
                FailureKind.MALFORMED, "The answer nests too deeply to read.", usage=usage
            ) from None
        return Answer(prediction, evidence, usage, rewrite.notes + self.notes(reply.body))

    def with_late_cost(self, api: Api, fetch: Callable[[], Any], body: dict[str, Any]) -> dict[str, Any]:
        """Ask again for a finished job whose bill is not in yet. The answer in hand is never put at risk."""
        for pause in LATE_COST_PAUSES:
            if self.usage(body).cost is not None or api.seconds_left < 10 * pause:
                break
            time.sleep(pause)
            try:
                later = fetch()
            except Failure:
                break
            if dig(later, "status") == body["status"]:
                body = body | without_none(later)
        return body

    def _key(self) -> str:
        return next(filter(None, (os.environ.get(name, "").strip() for name in self.key_variables())), "")


def status_of(body: Any) -> str:
    return string(dig(body, "status")).lower()


def progress(job: Job, body: Any, finished: Container[str]) -> Job | Reply:
    """The reply if its status is one of `finished`, which are in lower case, and otherwise the job."""
    if not status_of(body):
        raise malformed(f"to a poll has no status: {complaint(body)}")
    return Reply(body) if status_of(body) in finished else job


def job_failed(body: dict[str, Any], *reasons: Any, kind: FailureKind = FailureKind.FAILED) -> Failure:
    """The Failure for a job that did not end well."""
    if not status_of(body) and not any(reasons):
        return malformed("has no status")
    return Failure(kind, f"The job failed ({status_of(body) or 'rejected'}): {complaint(list(reasons))}")


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and url.isprintable() and not (set(url) & set(" ?#") or "@" in parts.netloc)
