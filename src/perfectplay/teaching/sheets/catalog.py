"""Finding a game's kinds of question and its words, by the name that it is registered under."""

import importlib
import inspect
import tomllib
from collections.abc import Iterable, Mapping
from importlib import resources
from importlib.util import find_spec
from typing import Any

from perfectplay import GAMES
from perfectplay.errors import InputError, quoted
from perfectplay.questions import Kind, Words

LANGUAGES = ("en", "nl", "he")


def require_one_of(choice: str, choices: Iterable[str], what: str) -> None:
    """Refuse a `choice` of `what` that is not among `choices`."""
    if choice not in choices:
        raise InputError(f"The {what} must be one of {', '.join(choices)}, not {quoted(choice)}.")


def games_with_questions() -> list[str]:
    """List the games on which exercises can be set."""
    return [name for name in GAMES if find_spec(f"perfectplay.{name}.questions")]


def kinds_of(game: str, options: Mapping[str, Any]) -> dict[str, Kind[Any]]:
    """Return by name the kinds of question on `game`, when it is played with these `options`."""
    require_one_of(game, games_with_questions(), "game")
    game_class = importlib.import_module(f"perfectplay.{game}").Game
    try:
        inspect.signature(game_class).bind(None, **options)
    except TypeError:
        given = " and ".join(map(quoted, options))
        raise InputError(f"Questions on {game} cannot be set or marked with {given}.") from None
    classes = importlib.import_module(f"perfectplay.{game}.questions").KINDS
    return {each.name: each(game_class, **options) for each in classes}


def words_of(game: str, lang: str) -> Words:
    """Return the sentences of every sheet, and those of `game`, in the language `lang`."""
    shared, own = (
        tomllib.loads(resources.files(package).joinpath("words.toml").read_text("utf-8"))
        for package in (__package__, f"perfectplay.{game}.questions")
    )
    require_one_of(lang, [each for each in LANGUAGES if each in own], "language")
    return {"lang": lang, **shared[lang], **own[lang]}
