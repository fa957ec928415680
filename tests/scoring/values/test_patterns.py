import ast
import re
from pathlib import Path

import goldleaf


def test_no_pattern_needs_what_early_python_3_11_gets_wrong():
    """Before 3.11.5, possessive groups and atomic groups match wrongly, without any error."""
    faulty = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[0-9,]+\}+)\+|\(\?>")
    package = Path(goldleaf.__file__).parent
    strings = [
        node.value
        for folder in ("scoring", "datasets")
        for path in (package / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert faulty.search("(?:ab)*+") and len(strings) > 500
    assert [text for text in strings if faulty.search(text)] == []
