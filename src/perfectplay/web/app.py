"""The application: the routes of every game, and the page."""

import json
import mimetypes
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from perfectplay import GAMES, __version__
from perfectplay.errors import PerfectPlayError
from perfectplay.game import LEVELS
from perfectplay.web.chomp.solve_pool import SolvePool
from perfectplay.web.guard import Guard
from perfectplay.web.models import Refusal
from perfectplay.web.responses import explain_failure

STATIC = Path(__file__).with_name("static")


def _has_routes(name: str) -> bool:
    """Whether the game `name` is on the server."""
    return find_spec(f"{__package__}.{name}") is not None


def _games_module(_: Request) -> Response:
    """Name the games that have a folder of the page, with their levels, as a JavaScript module."""
    own = {
        name: import_module(f"perfectplay.{name}").Game.strategies
        for name in filter(_has_routes, GAMES)
        if (STATIC / name).is_dir()
    }
    games = {name: {"levels": [*reversed(LEVELS), *more]} for name, more in own.items()}
    return Response(f"export const GAMES = {json.dumps(games)};\n", media_type="text/javascript")


def create_app(pool: SolvePool, host: str = "127.0.0.1") -> FastAPI:
    """Return the application for a server that listens at `host` and solves on `pool`."""
    app = FastAPI(
        title="perfectplay",
        version=__version__,
        summary="Solve, play and explain Chomp and coins in a row.",
        # FastAPI's own pages of documentation load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Refusal, "description": "Bad or oversized input."}},
        generate_unique_id_function=lambda route: f"{route.tags[0]}_{route.name}",
    )
    app.state.pool = pool
    app.add_middleware(Guard, host=host)
    for kind in (PerfectPlayError, RequestValidationError, HTTPException, MemoryError, OSError):
        app.add_exception_handler(kind, explain_failure)
    for name in filter(_has_routes, GAMES):
        app.include_router(import_module(f"{__package__}.{name}.routes").router)
    app.add_route("/games.js", _games_module, include_in_schema=False)
    # Windows can have .js down as plain text, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app
