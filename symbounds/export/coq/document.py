"""The file: the part of the prelude that is needed, small lemmas, the proof and, last, the theorem."""

from __future__ import annotations

import re
import sys
import textwrap
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from symbounds.export.coq.facts import Assumption, Fact, Function, Lemma, Part, Phrase
from symbounds.export.coq.integers import integer_claim
from symbounds.export.coq.wording.notation import Uncovered, argument, inner_name, type_of
from symbounds.export.coq.wording.theorems import Theorem, theorem_of
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.errors import InputError, LimitError, UndefinedError
from symbounds.kernel.terms import Term, is_integer
from symbounds.syntax.write.text import to_text

MAX_COQ_CHARACTERS = 20_000_000
_PRELUDE = ("numbers", "calculus", "limits", "sums", "trigonometry", "gaussian", "stirling")
_DEPTH = 50_000  # of Python's calls: a proof is translated from its root
_WORD = re.compile(r"[A-Za-z_][\w']*")


def coq_file(certificate: Certificate) -> str:
    """The file for a certificate whose steps record their open side conditions. It doesn't replay them."""
    depth = sys.getrecursionlimit()
    sys.setrecursionlimit(max(depth, _DEPTH))
    try:
        return _file(certificate, theorem_of(certificate))
    except (Uncovered, UndefinedError) as error:
        raise InputError(f"can't export this certificate to Coq: there is no translation of {error}") from None
    finally:
        sys.setrecursionlimit(depth)


def _file(certificate: Certificate, theorem: Theorem) -> str:
    script = _Script()
    proof = script.word(theorem.proof, [])
    steps = "\n".join(script.commands)
    statement = "\n".join(f"  {line}" for line in theorem.lines)
    vocabulary = _prelude_for(statement + " factorial_is_fact" * ("log_gamma" in _prelude_for(statement)))
    lemmas = _prelude_for(statement + steps + " ".join(vocabulary))
    imports = ["From Coquelicot Require Import Coquelicot."] * bool({"erf", "stirling_step"} & lemmas.keys())
    imports += ["From Coq Require Import Reals Lra Lia Psatz."]
    imports += ["From Interval Require Import Tactic."] * ("interval with" in steps)
    sections = [
        _comment(
            f"Written by symbounds from a certificate about this claim: {to_text(certificate.statement)}",
            f"{theorem.meaning}. That is Theorem {theorem.name}, at the end of the file. Check it with coqc.",
            "Coq gives a value to 1/0 and ln 0, so the lines marked as defined say where each term has a true one."
            " Only the theorem and the definitions that it uses need be read.",
        ),
        "\n".join(
            [
                'Set Warnings "-ambiguous-paths".',
                *imports,
                "Local Open Scope R_scope.",
                "Unset Lia Cache.",
                "Unset Nra Cache.",
            ]
        ),
        *vocabulary.values(),
        *(block for name, block in lemmas.items() if name not in vocabulary),
        steps,
        f"Theorem {theorem.name} :\n{statement}.\nProof. {_computing(statement)}exact {proof}. Qed.",
        _comment(f"To see what it rests on, which takes some seconds, add: Print Assumptions {theorem.name}."),
    ]
    return "\n\n".join(sections) + "\n"


def _computing(statement: str) -> str:
    """Left to itself, Coq would work out a large power of ten very slowly."""
    powers = dict.fromkeys(re.findall(r"IZR \(([-\d *]*10 \^ \d{3,})\)", statement))
    return "".join(
        f"let z := eval vm_compute in ({each})%Z in replace ({each})%Z with z by (vm_compute; reflexivity). "
        for each in sorted(powers, key=len, reverse=True)
    )


def _comment(*paragraphs: str) -> str:
    """Coq reads nested comments and strings within a comment."""
    safe = (re.sub(r"(?<=\()(?=\*)|(?<=\*)(?=\))", " ", each).replace('"', "''") for each in paragraphs)
    indent = " " * 3
    wrapped = (textwrap.fill(each, 100, initial_indent=indent, subsequent_indent=indent) for each in safe)
    return "(* " + "\n\n".join(wrapped).lstrip() + " *)"


@cache
def _prelude() -> dict[str, str]:
    """Its paragraphs, each by the name that it defines."""
    folder = files(__package__) / "prelude"
    blocks = [block.strip() for name in _PRELUDE for block in (folder / f"{name}.v").read_text("utf-8").split("\n\n")]
    return {re.findall(r"^(?:Definition|Fixpoint|Lemma|Ltac) (\w+)", block, re.MULTILINE)[0]: block for block in blocks}


def _prelude_for(text: str) -> dict[str, str]:
    words, needed = set(_WORD.findall(text)), {}
    for name, block in reversed(_prelude().items()):
        if name in words:
            needed[name] = block
            words.update(_WORD.findall(re.sub(r"\(\*.*\*\)", "", block)))
    return dict(reversed(needed.items()))


@dataclass
class _Frame:
    """The body of a function, with the facts that are named in it."""

    bound: frozenset[Term | Fact]
    names: dict[Fact, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)


class _Script:
    """Each fact is written once, just inside the innermost function that binds something of it."""

    def __init__(self) -> None:
        self.commands: list[str] = []
        self._names: dict[Fact | Lemma, str] = {}
        self._count = self._size = 0

    def _fresh(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def word(self, part: Part, frames: list[_Frame]) -> str:
        if isinstance(part, Fact):
            return self._fact(part, frames)
        if isinstance(part, Lemma):
            if part not in self._names:
                self._names[part] = self._fresh("step")
                self.commands.append(f"Lemma {self._names[part]} : {part.statement}.\nProof. {part.tactic}. Qed.")
            return self._names[part]
        return argument(part) if isinstance(part, Term) else part.text if isinstance(part, Phrase) else str(part)

    def _fact(self, fact: Fact, frames: list[_Frame]) -> str:
        if len(fact.parts) == 1 and isinstance(fact.parts[0], Fact | Lemma | Phrase):
            return self.word(fact.parts[0], frames)
        if isinstance(fact, Function) and not (fact.variables or fact.assumptions):
            return self._fact(fact.body, frames)
        depth = len(frames)
        while depth and frames[depth - 1].bound.isdisjoint(fact.free):
            depth -= 1
        if not depth and fact.free:
            raise Uncovered("a step that uses a variable or a hypothesis outside its place")
        frames = frames[:depth]
        names = frames[-1].names if frames else self._names
        if fact not in names:
            if isinstance(fact, Assumption):
                raise Uncovered("a step that uses a hypothesis outside its place")
            text = self._function(fact, frames) if isinstance(fact, Function) else self._application(fact, frames)
            names[fact] = self._fresh("fact")
            if frames:
                frames[-1].lines.append(f"let {names[fact]} := {text} in")
            else:
                self.commands.append(f"Definition {names[fact]} := {text}.")
        return names[fact]

    def _application(self, fact: Fact, frames: list[_Frame]) -> str:
        text = " ".join([self.word(part, frames) for part in fact.parts])
        self._size += len(text)
        if self._size > MAX_COQ_CHARACTERS:
            raise LimitError(f"a file for Coq may have {MAX_COQ_CHARACTERS:,} characters at most")
        return text

    def _function(self, function: Function, frames: list[_Frame]) -> str:
        frame = _Frame(frozenset([*function.variables, *function.assumptions]))
        binders = [(inner_name(each), type_of(each)) for each in function.variables]
        wholes = [(each, inner_name(each)) for each in function.variables if is_integer(each)]
        binders += [(f"whole_{name}", integer_claim(each, name)) for each, name in wholes]
        for assumption in function.assumptions:
            frame.names[assumption] = self._fresh("given")
            binders.append((frame.names[assumption], assumption.claim.text))
        result = self._fact(function.body, [*frames, frame])
        head = " ".join(f"({name} : {claim})" for name, claim in binders)
        return "\n  ".join([f"fun {head} =>", *frame.lines, result])
