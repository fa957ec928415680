"""Intervals and tests over documents. Every function is seeded: the same scores give the same figures.

They are written on numpy because scipy.stats takes longer to import than most data sets take to grade,
and has no studentised bootstrap.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Interval = tuple[float, float]
Floats = NDArray[np.float64]

CONFIDENCE = 0.95
SIGNIFICANCE = 0.05
TAIL_RESAMPLES = 50
"""Resamples beyond each end of an interval, which makes 2,000 in all at 95% and 10,000 at 99%."""
MAX_RESAMPLES = 100_000
PERMUTATIONS = 10_000
TIE = 1e-9
"""Scores this close are equal: the rest is the rounding of sums."""

_SEED = 2024
_CELLS_AT_ONCE = 1 << 18
_LEAST_SPREAD = 0.25
"""A resample that misses the few bad documents has next to no spread. Its own is taken as at least this
share of the sample's, or one failure among perfect scores would stretch the interval to zero."""


def mean_interval(
    values: ArrayLike, confidence: float = CONFIDENCE, bounds: Interval = (0.0, 1.0)
) -> Interval:
    """The bootstrap interval of a mean of values that lie within `bounds`. See `ratio_intervals`."""
    row = np.asarray(values, float)[np.newaxis]
    return ratio_intervals(row, np.ones(row.size), confidence, bounds)[0]


def ratio_intervals(
    numerators: ArrayLike,
    denominators: ArrayLike,
    confidence: float = CONFIDENCE,
    bounds: Interval = (0.0, 1.0),
) -> list[Interval]:
    """For each row of `numerators`, the bootstrap interval of its sum over the sum of `denominators`.

    A column is a document, and its denominator is positive. The bootstrap is studentised, because the
    plain percentile interval covers only about 89% on two dozen skewed scores. One document says nothing
    of the spread, and gets all of `bounds`; documents that all agree get an interval of no width.
    """
    above, below = np.asarray(numerators, float), np.asarray(denominators, float)
    rows, count = above.shape
    if count < 2:
        return [bounds] * rows
    estimates = above.sum(axis=1) / below.sum()
    residuals = above - np.outer(estimates, below)
    errors = np.sqrt((residuals**2).sum(axis=1)) / below.sum()
    varied = errors > TIE / count
    tails = np.zeros((2, rows))
    if varied.any():
        tail = (1 - confidence) / 2
        resamples = min(round(TAIL_RESAMPLES / tail), MAX_RESAMPLES)
        pivots = _pivots(residuals[varied], below, errors[varied], resamples)
        tails[:, varied] = np.quantile(pivots, [1 - tail, tail], axis=0)
        if bounds[0] < 0:
            # Differences have outliers on both sides, and a sample that caught those of one side looks
            # skewed when it is not. So neither half may be narrower than the normal interval's.
            normal = NormalDist().inv_cdf(1 - tail)
            tails = np.array([np.maximum(tails[0], normal), np.minimum(tails[1], -normal)]) * varied
    low, high = np.clip(np.round(estimates - tails * errors, 12), *bounds) + 0.0  # Never -0.0.
    return list(zip(np.minimum(low, estimates).tolist(), np.maximum(high, estimates).tolist(), strict=True))


def _pivots(residuals: Floats, below: Floats, errors: Floats, resamples: int) -> Floats:
    """How far each resample's ratio lies from the sample's, in the resample's own standard errors.

    A resample is a count of draws for each document, so that all its sums are one matrix product.
    """
    count = len(below)
    terms = np.vstack([residuals, residuals**2, residuals * below, below, below**2]).T
    random, sums = np.random.default_rng(_SEED), []
    for size in _chunks(resamples, count):
        drawn = random.integers(count, size=(size, count)) + count * np.arange(size)[:, np.newaxis]
        sums.append(np.bincount(drawn.ravel(), minlength=size * count).reshape(size, count) @ terms)
    totals = np.vstack(sums)
    plain, squared, crossed = np.hsplit(totals[:, :-2], 3)
    weight, weight_squared = totals[:, -2:-1], totals[:, -1:]
    shift = plain / weight
    variance = np.maximum(squared - 2 * shift * crossed + shift**2 * weight_squared, 0)
    pivots: Floats = shift / np.maximum(np.sqrt(variance) / weight, _LEAST_SPREAD * errors)
    return pivots


def _chunks(total: int, width: int) -> Iterator[int]:
    """How many rows of this width to draw at a time, so that memory stays small."""
    step = max(1, _CELLS_AT_ONCE // width)
    return (min(step, total - start) for start in range(0, total, step))


@dataclass(frozen=True)
class Paired:
    """How one system's scores differ from another's on the same documents."""

    difference: float
    """The first's mean less the second's."""
    interval: Interval
    p: float
    """The chance of a difference at least this large if the two were interchangeable. It is never 0."""
    wins: int
    ties: int
    losses: int

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "interval": list(self.interval)}


def paired(first: ArrayLike, second: ArrayLike) -> Paired:
    """Compare two systems' scores, each from 0 to 1, on the same documents in the same order."""
    return paired_all([np.asarray(first, float) - np.asarray(second, float)])[0]


def paired_all(differences: ArrayLike) -> list[Paired]:
    """Judge several pairs at once, from a row of per-document differences for each. No p is corrected."""
    gaps = np.asarray(differences, float)
    intervals = ratio_intervals(gaps, np.ones(gaps.shape[1]), bounds=(-1.0, 1.0))
    return [
        Paired(
            difference=float(row.mean()),
            interval=interval,
            p=p,
            wins=int((row > TIE).sum()),
            ties=int((abs(row) <= TIE).sum()),
            losses=int((row < -TIE).sum()),
        )
        for row, interval, p in zip(gaps, intervals, _permutation_p(gaps), strict=True)
    ]


def _permutation_p(gaps: Floats) -> list[float]:
    """Two-sided p-values from flipping the differences' signs: in every way if they are few, else at random.

    A flip that ties with the observed sum counts as extreme.
    """
    pairs, count = gaps.shape
    observed = abs(gaps.sum(axis=1)) - TIE

    def extreme(flips: NDArray[Any]) -> Any:
        return (abs((1.0 - 2.0 * flips) @ gaps.T) >= observed).sum(axis=0)

    # Holm's correction multiplies the least p by the number of pairs, which must leave room under 5%.
    draws = max(PERMUTATIONS, 200 * pairs)
    if count <= math.log2(draws):
        every = (np.arange(2**count)[:, np.newaxis] >> np.arange(count)) & 1
        p = extreme(every) / 2**count
    else:
        random = np.random.default_rng(_SEED)
        hits = sum(
            extreme(random.integers(2, size=(size, count), dtype=bool)) for size in _chunks(draws, count)
        )
        p = (hits + 1) / (draws + 1)
    return [float(each) for each in p]


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values so that the chance of any false finding among them stays within the level."""
    corrected, highest = [0.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[index] = highest = min(1.0, max(highest, (len(p_values) - place) * p_values[index]))
    return corrected
