"""What a run remembers of one document: every attempt at it, and how the last one stands."""

import enum
from dataclasses import asdict, dataclass, field
from typing import Any

from goldleaf.runs.adapter import FailureKind, Job, Usage

UNFINISHED = "Not finished:"
"""How the error of a document begins when its run stopped short of an answer."""
TURNED_AWAY = (FailureKind.BUSY, FailureKind.ACCOUNT)
"""The failures that say nothing of the document, which a resumed run therefore sends again."""


class Stage(enum.StrEnum):
    """How an attempt stands, unless the system failed it: then its status is the `FailureKind`."""

    SENDING = "sending"
    """Stored before the submit, so that a run that dies during it knows that it may have landed."""
    RUNNING = "running"
    REPLIED = "replied"
    """The reply is stored, and not yet read."""
    ANSWERED = "answered"
    OVERDUE = "overdue"
    """The job outlasted the deadline, or its polls kept failing. It can still be polled."""
    INTERRUPTED = "interrupted"
    """A paid submit that was still `SENDING` when its run ended."""


@dataclass
class Attempt:
    """One submit, and what came of it."""

    status: Stage | FailureKind
    started: str
    """In ISO 8601, UTC."""
    error: str | None = None
    job: Job | None = None
    latency: float | None = None
    """Seconds from the submit to the reply. None if the run was stopped and resumed in between."""
    usage: Usage = field(default_factory=Usage)


@dataclass
class Record:
    """The content of `records/<id>.json`."""

    id: str
    document_sha256: str
    schema_sha256: str
    schema_inferred: bool
    """Whether the schema came from gold, and so may change when gold is corrected."""
    attempts: list[Attempt] = field(default_factory=list)
    evidence: dict[str, dict[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def status(self) -> Stage | FailureKind | None:
        return self.attempts[-1].status if self.attempts else None

    @property
    def sent(self) -> bool:
        """Whether anything may have reached the system. Until then, the document binds the run to nothing."""
        return any(attempt.status not in TURNED_AWAY or attempt.job for attempt in self.attempts)

    @property
    def unfinished(self) -> bool:
        """Whether it lacks an answer though the system has not failed it."""
        stopped_short = (Stage.SENDING, Stage.RUNNING, Stage.REPLIED, Stage.INTERRUPTED)
        return self.status is None or self.status in TURNED_AWAY or self.status in stopped_short

    @property
    def reason(self) -> str:
        """Why a document that has been attempted has no answer."""
        last = self.attempts[-1]
        if self.unfinished:
            return f"{UNFINISHED} {last.error or 'The run stopped before it had the answer.'}"
        return f"{last.status.replace('_', ' ').capitalize()}: {last.error}"

    def to_dict(self) -> dict[str, Any]:
        # Evidence can hold an entry for every value, and asdict would copy each.
        return {**vars(self), "status": self.status, "attempts": [asdict(each) for each in self.attempts]}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Record":
        """Raises KeyError, TypeError or ValueError for anything that `to_dict` did not make."""
        attempts = [
            Attempt(
                Stage(each["status"]) if each["status"] in list(Stage) else FailureKind(each["status"]),
                each["started"],
                each["error"],
                each["job"] and Job(**each["job"]),
                each["latency"],
                Usage(**each["usage"]),
            )
            for each in stored["attempts"]
        ]
        names = ("id", "document_sha256", "schema_sha256", "schema_inferred", "evidence", "notes")
        return cls(attempts=attempts, **{name: stored[name] for name in names})
