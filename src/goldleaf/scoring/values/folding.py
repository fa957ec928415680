"""Folding, the first step under `standard`: removes case, width, invisible characters and quote styles.

Folded text has no ASCII capitals, no whitespace but single spaces, and only ASCII digits.
"""

import operator
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from goldleaf.scoring.values.cased_units import cased_units, with_units_spelt_out
from goldleaf.scoring.values.lines import lazy_pattern
from goldleaf.scoring.values.markup import may_have_markup, without_markup

_STYLES = {
    "'": "`´‘’‚‛′‵‹›ʼʻʹ׳",
    '"': "“”„‟″‶«»ʺ״〝〞〟「」『』",
    "-": "−⁃➖",
    "/": "⁄∕",
    ".": "。٫",
    ",": "、،٬",
    ";": "؛・",
    "x": "×",
    "·": "⋅",
    "<=": "≤≦⩽",
    ">=": "≥≧⩾",
    "oe": "œŒ",
    "ي": "ی",  # Persian and Arabic keyboards type these two letters differently.
    "ك": "ک",
    "": "ـ",  # It only stretches an Arabic word.
    "%": "٪",
    "°": "º˚",
    "○": "〇◯",
    "i": "ı",  # Its capital is I, so it has to fold with i for Turkish to match in capitals.
}
_PLAIN_STYLE = {styled: plain for plain, styles in _STYLES.items() for styled in styles}
# A PDF's text often has a radical for the character that looks the same. NFKC maps only the Kangxi ones.
_PLAIN_STYLE |= zip(
    "⺁⺇⺎⺒⺓⺛⺝⺞⺠⺩⻁⻄⻅⻆⻉⻊⻋⻑⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲",
    "厂几兀巳幺旡月歺民王虎西见角贝足车長长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀",
    strict=True,
)
# Invisible, although Unicode files them as marks or letters: joiners, fillers and variation selectors.
_UNSEEN = lazy_pattern("[\u034f\u115f\u1160\u180b-\u180d\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")
_RAISED_AFTER_DIGIT = lazy_pattern("(?<=[0-9])(?:([⁰¹²³⁴-⁻])|([₀-₋])|[¼-¾⅐-⅟])")
# Unicode normalisation is quadratic in a run of combining marks, so very long runs are split with a space.
_PILE_OF_MARKS = lazy_pattern(r"(?:[^\w\0-\x7f]|[\uff9e\uff9f]){32}")
# Leading list markers. A shape such as ■ is one only before a space, and a hollow shape never is: it is an
# unticked option. The private-use characters are Word's bullets, as extracted from a PDF.
_LEAD = lazy_pattern(r"\n *+(?:[•‣\uf0b7\uf0a7] *+|[*·∙▪●■▶►▸◆➢➤] ++|\[[0-9]{1,3}\] ++)(?=[^\n])")
_QUOTED = lazy_pattern(r"""\n *+(?:"([^"\n]*[0-9])"|'([^'\n]*[0-9])') *+$""")
_POWER_OF_TEN = lazy_pattern(r"(?<=[0-9]) ?[x*·] ?10\^([+-]?[0-9]{1,3})(?![0-9])")
_MYRIADS = {"兆": 12, "億": 8, "亿": 8, "万": 4, "萬": 4, "조": 12, "억": 8, "만": 4, "千": 3, "천": 3}
_MYRIAD_PART = f"([0-9],?[0-9]{{0,3}}+)([千천]?[{''.join(_MYRIADS)}])?"
_MYRIAD_SUM = lazy_pattern(
    rf"(?<![0-9.,])(?:[0-9],?[0-9]{{0,3}}+[千천]?[{''.join(_MYRIADS)}] ?){{1,4}}"
    rf"{_MYRIAD_PART}(?![0-9]|[.,][0-9])"
)
_NUMERALS = str.maketrans("○零一二三四五六七八九", "00123456789")
_DATE_IN_NUMERALS = lazy_pattern(
    "[一二][○零一二三四五六七八九]{3}年[一二三四五六七八九十]{1,2}月(?:[一二三四五六七八九十]{1,3}日)?"
)
_SIGN_AS_POINT = lazy_pattern("€(?<=[0-9]€)([0-9]{2})(?![0-9€]|[.,][0-9])")  # as in French: 12€50
_ASCII_CONTROLS = bytes(code for code in (*range(32), 127) if not chr(code).isspace())
_ASCII_FOLD = bytes.maketrans(b"\t\v\f\r\x1c\x1d\x1e\x1f`", b"        '").lower()
_ALREADY_PLAIN = set(map(chr, range(32, 127))) - _PLAIN_STYLE.keys()
# Only accents. Other combining marks, such as Thai and Indic vowel signs, are part of the spelling.
_ACCENTS = lazy_pattern("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u1ab0-\u1aff]")
_STROKES = str.maketrans("øłđħŧ", "oldht")


def fold(texts: Sequence[str]) -> list[str]:
    return fold_lines(texts).split("\n")


def fold_lines(texts: Sequence[str]) -> str:
    """The folded texts, a line each."""
    buffer = "\n".join(texts)
    if not may_have_markup(buffer):
        return _fold(buffer, texts)
    bare = without_markup(texts)
    # A value that is only markup keeps it, so that it does not become blank.
    bare = [
        new if new is old or not shows_nothing(new) else old for new, old in zip(bare, texts, strict=True)
    ]
    return _fold("\n".join(bare), bare)


def _fold(buffer: str, texts: Sequence[str]) -> str:
    if buffer.count("\n") >= len(texts):
        texts = [text.replace("\n", " ") for text in texts]
        buffer = "\n".join(texts)
    buffer = with_units_spelt_out(buffer)
    if buffer.isascii():
        buffer = buffer.encode().translate(_ASCII_FOLD, _ASCII_CONTROLS).decode()
    else:
        buffer = _fold_unicode(buffer)
    while "  " in buffer:
        buffer = buffer.replace("  ", " ")
    buffer = without_list_marker(buffer)
    if "^" in buffer:
        buffer = _POWER_OF_TEN().sub(lambda found: f"e{int(found[1]):+}", buffer)
    if '"' in buffer or "'" in buffer:
        # A closing quote after a digit would otherwise pass for feet or inches.
        buffer = _QUOTED().sub("\n\\1\\2", "\n" + buffer.replace("''", '"'))[1:]
    return buffer


def differ_by_case(first: str, second: str) -> bool:
    """A quick test of whether two texts differ only in case. It may miss some, which costs only time."""
    if first.lower() != second.lower():
        return False
    both = f"{first}\n{second}"
    return both.isascii() and not ("&" in both or cased_units(both))


def without_list_marker(buffer: str) -> str:
    """Each line less its leading bullet or [4], unless that is all there is."""
    if "[" in buffer or "*" in buffer or not buffer.isascii():
        return _LEAD().sub("\n", "\n" + buffer)[1:]
    return buffer


def shows_nothing(text: str) -> bool:
    """Whether the text is all whitespace and invisible characters."""
    return all(_plain(char) in " \n" for char in text)


def without_accents(text: str) -> str:
    bare = _ACCENTS().sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).translate(_STROKES)


def _fold_unicode(buffer: str) -> str:
    buffer = _restyle(buffer)
    if not unicodedata.is_normalized("NFKC", buffer):
        apart = _RAISED_AFTER_DIGIT().sub(lambda m: ("^" if m[1] else "_" if m[2] else " ") + m[0], buffer)
        buffer = _restyle(unicodedata.normalize("NFKC", _PILE_OF_MARKS().sub(r"\g<0> ", apart)))
    if any(word in buffer for word in _MYRIADS):
        buffer = _MYRIAD_SUM().sub(_summed, buffer)
    if "年" in buffer:
        buffer = _DATE_IN_NUMERALS().sub(_in_digits, buffer)
    if "€" in buffer:
        buffer = _SIGN_AS_POINT().sub(r",\1€", buffer)
    # İ folds to an i with a second dot, and N° is No.
    return unicodedata.normalize("NFC", buffer.casefold().replace("i\u0307", "i").replace("n°", "no"))


def _in_digits(found: re.Match[str]) -> str:
    """二〇二四年十月二十五日 as 2024年10月25日."""
    return re.sub(
        "([0-9]?)十([0-9]?)", lambda ten: f"{ten[1] or 1}{ten[2] or 0}", found[0].translate(_NUMERALS)
    )


def _summed(found: re.Match[str]) -> str:
    """1億2000万 in plain digits. Unchanged unless each part is smaller than the unit before it."""
    parts = re.findall(_MYRIAD_PART, found[0])
    units = [10 ** sum(map(_MYRIADS.__getitem__, words)) for _, words in parts]
    values = [int(digits.replace(",", "")) * unit for (digits, _), unit in zip(parts, units, strict=True)]
    return str(sum(values)) if all(map(operator.gt, units, values[1:])) else found[0]


def _restyle(buffer: str) -> str:
    for char in set(buffer) - _ALREADY_PLAIN:
        if (plain := _plain(char)) != char:
            buffer = buffer.replace(char, plain)
    return buffer


@lru_cache(maxsize=8192)
def _plain(char: str) -> str:
    if char.isspace():
        return char if char == "\n" else " "
    category = unicodedata.category(char)
    if category in ("Cc", "Cf") or (category in ("Mn", "Lo") and _UNSEEN().match(char)):
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(char))
    return "-" if category == "Pd" else _PLAIN_STYLE.get(char, char)
