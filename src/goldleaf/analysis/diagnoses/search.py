"""Looking for every kind of diagnosis in one document."""

from goldleaf.analysis.diagnoses.columns import slipped_column, swapped_columns
from goldleaf.analysis.diagnoses.finding import Diagnosis
from goldleaf.analysis.diagnoses.keys import wrong_keys
from goldleaf.analysis.diagnoses.rows import cut_short, near_items, repeated_rows
from goldleaf.analysis.diagnoses.values import converted_values
from goldleaf.analysis.rows import alignments
from goldleaf.scoring.counts import MATCHED, MISREAD
from goldleaf.scoring.result import Score


def diagnose(score: Score) -> list[Diagnosis]:
    """The patterns in a score's errors, those that account for most first. Time is linear in its verdicts."""
    if score.matched == score.total:
        return []
    found = wrong_keys(score.columns)
    renamed = {field for each in found for field in each.fields}
    of_rows: list[Diagnosis] = []
    for table in alignments(score):
        flawed = [column for column in table.columns if column.counts[MATCHED] < len(column)]
        if not flawed:
            continue
        of_columns = swapped_columns(table)
        if table.table:
            of_columns += [each for column in flawed if (each := slipped_column(column))]
            if not renamed.issuperset(column.field for column in flawed):
                for each in filter(None, (cut_short(table), repeated_rows(table))):
                    _add_or_fold(of_rows, each)
                found += near_items(table)
        moved = {field for each in of_columns for field in each.fields}
        for column in flawed:
            if column.counts[MISREAD] and column.field not in moved:
                found += converted_values(column)
        found += of_columns
    return sorted([*found, *of_rows], key=lambda each: -each.errors)


def _add_or_fold(found: list[Diagnosis], new: Diagnosis) -> None:
    """Rows that are lost or repeated take their inner rows with them, which is no second finding."""
    for at, outer in enumerate(found):
        if outer.kind == new.kind and new.subject.startswith(outer.subject):
            found[at] = outer._replace(fields=[*outer.fields, *new.fields], errors=outer.errors + new.errors)
            return
    found.append(new)
