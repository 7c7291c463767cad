"""What the commands that are written once for every game are built with."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

NameColumnOption = Annotated[
    list[str] | None,
    typer.Option("--column", help="The students' column, by name or number. Repeat to join some."),
]


def with_flags_of(command: Callable[..., None], own_options: Callable[..., Any]) -> None:
    """Change `command` to take the parameters of `own_options` in place of its `**flags`."""
    *shared, _ = inspect.signature(command).parameters.values()
    own = inspect.signature(own_options).parameters.values()
    command.__dict__["__signature__"] = inspect.Signature([*shared, *own])
    command.__annotations__ |= own_options.__annotations__
