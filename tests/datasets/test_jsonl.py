import json
import random

import pytest

from goldleaf.datasets.jsonl import scan


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_each_line_is_read_again_as_it_was_scanned(tmp_path, encoding):
    rng, path = random.Random(encoding), tmp_path / "lines.jsonl"
    for endings in (["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r", "\n\n", "\r\r\n"]):
        records = [{"id": n, "text": "é\u2028x" * rng.choice([0, 1, 3000])} for n in range(20)]
        lines = [json.dumps(each, ensure_ascii=False) for each in records]
        text = "".join(line + rng.choice(endings) for line in lines[:-1]) + lines[-1]
        path.write_bytes(text.encode(encoding))
        assert [each.line.read().decode() for each in scan(str(path))] == lines
