"""Our changes to typer: stricter and quicker parsing of options, and help without notation like `[x>=1]`."""

import os
from collections import Counter
from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any, get_args

from typer.core import TyperCommand, TyperGroup

from goldleaf.common.errors import GoldleafError


def usage_words(command: Any) -> list[str]:
    """The words of a command's usage line: its arguments and its required options."""
    return [
        param.metavar if param.param_type_name == "argument" else f"{param.opts[0]} {param.metavar}"
        for param in command.params
        if param.required or param.param_type_name == "argument"
    ]


def _drop_types(params: list[Any]) -> None:
    """Nothing is parsed once help is shown, so the parameters can be changed in place."""
    for param in params:
        param.display_type = lambda ctx: None
        param.min = None


def _bypass_pydantic(command: Any, ctx: Any) -> None:
    """typer converts values with pydantic, whose import would take a quarter of a short command's time."""
    for param in command.get_params(ctx):
        kind = _item_type(command.callback.__annotations__.get(param.name, bool))
        param.process_value = partial(_process_value, param, kind)


def _process_value(param: Any, kind: Any, ctx: Any, given: Any) -> Any:
    """Convert a well-formed value. Leave any other to typer, which words the error, and calls callbacks."""
    if given is None and not param.required:
        return None
    if given and not param.callback:
        with suppress(ValueError):
            if isinstance(given, list | tuple):
                return [_converted(param, kind, each) for each in given]
            return _converted(param, kind, given)
    is_default = given is param.default and type(given) is kind
    return given if is_default else type(param).process_value(param, ctx, given)


def _converted(param: Any, kind: Any, given: Any) -> Any:
    """Raises ValueError unless the value is plainly valid."""
    if given is True:
        return given
    if isinstance(given, str) and given.isprintable():
        if kind is int and given.isascii() and given.isdigit():
            is_valid = (param.min or 0) <= int(given) and param.max is None
        elif kind is Path:
            is_valid = os.access(given, os.R_OK) or not os.access(given, os.F_OK)
        else:
            is_valid = kind is str or issubclass(kind, StrEnum)
        if is_valid:
            return kind(given)
    raise ValueError(given)


def _item_type(annotation: Any) -> Any:
    """`Path`, for `Annotated[list[Path] | None, ...]`."""
    return _item_type(inner[0]) if (inner := get_args(annotation)) else annotation


class StrictCommand(TyperCommand):
    """Refuses a second value for an option that takes one, where typer would silently keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        parsed: Any = self.make_parser(ctx).parse_args(list(args))
        values, extra, given = parsed
        if extra and values.get("set"):
            # The words are not echoed, because one may be an API key.
            raise GoldleafError(
                'Some words follow no option. Put a value with spaces in quotes, as in --set command="a b".'
            )
        for option, count in Counter(given).items():
            if count > 1 and not (option.multiple or option.is_flag):
                raise GoldleafError(
                    f"{option.opts[0]} is given {count} times, but takes one value. Keep one."
                )
        _bypass_pydantic(self, ctx)
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*usage_words(self), "[OPTIONS]"]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _drop_types(self.get_params(ctx))
        super().format_help(ctx, formatter)


class Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _bypass_pydantic(self, ctx)
        return super().parse_args(ctx, args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _drop_types(self.get_params(ctx))
        super().format_help(ctx, formatter)
