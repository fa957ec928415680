"""Grouping strings that may be dates or numbers by their template, a digit pattern such as 99/99/9999."""

from functools import cache, lru_cache
from typing import NamedTuple

from goldleaf.scoring.values.dates import LONGEST_DATE, DateForm, RangeForm, date_form, date_words, range_form
from goldleaf.scoring.values.lines import SHAPE, TEMPLATE, group_lines, lazy_pattern, outline, picked
from goldleaf.scoring.values.marks import affix_words
from goldleaf.scoring.values.numbers import NumberForm, number_form
from goldleaf.scoring.values.text import IGNORED
from goldleaf.scoring.values.words import SPACED_WORD

# Shapes that cannot be a date or a number: a number before two words (a street), or beside one letter (a
# code). "12k", "5 million USD" and "1000 US dollars" do not match this.
_ONLY_TEXT = lazy_pattern(
    r"9{1,4} a{4,}+ aa?\.?|9{4,}+ (?!aaa aaaa$|aa a{6,7}$|a{7} aaa$)a++ a[a .]*+|a-?9++a?|9{5,}+a"
)
_MOST_LETTERS = 90
"""No date or number has more letters than this."""
_FEW = 8
"""With more templates than this, it is quicker to first discard those that have an unknown word."""


class Forms(NamedTuple):
    """The ways in which the strings of one template can be read."""

    date: DateForm | RangeForm | None
    number: NumberForm | None
    digits: bool  # there are no letters, so that its text key may be a run of digits


class TemplateGroup(NamedTuple):
    """The strings of a field that share a template which may be a date or a number."""

    forms: Forms
    positions: list[int]  # in rising order
    texts: list[str]


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset(SPACED_WORD().findall(" ".join([*date_words(), *affix_words()])))


def _forms(template: str, screened: bool) -> Forms | None:
    if screened and not _vocabulary().issuperset(SPACED_WORD().findall(template)):
        return None
    return _short_forms(template) if len(template) <= LONGEST_DATE else _parse(template)


def _parse(template: str) -> Forms | None:
    number = number_form(template)
    # 20240331 and 03.2024 can be either.
    could_be_date = not number or not (number.affixes.mark or number.affixes.negative or number.group)
    date = (date_form(template) or range_form(template)) if could_be_date else None
    digits = not template.strip(f"9+{IGNORED}")
    return Forms(date, number, digits) if date or number or digits else None


_short_forms = lru_cache(maxsize=4096)(_parse)


@lru_cache(maxsize=4096)
def _is_short_text(shape: str) -> bool:
    return _ONLY_TEXT().fullmatch(shape) is not None


def is_only_text(shape: str) -> bool:
    """Whether the shape has no digit, or is a street's or a simple code's."""
    return "9" not in shape or (len(shape) <= LONGEST_DATE and _is_short_text(shape))


def typed_groups(buffer: str) -> list[TemplateGroup]:
    """The lines of a folded buffer that may be more than text."""
    shapes = outline(buffer, SHAPE)
    if "9" not in shapes:
        return []
    texts, groups = buffer.split("\n"), []
    lettered: list[int] = []
    for shape, positions in group_lines(shapes).items():
        if "a" in shape or "x" in shape:
            lettered += () if is_only_text(shape) or shape.count("a") > _MOST_LETTERS else positions
        elif "9" in shape and (
            forms := _forms(shape, False)
        ):  # A shape with no letters is a template already.
            groups.append(TemplateGroup(forms, positions, picked(texts, positions)))
    if lettered:
        templates = group_lines(outline("\n".join([texts[at] for at in lettered]), TEMPLATE))
        for template, members in templates.items():
            if forms := _forms(template, len(templates) > _FEW):
                positions = [lettered[at] for at in members]
                groups.append(TemplateGroup(forms, positions, picked(texts, positions)))
    return groups
