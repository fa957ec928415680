"""Flattens gold and prediction into tables, a whole column at a time."""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, repeat, starmap
from typing import Any

from goldleaf.common.errors import GoldleafError, PredictionError
from goldleaf.common.json_io import MAX_DEPTH, too_deep
from goldleaf.common.wording import format_list
from goldleaf.scoring.input.natives import JSON_TYPES, SCALARS, as_json, as_name
from goldleaf.scoring.input.packaging import may_be_json, repack
from goldleaf.scoring.paths import format_path, parse_path
from goldleaf.scoring.rule_sets import RULE_SETS
from goldleaf.scoring.rules import NO_RULE, FieldRule, Rules
from goldleaf.scoring.schema.nodes import NodesByField, SchemaNode
from goldleaf.scoring.tables import (
    GOLD_ROOT,
    ArrayField,
    RootField,
    Table,
    ValueMetadata,
    root_values,
)
from goldleaf.scoring.values.keys import Values

_CONTAINERS_AND_NULL = frozenset({dict, list, type(None)})
_TEXT = frozenset({str})
_DEEP = 50
_CACHED_ROWS = 512
"""Rows are read this many at a time, so that they stay in the processor's cache from key to key."""


@dataclass(slots=True)
class _Batch:
    """The values at one field of a table. `rows` has the row of each, gold's first."""

    rows: Sequence[int]
    gold: list[Any]
    pred: list[Any]

    def types(self) -> set[type]:
        return {*map(type, self.gold), *map(type, self.pred)}

    def only(self, wanted: Collection[type]) -> "_Batch":
        in_gold, in_pred = ([type(value) in wanted for value in side] for side in (self.gold, self.pred))
        rows = list(compress(self.rows, in_gold + in_pred))
        return _Batch(rows, list(compress(self.gold, in_gold)), list(compress(self.pred, in_pred)))

    def converted(self) -> "_Batch":
        return _Batch(self.rows, list(map(as_json, self.gold)), list(map(as_json, self.pred)))


class Flattened:
    """One document's tables, and the scalars outside them."""

    def __init__(self, pred: Any, gold: Any, node: SchemaNode, rules: Rules, has_open_maps: bool) -> None:
        self.root = Table((), (), "position", 1, 2, (), ())
        self.root_fields: list[RootField] = []
        self.nodes = NodesByField(node)
        self._repacked: dict[str, list[str]] = {}
        self._rules, self._rule_set, self._has_open_maps = rules, RULE_SETS[rules.base], has_open_maps
        gold, pred = self._rule_set.root_value(gold), self._rule_set.root_value(pred)
        self._add(self.root, (), node, _Batch(range(2), [gold], [pred]), 0)

    @property
    def notes(self) -> list[str]:
        """A note for each way in which predicted values were converted to the expected kind."""
        return [f"A value was {way}, at {format_list(at, 3)}." for way, at in self._repacked.items()]

    def fields(self) -> Iterator[Values]:
        yield from map(root_values, self.root_fields)
        for table in self.root.descendants():
            yield from (leaf.values for leaf in table.leaves)

    def accept(self, readings: Mapping[str, Sequence[Any]]) -> dict[tuple[Any, ...], list[Any]]:
        """Attach accepted readings to the array fields, and return those of the root fields by their keys."""
        tables = {table.steps: table for table in self.root.descendants()}
        leaves = {table.steps + leaf.keys: leaf for table in tables.values() for leaf in table.leaves}
        of_root_fields = {}
        for path, others in readings.items():
            listed = map(as_json, others if isinstance(others, list | tuple | set) else [others])
            steps, scalars = parse_path(path), [value for value in listed if type(value) in SCALARS]
            field = tuple(step if isinstance(step, str) else None for step in steps)
            if None not in field:
                of_root_fields[steps] = scalars
            elif leaf := leaves.get(field):
                row = GOLD_ROOT
                for end, index in enumerate(steps, 1):
                    if row >= 0 and not isinstance(index, str):
                        row = _row_at(tables[field[:end]], row, index)
                at = bisect_left(leaf.rows, row)
                if at < len(leaf.rows) and leaf.rows[at] == row:
                    leaf.accepted += zip(repeat(at), scalars)
        return of_root_fields

    def _add(self, table: Table, keys: tuple[str, ...], node: SchemaNode, batch: _Batch, depth: int) -> None:
        """Add the values at one field: recurse into objects and arrays, and store scalars as a column."""
        rule = self._rules.at(table.steps + keys) if self._rules.patterns else NO_RULE
        if rule.ignore or (self._has_open_maps and node.skipped):
            return
        types = batch.types()
        if types <= SCALARS and (str not in types or _has_value(batch.gold)):
            self._add_scalars(table, keys, node, rule, batch, types)  # Most fields end here.
            return
        if not types <= JSON_TYPES:
            batch = batch.converted()
            types = batch.types()
        if self._rule_set.repacks and (keys or table is not self.root) and _kinds_may_differ(batch, types):
            batch = self._repack(table, keys, node, batch)
            types = batch.types()
        if depth >= _DEEP and not types <= SCALARS:
            _check_depth(batch, depth)
        if dict in types:
            objects = batch if len(types) == 1 else batch.only((dict,))
            gold_names, pred_names = set().union(*objects.gold), set().union(*objects.pred)
            if "value" in pred_names or ("value" in gold_names and self._rule_set.opens_gold_envelopes):
                opened = self._open_envelopes(table, keys, {*gold_names, *node.names}, batch)
                if opened is not None:
                    self._add(table, keys, node, opened, depth + 1)
                    return
            if not keys:
                table.objects = objects.rows
            self._add_objects(table, keys, node, objects, gold_names, pred_names, depth + 1)
        if list in types:
            self._add_arrays(
                table, keys, node, rule, batch if len(types) == 1 else batch.only((list,)), depth + 1
            )
        if not types <= _CONTAINERS_AND_NULL:
            scalars = batch if types <= SCALARS else batch.only(SCALARS)
            self._add_scalars(table, keys, node, rule, scalars, types & SCALARS)

    def _add_scalars(
        self,
        table: Table,
        keys: tuple[str, ...],
        node: SchemaNode,
        rule: FieldRule,
        batch: _Batch,
        types: set[type],
    ) -> None:
        if types <= _CONTAINERS_AND_NULL:
            return
        if table is self.root:
            gold, pred = (side[0] if side else None for side in (batch.gold, batch.pred))
            self.root_fields.append((keys, gold, pred, rule, len(table.children)))
        else:
            values = Values(batch.gold, batch.pred, rule, types, table.steps + keys)
            table.leaves.append(ArrayField(keys, node, batch.rows, values, len(table.children)))

    def _repack(self, table: Table, keys: tuple[str, ...], node: SchemaNode, batch: _Batch) -> _Batch:
        pred, ways = repack(batch.gold, batch.pred, node, in_list=not keys)
        for way in sorted(ways):
            self._repacked.setdefault(way, []).append(format_path(table.steps + keys))
        return _Batch(batch.rows, batch.gold, pred) if ways else batch

    def _open_envelopes(
        self, table: Table, keys: tuple[str, ...], field_names: set[str], batch: _Batch
    ) -> _Batch | None:
        """The batch with each envelope replaced by its value, or None if it has no envelope."""
        values, split, opened = batch.gold + batch.pred, len(batch.gold), False
        for at in range(0 if self._rule_set.opens_gold_envelopes else split, len(values)):
            if type(item := values[at]) is dict and self._rule_set.is_envelope(item, field_names):
                values[at], opened = item["value"], True
                if at >= split:
                    table.metadata.append(ValueMetadata(batch.rows[at], keys, item))
        return _Batch(batch.rows, values[:split], values[split:]) if opened else None

    def _add_objects(
        self,
        table: Table,
        keys: tuple[str, ...],
        node: SchemaNode,
        batch: _Batch,
        gold_names: set[Any],
        pred_names: set[Any],
        depth: int,
    ) -> None:
        names = gold_names if pred_names <= gold_names else gold_names | pred_names
        if not _TEXT.issuperset(map(type, names)):
            batch = batch.converted()
            gold_names, pred_names = set(map(as_name, gold_names)), set(map(as_name, pred_names))
            names = gold_names | pred_names
        if sidecars := self._rule_set.sidecars(gold_names, pred_names, node):
            batch = self._remove_sidecars(table, keys, node, batch, sidecars)
        if table is self.root and len(batch.rows) == 2 and not self._has_open_maps:
            self._add_form(keys, node, batch, names is not gold_names, depth)
            return
        for name, column in _columns(batch, names):
            self._add(table, (*keys, name), node.key(name), column, depth)

    def _add_form(
        self, keys: tuple[str, ...], node: SchemaNode, batch: _Batch, has_extra: bool, depth: int
    ) -> None:
        """A fast path for objects outside arrays, where most fields are one scalar on each side."""
        [golds], [preds], tables, add = batch.gold, batch.pred, self.root.children, self.root_fields.append
        rule, rule_at = NO_RULE, self._rules.at if self._rules.patterns else None
        if has_extra:
            golds = golds | dict.fromkeys(sorted(preds.keys() - golds.keys()))
        for name, gold in golds.items():
            pred, steps = preds.get(name), (*keys, name) if keys else (name,)
            if type(gold) in SCALARS and type(pred) in SCALARS and (gold or not may_be_json(pred)):
                if not (rule_at and (rule := rule_at(steps)).ignore):
                    add((steps, gold, pred, rule, len(tables)))
            else:
                self._add(self.root, steps, node.key(name), _Batch(batch.rows, [gold], [pred]), depth)

    def _remove_sidecars(
        self, table: Table, keys: tuple[str, ...], node: SchemaNode, batch: _Batch, sidecars: dict[str, str]
    ) -> _Batch:
        """The batch without the prediction's sidecar keys, whose values go to `table.metadata`."""
        objects: list[dict[str, Any]] = []
        # In a map of scalars, a scalar is an entry whatever its name.
        entries = {name for name in sidecars if node.key(name).types and not self._rule_set.skips_open_maps}
        for row, item in zip(batch.rows[len(batch.gold) :], batch.pred, strict=True):
            objects.append(kept := {})
            for name, value in item.items():
                if name not in sidecars or (name in entries and type(value) in SCALARS):
                    kept[name] = value
                elif sidecars[name] in item or not self._rule_set.sidecar_needs_field:
                    metadata = {name.rpartition("_")[2]: value}
                    table.metadata.append(ValueMetadata(row, (*keys, sidecars[name]), metadata))
                else:
                    kept[name] = value
        return _Batch(batch.rows, batch.gold, objects)

    def _add_arrays(
        self,
        parent: Table,
        keys: tuple[str, ...],
        node: SchemaNode,
        rule: FieldRule,
        batch: _Batch,
        depth: int,
    ) -> None:
        gold, pred = _items(batch.gold), _items(batch.pred)
        if not (size := len(gold) + len(pred)):
            return
        steps, order = (*parent.steps, *keys, None), rule.order
        if order is None and self._rules.patterns and list not in map(type, chain(gold, pred)):
            order = self._rules.at(steps).order
        if order is None:
            is_grid_row = not keys and parent is not self.root
            by_position = self._rule_set.pairs_cells_by_position and (is_grid_row or node.is_tuple)
            order = "position" if by_position else "any"
        lengths = [*map(len, batch.gold), *map(len, batch.pred)]
        table = Table(keys, steps, order, len(gold), size, batch.rows, lengths)
        parent.children.append(table)
        self._add(table, (), node.item(), _Batch(range(size), gold, pred), depth)


def _items(arrays: list[list[Any]]) -> list[Any]:
    """The items of these arrays, in a new list, so that a score outlasts later changes to its inputs."""
    return arrays[0].copy() if len(arrays) == 1 else list(chain.from_iterable(arrays))


def _has_value(values: list[Any]) -> bool:
    """Whether any value shows the kind that its field holds. A blank does not."""
    return any(values) or values.count(None) + values.count("") < len(values)


def _kinds_may_differ(batch: _Batch, types: set[type]) -> bool:
    """A quick test of whether any value may need repacking: False if gold has one and all share a kind."""
    if not _has_value(batch.gold):
        return str in types or not types <= SCALARS
    return len(types) > 1 + (type(None) in types) and not types <= SCALARS


def _columns(batch: _Batch, names: set[str]) -> Iterator[tuple[str, _Batch]]:
    """Each key with its values. Memory stays linear even where every row has keys of its own."""
    rows, gold, pred = batch.rows, batch.gold, batch.pred
    first = (gold or pred)[0]
    if len(names) * len(rows) <= 3 * (sum(map(len, gold)) + sum(map(len, pred))):
        order = [*first, *sorted(names.difference(first))]
        return zip(order, map(_Batch, repeat(rows), _dense(gold, order), _dense(pred, order)), strict=True)
    found: dict[str, tuple[list[Any], ...]] = defaultdict(lambda: ([], [], []))
    for side, objects, own_rows in (1, gold, rows), (2, pred, rows[len(gold) :]):
        for row, item in zip(own_rows, objects, strict=False):
            for name, value in item.items():
                (column := found[name])[0].append(row)
                column[side].append(value)
    return zip(found, starmap(_Batch, found.values()), strict=True)


def _dense(objects: list[dict[str, Any]], names: list[str]) -> list[list[Any]]:
    """A column for each name, with None where an object lacks it."""
    chunk = objects[:_CACHED_ROWS]
    columns = [[item.get(name) for item in chunk] for name in names]
    for start in range(_CACHED_ROWS, len(objects), _CACHED_ROWS):
        chunk = objects[start : start + _CACHED_ROWS]
        for name, column in zip(names, columns, strict=True):
            column += [item.get(name) for item in chunk]
    return columns


def _row_at(table: Table, parent_row: int, index: int | None) -> int:
    start, stop = table.parent_rows.searchsorted([parent_row, parent_row + 1]).tolist()
    return start + index if index is not None and start + index < stop else -1


def _check_depth(batch: _Batch, depth: int) -> None:
    if depth >= MAX_DEPTH:
        if not SCALARS.issuperset(map(type, batch.gold)):
            raise GoldleafError(too_deep("Gold"))
        raise PredictionError(too_deep("The prediction"))
    if depth == _DEEP:
        # Pairing uses several stack frames for each level, and Python's default limit is 1,000.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 15 * MAX_DEPTH))
