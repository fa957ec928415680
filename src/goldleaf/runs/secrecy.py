"""Keeping keys out of whatever a run stores or prints."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, unquote

from goldleaf.errors import GoldleafError
from goldleaf.runs.adapter import Adapter
from goldleaf.runs.options import option_values

_SECRET_WORD = (
    r"(?:(?:api|access|subscription)[-_]?key|token|secret|password|passwd|credentials?|authorization)"
)
# api_key, HF_TOKEN, PGPASSWORD and ACME_API_KEY_EU, but not max_tokens or api_key_file.
_SECRET_NAME = re.compile(
    rf"(?:^|[-_])(?:key|{_SECRET_WORD})(?:_?\d+)?$"
    r"|(?:api[-_]?key|secret|password)(?!.*(?:env|variable|file|path|name)$)",
    re.IGNORECASE,
)
_PASSWORD_IN_URL = re.compile(r"://[^/\s:@]*:([^/\s]+)@")
_SECRETS_IN_TEXT = [
    _PASSWORD_IN_URL,
    *(
        re.compile(pattern, re.IGNORECASE)
        for pattern in (
            r"://([^/\s:@]+):?@",  # https://TOKEN@host
            r"[?&](?:sig|signature|code)=([^&\s'\"]+)",  # a signed URL
            r"(?:\bbearer|authorization\W+basic) +([\w.~+/=-]{8,})",
            rf"(?<![a-z])(?:key=|{_SECRET_WORD}[\"']?(?:=|: *))[\"']?(?!bearer |basic )([^&\s'\"]+)",
            rf"(?<!\S)--(?:key|(?:\w+-)*{_SECRET_WORD}) +[\"']?([^\s'\"{{-][^\s'\"]*)",
        )
    ),
]
# Stand-in keys such as "x", "placeholder" or "12345678" may well be printed in a document.
_COULD_BE_DATA = re.compile(r".{0,7}|[A-Za-z]{0,12}|[\d .,:/-]{0,12}", re.DOTALL)
# So may the value of SORT_KEY or PRIMARY_KEY.
_NO_SECRET = re.compile(r"(?:\w+_)?(?:SORT|PRIMARY|FOREIGN|PARTITION|CACHE|ROW|ID|GROUP|JOIN|ROOT)_KEY")
_SHORTEST_SECRET = 4
_LONGEST_MESSAGE = 2000


class Secrets:
    """Values to hide, each under a label that takes its place: `[hidden OPENAI_API_KEY]`."""

    def __init__(self, named: Mapping[str, str]) -> None:
        self._values = {f"[hidden {name}]": value.strip() for name, value in named.items()}
        spellings = {
            spelling: label
            for label, value in self._values.items()
            # Options that are read back from a run folder have labels where their secrets were.
            if len(value) >= _SHORTEST_SECRET and not value.startswith("[hidden")
            for spelling in _spellings(value)
        }
        # Longest first, in case one secret holds another.
        self._spellings = sorted(spellings.items(), key=lambda pair: -len(pair[0]))

    @classmethod
    def in_environment(cls) -> "Secrets":
        return cls(_in_environment())

    @classmethod
    def of(cls, adapter: Adapter) -> "Secrets":
        """The adapter's keys, secrets in its options, and variables whose names say that they are secret."""
        named = _in_environment()
        for name, value in option_values(adapter).items():
            for number, secret in enumerate(_in_option(name, value), 1):
                named[f"{name} {number}"] = secret
        return cls(named | {name: os.environ[name] for name in adapter.keys if name in os.environ})

    def hide_in_json(self, text: str) -> str:
        """JSON text less the secrets. One that could be ordinary data is left, so as to spoil no answer."""
        for spelling, label in self._spellings:
            if not _COULD_BE_DATA.fullmatch(self._values[label]):
                text = text.replace(_escaped(spelling), _escaped(label))
        return text

    def restore_in_json(self, text: str) -> str:
        """Undo `hide_in_json`, with the values that the secrets have now."""
        for label, value in self._values.items():
            text = text.replace(_escaped(label), _escaped(value))
        return text

    def hide_in_text(self, text: str) -> str:
        """Text less the secrets. One that could be ordinary data is hidden where it stands as a word."""
        for spelling, label in self._spellings:
            if _COULD_BE_DATA.fullmatch(self._values[label]):
                text = re.sub(rf"(?<![\w/-]){re.escape(spelling)}(?![\w/-])", label.replace("\\", ""), text)
            else:
                text = text.replace(spelling, label)
        return text

    def hide_in_message(self, text: str) -> str:
        """`hide_in_text`, then cut to a readable length. Cutting first could leave half a key."""
        text, half = self.hide_in_text(text), _LONGEST_MESSAGE // 2
        return text if len(text) <= _LONGEST_MESSAGE else f"{text[:half]} ... {text[-half:]}"

    @contextmanager
    def kept_from_errors(self) -> Iterator[None]:
        """Hide them in the message of any GoldleafError that passes."""
        try:
            yield
        except GoldleafError as error:
            if (hidden := self.hide_in_text(str(error))) == str(error):
                raise
            raise type(error)(hidden) from None

    def hide_in_option(self, name: str, value: Any) -> Any:
        """An option's value as it may be stored: the same whichever key it holds, however short."""
        if isinstance(value, dict):
            return {key: self.hide_in_option(key, member) for key, member in value.items()}
        if isinstance(value, list):
            # In a list of arguments, the one before says what each is: ["--token", "..."].
            flags = [item if str(item).startswith("--") else name for item in [name, *value]]
            return [self.hide_in_option(flag, item) for flag, item in zip(flags, value, strict=False)]
        if not isinstance(value, str) or not value:
            return value
        if _SECRET_NAME.search(name):
            return "[hidden]"
        for pattern in _SECRETS_IN_TEXT:
            value = pattern.sub(_without_group, value)
        return json.loads(self.hide_in_json(json.dumps(value)))


def _in_environment() -> dict[str, str]:
    named = {}
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and not _NO_SECRET.fullmatch(name):
            named[name] = value
        elif match := _PASSWORD_IN_URL.search(value):
            named[name] = match[1]
    return named


def _in_option(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _in_option(key, member)
    elif isinstance(value, list):
        yield from _in_option(name, " ".join(map(str, value)))
    elif isinstance(value, str):
        if _SECRET_NAME.search(name):
            yield value
        for pattern in _SECRETS_IN_TEXT:
            yield from pattern.findall(value)


def _spellings(value: str) -> set[str]:
    """As it is, as a URL holds it, and as JSON inside a string holds it."""
    in_url = quote(value, safe="", errors="replace")
    return {value, in_url, unquote(value), _escaped(value), value.replace("/", "\\/")}


def _escaped(text: str) -> str:
    return json.dumps(text)[1:-1]


def _without_group(match: re.Match[str]) -> str:
    return f"{match.string[match.start() : match.start(1)]}[hidden]{match.string[match.end(1) : match.end()]}"
