"""The part of a `/game` answer that every game shares."""

from collections.abc import Callable

from perfectplay.game import AnyState, Game, Match, Move, player, review, winner


def match_answer(
    game: Game[AnyState, Move],
    match: Match[AnyState, Move],
    level: str | None,
    written: Callable[[Move], object] = lambda move: move,
) -> dict[str, object]:
    """Say how `match` stands, with the computer's reply at `level`, or at the end a review.

    `written` turns a move into what the answer has for it.
    """
    over = match.state.is_over
    mistakes = [
        each._asdict() | {"played": written(each.played), "better": written(each.better)}
        for each in review(game, match.moves if over else [])
    ]
    return {
        "played": list(map(written, match.moves)),
        "seat": match.seat,
        "over": over,
        "winner": winner(game, match),
        "reply": written(player(game, level)(match.state)) if level and not over else None,
        "review": mistakes if over else None,
    }
