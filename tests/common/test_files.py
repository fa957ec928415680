import json
import math
import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldleaf.common import files, json_io
from goldleaf.common.errors import GoldleafError, PredictionError
from goldleaf.datasets import inputs

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**30), 10**30) | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
    max_leaves=10,
)


def saved(tmp_path, data):
    path = tmp_path / "file"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


@given(VALUES, st.sampled_from(ENCODINGS))
def test_parsing_equals_the_standard_library(value, encoding):
    data = json.dumps([value]).encode(encoding)
    assert repr(json_io.parse_json(data, "x")) == repr(json.loads(data))


@given(st.from_regex(r"-?(0|[1-9][0-9]{0,22})(\.[0-9]{1,18})?([eE][+-]?[0-9]{1,3})?", fullmatch=True))
def test_every_spelling_of_a_number_is_read_exactly(number):
    assert repr(json_io.parse_json(number.encode(), "x")) == repr(json.loads(number))


@pytest.mark.parametrize("number", [2**63, -(2**63) - 1, 2**64, 10**29 + 1])
def test_integers_past_64_bits_stay_exact(number):
    assert repr(json_io.parse_json(b"[%d]" % number, "x")) == f"[{number}]"


def test_json_stopped_at_any_byte_is_called_cut_off():
    data = b'{"a": [true, false, null, -1.5e+3, "\\u00e9\\n\xc3\xa9"], "b": {"c": 1}}'
    for end in range(1, len(data)):
        with pytest.raises(GoldleafError, match="x is cut off"):
            json_io.parse_json(data[:end], "x")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        ("I cannot read this.", "is not JSON: Expecting value at line 1, column 1"),
        ('{"a": 1,\n "b" 2}', "is not JSON: .* at line 2"),
        ("{'a': 1}", "is not JSON: it is a Python literal"),
        ('{"a": [1, 2,\n]}', "trailing comma"),
        ('{// exported\n"a": 1}', "it has a comment at line 1"),
        ('{"a": 1}\n{"a": 2}', "more follows the first value"),
        ('{"a": "Zürich"}'.encode("cp1252"), "Save it as UTF-8"),
        ("[" * 100_000 + "]" * 100_000, "more than 200 levels"),
        ("9" * 10**7, "past the limit of 4,300 digits"),
        ('```json\n{"a": [1, 2', "code fence in .* is cut off"),
        ('```json\n{"a": 1}\n```\nor\n```json\n{"a": 2}\n```', "holds 2 code fences"),
        ('{"code": "```json 1 ```", "b": "', "file is cut off"),
    ],
    ids=range(14),
)
def test_a_bad_prediction_names_its_cause(tmp_path, data, cause):
    with pytest.raises(PredictionError, match=cause):
        inputs.read_prediction(saved(tmp_path, data))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "```json\n%s\n```",
        "```\n%s\n```\n",
        "```JSON\r\n%s\r\n```\r\n",
        "```json %s ```",
        "```json\n%s",
        "Here it is:\n\n```json\n%s\n```\n\nAnything else?",
        "Here it is: ```json\n%s``` Anything else?",
        'Here: ```json\n%s\n``` I left "b" out.',
        "I ran\n```python\nprint(1)\n```\nand got\n```json\n%s\n```",
    ],
)
def test_a_code_fence_is_read(tmp_path, text, encoding):
    data = (text % '{"a": "é ``` z"}').encode(encoding)
    assert inputs.read_prediction(saved(tmp_path, data)) == {"a": "é ``` z"}


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.json").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(GoldleafError, match="limit is 1 GB"):
        json_io.read_json(path)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(GoldleafError, match="does not exist"):
        json_io.read_json(tmp_path / "absent.json")
    with pytest.raises(GoldleafError, match="is a folder"):
        json_io.read_json(tmp_path)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_toml_is_read_as_windows_saves_it(tmp_path, encoding):
    data = '# Größe\r\n[a]\r\nb = "é"\r\n'.encode(encoding)
    assert files.read_toml(saved(tmp_path, data)) == {"a": {"b": "é"}}


@pytest.mark.parametrize(
    ("data", "cause"),
    [("a = \nb", "not valid TOML.*line 1"), (b'a = "\xe9"', "UTF-8"), ("a = " + "[" * 10**5, "nested")],
    ids=range(3),
)
def test_bad_toml_names_its_cause(tmp_path, data, cause):
    with pytest.raises(GoldleafError, match=cause):
        files.read_toml(saved(tmp_path, data))


def test_rules_come_by_name_or_from_a_file(tmp_path):
    omni = inputs.load_rules("omni")
    assert inputs.load_rules(omni) is omni
    assert inputs.load_rules(saved(tmp_path, 'base = "omni"')).base == "omni"
    with pytest.raises(GoldleafError, match="standard, omni or a TOML"):
        inputs.load_rules("standrad")


def test_a_schema_is_unwrapped_and_a_remote_ref_refused(tmp_path):
    assert inputs.read_schema(saved(tmp_path, '{"schema": {"type": "object"}}')) == {"type": "object"}
    with pytest.raises(GoldleafError, match=r"file: .*remote"):
        inputs.read_schema(saved(tmp_path, '{"$ref": "http://127.0.0.1:9/schema.json"}'))


def test_dumped_json_is_always_valid():
    text = json_io.dump_json({"a": [math.nan, -math.inf, 10**30, "\ud800é"]})
    assert json.loads(text.encode(), parse_constant=pytest.fail) == {
        "a": [None, "-Infinity", 10**30, "\ud800é"]
    }


def test_an_atomic_write_replaces_and_leaves_no_draft(tmp_path):
    for data in (b"old", b"new"):
        files.write_atomic(tmp_path / "made" / "a", data)
    assert [(path.name, path.read_bytes()) for path in (tmp_path / "made").iterdir()] == [("a", b"new")]


@pytest.mark.posix
def test_a_pipe_is_read_to_its_end(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    data = bytes(range(256)) * 1000
    threading.Thread(target=pipe.write_bytes, args=[data], daemon=True).start()
    assert files.read_bytes(pipe) == data
