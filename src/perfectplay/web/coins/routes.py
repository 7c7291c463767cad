"""The JSON routes of coins in a row."""

from functools import reduce
from random import Random
from typing import Annotated

from fastapi import APIRouter, Query, Response

from perfectplay import coins
from perfectplay.coins import Row, Table, explainer, review
from perfectplay.coins.players import player
from perfectplay.web import limits, queries, schemas
from perfectplay.web.responses import exact_json, noted

router = APIRouter(prefix="/api/coins", tags=["coins"])


@router.get("/solve", response_model=schemas.CoinsSolution)
def solve(query: Annotated[queries.CoinsSolveQuery, Query()]) -> Response:
    """Give both totals, and every best first move."""
    if (query.method, query.against) == ("linear", "perfect"):
        reading = query.read(limits.MAX_COINS, "The server")
    else:
        reading = query.read(limits.MAX_QUADRATIC_COINS, "The server's quadratic method")
    solution = coins.solve(reading.row, method=query.method, against=query.against, line=query.line)
    return noted(solution.to_dict(), reading.notes)


@router.get("/explain", response_model=schemas.CoinsExplanation)
def explain(query: Annotated[queries.CoinsExplainQuery, Query()]) -> Response:
    """Walk through the perfect game, and show where simpler strategies go wrong."""
    reading = query.read(limits.MAX_QUADRATIC_COINS, "An explanation")
    explanation = explainer.explain(reading.row, all_moves=query.all)
    return noted(explanation.to_dict(), reading.notes)


@router.get("/table", response_model=schemas.CoinsTable)
def table(query: Annotated[queries.CoinsTableQuery, Query()]) -> Response:
    """Give the table V of the quadratic method."""
    reading = query.read(limits.MAX_TABLE_COINS, "The server's table")
    filled = Table(reading.row)
    answer = filled.to_dict()
    if query.steps:
        answer["steps"] = [filled.cell(*cell).to_dict() for cell in filled.order()]
        answer["path"] = filled.path()
    return noted(answer, reading.notes)


@router.get("/game", response_model=schemas.CoinsGame)
def game(query: Annotated[queries.CoinsGameQuery, Query()]) -> Response:
    """Replay a game, and give what each end leads to, the computer's reply and a final review."""
    reading = query.read(limits.MAX_QUADRATIC_COINS, "A game on the page")
    start = reading.row
    sides = query.sides(len(start))
    row = reduce(Row.after, sides, start)
    over = row.is_over
    best = () if over else coins.solve(row).best
    places = {"left": iter(range(len(start))), "right": reversed(range(len(start)))}
    answer = {
        "coins": list(start),
        "played": sides,
        "places": [next(places[side]) for side in sides],
        "taken": row.taken,
        "seat": row.seat,
        "over": over,
        "winner": review.leader(row.taken) if over else None,
        "finals": coins.final_totals(row),
        "best": best,
        "reason": None if over else explainer.reason(row, best[0]),
        "reply": player(query.level, Random())(row) if query.level and not over else None,
        "review": [each._asdict() for each in review.mistakes(start, sides)] if over else None,
    }
    return noted(answer, reading.notes)


@router.get("/random", response_model=schemas.Coins)
def random(query: Annotated[queries.RandomQuery, Query()]) -> Response:
    """Draw a row of coins, each worth from 1 to 20."""
    return exact_json({"coins": list(Row.random(query.length))})
