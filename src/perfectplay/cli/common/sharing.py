"""Sharing options between commands, which Typer has no way to do."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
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


def with_groups(work: Callable[..., None], **groups: Callable[..., Any]) -> Callable[..., None]:
    """Return `work` as a command, in which each parameter named in `groups` is several options.

    They are the parameters of that group's function, and `work` is given what that returns.
    A context manager is entered for as long as the work lasts.
    """
    members = {name: inspect.signature(make).parameters for name, make in groups.items()}

    def command(**flags: Any) -> None:
        """Make each group from its options, and do the work."""
        with ExitStack() as stack:
            for name, make in groups.items():
                made = make(**{option: flags.pop(option) for option in members[name]})
                is_context = isinstance(made, AbstractContextManager)
                flags[name] = stack.enter_context(made) if is_context else made
            work(**flags)

    options = [
        each.replace(kind=each.KEYWORD_ONLY)
        for name, own in inspect.signature(work).parameters.items()
        for each in (members[name].values() if name in groups else [own])
    ]
    command.__name__, command.__doc__ = work.__name__, work.__doc__
    command.__dict__["__signature__"] = inspect.Signature(options)
    command.__annotations__ = {each.name: each.annotation for each in options}
    return command
