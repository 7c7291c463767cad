"""`poset play`."""

from random import Random

from perfectplay.cli.common.match import USER_WINS, TerminalGame
from perfectplay.cli.common.options import (
    ComputerFirstOption,
    NoHintOption,
    SeedOption,
    level_option,
)
from perfectplay.game import Match
from perfectplay.poset import Game, Position, displays
from perfectplay.poset.explainer import reason
from perfectplay.settings import Settings

PosetMatch = Match[Position, str]


class PosetView:
    """A poset in the terminal."""

    def __init__(self, game: Game) -> None:
        """Take hints from `game`."""
        self.game, self.how_to_move = game, game.start.poset.how_to_move

    def board(self, match: PosetMatch, user_seat: int) -> str:
        """Draw what is left, or name it where it is too large for a screen."""
        return displays.as_text(match.state) or f"Too large to draw: {match.state.title}."

    def last_move(self, match: PosetMatch, by_user: bool) -> str:
        """Say what was taken last."""
        return f"{'You take' if by_user else 'The computer takes'} {match.moves[-1]}."

    def hint(self, match: PosetMatch) -> str:
        """Give a winning move, or the best try where there is none, and the reason."""
        move = self.game.perfect(match.state)
        if not self.game.best_moves(match.state):
            return f"There is no winning move. The best try is {move}.\n{reason(match.state, None)}"
        return f"A winning move is {move}.\n{reason(match.state, move)}"

    def verdict(self, match: PosetMatch, user_seat: int, result: str) -> str:
        """Say who cannot move."""
        left = "Only the poison is left" if match.state.poset.poison else "There is no move"
        turn = "your" if match.seat == user_seat else "the computer's"
        return f"{left}, and it is {turn} turn. {result}{'!' if result == USER_WINS else '.'}"


def play(
    position: Position,
    settings: Settings,
    computer_first: ComputerFirstOption = False,
    no_hint: NoHintOption = False,
    level: level_option(Game) = "perfect",  # type: ignore[valid-type]
    seed: SeedOption = None,
) -> None:
    """Play against the computer.

    Type a move, or hint, undo or quit.
    """
    game = Game(position, **settings)
    game.oracle.prepare()
    print(f"Playing {position.title}.\n{position.poset.rule}")
    if key := displays.legend(position, False):
        print(key)
    TerminalGame(game, PosetView(game), computer_first).play(level, Random(seed), not no_hint)
