"""Finding the values that were fixed, broken and left wrong between two scores of one document.

A gold value is identified by its gold path, so predicted rows may move freely. An invented value is
identified by the gold row that it was added to or, if there is none, by its content. An error in both scores
is still wrong, unless it went from blank to wrong (a regression) or from wrong to blank.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice, repeat
from typing import Any, NamedTuple

import numpy as np

from goldleaf.evaluation.rows import alignments, enclosing, in_turn
from goldleaf.scoring.arrays import NOTHING, Ints, Mask, pair_equal, scramble
from goldleaf.scoring.result import Score
from goldleaf.scoring.values.keys import read_keys
from goldleaf.scoring.verdicts.counts import MATCHED, MISREAD, UNFOUND
from goldleaf.scoring.verdicts.records import Column, Verdict, verdicts_at

CHANGES = ("fixed", "broken", "still_wrong", "blank_to_wrong", "wrong_to_blank")
FIXED, BROKEN, STILL_WRONG, BLANK_TO_WRONG, WRONG_TO_BLANK = CHANGES

_SHORT, _MOST_KNOWN = 32, 4096
_KNOWN: dict[Hashable, dict[str, Ints]] = {}
"""The `indices` of short columns, which small documents repeat and numpy is slow on."""

Labels = Sequence[Iterable[Hashable]]


class Change(NamedTuple):
    """One value under both systems. A side has no verdict if only the other invented the value."""

    kind: str
    """One of `CHANGES`."""
    old: Verdict | None
    new: Verdict | None

    @property
    def latest(self) -> Verdict:
        verdict = self.new or self.old
        assert verdict
        return verdict

    @property
    def path(self) -> str:
        """The path in gold or, for an invented item, in the prediction."""
        return self.latest.path or self.latest.pred_path or ""

    def to_dict(self) -> dict[str, Any]:
        sides = {
            name: value
            for side, verdict in (("old", self.old), ("new", self.new))
            for name, value in (
                (side, verdict and verdict.pred),
                (f"{side}_verdict", verdict and verdict.verdict),
                (f"{side}_path", verdict and verdict.pred_path),
            )
        }
        latest = self.latest
        return {"change": self.kind, "path": self.path, "field": latest.field, "gold": latest.gold, **sides}


class FieldChanges(NamedTuple):
    """The changes at one field. `Change` objects are only made by `sample_changes`."""

    field: str
    old: Column | None
    new: Column | None
    indices: dict[str, Ints]
    """For each of `CHANGES`, two rows: the values' indices in `old`, and in `new`. -1 means absent."""

    @property
    def counts(self) -> tuple[int, ...]:
        """In the order of `CHANGES`."""
        return tuple(self.indices[kind].shape[1] for kind in CHANGES)

    def without_fixes(self) -> "FieldChanges":
        """For an empty new prediction: the invented values that disappeared do not count as fixed."""
        emptied = np.hstack([self.indices[WRONG_TO_BLANK], self.indices[FIXED]])
        return self._replace(indices=self.indices | {FIXED: _one_sided(NOTHING, 0), WRONG_TO_BLANK: emptied})


def changes_between(old: Score, new: Score) -> list[FieldChanges]:
    """An entry for each field with an error in either score. Both must be of the same gold and rules."""
    if old.matched == old.total and new.matched == new.total:
        return []
    before, after = _ScoreRows(old), _ScoreRows(new)
    flawed = (column.field for column in (*old.columns, *new.columns) if column.counts[MATCHED] < len(column))
    return [_compare(field, before, after) for field in dict.fromkeys(flawed)]


def sample_changes(
    fields: Sequence[FieldChanges], limit: int | None, room: Callable[[str, int], int] | None = None
) -> dict[str, list[Change]]:
    """Up to `limit` changes of each kind, taking one from each field in turn.

    `room(kind, count)` says how many of that many are wanted.
    """
    by_kind: dict[str, list[Iterable[tuple[int, int, int]]]] = {}
    for at, each in enumerate(fields):
        for kind, indices in each.indices.items():
            if indices.size:
                by_kind.setdefault(kind, []).append(zip(repeat(at), *indices[:, :limit].tolist()))
    chosen = {kind: list(islice(in_turn(groups), limit)) for kind, groups in by_kind.items()}
    if room:
        chosen = {kind: pairs[: room(kind, len(pairs))] for kind, pairs in chosen.items()}
    # In the order of the fields, because the reasons of a column's verdicts are found together.
    wanted = sorted(pair for pairs in chosen.values() for pair in pairs)
    old = _records({pair: (fields[pair[0]].old, pair[1]) for pair in wanted})
    new = _records({pair: (fields[pair[0]].new, pair[2]) for pair in wanted})
    return {kind: [Change(kind, old.get(at), new.get(at)) for at in chosen.get(kind, ())] for kind in CHANGES}


def _records(cells: Mapping[Hashable, tuple[Column | None, int]]) -> dict[Hashable, Verdict]:
    present = {name: (column, at) for name, (column, at) in cells.items() if column is not None and at >= 0}
    return dict(zip(present, verdicts_at(list(present.values())), strict=True))


class _ScoreRows:
    """One of the two scores, with hashes that identify its rows by content."""

    def __init__(self, score: Score) -> None:
        self._score = score
        self.columns = {column.field: column for column in score.columns}

    def gold_lineages(self, column: Column, rows: Ints) -> list[Hashable]:
        """For each gold row, the content hashes of it and of the rows that enclose it. None for -1."""
        paths, contents = column.row_paths, self._contents[0]
        return [_lineage(paths[row], contents) if row >= 0 else None for row in rows.tolist()]

    def pred_lineages(self, column: Column, indices: Ints) -> list[Hashable]:
        """The same for the predicted rows of these verdicts. These can be compared between scores."""
        paths, contents = column.row_paths, self._contents[1]
        return [
            _lineage(paths[row], contents) for row in (column.gold_size + column.pred_rows[indices]).tolist()
        ]

    @cached_property
    def _contents(self) -> tuple[dict[str, int], dict[str, int]]:
        """By path, a hash of each row's own values: gold's rows, and the predicted ones."""
        gold: dict[str, int] = {}
        pred: dict[str, int] = {}
        for columns in (each.columns for each in alignments(self._score) if each.table):
            paths, indices = columns[0].row_paths, columns[0].gold_size
            sums = np.zeros(len(paths), np.uint64)
            for column in columns:
                stated, name = column.codes != UNFOUND, np.int64(hash(column.field))
                values = np.fromiter(map(hash, column.pred), np.int64, len(column))
                sums[indices + column.pred_rows[stated]] += scramble(values[stated] ^ name)
                in_gold = column.codes <= UNFOUND
                sums[column.gold_rows[in_gold]] += scramble(column.gold_keys[in_gold] ^ name)
            gold.update(zip(paths[:indices], sums[:indices].tolist(), strict=True))
            pred.update(zip(paths[indices:], sums[indices:].tolist(), strict=True))
        return gold, pred


def _lineage(path: str, contents: dict[str, int]) -> tuple[int, ...]:
    return tuple(contents.get(each, 0) for each in enclosing(path))


def _compare(field: str, before: _ScoreRows, after: _ScoreRows) -> FieldChanges:
    old, new = before.columns.get(field), after.columns.get(field)
    if old is None or new is None:  # Gold has no value at this field, and one side invented some.
        vanished, appeared = (np.arange(len(column or ())) for column in (old, new))
        indices = [_one_sided(vanished, 0), _one_sided(appeared, 1), *[_one_sided(NOTHING, 0)] * 3]
        return FieldChanges(field, old, new, dict(zip(CHANGES, indices, strict=True)))
    is_short = len(old) + len(new) <= _SHORT
    if not is_short or (old.table and old.counts[MATCHED] < len(old) and new.counts[MATCHED] < len(new)):
        return FieldChanges(field, old, new, _changes(before, old, after, new))
    # With one value, or errors on one side only, no tie is looked into. The codes and rows decide alone.
    key = (
        old.codes.tobytes(),
        old.gold_rows.tobytes(),
        new.codes.tobytes(),
        new.gold_rows.tobytes(),
        not old.table,
    )
    if (known := _KNOWN.get(key)) is None:
        if len(_KNOWN) >= _MOST_KNOWN:
            _KNOWN.clear()
        known = _KNOWN[key] = _changes(before, old, after, new)
    return FieldChanges(field, old, new, known)


def _changes(before: _ScoreRows, old: Column, after: _ScoreRows, new: Column) -> dict[str, Ints]:
    if old.table:
        fixed, broken, wrong = _ArrayColumns(before, old, after, new).compare()
    else:
        kind = FIXED if new.counts[MATCHED] else BROKEN if old.counts[MATCHED] else STILL_WRONG
        fixed, broken, wrong = (np.zeros((2, int(each == kind)), np.int64) for each in CHANGES[:3])
    return dict(zip(CHANGES, _classify(before, old, after, new, [fixed, broken, wrong]), strict=True))


def _classify(
    before: _ScoreRows, old: Column, after: _ScoreRows, new: Column, indices: list[Ints]
) -> list[Ints]:
    """Split the fixed, broken and twice-wrong values into all the kinds of `CHANGES`."""
    pairs = np.hstack(indices)
    kinds = np.repeat(np.arange(len(indices)), [each.shape[1] for each in indices])

    def has(column: Column, side: int, code: int) -> Mask:
        found: Mask = (pairs[side] >= 0) & (column.codes[pairs[side]] == code)
        return found

    was_misread, is_misread = has(old, 0, MISREAD), has(new, 1, MISREAD)
    removed, added = np.flatnonzero(was_misread & ~is_misread), np.flatnonzero(is_misread & ~was_misread)
    if len(removed) and len(added) and (old.counts[UNFOUND] or new.counts[UNFOUND]):
        # An unchanged predicted row may pair with another gold row, and so move its error there.
        left, right = _pair(
            before.pred_lineages(old, pairs[0, removed]), after.pred_lineages(new, pairs[1, added])
        )
        blank = has(new, 1, UNFOUND)[removed[left]] | has(old, 0, UNFOUND)[added[right]]
        removed, added = removed[left][blank], added[right][blank]
        pairs[1, removed], pairs[1, added] = pairs[1, added], pairs[1, removed]
        kinds[removed] = CHANGES.index(STILL_WRONG)
        was_right, is_right = has(old, 0, MATCHED)[added], has(new, 1, MATCHED)[added]
        kinds[added] = np.select(
            [is_right, was_right], list(map(CHANGES.index, (FIXED, BROKEN))), kinds[removed]
        )
    kinds[has(old, 0, UNFOUND) & has(new, 1, MISREAD)] = CHANGES.index(BLANK_TO_WRONG)
    kinds[has(old, 0, MISREAD) & has(new, 1, UNFOUND)] = CHANGES.index(WRONG_TO_BLANK)
    return [pairs[:, kinds == kind] for kind in range(len(CHANGES))]


class _ArrayColumns(NamedTuple):
    """One column of an array, in both scores.

    The scorer may break a tie differently in the two, which is not a change in the system: identical gold
    rows swap partners, or a predicted row that fits two gold rows equally takes the other one. So an error
    that disappears and one that appears are the same error if any `_by_...` method gives them equal labels.
    """

    before: _ScoreRows
    old: Column
    after: _ScoreRows
    new: Column

    def compare(self) -> list[Ints]:
        old, new = self.old, self.new
        placed = np.flatnonzero(old.gold_rows >= 0), np.flatnonzero(new.gold_rows >= 0)
        left, right = pair_equal(old.gold_rows[placed[0]], new.gold_rows[placed[1]])
        shared = np.array([placed[0][left], placed[1][right]])
        was_right, is_right = old.codes[shared[0]] == MATCHED, new.codes[shared[1]] == MATCHED
        wrong = [shared[:, ~was_right & ~is_right]]

        def cancel_out(
            removed: Ints, added: Ints, *labellings: Callable[[Ints, Ints], Labels]
        ) -> tuple[Ints, Ints]:
            for labelled in labellings:
                if removed.size and added.size:
                    left, right = _pair(*labelled(removed, added))
                    wrong.append(np.array([removed[0, left], added[1, right]]))
                    removed, added = np.delete(removed, left, axis=1), np.delete(added, right, axis=1)
            return removed, added

        fixed: Ints = shared[:, is_right & ~was_right]
        broken: Ints = shared[:, was_right & ~is_right]
        if not set(old.gold_keys[fixed[0]].tolist()).isdisjoint(old.gold_keys[broken[0]].tolist()):
            fixed, broken = cancel_out(fixed, broken, self._by_gold_row, self._by_row_that_matched)
        vanished = _one_sided(np.delete(np.arange(len(old)), shared[0]), 0)
        appeared = _one_sided(np.delete(np.arange(len(new)), shared[1]), 1)
        vanished, appeared = cancel_out(
            vanished, appeared, self._by_row_that_invented, self._by_gold_row, self._by_value
        )
        return [np.hstack([fixed, vanished]), np.hstack([broken, appeared]), np.hstack(wrong)]

    def _by_gold_row(self, removed: Ints, added: Ints) -> Labels:
        rows = self.old.gold_rows[removed[0]], self.new.gold_rows[added[1]]
        return [self.before.gold_lineages(self.old, each) for each in rows]

    def _by_row_that_matched(self, fixed: Ints, broken: Ints) -> Labels:
        return self.after.pred_lineages(self.new, fixed[1]), self.before.pred_lineages(self.old, broken[0])

    def _by_row_that_invented(self, vanished: Ints, appeared: Ints) -> Labels:
        return self.before.pred_lineages(self.old, vanished[0]), self.after.pred_lineages(
            self.new, appeared[1]
        )

    def _by_value(self, vanished: Ints, appeared: Ints) -> Labels:
        """Label by normalised value, but only in items that gold lacks."""
        sides = (self.old, vanished[0].tolist()), (self.new, appeared[1].tolist())
        keys = read_keys([self.old.pred[at] for at in sides[0][1]], [self.new.pred[at] for at in sides[1][1]])
        return [
            [key if row < 0 else None for key, row in zip(own, column.gold_rows[indices], strict=True)]
            for own, (column, indices) in zip(keys, sides, strict=True)
        ]


def _pair(left: Iterable[Hashable], right: Iterable[Hashable]) -> tuple[Ints, Ints]:
    """Pair equal labels one to one. None pairs with nothing."""
    ids: dict[Hashable, int] = {}
    first, second = (
        np.array([none if each is None else ids.setdefault(each, len(ids)) for each in labels], np.int64)
        for none, labels in ((-1, left), (-2, right))
    )
    return pair_equal(first, second)


def _one_sided(indices: Ints, side: int) -> Ints:
    """Index pairs for values that only one side has: 0 is the old score, and 1 the new."""
    pairs = np.full((2, len(indices)), -1)
    pairs[side] = indices
    return pairs
