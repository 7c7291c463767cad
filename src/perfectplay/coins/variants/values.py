"""What each arc is worth to the player to move, and the plain table that works it out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from perfectplay.coins.variants.layout import Arc, Layout
from perfectplay.coins.variants.moves import Take


class Values(ABC):
    """A solved game. Each method gives `worth`, and may find the best moves in a quicker way."""

    def __init__(self, layout: Layout) -> None:
        """Keep the `layout` that is solved."""
        self.layout = layout

    @abstractmethod
    def worth(self, arc: Arc) -> int:
        """Return what the player to move gets from `arc`, which is a row and may be empty."""

    def gets(self, arc: Arc, take: Take) -> int:
        """Return what the mover gets from `arc` by starting with `take`: all the other does not."""
        return self.layout.total(arc) - self.worth(self.layout.rest(arc, take))

    def best(self, arc: Arc) -> Iterator[Take]:
        """Yield the legal moves that get the most, in the order of `Layout.takes`."""
        takes = self.layout.takes(arc)
        if len(takes) < 2:
            return iter(takes)
        totals = [self.gets(arc, take) for take in takes]
        most = max(totals)
        return (take for take, total in zip(takes, totals, strict=True) if total == most)

    def choice(self, arc: Arc) -> Take:
        """Return the first of the best moves."""
        return next(self.best(arc))

    def game(self, arc: Arc) -> Iterator[tuple[Arc, Take]]:
        """Yield each arc of a whole game from `arc`, with the move that is made there."""
        while arc.length:
            take = self.choice(arc)
            yield arc, take
            arc = self.layout.rest(arc, take)


class PlainTable(Values):
    """Tries every move from every arc, shortest first, in O(n²K). The twin of each tuned method."""

    def __init__(self, layout: Layout) -> None:
        """Fill the table."""
        super().__init__(layout)
        self._known: dict[Arc, int] = {}
        count, circle = layout.count, layout.rules.circle
        for length in range(1, count + 1 - circle):
            for start in range(count if circle else count - length + 1):
                for seat in (0, 1):
                    arc = Arc(start, length, seat)
                    self._known[arc] = max(self.gets(arc, take) for take in layout.takes(arc))

    def worth(self, arc: Arc) -> int:
        """Return what the player to move gets from `arc`."""
        return self._known[arc] if arc.length else 0
