"""Where tables start and end, page by page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from goldleaf_vendors.local.layout.columns import (
    Cells,
    Column,
    header_lines,
    is_wordy,
    place,
    read_columns,
    spans,
)
from goldleaf_vendors.local.layout.lines import Line, same_style
from goldleaf_vendors.local.layout.rows import Row, read_rows

_MOST_ASIDES = 7
"""How many lines that are not rows may stand between two rows, or above the first row of a page."""


@dataclass(eq=False)
class Table:
    """The part of a table that lies on one page."""

    columns: list[Column]
    header: list[Line]
    """Empty where it has none, or carries on from the page before without one."""
    body: list[tuple[Line, Cells]] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(column.title for column in self.columns)

    @property
    def start(self) -> int:
        return (self.header[0] if self.header else self.body[0][0]).index


def find_tables(lines: Sequence[Line], is_name: Callable[[str], bool]) -> list[Table]:
    """Everything that is laid out like a table. `is_name` tells the texts that name a wanted column."""
    return _Finder(lines, is_name).run()


class _Finder:
    def __init__(self, lines: Sequence[Line], is_name: Callable[[str], bool]) -> None:
        self.lines, self.is_name = lines, is_name
        self.tables: list[Table] = []

    def run(self) -> list[Table]:
        at = free = 0
        while at < len(self.lines):
            table = self._resumed(at) or self._opened(at, free) or self._headless(at)
            if table and self._grow(
                table, table.header[-1].index + 1 if table.header else self._top(at, free)
            ):
                table.rows = read_rows(table.body, table.columns)
                self.tables.append(table)
                at = free = table.body[-1][0].index + 1
            else:
                at += 1
        return self.tables

    def _top(self, at: int, free: int) -> int:
        """A page's first row may have wrapped cells, or a heading, above the line that it was known by."""
        for line in reversed(self.lines[max(free, at - 3) : at]):
            below = self.lines[at]
            if line.page is not below.page or below.gap_from(line) > 0.9 or not _same_size(line, below):
                break
            at -= 1
        return at

    def _is_named(self, line: Line) -> bool:
        named = sum(self.is_name(phrase.text) for phrase in line.phrases)
        return named >= 2 and 2 * named >= len(line.phrases)

    def _opened(self, at: int, free: int) -> Table | None:
        line = self.lines[at]
        if len(line.phrases) < 2 or not is_wordy(line):
            return None
        if len({phrase.style.bold for phrase in line.phrases}) > 1 and not self._is_named(line):
            return None
        if self._heads_page(line):
            return None
        header = header_lines(self.lines, at, free)
        columns = read_columns(header)
        if len(columns) < 2:
            return None
        for below in self.lines[header[-1].index + 1 : header[-1].index + 3]:
            first, *others = below.phrases
            if others and first.right < columns[0].left and columns[0].aligns(others[0]):
                columns.insert(0, Column("", first.left, first.right))
        return Table(columns, header)

    def _heads_page(self, line: Line) -> bool:
        """Whether a line is a running head, over rows that go on from the page before."""
        if not self.tables or self.tables[-1].body[-1][0].page is line.page or self._is_named(line):
            return False
        below = self.lines[line.index + 1 : line.index + 4]
        table = next(filter(None, (self._resumed(other.index) for other in below)), None)
        return bool(table and (len(line.phrases) < len(table.columns) or below[0].gap_from(line) > 2))

    def _headless(self, at: int) -> Table | None:
        """Three lines with the same three or more columns, and figures in them, need no header."""
        first, *others = self.lines[at : at + 3]
        if len(first.phrases) < 3 or len(others) < 2 or is_wordy(first):
            return None
        columns = [Column("", phrase.left, phrase.right, cells=[phrase]) for phrase in first.phrases]
        rows = (
            line for line in (first, *others) if len(line.phrases) == len(columns) and line.page is first.page
        )
        return (
            Table(columns, []) if sum(_is_row(place(r, columns), columns, True) for r in rows) == 3 else None
        )

    def _resumed(self, at: int) -> Table | None:
        """A table that goes on at this line, after a page break or after a table set inside it."""
        line = self.lines[at]
        for table in reversed(self.tables[-3:]):
            last = table.body[-1][0]
            inner = self.tables[-1]
            turned = line.page.number == last.page.number + 1 and (
                self.lines[max(0, at - _MOST_ASIDES - 1)].page is not line.page or at <= _MOST_ASIDES
            )
            nested = _is_inside(inner, table) and at - inner.body[-1][0].index <= 2
            if not (turned or nested) or self._is_header(line, table):
                continue
            if len(line.phrases) > len(table.columns) or not (nested or _same_size(line, last)):
                continue
            columns = table.columns
            if _is_row(place(line, columns), columns, strictly=True) or self._is_centred_row(line, columns):
                return Table([replace(column) for column in columns], [])
        return None

    def _is_centred_row(self, line: Line, columns: Sequence[Column]) -> bool:
        """Whether a line makes a row with the wrapped cells that start half a line above it."""
        above = self.lines[line.index - 1]
        if above.page is not line.page or not _same_size(above, line) or line.gap_from(above) >= 0:
            return False
        cells = place(above, columns) | place(line, columns)
        return len(cells) > len(line.phrases) and _is_row(cells, columns, strictly=True)

    def _is_header(self, line: Line, table: Table) -> bool:
        if len(line.phrases) < 2 or not is_wordy(line):
            return False
        if self._is_named(line) or tuple(phrase.text for phrase in line.phrases) == table.titles:
            return True
        if len(line.phrases) > len(table.columns) + 1 or (
            line.bold and not table.body and len(line.phrases) > 2
        ):
            return not (table.header and table.header[0].bold and len(line.phrases) <= len(table.columns))
        if not (table.body and table.header):
            return False
        head, body = table.header[0].whole, table.body[-1][0].whole
        return len(line.phrases) > 2 and same_style(line.whole, head) and not same_style(head, body)

    def _grow(self, table: Table, at: int) -> bool:
        """Take in rows, with whatever lies between them. Returns whether there were any."""
        columns = table.columns
        last = table.header[-1] if table.header else self.lines[at]
        asides: list[tuple[Line, Cells]] = []
        for index in range(at, len(self.lines)):
            line = self.lines[index]
            gap = line.gap_from(asides[-1][0] if asides else last)
            if line.page is not last.page or gap > 6 or len(asides) > _MOST_ASIDES:
                break
            if self._is_header(line, table) or self._leaves_inner(line, table):
                break
            cells = place(line, columns)
            strictly = gap > 2.5 or len(asides) > 2
            if not (_is_row(cells, columns, strictly) or (asides and self._is_centred_row(line, columns))):
                asides.append((line, cells))
                continue
            table.body += [*asides, (line, cells)]
            asides, last = [], line
            for column, cell in cells.items():
                columns[column].remember(cell)
        for line, cells in asides if table.body else ():
            enclosed = columns[0].walled and line.page.walls.between(
                columns[0].left - 2, columns[0].left + 2, line.whole.middle
            )
            if line.gap_from(last) > (1.5 if enclosed else 0.9):
                break
            table.body.append((line, cells))
            last = line
        return bool(table.body)

    def _leaves_inner(self, line: Line, table: Table) -> bool:
        outer = next((t for t in self.tables[-2:] if _is_inside(table, t)), None)
        return bool(
            outer
            and line.whole.left < table.columns[0].left - line.whole.style.size
            and _is_row(place(line, outer.columns), outer.columns, strictly=True)
        )


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.whole.style.size - other.whole.style.size) <= 0.2 * other.whole.style.size


def _is_inside(inner: Table, outer: Table) -> bool:
    return inner.titles != outer.titles and inner.columns[0].left > outer.columns[0].left + 6


def _is_row(cells: Cells, columns: Sequence[Column], strictly: bool) -> bool:
    """Whether cells line up with the columns and hold their kind of thing. Strictly, they fill most too."""
    if len(cells) < 2 or any(cell.text.endswith(":") for cell in cells.values()):
        return False
    if sum(": " in cell.text for cell in cells.values()) * 2 >= len(cells):
        return False
    figures = [cell.is_figure for i, cell in cells.items() if columns[i].holds_figures]
    if 2 * sum(figures) < len(figures):
        return False
    aligned = sum(columns[i].aligns(cell) for i, cell in cells.items())
    if strictly:
        used = sum(bool(column.cells) for column in columns) or len(columns)
        typed = any(figures) or not any(column.holds_figures for column in columns)
        return typed and len(cells) >= 0.7 * used and aligned >= 0.75 * len(cells)
    return 2 * aligned >= len(cells) or (
        2 * len(cells) > len(columns) and not any(spans(cell, columns) for cell in cells.values())
    )
