"""The worker's job for one document: load it, score each system's prediction, and run the analyses."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from goldleaf.common.collector import collector_paused
from goldleaf.common.errors import GoldleafError, MetricError, PredictionError
from goldleaf.datasets.document import Document, Loaded, SchemaFiles
from goldleaf.datasets.gold import wrapper_key
from goldleaf.datasets.predictions import Handle, Prediction, fitted
from goldleaf.datasets.sources import Labelled
from goldleaf.datasets.spending import spending
from goldleaf.evaluation.citation_metric import BOX_METRICS, box_notes
from goldleaf.evaluation.document_grade import Outcome
from goldleaf.evaluation.known_schemas import known_schema
from goldleaf.evaluation.metric import Term
from goldleaf.evaluation.pattern_check import FieldSampler
from goldleaf.scoring.paths import Step, field_of
from goldleaf.scoring.result import Counts, Score
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema.nodes import SchemaNode
from goldleaf.scoring.scorer import score
from goldleaf.scoring.values.conventions import Survey
from goldleaf.scoring.values.memo import Memo

T = TypeVar("T")

_NESTING = (dict, list)
_BLANKS: tuple[Any, ...] = (None, "", [], {})
_SAMPLED_ROWS = 50
"""Grading only warns of unasked fields, so it samples a long table. An audit reads every row."""


class ScoredPrediction(NamedTuple):
    """One system's answer to one document. It has either a `score` or an `error`."""

    prediction: Prediction
    score: Score | None
    error: str | None


@dataclass
class ScoredDocument:
    """A loaded document, with each system's scored prediction in `attempts`, in the order given."""

    document: Document
    loaded: Loaded
    rules: Rules
    attempts: list[ScoredPrediction]
    survey: Survey | None = None
    _cache: dict[Any, Any] = field(default_factory=dict, repr=False)

    @property
    def unanswered(self) -> Score:
        """The score of an empty prediction: all of gold, unfound. It shows what a failed one missed."""
        if "unanswered" not in self._cache:
            gold = self.loaded.gold
            empty = type(gold)() if isinstance(gold, dict | list) else None
            self._cache["unanswered"] = self._score(Prediction(empty))
        unanswered: Score = self._cache["unanswered"]
        return unanswered

    def only(self, systems: Sequence[int] | None) -> "ScoredDocument":
        """The same document with the attempts at these indices, or for None with all."""
        if systems is None:
            return self
        attempts = [self.attempts[index] for index in systems]
        return ScoredDocument(self.document, self.loaded, self.rules, attempts, self.survey, self._cache)

    def shared(self, function: Callable[["ScoredDocument"], T]) -> T:
        """`function(self)`, computed once for all the systems and metrics that ask."""
        if function not in self._cache:
            self._cache[function] = function(self)
        result: T = self._cache[function]
        return result

    def once(self, function: Callable[["ScoredDocument", int], T], system: int = 0) -> T:
        """`function(self, system)`, computed once for that attempt however many analyses ask."""
        key = function, id(self.attempts[system])
        if key not in self._cache:
            self._cache[key] = function(self, system)
        result: T = self._cache[key]
        return result

    def attempt(self, prediction: Prediction, memo: Memo | None = None) -> ScoredPrediction:
        """A fault in the prediction gives an `error`. One in gold or the schema raises GoldleafError."""
        prediction = fitted(prediction, self.document.gold_source, self.loaded.gold, self.loaded.schema)
        if prediction.error is not None:
            return ScoredPrediction(prediction, None, prediction.error)
        try:
            scored, cause = self._score(prediction, memo), None
        except PredictionError as error:
            scored, cause = None, str(error)
        if not (prediction.usage or prediction.cost) and self._is_wrapper(prediction.value, scored):
            prediction = replace(prediction, **spending(prediction.value))
        return ScoredPrediction(prediction, scored, cause)

    def _is_wrapper(self, value: Any, scored: Score | None) -> bool:
        """Whether the value's keys stand beside the answer, so that one such as `cost` is not a field."""
        if type(value) is not dict or (scored and scored.prediction is value):
            return False
        answer = scored.prediction if scored else self.loaded.gold
        if scored is None:
            return not isinstance(answer, dict) or answer.keys().isdisjoint(value)
        return answer != [value] and not (isinstance(answer, dict) and answer.keys() == value.keys())

    def outcome(self, attempt: ScoredPrediction, measured: Mapping[str, Term] | None = None) -> Outcome:
        prediction, notes = attempt.prediction, (*self.loaded.notes, *attempt.prediction.notes)
        judged = (attempt.score or self.unanswered).counts
        if attempt.score is None:
            counts = Counts(gold_rows=judged.gold_rows, rules=self.rules.base)
        else:
            counts, notes = judged, (*notes, *attempt.score.notes)
            if measured and not BOX_METRICS.isdisjoint(measured):
                notes = (*notes, *box_notes(attempt.score))
        used = prediction.usage.get
        return Outcome(
            counts,
            attempt.error,
            notes,
            prediction.latency,
            prediction.cost,
            prediction.cost_unit,
            judged.gold_values,
            used("pages"),
            used("model"),
            measured or {},
            used("input_tokens"),
            used("output_tokens"),
        )

    def _score(self, prediction: Prediction, memo: Memo | None = None) -> Score:
        gold, schema, accepted = self.loaded.gold, self.loaded.schema, self.loaded.accepted
        return score(
            prediction.value,
            gold,
            None if schema is None else known_schema(schema).for_scoring(self.rules),
            self.rules,
            accepted=accepted,
            evidence=prediction.evidence,
            survey=self.survey,
            memo=memo,
        )


class WorkerResult(NamedTuple):
    """What comes back from a worker for one document."""

    digest: bytes
    outcomes: list[Outcome]
    pages: int | None
    fields: Sequence[str]
    """Some fields of gold and the schema, for checking the patterns of the rules."""
    unasked: Sequence[str]
    """The fields at which gold has a value that the schema does not ask for."""
    gold_warnings: Sequence[str]
    """About how gold was read: what was left out of a table, or a key that may wrap gold."""
    parts: dict[int, Any]
    """By the index of each analysis that covers the document."""


class Inspection(NamedTuple):
    """The attributes of an `Analysis` that a worker needs."""

    inspect: Callable[[ScoredDocument], Any]
    merge: Callable[[list[Any]], Iterable[Any]] | None
    variants: bool
    systems: Sequence[int] | None

    def covers(self, document: Document) -> bool:
        return self.variants or not document.variant


@dataclass(frozen=True)
class DocumentScorer:
    """The function that is mapped over documents. For a bad gold or schema, it returns the faults."""

    rules: Rules
    inspections: Sequence[Inspection]
    measures: Mapping[str, Callable[[ScoredDocument, ScoredPrediction], Term]]
    """The `measure` of each extra metric, by name."""
    count_pages: bool
    sampler: FieldSampler
    schemas: SchemaFiles = field(default_factory=SchemaFiles)

    @property
    def in_process(self) -> bool:
        """Only one process can call the rules' code just once for each value, and a lambda cannot be sent."""
        measures = self.measures.values()
        return bool(self.rules.code) or any(getattr(each, "in_process", False) for each in measures)

    def __call__(self, survey: Survey, item: tuple[Document, Sequence[Handle]]) -> WorkerResult | list[str]:
        document, handles = item
        try:
            loaded = document.load(self.schemas)
        except GoldleafError as error:
            return document.faults() or [str(error)]
        root = None if loaded.schema is None else known_schema(loaded.schema).root()
        scored, outcomes = ScoredDocument(document, loaded, self.rules, [], survey), []
        source = document.gold_source
        warnings = source.warnings(loaded.schema) if isinstance(source, Labelled) else []
        try:
            for handle in handles:
                attempt = scored.attempt(handle.load())
                warnings += _wrapper_warning(loaded.gold, root, attempt.prediction.value)
                measured = {name: measure(scored, attempt) for name, measure in self.measures.items()}
                outcomes.append(scored.outcome(attempt, measured))
                if self.inspections:  # Otherwise, memory holds one system's verdicts at a time.
                    scored.attempts.append(attempt)
                del attempt
        except MetricError:
            raise
        except GoldleafError as error:
            return [f"{document.gold_source}: {error}"]
        paged = self.count_pages or any(outcome.cost is not None for outcome in outcomes)
        return WorkerResult(
            digest=loaded.digest,
            outcomes=outcomes,
            pages=_local_page_count(document) if paged else None,
            fields=self.sampler.new_fields(loaded),
            unasked=list(_unasked([loaded.gold], root, ())) if root else (),
            gold_warnings=warnings,
            parts={
                index: each.inspect(scored.only(each.systems))
                for index, each in enumerate(self.inspections)
                if each.covers(document)
            },
        )


def merge_parts(inspections: Sequence[Inspection], results: list[WorkerResult | list[str] | None]) -> None:
    """Apply each analysis's `merge` to its parts of a batch of documents."""
    if None in results:  # The whole batch is scored again, so that nothing is merged twice.
        results[:] = [None] * len(results)
        return
    with collector_paused():
        for index, inspection in enumerate(inspections):
            if inspection.merge:
                holders = [r.parts for r in results if isinstance(r, WorkerResult) and index in r.parts]
                merged = inspection.merge([parts[index] for parts in holders])
                for parts, part in zip(holders, merged, strict=True):
                    parts[index] = part


def _local_page_count(document: Document) -> int | None:
    """Grading never downloads or unpacks a document's file."""
    return document.page_count() if isinstance(document.file_source, str) and document.has_file else None


def _wrapper_warning(gold: Any, root: SchemaNode | None, answer: Any) -> list[str]:
    """Without a schema, the answer's keys stand in for it. They prompt a warning, and change no reading."""
    if root is None and isinstance(answer, dict) and isinstance(answer.get("data"), dict):
        answer = answer | answer["data"]
    key = wrapper_key(gold, root.names if root else answer if isinstance(answer, dict) else ())
    if key is None:
        return []
    return [
        f"Gold has the expected fields under '{key}'. If that key only wraps them, "
        f"pass --gold-key {shlex.quote(key)}."
    ]


def _unasked(values: list[Any], node: SchemaNode, steps: tuple[Step, ...]) -> Iterator[str]:
    """The fields under these gold values that gold fills and the schema does not list."""
    members: dict[Any, list[Any]] = {}
    items: list[Any] = []
    names = node.names
    for value in values:
        if isinstance(value, list):
            items += value
        elif isinstance(value, dict) and names:
            for key, member in value.items():
                if (key not in names or isinstance(member, _NESTING)) and member not in _BLANKS:
                    members.setdefault(key, []).append(member)
    for key, child_values in members.items():
        child = node.key(str(key))
        yield from (
            _unasked(child_values, child, (*steps, key)) if child.offered else [field_of((*steps, key))]
        )
    if items:
        yield from _unasked(items[:: 1 + len(items) // _SAMPLED_ROWS], node.item(), (*steps, None))
