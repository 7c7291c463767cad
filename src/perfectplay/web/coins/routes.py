"""The JSON routes of coins in a row."""

from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query, Response

from perfectplay import coins
from perfectplay.coins import Row, Table, explainer, read_row
from perfectplay.coins.exact import Number
from perfectplay.coins.row import moves_of
from perfectplay.errors import InputError, TooLargeError
from perfectplay.game import replay
from perfectplay.web import limits
from perfectplay.web.coins import models, takings
from perfectplay.web.match import match_answer
from perfectplay.web.responses import exact_json, in_blocks, noted

router = APIRouter(prefix="/api/coins", tags=["coins"])


@router.get("/solve", response_model=models.CoinsSolution)
def solve(query: Annotated[models.CoinsSolveQuery, Query()]) -> Response:
    """Give both totals, and every best first move."""
    reading, rules = query.read_to_solve(), query.rules.keywords()
    solution = coins.solve(reading.row, method=query.method, line=query.line, **rules)
    return noted(solution.to_dict(), reading.notes)


@router.get("/explain", response_model=models.CoinsExplanation)
def explain(query: Annotated[models.CoinsExplainQuery, Query()]) -> Response:
    """Walk through the perfect game, and show where simpler strategies go wrong."""
    reading = query.read_for_play("An explanation")
    explanation = explainer.explain(reading.row, all_moves=query.all, **query.rules.keywords())
    more = in_blocks(explanation.blocks, explanation.abridged) if query.blocks else {}
    return noted(explanation.to_dict() | more, reading.notes)


@router.get("/table", response_model=models.CoinsTable)
def table(query: Annotated[models.CoinsTableQuery, Query()]) -> Response:
    """Give the table V of the quadratic method."""
    reading = query.read(limits.MAX_TABLE_COINS, "The server's table")
    filled = Table(reading.row)
    answer = filled.to_dict()
    if query.steps:
        answer["steps"] = [filled.cell(*cell).to_dict() for cell in filled.order()]
        answer["path"] = filled.path()
    return noted(answer, reading.notes, advice=query.steps)


@router.get("/game", response_model=models.CoinsGame)
def game(query: Annotated[models.CoinsGameQuery, Query()]) -> Response:
    """Replay a game, and give what each end leads to, the computer's reply and a final review."""
    reading = query.read_for_play("A game on the page")
    rules = coins.Game(reading.row, **query.rules.keywords())
    match = replay(rules, moves_of(query.played))
    row, turns = match.state, list(zip(match.states, match.moves, strict=False))
    best = rules.best_moves(row)
    answer = {
        "coins": list(rules.start),
        "places": [before.places(move)[0] for before, move in turns],
        "rules": asdict(query.rules),
        "history": [takings.describe(*turn) for turn in turns],
        "choices": takings.choices(row),
        "taken": row.taken,
        "finals": coins.final_totals(row),
        "best": best,
        "reason": explainer.reason(row, best[0]) if best else None,
        **match_answer(rules, match, query.level),
    }
    return noted(answer, reading.notes, advice=True)


def _as_one_coin(text: str, comma: str | None) -> list[Number]:
    """Return the coins of `text` if there is just one, and else none."""
    with suppress(InputError, TooLargeError):
        if len(row := read_row(text, comma=comma).row) == 1:
            return list(row)
    return []


@router.get("/number", response_model=models.Readings)
def number(query: Annotated[models.NumberQuery, Query()]) -> Response:
    """Give each value that a text can have as one coin of a row."""
    found = _as_one_coin(query.text, query.comma)
    if not found and query.comma in (None, "separator"):
        # One number is wanted, so a comma in it cannot part two.
        found = [*_as_one_coin(query.text, "thousands"), *_as_one_coin(query.text, "decimal")]
    return exact_json({"readings": list(dict.fromkeys(found))})


@router.get("/random", response_model=models.Coins)
def random(query: Annotated[models.RandomQuery, Query()]) -> Response:
    """Draw a row of coins, each worth from 1 to 20."""
    return exact_json({"coins": list(Row.random(query.length))})
