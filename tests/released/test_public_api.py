"""What a release offered is still there. Additions are free; a change or a removal fails."""

import json
import pickle
from pathlib import Path

import pytest
from released import surface
from released.objects import objects

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "surface.json").read_text("utf-8"))


def accepts_every_call(now, then):
    """Whether every call that fitted the parameters `then` means the same to those of `now`."""
    by_place = [each for each in then if each[1].startswith("POSITIONAL")]
    added = [each for each in now if each not in then]
    return (
        now[: len(by_place)] == by_place
        and all(each in now for each in then)
        and all(default is not None or kind.startswith("VAR") for _, kind, default in added)
    )


def check_options(now, then, where):
    for name, old in then.items():
        new = now[name]
        assert set(new["choices"]) >= set(old["choices"]), (where, name)
        assert new.get("switch") == old.get("switch"), (where, name)
        assert old["required"] or (new["required"], new["default"]) == (False, old["default"]), name
    assert not [name for name, new in now.items() if new["required"] and name not in then], where


def test_every_name_and_signature():
    names = surface.names()
    assert RELEASED["names"].keys() - names.keys() == set()
    functions = {name: then for name, then in RELEASED["names"].items() if then is not None}
    assert [
        name for name in functions if not accepts_every_call(names[name], functions[name])
    ] == []


@pytest.mark.parametrize(
    ("changed", "fits"),
    [
        (lambda a, b=1, c=2, *, d=3: 0, True),
        (lambda b, a=1: 0, False),
        (lambda a, b=2: 0, False),
        (lambda a, *, b=1: 0, False),
        (lambda a, b=1, *, c: 0, False),
    ],
)
def test_the_comparison_of_signatures(changed, fits):
    then = surface.parameters(lambda a, b=1: 0)
    assert accepts_every_call(surface.parameters(changed), then) == fits


def test_every_command_and_flag():
    commands = surface.commands()
    for command, flags in RELEASED["commands"].items():
        check_options(commands[command], flags, command)


def test_every_route():
    routes = surface.routes()
    for path, then in RELEASED["routes"].items():
        assert set(routes[path]["fields"]) >= set(then["fields"]), path
        check_options(routes[path]["parameters"], then["parameters"], path)


def test_pickles_still_open():
    *values, table = pickle.loads((HERE / "objects.pickle").read_bytes())
    assert values == objects()
    assert table[1, 4] == 11
