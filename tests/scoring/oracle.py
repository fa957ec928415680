"""The metric written the slow, obvious way, for values that need no normalising."""

from functools import cache

import numpy as np
from scipy.optimize import linear_sum_assignment


def flatten(node, steps=()):
    if isinstance(node, dict | list):
        members = node.items() if isinstance(node, dict) else enumerate(node)
        return {path: v for step, child in members for path, v in flatten(child, (*steps, step)).items()}
    return {} if node in (None, "") else {steps: node}


class Oracle:
    """`orders` is by an array's last key, `tolerances` by a value's last key, `accepted` by gold's steps."""

    def __init__(self, rules="standard", orders=None, tolerances=None, accepted=None):
        self.rules, self.orders = rules, orders or {}
        self.tolerances, self.accepted = tolerances or {}, accepted or {}

    def counts(self, pred, gold):
        """Matched, misread, unfound and predicted-only values, which every optimal pairing agrees on."""
        matched, shared = self.weigh(pred, gold, ())
        return matched, shared - matched, len(flatten(gold)) - shared, len(flatten(pred)) - shared

    def matches(self, pred, gold, steps):
        names = [step for step in steps if isinstance(step, str)]
        tolerance = self.tolerances.get(names[-1], 0) if names else 0
        return any(abs(pred - reading) <= tolerance for reading in [gold, *self.accepted.get(steps, [])])

    def weigh(self, pred, gold, steps):
        if isinstance(gold, dict) and isinstance(pred, dict):
            return add(self.weigh(pred[key], gold[key], (*steps, key)) for key in gold if key in pred)
        if isinstance(gold, list) and isinstance(pred, list):
            return self.pair(pred, gold, steps)
        if any(isinstance(side, dict | list) or side in (None, "") for side in (gold, pred)):
            return 0, 0
        return int(self.matches(pred, gold, steps)), 1

    def pair(self, pred, gold, steps):
        is_cells = self.rules == "standard" and steps and isinstance(steps[-1], int)
        order = self.orders.get(steps[-1] if steps else None, "position" if is_cells else "any")
        if order == "position":
            return add(
                self.weigh(p, g, (*steps, i)) for i, (p, g) in enumerate(zip(pred, gold, strict=False))
            )
        weights = [[self.weigh(p, g, (*steps, i)) for p in pred] for i, g in enumerate(gold)]
        weights = [[weight if weight[0] else (0, 0) for weight in line] for line in weights]
        if order == "any" and min(len(gold), len(pred)) and len(pred) > 7:
            matrix = np.array([[matched * 10**7 + shared for matched, shared in line] for line in weights])
            return add(weights[g][p] for g, p in zip(*linear_sum_assignment(-matrix), strict=True))

        @cache
        def best(row, free):
            """Every way of pairing gold's rows from `row` on with the `free` predicted ones."""
            if row == len(gold):
                return 0, 0
            options = [best(row + 1, free)]
            for p in free:
                left = tuple(q for q in free if (q > p if order == "sequence" else q != p))
                options.append(add([weights[row][p], best(row + 1, left)]))
            return max(options)

        return best(0, tuple(range(len(pred))))


def add(weights):
    weights = list(weights)
    return sum(weight[0] for weight in weights), sum(weight[1] for weight in weights)


def settled_counts(score):
    return score.matched, score.misread, score.unfound, score.total - score.counts.gold_values
