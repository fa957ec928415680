"""Times of day under `standard`, alone or as part of a timestamp."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from goldleaf.scoring.values.lines import Layout, lazy_pattern

# Hours from UTC. CST, IST and BST each name several zones, so they are not here.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "jst": 9}
_ZONES |= {"edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_HALVES_BEFORE = {"午前": "a", "上午": "a", "오전": "a", "午後": "p", "下午": "p", "오후": "p"}
CLOCK_WORDS = (*_ZONES, *_HALVES_BEFORE, "uhr", "uur", "hrs", "hs", "min", "am", "pm", "kl")
CLOCK_WORDS += (*"apmhuч時时点시分분秒초",)
_HALF = r"[ap]\.? ?m\b\.?"
_AFTER_HOUR = " ?[:hu時时点시] ?"
_CLOCK = lazy_pattern(
    rf"(?:(?P<before>{'|'.join(_HALVES_BEFORE)}) ?|\bkl\.? ?)?(?<![9:])(?P<hour>99?)"
    rf"(?={_AFTER_HOUR}99| ?[時点시]|(?:\.99){{0,2}} ?(?:{_HALF}|uhr|uur)|(?<=9{{8}}t99)99)"
    rf"(?:(?:{_AFTER_HOUR}|\.)?(?P<minute>99)(?: ?[分분]| ?min)?"
    r"(?:(?: ?: ?|(?<=\.99)\.|(?<=[分분]) )?(?P<second>99)"
    r"(?:[.,](?P<fraction>9{1,9}))?(?: ?[秒초])?)?| ?[時点시])?(?![9:])"
    rf"(?: ?(?P<half>{_HALF})| ?(?:uhr|uur|hrs|hs|h|ч)\b)?"
    rf"(?: ?\(?(?P<zone>{'|'.join(_ZONES)})\b\)?)?"
    r"(?: ?(?P<sign>[+-])(?P<hours>99|(?<=[a-z].)9)(?::?(?P<minutes>99))?(?![9:]))?"
)
_ZONED, _LOCAL = "=", "~"


class Clock(NamedTuple):
    """Where a template has its time of day."""

    layout: Layout  # to hhmmss, then the offset's hhmm, then the fraction of a second
    half: str  # "a", "p" or ""
    zone: int
    sign: int
    zoned: bool  # it states a zone or an offset

    def read(self, texts: Sequence[str], days: Sequence[str | None] | None) -> list[str | None]:
        """UTC keys for these times on the given days, or for times alone. None for an impossible time.

        Midnight may mean a date or an instant, so its key has both until `settle_midnights` chooses.
        """
        times = self.layout.apply(texts)
        if days is None:
            moments = [self._moment("2000-01-02", digits) for digits in times]
            return [moment and moment[10:] for moment in moments]
        moments = [day and self._moment(day, digits) for day, digits in zip(days, times, strict=True)]
        joint = _ZONED if self.zoned else _LOCAL
        for at, (moment, day, digits) in enumerate(zip(moments, days, times, strict=True)):
            hour = "00" if self.half == "a" and digits[:2] == "12" else digits[:2]
            if moment and self.half != "p" and not (hour + digits[2:6] + digits[10:]).strip("0"):
                moments[at] = f"{day}{joint}{moment}"
        return moments

    def _moment(self, day: str, digits: str) -> str | None:
        hour = int(digits[:2])
        if self.half and hour <= 12:
            hour = hour % 12 + 12 * (self.half == "p")
        elif self.half == "a" or (hour > 23 and digits[:6] != "240000") or digits[6:10] > "1400":
            return None
        if digits[2] > "5" or digits[4] > "5":
            return None
        offset = 60 * self.zone + self.sign * (60 * int(digits[6:8]) + int(digits[8:10]))
        try:
            moment = datetime.fromisoformat(day) + timedelta(0, 60 * (60 * hour + int(digits[2:4]) - offset))
        except OverflowError:
            return None
        return f"{moment.isoformat()[:17]}{digits[4:6]}.{digits[10:]}".rstrip("0").rstrip(".")


def split_midnight(key: str) -> tuple[str, str]:
    """The date and the instant in a midnight's key. Any other key is returned twice."""
    return (key[:10], key[11:]) if key[10:11] in (_ZONED, _LOCAL) else (key, key)


def settle_midnights(keys: list[Any], timed: Sequence[int], gold_count: int) -> None:
    """Choose the date or the instant for each midnight key. `timed` has the ascending indices to check.

    Gold's midnight is its date. So is the prediction's, unless gold has that midnight only in another zone.
    """
    dates_by_instant: dict[str, str] = {}
    zoned: set[str] = set()
    unzoned = set(keys[:gold_count])
    for at in timed:
        if not isinstance(key := keys[at], str):
            continue
        day, instant = split_midnight(key)
        if at >= gold_count:
            elsewhere = key[10:11] == _ZONED and day in zoned and day not in unzoned
            keys[at] = dates_by_instant.get(instant) or (instant if elsewhere or instant in unzoned else day)
        elif day != key:
            keys[at], dates_by_instant[instant] = day, min(day, dates_by_instant.get(instant, day))
            (zoned if key[10] == _ZONED else unzoned).add(day)


def find_clock(template: str) -> tuple[Clock | None, str]:
    """The template's time of day, and the template with spaces in its place."""
    if not (found := template.strip("9 ,./-") and _CLOCK().search(template)):
        return None, template
    start, end = found.span()
    if found["sign"] == "-" and not (found["second"] or found["zone"] or template[:start].endswith("9t")):
        return None, template  # 09:00-10:00 is a range
    parts = [two_digits(found, name) for name in ("hour", "minute", "second", "hours", "minutes")]
    clock = Clock(
        Layout(*(part for pair in parts for part in pair), range(*found.span("fraction"))),
        half=(found["half"] or _HALVES_BEFORE.get(found["before"], ""))[:1],
        zone=_ZONES.get(found["zone"], 0),
        sign=-1 if found["sign"] == "-" else 1,
        zoned=bool(found["zone"] or found["sign"]),
    )
    return clock, template[:start] + " " * (end - start) + template[end:]


def two_digits(match: re.Match[str], name: str) -> tuple[str, range]:
    """The parts of a Layout that pad a group to two digits."""
    offsets = range(*match.span(name))
    return "0" * (2 - len(offsets)), offsets
