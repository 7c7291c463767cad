"""Who wins a position, how, and why, in plain sentences."""

from dataclasses import dataclass
from typing import Any, Unpack

from perfectplay.advice import spelled
from perfectplay.chomp import settings as configuration
from perfectplay.chomp.explainer.arguments import (
    L_ARGUMENT,
    STEALING_ARGUMENT,
    argument_for,
    lines_of,
)
from perfectplay.chomp.explainer.displays import (
    SHOWN_ANSWERS,
    answer_table,
    answer_to,
    answers_to,
    boards,
)
from perfectplay.chomp.notation import describe, format_bite, format_bites, playable
from perfectplay.chomp.plain.oracle import PROOFS_ONLY, Oracle
from perfectplay.chomp.plain.proofs import L_SHAPE, SINGLE_LINE, SQUARE, TWO_ROWS, Proof, proof_for
from perfectplay.chomp.position import Bite, Position, PositionLike
from perfectplay.chomp.settings import Settings
from perfectplay.chomp.solver.choose import job_for, oracle_for
from perfectplay.chomp.solver.positions import shipped_solution
from perfectplay.chomp.solver.solution import Solution
from perfectplay.chomp.strategies import Strategy
from perfectplay.errors import TooLargeError
from perfectplay.prose import Block, as_html, as_text, capital, counted

SEARCH = "search"
MAX_SQUARES_FOR_ALL = 3_000  # Answering every reply costs the square of this.


@dataclass(frozen=True)
class Explanation:
    """The reason why the player to move wins or loses `position`."""

    position: Position
    strategy: str
    """One of "single-line", "two-rows", "l-shape", "square" and "search"."""
    mover_wins: bool
    bite: Bite | None
    """A winning bite; None where the position is lost or the bite is not known."""
    blocks: tuple[Block, ...]
    abridged: bool = False
    """Whether `all_replies` would list more answers than this does."""
    notes: tuple[str, ...] = ()
    """Sentences on where the answer is from."""

    @property
    def text(self) -> str:
        """The whole explanation, with each paragraph on one line."""
        return as_text(self.blocks)

    def _repr_html_(self) -> str:
        """Show the explanation in a notebook."""
        return as_html(self.blocks)

    def to_json(self) -> dict[str, Any]:
        """Return what `to_dict` does."""
        return self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `chomp explain --json` prints."""
        return {
            "rows": list(self.position.rows),
            "strategy": self.strategy,
            "mover_wins": self.mover_wins,
            "bite": list(self.bite) if self.bite else None,
            "text": self.text,
        } | ({"notes": list(self.notes)} if self.notes else {})


def explain(
    position: PositionLike,
    *,
    all_replies: bool = False,
    oracle: Oracle | None = None,
    **settings: Unpack[Settings],
) -> Explanation:
    """Say who wins a position, which may be text such as "4x7", and how, and why.

    `all_replies` lists the answer to every bite of the loser. With an `oracle` that covers the
    position, nothing is solved again.
    """
    configuration.check(settings)
    position = playable(position)
    if all_replies and position.squares > MAX_SQUARES_FOR_ALL:
        raise TooLargeError(
            f"Every reply can be listed only up to {MAX_SQUARES_FOR_ALL:,} squares, "
            f"and this position has {position.squares:,}."
        )
    if proof := proof_for(position):
        return _by_proof(position, proof, all_replies, settings)
    if not oracle and (shipped := shipped_solution(job_for(position, settings))):
        return _from_results(shipped)
    try:
        oracle = oracle or oracle_for(position, **settings)
    except TooLargeError as refusal:
        if position.is_bar or position.height == position.width:
            return _unsolved(position, refusal)
        raise
    return _by_search(position, oracle, all_replies, settings)


def reason(position: Position, bite: Bite | None) -> str:
    """Say in a sentence why `bite` wins `position`, or where it is None, why no bite does."""
    if bite is None:
        shape, plan = _lost_shape(position, proof_for(position), position)
        return f"You face {shape}" + (f", and your opponent can {plan}." if plan else ".")
    left = position.after(bite)
    # Rows 2,1 are two rows, two columns and an L at once, and keep the name they had before.
    if proof_for(position) is TWO_ROWS:
        shape, plan = _lost_shape(left, TWO_ROWS, position)
    else:
        shape, plan = _lost_shape(left, L_SHAPE if L_SHAPE.fits(left) else proof_for(left), left)
    return f"It leaves {shape}" + (f"; from there, {plan}." if plan else ".")


def _lost_shape(lost: Position, proof: Proof | None, lie: Position) -> tuple[str, str]:
    """Say what makes a position lost under `proof`, and how the winner goes on, if a rule says.

    The words speak of rows or of columns by the way that the position `lie` lies.
    """
    if lost.is_over:
        return "only the poison", ""
    if proof is TWO_ROWS:
        _, first, second = lines_of(lie)
        shape = f"a {first} that is one square longer than the {second}"
        return shape, "restore that shape after every bite"
    if proof is L_SHAPE:
        return "an L with equal legs", "copy each bite on the other leg"
    return f"{describe(lost)}, where the search finds a winning answer to every bite", ""


def _verdict(position: Position, wins: bool) -> str:
    """Name the position, and say who wins it."""
    return f"{capital(describe(position))}: the player to move {'wins' if wins else 'loses'}."


def _measure(position: Position, proof: Proof) -> str:
    """Say what puts `position` in the family of `proof`."""
    if position.is_over:
        return "Only the poison is left, and that player has to eat it."
    if proof is SINGLE_LINE:
        return f"It is a single line of {counted(position.squares, 'square')}."
    if proof is SQUARE:
        return "It is a square."
    if proof is L_SHAPE:
        across, down = counted(position.width - 1, "square"), position.height - 1
        return f"It is an L, with legs of {across} to the right of the poison and {down:,} below."
    both, first, second = lines_of(position)
    long = position.width if position.height == 2 else position.height
    return (
        f"It has two {both}, with {counted(long, 'square')} in the {first} "
        f"and {position.squares - long:,} in the {second}."
    )


def _by_proof(position: Position, proof: Proof, every: bool, settings: Settings) -> Explanation:
    """Explain a position that `proof` settles. `every` adds the answer to every reply."""
    wins = proof.winning_bites(position)
    bite = wins[0] if wins else None
    lost = position.after(bite) if bite else position
    opening = f"{_verdict(position, bool(bite))} {_measure(position, proof)}"
    if bite:
        how = f"Bite {format_bite(bite)}. {reason(position, bite)}"
    else:
        shape, plan = _lost_shape(position, proof, position)
        why = f"There is no winning bite: that player faces {shape}, and the opponent can {plan}."
        how = why if plan else ""
    example: tuple[Bite, ...] = ()
    if not lost.is_over:
        example = answer_to(Strategy(proof)(lost), lost, PROOFS_ONLY)[:2]
        how += " For example, {} is answered by {}.".format(*map(format_bite, example))
    blocks = [Block(opening), *([Block(how)] if how else [])]
    blocks += boards(position, (*wins, *example), wins)
    if not position.is_over:
        arguments = [argument_for(proof, position)] + [L_ARGUMENT] * (proof is SQUARE)
        for lead, argument in zip(("Why it works. ", ""), arguments, strict=False):
            blocks.append(Block(f"{lead}{argument.claim} {argument.proof}"))
    if every and not lost.is_over:
        blocks += _answers(lost, bite, PROOFS_ONLY, every, settings)
    return Explanation(position, proof.name, bool(bite), bite, tuple(blocks))


def _stealing() -> Block:
    """Give the argument that a bar is won, which names no bite."""
    return Block(
        f"{STEALING_ARGUMENT.claim} {STEALING_ARGUMENT.proof} "
        "This argument, strategy stealing, does not say which bite it is."
    )


def _by_search(position: Position, oracle: Oracle, every: bool, settings: Settings) -> Explanation:
    """Explain a position from what `oracle` knows. `every` answers every reply and not a few."""
    wins = oracle.winning_bites(position)
    bite = wins[0] if wins else None
    blocks = [Block(_verdict(position, bool(bite)))] + [_stealing()] * position.is_bar
    if bite:
        found = f"The search finds one winning bite, {format_bite(bite)}."
        if len(wins) > 1:
            found = (
                f"The search finds {len(wins)} winning bites: {format_bites(wins)}. "
                f"Take {format_bite(bite)}."
            )
        blocks.append(Block(f"{found} {reason(position, bite)}"))
    else:
        blocks.append(Block("There is no winning bite: the search refutes every one."))
    blocks += boards(position, wins[:1], wins)
    lost = position.after(bite) if bite else position
    blocks += _answers(lost, bite, oracle, every, settings)
    more = (
        not every and lost.squares > SHOWN_ANSWERS + 1 and position.squares <= MAX_SQUARES_FOR_ALL
    )
    return Explanation(position, SEARCH, bool(bite), bite, tuple(blocks), more)


def _from_results(shipped: Solution) -> Explanation:
    """Explain a bar whose winning bites were computed earlier, without the answers to replies."""
    bar, wins = shipped.position, shipped.winning_bites
    found = (
        f"An earlier search found {counted(len(wins), 'winning bite')}: {format_bites(wins)}. "
        f"Take {format_bite(wins[0])}. {reason(bar, wins[0])} "
        "To list those answers, the bar would have to be solved again."
    )
    blocks = Block(_verdict(bar, True)), _stealing(), Block(found), *boards(bar, wins[:1], wins)
    return Explanation(bar, SEARCH, True, wins[0], blocks, notes=shipped.notes)


def _answers(
    lost: Position, bite: Bite | None, oracle: Oracle, every: bool, settings: Settings
) -> list[Block]:
    """Introduce and tabulate the answers to the bites of `lost`, which `bite` left, if any did."""
    answers = answers_to(lost, oracle, every, configuration.reporter(settings))
    total = lost.squares - 1
    who = f"After {format_bite(bite)}, the opponent" if bite else "The player to move"
    lead = (
        f"{who} has {total:,} safe bites. Each has an answer that hands back a smaller lost "
        "position, and so on until only the poison is left."
    )
    if len(answers) < total:
        lead += f" Here are {len(answers)} of them."
    return [Block(lead), answer_table(answers, "reply" if bite else "bite")]


def _unsolved(position: Position, refusal: TooLargeError) -> Explanation:
    """Explain a bar, or a position as wide as it is high, which is past the solver's reach."""
    blocks = [Block(_verdict(position, True))]
    if position.is_bar:
        unknown = "The winning bite is not known here: finding it is past the solver's reach."
        blocks += [
            _stealing(),
            *boards(position, ()),
            Block(f"{unknown} {spelled(refusal.message, lambda _: None)}"),
        ]
        return Explanation(position, SEARCH, True, None, tuple(blocks))
    (bite,) = SQUARE.winning_bites(position)
    how = (
        "It is too large to search, but its top row is as long as its left column, as in a "
        f"square. Bite {format_bite(bite)}. {reason(position, bite)}"
    )
    why = f"Why it works. {L_ARGUMENT.claim} {L_ARGUMENT.proof}"
    blocks += [Block(how), *boards(position, [bite], [bite]), Block(why)]
    return Explanation(position, SEARCH, True, bite, tuple(blocks))
