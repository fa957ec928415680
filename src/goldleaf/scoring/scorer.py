"""Scoring one prediction against its gold."""

from collections.abc import Mapping, Sequence
from typing import Any

from goldleaf.scoring.flatten import Flattened
from goldleaf.scoring.judging import Judgement
from goldleaf.scoring.pairing.engine import Progress
from goldleaf.scoring.places import GoldPlace, OmniPlace, Place
from goldleaf.scoring.result import Score
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema import check_schema, unwrap_schema
from goldleaf.scoring.verdicts import Evidence
from goldleaf.scoring.wrappers import unwrap_prediction


def score(
    pred: Any,
    gold: Any,
    schema: Any = None,
    rules: str | Mapping[str, Any] | Rules = "standard",
    *,
    accepted: Mapping[str, Sequence[Any]] | None = None,
    evidence: Evidence | None = None,
    progress: Progress | None = None,
) -> Score:
    """Give every value in a prediction and its gold one of six verdicts.

    `accuracy` is matched values over all verdicts, from 0 to 1. The items of arrays are paired
    optimally, by content, so their order does not count. Neither input is changed.

    Args:
        pred: Any JSON value. It may sit in a code fence, a JSON string, a one-item list or a wrapper key.
        gold: The right answer.
        schema: A JSON Schema or a pydantic model class. Without one, gold's keys are the places offered.
        rules: "standard", "omni", a `Rules`, or a mapping laid out like a rules file.
        accepted: Other accepted readings, by gold path.
        evidence: Confidences and citations, by predicted path, for the verdicts to carry.
        progress: Called with an array's field, its rows settled and its rows in all, during a long pairing.

    Raises:
        PredictionError: The prediction has no one reading, or is past a limit.
        GoldleafError: Gold, the schema or the rules are at fault.

    >>> score({"total": "(1,200)", "day": "1 May 2024"}, {"total": -1200, "day": "2024-05-02"})
    <Score accuracy 0.5000, 1 matched, 1 misread>
    >>> score({}, {"total": None}).precision is None
    True
    """
    rules = Rules.of(rules)
    omni = rules.base == "omni"
    place: Place = GoldPlace.root(gold)
    notes: list[str] = []
    has_open_maps = False
    if schema is not None:
        schema, notes = unwrap_schema(schema)
        parts = check_schema(schema)
        place = (OmniPlace if omni else Place).root(schema)
        has_open_maps = omni and any(part.get("additionalProperties", False) is not False for part in parts)
    pred, unwrapping = unwrap_prediction(pred, gold, place, lenient=omni)
    judgement = Judgement(Flattened(pred, gold, place, rules, has_open_maps), rules.base, accepted, progress)
    return Score(judgement, rules.signature, notes + unwrapping, pred, evidence or {})
