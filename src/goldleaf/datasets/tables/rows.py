"""Making a document's JSON from its rows, once its schema is known."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.common.json_io import MAX_DEPTH
from goldleaf.common.wording import format_list, quoted
from goldleaf.datasets.sources import Labelled
from goldleaf.datasets.tables.cells import BadCell, cell_value
from goldleaf.datasets.tables.columns import Place, Placed, place_columns
from goldleaf.datasets.tables.headers import Header, Row, is_blank, text_of_cell
from goldleaf.scoring.schema.nodes import GoldNode, SchemaNode

_DAY_COUNT = re.compile(r"[2-5]\d{4}(?:\.\d+)?")
_BLANKS: tuple[Any, ...] = (None, [], {})
_MOST_KEPT = 256


@dataclass(eq=False)
class Columns:
    """What the documents of one table share. It is small, so a worker gets it with a document's own rows."""

    headers: Sequence[Header]
    is_gold: bool
    warnings: Sequence[str] = ()
    _placed: dict[Hashable, tuple[Any, list[Placed]]] = field(default_factory=dict, repr=False)
    """By a schema's id, or by gold's shape. Each holds its schema, so that the id is not reused."""

    def placed(self, schema: Any, gold: Any = None) -> list[Placed]:
        node = GoldNode.root(gold) if schema is None and gold is not None else None
        key = _shape(node) if node else id(schema)
        if (known := self._placed.get(key)) is None:
            if len(self._placed) >= _MOST_KEPT:
                self._placed.clear()
            root = node if schema is None else SchemaNode.root(schema)
            known = self._placed[key] = schema, place_columns(self.headers, root, is_gold=self.is_gold)
        return known[1]

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Columns, (self.headers, self.is_gold, self.warnings)


@dataclass(slots=True, eq=False)
class Rows(Labelled):
    """One document's rows."""

    columns: Columns
    rows: list[Row]

    def file_cell(self) -> Any:
        """The cell that names or holds the document's file, if there is one."""
        file, (sheet, _, cells) = self.columns.headers[0].file, self.rows[0]
        return cells[file] if file is not None and sheet == 0 and file < len(cells) else None

    def read_as(self, schema: Any, gold: Any = None) -> Any:
        value = None
        for index, placed in enumerate(self.columns.placed(schema, gold)):
            header = self.columns.headers[index]
            rows = [row for row in self.rows if row[0] == index]
            if placed.root.members and (rows or not placed.root.own):
                value = self._merged(value, _Builder(header, self.columns.is_gold).build(placed.root, rows))
        return {} if value is None else value

    def warnings(self, schema: Any) -> list[str]:
        found = list(self.columns.warnings)
        for header, placed in zip(self.columns.headers, self.columns.placed(schema), strict=True):
            if placed.remarks:
                found.append(
                    f"{header.where} has columns that were graded as fields: {format_list(placed.remarks)}. "
                    "If they are only remarks, give a --schema without them."
                )
            if placed.left_out:
                found.append(
                    f"{header.where} has columns that the schema does not ask for, which were not graded: "
                    f"{format_list(placed.left_out, 10)}."
                )
        return found

    def _merged(self, first: Any, second: Any, name: str = "") -> Any:
        """What two sheets say about one document."""
        if isinstance(first, dict) and isinstance(second, dict):
            return first | {key: self._merged(first.get(key), each, key) for key, each in second.items()}
        if first is None or first in _BLANKS or first == second:
            return first if second is None else second
        if second not in _BLANKS:
            raise GoldleafError(f"{self} and another sheet give different values for '{name}'. Keep one.")
        return first

    def __str__(self) -> str:
        index, number, _ = self.rows[0]
        return f"{self.columns.headers[index].where}, row {number},"


class _Builder:
    """Builds what one sheet says about one document."""

    def __init__(self, header: Header, is_gold: bool) -> None:
        self._header, self._is_gold = header, is_gold

    def build(self, root: Place, rows: Sequence[Row]) -> Any:
        rows = list(self._checked(root, rows))
        value = self._value(root, rows)
        if rows[1:] and not root.has_rows and not _has_list(root):
            raise self._fault(rows[1], f"repeats the id of row {rows[0][1]}. Keep one of them.")
        return value

    def _checked(self, root: Place, rows: Sequence[Row]) -> Iterator[Row]:
        """The rows, each as wide as the header."""
        width, id = len(self._header.names), self._header.id
        first: Sequence[Any] = ()
        is_stray = False
        for index, number, given in rows:
            cells = given if len(given) >= width else [*given, *[None] * (width - len(given))]
            row, first = (index, number, cells), first or cells
            if text_of_cell(cells[id]):
                is_stray = False
            elif is_stray or self._is_another(root, cells, first):
                # It is some other document's row, so it must not fail the prediction above it.
                if self._is_gold:
                    raise self._fault(
                        row, f"has no id in '{self._header.names[id]}'. Add it, or clear the row."
                    )
                is_stray = True
                continue
            if cause := getattr(given, "cause", ""):
                raise self._fault(row, f"{cause}.")
            if not all(map(is_blank, cells[width:])):
                cause = f"has {len(cells)} cells under {width} headers"
                raise self._fault(row, f"{cause}. Put quotes around any value that holds the separator.")
            yield row

    def _is_another(self, place: Place, cells: Sequence[Any], first: Sequence[Any]) -> bool:
        """Whether a row without an id states a value that a document has only once."""
        if (at := place.column) is not None:
            return "array" not in place.types and not is_blank(cells[at]) and _differ(cells[at], first[at])
        members = (each for step, each in place.members.items() if step is not None)
        return any(self._is_another(each, cells, first) for each in members)

    def _value(self, place: Place, rows: Sequence[Row]) -> Any:
        members = place.members
        if place.column is not None:
            return self._cell(place, place.column, rows)
        if None in members:
            items = [self._value(members[None], group) for group in _items(members[None], rows)]
        elif isinstance(next(iter(members)), int):
            items = [
                self._value(members[index], rows) for index in sorted(members, key=lambda at: int(at or 0))
            ]
        else:
            return {name: self._value(member, rows) for name, member in members.items()}
        return [item for item in items if _states_something(item)]

    def _cell(self, place: Place, column: int, rows: Sequence[Row]) -> Any:
        """A column's value, on which the rows must agree. A list may be spread over them."""
        name, found, parts = self._header.names[column], None, {}
        above: Any = None
        for row in rows:
            # A document's own fields are often repeated on each of its rows.
            if type(cell := row[2][column]) is type(above) in (str, int, float) and cell == above:
                continue
            above = cell
            try:
                value = cell_value(cell, place.types, is_gold=self._is_gold)
            except BadCell as error:
                raise self._fault(row, f"column '{name}', {error}") from None
            if value is None:
                continue
            if place.is_date and self._is_gold and _DAY_COUNT.fullmatch(str(value)):
                cause = f"column '{name}', holds {value}, which is a spreadsheet's count of days"
                raise self._fault(row, f"{cause}. Format the column as dates.")
            if type(value) is list and "array" in place.types:
                parts[repr(value)] = value
            elif found is None:
                found = row, value
            elif value != found[1]:
                raise self._fault(
                    row,
                    f"has the id of row {found[0][1]}, but {quoted(value)} and not {quoted(found[1])} in "
                    f"'{name}'. If the rows are a document's items, write such headers as lines[].{name}, or "
                    "give a schema that has the array. Otherwise keep one row.",
                )
        if parts:
            return [item for part in parts.values() for item in part]
        return found and found[1]

    def _fault(self, row: Row, cause: str) -> GoldleafError:
        return GoldleafError(f"{self._header.where}, row {row[1]}, {cause}")


def _shape(node: SchemaNode, depth: int = MAX_DEPTH) -> Hashable:
    """Gold's names and types, which are all that decides where columns go."""
    if not depth:
        return None
    types, members = frozenset(node.types), [(name, _shape(node.key(name), depth - 1)) for name in node.names]
    return types, tuple(members), "array" in types and _shape(node.item(), depth - 1)


def _differ(first: Any, second: Any) -> bool:
    return text_of_cell(first) != text_of_cell(second)


def _has_list(place: Place) -> bool:
    return "array" in place.types or any(map(_has_list, place.members.values()))


def _items(item: Place, rows: Sequence[Row]) -> Iterator[list[Row]]:
    """The rows of each item. An item with an array of its own lasts until its other columns change."""
    group: list[Row] = []
    for row in rows:
        changes = (not is_blank(row[2][at]) and _differ(row[2][at], group[0][2][at]) for at in item.own)
        if group and (not item.has_rows or any(changes)):
            yield group
            group = []
        group.append(row)
    if group:
        yield group


def _states_something(value: Any) -> bool:
    return any(map(_states_something, value.values())) if isinstance(value, dict) else value not in _BLANKS
