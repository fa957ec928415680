"""`Evaluation`: opening systems with their data set, and the streaming pass that grades them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from inspect import ismethod
from os import PathLike, stat
from pathlib import Path
from typing import Any

from goldleaf.common.collector import collector_paused
from goldleaf.common.errors import GoldleafError, refuse_all
from goldleaf.common.files import StrPath, files_among
from goldleaf.common.wording import format_list
from goldleaf.common.workers import Progress
from goldleaf.datasets.affixes import fit_ids
from goldleaf.datasets.dataset import Dataset
from goldleaf.datasets.document import Document
from goldleaf.datasets.inputs import RulesLike
from goldleaf.datasets.names import folded
from goldleaf.datasets.options import load_selected
from goldleaf.datasets.outputs import refuse_inputs, with_link_targets
from goldleaf.datasets.own_rules import rules_for
from goldleaf.datasets.predictions import is_in_memory, under_key
from goldleaf.datasets.sources import File
from goldleaf.evaluation.analysis import Analysis, Results, Total
from goldleaf.evaluation.caveats import Caveat
from goldleaf.evaluation.document_grade import DocumentGrade
from goldleaf.evaluation.documents import (
    DocumentScorer,
    Inspection,
    WorkerResult,
    merge_parts,
)
from goldleaf.evaluation.grade import Grade
from goldleaf.evaluation.grade_warnings import (
    answer_warnings,
    failed_warning,
    found_notes,
    stray_warning,
    unasked_warning,
    unlabelled_warning,
    unlike_runs_warning,
)
from goldleaf.evaluation.metric import Metric, find_metric
from goldleaf.evaluation.naming import distinct_names, gather, open_runs
from goldleaf.evaluation.options import LocalOptions
from goldleaf.evaluation.pattern_check import FieldSampler, check_patterns
from goldleaf.evaluation.remembered import shared_dataset, shared_options, shared_selection
from goldleaf.evaluation.survey import map_surveyed, survey_of
from goldleaf.runs.storage.staleness import StalenessChecker
from goldleaf.runs.systems import System, unfinished_warnings
from goldleaf.scoring.rules import Rules

Systems = StrPath | Grade | Iterable[Any] | Mapping[str, Any]
"""One system, several, or a mapping of name to each."""

_SUMMARY = re.compile(
    r"(?:.*[-_. ])?(?:summary|report|leaderboard|scores|metrics|index)(?:[-_ ].*)?\.(?!jsonl)\w+"
    r"|.*\.(?:md|html|png|svg|pdf|log)",
    re.IGNORECASE,
)
_SECONDS_A_DOCUMENT = 4e-4
_SECONDS_A_BYTE = 3e-8


@dataclass(frozen=True)
class Evaluation:
    """Systems, the data set that they answered, and the rules that judge them."""

    systems: Sequence[System]
    names: Sequence[str]
    """One for each system, all distinct."""
    dataset: Dataset
    rules: Rules

    @classmethod
    @collector_paused()
    def open(
        cls,
        systems: Iterable[Any],
        dataset: Any = None,
        rules: RulesLike = None,
        options: LocalOptions | None = None,
        names: Iterable[str] | None = None,
        *,
        whole: bool = False,
        unlabelled: bool = False,
    ) -> "Evaluation":
        """Open folders, files or mappings of predictions, or those behind a Grade. No gold is read yet.

        Runs and grades supply `dataset` and the selection where those are not given, and must then agree.
        With `whole`, as for a gate, a `dataset` that is given is never narrowed to what they answered.
        With `unlabelled`, documents without gold are listed too, and the evaluation cannot be run.
        """
        systems, names = list(systems), list(names or ())
        options = options or {}
        data = None if dataset is None else load_selected(dataset, options, unlabelled=unlabelled)
        if data is not None and names and not data.unknown_ids(names):
            raise GoldleafError(
                f"{format_list(names, 3)}: these name documents, not systems. "
                "Pass one system's predictions as [predictions], or as {name: predictions}."
            )
        id_column = data.options.id_column if data else options.get("id_column")
        given: Sequence[str | None] = names or [None] * len(systems)
        found = [open_runs(system, name, id_column) for system, name in zip(systems, given, strict=True)]
        opened = [system for system, _ in found]
        distinct = distinct_names(opened, [name for _, name in found])
        runs = [run for system in opened for run in system.runs]
        if data is None:
            data = load_selected(
                shared_dataset(runs),
                options,
                remembered=shared_options(runs, options),
                unlabelled=unlabelled,
            )
        if data.root and any(system.path == data.root for system in runs):
            raise GoldleafError(f"{data.root} is both a system and the data set. Give --dataset the gold.")
        if opened and not data.selection and not (whole and dataset is not None):
            data = data.select(
                shared_selection(runs, [label for each in map(_labels, opened, distinct) for label in each])
            )
        opened = [_prepared(each, data, options.get("answer_key")) for each in opened]
        return cls(opened, distinct, data, rules_for(data, rules))

    @cached_property
    def runs(self) -> list[System]:
        """Each system's first run, at the system's index, and then all the repeats."""
        return [*self.systems, *(run for system in self.systems for run in system.repeats)]

    def runs_of(self, system: int) -> list[int]:
        """The indices in `runs` of the runs of the system at this index."""
        start = len(self.systems) + sum(len(each.repeats) for each in self.systems[:system])
        return [system, *range(start, start + len(self.systems[system].repeats))]

    def grade(self, **options: Any) -> list[Grade]:
        """A Grade for each system, in their order. The options are those of `run`."""
        return self.run(**options).grades

    def analyse(self, analysis: Analysis[Any, Total], **options: Any) -> Total:
        """The result of one analysis. The options are those of `run`."""
        return self.run([analysis], **options)[analysis]

    def run(
        self,
        analyses: Sequence[Analysis[Any, Any]] = (),
        *,
        metrics: Iterable[str | Metric] = (),
        variants: bool = False,
        pages: bool = False,
        workers: int | None = None,
        cluster: str | None = None,
        progress: Progress | None = None,
    ) -> Results:
        """Grade every system and feed every analysis, reading each document once.

        `metrics` names extra metrics for each grade's `metrics`. `variants` grades the distorted copies too,
        and `pages` counts every document's pages. A bad prediction fails only its own document. Any bad gold
        and schemas are listed in one GoldleafError, as is a rule pattern that fits no field.
        """
        wanted = [*metrics, *(metric for analysis in analyses for metric in analysis.metrics)]
        extra = list({metric.name: metric for metric in map(find_metric, wanted)}.values())
        firsts = range(len(self.systems)) if len(self.runs) > len(self.systems) else None
        inspections = [_inspection(analysis, firsts) for analysis in analyses]
        variants = variants or any(analysis.variants for analysis in analyses)
        documents = [*self.dataset.documents, *(self.dataset.variants if variants else ())]
        staleness_warnings = self.check_answers(documents)
        sizes = [_size(document) for document in documents]
        order = sorted(range(len(documents)), key=sizes.__getitem__, reverse=True)
        if not self.dataset.source or any(system.path is None for system in self.runs):
            workers = workers or 1  # Sending a value that is in memory costs as much as scoring it.
        sources = [system.predictions for system in self.runs]
        with collector_paused():
            items = [(documents[i], [source.handle(documents[i].id) for source in sources]) for i in order]
        measures = {metric.name: metric.measure for metric in extra if metric.measure}
        scorer = DocumentScorer(self.rules, inspections, measures, pages, FieldSampler(self.rules))
        results = map_surveyed(
            scorer,
            items,
            survey_of(self.dataset, self.rules),
            seconds=[
                max(1, len(sources)) * (_SECONDS_A_DOCUMENT + _SECONDS_A_BYTE * sizes[i]) for i in order
            ],
            workers=1 if scorer.in_process else workers,
            cluster=None if scorer.in_process else cluster,
            progress=progress,
            finish=partial(merge_parts, inspections) if any(each.merge for each in inspections) else None,
        )
        scored: dict[str, WorkerResult] = {}
        faults: list[str] = []
        fields: set[str] = set()
        with self.rules.applied(), closing(results):
            for index, result in zip(order, results, strict=True):
                if not isinstance(result, WorkerResult):
                    faults += result
                elif not faults:
                    fields.update(result.fields)
                    for number, part in result.parts.items():
                        analyses[number].add(documents[index], part)
                    is_spent = result.fields or result.parts
                    scored[documents[index].id] = result._replace(fields=(), parts={}) if is_spent else result
        refuse_all(self.dataset.name, sorted(faults))
        check_patterns(self.rules, self.dataset, fields)
        grades = self._grades(documents, scored, extra)
        for grade, warnings in zip(grades, staleness_warnings, strict=True):
            grade.warnings += warnings
            if self.rules.note:
                grade.warnings.append(Caveat(self.rules.note))
        return Results(grades)

    def check_answers(self, documents: Sequence[Document]) -> list[list[str]]:
        """Raise GoldleafError for a run's stale or edited answers. Returns each system's warnings."""
        checker = StalenessChecker(self.dataset.source)
        return [
            [
                warning
                for run, label in zip(system.runs, _labels(system, name), strict=True)
                if run.folder
                for warning in answer_warnings(run, label, checker.check(run.folder, documents))
            ]
            for system, name in zip(self.systems, self.names, strict=True)
        ]

    def refuse_inputs(self, out: StrPath, *settings: object) -> None:
        """Raise GoldleafError if `out` is, or lies inside, the data set, a system or a file of settings."""
        refuse_inputs([out], [*self._input_paths, *with_link_targets(files_among(settings))])

    @cached_property
    def _input_paths(self) -> list[Path]:
        systems = (system.path for system in self.runs if system.path)
        return [*self.dataset.input_paths, *with_link_targets(systems)]

    def tried_copies(self, system: int) -> bool:
        """Whether the system at this index has a prediction for any distorted copy."""
        copies = {folded(each.id) for each in self.dataset.variants}
        return bool(copies) and not copies.isdisjoint(map(folded, self.systems[system].predictions.ids()))

    @collector_paused()
    def _grades(
        self, documents: Sequence[Document], scored: dict[str, WorkerResult], extra: Sequence[Metric]
    ) -> list[Grade]:
        fingerprint = self.dataset.fingerprint(scored[document.id].digest for document in self.dataset)
        unasked = unasked_warning([scored[document.id].unasked for document in self.dataset])
        unasked += dict.fromkeys(each for result in scored.values() for each in result.gold_warnings)
        grades, everything = [], self.dataset.with_unlabelled()
        for index, (system, name) in enumerate(zip(self.systems, self.names, strict=True)):
            runs: list[list[DocumentGrade]] = []
            strays: dict[str, None] = {}
            warnings = unlike_runs_warning(system, name)
            for run, label in zip(self.runs_of(index), _labels(system, name), strict=True):
                ungraded = self.dataset.unknown_ids(self.runs[run].predictions.ids())
                unknown = everything.unknown_ids(ungraded)
                results = [
                    DocumentGrade.of(each, scored[each.id].pages, scored[each.id].outcomes[run])
                    for each in documents
                ]
                errors = [result.error for result in results]
                unfinished = unfinished_warnings(label, errors, is_run=bool(self.runs[run].vendor))
                warnings += unfinished or failed_warning(self.runs[run], label, errors)
                warnings += [
                    each for each in found_notes(self.dataset, self.runs[run]) if each not in warnings
                ]
                warnings += stray_warning(label, unknown, self.dataset)
                warnings += unlabelled_warning(label, len(ungraded) - len(unknown))
                strays |= dict.fromkeys(unknown)
                runs.append(results)
            grade = Grade(
                list(map(DocumentGrade.of_runs, zip(*runs, strict=True))) if system.repeats else results,
                name=name,
                system=system,
                dataset=self.dataset,
                rules=self.rules,
                fingerprint=fingerprint,
                strays=list(strays),
                warnings=[*warnings, *unasked],
                extra_metrics=extra,
            )
            grades.append(grade)
        return grades


def _inspection(analysis: Analysis[Any, Any], firsts: Sequence[int] | None) -> Inspection:
    if any(ismethod(step) and step.__self__ is analysis for step in (analysis.inspect, analysis.merge)):
        # A bound method would send all that has been added so far with every batch.
        raise TypeError(f"{type(analysis).__name__}: make inspect and merge static methods or partials.")
    systems = analysis.systems or (None if analysis.repeats else firsts)
    return Inspection(analysis.inspect, analysis.merge, analysis.variants, systems)


def list_systems(systems: Systems) -> tuple[list[Any], list[str] | None]:
    """One system, an iterable of them or a mapping of name to each, as a list and any names given.

    In an iterable, the runs that share a name, as in `NAME=PATH`, become one entry.
    """
    if isinstance(systems, Mapping):
        return list(systems.values()), [str(name) for name in systems]
    if isinstance(systems, Iterable) and not (isinstance(systems, str) or is_in_memory(systems)):
        listed = list(systems)
        return gather(each for each in listed if not _is_summary(each, listed)), None
    return [systems], None


def _fitted(system: System, dataset: Dataset) -> System:
    """The system with its predictions under the data set's ids, if their names share a prefix or suffix."""
    if system.vendor:
        return system
    predictions, found = fit_ids(system.predictions, dataset.with_unlabelled().listing)
    return replace(system, predictions=predictions, found=found) if found else system


def _is_summary(path: Any, systems: Sequence[Any]) -> bool:
    """Whether this is a file such as summary.csv, which `results/*` names along with the systems' folders."""
    if not isinstance(path, str | PathLike) or not _SUMMARY.fullmatch(Path(path).name) or Path(path).is_dir():
        return False
    folders = (Path(each) for each in systems if isinstance(each, str | PathLike) and Path(each).is_dir())
    return any(each.parent == Path(path).parent for each in folders)


def _prepared(system: System, data: Dataset, key: Any) -> System:
    repeats = tuple(_prepared(run, data, key) for run in system.repeats)
    return _fitted(replace(system, predictions=under_key(system.predictions, key), repeats=repeats), data)


def _labels(system: System, name: str) -> list[str]:
    """What a warning calls each of a system's runs."""
    runs = enumerate(system.runs, 1)
    return [f"{name} ({run.path.name if run.path else n})" for n, run in runs] if system.repeats else [name]


def _size(document: Document) -> int:
    """The bytes of a document's gold, where the file system knows them."""
    if isinstance(document.gold_source, File):
        with suppress(OSError):
            return stat(document.gold_source.path).st_size  # noqa: PTH116  (a Path costs more than the call)
    return 0
