"""Markdown code fences, in which language models put their answers."""

import re
from collections.abc import Iterator

_FENCE = re.compile(r"```+[ \t]*([A-Za-z][\w+-]*)?")
# A stretch of a fence's body. It is bounded, because `re` keeps some memory for each repeat of a group.
_STRETCH = re.compile(r"""(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[^"`]+|`(?!``)){1,1000}""")


def fenced_answers(text: str) -> set[str]:
    """The bodies of the fences that are marked as JSON, or else of all of them."""
    # Backticks inside a cut-off value's strings are no fence.
    fences = [] if text.lstrip().startswith("{") else list(_fences(text))
    marked = {body.strip() for language, body in fences if language.lower().startswith("json")}
    return marked or {body.strip() for _, body in fences}


def _fences(text: str) -> Iterator[tuple[str, str]]:
    """Each code fence's language and body. It ends at backticks outside a JSON string, or with the text."""
    opening = _FENCE.search(text)
    while opening:
        end = opening.end()
        while stretch := _STRETCH.match(text, end):
            end = stretch.end()
        yield opening[1] or "", text[opening.end() : end]
        while text.startswith("`", end):
            end += 1
        opening = _FENCE.search(text, end)
