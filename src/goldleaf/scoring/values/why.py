"""A few words on why two values matched, or did not."""

from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.values.folding import fold, without_accents
from goldleaf.scoring.values.interning import Key, Scalar
from goldleaf.scoring.values.near import as_number, is_moment, within_tolerance
from goldleaf.scoring.values.numbers import plain
from goldleaf.scoring.values.text import readable

_LONGEST_SHOWN = 40


def why(gold: Scalar, pred: Scalar, gold_key: Key, pred_key: Key, rule: FieldRule, matched: bool) -> str:
    if gold_key != pred_key:
        if not matched:
            return f"read as {_describe(gold_key, rule)} and {_describe(pred_key, rule)}"
        return _leeway(gold_key, pred_key, rule)
    if type(gold) is type(pred) and gold == pred:
        return "identical"
    if isinstance(gold, str) and isinstance(pred, str) and gold.lower() == pred.lower():
        return "case"
    kind = _kind(gold_key, rule)
    if kind == "text" and isinstance(gold, str) and isinstance(pred, str):
        return _text_rules(gold, pred, rule)
    return f"{'number' if kind == 'text' else kind} format"


def _leeway(gold: Key, pred: Key, rule: FieldRule) -> str:
    if not within_tolerance(gold, pred, rule):
        return f"similarity at least {rule.similarity}"
    if rule.tolerance is not None and within_tolerance(gold, pred, FieldRule(tolerance=rule.tolerance)):
        return f"within tolerance {rule.tolerance}"
    return f"within relative tolerance {rule.relative_tolerance}"


def _kind(key: Key, rule: FieldRule) -> str:
    if rule.read_as in ("exact", "text"):
        return "text"
    if not isinstance(key, str):
        return "number"
    if key in ("true", "false"):
        return "boolean"
    if is_moment(key):
        return "time" if key[0] == "T" else "date"
    return "number" if as_number(key) else "text"


def _describe(key: Key, rule: FieldRule) -> str:
    kind = _kind(key, rule)
    if kind == "number" and (number := as_number(key)):
        value, mark = number
        digits = value if isinstance(value, str) else plain(value + 0.0).removesuffix(".0")
        return f"number {_cut(digits)} {mark.upper()}".rstrip()
    text = str(key)
    if kind == "text":
        return f'text "{_cut(text if rule.read_as == "exact" else readable(text))}"'
    return f"{kind} {text.replace('T', ' ').replace('/ ', '/').strip()}"


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 1] + "…"


def _text_rules(gold: str, pred: str, rule: FieldRule) -> str:
    """Name each kind of difference between two strings that have one text key."""
    rules = []
    letters = ["".join(filter(str.isalpha, text)) for text in (gold, pred)]
    if letters[0] != letters[1] and letters[0].casefold() == letters[1].casefold():
        rules.append("case")
    first, second = ("".join(text.casefold().split()) for text in (gold, pred))
    if first == second:
        return ", ".join([*rules, "spacing"] if gold.casefold() != pred.casefold() else ["case"])
    if not (first.isascii() and second.isascii()):
        before = first, second
        first, second = fold(before)
        if first == second or letters[0].casefold() != letters[1].casefold():
            accents = first != second and without_accents(first) == without_accents(second)
            rules.append("accents" if accents else "character forms")
            first, second = without_accents(first), without_accents(second)
    if first != second:
        same_digits = list(filter(str.isdigit, first)) == list(filter(str.isdigit, second))
        rules.append("punctuation" if same_digits else "number format")
    return ", ".join(rules)
