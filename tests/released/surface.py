"""The public surface of the package, as plain data: names, signatures, commands and routes.

At a release, `python tests/released/surface.py > tests/released/surface.json` pins it.
"""

import dataclasses
import importlib
import inspect
import json
import pkgutil
from enum import Enum

import typer

import perfectplay
from perfectplay.cli.main import build_app
from perfectplay.web.server import Server

# Import paths that the docs give, and that no `__all__` covers.
DOCUMENTED = {
    "perfectplay.chomp.classic": ["chomp", "main"],
    "perfectplay.cli.main": ["main"],
}
PROTOCOLS = {"__call__", "__enter__", "__exit__", "__getitem__", "__iter__", "__len__"}


def plain(value):
    return value.value if isinstance(value, Enum) else value


def written(default):
    return default.__name__ if inspect.isfunction(default) else repr(default)


def parameters(function):
    """Each parameter as [name, kind, default], where a default of None means that it has none."""
    return [
        [each.name, each.kind.name, None if each.default is each.empty else written(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def _is_function(member):
    return inspect.isroutine(member) and callable(member)  # A cached property is only the first.


def members(cls):
    ours = [base for base in cls.__mro__[::-1] if base.__module__.startswith("perfectplay")]
    found = {
        name: parameters(getattr(cls, name)) if _is_function(getattr(cls, name)) else None
        for base in ours
        for name in vars(base)
        if not name.startswith("_") or name in {*PROTOCOLS, "__init__", "_repr_svg_"}
    }
    if dataclasses.is_dataclass(cls):
        found |= {field.name: None for field in dataclasses.fields(cls) if field.name[0] != "_"}
    return found


def names():
    """Each public name, with its parameters if it is a function."""
    paths = [each.name for each in pkgutil.walk_packages(perfectplay.__path__, "perfectplay.")]
    found = {}
    for path in ["perfectplay", *(path for path in paths if not path.endswith("__main__"))]:
        module = importlib.import_module(path)
        for name in getattr(module, "__all__", DOCUMENTED.get(path, [])):
            thing = getattr(module, name)
            found[f"{path}:{name}"] = parameters(thing) if inspect.isfunction(thing) else None
            if inspect.isclass(thing):
                found |= {f"{path}:{name}.{key}": value for key, value in members(thing).items()}
                found |= {f"{path}:{name} is a {base.__name__}": None for base in thing.__mro__[1:]}
    return found


def commands(command=None, path="perfectplay"):
    """Each command, with its flags and its arguments."""
    command = command or typer.main.get_command(build_app([]))
    found = {path: {}}
    for each in command.params:
        for flag in [*each.opts, *each.secondary_opts] if each.opts[0][0] == "-" else ["argument"]:
            found[path][flag] = {
                "required": each.required,
                "default": None if each.required else str(plain(each.default)),
                "switch": getattr(each, "is_flag", False),
                "choices": [str(plain(choice)) for choice in getattr(each.type, "choices", [])],
            }
    for name, below in getattr(command, "commands", {}).items():
        found |= commands(below, f"{path} {name}")
    return found


def routes():
    """Each route, with its parameters and the fields of its answer."""
    described = Server("127.0.0.1", {}).config.app.openapi()
    found = {}
    for path, methods in described["paths"].items():
        route = methods["get"]
        answer = route["responses"]["200"]["content"]["application/json"]["schema"]["$ref"]
        schema = described["components"]["schemas"][answer.rpartition("/")[2]]
        found[path] = {"fields": sorted(schema["properties"]), "parameters": {}}
        for each in route.get("parameters", []):
            kinds = each["schema"].get("anyOf", [each["schema"]])
            found[path]["parameters"][each["name"]] = {
                "required": each["required"],
                "default": each["schema"].get("default"),
                "choices": [choice for kind in kinds for choice in kind.get("enum", [])],
            }
    return found


if __name__ == "__main__":
    parts = {"names": names(), "commands": commands(), "routes": routes()}
    lines = {
        part: ",\n".join(
            f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in found.items()
        )
        for part, found in parts.items()
    }
    print("{\n" + ",\n".join(f' "{part}": {{\n{text}\n }}' for part, text in lines.items()) + "\n}")
