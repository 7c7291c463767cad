import importlib
import io
import pkgutil
import signal
import sys
from dataclasses import dataclass
from json import loads

import pytest
from hypothesis import HealthCheck, settings

import perfectplay
from perfectplay.cli.main import run

# Hypothesis also draws on the constants of whichever of our modules are loaded. With all of them
# loaded, its examples do not depend on which tests ran before.
for module in pkgutil.walk_packages(perfectplay.__path__, "perfectplay."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """Keep stored results out of the cache of whoever runs the tests."""
    monkeypatch.setenv("PERFECTPLAY_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def heed():
    """A `preexec_fn` that lets Ctrl-C in. A suite started in the background has it ignored."""
    return lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return loads(self.out)

    @property
    def refusal(self):
        """The one line that bad input must get, with status 2 and no result."""
        assert (self.status, self.out) == (2, ""), self
        assert len(self.err.splitlines()) == 1, self.err
        return self.err


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command line in this process: `cli("chomp", "solve", "4x7", stdin="...")`."""

    def call(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        status = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        # Whether this note comes depends on what ran before.
        lines = [line for line in err.splitlines(True) if not line.startswith("Compiling")]
        return Outcome(status, out, "".join(lines))

    return call
