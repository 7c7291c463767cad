"""What the server takes on. These are tighter than the command line's, since it is shared."""

from perfectplay.errors import TooLargeError

MAX_QUERY_BYTES = 100_000

MAX_SOLVE_SECONDS = 20  # As estimated. An estimate can be twice the truth, so ten always fits.
MAX_SQUARES = 20_000  # Each is an element of the page. It also bounds a side under a proof.
MAX_SQUARES_FOR_ALL = 500  # Answering every reply costs the square of this.
MAX_DRAWN_SQUARES = 12  # Graphviz holds up every thread, and takes seconds on a line of 20.

MAX_COINS = 10_000
MAX_QUADRATIC_COINS = 1_000  # A review and an explanation are quadratic too.
MAX_VARIANT_COINS = 100  # Every move on offer is valued, and sent with its coins.
MAX_RING_COINS = 40
MAX_TABLE_COINS = 60
MAX_COIN_DIGITS = 100


def at_most(limit: int, count: int, things: str, job: str = "The server") -> None:
    """Refuse a `count` of `things` that is past the `limit` of `job`."""
    if count > limit:
        raise TooLargeError(f"{job} takes at most {limit:,} {things}, and this has {count:,}.")
