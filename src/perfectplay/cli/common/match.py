"""A game against the computer in the terminal, the same for every game."""

import io
import sys
from collections.abc import Collection
from functools import cache
from random import Random
from typing import Generic, Protocol, TextIO

from perfectplay.cli.common.explaining import print_blocks
from perfectplay.cli.common.output import note
from perfectplay.errors import InputError
from perfectplay.files import encoding_of
from perfectplay.game import AnyState, Game, Match, Move, player, winner
from perfectplay.prose import Block

USER_WINS, COMPUTER_WINS, TIE = "You win", "The computer wins", "It is a tie"
QUITS = ("quit", "q", "exit")


class View(Protocol[AnyState, Move]):
    """How one game looks in the terminal."""

    how_to_move: str
    """The start of a sentence, such as "Type a row and a column"."""

    def board(self, match: Match[AnyState, Move], user_seat: int) -> str:
        """Draw the present position."""

    def last_move(self, match: Match[AnyState, Move], by_user: bool) -> str:
        """Say what the last move was."""

    def hint(self, match: Match[AnyState, Move]) -> str:
        """Give the best move for the player whose turn it is."""

    def verdict(self, match: Match[AnyState, Move], user_seat: int, result: str) -> str:
        """Say how the game ended, around its `result`: USER_WINS, COMPUTER_WINS or TIE."""


class Quit(Exception):
    """The user has left, by `quit` or by the end of input."""


@cache
def _set_encoding(stream: TextIO) -> None:
    """Before piped moves are first read, decode them as a file would be, and not by the locale."""
    if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
        start = stream.buffer.peek() if isinstance(stream.buffer, io.BufferedReader) else b""
        stream.reconfigure(encoding=encoding_of(start) or "utf-8", errors="replace")


def ask(question: str, quits: Collection[str] = QUITS) -> str:
    """Prompt for one line and return it, trimmed. Raises Quit on `quits` or the end of input."""
    print(question, end="", flush=True)
    _set_encoding(sys.stdin)
    line = sys.stdin.readline() if sys.stdin else ""
    answer = line.strip().lstrip("\ufeff")
    if not line or not sys.stdin.isatty():
        # Piped input is not echoed by a terminal, and the transcript should still read well.
        print(answer if answer.isprintable() else "", flush=True)
    if not line or answer.lower() in quits:
        raise Quit
    return answer


class TerminalGame(Generic[AnyState, Move]):
    """Seats the user and the computer at one match."""

    def __init__(
        self, game: Game[AnyState, Move], view: View[AnyState, Move], computer_first: bool
    ) -> None:
        """Set up a match of `game`, shown through `view`."""
        self.match: Match[AnyState, Move] = Match(game.start)
        self.game, self.view, self.user_seat = game, view, int(computer_first)

    def play(self, level: str, rng: Random, opening_hint: bool) -> None:
        """Play the computer at `level` until the end or `quit`, printing the board at each move."""
        computer = player(self.game, level, rng)
        self._show_board()
        if not self.match.state.is_over:
            if opening_hint and self.user_seat == 0:
                self._show_hint()
            self._show_help()
        players = (computer, self._user) if self.user_seat else (self._user, computer)
        try:
            for seat, _ in self.match.run(*players):
                print(self.view.last_move(self.match, seat == self.user_seat))
                self._show_board()
        except Quit:
            print("Game left unfinished.")
        else:
            results = {None: TIE, self.user_seat: USER_WINS}
            result = results.get(winner(self.game, self.match), COMPUTER_WINS)
            print(self.view.verdict(self.match, self.user_seat, result))

    def _show_board(self) -> None:
        """Print the present position between blank lines."""
        print(f"\n{self.view.board(self.match, self.user_seat)}\n")

    def _show_hint(self) -> None:
        """Print the best move and its reason, wrapped between words on a terminal."""
        for line in self.view.hint(self.match).splitlines():
            print_blocks([Block(line, fixed=not sys.stdout.isatty())])

    def _show_help(self) -> None:
        """Print what can be typed at the prompt."""
        print(f"{self.view.how_to_move}, or hint, undo or quit.")

    def _user(self, _: AnyState) -> Move:
        """Prompt until the user types a legal move. `undo` changes the match on the way."""
        while True:
            text = ask("Your move: ", quits=())
            try:
                # A move comes before a command, since a vertex may well be called h, q or u.
                return self.game.read_move(self.match.state, text)
            except InputError as error:
                refusal = error.message
            match text.lower():
                case word if word in QUITS:
                    raise Quit
                case "hint" | "h":
                    self._show_hint()
                case "undo" | "u":
                    if self.match.undo(self.user_seat):
                        print("Your last move is taken back.")
                        self._show_board()
                    else:
                        note("There is no move of yours to undo.")
                case "" | "help" | "?":
                    self._show_help()
                case _:
                    note(refusal)
