"""Finding every occurrence of a value in a document's text, and its box on the page."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, groupby, islice
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from goldleaf.pdf.words import WORD, PageText, read_pages
from goldleaf.scoring.boxes import Box, union
from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.values.interning import Key
from goldleaf.scoring.values.keys import read_keys
from goldleaf.scoring.values.near import as_number, is_moment

Occurrence = tuple[tuple[int, int], ...]
"""The range of words of each piece of a value. Words are numbered through the whole document."""

_ALONE = r"(?=\d)(?<![A-Za-z\d/])(?<!\d[-.,:])(?:{})(?![\d/]|[-:.,]\d)"
_NUMBERS = (
    re.compile(_ALONE.format(r"\d+(?:[.,'’]\d+)*")),
    re.compile(_ALONE.format(r"\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?")),
)
_MONTH = r"[^\W\d]{3,}\.?"
_DATES = (
    re.compile(
        r"(?=\d)(?:\b\d{1,4}[-./]\d{1,2}[-./]\d{1,4}\b"
        rf"|\b\d{{4}} жылғы \d{{1,2}} {_MONTH}"
        rf"|\b\d{{1,2}}(?:st|nd|rd|th|er|\.|»)?(?:-|\s+)(?:de |(?:day )?of )?"
        rf"{_MONTH},?(?:-|\s+)(?:de )?\d{{2,4}}\b"
        r"|\d{4} ?年 ?\d{1,2} ?月 ?\d{1,2} ?日)"
    ),
    re.compile(rf"\b{_MONTH}\s+\d{{1,2}}(?:st|nd|rd|th)?,?\s+\d{{4}}\b"),
)
_GROUPING = re.compile(r"[.,](?=\d{3})")
_DECIMAL_MARK = re.compile(r"([.,])(?<=\d.)\d\d?(?![.,]?\d)")
_KEY_LENGTH = 16
_SHORTEST_IDENTIFIER = 6
"""A text of this many digits may be printed in groups. A shorter one is only ever a number."""
_MOST_TRIED = 200
_REACH = 80
"""In words: how far the next line of a wrapped cell may be, since the row's other cells can come between."""
_SCALES = (1e-3, 1e-6, 1e-9)


class TextLayer:
    """An index of the words, numbers and dates of a document.

    Case, accents, spacing and punctuation are ignored, and so is a number's sign. Every letter and digit
    must be there, and a value never starts or ends inside a word or a number.
    """

    def __init__(self, pages: Sequence[PageText], file: Path | None = None) -> None:
        """Pages that were read without boxes get them from `file`, once they are needed."""
        self.pages, self._file = list(pages), file
        self._firsts = list(accumulate((len(page.spans) for page in pages), initial=0))
        self._is_joined = cache(self._measure_join)
        self._fold = fold = cache(_fold_word)
        self._words = [fold(page.text[start:end]) for page in pages for start, end in page.spans]
        self._offsets = list(accumulate(map(len, self._words), initial=0))
        self._letters = "".join(self._words)
        """All the words, folded, with nothing between them."""

    @classmethod
    def read(cls, file: Path, boxes: bool = False) -> "TextLayer":
        """Ask for `boxes` if those of most pages will be needed. A bad file is a GoldleafError."""
        return cls(list(read_pages(file, boxes=boxes)), file)

    def __bool__(self) -> bool:
        return bool(self._words)

    def fold(self, value: Any) -> list[str]:
        """A value's words, as they are compared."""
        text = format(abs(value), ".15g") if type(value) is float else str(value)
        return list(map(self._fold, WORD.findall(text)))

    def find(self, values: Iterable[Any]) -> dict[Any, list[Occurrence]]:
        """Every occurrence of each of these values, in the order of the text. A boolean has none."""
        wanted = list({value for value in values if type(value) in (str, int, float)})
        found = {}
        for value, key in zip(wanted, map(_unsigned, read_keys(wanted, [])[0]), strict=True):
            index = {} if key == "" else self._dates if is_moment(key) else self._numbers
            occurrences = index.get(key, [])
            if not occurrences and isinstance(value, str):
                words = self.fold(value)
                if key == "" or len("".join(words)) >= _SHORTEST_IDENTIFIER:
                    occurrences = self._phrase(words) or self._wrapped(words)
            found[value] = occurrences
        return found

    def phrase(self, text: str) -> list[Occurrence]:
        """Where these words follow one another."""
        return self._phrase(self.fold(text))

    def restated(self, values: Iterable[Any]) -> set[Any]:
        """Of values that `find` misses, those that could still be a fair reading of the document.

        That is, their words are close together in another order, or they are printed in thousands or percent.
        """
        wanted = list(values)
        keys = map(_unsigned, read_keys(wanted, [])[0])
        return {value for value, key in zip(wanted, keys, strict=True) if self._restates(value, key)}

    def _restates(self, value: Any, key: Key) -> bool:
        if isinstance(key, int | float):
            scales = (100,) if key < 1 else _SCALES if key >= 1000 else ()
            if any(float(f"{key * scale:.12g}") in self._numbers for scale in scales):
                return True
        places = []
        for are_numbers, run in groupby(self.fold(value), lambda word: word[0].isdecimal()):
            words = list(run)
            if are_numbers and len(words) > 1:  # Numbers that follow one another must keep their order.
                places.append([occurrence[0][0] for occurrence in self._phrase(words)])
            else:
                places += (self._by_word.get(word, []) for word in words)
        places.sort(key=len)
        if is_moment(key) or not places:
            return not places
        reach = 6 + 3 * len(places)
        return any(
            all(bisect_left(each, centre - reach) < bisect_right(each, centre + reach) for each in places)
            for centre in places[0][:_MOST_TRIED]
        )

    def page_of(self, occurrence: Occurrence) -> int:
        """The page number, counted from 1."""
        return bisect_right(self._firsts, occurrence[0][0])

    def words_on(self, number: int) -> range:
        return range(self._firsts[number - 1], self._firsts[number])

    def word(self, at: int) -> str:
        return self._words[at]

    def upright_box(self, occurrence: Occurrence) -> Box:
        """The box around the part of an occurrence that is on its first page, with the text upright."""
        number = self.page_of(occurrence)
        if self.pages[number - 1].boxes is None and self._file:
            self._read_boxes(self._file, number - 1)
        page, first = self.pages[number - 1], self._firsts[number - 1]
        assert page.boxes is not None
        rows = [
            row for start, end in occurrence if start >= first
            for row in page.boxes[start - first : end - first].tolist()
        ]  # fmt: skip
        return Box(*rows[0]) if len(rows) == 1 else union(rows)

    def _read_boxes(self, file: Path, index: int) -> None:
        """Opening a long file costs more than a page of it, so each opening reads further ahead."""
        count = 1 + sum(page.boxes is not None for page in self.pages) // 4
        lacking = (
            at for at, page in enumerate(self.pages) if at >= index and page.spans and page.boxes is None
        )
        indices = list(islice(lacking, count))
        for at, page in zip(indices, read_pages(file, indices, boxes=True), strict=True):
            self.pages[at] = page

    def box_of(self, occurrence: Occurrence) -> Box:
        """The same box on the page as it is drawn."""
        return self.pages[self.page_of(occurrence) - 1].as_drawn(self.upright_box(occurrence))

    def text_of(self, occurrence: Occurrence) -> str:
        """The printed text of an occurrence's first piece, up to the end of its page."""
        number, (start, end) = self.page_of(occurrence), occurrence[0]
        page, first = self.pages[number - 1], self._firsts[number - 1]
        spans = page.spans[start - first : end - first]
        return " ".join(page.text[spans[0][0] : spans[-1][1]].split())

    def nearly(self, value: Any) -> Occurrence | None:
        """The first text that is the value but for one slip: a character, or a swap of two."""
        key = _unsigned(read_keys([value], [])[0][0])
        if key != "":
            index = self._dates if is_moment(key) else self._numbers
            own = str(key).removesuffix(".0")
            if best := extractOne(own, self._spellings[is_moment(key)], scorer=OSA.distance, score_cutoff=1):
                return index[best[2]][0]
        return None if type(value) is not str else self._nearly_spelt("".join(self.fold(value)))

    def _nearly_spelt(self, letters: str) -> Occurrence | None:
        """One slip leaves either the start or the end intact."""
        size, kept = len(letters), max((len(letters) - 1) // 2, 1)
        lengths = size, size - 1, size + 1
        for part, is_start in ((letters[:kept], True), (letters[-kept:], False)):
            for found in islice(re.finditer(re.escape(part), self._letters), 10 * _MOST_TRIED):
                for length in lengths:
                    start = found.start() if is_start else found.end() - length
                    text = self._letters[start : start + length]
                    if OSA.distance(letters, text) == 1 and (
                        words := self._whole_words(start, start + length)
                    ):
                        return words
        return None

    def _whole_words(self, start: int, stop: int) -> Occurrence | None:
        """The words that this part of the letters consists of, unless it cuts one."""
        first, end = bisect_left(self._offsets, start), bisect_left(self._offsets, stop)
        return (
            ((first, end),)
            if self._offsets[first : first + 1] + self._offsets[end : end + 1] == [start, stop]
            else None
        )

    def _phrase(self, words: Sequence[str]) -> list[Occurrence]:
        """Right-to-left text may be stored with its words reversed."""
        found = self._spelt("".join(words))
        if not found and words and unicodedata.bidirectional(max("".join(words))) in ("R", "AL"):
            return self._spelt("".join(reversed(words)))
        return found

    def _spelt(self, letters: str) -> list[Occurrence]:
        (keys, numbers), prefix = self._sorted_starts, letters[:_KEY_LENGTH]
        candidates = (
            numbers[bisect_left(keys, prefix) : bisect_left(keys, prefix + "\U0010ffff")] if letters else []
        )
        starts = (self._offsets[first] for first in sorted(candidates))
        found = (
            self._whole_words(at, at + len(letters)) for at in starts if self._letters.startswith(letters, at)
        )
        return list(filter(None, found))

    def _wrapped(self, words: Sequence[str]) -> list[Occurrence]:
        """Where the words go on line by line in one cell, with other cells' words between them."""
        if len(words) < 2 or not all(word in self._by_word for word in words):
            return []
        openings, reach = self._by_word[words[0]], _REACH + 2 * len(words)
        found, tried, failures = [], 0, 0
        for at in min((self._by_word[word] for word in words), key=len):
            first, tried = max(tried, bisect_left(openings, at - reach)), bisect_right(openings, at + reach)
            for start in openings[first:tried]:
                if lines := self._lines_from(start, words):
                    found.append(lines)
                # Words that are all common could otherwise be tried on every line of a long table.
                if (failures := 0 if lines else failures + 1) > _MOST_TRIED:
                    return found
        return found

    def _lines_from(self, start: int, words: Sequence[str]) -> Occurrence:
        pieces: list[tuple[int, int]] = []
        while True:
            size = 0
            while size < len(words) and self._words[start + size : start + size + 1] == [words[size]]:
                size += 1
            pieces.append((start, start + size))
            if not (words := words[size:]):
                return tuple(pieces)
            if self._is_joined(start + size - 1):
                return ()
            following = self._by_word[words[0]]
            near = following[bisect_left(following, start - _REACH) : bisect_left(following, start + _REACH)]
            below = next((at for at in near if self._continues(pieces[-1], at)), None)
            if below is None:
                return ()
            start = below

    def _continues(self, piece: tuple[int, int], at: int) -> bool:
        """Whether the word at `at` starts the line under this piece."""
        if self._is_joined(at - 1) or self.page_of((piece,)) != self.page_of(((at, at),)):
            return False
        line, word = self.upright_box((piece,)), self.upright_box(((at, at + 1),))
        height = word.bottom - word.top
        return -height / 2 < word.top - line.bottom < height and word.left < line.right

    def _measure_join(self, at: int) -> bool:
        """Whether no more than a space lies between this word and the next."""
        if not 0 <= at < len(self._words) - 1:
            return False
        one, other = self.upright_box(((at, at + 1),)), self.upright_box(((at + 1, at + 2),))
        height = one.bottom - one.top
        return abs(other.top - one.top) < height / 2 and 0 <= other.left - one.right < height / 2

    @cached_property
    def _sorted_starts(self) -> tuple[list[str], list[int]]:
        """The letters that follow each word's start, sorted, and the number of each one's word."""
        keys = [self._letters[at : at + _KEY_LENGTH] for at in islice(self._offsets, len(self._words))]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        return [keys[at] for at in order], order

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for at, word in enumerate(self._words):
            numbers[word].append(at)
        return dict(numbers)

    @cached_property
    def _numbers(self) -> dict[Key, list[Occurrence]]:
        """Either decimal mark may be meant, but `5,000` is 5 only if other numbers have decimal commas."""
        marks = {mark for page in self.pages for mark in _DECIMAL_MARK.findall(page.text)}
        index = self._index(_NUMBERS, (FieldRule(decimal_mark="."), FieldRule(decimal_mark=",")))
        thousands = tuple(f"{mark}000" for mark in ".," if mark not in marks)
        for key in index.keys() & range(1, 1000):
            index[key] = [each for each in index[key] if not self.text_of(each).endswith(thousands)]
        return {key: occurrences for key, occurrences in index.items() if occurrences}

    @cached_property
    def _dates(self) -> dict[Key, list[Occurrence]]:
        return self._index(_DATES, (FieldRule(date_order="dmy"), FieldRule(date_order="mdy")))

    @cached_property
    def _spellings(self) -> list[dict[Key, str]]:
        """The plain text of each number, and of each date."""
        return [{key: str(key).removesuffix(".0") for key in index} for index in (self._numbers, self._dates)]

    def _index(
        self, patterns: Sequence[re.Pattern[str]], rules: Iterable[FieldRule]
    ) -> dict[Key, list[Occurrence]]:
        """Each match, under every value that the scorer could read it as."""
        by_spelling = defaultdict(list)
        for spelling, occurrence in self._matches(patterns):
            by_spelling[" ".join(spelling.split()).replace(" day of ", " ")].append(occurrence)
        index: dict[Key, set[Occurrence]] = defaultdict(set)
        for rule in rules:
            keys = map(_unsigned, read_keys(list(by_spelling), [], rule=rule)[0])
            for key, occurrences in zip(keys, by_spelling.values(), strict=True):
                index[key].update(occurrences)
        return {key: sorted(occurrences) for key, occurrences in index.items() if key != ""}

    def _matches(self, patterns: Sequence[re.Pattern[str]]) -> Iterator[tuple[str, Occurrence]]:
        for page, first in zip(self.pages, self._firsts, strict=False):
            starts = [start for start, _ in page.spans]
            for found in (found for pattern in patterns for found in pattern.finditer(page.text)):
                words = bisect_right(starts, found.start()) - 1, bisect_left(starts, found.end())
                yield found[0], ((first + words[0], first + words[1]),)


def _fold_word(word: str) -> str:
    if word[0].isdecimal():
        return _GROUPING.sub("", unicodedata.normalize("NFKC", word)).replace(",", ".")
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or word


def _unsigned(key: Key) -> Key:
    """The key of a date, or of a number without its sign and unit, whose formats vary. Otherwise ""."""
    if number := as_number(key):
        return number[0].lstrip("-") if isinstance(number[0], str) else abs(number[0])
    return key if is_moment(key) else ""
