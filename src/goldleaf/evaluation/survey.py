"""Surveying all gold for the data set's conventions, such as its date order and decimal mark.

Most data sets never need them, so gold is surveyed only once a document asks. The survey reads every
original, selected or not, so that no selection can move a document's score.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from typing import Any

from goldleaf.common.collector import collector_paused
from goldleaf.common.errors import GoldleafError
from goldleaf.common.workers import Item, Progress, Result, map_work
from goldleaf.datasets.dataset import Dataset
from goldleaf.datasets.document import Document
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.scorer import tally_gold
from goldleaf.scoring.values.conventions import Survey, Tallies


def survey_of(dataset: Dataset, rules: Rules) -> Survey:
    """A function that surveys the data set when first called."""
    return cache(partial(_tally, dataset.listing, rules))


def _tally(documents: Sequence[Document], rules: Rules) -> Tallies:
    tallies: dict[Any, Counter[str]] = defaultdict(Counter)
    for document in documents:
        # Bad gold is skipped here, and reported if its document is graded.
        with suppress(GoldleafError):
            for field, tally in () if document.variant else tally_gold(document.gold(), rules).items():
                tallies[field] += tally
    return dict(tallies)


class _NotSurveyed(Exception):
    """A document needs the conventions of its data set, which have not been surveyed yet."""


def map_surveyed(
    function: Callable[[Survey, Item], Result],
    items: Sequence[Item],
    survey: Survey,
    *,
    seconds: Sequence[float],
    progress: Progress | None,
    **work: Any,
) -> Generator[Result, None, None]:
    """`map_work`, for a function that may need the survey. At the first item that does, it is made here.

    Until then, such an item gives None in the results that `finish` sees.
    """
    done, tallies = 0, None
    while done < len(items):
        report = progress and partial(_offset_progress, progress, done)
        attempt = partial(_attempt, function, partial(_if_made, tallies))
        with closing(
            map_work(attempt, items[done:], seconds=seconds[done:], progress=report, **work)
        ) as results:
            for result in results:
                if result is None:
                    break
                done += 1
                yield result
        if done < len(items):
            tallies = survey()


def _attempt(function: Callable[[Survey, Item], Result], survey: Survey, item: Item) -> Result | None:
    with collector_paused():
        try:
            return function(survey, item)
        except _NotSurveyed:
            return None


def _if_made(tallies: Tallies | None) -> Tallies:
    if tallies is None:
        raise _NotSurveyed
    return tallies


def _offset_progress(progress: Callable[[int, int], None], before: int, done: int, total: int) -> None:
    progress(before + done, before + total)
