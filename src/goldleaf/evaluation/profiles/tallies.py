"""Counting the pairs of gold and predicted labels at one field of one document, in the worker."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from goldleaf.evaluation.documents import ScoredDocument
from goldleaf.evaluation.known_schemas import known_schema
from goldleaf.evaluation.losses import NO_VERDICTS, is_withheld
from goldleaf.evaluation.readings import Normalizer, Resolved, resolve
from goldleaf.scoring.paths import format_path, parse_path
from goldleaf.scoring.result import Score
from goldleaf.scoring.schema.nodes import GoldNode, NodesByField
from goldleaf.scoring.values.interning import boolean_as_text
from goldleaf.scoring.verdicts.counts import MATCHED, UNFOUND
from goldleaf.scoring.verdicts.records import Column


class Mark(Enum):
    """A placeholder for one side of a pair of labels."""

    WITHHELD = "withheld"
    """On the predicted side: the whole document has no answer."""
    NO_PLACE = "no place"
    """On gold's side: the value is at none of gold's places, as in an invented row."""
    UNASKED = "unasked"
    """On gold's side: the value is in a document that does not have this field."""


Label = str | float | Resolved | Mark | None
"""A raw value, or None for no answer. A boolean becomes text, because as a dict key True equals 1."""
Pair = tuple[Label, Label, bool]
"""Gold's label, the predicted one, and whether they agree. If they do, both have gold's spelling."""

BLANK: Pair = (None, None, True)


class FieldQuery(NamedTuple):
    """A field, and the labels that mean "I don't know" in it."""

    field: str
    refusals: tuple[str, ...] = ()


class FieldTally(NamedTuple):
    """The answers at one field of one document. A failed document answered nothing."""

    pairs: Mapping[Pair, int]
    """One count for each place, and one for each predicted value that is at no place."""
    asked: bool | None
    """Whether gold or the schema has the field. None if only other documents can tell."""
    failed: bool
    withheld: bool
    """Whether the prediction failed or is empty. See `is_withheld`."""
    counts: tuple[int, ...] = NO_VERDICTS
    points: float = 0.0
    """What the field costs this document, out of 100."""
    invented: int = 0
    """The number of values in invented rows."""
    refusal_labels: int = 0
    """How many values, on either side, were read as a refusal label."""
    confidences: Sequence[float] = ()
    """The confidence of each predicted value that has one, including invented values."""
    confirmed: Sequence[bool] = ()
    """Whether each of those was right."""
    normalizer: Normalizer | None = None
    """How the scorer read the field's values, if the document has any."""
    weight: int = 0
    """The `weight_of` its pairs. `relevant_tallies` sets it."""


def is_value(label: Label) -> bool:
    return label is not None and not isinstance(label, Mark)


def weight_of(pairs: Mapping[Pair, int]) -> int:
    """A document's maximum weight at a field: its number of places, and at least 1 if it has the field.

    It depends only on gold, so a withheld document can be charged as much as the worst answer would be.
    """
    if any(gold is Mark.UNASKED for gold, _, _ in pairs):
        return 0
    return max(1, sum(count for (gold, _, _), count in pairs.items() if gold is not Mark.NO_PLACE))


def capped(weight: int, numerator: float, denominator: float, size: float) -> tuple[float, float]:
    """A document's numerator and denominator, scaled down together if `size` exceeds `weight`."""
    return (
        (numerator * weight / size, denominator * weight / size)
        if size > weight
        else (numerator, denominator)
    )


class Answers:
    """One system's answers for one document, from which any field can be tallied."""

    def __init__(self, scored: ScoredDocument, index: int = 0) -> None:
        self._loaded, score = scored.loaded, scored.attempts[index].score
        self.failed, self.withheld = score is None, is_withheld(score)
        self._score = scored.unanswered if score is None else score
        self.columns = {column.field: column for column in self._score.columns}
        self._rows = {"": 1} | {column.table: column.gold_size for column in self._score.columns}
        """How many items gold has in each array."""
        gold, schema = self._loaded.gold, self._loaded.schema
        self._nodes = NodesByField(GoldNode.root(gold) if schema is None else known_schema(schema).root())

    def tally(self, query: FieldQuery) -> FieldTally:
        column = self.columns.get(query.field)
        asked = bool(column and any(column.counts[: UNFOUND + 1])) or self._declares(query.field)
        has_places = asked is not False
        places = self._rows.get(table_of(query.field), 0) if has_places else 0
        if not has_places and self._loaded.schema is None:
            asked = None  # It may be a table that is empty in this document.
        if column is None:
            return FieldTally({BLANK: places} if places else {}, asked, self.failed, self.withheld)

        normalizer = Normalizer.of(column)
        gold = resolve(column, "gold", _labels(column.gold))
        pred = resolve(column, "pred", _labels(column.pred))
        right = (column.codes == MATCHED).tolist()
        refused = _refused({*gold, *pred} if query.refusals else (), query, normalizer)
        labelled = sum(label in refused for label in (*gold, *pred)) if refused else 0
        if refused:
            gold, pred = ([None if label in refused else label for label in side] for side in (gold, pred))
        placed = (column.gold_rows >= 0) & has_places
        pairs: Counter[Pair] = Counter()
        answers = Counter(zip(gold, pred, right, placed.tolist(), strict=True))
        for (gold_label, pred_label, same, at_place), count in answers.items():
            if at_place:
                agree = same or (gold_label is None and pred_label is None)
                pairs[gold_label, gold_label if agree else pred_label, agree] += count
            elif pred_label is not None:
                pairs[Mark.NO_PLACE, pred_label, False] += count
        if blank := places - int(np.count_nonzero(placed)):
            pairs[BLANK] += blank
        in_rows = () if query.field == column.table else np.flatnonzero(column.gold_rows < 0).tolist()
        errors = len(column) - column.counts[MATCHED]
        confidences, confirmed = confidences_of(self._score, column, pred, right)
        return FieldTally(
            pairs=dict(pairs),
            asked=asked,
            failed=self.failed,
            withheld=self.withheld and column.counts[UNFOUND] == len(column),
            counts=column.counts,
            points=0.0 if self.failed else self._score.points(errors, [column.field]),
            invented=sum(pred[at] is not None for at in in_rows),
            refusal_labels=labelled,
            confidences=confidences,
            confirmed=confirmed,
            normalizer=normalizer,
        )

    def _declares(self, field: str) -> bool | None:
        """Whether the schema, or else gold, has this field. None if only other documents can tell.

        Only declared names count, because an open map would accept any misspelling. Without a schema, gold
        may omit a key that has no answer. But if no row of an array has the key, the array lacks the field.
        """
        steps = parse_path(field)
        for end, step in enumerate(steps):
            above = self._nodes[steps[:end]]
            if not (step in above.names if isinstance(step, str) else "array" in above.types):
                return None if self._loaded.schema is None and not table_of(field) else False
        node = self._nodes[steps]
        types = node.types - {"null"}
        if not types or types - {"object", "array"}:
            return True
        # An empty object or array may be gold's way to say that there is no answer.
        return None if isinstance(node, GoldNode) and not any(node.values) else False


def inspect_answers(queries: Sequence[FieldQuery], scored: ScoredDocument) -> list[list[FieldTally]]:
    """For each system, a tally for each query. It runs in the worker."""
    systems = (Answers(scored, index) for index in range(len(scored.attempts)))
    return [[answers.tally(query) for query in queries] for answers in systems]


def table_of(field: str) -> str:
    """The innermost array that a field lies in, or ""."""
    steps = parse_path(field) if "[*]" in field else ()
    return format_path(steps[: len(steps) - steps[::-1].index(None)]) if None in steps else ""


def _labels(values: list[Any]) -> list[Label]:
    return list(map(boolean_as_text, values)) if bool in map(type, values) else values


def _refused(labels: Iterable[Label], query: FieldQuery, normalizer: Normalizer) -> set[Label]:
    """The labels that the scorer would read as one of the query's refusal labels."""
    if not (stated := [label for label in labels if label is not None]):
        return set()
    wanted, keys = normalizer.keys(query.refusals, stated)
    return {label for label, key in zip(stated, keys, strict=True) if key in wanted}


def confidences_of(
    score: Score, column: Column, pred: Sequence[Label], right: Sequence[bool]
) -> tuple[list[float], list[bool]]:
    confidences, confirmed = [], []
    if evidence := score.evidence:
        for path, label, same in zip(column.pred_paths(), pred, right, strict=True):
            confidence = evidence.get(path or "", {}).get("confidence")
            if label is not None and isinstance(confidence, int | float) and 0 <= confidence <= 1:
                confidences.append(float(confidence))
                confirmed.append(same)
    return confidences, confirmed
