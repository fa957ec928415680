"""Hashes rows by content, so that ties in pairing are broken the same way whatever the rows' order."""

import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import Ints, renumber, run_starts, scramble
from goldleaf.scoring.cells import with_accepted
from goldleaf.scoring.pairing.tokens import RowTokens
from goldleaf.scoring.values.interning import Key
from goldleaf.scoring.values.keys import Keys

Hashes = NDArray[np.uint64]

_FEW_REQUESTS = 3
_NUMBERS = float, int
_CHECKSUMS = zlib.crc32, zlib.adler32


class RowHasher:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._asked: Counter[RowTokens] = Counter()
        self._whole: dict[RowTokens, Hashes] = {}

    def hashes(self, row_tokens: RowTokens, rows: Ints) -> Hashes:
        """A hash of each row that does not depend on spelling, key order or the order of unordered items."""
        # Most tables need a few rows hashed, a few times. After that, hash and cache the whole table.
        self._asked[row_tokens] += 1
        if self._asked[row_tokens] <= _FEW_REQUESTS:
            return self._hash(row_tokens, rows)
        if row_tokens not in self._whole:
            self._whole[row_tokens] = self._hash(row_tokens, np.arange(row_tokens.table.size))
        return self._whole[row_tokens][rows]

    def _hash(self, row_tokens: RowTokens, rows: Ints) -> Hashes:
        table, cells = row_tokens.table, row_tokens.cells
        chosen = np.zeros(table.size, np.bool_)
        chosen[rows] = True
        at, lenient = chosen[cells.rows], chosen[cells.rows[cells.lenient_cells]]
        owners = np.concatenate([cells.rows[at], cells.rows[cells.lenient_cells[lenient]]])
        tokens = np.concatenate([cells.tokens[at], cells.lenient_tokens[lenient]])
        tokens, numbers = renumber(tokens)
        leaves = cells.token_bounds.searchsorted(tokens, "right") - 1
        firsts = run_starts(leaves).nonzero()[0]
        ids, keys, names = (tokens - cells.token_bounds[leaves]).tolist(), [], []
        for number, (start, stop) in zip(
            leaves[firsts].tolist(), pairwise([*firsts.tolist(), len(ids)]), strict=True
        ):
            leaf = table.leaves[number]
            keys += self._keys.of_ids(with_accepted(leaf), ids[start:stop])
            names += [_name(leaf.keys)] * (stop - start)
        sums = np.zeros(table.size, np.uint64)
        np.add.at(sums, owners, scramble(key_hashes(keys) ^ np.array(names, np.uint64))[numbers])
        for child in row_tokens.children:
            below = chosen[child.table.parent_rows].nonzero()[0]
            if not len(below):
                continue
            parents = child.table.parent_rows[below]
            parts = self.hashes(child, below)
            stated = parts != 0
            if child.table.order != "any":
                # Hash the length too: a value in a blank cell is fabricated, but one past the end is
                # invented.
                lengths = parents.searchsorted(parents, "right") - parents.searchsorted(parents)
                parts = parts + scramble(lengths << 32 | child.table.indices[below])
            np.add.at(sums, parents[stated], scramble(parts[stated] ^ np.uint64(_name(child.table.keys))))
        return sums[rows]


def _name(keys: tuple[str, ...]) -> int:
    return zlib.crc32(ascii(keys).encode()) * 0x9E3779B1


def key_hashes(keys: Sequence[Key]) -> Hashes:
    """Checksums, because Python's own hash of a string changes from one process to the next."""
    # Adding zero makes one number of 5 and 5.0, and of 0.0 and -0.0.
    numbers = np.array([key + 0.0 if isinstance(key, _NUMBERS) else np.nan for key in keys])
    texts = np.isnan(numbers)
    formatted = [
        (key if isinstance(key, str) else _marked(key)).encode("utf-8", "surrogatepass")
        for key in compress(keys, texts.tolist())
    ]
    first, second = (np.fromiter(map(sum_of, formatted), np.uint64, len(formatted)) for sum_of in _CHECKSUMS)
    hashes = ~numbers.view(np.uint64)  # Inverted, since a hash of 0 is a blank's.
    hashes[texts] = first << np.uint64(32) | second
    return hashes


def _marked(key: Any) -> str:
    value, mark = key
    return f"{value if isinstance(value, str) else value + 0.0}{mark}"
