"""Seeded random documents, with few distinct values, so that ties and near misses abound."""

import random

KEYS = "abcde"


def random_shape(rng, depth):
    """None is a scalar, a list holds the shape of its items, and a dict those of its members."""
    roll = rng.random()
    if depth == 0 or roll < 0.35:
        return None
    if roll < 0.7:
        return [random_shape(rng, depth - 1)]
    return random_row(rng, depth - 1)


def random_row(rng, depth):
    return {key: random_shape(rng, depth) for key in rng.sample(KEYS, rng.randint(1, 4))}


def fill(rng, shape, values, length):
    if rng.random() < 0.02:
        shape = random_shape(rng, 1)
    if shape is None:
        return rng.randrange(values) if rng.random() < 0.9 else rng.choice([None, ""])
    if isinstance(shape, list):
        return [fill(rng, shape[0], values, min(length, 3)) for _ in range(rng.randint(0, length))]
    return {key: fill(rng, shape[key], values, length) for key in shape if rng.random() < 0.9}


def damage(rng, node, values, rate):
    if isinstance(node, dict):
        damaged = {k: damage(rng, v, values, rate) for k, v in node.items() if rng.random() > rate / 3}
        return {rng.choice("xy"): rng.randrange(values), **damaged} if rng.random() < rate / 4 else damaged
    if isinstance(node, list):
        copies = [item for item in node for _ in range(rng.choices([1, 0, 2], [1, rate / 2, rate / 2])[0])]
        return [damage(rng, item, values, rng.choice([rate, rate, 0.8])) for item in copies]
    return rng.choice([None, rng.randrange(values), rng.randrange(99)]) if rng.random() < rate else node


def schema_of(shape):
    if shape is None:
        return {"type": "number"}
    if isinstance(shape, list):
        return {"type": "array", "items": schema_of(shape[0])}
    return {"type": "object", "properties": {key: schema_of(inner) for key, inner in shape.items()}}


def random_case(seed, depth=None, length=None):
    """A prediction, its gold and their schema: a table under `rows`, and sometimes more."""
    rng = random.Random(seed)
    depth = rng.randint(0, 3) if depth is None else depth
    values, length = rng.choice([2, 3, 6, 40]), length or rng.randint(2, 7)
    shape = {"rows": [random_row(rng, depth)], "a": random_shape(rng, depth)}
    gold, other = ({key: fill(rng, shape[key], values, length) for key in shape} for _ in range(2))
    pred = other if rng.random() < 0.25 else damage(rng, gold, values, rng.choice([0.05, 0.2, 0.5]))
    return {"rows": [], **pred}, gold, schema_of(shape)


def shuffled(rng, node, cells_too, inside_array=False):
    """The same content with keys and items in another order."""
    if isinstance(node, dict):
        return {key: shuffled(rng, node[key], cells_too) for key in rng.sample(list(node), len(node))}
    if isinstance(node, list):
        items = [shuffled(rng, item, cells_too, inside_array=True) for item in node]
        return items if inside_array and not cells_too else rng.sample(items, len(items))
    return node
