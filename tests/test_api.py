"""The public names are kept for good, so each follows the style of notes/api.md and is listed there."""

import doctest
import inspect
import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest

import symbounds
from tests import reference

NAMES = [f"{module}.{name}" for module in reference.MODULES for name in import_module(module).__all__]
# Each of these has one spelling everywhere: eps, N, Z, digits, where, integers, timeout, confidence.
OTHER_SPELLINGS = {"epsilon", "n", "z", "precision", "dps", "ints", "time_limit", "level"}


def named(path):
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


def functions_of(value):
    if not inspect.isclass(value):
        return [value] if inspect.isfunction(value) else []
    members = inspect.getmembers(value, inspect.isfunction)
    return [function for name, function in members if not name.startswith("_")]


def test_the_reference_page_is_up_to_date():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), (
        "run `make api`, or `python -m tests.reference`"
    )


@pytest.mark.parametrize("module", reference.MODULES[:3])
def test_no_public_name_is_replaced_by_importing_a_module(module):
    package = import_module(module)
    modules = {part.name for part in pkgutil.iter_modules(package.__path__)}
    assert modules & set(package.__all__) <= {"budget", "mechanisms"}


@pytest.mark.parametrize("path", NAMES)
def test_each_public_name_has_an_example_that_pytest_runs(path, pytestconfig):
    value = named(path)
    home = value if callable(value) or inspect.ismodule(value) else symbounds  # a table has no docstring of its own
    collected = doctest.DocTestFinder().find(inspect.getmodule(home))
    assert any(test.examples and test.docstring == home.__doc__ for test in collected)
    assert pytestconfig.getoption("doctestmodules")


@pytest.mark.parametrize("path", NAMES)
def test_arguments_are_typed_and_named_alike(path):
    for function in functions_of(named(path)):
        signature = inspect.signature(function)
        assert signature.return_annotation is not signature.empty
        assert not OTHER_SPELLINGS & signature.parameters.keys()
        for name in {"N", "Z", "eps", "delta", "where", "integers", "timeout"} & signature.parameters.keys():
            assert signature.parameters[name].kind is inspect.Parameter.KEYWORD_ONLY, (function, name)


def test_errors_have_one_base():
    errors = [value for value in map(named, NAMES) if inspect.isclass(value) and issubclass(value, BaseException)]
    assert errors
    assert [error for error in errors if not issubclass(error, symbounds.SymboundsError)] == []


def test_one_import_reaches_everything_and_loads_nothing():
    script = (
        "import sys, symbounds; assert not {'flint', 'sympy'} & set(sys.modules);"
        "symbounds.budget.sigma, symbounds.mechanisms.audit"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_version(cli):
    run = cli("--version")
    assert (run.status, run.out) == (0, f"symbounds {symbounds.__version__}\n")


def test_a_result_can_be_passed_on_as_a_number():
    budget = symbounds.budget
    each = budget.share(total=1, count=20, delta=1e-6)
    assert budget.compose(eps=each, count=20, delta=1e-6).lower <= 1
    assert budget.error_bar(eps=each) == budget.error_bar(eps=str(each))
    assert budget.laplace(eps=budget.share(total=1, count=3)).exact == 3
