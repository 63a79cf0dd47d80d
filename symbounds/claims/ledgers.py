"""Finding claims: installed ledgers, Python modules and packages, and claim files."""

from __future__ import annotations

import importlib
import importlib.metadata
import os
import pkgutil
import sys
import traceback
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from types import ModuleType
from typing import Any, SupportsIndex

from symbounds.claims.claim import Claim
from symbounds.claims.files import Variable, read_claim_file
from symbounds.kernel.errors import InputError
from symbounds.support.files import FilePath, read_text
from symbounds.support.messages import quoted, unknown_name
from symbounds.support.records import within

ENTRY_POINT = "symbounds.ledgers"


@dataclass(frozen=True)
class Ledger:
    """Claims that belong together, and the folder of their certificates, if they have one."""

    title: str
    claims: tuple[Claim, ...]
    folder: Path | None = None
    installed: bool = False
    path: Path | None = None
    variables: Mapping[str, Variable] = field(default_factory=dict)
    reload: Callable[[], Ledger] | None = field(default=None, compare=False)  # for one that comes from Python code

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """A spawned worker runs a module's code again, for not all that it defines can be pickled."""
        return super().__reduce_ex__(protocol) if self.reload is None else (self.reload, ())

    def __post_init__(self) -> None:
        spellings = Counter(claim.id.casefold() for claim in self.claims)  # some file systems ignore case
        for claim in self.claims:
            if spellings[claim.id.casefold()] > 1:
                raise InputError(f"two claims have the id {claim.id!r}")

    def place(self, key: str) -> str:
        """How a message about one of its claims begins."""
        return f"claim {key}" if self.path is None else f"{self.path}: claim {key}"

    @cached_property
    def by_id(self) -> dict[str, Claim]:
        return {claim.id: claim for claim in self.claims}

    def with_premises(self, ids: Iterable[str]) -> list[Claim]:
        """The claims named and all that they rest on, each after its premises. Refuses a link that leads nowhere."""
        graph: dict[str, Sequence[str]] = {}
        pending = list(ids)
        while pending:
            if (name := pending.pop()) not in graph:
                claim = self.by_id[name]
                for link in filter(None, (*claim.premises, claim.repair)):
                    if link not in self.by_id:
                        raise InputError(f"{self.place(name)}: {unknown_name('claim', link, self.by_id)}")
                for link in claim.premises if claim.is_linked else ():
                    if self.by_id[link].statement is None:
                        raise InputError(f"{self.place(name)}: its premise {link} has no statement to prove it from")
                graph[name] = claim.premises
                pending += graph[name]
        try:
            return [self.by_id[name] for name in TopologicalSorter(graph).static_order()]
        except CycleError as error:
            cycle = error.args[1]
            raise InputError(f"{self.place(cycle[0])}: circular premises: {', '.join(cycle)}") from None


def load_ledgers(paths: Iterable[FilePath]) -> list[Ledger]:
    """The ledgers in these files, or the installed ones if there are no files."""
    return [read_ledger(file) for path in paths for file in _files_at(path)] or installed_ledgers()


def _files_at(path: FilePath) -> list[FilePath]:
    """A folder that is not a package stands for the claim files in it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a Claim or the path of a file, not {quoted(path)}")
    if not os.path.isdir(path) or os.path.isfile(Path(path, "__init__.py")):
        return [path]
    if files := sorted(Path(path).glob("*.claims.toml")):
        return [*files]
    raise InputError(f"the folder {path} holds no file named *.claims.toml")


def installed_ledgers() -> list[Ledger]:
    """The ledgers that installed packages offer, the bundled one among them."""
    entries = sorted(importlib.metadata.entry_points(group=ENTRY_POINT), key=lambda entry: entry.name)
    return [_installed_ledger(entry.name, entry.value) for entry in entries]


def _installed_ledger(name: str, target: str) -> Ledger:
    with _blaming(f"the ledger {target}"):
        module = importlib.metadata.EntryPoint(name, target, ENTRY_POINT).load()
        return replace(_ledger_of(module, name), reload=partial(_installed_ledger, name, target))


def read_ledger(path: FilePath) -> Ledger:
    """A TOML claim file, or a Python module or package of claims. Python is run, as by ``import``."""
    path = Path(path)
    if path.suffix.lower() == ".py" or os.path.isfile(path / "__init__.py"):
        with _blaming(str(path)):
            return replace(_ledger_of(_import_path(path), path.stem, path), reload=partial(read_ledger, path))
    title, variables, claims, _ = read_claim_file(path)
    with within(str(path)):
        return Ledger(title or path.name, claims, _folder_beside(path), path=path, variables=variables)


def _folder_beside(path: Path) -> Path:
    return path.with_name(path.stem.removesuffix(".claims") + ".certificates")


def _ledger_of(module: ModuleType, name: str, path: Path | None = None) -> Ledger:
    file = Path(module.__file__ or "")
    is_package = hasattr(module, "__path__")
    claims = [claim for part in _with_submodules(module) for claim in getattr(part, "CLAIMS", ())]
    if not claims or not all(isinstance(claim, Claim) for claim in claims):
        raise InputError("CLAIMS must be defined, as a list of Claim records")
    folder = file.with_name("certificates") if is_package else _folder_beside(file)
    return Ledger(str(getattr(module, "TITLE", name)), tuple(claims), folder, installed=path is None, path=path)


def _with_submodules(module: ModuleType) -> list[ModuleType]:
    """A package and its modules, those in ``ORDER`` first. A subpackage that lists no claims itself is searched too."""
    found = [part.name for part in pkgutil.iter_modules(getattr(module, "__path__", [])) if part.name != "__main__"]
    modules = [module]
    for name in [*getattr(module, "ORDER", ()), *sorted(found)]:
        part = importlib.import_module(f"{module.__name__}.{name}")
        modules += [part] if hasattr(part, "CLAIMS") else _with_submodules(part)
    return list(dict.fromkeys(modules))


def _import_path(path: Path) -> ModuleType:
    """Import under a name of its own, with the file's neighbours importable meanwhile, as they are for a script."""
    file = (path / "__init__.py" if path.is_dir() else path).resolve()
    source = read_text(file)
    name = f"_symbounds_ledger_{zlib.crc32(bytes(file)):08x}"
    for stale in [loaded for loaded in sys.modules if loaded.startswith(name)]:
        del sys.modules[stale]
    module = sys.modules[name] = ModuleType(name)
    module.__path__, module.__package__ = [str(file.parent)], name
    if file.name != "__init__.py":  # its folder stands in as a package, for relative imports
        module = sys.modules[f"{name}.{file.stem}"] = ModuleType(f"{name}.{file.stem}")
        module.__package__ = name
    module.__file__ = str(file)
    sys.path.insert(0, str(file.parent))
    try:
        # Compiled afresh: cached bytecode would miss an edit made within the same second.
        exec(compile(source, file, "exec"), module.__dict__)
    finally:
        sys.path.remove(str(file.parent))
    return module


@contextmanager
def _blaming(source: str) -> Iterator[None]:
    """Turn whatever a ledger's own code raises into one line, and keep what it prints out of JSON output."""
    try:
        with within(source), redirect_stdout(sys.stderr):
            yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{source}: {describe_crash(error)}") from error


def describe_crash(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    place = "" if isinstance(error, SyntaxError) else f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
    return f"{type(error).__name__}: {error}{place}"
