"""The keyword arguments that every solving function takes."""

from typing import TypedDict

from perfectplay.advice import spelled
from perfectplay.errors import InputError, TooLargeError
from perfectplay.progress import Progress, unreported
from perfectplay.resources import available_memory, core_count, memory_in_address_room, parse_bytes

MAX_JOBS = 1024


class Settings(TypedDict, total=False):
    """How to do a job. None of these changes an answer."""

    jobs: int | None
    """The number of threads; by default, one for each core."""
    memory: int | str | None
    """The memory budget, in bytes or as text such as "8G"; by default, what is available."""
    progress: Progress | None
    """Called now and then with the fraction done. An exception from it stops the job."""
    cache: bool
    """Whether to use and add to the results in the user's cache folder; by default, True."""


def check(settings: Settings, known: frozenset[str] = Settings.__optional_keys__) -> None:
    """Refuse a setting that is senseless or not `known`, even if the job is too small to use it."""
    if unknown := settings.keys() - known:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    jobs = settings.get("jobs")
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MAX_JOBS):
        raise InputError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
    if settings.get("memory") is not None:
        memory_budget(settings)


def job_count(settings: Settings) -> int:
    """Return the number of threads to use."""
    return settings.get("jobs") or core_count()


def memory_budget(settings: Settings) -> int:
    """Return the number of bytes that the job may use. No budget gets round `ulimit -v`."""
    memory = settings.get("memory")
    if memory is None:
        wanted = available_memory()
    else:
        wanted = parse_bytes(memory if isinstance(memory, str) else f"{memory:.0f}")
    return int(min(wanted, memory_in_address_room(job_count(settings))))


def over_budget(message: str, settings: Settings) -> TooLargeError:
    """Return the refusal `message`. Where `ulimit -v` set the budget, say so and offer no more."""
    if memory_budget(settings) < memory_in_address_room(job_count(settings)) - 1e7:
        return TooLargeError(message)
    cause = spelled(message, lambda _: None)
    return TooLargeError(cause).at("Under the limit on address space (ulimit -v)")


def reporter(settings: Settings) -> Progress:
    """Return the function to call with the fraction done."""
    return settings.get("progress") or unreported
