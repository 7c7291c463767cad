"""The JSON routes of coins in a row."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Response

from perfectplay import coins
from perfectplay.coins import Row, Table, explainer, read_row
from perfectplay.errors import InputError, TooLargeError
from perfectplay.game import replay
from perfectplay.web import limits
from perfectplay.web.coins import models
from perfectplay.web.match import match_answer
from perfectplay.web.responses import exact_json, in_blocks, noted

router = APIRouter(prefix="/api/coins", tags=["coins"])


@router.get("/solve", response_model=models.CoinsSolution)
def solve(query: Annotated[models.CoinsSolveQuery, Query()]) -> Response:
    """Give both totals, and every best first move."""
    if (query.method, query.against) == ("linear", "perfect"):
        reading = query.read(limits.MAX_COINS, "The server")
    else:
        reading = query.read(limits.MAX_QUADRATIC_COINS, "The server's quadratic method")
    solution = coins.solve(reading.row, method=query.method, against=query.against, line=query.line)
    return noted(solution.to_dict(), reading.notes)


@router.get("/explain", response_model=models.CoinsExplanation)
def explain(query: Annotated[models.CoinsExplainQuery, Query()]) -> Response:
    """Walk through the perfect game, and show where simpler strategies go wrong."""
    reading = query.read(limits.MAX_QUADRATIC_COINS, "An explanation")
    explanation = explainer.explain(reading.row, all_moves=query.all)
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
    reading = query.read(limits.MAX_QUADRATIC_COINS, "A game on the page")
    rules = coins.Game(reading.row)
    match = replay(rules, "".join(query.played.split()))
    row, count = match.state, len(rules.start)
    best = rules.best_moves(row)
    places = {"left": iter(range(count)), "right": reversed(range(count))}
    answer = {
        "coins": list(rules.start),
        "places": [next(places[side]) for side in match.moves],
        "taken": row.taken,
        "finals": coins.final_totals(row),
        "best": best,
        "reason": explainer.reason(row, best[0]) if best else None,
        **match_answer(rules, match, query.level),
    }
    return noted(answer, reading.notes, advice=True)


@router.get("/number", response_model=models.Readings)
def number(query: Annotated[models.NumberQuery, Query()]) -> Response:
    """Give each value that a text can have as one coin of a row."""
    marks: list[models.Comma] = ["thousands", "decimal"]
    found = []
    for comma in [query.comma] if query.comma in marks else marks:
        with suppress(InputError, TooLargeError):
            row = read_row(query.text, comma=comma).row
            found += [coin for coin in row if len(row) == 1 and coin not in found]
    return exact_json({"readings": found})


@router.get("/random", response_model=models.Coins)
def random(query: Annotated[models.RandomQuery, Query()]) -> Response:
    """Draw a row of coins, each worth from 1 to 20."""
    return exact_json({"coins": list(Row.random(query.length))})
