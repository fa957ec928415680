"""The `audit` function. It checks each document alone, then against the others and against the systems."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple, Unpack

from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import IMAGES
from goldleaf.common.keywords import expand_options
from goldleaf.common.workers import BATCH_SECONDS, Progress
from goldleaf.datasets.dataset import Dataset
from goldleaf.datasets.document import Document, SchemaFiles
from goldleaf.datasets.inputs import RulesLike
from goldleaf.datasets.names import OTHER_DOCUMENTS
from goldleaf.datasets.predictions import Handle, Prediction
from goldleaf.datasets.tree import Tree
from goldleaf.evaluation.documents import ScoredDocument
from goldleaf.evaluation.engine import Evaluation, Systems, list_systems
from goldleaf.evaluation.known_schemas import known_schema
from goldleaf.evaluation.options import LocalOptions
from goldleaf.evaluation.survey import map_surveyed, survey_of
from goldleaf.features.audit.absent import FieldSearch, absent_findings, search_document
from goldleaf.features.audit.blind import guesses
from goldleaf.features.audit.findings import ADVICE, TOP, Audit, Finding
from goldleaf.features.audit.gold import (
    ambiguous_dates,
    duplicate_keys,
    duplicate_schema_keys,
    is_settled,
    undeclared_keys,
    untied_readings,
)
from goldleaf.features.audit.suspects import MIN_SYSTEMS, Suspect, suspects
from goldleaf.features.audit.validation import Subschemas, schema_findings
from goldleaf.features.labelling.folder import Folder
from goldleaf.render.output import Out, Output
from goldleaf.render.text import percent
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema.nodes import SchemaNode
from goldleaf.scoring.values.conventions import Survey

GUESSABLE = 0.5
"""A suite is reported if a blind guess reaches this accuracy."""
_MIN_VALUES_FOR_DUPLICATE = 10
"""Two documents may have the same gold by chance if it has fewer values than this."""

_SECONDS_PER_DOCUMENT = 0.01
_MOST_BATCHES = 250


class _Checked(NamedTuple):
    findings: list[Finding]
    file_digest: bytes | None
    gold_digest: bytes | None = None
    """None if gold is too small for a duplicate to be suspicious."""
    schema_keys: tuple[str, ...] | None = None
    """The top-level names of its schema. None if the document cannot be scored."""
    searches: Sequence[FieldSearch] = ()


@expand_options
def audit(
    systems: Systems = (),
    dataset: Any = None,
    rules: RulesLike = None,
    *,
    top: int = TOP,
    format: str | None = None,
    out: Out = None,
    progress: Progress | None = None,
    **options: Unpack[LocalOptions],
) -> Audit:
    """Find faults in a data set. Gold that cannot be read is a finding, and does not stop the audit.

    Given three or more `systems`, it also lists the values on which most of them agree against gold. Up to
    `top` causes of each kind are shown. The other arguments are as for `leaderboard`.
    """
    listed, names = list_systems(systems)
    if dataset is None and not listed:
        raise GoldleafError("There is nothing to audit. Name a data set with --dataset.")
    with Output(Audit, format, out) as output:
        evaluation = Evaluation.open(listed, dataset, rules, options, names)
        output.check(evaluation, rules)
        # A judge is for a system's misreads, and an audit also scores guesses of its own.
        evaluation = replace(evaluation, rules=evaluation.rules.without("judge"))
        workers = 1 if evaluation.rules.code else options.get("workers")
        with evaluation.rules.applied():
            result = _audit(evaluation, top, workers, progress)
        return output.save(result)


def _audit(evaluation: Evaluation, top: int, workers: int | None, progress: Progress | None) -> Audit:
    """This is not an `Analysis`, because grading stops at bad gold and an audit must go on."""
    documents, survey = evaluation.dataset.documents, survey_of(evaluation.dataset, evaluation.rules)

    def map_documents(function: Callable[[Survey, Any], Any], items: Sequence[Any], phase: int) -> list[Any]:
        report = progress and (lambda done, total: progress(phase * total + done, 2 * total))
        # Many documents are small ones, which would take longer to send by fours than to check.
        seconds = [min(_SECONDS_PER_DOCUMENT, BATCH_SECONDS * _MOST_BATCHES / len(documents))] * len(items)
        return list(map_surveyed(function, items, survey, seconds=seconds, workers=workers, progress=report))

    checked: list[_Checked] = map_documents(partial(_check, evaluation.rules, SchemaFiles()), documents, 0)
    families = _grouped(
        (found.schema_keys or document.suite, document)
        for document, found in zip(documents, checked, strict=True)
        if found.schema_keys is not None
    )
    guessed = dict(guess for family in families for guess in guesses(family))
    sources = (
        [system.predictions for system in evaluation.systems]
        if len(evaluation.systems) >= MIN_SYSTEMS
        else []
    )
    readable = [document for family in families for document in family]
    if sources:
        evaluation.check_answers(readable)
    folder = Folder(evaluation.dataset)
    items = [
        (
            each,
            guessed.get(each.id),
            {name: source.handle(each.id) for name, source in zip(evaluation.names, sources, strict=False)},
            folder.stored("checked", each.id) if sources else {},
        )
        for each in readable
    ]
    answered: list[_Answered] = map_documents(partial(_answer, evaluation.rules, SchemaFiles()), items, 1)

    by_suite: dict[str, list[float]] = {}
    for document, each in zip(readable, answered, strict=True):
        by_suite.setdefault(document.suite, []).append(each.blind)
    blind = {suite: fmean(by_suite[suite]) for suite in sorted(by_suite)}
    suspected = [suspect for each in answered for suspect in each.suspects]
    suspected.sort(key=lambda suspect: (-suspect.weight, suspect.finding.id))
    findings = [
        *(finding for each in checked for finding in each.findings if not is_settled(finding, survey)),
        *absent_findings([(each.id, found.searches) for each, found in zip(documents, checked, strict=True)]),
        *_duplicates(documents, checked),
        *_unlabelled(evaluation.dataset),
        *(
            Finding("", "guessable", f"The suite {suite} scores {percent(score)} without reading")
            for suite, score in blind.items()
            if score >= GUESSABLE
        ),
        *(suspect.finding for suspect in suspected),
    ]
    order = list(ADVICE)
    return Audit(
        dataset=evaluation.dataset.name,
        documents=len(documents),
        systems=list(evaluation.names),
        findings=sorted(findings, key=lambda finding: order.index(finding.kind)),
        blind_accuracy=fmean(each.blind for each in answered) if answered else None,
        blind_suites=blind,
        warnings=_warnings(len(evaluation.systems), answered),
        top=top,
    )


def _check(rules: Rules, schemas: SchemaFiles, _: Survey, document: Document) -> _Checked:
    """Run the checks that need only this document."""
    findings, file_digest = _check_file(document)
    id = document.id
    try:
        loaded = document.load(schemas)
        gold = ScoredDocument(document, loaded, rules, []).unanswered
    except GoldleafError as error:
        faults = document.faults() or [str(error)]
        return _Checked([*findings, *(Finding(id, "unreadable", fault) for fault in faults)], file_digest)
    findings += duplicate_keys(id, document.gold_source, loaded.gold)
    findings += ambiguous_dates(id, gold.columns, rules)
    findings += untied_readings(id, document.accepted_source)
    try:
        document.evidence(loaded.gold)
    except GoldleafError as error:
        findings.append(Finding(id, "unreadable_evidence", str(error)))
    has_text = file_digest and (file := document.file()).suffix.lower() not in IMAGES
    searches = search_document(file, gold.columns, loaded.accepted) if has_text else []
    if not gold.total:
        findings.append(Finding(id, "empty_gold", "Gold holds no values"))
    schema = known_schema(loaded.schema)
    if document.schema_source:
        findings += duplicate_schema_keys(id, document.schema_source)
        findings += undeclared_keys(id, gold.columns, schema.root())
        findings += schema_findings(id, loaded.gold, schema.once(Subschemas), rules)
    schema_keys = schema.once(_top_names)
    gold_digest = loaded.digest if gold.total >= _MIN_VALUES_FOR_DUPLICATE else None
    return _Checked(findings, file_digest, gold_digest, schema_keys, searches)


def _top_names(schema: Any) -> tuple[str, ...]:
    return tuple(sorted(SchemaNode.root(schema).names))


def _check_file(document: Document) -> tuple[list[Finding], bytes | None]:
    if not document.has_file:
        return [Finding(document.id, "missing_document", "There is no PDF or image")], None
    try:
        path = document.file()
    except GoldleafError as error:
        return [Finding(document.id, "missing_document", str(error))], None
    if path.suffix.lower() not in OTHER_DOCUMENTS and not document.page_count():
        cause = f"Its {path.suffix} file does not open: it is damaged, locked or of another type"
        return [Finding(document.id, "unreadable_document", cause)], None
    with path.open("rb") as file:
        return [], hashlib.file_digest(file, "sha256").digest()


class _Answered(NamedTuple):
    blind: float
    suspects: list[Suspect]
    systems: int
    """The number of systems with a usable prediction."""


def _answer(
    rules: Rules,
    schemas: SchemaFiles,
    survey: Survey,
    item: tuple[Document, Any, Mapping[str, Handle], Any],
) -> _Answered:
    """Score the blind guess and the systems on a document that is known to be readable."""
    document, guess, handles, checked = item
    scored = ScoredDocument(document, document.load(schemas), rules, [], survey if handles else dict)
    blind = scored.unanswered if guess is None else scored.attempt(Prediction(guess)).score
    scored.attempts += [scored.attempt(handle.load()) for handle in handles.values()]
    answers = sum(attempt.score is not None for attempt in scored.attempts)
    return _Answered(
        (blind.accuracy or 0.0) if blind else 0.0, suspects(scored, list(handles), checked), answers
    )


def _grouped(keyed: Iterable[tuple[Hashable, Document]]) -> list[list[Document]]:
    groups: dict[Hashable, list[Document]] = {}
    for key, document in keyed:
        groups.setdefault(key, []).append(document)
    return list(groups.values())


def _duplicates(documents: Sequence[Document], checked: Sequence[_Checked]) -> Iterator[Finding]:
    """Documents with the same file and the same schema keys, and then any others with the same gold."""
    pairs = list(zip(documents, checked, strict=True))
    copies = set()
    files = [((found.file_digest, found.schema_keys), each) for each, found in pairs if found.file_digest]
    for first, *others in _grouped(files):
        copies |= {each.id for each in others}
        yield from (
            Finding(each.id, "duplicate_document", f"Its file is that of {first.id}") for each in others
        )
    golds = [
        (found.gold_digest, each) for each, found in pairs if found.gold_digest and each.id not in copies
    ]
    for first, *others in _grouped(golds):
        yield from (Finding(each.id, "duplicate_gold", f"Its gold is that of {first.id}") for each in others)


def _unlabelled(dataset: Dataset) -> list[Finding]:
    files = Tree(dataset.root).documents("documents") if dataset.root and not dataset.selection else ()
    ids = dataset.unknown_ids(entry.id for entry in files)
    return [Finding(id, "missing_gold", "There is a file under documents/, but no gold") for id in ids]


def _warnings(systems: int, answered: Sequence[_Answered]) -> list[str]:
    if 0 < systems < MIN_SYSTEMS:
        return [f"Suspect gold is found by the agreement of {MIN_SYSTEMS} or more systems, not {systems}."]
    if systems and (few := sum(each.systems < MIN_SYSTEMS for each in answered)):
        return [
            f"{few:,} of {len(answered):,} documents were not searched for suspect gold, because fewer than "
            f"{MIN_SYSTEMS} systems answered them. `goldleaf grade` tells why."
        ]
    return []
