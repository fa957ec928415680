"""Our changes to typer: stricter parsing of options, and help without notation such as `[x>=1]`."""

from collections import Counter
from typing import Any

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
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*usage_words(self), "[OPTIONS]"]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _drop_types(self.get_params(ctx))
        super().format_help(ctx, formatter)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _drop_types(self.get_params(ctx))
        super().format_help(ctx, formatter)
