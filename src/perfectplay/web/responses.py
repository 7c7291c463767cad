"""Turning the work of a route, or its failure, into an HTTP answer."""

import asyncio
import time
from collections.abc import Callable, Mapping

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from perfectplay.coins import to_json
from perfectplay.errors import StorageError, TooLargeError, quoted
from perfectplay.files import os_message
from perfectplay.web.chomp.request_jobs import Pending, RequestJobs

POLL_SECONDS = 0.25  # How long a client that asked for progress waits before it gets some.
_LOOK_SECONDS = 0.01


def exact_json(
    data: Mapping[str, object], status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """Answer with `data`, written as `--json` writes it: with every digit of each number."""
    return Response(to_json(data), status, headers, media_type="application/json")


def refusal(status: int, sentence: str, headers: Mapping[str, str] | None = None) -> Response:
    """Answer with an error that a page can show as it is."""
    return exact_json({"error": sentence}, status, headers)


async def when_solved(
    request: Request, work: Callable[[RequestJobs], Mapping[str, object]]
) -> Response:
    """Answer with what `work` returns, running it again after each solve that it has to wait for.

    The wait takes no thread, so any number of requests can wait while others are served.
    """
    jobs = RequestJobs(request.app.state.pool)
    impatient = "respond-async" in request.headers.get("prefer", "")
    due = time.monotonic() + POLL_SECONDS
    while not jobs.pool.closed:
        try:
            return await run_in_threadpool(lambda: exact_json(work(jobs)))
        except Pending as pending:
            job = pending.job
        while not (job.result.done() or jobs.pool.closed):
            if (impatient and time.monotonic() > due) or await request.is_disconnected():
                return exact_json({"progress": round(job.fraction, 3)}, 202)
            job.want()
            await asyncio.sleep(_LOOK_SECONDS)
    return refusal(503, "The server is stopping.", {"Retry-After": "2"})


async def explain_failure(request: Request, error: Exception) -> Response:
    """Answer a request that raised `error` with a status and one sentence."""
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        name, message = quoted(str(fault["loc"][-1])), fault["msg"].removeprefix("Input ")
        sentences = {
            "missing": f"The parameter {name} is missing.",
            "extra_forbidden": f"There is no parameter {name}; /openapi.json lists them.",
        }
        return refusal(400, sentences.get(fault["type"], f"The parameter {name} {message}."))
    if isinstance(error, HTTPException):
        if error.status_code == 405:
            return refusal(405, "This server answers only GET requests.", {"Allow": "GET"})
        return refusal(error.status_code, f"There is nothing at {quoted(request.scope['path'])}.")
    if isinstance(error, MemoryError):
        return refusal(413, "The server ran out of memory before the job was done.")
    if isinstance(error, OSError):
        return refusal(503, f"The server cannot use a file that it needs: {os_message(error)}.")
    if isinstance(error, StorageError):
        return refusal(503, str(error))
    return refusal(413 if isinstance(error, TooLargeError) else 400, str(error))
