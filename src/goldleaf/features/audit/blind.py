"""The blind baseline, which answers each document with the most common gold values of the others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import Any

from goldleaf.common.json_io import dump_json
from goldleaf.datasets.document import Document
from goldleaf.datasets.selection import Selection

EXAMPLES = 21
"""The number of documents that a guess is made from. A document is never one of its own examples."""
ITEMS = 100
"""How many items of each example's arrays are looked at."""

_Texts = dict[int, dict[str, Any]]
"""By the `id` of an example's array, its items by their JSON. Each example serves in many guesses."""


def guesses(family: Sequence[Document]) -> Iterator[tuple[str, Any]]:
    """A guess for each id in a family of documents with like schemas. A family of one gets none."""
    if len(family) < 2:
        return
    examples = {each.id: each.gold() for each in Selection(sample=EXAMPLES).apply(family, "")}
    texts: _Texts = {}
    general = _commonest(list(examples.values()), texts) if len(family) > len(examples) else None
    for document in family:
        if document.id in examples:
            yield document.id, _commonest([gold for id, gold in examples.items() if id != document.id], texts)
        else:
            yield document.id, general


def _commonest(values: list[Any], texts: _Texts) -> Any:
    """The most common of the examples' values at one path, or None if most are blank."""
    objects = [value for value in values if isinstance(value, dict)]
    arrays = [value for value in values if isinstance(value, list)]
    scalars = [value for value in values if isinstance(value, str | int | float) and value != ""]
    most = max(len(objects), len(arrays), len(scalars))
    if not most or 2 * most < len(values):
        return None
    if len(scalars) == most:
        return Counter(scalars).most_common(1)[0][0]
    if len(arrays) == most:
        return _commonest_items(arrays, texts)
    names = Counter(name for each in objects for name in each)
    usual = [name for name, count in names.items() if 2 * count >= len(values)]
    return {name: _commonest([each.get(name) for each in objects], texts) for name in usual}


def _commonest_items(arrays: list[list[Any]], texts: _Texts) -> list[Any]:
    """The items that most arrays have, padded to the median length with rows of the most common cells."""
    for array in arrays:
        if id(array) not in texts:
            texts[id(array)] = {dump_json(item): item for item in array[:ITEMS]}
    by_json = [texts[id(array)] for array in arrays]
    holders = Counter(text for items in by_json for text in items)
    usual = {
        text: item for items in by_json for text, item in items.items() if 2 * holders[text] > len(arrays)
    }
    filler = _commonest([item for array in arrays for item in array[:ITEMS]], texts)
    room = median_low(map(len, arrays)) - len(usual) if isinstance(filler, dict) else 0
    return [*usual.values(), *[filler] * room]
