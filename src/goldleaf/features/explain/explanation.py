"""The `explain` function, which scores one document."""

from dataclasses import replace
from typing import Any, Unpack, cast

from goldleaf.common.collector import collector_paused
from goldleaf.common.errors import GoldleafError
from goldleaf.common.keywords import expand_options
from goldleaf.datasets.inputs import RulesLike
from goldleaf.evaluation.caveats import first_run_only
from goldleaf.evaluation.document_grade import DocumentGrade
from goldleaf.evaluation.documents import ScoredDocument
from goldleaf.evaluation.engine import Evaluation
from goldleaf.evaluation.losses import is_under, unknown_field
from goldleaf.evaluation.options import AnswerOptions, LocalOptions
from goldleaf.evaluation.pattern_check import fields_of
from goldleaf.evaluation.survey import survey_of
from goldleaf.features.explain.result import MAX_ROWS, Explanation
from goldleaf.render.output import Out, Output


@expand_options
def explain(
    system: Any,
    document: str,
    dataset: Any = None,
    rules: RulesLike = None,
    *,
    field: str | None = None,
    max_rows: int = MAX_ROWS,
    all: bool = False,
    format: str | None = None,
    out: Out = None,
    **options: Unpack[AnswerOptions],
) -> Explanation:
    """Score one document, and show where it lost points.

    `document` is an id, a variant's id such as `a7@blur`, or a file name. `field` narrows the explanation to
    a field, everything under it, or a pattern. A missing or unreadable prediction is explained too, but an
    unknown document or field raises GoldleafError. Up to `max_rows` rows of each array are shown, or with
    `all` every field and error. The other arguments are as for `grade`.
    """
    with Output(Explanation, format, out) as output:
        evaluation = Evaluation.open([system], dataset, rules, cast(LocalOptions, options))
        output.check(evaluation, rules)
        return output.save(_explain(evaluation, document, field, None if all else max_rows))


def _explain(evaluation: Evaluation, id: str, field: str | None, max_rows: int | None) -> Explanation:
    document, rules = evaluation.dataset.get(id), evaluation.rules
    evaluation.check_answers([document])
    with collector_paused(), rules.applied():
        scored = ScoredDocument(document, document.load(), rules, [], survey_of(evaluation.dataset, rules))
        try:
            attempt = scored.attempt(evaluation.systems[0].predictions.handle(document.id).load())
            grade = DocumentGrade.of(document, None, scored.outcome(attempt))
        except GoldleafError as error:
            raise GoldleafError(f"{document.gold_source}: {error}") from None
    if rules.note:
        grade = replace(grade, notes=(rules.note, *grade.notes))
    grade = replace(grade, notes=(*first_run_only(evaluation.systems[0]), *grade.notes))
    if field is not None:
        columns = attempt.score.columns if attempt.score else []
        known = {*fields_of(scored.loaded), *(column.field for column in columns)}
        if not any(is_under(field, each) for each in known):
            raise unknown_field(field, known, document.id)
    return Explanation(evaluation.names[0], rules.signature, grade, attempt.score, field, max_rows, document)
