"""The scorer's way into value normalisation: ids for a field's values, equal where the values match."""

import zlib
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.values.date_order import document_order
from goldleaf.scoring.values.dates import Order
from goldleaf.scoring.values.interning import Key, Reading, Values, read_values
from goldleaf.scoring.values.lines import encode
from goldleaf.scoring.values.near import has_leeway, is_near, near_pairs
from goldleaf.scoring.values.readers import Base, is_blank, make_reader
from goldleaf.scoring.values.why import why

__all__ = ["Keys", "Values", "is_blank"]


class Keys:
    """The keys of one document. `fields` is called only if an ambiguous date makes their order matter."""

    def __init__(self, base: Base, fields: Callable[[], Iterable[Values]]) -> None:
        self._base = base
        self._fields = fields
        self._order: Order | None = None

    def ids(self, values: Values) -> NDArray[np.int32]:
        """An id for each value, gold's first: 0 for a blank, equal where keys are, at most their count."""
        return self._read(values).ids

    def same(self, gold: Any, pred: Any, rule: FieldRule) -> bool:
        """Whether the two values match, in a field that has only them. Neither may be blank."""
        if type(gold) is type(pred) and gold == pred:
            return True
        reading = self._read(Values([gold], [pred], rule, {type(gold), type(pred)}))
        keys = {i: key for key, i in reading.by_key.items()}
        a, b = (keys[i] for i in reading.ids.tolist())
        return a == b or (has_leeway(rule) and is_near(a, b, rule, type(gold) in (int, float)))

    def near(self, values: Values, ids: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The gold and predicted ids of each pair of different keys that the field's rule lets match."""
        keys = self._keys_by_id(values)
        gold, pred = ({i: keys[i] for i in side.tolist() if i} for side in np.split(ids, [len(values.gold)]))
        return near_pairs(
            gold, pred, values.rule, any(type(v) in (int, float) and v == v for v in values.gold)
        )

    def explainer(self, values: Values) -> Callable[[Any, Any, bool], str]:
        """A function that says why two non-blank values of this field did or did not match."""
        reading = self._read(values)
        keys = {i: key for key, i in reading.by_key.items()}
        ids = dict(
            zip(((type(v), v) for v in chain(values.gold, values.pred)), reading.ids.tolist(), strict=True)
        )

        def explain(gold: Any, pred: Any, matched: bool) -> str:
            return why(
                gold, pred, keys[ids[type(gold), gold]], keys[ids[type(pred), pred]], values.rule, matched
            )

        return explain

    def key_order(
        self, values: Values, ids: NDArray[np.int32], wanted: NDArray[np.integer] | None = None
    ) -> NDArray[np.uint64]:
        """For each id up to the greatest, a hash of its key alone; 0 for id 0 and for ids not `wanted`."""
        keys = self._keys_by_id(values)
        order = np.zeros(int(ids.max(initial=0)) + 1, np.uint64)
        for i in keys if wanted is None else wanted.tolist():
            if i and i in keys:
                key = keys[i]
                data = encode(
                    key if isinstance(key, str) else repr(key if isinstance(key, tuple) else key + 0.0)
                )
                order[i] = zlib.crc32(data) << 32 | zlib.adler32(data)
        return order

    def _keys_by_id(self, values: Values) -> dict[int, Key]:
        return {i: key for key, i in self._read(values).by_key.items()}

    def _read(self, values: Values) -> Reading:
        maker = partial(make_reader, self._base, values.rule, self._document_order)
        return read_values(values, maker, values.rule.read_as not in ("exact", "text"))

    def _document_order(self) -> Order:
        if self._order is None:
            self._order = document_order(self._fields())
        return self._order
