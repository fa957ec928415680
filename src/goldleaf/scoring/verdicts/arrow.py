"""A document's verdicts as an Arrow table, built without a Python object for each."""

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from goldleaf.common.json_io import LINE_END, json_lines
from goldleaf.scoring.arrays import Ints, bounds_of
from goldleaf.scoring.verdicts.counts import MISREAD, VERDICTS
from goldleaf.scoring.verdicts.records import Evidence
from goldleaf.scoring.verdicts.table import REASONS, VerdictTable

VERDICT_SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("field", "path", "pred_path", "verdict", "gold", "pred", "why")]
    + [("confidence", pa.float64()), ("page", pa.int32()), ("box", pa.list_(pa.float64()))]
    + [("weight", pa.float64())]
)


def verdict_table(tables: list[VerdictTable], evidence: Evidence) -> pa.Table:
    """A table that casts to VERDICT_SCHEMA. Repetitive columns are dictionary-encoded, to halve its size."""

    def joined(name: str, lengths: list[int]) -> pa.Array:
        """Concatenate an index array of each table, offset to index the concatenation of their lists."""
        parts = [getattr(each, name) for each in tables]
        starts = bounds_of(np.array(lengths))[:-1].repeat([len(part) for part in parts])
        indices = np.concatenate(parts)
        return _indices(indices + starts, indices >= 0)

    leaves = joined("leaves", [len(each.keys) for each in tables])
    suffixes = _texts([suffix for each in tables for suffix in each.suffixes]).take(leaves)
    row_paths = _texts([path for each in tables for path in each.row_paths])
    values = _split(LINE_END.encode().join([json_lines(each.values) for each in tables]), LINE_END, "\n")
    paths, texts = [], []
    for side in ("gold", "pred"):
        rows = joined(f"{side}_rows", [each.table.size for each in tables])
        paths.append(pc.binary_join_element_wise(row_paths.take(rows), suffixes, _texts([""])[0]))
        texts.append(values.take(joined(f"{side}_sources", [len(each.values) for each in tables])))

    codes = np.concatenate([each.codes for each in tables])
    reasons = np.concatenate([each.reason_codes(slice(None)) for each in tables]).astype(np.int64)
    differing = codes == MISREAD
    differing[pc.indices_nonzero(pc.not_equal(*texts)).to_pylist()] = True
    compared = differing.nonzero()[0]
    reasons[compared] = len(REASONS) + np.arange(len(compared))
    whys, starts = list(REASONS), bounds_of(np.array([len(each.codes) for each in tables]))
    parts = pairwise(compared.searchsorted(starts).tolist())
    for each, start, (first, end) in zip(tables, starts, parts, strict=False):
        if first < end:
            whys += each.compare(compared[first:end] - start)

    found = [evidence.get(path, {}) for path in paths[1].to_pylist()] if evidence else None
    extras = [
        pa.array([entry.get(field.name) for entry in found], field.type)
        if found
        else pa.nulls(len(codes), field.type)
        for field in list(VERDICT_SCHEMA)[-4:-1]
    ]
    fields = _texts([field for each in tables for field in each.fields]).dictionary_encode().take(leaves)
    by_leaf = np.array([weight for each in tables for weight in each.weights], np.float64)
    weights = pa.Array.from_buffers(pa.float64(), len(by_leaf), [None, pa.py_buffer(by_leaf)]).take(leaves)
    columns = [fields, *paths, labels(list(VERDICTS), codes), *texts, labels(whys, reasons), *extras, weights]
    return pa.Table.from_arrays(columns, names=VERDICT_SCHEMA.names)


# Arrays are made from buffers because `pa.array` imports pandas wherever that is installed, which
# takes longer than converting most data sets.


def labels(texts: list[str], indices: Ints) -> pa.DictionaryArray:
    """`texts[i]` for each index, dictionary-encoded."""
    return _texts(texts).dictionary_encode().take(_indices(indices))


def _indices(indices: Ints, valid: Any = None) -> pa.Array:
    validity = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(pa.int64(), len(indices), [validity, pa.py_buffer(indices.astype(np.int64))])


def _texts(texts: list[str]) -> pa.Array:
    data = "\0".join(texts).encode(errors="backslashreplace")
    if texts and data.count(0) >= len(texts):
        return _texts([text.replace("\0", "\\0") for text in texts])
    return _split(data, "\0", "\0")[: len(texts)]


def _split(data: bytes, separator: str, mark: str) -> pa.Array:
    """`data.split(separator)`. The character `mark` must occur once in each separator, and nowhere else."""
    starts = (np.frombuffer(data, np.uint8) == ord(mark)).nonzero()[0] - separator.index(mark)
    offsets = np.empty(2 * len(starts) + 2, np.int32)
    offsets[0], offsets[1:-1:2], offsets[2:-1:2], offsets[-1] = 0, starts, starts + len(separator), len(data)
    pieces = pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))
    return pieces.take(_indices(np.arange(0, len(pieces), 2)))
