"""What a release offered is still offered. `surface.json` is only ever added to."""

import dataclasses
import inspect
import json
from pathlib import Path

import pytest
import typer.main

import grep_agent
import library
from grep_agent.cli.app import app

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_text())


def members(thing):
    if dataclasses.is_dataclass(thing):
        return [field.name for field in dataclasses.fields(thing)]
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return [base.__name__ for base in thing.__mro__]
    return list(inspect.signature(thing).parameters)


def paths(value, prefix=""):
    """Every field of a JSON document, as `hits.file`."""
    if isinstance(value, list):
        return {path for item in value for path in paths(item, prefix)}
    if not isinstance(value, dict) or prefix.endswith("arguments."):
        return set()
    return {
        p for name, item in value.items() for p in {prefix + name, *paths(item, f"{prefix}{name}.")}
    }


@pytest.mark.parametrize("name", RELEASED["python"])
def test_a_public_name_keeps_its_members_in_order(name):
    package, _, attribute = name.partition(".")
    module = {"library": library, "grep_agent": grep_agent}[package]
    assert attribute in module.__all__
    released = RELEASED["python"][name]
    assert members(getattr(module, attribute))[: len(released)] == released


@pytest.mark.parametrize("name", RELEASED["flags"])
def test_a_command_keeps_its_flags(name):
    command = typer.main.get_command(app).commands[name]
    assert set(RELEASED["flags"][name]) <= {f for option in command.params for f in option.opts}


@pytest.mark.parametrize("line", RELEASED["json"])
def test_a_command_keeps_its_json_fields(line, cli, texts, server, monkeypatch):
    (texts / "empty.txt").touch()
    monkeypatch.setenv("GREP_AGENT_URL", server.url)
    server.script("Tapin [1]")
    assert set(RELEASED["json"][line]) <= paths(cli(*line.split(), "--json").json)
