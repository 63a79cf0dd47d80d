"""Every command of release 0.1.0 keeps its flags, and every result its JSON keys and attributes."""

import shlex
from copy import deepcopy

import pytest

from tests.released.surface import (
    broken_command_lines,
    command_at,
    describe_command,
    documents,
    lost_keys,
    record,
    result_of,
    shape,
)

COMMANDS, OUTPUTS, RESULTS, MANUAL = map(record, ("commands", "outputs", "results", "manual"))
pytestmark = pytest.mark.usefixtures("in_a_copy")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_lost_nothing(name):
    command, left = command_at(name.split()[1:])
    assert (left, list(broken_command_lines(COMMANDS[name], describe_command(command)))) == ([], [])


@pytest.mark.parametrize("line", OUTPUTS)
def test_json_output_has_lost_nothing(line, cli):
    run = cli(*shlex.split(line), "--json")
    assert run.status == OUTPUTS[line]["status"], run.err
    assert lost_keys(OUTPUTS[line]["keys"], documents(run.out)) == []


@pytest.mark.parametrize("expression", RESULTS)
def test_a_result_has_lost_nothing(expression):
    result, released = result_of(expression), RESULTS[expression]
    assert set(released["attributes"]) <= set(dir(result))
    if "keys" in released:
        assert lost_keys(released["keys"], result.to_json()) == []


@pytest.mark.parametrize("page", MANUAL)
def test_the_released_manual_still_imports_and_parses(page):
    for line in MANUAL[page]:
        if line.startswith("symbounds "):
            command, words = command_at(shlex.split(line, comments=True)[1:])
            command.make_context(command.name, words)  # raises if the words don't suit it
        else:
            exec(line, {})


def test_a_lost_key_is_seen():
    released = shape({"rows": [{"value": "1", "at": None}], "ok": True})
    assert lost_keys(released, {"rows": [{"value": "2", "at": 3, "new": 0}], "ok": False}) == []
    assert lost_keys(released, {"rows": [{"value": 2}], "ok": True}) == [".rows[].at:", ".rows[].value:str"]


def test_a_lost_flag_is_seen():
    def broken(name, other):
        return set(broken_command_lines(COMMANDS[f"symbounds {name}"], COMMANDS[f"symbounds {other}"]))

    assert broken("budget laplace", "budget sigma") == {"--delta has become required"}
    assert broken("eval", "sweep") == {"--mixture is gone"}
    assert "0 takes other values" in broken("verify", "replay")
    today = deepcopy(COMMANDS["symbounds eval"])
    today["flags"]["--digits"]["default"] = "14"
    assert list(broken_command_lines(COMMANDS["symbounds eval"], today)) == ["--digits has another default"]
