"""Word tables, and splitting folded text into known words, in scripts with or without spaces."""

from collections.abc import Container

from goldleaf.scoring.values.lines import lazy_pattern

# Latin, Greek, Cyrillic and Armenian. A word in these ends only where its letters do.
_LETTER = "[a-zß-öø-ԯա-ևḀ-ỿ]"
SPACED_WORD = lazy_pattern(f"{_LETTER}+")
_GAP = lazy_pattern(r"""[ ,.()'"၊-]+""")
_LONGEST_PHRASE = 48

# The words for yes and no, as text keys. Babel does not ship CLDR's.
_TRUE = """
    yes ja jah oui sí si sì sim da tak ano áno igen evet kyllä taip jā ya iya có да так иә ναι כן نعم بله
    हाँ हां ใช่ はい 是 예 네 wahr vrai verdadero vero verdadeiro
    ☑ ☒ ✓ ✔ ✅ 🗹 √ ⊠ ■ ● ◉ [x] [✓] [✔] checked selected ticked marked on
"""
_FALSE = """
    no nein non não nao nee nej nei nie ne nem nu ei hayir tidak không нет ні не жоқ όχι לא لا خير नहीं
    ไม่ ไม่ใช่ いいえ 否 아니오 아니요 falsch faux falso
    ☐ □ ◻ ⬜ ○ ❌ [] () unchecked notchecked unselected notselected unticked unmarked off
"""

BOOLEANS = dict.fromkeys(_TRUE.split(), "true") | dict.fromkeys(_FALSE.split(), "false")
BOOLEANS |= {tick + word: BOOLEANS[word] for tick in ("☑", "☒", "[x]") for word in BOOLEANS if word.isalpha()}
DECLARED_BOOLEANS = BOOLEANS | dict.fromkeys("ytx", "true") | dict.fromkeys("nf", "false")
"""A single letter says yes or no only where the schema asks for a boolean."""
NAMED_TIMES = {"noon": "T12:00:00", "12noon": "T12:00:00", "midnight": "T00:00:00", "12midnight": "T00:00:00"}
MEANINGFUL_WORDS = frozenset(DECLARED_BOOLEANS | NAMED_TIMES)
"""The text keys that may stand for a boolean or a time."""


def compact(text: str) -> str:
    """A phrase as the tables spell it: without spaces or punctuation, but with _ between spaced words."""
    is_letter, joined = SPACED_WORD().match, ""
    for part in _GAP().split(text):
        joined += "_" + part if is_letter(part) and is_letter(joined[-1:]) else part
    return joined


def split_words(text: str, known: Container[str]) -> list[str] | None:
    """The text as a run of known phrases, the longest first; None if it holds anything else."""
    rest, words, is_word = compact(text), [], SPACED_WORD().fullmatch
    while rest:
        for end in range(min(len(rest), _LONGEST_PHRASE), 0, -1):
            if rest[:end] in known and (end == len(rest) or not is_word(rest[end - 1 : end + 1])):
                break
        else:
            return None
        words.append(rest[:end])
        rest = rest[end:].removeprefix("_")
    return words


def table(source: str) -> dict[str, str]:
    """One of the tables in `cldr`, whose entries are `word=meaning`."""
    parts = source.replace("=", " ").split()
    return dict(zip(parts[::2], parts[1::2], strict=True))
