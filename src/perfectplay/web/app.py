"""The application: the routes of both games, and the page."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from perfectplay import __version__
from perfectplay.errors import PerfectPlayError
from perfectplay.web.chomp import routes as chomp_routes
from perfectplay.web.chomp.solve_pool import SolvePool
from perfectplay.web.coins import routes as coins_routes
from perfectplay.web.guard import Guard
from perfectplay.web.responses import explain_failure
from perfectplay.web.schemas import Refusal

STATIC = Path(__file__).with_name("static")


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
    app.include_router(chomp_routes.router)
    app.include_router(coins_routes.router)
    # Windows can have .js down as plain text, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app
