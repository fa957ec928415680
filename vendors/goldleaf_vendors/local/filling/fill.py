"""From a document's lines and a schema to a prediction with its evidence."""

from collections.abc import Sequence
from typing import Any

from goldleaf_vendors.local.filling.claims import Claim, Claimer, chains, data_rows
from goldleaf_vendors.local.filling.fields import Field, read_fields
from goldleaf_vendors.local.filling.found import Found, Record, Writer, assign
from goldleaf_vendors.local.filling.labelled import Offer, make_offers
from goldleaf_vendors.local.filling.names import NAMED, Names
from goldleaf_vendors.local.filling.records import RecordFinder
from goldleaf_vendors.local.filling.unlabelled import fill_by_shape, fill_parties
from goldleaf_vendors.local.filling.values import Converter
from goldleaf_vendors.local.layout.lines import Line
from goldleaf_vendors.local.layout.pairs import Pair, cell_pairs, find_pairs
from goldleaf_vendors.local.layout.rows import Kind
from goldleaf_vendors.local.layout.tables import Table, find_tables


def fill(lines: Sequence[Line], schema: dict[str, Any], fuzzy: bool) -> tuple[Any, dict[str, dict[str, Any]]]:
    """Lists take their tables first. What is left is read as labels and values."""
    root = read_fields(schema)
    names = Names(list(root.walk()), fuzzy)
    converter = Converter(line.whole.text for line in lines)
    tables = find_tables(lines, names.is_name)
    claimer = Claimer(root, lines, names, converter)
    claims = claimer.claim(tables)
    if fuzzy:
        claims += _guesses(claimer, tables, claims)
    pairs = _pairs(lines, tables, claims, names)
    offers = make_offers(pairs, names, converter)

    finder = RecordFinder(claimer, claims, offers)
    record = Record(0, lists={owner: finder.records((owner,)) for owner in root.lists})
    _fill_leaves(root, record, offers, finder.used)
    _fill_grids(root, record, tables, names)
    if fuzzy:
        fill_parties(root, record, [pair for pair in pairs if pair not in finder.used], names)
        fill_by_shape(root, record, lines, converter)
    writer = Writer(converter)
    return writer.write(root.children[0], record), writer.evidence


def _guesses(claimer: Claimer, tables: Sequence[Table], claims: list[Claim]) -> list[Claim]:
    """Only where one list lacks a table is there any telling which list a stray table is for."""
    owners = {claim.chain[0] for claim in claims}
    wanting = [chain for chain in chains(claimer.root) if not chain[-1].lists and chain[0] not in owners]
    taken = {claim.table for claim in claims}
    return claimer.guess_table(wanting[0], [t for t in tables if t not in taken]) if len(wanting) == 1 else []


def _pairs(lines: Sequence[Line], tables: Sequence[Table], claims: list[Claim], names: Names) -> list[Pair]:
    claimed = {claim.table for claim in claims}
    spent: set[Line] = set()
    for table in claimed:
        wide = [row for row in table.rows if row.kind is Kind.TOTAL and len(row.cells) > 2]
        spent.update(table.header, *(row.lines for row in data_rows(table) + wide))
    pairs = find_pairs([line for line in lines if line not in spent], names.is_name)
    for table in tables:
        pairs += cell_pairs(table, [Kind.TOTAL] if table in claimed else [Kind.TOTAL, Kind.DATA])
    return sorted(pairs, key=lambda pair: pair.line.index)


def _fill_leaves(root: Field, record: Record, offers: Sequence[Offer], used: set[Pair]) -> None:
    """A label that is printed again with the same value, as on every page, is still one source."""
    leaves = set(root.leaves)
    sources: dict[tuple[str, str, str | None], Pair] = {}
    bids = []
    for score, leaf, pair in offers:
        if leaf in leaves:
            text = pair.value.text if pair.value else None
            source = sources.setdefault((pair.label, pair.section, text), pair)
            bids.append((score - 0.2 * (pair in used), leaf, source))
    for leaf, (pair, score) in assign(bids).items():
        record.values[leaf] = Found(pair.value, score)
        if leaf.depth == 1 and pair.ticked:
            record.grids[leaf] = [[Found(option, score)] for option in pair.ticked]


def _fill_grids(root: Field, record: Record, tables: Sequence[Table], names: Names) -> None:
    """An array of scalars may be a table's column, and an array of arrays is the longest table."""
    for leaf in (leaf for leaf in root.leaves if leaf.depth and tables):
        if leaf.depth == 2:
            titles = max(tables, key=lambda table: len(table.rows)).titles
            rows = [row for table in tables if table.titles == titles for row in data_rows(table)]
            record.grids[leaf] = [[Found(row.cells.get(c), 0.5) for c in range(len(titles))] for row in rows]
            continue
        cells = [
            [Found(row.cells[column], score)]
            for table in tables
            for column, title in enumerate(table.titles)
            if (score := names.score(leaf, title)) >= NAMED and len(table.rows) > 1
            for row in data_rows(table)
            if column in row.cells
        ]
        if cells and not record.grids.get(leaf):
            record.grids[leaf] = cells
