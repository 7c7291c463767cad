"""The computer player that never errs."""

from perfectplay.chomp.plain.oracle import Oracle, search_work
from perfectplay.chomp.position import POISON, Bite, Position, corners
from perfectplay.chomp.values.costs import MAX_PLAIN_VALUES_WORK
from perfectplay.chomp.values.lookup import Values
from perfectplay.resources import kernels_fit

# Remoteness is worked out in play only up to this `search_work`, which takes in 10×10 and costs
# some hundredths of a second.
QUICK_WORK = 2 * 10**7
RESISTANCE_TRIES = 8


def warm_up(start: Position) -> None:
    """Load now any kernel that a game from `start` will need, so that no reply waits for it."""
    if search_work(start) > MAX_PLAIN_VALUES_WORK and kernels_fit():
        from perfectplay.chomp.values.every_bite_kernel import value_table

        value_table(Position([2, 1]), {})


class PerfectPlayer:
    """A player who wins every won game, as fast as it knows how, and drags out a lost one."""

    def __init__(self, oracle: Oracle) -> None:
        """Make a player for the positions that `oracle` covers."""
        self.oracle = oracle
        self._values: Values | None = None

    def values(self, position: Position) -> Values | None:
        """Return values that cover `position` if they come at once, and keep them for later."""
        known = self._values
        if known and known.covers(position):
            return known
        work = search_work(position)
        if work > QUICK_WORK or (work > MAX_PLAIN_VALUES_WORK and not kernels_fit()):
            return None
        self._values = known = Values(position)
        return known

    def __call__(self, position: Position) -> Bite:
        """Choose a bite; the poison only where nothing else is left."""
        if position.is_over:
            return POISON
        wins = self.oracle.winning_bites(position)
        if len(wins) == 1:
            return wins[0]
        values = self.values(position)
        if values is None:
            return wins[0] if wins else self._resist(position)
        if wins:
            return min(wins, key=lambda bite: values[position.after(bite)].remoteness)
        # Reversed, so that among equally long lines it eats little.
        bites = reversed(position.moves())
        return max(bites, key=lambda bite: values[position.after(bite)].remoteness)

    def _resist(self, position: Position) -> Bite:
        """Among some bites of one square, choose the one that leaves the fewest winning replies."""
        best, fewest = POISON, position.squares
        for bite in corners(position)[::-1][:RESISTANCE_TRIES]:
            replies = len(self.oracle.winning_bites(position.after(bite)))
            if replies < fewest:
                best, fewest = bite, replies
            if fewest == 1:
                break  # Every bite of a lost position leaves at least one.
        return best
