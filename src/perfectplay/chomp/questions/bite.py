"""The question `bite`: give a winning bite, or say that there is none."""

import re
from random import Random

from perfectplay.chomp.game import ChompGame
from perfectplay.chomp.position import Position
from perfectplay.chomp.questions import pools
from perfectplay.chomp.questions.board import OnABoard, shown
from perfectplay.chomp.questions.habits import habits_beside
from perfectplay.questions import NONE, BestMove, Blank, Cards, Habits, Part, Words, bare

LOST_SHARE = 0.2

_WORDS = r"yes|winning|wins?|both|bites?|eat|square|ja|winnende|wint|hap|blokje|ה?נגיסה|ה?מנצחת"
_LEGEND = re.compile(r"^\((?:i, ?j|r, ?c|row, ?col(?:umn)?|rij, ?kolom)\) ?[=:]")
_AROUND = " ()[]{}<>$"  # Text from right to left can turn brackets round.
_ROW = r"(?:row|rij|r|i|שורה)[ =:]*(?P<row>\d+)"
_COL = r"(?:column|col|kolom|c|k|j|עמודה|טור)[ =:]*(?P<col>\d+)"
_SPELLINGS = (
    rf"{_ROW}[ ,;]*(?:and |en )?{_COL}",
    rf"{_COL}[ ,;]*(?:and |en )?{_ROW}",
    # Where the comma is the decimal mark, a spreadsheet takes 2,3 for a number, and stores 2.3.
    r"(?P<row>\d+)(?: ?[-,.;/:x] ?| )(?P<col>\d+)",
)


class WinningBite(OnABoard, BestMove[ChompGame]):
    """Asks for a winning bite. About one position in five is lost."""

    name = "bite"
    per_sheet = 3

    def candidates(self, level: str, rng: Random) -> list[Position]:
        """Return all the lost positions of the level, or all the won ones, shuffled."""
        pool = pools.for_bites(level, rng.random() < LOST_SHARE)
        return rng.sample(pool, len(pool))

    def respelled(self, game: ChompGame, text: str) -> str:
        """Turn `row 2, column 3`, `bite at (2,3)` or `2.3` into `2,3`."""
        rest = _LEGEND.sub("", bare(text, _WORDS)).strip(_AROUND)
        found = next(filter(None, (re.fullmatch(each, rest) for each in _SPELLINGS)), None)
        return f"{found['row']},{found['col']}" if found else text

    def mistake(self, game: ChompGame, answer: str) -> str:
        """Refute a bite by the reply that beats it, and give the right answer."""
        wins = " or ".join(shown(game, bite) for bite in game.best_moves(game.start))
        if answer == NONE:
            return f"The position is not lost: {wins} wins."
        bite = game.read_move(game.start, answer)
        replies = game.best_moves(game.start.after(bite))
        harm = f"loses to the reply {shown(game, replies[0])}" if replies else "eats the poison"
        return f"{shown(game, bite)} {harm}; {wins or 'no bite'} wins."

    def remedies(self) -> Habits:
        """Return the other ways to name squares."""
        return {habit.words: habit.remedies for habit in habits_beside(self.convention)}

    def habits(self, game: ChompGame, text: str) -> list[str]:
        """List those of them under which `text` is a winning bite."""
        found = re.fullmatch(r"(\d{1,9}),(\d{1,9})", self.respelled(game, text))
        if found is None:
            return []
        bite, wins = self.convention.bite(*map(int, found.groups())), game.best_moves(game.start)
        habits = habits_beside(self.convention)
        return [each.words for each in habits if each.meant(bite, game.start.height) in wins]

    def form(self, game: ChompGame, words: Words) -> Blank:
        """Return one blank, which takes each winning bite with or without brackets and spaces."""
        typed = [
            pattern.format(answer.replace(",", comma))
            for answer in self.answers(game)
            for comma in (",", ", ", " ", " , ", ";", "; ")
            for pattern in ("({})", "{}", "[{}]", "( {} )")
        ]
        none = dict.fromkeys([words["none"], NONE])
        return Blank(tuple(typed if game.best_moves(game.start) else none))

    def solution(self, game: ChompGame, words: Words) -> list[Part]:
        """Show what a winning bite leaves, and an answer to every bite of the loser."""
        wins, lost = game.best_moves(game.start), game.start
        parts: list[Part] = [words["bite_lost"]]
        if wins:
            lost, (first, *others) = lost.after(wins[0]), (shown(game, bite) for bite in wins)
            also = " " + words["bite_also"].format(bites=", ".join(others)) if others else ""
            parts = [words["bite_won"].format(bite=first) + also, self.drawing(game, lost, 0.6)]
        pairs = [(bite, game.best_moves(lost.after(bite))[0]) for bite in lost.moves()]
        cards = [[f"`{shown(game, bite)} → {shown(game, reply)}`"] for bite, reply in pairs]
        return [*parts, words["bite_replies"], Cards(cards)] if cards else parts
