"""Finding a bound or a claim by its name."""

from __future__ import annotations

from symbounds.bounds.bound import Bound
from symbounds.bounds.catalogue import CATALOGUE
from symbounds.bounds.mixtures import MIXTURE_BOUNDS, MixtureBound
from symbounds.bounds.names import NAMES
from symbounds.claims.ledgers import load_ledgers
from symbounds.claims.results import ClaimResult
from symbounds.claims.verification import Options, verify_ledgers
from symbounds.kernel.errors import InputError
from symbounds.support.files import FilePath
from symbounds.support.messages import unknown_name
from symbounds.support.progress import Progress, unwatched


def look_up(
    name: str, *, file: FilePath | None = None, progress: Progress = unwatched
) -> tuple[Bound | MixtureBound | None, ClaimResult | None]:
    """The bound and the verified claim that have this name, of which one may be None.

    Without a claim ``file``, they come from the catalogue and the installed ledgers.

    >>> look_up("gen-tail")[0].name
    'gen_tail'
    """
    ledgers = load_ledgers([] if file is None else [file])
    bounds: dict[str, Bound | MixtureBound] = {**CATALOGUE, **MIXTURE_BOUNDS} if file is None else {}
    ids = [claim.id for ledger in ledgers for claim in ledger.claims]
    bound, claim = _among(str(name), list(bounds)), _among(str(name), ids)
    if bound is None and claim is None:
        error = unknown_name("bound or claim", name, dict.fromkeys([*bounds, *ids]))
        raise InputError(f"{error}; for a claim of your own, give its file too") if file is None else error
    result = None if claim is None else verify_ledgers(ledgers, NAMES, Options(only=[claim]), progress=progress)[claim]
    return bounds.get(bound or ""), result


def _among(name: str, known: list[str]) -> str | None:
    """Bounds are written ball_sum and claims ball-sum; either spelling finds both."""
    return next((each for each in (name, name.replace("-", "_"), name.replace("_", "-")) if each in known), None)
