"""The question `label`: mark each state of a small space as winning or losing."""

import re
from random import Random

from perfectplay.chomp.game import ChompGame
from perfectplay.chomp.position import Position, count_shapes
from perfectplay.chomp.questions import pools
from perfectplay.chomp.questions.board import OnABoard, shown
from perfectplay.errors import InputError, TooLargeError, quoted
from perfectplay.questions import Blank, Cards, Part, Words, bare

MAX_STATES = 500

# How large a space of at most so many states is drawn, so that it fills one page and no more.
_ZOOMS, _SMALLEST_ZOOM = ((11, 1.2), (17, 0.8), (21, 0.68), (29, 0.55)), 0.41

# N and P are the literature's letters; V and the Hebrew ones start the words on the sheets.
_LABEL = re.compile(
    r"(?P<W>winning|wins?|won|winnend|winst|ניצחון|מנצח|[wnנ])|losing|loses?|loss|lost"
    r"|verliezend|verlies|הפסד|מפסיד|[lpvה]"
)


def states(start: Position) -> list[Position]:
    """Return what play can reach, from the poison up, so that each bite leads to an earlier one."""
    if count_shapes(start) - 1 > MAX_STATES:
        raise TooLargeError(f"A space to label can have at most {MAX_STATES} states.")
    found = {start}
    while more := {each.after(bite) for each in found for bite in each.moves()} - found:
        found |= more
    return sorted(found, key=lambda each: (each.squares, each.rows))


def _listed(typed: str, count: int) -> str:
    """Return the letters for `L: 1, 4 W: 2, 3, 5`, or for one of those lists alone."""
    lists: dict[str, list[int]] = {}
    for found in re.finditer(rf"(?:{_LABEL.pattern})(?P<states>[\W\d]*)", typed):
        spans = re.findall(r"(\d{1,4})(?: ?- ?(\d{1,4}))?", found["states"])
        lists["W" if found["W"] else "L"] = [
            number for low, high in spans for number in range(int(low), int(high or low) + 1)
        ]
    every = range(1, count + 1)
    for letter, other in (("W", "L"), ("L", "W")):
        lists.setdefault(letter, [number for number in every if number not in lists.get(other, ())])
    if sorted(lists["W"] + lists["L"]) != list(every):
        raise InputError(f"The lists do not give each of the states 1 to {count} one label.")
    return "".join("W" if number in lists["W"] else "L" for number in every)


class Label(OnABoard):
    """Asks for W or L under each state. The answer is those letters, in the order of `states`."""

    name = "label"

    def candidates(self, level: str, rng: Random) -> list[Position]:
        """Return the starts of the level's spaces, shuffled."""
        pool = pools.for_labels(level)
        return rng.sample(pool, len(pool))

    def answers(self, game: ChompGame) -> list[str]:
        """Return the one right run of letters."""
        return ["".join("W" if game.best_moves(each) else "L" for each in states(game.start))]

    def read(self, game: ChompGame, text: str) -> str:
        """Read a letter or a word for each state, or a list of the states with one label."""
        typed, count = bare(text, "states?|toestand(?:en)?|and|en|are"), len(states(game.start))
        numbers = list(map(int, re.findall(r"\d{1,9}", typed)))
        if re.search(r"[^\W\d]", _LABEL.sub("", typed)) or not _LABEL.search(typed):
            raise InputError(f"{quoted(text)} is not a list of W and L.")
        letters = "".join("W" if found["W"] else "L" for found in _LABEL.finditer(typed))
        if numbers and letters in ("W", "L", "WL", "LW") and _LABEL.match(typed):
            return _listed(typed, count)
        if numbers and numbers != list(range(1, count + 1)):
            raise InputError(f"The states are not numbered from 1 to {count}, in order.")
        if len(letters) != count:
            raise InputError(f"The {count} states need a label each, and there are {len(letters)}.")
        return letters

    def mistake(self, game: ChompGame, answer: str) -> str:
        """List the states with the wrong label, and explain the first."""
        pairs = zip(answer, self.answers(game)[0], strict=True)
        first, *others = (at for at, (given, right) in enumerate(pairs, 1) if given != right)
        space = states(game.start)
        state = space[first - 1]
        why = "losing, as no bite leaves a losing state"
        if wins := game.best_moves(state):
            left = space.index(state.after(wins[0])) + 1
            why = f"winning, as {shown(game, wins[0])} leaves the losing state {left}"
        also = f"; also wrong: {', '.join(map(str, others))}" if others else ""
        return f"State {first} is {why}{also}."

    def form(self, game: ChompGame, words: Words) -> Cards:
        """Return a numbered card for each state."""
        letters = {"W": words["winning"], "L": words["losing"]}
        space = states(game.start)
        zoom = next((zoom for most, zoom in _ZOOMS if len(space) <= most), _SMALLEST_ZOOM)
        labelled = zip(space, self.answers(game)[0], strict=True)
        return Cards(
            [
                [
                    self.drawing(game, state, zoom),
                    f"`{number}`",
                    Blank((letters[label],), tuple(letters.values())),
                ]
                for number, (state, label) in enumerate(labelled, start=1)
            ]
        )

    def solution(self, game: ChompGame, words: Words) -> list[Part]:
        """Give, for each winning state, a bite and the losing state that it leaves."""
        numbers = {state: number for number, state in enumerate(states(game.start), start=1)}
        cards = [
            [f"`{number}: {shown(game, bite)} → {numbers[state.after(bite)]}`"]
            for state, number in numbers.items()
            for bite in game.best_moves(state)[:1]
        ]
        return [words["label_working"], Cards(cards)]
