"""Typer's help, less its notation for Python's types, such as `<bool>` and `[x>=1]`."""

from typing import Any

from typer.core import TyperCommand, TyperGroup


def usage_words(command: Any) -> list[str]:
    """What follows a command's name at the least: its arguments, and the options that it requires."""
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


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*usage_words(self), "[OPTIONS]"]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _drop_types(self.get_params(ctx))
        super().format_help(ctx, formatter)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _drop_types(self.get_params(ctx))
        super().format_help(ctx, formatter)
