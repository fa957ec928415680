"""A list's records, from table rows and from repeated blocks of labels, nested by where they stand."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from goldleaf_vendors.local.filling.claims import Chain, Claim, Claimer, ColumnMap, data_rows
from goldleaf_vendors.local.filling.fields import Field
from goldleaf_vendors.local.filling.found import Found, Record
from goldleaf_vendors.local.filling.headings import read_heading, takes_headings
from goldleaf_vendors.local.filling.labelled import Offer, best_offers, block_record, split_blocks
from goldleaf_vendors.local.filling.outline import fill_down, goes_by_groups, outline_levels
from goldleaf_vendors.local.filling.values import wants_number
from goldleaf_vendors.local.layout.lines import Phrase
from goldleaf_vendors.local.layout.pairs import Pair
from goldleaf_vendors.local.layout.rows import Kind, Row


@dataclass
class _Part:
    """The rows that tables with the same header give to one list."""

    claims: list[Claim]
    rows: list[Row]
    mapping: ColumnMap


class RecordFinder:
    def __init__(self, claimer: Claimer, claims: Sequence[Claim], offers: Sequence[Offer]) -> None:
        self.claimer, self.claims, self.offers = claimer, claims, offers
        self.used: set[Pair] = set()
        """The pairs that went into records, and so are not the document's own."""
        self._notes = {
            line.index for c in claims for row in c.table.rows if row.kind is Kind.NOTE for line in row.lines
        }

    def records(self, chain: Chain) -> list[Record]:
        """The records of the last list of a chain, through the whole document, with their own lists."""
        owner = chain[-1]
        inner = {child: self.records((*chain, child)) for child in owner.lists}
        has_inner = any(inner.values())
        offers = best_offers(self.offers, owner.leaves)
        records = [record for part in self._parts(chain, offers) for record in self._from_rows(part)]
        records = self._with_blocks(_joined(records), offers, owner, has_inner)
        self._add_context(records, offers)
        records = self._with_headings(records, chain, has_inner)
        if has_inner:
            records = _merged(records) or [Record(0)]
        starts = [record.line for record in records]
        for child, items in inner.items():
            for item in items:
                records[max(bisect_right(starts, item.line) - 1, 0)].lists.setdefault(child, []).append(item)
        return records

    def _parts(self, chain: Chain, offers: Sequence[Offer]) -> Iterator[_Part]:
        alike: dict[tuple[Chain, tuple[str, ...]], list[Claim]] = {}
        for claim in self.claims:
            if claim.chain[: len(chain)] == chain or chain[: len(claim.chain)] == claim.chain:
                alike.setdefault((claim.chain, claim.table.titles), []).append(claim)
        leaves = chain[-1].leaves
        for (claimed, titles), claims in alike.items():
            rows = [row for claim in claims for row in data_rows(claim.table)]
            mapping = dict(claims[0].mapping)
            first = self._outline_start(claims[0], rows)
            levels = outline_levels(rows) if first else None
            if levels:
                rows = [row for row, level in zip(rows, levels, strict=True) if first + level == len(chain)]
                mapping = self.claimer.map_columns(titles, rows, leaves)
            elif len(chain) > len(claimed):
                continue
            if self.claimer.names.fuzzy and rows:
                captions = {claim.caption.text for claim in claims if claim.caption}
                headed = len(captions) > 1 or bool(_headings(claims, inside=True))
                elsewhere = {offer.leaf for offer in offers if offer.score > 0.8}
                free = [f for f in leaves if f not in elsewhere and not (headed and takes_headings(f))]
                groups = not levels and chain != claimed
                columns = [c for c in range(len(titles)) if not groups or goes_by_groups(rows, c)]
                self.claimer.guess_columns(mapping, columns, rows, free)
            if own := {leaf: mapping[leaf] for leaf in leaves if leaf in mapping}:
                yield _Part(claims, rows, own)

    def _outline_start(self, claim: Claim, rows: Sequence[Row]) -> int:
        """If a table's rows may belong to several lists by their rank, the depth of the outermost; else 0."""
        *outer, last = claim.chain
        if last.lists:
            has_tables = any(other.chain[:-1] == claim.chain for other in self.claims)
            return 0 if has_tables else len(claim.chain)
        if not outer or _has_own_columns(claim.mapping, set(outer[-1].leaves), rows):
            return 0
        labelled = any(offer.score > 0.8 for offer in best_offers(self.offers, outer[-1].leaves))
        headed = any(row.kind is Kind.HEADING for row in claim.table.rows)
        return 0 if labelled or headed else len(outer)

    def _from_rows(self, part: _Part) -> Iterator[Record]:
        for row, cells in zip(part.rows, fill_down(part.rows), strict=True):
            values = {leaf: Found(cells.get(column), score) for leaf, (column, score) in part.mapping.items()}
            if any(found.phrase for found in values.values()):
                yield Record(row.lines[0].index, values)

    def _with_blocks(
        self, rows: list[Record], offers: Sequence[Offer], owner: Field, has_inner: bool
    ) -> list[Record]:
        """A block is a record if it says about as much as a row does, and adds to a row whose key it has."""
        blocks = split_blocks([offer for offer in offers if offer.pair.line.index not in self._notes])
        width = len({offer.leaf for offer in offers})
        if rows:
            least = max(3, 0.6 * median(len(row.texts()) for row in rows))
        elif has_inner:
            least = 1
        else:
            least = max(
                min(2, len(owner.leaves)), 0.5 * width, (0.2 if len(blocks) > 2 else 0.5) * len(owner.leaves)
            )
        keys, found = _keys(rows), []
        for block in blocks:
            record = block_record(block)
            twin = _twin(record, keys) if len(record.texts()) > 1 else None
            sure = sum(found.score > 0.7 for found in record.values.values()) >= least / 2
            if twin or (len(record.values) >= least and sure and record.texts()):
                self.used.update(offer.pair for offer in block)
                if twin:
                    twin.values = record.values | twin.values
                else:
                    found.append(record)
        return sorted(rows + found, key=lambda record: record.line)

    def _add_context(self, records: list[Record], offers: Sequence[Offer]) -> None:
        """A labelled note fills the row above it. Any other label fills the rows after it."""
        starts = [record.line for record in records]
        labelled: dict[Field, list[Offer]] = {}
        for offer in offers if records else ():
            if offer.pair.line.index in self._notes:
                if above := bisect_right(starts, offer.pair.line.index):
                    records[above - 1].values.setdefault(offer.leaf, offer.found)
                    self.used.add(offer.pair)
            elif offer.score > 0.6 and offer.pair.value:
                labelled.setdefault(offer.leaf, []).append(offer)
        for leaf, found in labelled.items():
            # A label that many records have is their own, and says nothing of the next record.
            own = sum(offer.leaf is leaf and offer.pair in self.used for offer in offers)
            if 3 * own > len(records):
                continue
            # One figure on the whole document, such as its balance, is not every row's unless it says so.
            if wants_number(leaf) and len(found) < 3 and all(offer.score < 0.9 for offer in found):
                continue
            found.sort(key=self._reach)
            lines = [self._reach(offer) for offer in found]
            for record in records:
                if at := bisect_right(lines, record.line):
                    record.values.setdefault(leaf, Found(found[at - 1].pair.value, 0.9 * found[at - 1].score))

    def _reach(self, offer: Offer) -> int:
        """The first line that a label speaks for. One in a footer speaks for its whole page."""
        lines, line = self.claimer.lines, offer.pair.line
        top = bisect_left(lines, line.page.number, key=lambda other: other.page.number)
        last = line is lines[-1] or lines[line.index + 1].page is not line.page
        return top if last and line.index > top and line.gap_from(lines[line.index - 1]) > 4 else line.index

    def _with_headings(self, records: list[Record], chain: Chain, has_inner: bool) -> list[Record]:
        """Headings fill what nothing else did, and are the records of a list that has only inner lists."""
        filled = {leaf for record in records for leaf in record.values}
        free = [leaf for leaf in chain[-1].leaves if leaf not in filled]
        claims = [claim for claim in self.claims if claim.chain[: len(chain)] == chain]
        headings = _headings(claims, inside=True)
        if not headings or (has_inner and len(chain) < len(claims[0].chain) - 1):
            headings = _headings(claims, inside=False)
            if not has_inner:
                free = [leaf for leaf in free if takes_headings(leaf)]
        if not self.claimer.names.fuzzy or not (free and headings):
            return records
        names, converter = self.claimer.names, self.claimer.converter
        known = {text for record in records for text in record.texts().values()} if has_inner else set()
        read = [
            Record(line, read_heading(phrase, free, known, names, converter)) for line, phrase in headings
        ]
        if has_inner and not records:
            return read
        lines = [heading.line for heading in read]
        for record in records:
            # A block's heading may stand just below its first label.
            at = bisect_right(lines, record.line + has_inner)
            record.values |= read[at - 1].values if at else {}
        return records


def _headings(claims: Sequence[Claim], inside: bool) -> list[tuple[int, Phrase]]:
    if not inside:
        return [(c.table.start - 1, c.caption) for c in claims if c.caption]
    rows = (row for claim in claims for row in claim.table.rows if row.kind is Kind.HEADING)
    return [
        (
            row.lines[0].index,
            row.lines[0].whole.reworded(" — ".join(cell.text for cell in row.cells.values())),
        )
        for row in rows
    ]


def _has_own_columns(mapping: ColumnMap, outer: set[Field], rows: Sequence[Row]) -> bool:
    """Whether outer and inner records share rows, each with columns of its own."""
    columns = [column for leaf, (column, _) in mapping.items() if leaf in outer]
    inner = [column for leaf, (column, _) in mapping.items() if leaf not in outer]
    shared = [
        2 * sum(c in row.cells for c in inner) > len(inner)
        for row in rows
        if any(c in row.cells for c in columns)
    ]
    return 2 * sum(shared) > len(shared)


def _merged(records: list[Record]) -> list[Record]:
    """An outer record that is printed again, on each of its rows or pages, is one record."""
    merged: list[Record] = []
    for record in records:
        last = merged[-1].texts() if merged else None
        if last is not None and all(last.get(leaf, text) == text for leaf, text in record.texts().items()):
            merged[-1].values |= {leaf: found for leaf, found in record.values.items() if leaf not in last}
        else:
            merged.append(record)
    return merged


_Keys = dict[tuple[Field, str], Record]


def _keys(records: Sequence[Record]) -> _Keys:
    """The records by the texts that only one of them has, in fields where nearly all texts differ."""
    entries = [
        ((leaf, text.casefold()), record) for record in records for leaf, text in record.texts().items()
    ]
    counts = Counter(key for key, _ in entries)
    distinct = Counter(leaf for leaf, _ in counts)
    return {
        key: record
        for key, record in entries
        if counts[key] == 1 and len(key[1]) > 3 and distinct[key[0]] >= max(3, 0.9 * len(records))
    }


def _twin(record: Record, keys: _Keys) -> Record | None:
    """The row that shares a key with a record, and agrees with it on most of what both say."""
    texts = record.texts()
    for leaf, text in texts.items():
        if row := keys.get((leaf, text.casefold())):
            agree = [texts[f].casefold() == own.casefold() for f, own in row.texts().items() if f in texts]
            if 3 * sum(agree) > 2 * len(agree):
                return row
    return None


def _joined(records: list[Record]) -> list[Record]:
    """Rows of a table with other columns add to the first table's rows whose keys they have."""
    shape = records[0].values.keys() if records else None
    main = [record for record in records if record.values.keys() == shape]
    if len(main) == len(records):
        return records
    keys = _keys(main)
    for record in [record for record in records if record.values.keys() != shape]:
        if twin := _twin(record, keys):
            twin.values = record.values | twin.values
        else:
            main.append(record)
    return main
