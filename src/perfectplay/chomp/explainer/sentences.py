"""Who wins a position, how, and why, in plain sentences."""

from dataclasses import replace
from typing import Unpack

from perfectplay.advice import spelled
from perfectplay.chomp import settings as configuration
from perfectplay.chomp.convention import STANDARD, Convention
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
from perfectplay.chomp.explainer.explanation import Explanation as Explanation
from perfectplay.chomp.explainer.reasons import lost_shape, upright_reason
from perfectplay.chomp.notation import describe, format_bite, format_bites, playable
from perfectplay.chomp.plain.oracle import PROOFS_ONLY, Oracle
from perfectplay.chomp.plain.proofs import L_SHAPE, SINGLE_LINE, SQUARE, Proof, proof_for
from perfectplay.chomp.position import Bite, Position, PositionLike
from perfectplay.chomp.settings import Settings
from perfectplay.chomp.solver.choose import job_for, oracle_for
from perfectplay.chomp.solver.positions import shipped_solution
from perfectplay.chomp.solver.solution import Solution
from perfectplay.chomp.strategies import Strategy
from perfectplay.errors import TooLargeError
from perfectplay.prose import Block, Figure, capital, counted

SEARCH = "search"
MAX_SQUARES_FOR_ALL = 3_000  # Answering every reply costs the square of this.


def explain(
    position: PositionLike,
    *,
    all_replies: bool = False,
    oracle: Oracle | None = None,
    convention: Convention = STANDARD,
    **settings: Unpack[Settings],
) -> Explanation:
    """Say who wins a position, which may be text such as "4x7", and how, and why.

    `all_replies` lists the answer to every bite of the loser. With an `oracle` that covers the
    position, nothing is solved again. The words and the boards follow `convention`.
    """
    configuration.check(settings)
    position = playable(position, convention)
    if all_replies and position.squares > MAX_SQUARES_FOR_ALL:
        raise TooLargeError(
            f"Every reply can be listed only up to {MAX_SQUARES_FOR_ALL:,} squares, "
            f"and this position has {position.squares:,}."
        )
    found = _explain(position, all_replies, oracle, settings, convention)
    blocks = (
        b if isinstance(b, Figure) else Block(convention.worded(b.text), b.fixed)
        for b in found.blocks
    )
    return replace(found, blocks=tuple(blocks), convention=convention)


def _explain(
    position: Position,
    all_replies: bool,
    oracle: Oracle | None,
    settings: Settings,
    convention: Convention,
) -> Explanation:
    """Explain by a proof, the shipped results or a search, as if the poison were at the top."""
    if proof := proof_for(position):
        return _by_proof(position, proof, all_replies, settings, convention)
    if not oracle and (shipped := shipped_solution(job_for(position, settings))):
        return _from_results(shipped, convention)
    try:
        oracle = oracle or oracle_for(position, **settings)
    except TooLargeError as refusal:
        if position.is_bar or position.height == position.width:
            return _unsolved(position, refusal, convention)
        raise
    return _by_search(position, oracle, all_replies, settings, convention)


def _verdict(position: Position, wins: bool, convention: Convention) -> str:
    """Name the position, and say who wins it."""
    name = capital(describe(position, convention))
    return f"{name}: the player to move {'wins' if wins else 'loses'}."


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


def _by_proof(
    position: Position, proof: Proof, every: bool, settings: Settings, convention: Convention
) -> Explanation:
    """Explain a position that `proof` settles. `every` adds the answer to every reply."""
    wins = proof.winning_bites(position)
    bite = wins[0] if wins else None
    lost = position.after(bite) if bite else position
    opening = f"{_verdict(position, bool(bite), convention)} {_measure(position, proof)}"
    if bite:
        how = f"Bite {format_bite(bite, convention)}. {upright_reason(position, bite, convention)}"
    else:
        shape, plan = lost_shape(position, proof, position, convention)
        why = f"There is no winning bite: that player faces {shape}, and the opponent can {plan}."
        how = why if plan else ""
    example: tuple[Bite, ...] = ()
    if not lost.is_over:
        example = answer_to(Strategy(proof)(lost), lost, PROOFS_ONLY)[:2]
        reply, answer = (format_bite(each, convention) for each in example)
        how += f" For example, {reply} is answered by {answer}."
    blocks = [Block(opening), *([Block(how)] if how else [])]
    blocks += boards(position, (*wins, *example), wins, convention)
    if not position.is_over:
        arguments = [argument_for(proof, position, convention)] + [L_ARGUMENT] * (proof is SQUARE)
        for lead, argument in zip(("Why it works. ", ""), arguments, strict=False):
            blocks.append(Block(f"{lead}{argument.claim} {argument.proof}"))
    if every and not lost.is_over:
        blocks += _answers(lost, bite, PROOFS_ONLY, every, settings, convention)
    return Explanation(position, proof.name, bool(bite), bite, tuple(blocks))


def _stealing() -> Block:
    """Give the argument that a bar is won, which names no bite."""
    return Block(
        f"{STEALING_ARGUMENT.claim} {STEALING_ARGUMENT.proof} "
        "This argument, strategy stealing, does not say which bite it is."
    )


def _by_search(
    position: Position, oracle: Oracle, every: bool, settings: Settings, convention: Convention
) -> Explanation:
    """Explain a position from what `oracle` knows. `every` answers every reply and not a few."""
    wins = oracle.winning_bites(position)
    bite = wins[0] if wins else None
    blocks = [Block(_verdict(position, bool(bite), convention))] + [_stealing()] * position.is_bar
    if bite:
        found = f"The search finds one winning bite, {format_bite(bite, convention)}."
        if len(wins) > 1:
            found = (
                f"The search finds {len(wins)} winning bites: {format_bites(wins, convention)}. "
                f"Take {format_bite(bite, convention)}."
            )
        blocks.append(Block(f"{found} {upright_reason(position, bite, convention)}"))
    else:
        blocks.append(Block("There is no winning bite: the search refutes every one."))
    blocks += boards(position, wins[:1], wins, convention)
    lost = position.after(bite) if bite else position
    blocks += _answers(lost, bite, oracle, every, settings, convention)
    more = (
        not every and lost.squares > SHOWN_ANSWERS + 1 and position.squares <= MAX_SQUARES_FOR_ALL
    )
    return Explanation(position, SEARCH, bool(bite), bite, tuple(blocks), more)


def _from_results(shipped: Solution, convention: Convention) -> Explanation:
    """Explain a bar whose winning bites were computed earlier, without the answers to replies."""
    bar, wins = shipped.position, shipped.winning_bites
    found = (
        f"An earlier search found {counted(len(wins), 'winning bite')}: "
        f"{format_bites(wins, convention)}. "
        f"Take {format_bite(wins[0], convention)}. {upright_reason(bar, wins[0], convention)} "
        "To list those answers, the bar would have to be solved again."
    )
    blocks = (
        Block(_verdict(bar, True, convention)),
        _stealing(),
        Block(found),
        *boards(bar, wins[:1], wins, convention),
    )
    return Explanation(bar, SEARCH, True, wins[0], blocks, notes=shipped.notes)


def _answers(
    lost: Position,
    bite: Bite | None,
    oracle: Oracle,
    every: bool,
    settings: Settings,
    convention: Convention,
) -> list[Block]:
    """Introduce and tabulate the answers to the bites of `lost`, which `bite` left, if any did."""
    answers = answers_to(lost, oracle, every, configuration.reporter(settings))
    total = lost.squares - 1
    who = f"After {format_bite(bite, convention)}, the opponent" if bite else "The player to move"
    lead = (
        f"{who} has {total:,} safe bites. Each has an answer that hands back a smaller lost "
        "position, and so on until only the poison is left."
    )
    if len(answers) < total:
        lead += f" Here are {len(answers)} of them."
    return [Block(lead), answer_table(answers, "reply" if bite else "bite", convention)]


def _unsolved(position: Position, refusal: TooLargeError, convention: Convention) -> Explanation:
    """Explain a bar, or a position as wide as it is high, which is past the solver's reach."""
    blocks = [Block(_verdict(position, True, convention))]
    if position.is_bar:
        unknown = "The winning bite is not known here: finding it is past the solver's reach."
        blocks += [
            _stealing(),
            *boards(position, (), (), convention),
            Block(f"{unknown} {spelled(refusal.message, lambda _: None)}"),
        ]
        return Explanation(position, SEARCH, True, None, tuple(blocks))
    (bite,) = SQUARE.winning_bites(position)
    how = (
        "It is too large to search, but its top row is as long as its left column, as in a "
        f"square. Bite {format_bite(bite, convention)}. "
        f"{upright_reason(position, bite, convention)}"
    )
    why = f"Why it works. {L_ARGUMENT.claim} {L_ARGUMENT.proof}"
    blocks += [Block(how), *boards(position, [bite], [bite], convention), Block(why)]
    return Explanation(position, SEARCH, True, bite, tuple(blocks))
