"""Pairs one table's rows, and gives each of its values a verdict."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import Ints, Mask, find, run_starts
from goldleaf.scoring.cells import Cells
from goldleaf.scoring.combined import ArraysByKey, CombinedTable, combined_children
from goldleaf.scoring.pairing.engine import RowPairer
from goldleaf.scoring.pairing.tokens import RowTokens
from goldleaf.scoring.paths import format_path
from goldleaf.scoring.tables import Table, as_array
from goldleaf.scoring.values.keys import Keys
from goldleaf.scoring.verdicts.counts import (
    FABRICATED,
    INVENTED_FIELD,
    INVENTED_ITEM,
    MATCHED,
    MISREAD,
    NO_VERDICT,
    UNFOUND,
)

_COUNTED_WITH_GOLD = np.uint8(NO_VERDICT)


class Judged(NamedTuple):
    """What judging found in one table of a document."""

    cells: Cells
    partners: Ints
    """Each row's partner, or -1."""
    paired_cells: Ints
    """For each cell, the other side's cell at the same path, or -1."""
    codes: NDArray[np.uint8]


class JudgedTable:
    """A table and those under it. `judge` sets the attributes that `Judged` describes."""

    partners: Ints
    paired_cells: Ints
    codes: NDArray[np.uint8]

    def __init__(self, table: Table, keys: Keys, unit: int | None) -> None:
        self.children = [JudgedTable(child, keys, unit) for child in combined_children(table)]
        below = [child.row_tokens for child in self.children]
        self.table, self.cells = table, Cells(table, keys)
        self.row_tokens: RowTokens = RowTokens(self.cells, below, unit)
        self.stated: Mask = np.zeros(table.size, np.bool_)
        """The rows that have a non-blank value, at any depth."""
        self.stated[self.cells.rows] = True
        for child in self.children:
            self.stated[child.table.parent_rows[child.stated]] = True

    def judge(
        self,
        pairer: RowPairer,
        parent_partners: Ints,
        invented_parents: Mask | None,
        counts: list[int],
        pairs: tuple[Ints, Ints] | None = None,
    ) -> Mask:
        """Pair and judge this table and its nested ones, adding to `counts`. Returns a mask of wrong rows.

        `pairs` are its paired gold and predicted rows, if those are known.
        """
        table = self.table
        parents = _paired_parents(table, parent_partners)
        gold, pred = pairs or pairer.pair(self.row_tokens, *parents)[1:]
        self.partners = np.full(table.size, -1)
        self.partners[gold], self.partners[pred] = pred, gold

        invented = None
        if len(pred) < table.size - table.gold_size:
            # An item is invented if gold's array has items. A key that gold lacks is no such item.
            stop = 0 if isinstance(table, ArraysByKey) else table.gold_size
            has_items = table.parent_rows[:stop][self.stated[:stop]]
            invented = find(has_items, parent_partners[table.parent_rows]) >= 0
            if invented_parents is not None:
                invented |= invented_parents[table.parent_rows]
            invented &= self.partners < 0

        errors = self._judge_cells(invented)
        found = np.bincount(self.codes[errors], minlength=NO_VERDICT).tolist()
        found[MATCHED] = (len(self.codes) - len(errors) - found[MISREAD]) // 2
        for code, count in enumerate(found):
            counts[code] += count
        wrong = np.zeros(table.size, np.bool_)
        wrong[self.cells.rows[errors]] = True
        for child in self.children:
            wrong[child.table.parent_rows[child.judge(pairer, self.partners, invented, counts)]] = True
        if table.objects:
            counted = self.stated
            if len(table.objects) < table.size:
                counted = np.zeros(table.size, np.bool_)
                counted[as_array(table.objects)] = True
                counted &= self.stated
            paired = counted[gold] & counted[pred]
            exact = paired > (wrong[gold] | wrong[pred])
            for at, marks in enumerate(
                (counted[: table.gold_size], counted[table.gold_size :], paired, exact)
            ):
                counts[NO_VERDICT + at] += int(np.count_nonzero(marks))
        return wrong

    def _judge_cells(self, invented: Mask | None) -> Ints:
        """Set each cell's code, and return the cells that count as errors."""
        table, cells = self.table, self.cells
        # Number each path by its leaf and row. The last number of each leaf is for rows with no partner.
        starts, space = cells.leaves * (table.size + 1), (table.size + 1) * len(table.leaves)
        others = self.paired_cells = _look_up(starts + cells.rows, starts + self.partners[cells.rows], space)
        predicted = cells.rows >= table.gold_size
        self.codes = codes = predicted * _COUNTED_WITH_GOLD  # MATCHED is 0.
        alone = others < 0
        suspects: Ints = (alone | ((cells.tokens != cells.tokens[others]) > predicted)).nonzero()[0]
        if not len(suspects):
            return suspects
        is_alone = alone[suspects]
        codes[suspects] = np.where(is_alone, UNFOUND, MISREAD)
        if len(extra := suspects[predicted[suspects]]):
            self._judge_extra(extra, invented)
        has_judge = any(leaf.values.rule.judge for leaf in table.leaves)
        if not (cells.lenient_leaves or has_judge):
            return suspects
        misread = suspects[~is_alone]
        is_allowed = cells.match_leniently(misread, others[misread])
        codes[misread[is_allowed]] = MATCHED
        if has_judge:
            self._ask_judges(misread[~is_allowed], others[misread[~is_allowed]])
        return suspects.compress(codes[suspects] != MATCHED)

    def _judge_extra(self, extra: Ints, invented: Mask | None) -> None:
        """Judge the predicted cells at paths where gold has no value."""
        table, cells = self.table, self.cells
        if invented is not None:
            self.codes[extra] = INVENTED_ITEM
            extra = extra[~invented[cells.rows[extra]]]
        if len(extra):
            leaves = cells.leaves[extra]
            by_leaf = np.full(len(table.leaves), INVENTED_FIELD)
            by_leaf[[n for n in set(leaves.tolist()) if table.leaves[n].node.offered]] = FABRICATED
            self.codes[extra] = by_leaf[leaves]

    def _ask_judges(self, gold: Ints, pred: Ints) -> None:
        """Of these misread pairs of cells, match those that their field's judge accepts."""
        cells = self.cells
        for number in sorted(set(cells.leaves[gold].tolist())):
            values = self.table.leaves[number].values
            if judge := values.rule.judge:
                own = slice(*gold.searchsorted(cells.bounds[number : number + 2]))
                both, field = values.gold + values.pred, format_path(values.steps or ())
                sources = (cells.sources[side[own]] - cells.value_bounds[number] for side in (gold, pred))
                accepted = [judge(both[g], both[p], field).match for g, p in zip(*sources, strict=True)]
                self.codes[gold[own][np.array(accepted, np.bool_)]] = MATCHED

    def results(self, keys: Keys) -> Iterator[tuple[Table, Judged]]:
        """What was found in each of the document's own tables here and below, with combined ones apart."""
        table = self.table
        if isinstance(table, CombinedTable):
            first, sources = 0, table.places.argsort()
            for member, start in zip(table.members, table.starts.tolist(), strict=False):
                cells = Cells(member, keys)
                own = slice(first, first + len(cells.rows))
                rows, paired = (
                    self.partners[table.places[start : start + member.size]],
                    self.paired_cells[own],
                )
                partners = np.where(rows < 0, -1, sources[rows] - start)
                yield member, Judged(cells, partners, np.maximum(paired - first, -1), self.codes[own])
                first = own.stop
        elif not isinstance(table, ArraysByKey):
            yield table, Judged(self.cells, self.partners, self.paired_cells, self.codes)
        for child in self.children:
            yield from child.results(keys)


def _paired_parents(table: Table, parent_partners: Ints) -> tuple[Ints, Ints]:
    """The paired gold rows that hold rows of this table, and their partners."""
    if len(parent_partners) == 2 and parent_partners[0] == 1:
        return parent_partners[1:], parent_partners[:1]
    gold = table.parent_rows[: table.gold_size]
    gold = gold[run_starts(gold) & (parent_partners[gold] >= 0)]
    return gold, parent_partners[gold]


def _look_up(ordered: Ints, wanted: Ints, space: int) -> Ints:
    """Like `find`, for distinct numbers below `space`. Uses a lookup table when that is small."""
    if space <= 4 * len(ordered) + 1024:
        indices: Ints = np.full(space, -1)
        indices[ordered] = np.arange(len(ordered))
        return indices[wanted]
    return find(ordered, wanted)
