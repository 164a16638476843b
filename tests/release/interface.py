"""What outside scripts rely on, as a tree of names. `make snapshots` records it."""

import argparse
import ast
import json
import os
import re
from pathlib import Path

import django
from django.core.management import BaseCommand, get_commands, load_command_class
from django.core.serializers.json import DjangoJSONEncoder
from django.urls import URLResolver, get_resolver

ROOT = Path(__file__).resolve().parents[2]
SNAPSHOTS = Path(__file__).parent / "snapshots"
REQUIRED = "(required)"  # marks what a caller must give


def breaks(old, new, place=()):
    """What a script that was written for `old` would miss in `new`."""
    for name in sorted((old.keys() | new.keys()) - {REQUIRED}):
        here = (*place, name)
        if name not in new:
            yield f"{' > '.join(here)} is gone"
        elif REQUIRED in new[name] and REQUIRED not in old.get(name, {}):
            yield f"{' > '.join(here)} is now required"
        elif name in old:
            yield from breaks(old[name], new[name], here)


def leaves(names):
    return {name: {} for name in sorted(names)}


def variables():
    """Names that are looked up in the environment, directly or by a helper of the settings."""
    found = set()
    for file in (*ROOT.glob("config/**/*.py"), *ROOT.glob("research/**/*.py")):
        source, is_config = file.read_text("utf-8"), file.parent.name == "config"
        readers = r"\benviron\b|\bgetenv$|^env\b" + r"|^_\w+$" * is_config
        for node in ast.walk(ast.parse(source)) if re.search(readers, source) else ():
            match node:
                case ast.Call(func=reader, args=[ast.Constant(str(name)), *_]):
                    pass
                case ast.Subscript(reader, ast.Constant(str(name)), ast.Load()) if not isinstance(reader, ast.Name):
                    pass
                case _:
                    continue
            if re.fullmatch("[A-Z][A-Z0-9_]+", name) and re.search(readers, ast.unparse(reader)):
                found.add(name)
    return found - {"DJANGO_SETTINGS_MODULE"}


def commands():
    """Each command, such as `evaluate answers`, with the arguments that it has beyond Django's own."""
    djangos = {action.dest for action in BaseCommand().create_parser("", "")._actions}

    def walk(name, parser):
        own = [action for action in parser._actions if action.dest not in djangos]
        if kinds := next((action for action in own if isinstance(action, argparse._SubParsersAction)), None):
            for kind, inner in kinds.choices.items():
                yield from walk(f"{name} {kind}", inner)
        else:
            yield name, _arguments(own)

    names = sorted(name for name, app in get_commands().items() if app == "research")
    parsers = ((name, load_command_class("research", name).create_parser("redraft", name)) for name in names)
    return dict(command for name, parser in parsers for command in walk(name, parser))


def _arguments(actions):
    positions = [action for action in actions if not action.option_strings]
    return {
        name: leaves(
            ["(a switch)" if action.nargs == 0 else "(a value)", *map(str, action.choices or ())]
            + [REQUIRED] * action.required
        )
        for action in actions
        for name in action.option_strings or [f"argument {positions.index(action) + 1}"]
    }


def routes():
    from research.web.urls import socket_patterns

    def walk(patterns, start):
        for pattern in patterns:
            route = start + re.sub(r":\w+>", ">", str(pattern.pattern))
            yield from walk(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]

    return set(walk([*get_resolver().url_patterns, *socket_patterns], "/"))


def openapi():
    from research.api.urls import api

    return json.loads(json.dumps(api.get_openapi_schema(), cls=DjangoJSONEncoder))


def operations(description):
    """The tree of an OpenAPI description, free of the names that it gives its schemas and path parameters."""

    def shape(schema, required_mark):
        if "$ref" in schema:
            return shape(description["components"]["schemas"][schema["$ref"].rpartition("/")[2]], required_mark)
        tree = leaves([f"({schema['type']})"] if "type" in schema else [])
        tree |= leaves(f"={value}" for value in schema.get("enum", [schema["const"]] if "const" in schema else []))
        for option in (option for kind in ("anyOf", "oneOf", "allOf") for option in schema.get(kind, ())):
            tree |= shape(option, required_mark)
        for name in ("items", "additionalProperties", "propertyNames"):
            if isinstance(schema.get(name), dict):
                tree[f"({name})"] = shape(schema[name], required_mark)
        for name, field in schema.get("properties", {}).items():
            tree[name] = shape(field, required_mark) | leaves([required_mark] * (name in schema.get("required", ())))
        return tree

    def content(part, required_mark):
        return {kind: shape(form.get("schema", {}), required_mark) for kind, form in part.get("content", {}).items()}

    def operation(described):
        given = {
            f"?{one['name']}": (one, shape(one["schema"], REQUIRED))
            for one in described.get("parameters", ())
            if one["in"] != "path"
        }
        if body := described.get("requestBody"):
            given["body"] = body, content(body, REQUIRED)
        tree = {name: form | leaves([REQUIRED] * part.get("required", False)) for name, (part, form) in given.items()}
        return tree | {status: content(answer, "(always)") for status, answer in described["responses"].items()}

    return {
        f"{method.upper()} {re.sub(r'{[a-z_]+}', 'ID', path)}": operation(described)
        for path, methods in description["paths"].items()
        for method, described in methods.items()
    }


PRESENT = {
    "openapi": openapi,
    "commands": commands,
    "routes": lambda: leaves(routes()),
    "settings": lambda: leaves(variables()),
}


def broken_promises(name):
    old, new = json.loads((SNAPSHOTS / f"{name}.json").read_text("utf-8")), PRESENT[name]()
    return list(breaks(operations(old), operations(new)) if name == "openapi" else breaks(old, new))


def record():
    for name, present in PRESENT.items():
        file = SNAPSHOTS / f"{name}.json"
        for promise in broken_promises(name) if file.exists() else ():
            print(f"This breaks scripts: {promise}")
        file.write_text(json.dumps(present(), indent=1, sort_keys=True, ensure_ascii=False) + "\n", "utf-8")
        print(f"Wrote {file.relative_to(ROOT)}")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    record()
