"""The part of a `/game` answer that every game shares."""

from perfectplay.game import AnyState, Game, Match, Move, player, review, winner


def match_answer(
    game: Game[AnyState, Move], match: Match[AnyState, Move], level: str | None
) -> dict[str, object]:
    """Say how `match` stands, with the computer's reply at `level`, or at the end a review."""
    over = match.state.is_over
    return {
        "played": match.moves,
        "seat": match.seat,
        "over": over,
        "winner": winner(game, match),
        "reply": player(game, level)(match.state) if level and not over else None,
        "review": [each._asdict() for each in review(game, match.moves)] if over else None,
    }
