"""Combines many short tables into one, since each table has a fixed cost to pair and judge.

An open map of arrays, such as `{"k1": [1, 2], "k2": [3]}`, has a table for each key. Combined, the map is
an array of arrays that pair by key, as the rows of a grid pair by index. Every leaf stays a field of its own.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from goldleaf.scoring.arrays import Ints, bounds_of, spans
from goldleaf.scoring.tables import ArrayField, Table

MANY_TABLES = 32
"""Short tables are combined where one table has this many of them."""
SHORT_TABLE = 32
"""The most rows of a short table, and of each table under it."""
_LEVELS = 8
"""Deeper tables stay apart, because combining doubles their depth and so the stack that pairing needs."""


class ArraysByKey(Table):
    """A row for each array of the combined tables, whose index is its table's number."""


@dataclass(eq=False, kw_only=True)
class CombinedTable(Table):
    """The rows of all its `members`. Its leaves are theirs, in the same order."""

    members: list[Table]
    starts: Ints
    """Where each member starts in `places`."""
    places: Ints
    """The row here of each row of each member."""


def combined_children(parent: Table) -> list[Table]:
    """The tables directly under `parent`, with the short ones combined if there are many."""
    tables = parent.children
    if len(tables) < MANY_TABLES or isinstance(parent, ArraysByKey | CombinedTable):
        return tables
    if len(short := list(filter(_is_short, tables))) < MANY_TABLES:
        return tables
    rest = [] if len(short) == len(tables) else [table for table in tables if not _is_short(table)]
    return rest + _combined(parent, [(table, 0) for table in short], None)


def _is_short(table: Table, levels: int = _LEVELS) -> bool:
    if table.size > SHORT_TABLE or not levels:
        return False
    return not table.children or all(_is_short(child, levels - 1) for child in table.children)


def _combined(parent: Table, tables: list[tuple[Table, int]], places: Ints | None) -> list[Table]:
    """One table for each `order`. If `parent` is combined, each table comes with its own parent's start."""
    # Sorted, so that the order of a document's keys breaks no tie.
    tables.sort(key=lambda entry: (entry[1], entry[0].keys))
    orders = sorted({table.order for table, _ in tables})
    return [_by_key(parent, [e for e in tables if e[0].order == order], places) for order in orders]


def _by_key(parent: Table, tables: list[tuple[Table, int]], parent_places: Ints | None) -> Table:
    members = [table for table, _ in tables]
    numbers = np.arange(len(members)).repeat([len(member.lengths) for member in members])
    lengths = np.array([*chain.from_iterable(member.lengths for member in members)])
    holders = np.array([*chain.from_iterable(member.holders for member in members)])
    if parent_places is not None:
        holders = parent_places[holders + np.array([start for _, start in tables])[numbers]]
    order = holders.argsort(kind="stable")
    keys = members[0].keys[:-1]  # The map's field, which only messages show.
    gold_size = int(np.count_nonzero(holders < parent.gold_size))
    steps, ones = (*parent.steps, *keys, None), [1] * len(order)
    arrays = ArraysByKey(keys, steps, "position", gold_size, len(order), holders[order].tolist(), ones)
    arrays.indices = numbers[order]
    arrays.children = [_items(arrays, members, bounds_of(lengths)[order], lengths[order])]
    return arrays


def _items(arrays: Table, members: list[Table], firsts: Ints, lengths: Ints) -> Table:
    """The table of the arrays' items. `firsts` is where each array starts among all the members' rows."""
    places = spans(firsts, lengths)[1].argsort()
    starts = bounds_of(np.array([member.size for member in members]))
    gold_size, steps = int(lengths[: arrays.gold_size].sum()), (*arrays.steps, None)
    shape = members[0].order, gold_size, len(places), range(arrays.size), lengths.tolist()
    items = CombinedTable((), steps, *shape, members=members, starts=starts, places=places)
    listed, objects, nested = places.tolist(), [], []
    for member, start in zip(members, starts.tolist(), strict=False):
        own = listed[start : start + member.size]
        for leaf in member.leaves:
            rows = own if len(leaf.rows) == len(own) else [own[row] for row in leaf.rows]
            items.leaves.append(ArrayField(leaf.keys, leaf.node, rows, leaf.values, 0, leaf.accepted))
        if member.objects or member.children:
            objects += [own[row] for row in member.objects]
            nested += [(child, start) for child in member.children]
    items.objects, items.children = sorted(objects), _combined(items, nested, places)
    return items
