"""From the systems' differences to a written rules file. Every gain is measured by grading again."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import StrPath, write_atomic
from goldleaf.common.wording import counted
from goldleaf.datasets.inputs import RulesLike
from goldleaf.datasets.options import load_selected
from goldleaf.evaluation.engine import Evaluation, list_systems
from goldleaf.evaluation.grade import Grade
from goldleaf.evaluation.metric import Metric
from goldleaf.evaluation.options import Options, Work, work
from goldleaf.evaluation.summary import Summary
from goldleaf.features.fields.ranking import RankingAnalysis
from goldleaf.features.fields.result import FieldAnalysis
from goldleaf.features.fields.suggest.differences import DifferenceAnalysis, Differences
from goldleaf.features.fields.suggest.gold import read_gold
from goldleaf.features.fields.suggest.proposals import Proposer, has_numeric_dates
from goldleaf.features.fields.suggest.result import Suggestion, Suggestions, gains, signed
from goldleaf.features.fields.suggest.rules_file import comment, entry, kept_lines, refuse_edited, sealed
from goldleaf.render.output import Out, Output
from goldleaf.render.overwriting import real_path
from goldleaf.scoring.paths import parse_path, steps_match
from goldleaf.scoring.rules import Rules

_NO_GAIN = 1e-9


def suggest_rules(
    file: StrPath,
    systems: Any,
    dataset: Any,
    rules: RulesLike,
    metrics: Iterable[Metric],
    top: int,
    format: str | None,
    out: Out,
    options: Options,
) -> FieldAnalysis:
    """`fields` with `suggest`. A file that cannot be written is refused before any work."""
    listed, names = list_systems(systems)
    if names and dataset is not None and len(load_selected(dataset, options).unknown_ids(names)) < len(names):
        listed, names = [systems], None  # One system's predictions, by document.
    if not listed:
        raise GoldleafError("Give at least one system, whose errors the rules are suggested from.")
    with Output(FieldAnalysis, format, out) as output:
        evaluation, path = Evaluation.open(listed, dataset, rules, options, names), real_path(file)
        output.check(evaluation, rules)
        if path in map(real_path, [out] if isinstance(out, str | PathLike) else out or ()):
            raise GoldleafError(f"{file} is both --suggest and --out. Give each its own file.")
        refuse_edited(path)
        evaluation.refuse_inputs(path, rules)
        kept_lines(evaluation.rules, path.parent)
        differences = DifferenceAnalysis()
        results = evaluation.run([differences], metrics=metrics, **work(options))
        written = _write(file, evaluation, results.grades, results[differences], work(options))
        # No format shows the ranking, and its diagnoses cost more than grading.
        rank = partial(evaluation.analyse, RankingAnalysis(None).on(0), **work(options))
        return output.save(FieldAnalysis(results.grades[0], rank, top=top, suggestions=written))


def _write(
    file: StrPath,
    evaluation: Evaluation,
    grades: Sequence[Grade],
    found: Mapping[str, Differences],
    workload: Work,
) -> Suggestions:
    dated = [name for name, differences in found.items() if has_numeric_dates(differences)]
    gold, known = read_gold(evaluation.dataset, evaluation.rules, found, dated)
    paths = set(map(parse_path, known))
    parents = {steps[:end] for steps in paths for end in range(len(steps))}
    rules = _loadable(evaluation.rules, paths | parents)

    def graded(added: Sequence[Suggestion]) -> list[Grade]:
        table = tomllib.loads("\n".join(["[fields]", *(_entry(each, rules) for each in added)]))
        patterns = rules.patterns + Rules.from_dict(table).patterns
        return replace(evaluation, rules=replace(rules, patterns=patterns)).grade(**workload)

    proposed = []
    for name, differences in found.items():
        # A setting covers all under its pattern, so a field that is an object elsewhere is left alone.
        if (steps := parse_path(name)) not in paths or steps in parents:
            continue
        with rules.applied():
            proposals = Proposer(differences, gold[name], rules.base, rules.at(steps)).proposals()
        proposed += [Suggestion(name, *proposal, {}) for proposal in proposals]
    documents = [set(found[each.field].documents) for each in proposed]
    kept, after = {}, None
    for together in _disjoint(documents):
        regraded = graded([proposed[at] for at in together])
        for at in together:
            points = gains(grades, list(map(partial(_mixed, documents[at]), grades, regraded)))
            # A system that loses under a date order has read gold's dates the other way.
            is_disputed = proposed[at].setting == "date_order" and min(points.values()) < -_NO_GAIN
            if max(points.values()) > _NO_GAIN and not is_disputed:
                kept[at] = proposed[at]._replace(points=points)
                after = regraded if len(together) == len(kept) == 1 else None
    ranked = [kept[at] for at in sorted(kept, key=lambda at: (-sum(kept[at].points.values()), at))]
    result = Suggestions(Path(file), ranked, grades, after or (graded(ranked) if ranked else grades))
    path = real_path(file)
    refuse_edited(path)
    write_atomic(path, sealed(_lines(result, rules, path.parent)))
    return result


def _disjoint(documents: Sequence[set[str]]) -> list[list[int]]:
    """Groups of indices whose documents do not overlap, so that one grading measures each rule of a group."""
    groups: list[tuple[set[str], list[int]]] = []
    for at, own in enumerate(documents):
        if not (group := next((each for each in groups if each[0].isdisjoint(own)), None)):
            groups.append(group := (set(), []))
        group[0].update(own)
        group[1].append(at)
    return [indices for _, indices in groups]


def _mixed(ids: set[str], before: Grade, after: Grade) -> Summary:
    """The new results for these documents, and the old ones for the rest."""
    pairs = zip(before.per_document, after.per_document, strict=True)
    return Summary([new if new.id in ids else old for old, new in pairs])


def _loadable(rules: Rules, paths: set[tuple[str | int | None, ...]]) -> Rules:
    """A publisher may declare rules for a field that no document has, which a rules file may not."""
    if not rules.is_derived:
        return rules
    fitting = (each for each in rules.patterns if any(steps_match(each[0], steps) for steps in paths))
    return replace(rules, patterns=tuple(fitting))


def _entry(suggestion: Suggestion, rules: Rules) -> str:
    """It must come after every pattern in force, so it needs a key that none of them has."""
    pattern, taken = suggestion.field, dict(rules.patterns)
    while pattern in taken:
        pattern += ".**"
    return entry(pattern, suggestion.setting, suggestion.value)


def _lines(result: Suggestions, rules: Rules, folder: Path) -> Iterator[str]:
    yield comment(
        f"Rules that goldleaf suggests for {result.before[0].dataset.name}, the most valuable first."
    )
    yield comment("Delete those that you do not accept, and pass this file as --rules.")
    yield comment(
        f"Points of accuracy gained with all of them: {_listed(gains(result.before, result.after))}"
    )
    yield from kept_lines(rules, folder)
    for each in result.rules:
        yield ""
        yield comment(f"Points with this rule alone: {_listed(each.points)}")
        yield comment(f"It accepts {counted(each.differences.total(), 'difference')}, such as:")
        yield from (comment(f"  {example}") for example in each.examples())
        yield _entry(each, rules)
    if not result.rules:
        yield comment("No difference is both systematic and safe to accept.")


def _listed(points: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {signed(gained)}" for name, gained in points.items())
