"""Proofs that read like the pencil ones. The script gives the ideas, and the automatic prover fills in the rest."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType

from symbounds.export.labels import Label
from symbounds.export.tree import Draft
from symbounds.guided import rules, sums
from symbounds.guided.goals import complete, describe, open_conclusions, require_open, search, take_step, take_steps
from symbounds.guided.setting import Setting, named
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.errors import InputError
from symbounds.kernel.rules import Proof, Step, opening
from symbounds.kernel.terms import Statement, Term, is_integer, substitute, variable
from symbounds.support.messages import quoted, unknown_name
from symbounds.syntax.reader import Definition, read_statement
from symbounds.syntax.write.text import to_text

GOAL_TIMEOUT = 20.0  # seconds of search for each goal that a script leaves open


def prove_guided(
    statement: Statement,
    script: Callable[[GuidedProof], object],
    *,
    lemmas: Mapping[str, Certificate] = MappingProxyType({}),
    names: Mapping[str, Definition] = MappingProxyType({}),
    timeout: float = GOAL_TIMEOUT,
) -> Certificate:
    """Run a script on a statement. Raises StepError if a step fails. Only ``replay`` vouches for the result."""
    root = _root_of(statement, "the end of the proof")
    script(GuidedProof(root, Setting(lemmas, names, timeout, statement.variables, {})))
    return Certificate(statement, "proved", complete(root, timeout))


class GuidedProof:
    """The proof of one goal, which a claim's ``proof`` function is given. Formulas are text, as in claims.

    A step either adds to what is known or changes the goal. One that raises a goal of its own returns a GuidedProof
    for it, to be guided in turn or ignored: whatever is open at the end goes to the automatic prover.

    >>> from symbounds import Claim, verify
    >>> def proof(p):
    ...     p.logs()
    ...     p.induction("n", start=1)
    >>> verify(Claim("factorial", "n! <= n^n", where="n >= 1", integers="n", proof=proof))["factorial"].verdict
    'proved'
    """

    def __init__(self, node: Draft, setting: Setting) -> None:
        self._root = self._draft = node
        self._setting = setting

    @property
    def goal(self) -> str:
        """What is left to show."""
        return describe(self._draft.goal.conclusion)

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """What is known."""
        return tuple(map(to_text, self._draft.goal.context.hypotheses))

    def __repr__(self) -> str:
        return "\n".join([*(f"given: {hypothesis}" for hypothesis in self.hypotheses), f"goal: {self.goal}"])

    def __enter__(self) -> GuidedProof:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            self.auto()

    def let(self, /, **formulas: object) -> None:
        """Name some formulas, for the steps that follow."""
        for name, formula in formulas.items():
            self._setting = self._setting.abbreviating(name, self._setting.term(formula))

    def take(self, /, **values: object) -> None:
        """Choose the values that the statement says exist. Their names then stand for them."""
        statement = self._draft.goal.conclusion
        exists = statement.exists if isinstance(statement, Statement) else ()
        for name, formula in values.items():
            bound, term = named(name, exists, "variable said to exist"), self._setting.term(formula)
            if bound.op == "int" and not is_integer(term):
                raise InputError(f"{name} is an integer, and {quoted(formula)} may not be; round it with floor or ceil")
            self._setting = self._setting.abbreviating(name, term)
            self._draft.witnesses = {**self._draft.witnesses, bound: term}

    def have(self, relation: object) -> GuidedProof:
        """Prove a relation, and know it from here on."""
        origin = _origin("have", relation)
        proof, rest = rules.have(self._draft, self._setting.relation(relation), Label.HAVE, origin)
        self._go_on(rest)
        return self._branch(proof)

    def chain(self, first: str, /, *links: str) -> tuple[GuidedProof, ...]:
        """Prove each link of ``"a", "<= b", "< c"``, and know the relation between the ends. Returns the links."""
        text = " ".join(map(str, (first, *links)))
        origin, relations = _origin("chain", text), self._setting.relations(text)
        if not relations or any(a.args[1] is not b.args[0] for a, b in pairwise(relations)):
            raise InputError(f"{origin}: a chain has the form a <= b < c")
        proofs, rest = rules.chain(self._draft, relations, origin)
        self._go_on(rest)
        return tuple(map(self._branch, proofs))

    def suffices(self, relation: object) -> GuidedProof:
        """Make a relation the goal. Returns the proof that the old goal follows from it."""
        origin = _origin("suffices", relation)
        self._open(origin)
        self._draft, rest = rules.have(self._draft, self._setting.relation(relation), Label.SUFFICES, origin)
        return self._branch(rest)

    def cases(self, condition: object, /, *conditions: object) -> tuple[GuidedProof, ...]:
        """Divide the goal: a case for each condition, in which those before it fail, and a last in which all fail."""
        draft, cases = self._draft, []
        for text in (condition, *conditions):
            step = Step("split", (self._setting.relation(text),), Label.CASES)
            *_, case, draft = take_step(draft, step, _origin("cases", text))
            cases.append(case)
        return tuple(map(self._branch, [*cases, draft]))

    def parts(self) -> tuple[GuidedProof, ...]:
        """Divide a statement into its conclusions. Without this, a step that changes the goal works on the last."""
        statement, draft = self._draft.goal.conclusion, self._draft
        if isinstance(statement, Term):
            return (self,)
        remaining = open_conclusions(draft, _origin("parts"))[::-1]
        wanted = [substitute(conclusion, draft.witnesses) for conclusion in statement.conclusions]
        return tuple(self._branch(next(part for part in remaining if part.goal.conclusion is each)) for each in wanted)

    def rewrite(self, equality: object) -> GuidedProof:
        """Prove ``"old == new"``, then write new for old in the goal and in what is known."""
        origin, relation = _origin("rewrite", equality), self._setting.relation(equality)
        if relation.op != "==":
            raise InputError(f"{origin}: it must be an equality, old == new")
        self._open(origin)
        proof, rest = rules.have(self._draft, relation, Label.REWRITE, origin)
        self._draft = take_step(rest, Step("substitute", relation.args, Label.REWRITE), origin)[-1]
        return self._branch(proof)

    def logs(self, fact: object = None) -> None:
        """Take logarithms of the goal's two positive sides or, if a known ``fact`` is given, of that."""
        if fact is None:
            origin = _origin("logs")
            relation = self._open(origin)
            self._draft, rest = rules.have(self._draft, rules.in_logs(relation), Label.LOGS, origin)
            rules.exchange_logs(rest, relation, origin, known_in_logs=True)
        else:
            origin, relation = _origin("logs", fact), self._setting.relation(fact)
            proof, rest = rules.have(self._draft, rules.in_logs(relation), Label.LOGS_OF_FACT, origin)
            rules.exchange_logs(proof, relation, origin, known_in_logs=False)
            self._go_on(rest)

    def induction(self, name: str, /, *, start: object, index: str = "m") -> tuple[GuidedProof, GuidedProof]:
        """Prove the goal by induction on an integer. Returns the base, and the step from ``index`` to ``index + 1``."""
        origin, last = _origin("induction on", name), self._setting.variable(name)
        relation, first = self._open(origin), self._setting.term(start)
        counter = variable(self._setting.new_name(index), integer=True)
        claim = substitute(relation, {last: counter})
        *earlier, step, _ = take_step(
            self._draft, Step("induction", (claim, counter, first, last), Label.INDUCTION), origin
        )
        base = next(draft for draft in earlier if draft.goal.conclusion is substitute(claim, {counter: first}))
        base.origin, step.origin = f"the base of {origin}", f"the step of {origin}"
        step = sums.with_last_terms(step, claim, counter) if claim.nesting else step
        return self._branch(base), GuidedProof(step, self._setting.knowing(counter))

    def monotone(
        self, name: str, /, *, down_to: object = None, up_to: object = None, limit: bool = False, strict: bool = False
    ) -> GuidedProof:
        """Move a variable to where the goal is hardest, and make that the goal. Returns the proof of the slope's sign.

        The place may be "inf" or "-inf". With ``limit`` it is only approached. With ``strict`` the slope must not
        vanish, and a strict goal need only hold weakly at the end. On the way, the variable is called ``s``, with
        a prime if that name is taken.
        """
        origin = _origin("monotone in", name)
        if (down_to is None) == (up_to is None):
            raise InputError(f"{origin}: give one of down_to and up_to")
        end, infinity = (down_to, "-inf") if up_to is None else (up_to, "inf")
        place = None if str(end) == infinity else self._setting.term(end)
        move = rules.Move(self._setting.variable(name), place, up_to is None, limit, strict)
        self._open(origin)
        position = self._draft.fresh("s")
        slope, self._draft = rules.monotone(self._draft, move, position, origin)
        slope.origin, self._draft.origin = f"the slope of {origin}", f"the far end of {origin}"
        return GuidedProof(slope, self._setting.knowing(position))

    def every(self, index: str, /, *indices: str) -> None:
        """Prove what the goal says of every index, for one with this new name; and so on inwards."""
        for name in (index, *indices):
            origin = _origin("every", name)
            self._open(origin)
            self._draft = take_step(self._draft, Step("every", (self._new_index(name),), Label.SUMS), origin)[-1]

    def termwise(self, index: str, /, *, over: tuple[object, object] | None = None) -> None:
        """Compare the goal's sums by their terms at a new ``index``. ``over`` gives the ends, if ranges differ."""
        origin = _origin("termwise in", index)
        ends = sums.range_of(self._open(origin), over and tuple(map(self._setting.index, over)), origin)
        self._draft = take_step(self._draft, Step("termwise", (self._new_index(index), *ends), Label.SUMS), origin)[-1]

    def instance(self, fact: object, /, *indices: object) -> None:
        """Know what ``all(…)`` says at an index, or at several, outermost first. It is proved, unless it is known."""
        origin, places = _origin("instance of", fact), [*map(self._setting.index, indices)]
        for relation in self._setting.relations(fact):
            self._go_on(sums.instance(self._draft, relation, places, origin))

    def attained(self, extremum: object, /, *, at: str) -> None:
        """Give a new name to an index where a maximum or minimum is attained, and know that it bounds every term."""
        origin = _origin("attained", extremum)
        binder = sums.binder(self._setting.term(extremum), ("greatest", "least"), origin)
        self._go_on(take_step(self._draft, Step("extreme", (binder, self._new_index(at)), Label.SUMS), origin)[-1])

    def one_term(self, total: object, /, *, at: object) -> None:
        """Know that the term at an index is at most a maximum, or a sum of terms >= 0; or is at least a minimum."""
        self._learn(sums.one_term, _origin("one_term of", total), total, at)

    def last_term(self, total: object, /) -> None:
        """Write a sum, product, maximum or minimum as its last term and the rest."""
        self._learn(sums.last_term, _origin("last_term of", total), total)

    def cut(self, total: object, /, *, after: object) -> None:
        """Write a sum or product as two: the terms up to an index, and those after it."""
        self._learn(sums.cut, _origin("cut", total), total, after)

    def shift(self, total: object, /, *, by: object) -> None:
        """Write a sum or product over a range that is moved up ``by`` an integer."""
        self._learn(sums.shift, _origin("shift", total), total, by)

    def reverse(self, total: object, /) -> None:
        """Write a sum with its terms in the opposite order."""
        self._learn(sums.reverse, _origin("reverse", total), total)

    def swap(self, total: object, /) -> None:
        """Write a sum of multiples of sums in the other order."""
        self._learn(sums.swap, _origin("swap", total), total)

    def lemma(self, claim: object, *, where: object = (), integers: object = (), exists: object = ()) -> GuidedProof:
        """State a result of its own, in variables of its own. Guide its proof, then give it to ``use``."""
        statement = read_statement(claim, where=where, integers=integers, exists=exists, names=self._setting.names)
        setting = replace(self._setting, variables=statement.variables, abbreviations={})
        return GuidedProof(_root_of(statement, _origin("lemma", claim)), setting)

    def use(self, result: str | GuidedProof, /, **values: object) -> None:
        """Know a lemma, or an earlier result by its id, at these values. A variable left out keeps its name.

        A sequence takes the name of another, or a formula such as ``"i -> p[i]/q[i]"``.
        """
        self._instantiate(result, None, values)

    def obtain(self, names: str, result: str | GuidedProof, /, **values: object) -> None:
        """As ``use``, giving new ``names`` ("s" or "s, u") to the values that the result says exist."""
        self._instantiate(result, str(names).replace(",", " ").split(), values)

    def axiom(self, name: str, /, **values: object) -> None:
        """Know one of the kernel's axioms, at these values."""
        if str(name) not in AXIOMS:
            raise unknown_name("axiom", name, AXIOMS)
        step = Step("axiom", self._values(AXIOMS[name], values), name)
        self._go_on(take_step(self._draft, step, _origin("axiom", name))[-1])

    def auto(self, tactic: str | None = None) -> None:
        """Close whatever is open in this proof now. The search for its goal starts with ``tactic``, if one is named."""
        if tactic is not None:
            origin = _origin("auto", tactic)
            self._open(origin)
            require_open(self._draft, origin)
            self._draft.origin = origin
            search(self._draft, self._setting.timeout, str(tactic))
        complete(self._root, self._setting.timeout)

    def _new_index(self, name: str) -> Term:
        index = variable(self._setting.new_name(name), integer=True)
        self._setting = self._setting.knowing(index)
        return index

    def _learn(self, move: Callable[..., Draft], origin: str, total: object, *indices: object) -> None:
        terms = self._setting.term(total), *map(self._setting.index, indices)
        self._open(origin)
        self._go_on(take_steps(self._draft, lambda root: move(root, origin, *terms), origin))

    def _branch(self, draft: Draft) -> GuidedProof:
        return GuidedProof(draft, self._setting)

    def _go_on(self, draft: Draft) -> None:
        """Move to the same goal with more known. If that fails, the step that first raised it is to blame."""
        draft.origin, self._draft = self._draft.origin, draft

    def _open(self, origin: str) -> Term:
        if isinstance(self._draft.goal.conclusion, Statement):
            self._go_on(open_conclusions(self._draft, origin)[-1])
        return self._draft.goal.relation

    def _values(self, statement: Statement, values: Mapping[str, object]) -> tuple[Term, ...]:
        given = {named(name, statement.variables): formula for name, formula in values.items()}
        return tuple(self._setting.value_for(each, given.get(each, each.name)) for each in statement.variables)

    def _instantiate(self, result: str | GuidedProof, names: list[str] | None, values: Mapping[str, object]) -> None:
        label, statement, proof = self._result(result)
        origin = _origin("use", label)
        names = [bound.name for bound in statement.exists] if names is None else names
        if len(names) != len(statement.exists):
            raise InputError(f"{origin}: it gives {len(statement.exists)} value(s), and {len(names)} are named")
        new = [
            variable(self._setting.new_name(name), integer=bound.op == "int")
            for name, bound in zip(names, statement.exists, strict=True)
        ]
        step = Step("lemma", (*self._values(statement, values), *new), label, statement)
        lemma, *_, rest = take_step(self._draft, step, origin)
        lemma.subproof, self._setting = proof, self._setting.knowing(*new)
        self._go_on(rest)

    def _result(self, result: str | GuidedProof) -> tuple[str, Statement, Proof]:
        if isinstance(result, GuidedProof):
            goal = result._root.goal
            if (
                isinstance(goal.conclusion, Term)
                or goal.context.hypotheses != opening(goal.conclusion).context.hypotheses
            ):
                raise InputError("only what lemma() returns can be used; what have() proves is known already")
            return Label.LOCAL, goal.conclusion, complete(result._root, self._setting.timeout)
        if str(result) not in self._setting.lemmas:
            raise unknown_name("result", result, self._setting.lemmas)
        certificate = self._setting.lemmas[result]
        if certificate.verdict not in ("proved", "derived"):
            raise InputError(f"the result {quoted(result)} can't be used, for it is {certificate.verdict}")
        return result, certificate.statement, certificate.proof


def _root_of(statement: Statement, origin: str) -> Draft:
    root = Draft(opening(statement))
    root.origin = origin
    return root


def _origin(verb: str, subject: object = None) -> str:
    """A step in its author's words, with its place in their file."""
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals is globals():
        frame = frame.f_back
    place = f" ({Path(frame.f_code.co_filename).name}:{frame.f_lineno})" if frame else ""
    return verb + ("" if subject is None else f" {quoted(subject)}") + place
