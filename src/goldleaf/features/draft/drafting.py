"""The `draft` function. It writes a draft for each document that has no gold and no person's edits."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from goldleaf.common.collector import collector_paused
from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import write_atomic
from goldleaf.common.keywords import expand_options
from goldleaf.common.wording import counted, format_list
from goldleaf.common.workers import Progress, map_work
from goldleaf.datasets.document import Document, SchemaFiles
from goldleaf.datasets.inputs import RulesLike
from goldleaf.datasets.names import bare, folded
from goldleaf.datasets.predictions import Handle, fitted
from goldleaf.evaluation.engine import Evaluation, Systems, list_systems
from goldleaf.evaluation.options import LocalOptions
from goldleaf.features.draft.ballot import Drafted, drafted_files
from goldleaf.features.draft.result import Draft, Drafts
from goldleaf.features.labelling.folder import Folder
from goldleaf.features.labelling.journal import Journal, ReadOnly
from goldleaf.features.labelling.patches import content_of, digest
from goldleaf.render.output import Out, Output
from goldleaf.scoring.rules import Rules

_SECONDS_PER_PREDICTION = 0.01


@expand_options
def draft(
    systems: Systems,
    dataset: Any = None,
    rules: RulesLike = None,
    *,
    format: str | None = None,
    out: Out = None,
    progress: Progress | None = None,
    **options: Unpack[LocalOptions],
) -> Drafts:
    """Write drafts/<id>.json, by a vote among `systems`, for each document that has no gold.

    A draft that a person has edited or checked is left alone. `rules` decide which spellings vote together.
    """
    listed, names = list_systems(systems)
    if not listed:
        raise GoldleafError("There is nothing to draft from. Name one or more systems' predictions.")
    with Output(Drafts, format, out) as output:
        evaluation = Evaluation.open(listed, dataset, rules, options, names, unlabelled=True)
        output.check(evaluation, rules)
        with evaluation.rules.applied():
            drafts = _draft(evaluation, 1 if evaluation.rules.code else options.get("workers"), progress)
        return output.save(drafts)


def _draft(evaluation: Evaluation, workers: int | None, progress: Progress | None) -> Drafts:
    folder = Folder(evaluation.dataset)
    if folder.read_only:
        raise ReadOnly(folder.read_only)
    sources = dict(zip(evaluation.names, (each.predictions for each in evaluation.systems), strict=True))
    answered = {bare(id) for source in sources.values() for id in source.ids()}
    if not evaluation.dataset.selection:  # A schema of its own is enough to make an id a document.
        folder.add(id for id in answered if folder.path("schemas", id).exists())
    warnings = []
    if notes := folder.set_aside_notes():
        warnings.append(f"{format_list(notes, 3)} fits no schema and no document, so it is not read as gold.")
    skipped: dict[str, list[str]] = {"gold": [], "edited": [], "unanswered": []}
    wanted = []
    for document in sorted(folder.documents.values(), key=lambda each: each.id):
        reason = _reason_to_skip(folder, document.id)
        skipped[reason].append(document.id) if reason else wanted.append(document)
    warnings += [warning for found in evaluation.check_answers(wanted) for warning in found]
    items = [
        (
            each,
            {name: source.handle(each.id) for name, source in sources.items()},
            folder.path("drafts", each.id),
        )
        for each in wanted
    ]
    seconds = [_SECONDS_PER_PREDICTION * len(sources)] * len(items)
    rules = evaluation.rules.without("judge")  # It compares a prediction with gold, and here is no gold.
    results = map_work(
        partial(_vote, rules, SchemaFiles()), items, seconds=seconds, workers=workers, progress=progress
    )
    journal, drafts = Journal(folder.root), []
    for (document, _, path), drafted in zip(items, results, strict=True):
        if drafted is None:
            skipped["unanswered"].append(document.id)
            continue
        with journal.locked():
            if reason := _reason_to_skip(folder, document.id):  # A person may have begun on it meanwhile.
                skipped[reason].append(document.id)
                continue
            write_atomic(folder.path("votes", document.id), drafted.votes)
            write_atomic(path, drafted.draft)
        drafts.append(Draft(document.id, drafted.systems, drafted.values, drafted.disputed, drafted.sample))
    if bare_ids := [each.id for each in wanted if each.schema_source is None]:
        warnings.append(
            f"There is no schema for {format_list(bare_ids, 3)}, so types are unchecked, and a field "
            "named like a wrapper may be unwrapped. Give one with --schema."
        )
    strays = [id for id in folder.dataset.unknown_ids(answered) if folded(id) not in folder.documents]
    warnings += _warnings(list(sources), drafts, strays)
    return Drafts(folder.dataset.name, str(folder.part("drafts")), list(sources), drafts, skipped, warnings)


def _reason_to_skip(folder: Folder, id: str) -> str:
    if (status := folder.status(id)) != "draft":
        return "gold" if status == "gold" else ""
    if any(folder.path(part, id).exists() for part in ("checked", "accepted")):
        return "edited"
    unedited = folder.stored("votes", id).get("unedited", ())
    return "" if digest(content_of(folder.path("drafts", id))) in unedited else "edited"


def _vote(
    rules: Rules, schemas: SchemaFiles, item: tuple[Document, Mapping[str, Handle], Path]
) -> Drafted | None:
    document, handles, path = item
    with collector_paused():
        schema, source = schemas.of(document).value, document.gold_source
        loaded = {name: fitted(handle.load(), source, None, schema) for name, handle in handles.items()}
        predictions = {name: each.value for name, each in loaded.items() if each.error is None}
        return drafted_files(document.id, predictions, schema, rules, digest(content_of(path)))


def _warnings(names: list[str], drafts: list[Draft], strays: list[str]) -> list[str]:
    warnings = [
        f"{name} has no usable prediction for {counted(len(ids), 'document')}: {format_list(ids, 3)}."
        for name in names
        if (ids := [each.id for each in drafts if name not in each.systems])
    ]
    if alone := [each.id for each in drafts if len(each.systems) == 1]:
        warnings.append(
            f"One system answered {format_list(alone, 3)}, so nothing is disputed. Check every value."
        )
    if strays:
        warnings.append(
            f"No draft was written for {format_list(strays, 3)}: the data set has no such document."
        )
    return warnings
