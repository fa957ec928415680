"""Write the table of month and weekday names from CLDR, through babel.

The table is kept in the source, so that scoring needs no babel and no upgrade can move a score.
"""

import textwrap
from collections import defaultdict
from pathlib import Path

from babel import Locale
from babel.core import get_cldr_version

from goldleaf.scoring.values.folding import fold, without_accents

TARGET = Path(__file__).parents[1] / "src/goldleaf/scoring/values/months.py"
FULL, FULL_AND_SHORT = ("wide",), ("wide", "abbreviated")
FIRST_LANGUAGES = "en en_GB de de_AT fr es es_MX it pt nl ru kk"
# Full names only, since their abbreviations (led, pro) are everyday words elsewhere. A word that names
# different months in two of them is left out.
OTHER_LANGUAGES = "af ar be bg ca cs da el et fi he hu id lt lv ms nb pl ro sk sl sr sr_Latn sv tr uk uz"
# Common on paper, and not in CLDR.
EXTRA_MONTHS = {"mrz": 3, "maerz": 3, "fev": 2, "febr": 2, "setiembre": 9, "сен": 9, "ноя": 11, "фев": 2}
EXTRA_MONTHS |= {"fév": 2, "feber": 2, "juill": 7}
# In a Kazakh date the month takes a possessive ending: 2024 жылдың 5 наурызы.
_KAZAKH = "қаңтары ақпаны наурызы сәуірі мамыры маусымы шілдесі тамызы қыркүйегі қазаны қарашасы желтоқсаны"
EXTRA_MONTHS |= {word: number for number, word in enumerate(_KAZAKH.split(), 1)}
EXTRA_WEEKDAYS = {"tues", "weds", "thur", "thurs"}


def spellings(names, widths):
    """Yield (word, number) for each name of one word, with its accents and without."""
    for context in ("format", "stand-alone"):
        for width in widths:
            for number, name in names[context][width].items():
                word = fold([name])[0].removeprefix("de ").removesuffix("-feira").rstrip(".")
                if word.isalpha():
                    yield word, number
                    if without_accents(word).isascii():
                        yield without_accents(word), number


def month_words(languages, widths):
    meanings = defaultdict(set)
    for language in languages.split():
        for word, number in spellings(Locale.parse(language).months, widths):
            meanings[word].add(number)
    return {word: min(numbers) for word, numbers in meanings.items() if len(numbers) == 1 and len(word) > 2}


def weekday_words():
    return EXTRA_WEEKDAYS | {
        word
        for languages, widths in ((FIRST_LANGUAGES, FULL_AND_SHORT), (OTHER_LANGUAGES, FULL))
        for language in languages.split()
        for word, _ in spellings(Locale.parse(language).days, widths)
    }


def block(words, indent):
    lines = textwrap.wrap(" ".join(sorted(words)), 96)
    return '"""\n' + "".join(f"{indent}{line}\n" for line in lines) + f'{indent}"""'


def source():
    months = month_words(OTHER_LANGUAGES, FULL) | month_words(FIRST_LANGUAGES, FULL_AND_SHORT) | EXTRA_MONTHS
    blocks = [block([word for word in months if months[word] == number], "    ") for number in range(1, 13)]
    return (
        f'"""Month and weekday names from Unicode CLDR {get_cldr_version()}, folded. '
        'Written by scripts/make_months.py."""\n\n'
        "MONTH_NAMES = (\n" + "".join(f"    {text},\n" for text in blocks) + ")\n\n"
        f"WEEKDAY_NAMES = {block(weekday_words(), '    ')}\n"
    )


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
