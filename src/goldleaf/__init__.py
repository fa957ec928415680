"""A benchmark harness for structured extraction.

`score` judges one prediction and `grade` a data set. The public names are the imports of `__init__.pyi`,
which type checkers read too. Each loads on first use, so that importing goldleaf costs next to nothing.
"""

import functools
import importlib

__version__ = "0.1.0"


@functools.cache
def _homes() -> dict[str, str]:
    """The module of each public name."""
    import ast
    from pathlib import Path

    stub = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
    imports = (node for node in stub.body if isinstance(node, ast.ImportFrom))
    return {alias.name: str(node.module) for node in imports for alias in node.names}


def __getattr__(name: str) -> object:
    if name == "__all__":
        return sorted(_homes())
    if name not in _homes():
        raise AttributeError(f"module 'goldleaf' has no attribute {name!r}")
    globals()[name] = value = getattr(importlib.import_module(_homes()[name]), name)
    return value


def __dir__() -> list[str]:
    return ["__version__", *_homes()]
