"""The JSON routes of coins in a row."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from perfectplay import coins
from perfectplay.coins import Row, Table, explainer
from perfectplay.game import replay
from perfectplay.web import limits
from perfectplay.web.coins import models
from perfectplay.web.match import match_answer
from perfectplay.web.responses import exact_json, noted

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
    return noted(explanation.to_dict(), reading.notes)


@router.get("/table", response_model=models.CoinsTable)
def table(query: Annotated[models.CoinsTableQuery, Query()]) -> Response:
    """Give the table V of the quadratic method."""
    reading = query.read(limits.MAX_TABLE_COINS, "The server's table")
    filled = Table(reading.row)
    answer = filled.to_dict()
    if query.steps:
        answer["steps"] = [filled.cell(*cell).to_dict() for cell in filled.order()]
        answer["path"] = filled.path()
    return noted(answer, reading.notes)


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
    return noted(answer, reading.notes)


@router.get("/random", response_model=models.Coins)
def random(query: Annotated[models.RandomQuery, Query()]) -> Response:
    """Draw a row of coins, each worth from 1 to 20."""
    return exact_json({"coins": list(Row.random(query.length))})
