"""Rows as sets of tokens, so that what two rows have in common is the size of an intersection.

A row has a value token for each (field, key) and a path token for each field, and inherits the tokens of its
nested rows. The second occurrence of a token becomes a new token, so that set intersection counts repeats
correctly. The intersection is a pair's exact weight if its nested arrays are lists of scalars or pair by
position. Otherwise it ignores how the nested items pair, and is an upper bound.

Where fields differ in `weight`, each token counts as its field's *worth*, which is a whole number.
"""

import math
from functools import cached_property

import numpy as np

from goldleaf.common.errors import GoldleafError
from goldleaf.scoring.arrays import (
    NOTHING,
    Ints,
    bounds_of,
    distinct,
    find,
    first_equal_sets,
    renumber,
    repeat_numbers,
)
from goldleaf.scoring.cells import Cells
from goldleaf.scoring.pairing.token_sets import Entries, TokenSets, add_up, pick
from goldleaf.scoring.paths import format_path
from goldleaf.scoring.tables import ArrayField, Table, as_array
from goldleaf.scoring.values.matcher import Matcher

ORDINARY, REPEAT, LENIENT = range(3)
"""Kinds of token. Only ordinary ones can prove that a pair is forced."""

MAX_WORTH = 1 << 30
"""The worth of all the values in a table. Matched and shared worth must fit in one 64-bit number."""

_LOW = 0xFFFFFFFF


class RowTokens:
    """A table's value tokens and path tokens, built on demand. `own_` ones leave out nested rows."""

    def __init__(self, cells: Cells, children: list["RowTokens"], unit: int | None) -> None:
        """`unit` is the `weight_unit` of the outermost table."""
        self.cells, self.table, self.children = cells, cells.table, children
        table = self.table
        self.worths: Ints | None = None
        """The worth of each leaf."""
        if unit:
            self.worths = np.array([_hundredths(leaf) // unit for leaf in table.leaves], np.int64)
        self.lenient: bool = bool(cells.lenient_leaves) or any(child.lenient for child in children)
        self.is_scalar_list = (
            table.order == "any"
            and not (children or self.lenient)
            and [leaf.keys for leaf in table.leaves] == [()]
        )
        self.flat: bool = all(
            child.is_scalar_list or (child.exact and child.table.order == "position") for child in children
        )
        """Whether tokens alone account for nested rows."""
        self.exact: bool = self.flat and not cells.matchers
        """Whether `values` and `paths` give a pair's weight, and not just a bound on it."""
        self.tested: bool = bool(cells.matchers) or any(child.tested for child in children)
        """Whether a matcher decides any match here or below."""

    @cached_property
    def values(self) -> TokenSets:
        return TokenSets(self._value_entries, self.table.size)

    @cached_property
    def plain_values(self) -> TokenSets:
        """`values` of a flat table, without the matches that its matchers decide."""
        if self.exact:
            return self.values
        below = [child._parent_values for child in self.children]
        return TokenSets(_join([self._own_values(), *below]), self.table.size) if below else self.own_values

    @cached_property
    def paths(self) -> TokenSets:
        return TokenSets(self._path_entries, self.table.size)

    @cached_property
    def own_values(self) -> TokenSets:
        return (
            self.values
            if self.exact and not self.children
            else TokenSets(self._own_values(), self.table.size)
        )

    @cached_property
    def own_paths(self) -> TokenSets:
        return TokenSets(self._own_paths(), self.table.size)

    @cached_property
    def lenient_counts(self) -> Ints:
        """The worth of the values in each row, nested ones included, whose fields have lenient matches."""
        cells, size = self.cells, self.table.size
        lenient = np.isin(cells.leaves, cells.lenient_leaves)
        counts = add_up(cells.rows[lenient], pick(self.worths, cells.leaves[lenient]), size)
        for child in self.children:
            np.add.at(counts, child.table.parent_rows, child.lenient_counts)
        return counts

    @property
    def is_widespread(self) -> bool:
        """Whether an array as long as the parent table is affordable, which `arrays_under` needs."""
        return self.table.size > 0 and self.table.parent_rows.item(-1) < 16 * self.table.size

    def arrays_under(self, parents: Ints) -> tuple[Ints, Ints]:
        """The first row under each of these parent rows, and how many there are."""
        starts = self._array_bounds.take(parents, mode="clip")
        return starts, self._array_bounds.take(parents + 1, mode="clip") - starts

    @cached_property
    def _array_bounds(self) -> Ints:
        return bounds_of(np.bincount(self.table.parent_rows))

    def tested_matches(self, gold: Ints, pred: Ints) -> Ints:
        """The worth of the own values that differ, but that a matcher passes. The arguments broadcast."""
        sums = np.zeros(np.broadcast_shapes(gold.shape, pred.shape), np.int64)
        for ids, matcher, worth in self.tested_leaves:
            match = matcher.match(ids.take(gold), ids.take(pred))
            sums += match if worth == 1 else match * worth
        return sums

    @cached_property
    def tested_leaves(self) -> list[tuple[Ints, Matcher, int]]:
        """For each leaf with a matcher: its id in each row, the matcher, and its worth."""
        found: list[tuple[Ints, Matcher, int]] = []
        for leaf, matcher in self.cells.matchers.items():
            ids = np.zeros(self.table.size, np.int64)
            ids[as_array(self.table.leaves[leaf].rows)] = self.cells.ids[leaf]
            found.append((ids, matcher, 1 if self.worths is None else self.worths.item(leaf)))
        return found

    def first_alike(self, rows: Ints) -> Ints:
        """For each of these rows, the index in `rows` of the first that has the same content."""
        cells = self.cells
        owners, tokens = self.own_values.of(rows)
        if len(cells.lenient_cells):
            # Other lenient matches follow from a value itself, so only accepted readings tell rows apart.
            has_readings = np.array([bool(leaf.accepted) for leaf in self.table.leaves])
            listed = cells.rows[cells.lenient_cells] << 32 | cells.lenient_tokens
            extra = np.sort(listed[~has_readings[cells.leaves[cells.lenient_cells]]])
            kept = find(extra, rows[owners] << 32 | tokens) < 0
            owners, tokens = owners[kept], tokens[kept]
        if not self.children:
            return first_equal_sets(owners, tokens, len(rows))
        parts, start = [owners << 32 | tokens], int(cells.token_bounds[-1])
        for child in self.children:
            parents, below = child.table.under(rows)
            items = child.first_alike(below)
            if child.table.order != "any":
                items = renumber(child.table.indices[below] << 32 | items)[1]
            parts.append(parents << 32 | start + items)
            start += len(below)
        packed = np.sort(np.concatenate(parts))
        return first_equal_sets(packed >> 32, packed & _LOW, len(rows))

    def _own_values(self) -> Entries:
        cells = self.cells
        kinds = np.zeros(cells.token_bounds[-1], np.int8)
        worths = None if self.worths is None else self.worths.repeat(np.diff(cells.token_bounds))
        for leaf in cells.lenient_leaves:
            kinds[cells.token_bounds[leaf] : cells.token_bounds[leaf + 1]] = LENIENT
        if not len(cells.lenient_cells):
            return Entries(cells.rows, cells.tokens, kinds, worths, cells.token_bounds)
        rows = np.concatenate([cells.rows, cells.rows[cells.lenient_cells]])
        return Entries(rows, np.concatenate([cells.tokens, cells.lenient_tokens]), kinds, worths)

    def _own_bounds(self) -> Entries:
        """`_own_values`, with the tokens of a leaf that has a matcher replaced by its buckets."""
        entries = self._own_values()
        for leaf, (ids, matcher, _) in zip(self.cells.matchers, self.tested_leaves, strict=True):
            rows, tokens, (start, stop) = (
                entries.rows,
                entries.tokens,
                self.cells.token_bounds[leaf : leaf + 2],
            )
            own = (tokens >= start) & (tokens < stop)
            gold = ids[: self.table.gold_size].nonzero()[0]
            owners, reached = matcher.buckets_reached(ids[gold])
            buckets = np.append(
                gold[owners] << 32 | reached, rows[own] << 32 | matcher.bucket_of(tokens[own] - start)
            )
            buckets = distinct(buckets)
            rows, tokens = (
                np.append(rows[~own], buckets >> 32),
                np.append(tokens[~own], (buckets & _LOW) + start),
            )
            entries = Entries(rows, tokens, entries.kinds, entries.worths)
        return entries

    def _own_paths(self) -> Entries:
        cells, count = self.cells, len(self.table.leaves)
        return Entries(cells.rows, cells.leaves, np.zeros(count, np.int8), self.worths, np.arange(count + 1))

    @cached_property
    def _value_entries(self) -> Entries:
        return _join([self._own_bounds(), *[child._parent_values for child in self.children]])

    @cached_property
    def _path_entries(self) -> Entries:
        # Scalars in a list pair only when they match, so there a shared path is a matched value.
        below = [
            c._parent_values if c.is_scalar_list else c._for_parents(c._path_entries) for c in self.children
        ]
        return _join([self._own_paths(), *below])

    @cached_property
    def _parent_values(self) -> Entries:
        return self._for_parents(self._value_entries)

    def _for_parents(self, entries: Entries) -> Entries:
        """Move entries from these rows to their parent rows, renumbering repeated tokens."""
        rows, tokens, kinds, worths, _ = entries
        parents = self.table.parent_rows[rows]
        if self.table.order == "position":
            names, tokens = renumber(self.table.indices[rows] << 32 | tokens)
            return Entries(parents, tokens, kinds[names & _LOW], pick(worths, names & _LOW))
        packed = parents << 32 | tokens
        packed.sort()
        parents, tokens, repeats = packed >> 32, packed & _LOW, repeat_numbers(packed)
        again = repeats.nonzero()[0]
        if len(again):
            names, numbers = renumber(repeats[again] << 32 | tokens[again])
            tokens[again] = numbers + len(kinds)
            kinds = np.concatenate([kinds, np.maximum(kinds[names & _LOW], REPEAT)])
            worths = None if worths is None else np.concatenate([worths, worths[names & _LOW]])
        return Entries(parents, tokens, kinds, worths)


def weight_unit(table: Table) -> int | None:
    """The greatest common divisor of the weights in and under a table, in hundredths. None if all agree."""
    leaves = [leaf for each in (table, *table.descendants()) for leaf in each.leaves]
    if len(weights := set(map(_hundredths, leaves))) < 2:
        return None
    unit = math.gcd(*weights)
    if sum(len(leaf.rows) * _hundredths(leaf) for leaf in leaves) > unit * MAX_WORTH:
        raise GoldleafError(
            f"The weights in {format_path(table.steps[:-1])} are too far apart for so many values. "
            "Use small whole numbers."
        )
    return unit


def _hundredths(leaf: ArrayField) -> int:
    return round(100 * leaf.values.rule.weight)


def _join(parts: list[Entries]) -> Entries:
    if len(parts) == 1:
        return parts[0]
    tokens, offset = [NOTHING], 0
    for part in parts:
        tokens.append(part.tokens + offset)
        offset += len(part.kinds)
    rows, kinds = np.concatenate([p.rows for p in parts]), np.concatenate([p.kinds for p in parts])
    worths = [part.worths for part in parts if part.worths is not None]
    return Entries(
        rows, np.concatenate(tokens), kinds, np.concatenate(worths) if worths else None, parts[0].slots
    )
