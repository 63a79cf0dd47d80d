"""Getting the kernel's word on a ledger's closed forms: from a stored certificate, or by building one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from symbounds.claims.ledgers import Ledger
from symbounds.claims.reading import Reading, read_inequality, with_definitions
from symbounds.claims.replaying import read_certificate
from symbounds.claims.verdict import Verdict
from symbounds.claims.wording import verdict_of
from symbounds.export.premises import concluded, taken_as_given
from symbounds.kernel.certificates import Certificate, denial, replay
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.rules import opening
from symbounds.kernel.terms import Statement
from symbounds.support.files import write_atomically
from symbounds.support.records import within
from symbounds.syntax.reader import Definition


class Certifier:
    """The closed forms of one ledger, by key. Each is read, replayed or built once, when first wanted."""

    def __init__(self, ledger: Ledger, names: Mapping[str, Definition], *, timeout: float, reprove: bool) -> None:
        self.ledger, self._names, self._timeout, self._reprove = ledger, names, timeout, reprove
        self.claims = {key: claim for claim in ledger.claims for key in claim.inequalities}
        self._readings: dict[str, Reading] = {}
        self._verdicts: dict[str, Verdict] = {}
        self._building: list[str] = []

    def __reduce__(self) -> tuple[object, ...]:
        """A spawned worker reads the claims for itself, since guided proofs are code."""
        return partial(Certifier, timeout=self._timeout, reprove=self._reprove), (self.ledger, self._names)

    def reading(self, key: str) -> Reading:
        if key not in self._readings:
            claim = self.claims[key]
            with within(self.ledger.place(key)):
                names = with_definitions(claim.define, self._names)
                self._readings[key] = read_inequality(claim.inequalities[key], names, self.ledger.variables)
        return self._readings[key]

    def premises(self, key: str) -> dict[str, Statement]:
        """The statements that a part of a linked derivation may take as given, by key."""
        claim = self.claims[key]
        given = [self.ledger.by_id[name] for name in claim.premises if claim.is_linked]
        return {name: self.reading(name).statement for premise in given for name in premise.inequalities}

    def file(self, key: str) -> Path | None:
        return None if self.ledger.folder is None else self.ledger.folder / f"{key}.json"

    def stored(self, key: str) -> Verdict | None:
        """The verdict of a stored certificate, if one is to be used. Raises ProofError if it is stale."""
        file = self.file(key)
        if self._reprove or file is None or not file.exists():
            return None
        try:
            certificate = read_certificate(file)
        except InputError as error:
            raise ProofError(str(error)) from None
        self._verdicts[key] = self._replayed(key, certificate)
        return self._verdicts[key]

    def store(self, key: str, certificate: Certificate) -> None:
        if (file := self.file(key)) is not None:
            write_atomically(file, certificate.to_json())

    def build(self, key: str) -> Verdict:
        """Try the suggested witness, the guided proof or the suggested values, and then the search."""
        if key in self._building:
            raise ProofError(f"these proofs rest on each other: {', '.join(self._building)}")
        self._building.append(key)
        try:
            if key not in self._verdicts:
                with within(self.ledger.place(key)):
                    self._verdicts[key] = self._build(key)
            return self._verdicts[key]
        finally:
            self._building.pop()

    def lemma(self, key: str) -> Certificate:
        """The proof of an earlier result, for use in another."""
        if self.claims[key].assumed:
            raise ProofError(f"the result {key} is only assumed; to use it, list it among the premises")
        try:
            verdict = self._verdicts[key] if key in self._verdicts else self.stored(key)
        except ProofError:
            verdict = None
        verdict = self.build(key) if verdict is None else verdict
        if verdict.verdict != "proved" or verdict.certificate is None:
            raise ProofError(f"the result {key} can't be used, for it is {verdict.verdict}; is it meant as a premise?")
        return verdict.certificate

    def _build(self, key: str) -> Verdict:
        reading = self.reading(key)
        try:
            suggested = self._suggested(key, reading)
            if suggested is not None:
                return self._replayed(key, suggested)
        except ProofError as error:
            if reading.proof is not None:
                return Verdict("unknown", reading.statement, reason=str(error))
            searched = self._searched(key)
            hint = "witness" if reading.witness else "value"
            return replace(searched, warnings=(*searched.warnings, f"the suggested {hint} was of no use: {error}"))
        return self._searched(key)

    def _searched(self, key: str) -> Verdict:
        """Premises are used only for what can't be settled without them."""
        from symbounds.claims.checking import check_statement  # replaying needs no prover
        from symbounds.prover.linking import prove_from

        reading, premises = self.reading(key), self.premises(key)
        alone = check_statement(reading.statement, timeout=self._timeout / (3 if premises else 1), stretch=False)
        if alone.verdict != "unknown" or not premises:
            return alone
        try:
            return self._replayed(
                key, prove_from(reading.statement, premises, take=reading.take, timeout=self._timeout)
            )
        except ProofError as error:
            return replace(alone, reason=f"it was not shown to follow from its premises: {error}", findings=None)

    def _suggested(self, key: str, reading: Reading) -> Certificate | None:
        statement, point = reading.statement, reading.witness
        if point and statement.exists:
            return Certificate(statement, "refuted", self._prove(key, denial(statement, point)).proof, point)
        if point:
            return Certificate(
                statement, "undefined" if self.claims[key].expect == "undefined" else "refuted", (), point
            )
        if reading.proof is not None:
            return self._prove(key, statement)
        if not statement.exists or len(reading.take) < len(statement.exists) or self.premises(key):
            return None
        from symbounds.prover.search import prove_by_taking

        values = [reading.take[name] for name in statement.exists]
        return Certificate(statement, "proved", prove_by_taking(opening(statement), values, timeout=self._timeout))

    def _prove(self, key: str, statement: Statement) -> Certificate:
        from symbounds.guided.proof import prove_guided
        from symbounds.prover.search import prove_statement

        reading = self.reading(key)
        if reading.proof is None:
            return prove_statement(statement, timeout=self._timeout)
        lemmas = _Lemmas(self, self.premises(key))
        return concluded(prove_guided(statement, reading.proof, lemmas=lemmas, names=reading.names).proof, statement)

    def _replayed(self, key: str, certificate: Certificate) -> Verdict:
        if certificate.statement != self.reading(key).statement:
            raise ProofError("it is a certificate of another statement")
        try:
            checked = replay(certificate)
        except InputError as error:
            raise ProofError(str(error)) from None
        if checked.verdict == "derived" and not set() < set(checked.premises) <= set(self.premises(key).values()):
            raise ProofError("it rests on other premises than the claim's")
        return verdict_of(checked)


class _Lemmas(Mapping[str, Certificate]):
    """A ledger's results, each proved only if a proof asks for it. A claim's premises are taken as given."""

    def __init__(self, certifier: Certifier, premises: Mapping[str, Statement]) -> None:
        self._certifier, self._premises = certifier, premises

    def __getitem__(self, key: str) -> Certificate:
        if key not in self:
            raise KeyError(key)
        return taken_as_given(self._premises[key]) if key in self._premises else self._certifier.lemma(key)

    def __contains__(self, key: object) -> bool:
        return key in self._certifier.claims

    def __iter__(self) -> Iterator[str]:
        return iter(self._certifier.claims)

    def __len__(self) -> int:
        return len(self._certifier.claims)
