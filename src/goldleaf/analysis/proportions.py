"""Intervals of ratios of counts."""

import math
from functools import lru_cache
from statistics import NormalDist

from goldleaf.analysis.statistics import CONFIDENCE, Interval
from goldleaf.errors import GoldleafError


def check_level(name: str, level: float, closed: bool = False) -> None:
    """Refuse a confidence that is not between 0 and 1. If `closed`, 1 itself will do."""
    if not (0 < level < 1 or (closed and level == 1)):
        meant = f"{level / 100:g} for {level:g}%" if 1 < level < 100 else "0.95 for 95%"
        raise GoldleafError(f"{name} is {level:g}, but must lie between 0 and 1. Write {meant}.")


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@lru_cache(maxsize=4096)  # The thousands of classes of a free-text field have few different counts.
def wilson(part: float, whole: float, confidence: float = CONFIDENCE) -> Interval | None:
    """The two-sided Wilson score interval of `part` successes in `whole` independent trials."""
    if not whole:
        return None
    z = -NormalDist().inv_cdf((1 - confidence) / 2)
    centre, reach = part + z * z / 2, z * math.sqrt(part * (whole - part) / whole + z * z / 4)
    low, high = (centre - reach) / (whole + z * z), (centre + reach) / (whole + z * z)
    return low if part else 0.0, high if part < whole else 1.0


def count_interval(metric: str, part: float, whole: float, confidence: float) -> Interval | None:
    """Wilson's interval of a ratio. F1 counts each hit twice, so it goes by way of the Jaccard index."""
    if metric != "f1":
        return wilson(part, whole, confidence)
    if (jaccard := wilson(part / 2, whole - part / 2, confidence)) is None:
        return None
    low, high = (2 * bound / (1 + bound) for bound in jaccard)
    return low, high
