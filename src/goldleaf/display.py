"""How results show themselves in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape

from goldleaf.wording import storable


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table for `_repr_html_`. A float is a ratio, shown in percent; a pair of them is an interval."""
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "".join(f"<tr>{''.join(f'<td>{escape(_shown(cell))}</td>' for cell in row)}</tr>" for row in rows)
    # The classes keep Jupyter from reading users' dollar signs as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def _shown(cell: object) -> str:
    if isinstance(cell, tuple):
        return " – ".join(map(_shown, cell))
    if isinstance(cell, float):
        return f"{cell:.1%}"
    return "–" if cell is None else storable(str(cell))
