"""The sentences that tell a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import cast

from symbounds.export.explain.cases import boundary, pieces, symmetry
from symbounds.export.explain.entropies import basic_fact, is_about_masses
from symbounds.export.explain.lines import Line, Part, Pending, listed
from symbounds.export.explain.outline import STANDARD, Outline, has_sums, is_earlier_result, is_sign, method, rule_of
from symbounds.export.explain.slopes import FunctionNames, Slopes
from symbounds.export.explain.sums import SUM_RULES, equation, is_renaming, is_respelling, original_terms, renamed
from symbounds.export.explain.tidying import Tidier, are_equal, constant_ratio
from symbounds.export.forms import slack
from symbounds.export.labels import Label
from symbounds.export.tree import Draft
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.certificates import PREMISE
from symbounds.kernel.indices import universal_range
from symbounds.kernel.terms import Statement, Term, apply, negation, substitute, subterms
from symbounds.support.messages import quoted

_MOST_VALUES_TOLD = 24
_LONGEST_FORM = 60  # parts of a product or a sum of squares that is given as a reason


def assigned(values: Mapping[Term, Term]) -> list[Part]:
    if len(values) > _MOST_VALUES_TOLD and any(key.args for key in values):
        return [f"the {len(values)} values of the witness"]
    return listed(equation(*pair) for pair in values.items())


class Narrator:
    """Tells one proof. Unless ``full``, a routine stretch becomes a few words, and routine side goals are left out."""

    def __init__(self, root: Draft, tidier: Tidier, *, full: bool) -> None:
        self._root, self._tidier, self._full = root, tidier, full
        self._outline = outline = Outline(root)
        self._is_guided, self._notable, self._deep = outline.is_guided, outline.notable, outline.deep
        self._is_free = not (full or outline.is_guided)  # to join and reorder steps
        self._function_names = FunctionNames(root)
        self._names = original_terms(root)
        self._facts: dict[Statement, str] = {}  # the lemmas told so far, and what they are called
        self._announced: set[Draft] = set()
        self._tellers: dict[str, Callable[[Draft, int], Pending]] = {
            "identity": self._identity,
            "have": self._have,
            "split": self._split,
            "contradiction": self._contradiction,
            "substitute": self._substitute,
            "witness": self._witness,
            "axiom": self._axiom,
            "premise": lambda draft, depth: iter([Line(depth, ("This is a premise, and is taken as given.",))]),
            "lemma": self._lemma,
            "induction": self._induction,
            "monotone": self._monotone,
            **dict.fromkeys(SUM_RULES, self._about_sums),
        }

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        waiting: list[Line | tuple[Draft, int]] = [(self._root, 0)]
        while waiting:
            item = waiting.pop()
            if isinstance(item, Line):
                lines.append(item)
            else:
                names = self._names[item[0]]
                for told in reversed(list(self._tell(*item))):
                    waiting.append(renamed(told, names) if isinstance(told, Line) else told)
        return lines

    def _tell(self, draft: Draft, depth: int) -> Pending:
        rule = rule_of(draft)
        # The main line of a proof is told even where it is routine, or an automatic proof might have no steps at all.
        is_main = (
            depth == 0
            and rule not in ("split", "contradiction")
            and (rule in ("witness", "axiom") or not (self._is_guided or (self._notable and has_sums(draft))))
        )
        if is_renaming(draft) and not self._is_routine(draft):
            yield from self._aside(draft.children[1:-1], depth)
            yield draft.children[0], depth
        elif slopes := self._slopes(draft):
            yield from self._aside(draft.children[int(rule == "lemma") : -2], depth)
            yield from slopes.tell(draft, depth, self._outline, self._function_names)
        elif rule in self._tellers and not is_renaming(draft) and (is_main or not self._is_routine(draft)):
            yield from self._announce_values(draft, depth)
            yield from self._tellers[rule](draft, depth)
        else:
            yield Line(depth, ("The goal follows, ", *self._reason(draft), "."))

    def _slopes(self, draft: Draft) -> Slopes | None:
        is_possible = self._is_free and draft in self._deep and isinstance(draft.goal.conclusion, Term)
        return Slopes.at(draft, self._outline, self._tidier) if is_possible else None

    def _reason(self, draft: Draft) -> list[Part]:
        """A few words of proof: the squares or the factors, if those are all that it takes."""
        core, values = self._outline.core(draft)
        goal = draft.goal.conclusion
        is_rearranged = core.step.rule == "identity" and not core.children[-1].children
        if isinstance(goal, Term) and is_rearranged and not self._is_guided:
            form = self._tidier.tidy(slack(core.children[-1].goal.relation))
            is_telling = any(part.op in ("pow", "mul") and part.args[0].op == "add" for part in subterms(form))
            if is_telling and form.size <= _LONGEST_FORM and goal.op != "==":
                form = substitute(slack(core.children[-1].goal.relation), values)
                is_new = self._tidier.tidy(form) is not self._tidier.tidy(slack(goal))
                if is_new and are_equal(form, slack(goal), draft.goal.context):
                    return ["as the two sides differ by ", form]
        if rule_of(core) == "split" and method(draft) == "by 2 cases":
            return ["by cases on whether ", substitute(core.step.terms[0], values)]
        return [method(draft)]

    def _suffices(self, draft: Draft, relation: Term, rest: Draft, depth: int) -> Pending:
        """Say nothing of a relation that is the goal, rearranged."""
        goal = draft.goal.conclusion
        is_like = isinstance(goal, Term) and (goal.op == "==") == (relation.op == "==")
        if not (is_like and constant_ratio(slack(draft.goal.relation), slack(relation), draft.goal.context) > 0):
            reason = method(rest)
            lead = "It suffices" if reason in ("by algebra", "by inspection") else f"{reason.capitalize()}, it suffices"
            yield Line(depth, (f"{lead} to show ", relation, "."))

    def _announce_values(self, draft: Draft, depth: int) -> Pending:
        """Say first which values are taken, although the kernel is given them after the facts about them."""
        statement = draft.goal.conclusion
        if isinstance(statement, Term) or not statement.exists:
            return
        while rule_of(draft) not in ("witness", "split") and draft.children:
            draft = draft.children[-1]
        if rule_of(draft) == "witness" and draft not in self._announced:
            self._announced.add(draft)
            yield Line(depth, ("Take ", *assigned(dict(zip(statement.exists, draft.step.terms, strict=True))), "."))

    def _is_routine(self, draft: Draft) -> bool:
        return not draft.children if self._full else draft not in self._notable

    def _because(self, draft: Draft, depth: int, *parts: Part) -> Pending:
        """A sentence, ended by a few words of proof or followed by an indented one."""
        if self._is_routine(draft):
            yield Line(depth, (*parts, ", ", *self._reason(draft), "."))
        else:
            yield from (Line(depth, (*parts, ":")), (draft, depth + 1))

    def _aside(self, drafts: Iterable[Draft], depth: int) -> Pending:
        for draft in drafts:
            if self._is_free and draft in self._deep and has_sums(draft):
                yield Line(depth, ("Note that ", draft.goal.conclusion, f", {method(draft)}."))
            elif self._full or draft in self._deep:
                yield from self._because(draft, depth, "Side goal: ", draft.goal.conclusion)

    def _identity(self, draft: Draft, depth: int) -> Pending:
        *side, rest = draft.children
        yield from self._aside(side, depth)
        if self._is_free and not rest.children and rest.goal.relation.op not in ("==", "!="):
            sign = "positive" if rest.goal.relation.op in ("<", ">") else "not negative"
            yield Line(
                depth, ("The two sides of the goal differ by ", slack(rest.goal.relation), f", which is {sign}.")
            )
        else:
            yield from (Line(depth, ("Rearranged, the goal is ", rest.goal.conclusion, ".")), (rest, depth))

    def _have(self, draft: Draft, depth: int) -> Pending:
        *side, proof, rest = draft.children
        label, (relation,) = draft.step.name, draft.step.terms
        yield from self._aside(side, depth)
        if label == Label.SUFFICES:
            yield from self._because(rest, depth, "It suffices to show ", relation)
            yield proof, depth
        elif label in (Label.LOGS, Label.END):
            lead = "Taking logarithms, the goal is " if label == Label.LOGS else "So the hardest case is the end: "
            yield Line(depth, (lead, relation, "."))
            yield from self._aside([rest], depth)
            yield proof, depth
        elif label == Label.REWRITE and relation in draft.goal.context.hypotheses:
            yield rest, depth
        elif label == Label.LOGS_OF_FACT and self._is_routine(proof):
            yield from (Line(depth, ("Taking logarithms, ", relation, ".")), (rest, depth))
        elif not (self._full or label) and (words := basic_fact(relation, proof)):
            yield from (Line(depth, tuple(words)), (rest, depth))
        elif self._is_minor(draft):
            yield from self._minor_facts(draft, depth)
        elif self._is_free and not label and self._is_routine(rest) and not self._is_routine(proof):
            yield from self._suffices(draft, relation, rest, depth)
            yield proof, depth
        else:
            lead = {Label.CHAIN.value: "By a chain, ", Label.LINK.value: "Link: "}.get(label, "We have ")
            yield from self._because(proof, depth, lead, relation)
            if label != Label.LINK or not self._is_routine(rest):
                yield rest, depth

    def _is_minor(self, draft: Draft) -> bool:
        """Whether a step only bounds a sum or its terms, in a routine way."""
        if self._full or draft.step.rule != "have" or draft.step.name or draft.children[-2] in self._deep:
            return False
        (relation,), (proof, rest) = draft.step.terms, draft.children[-2:]
        is_bound = relation.args[0].indexed and relation.args[1].op == "num" and relation.op != "=="
        if is_bound and basic_fact(relation, proof):
            return False
        is_aside = is_bound or (universal_range(relation) is not None and is_about_masses(relation))
        return is_sign(relation) or (is_aside and rest in self._notable)

    def _minor_facts(self, draft: Draft, depth: int) -> Pending:
        facts: dict[Term, Draft] = {}
        while self._is_minor(draft):
            yield from self._aside(draft.children[:-2] if facts else (), depth)
            facts[draft.step.terms[0]], draft = draft.children[-2:]
        if any(map(is_about_masses, facts)):
            yield Line(depth, ("No outcome is likelier than its own values, so each logarithm of a mass is defined.",))
        weaker = {apply(">=", *fact.args) for fact in facts if fact.op == ">"}
        if told := [fact for fact in facts if fact not in weaker and not is_about_masses(fact)]:
            proofs = [facts[fact] for fact in told]
            is_termwise = any(each.step.rule == "termwise" for proof in proofs for each in proof.walk())
            reason = "by comparing terms" if is_termwise else method(*proofs)
            yield Line(depth, ("We have ", *listed(told[:-1]), " and " * (len(told) > 1), told[-1], f", {reason}."))
        yield draft, depth

    def _split(self, draft: Draft, depth: int) -> Pending:
        *side, holds, fails = draft.children
        (case,) = draft.step.terms
        yield from self._aside(side, depth)
        if not self._is_free:
            yield from self._both_cases(draft, depth)
        elif self._is_routine(holds) and not self._is_routine(fails):
            yield from self._set_aside(holds, case, fails, negation(case), depth)
        elif (edge := boundary(draft)) is not None and (has_sums(draft) or self._is_routine(fails)):
            yield from self._set_aside(fails, edge, holds, case, depth)
        elif not self._is_routine(fails) and (change := symmetry(draft)):
            yield from (Line(depth, ("By symmetry, with ", *change, ", we may suppose ", case, ".")), (holds, depth))
        elif len(stretches := pieces(draft, self._is_told_whole, self._is_routine)) > 2:
            for piece in stretches:
                if len(piece.drafts) > 1:
                    yield Line(depth, ("Case ", piece.stretch, f", {method(*piece.drafts)}."))
                else:
                    yield from self._because(piece.drafts[0], depth, "Case ", piece.stretch)
        elif self._is_routine(fails) and not self._is_routine(holds):
            yield from self._set_aside(fails, negation(case), holds, case, depth)
        else:
            yield from self._both_cases(draft, depth)

    def _is_told_whole(self, draft: Draft) -> bool:
        return self._is_routine(draft) or self._slopes(draft) is not None

    def _set_aside(self, easy: Draft, easy_case: Term, main: Draft, main_case: Term, depth: int) -> Pending:
        if easy.goal.context.box.is_empty:
            yield Line(depth, ("The hypotheses give ", main_case, "."))
        else:
            yield Line(depth, ("The case ", easy_case, " holds ", *self._reason(easy), ". So let ", main_case, "."))
        yield main, depth

    def _both_cases(self, draft: Draft, depth: int) -> Pending:
        holds, fails = draft.children[-2:]
        yield from self._because(holds, depth, "Case ", draft.step.terms[0])
        if rule_of(fails) == "split" and not self._is_routine(fails):
            yield from (Line(depth, ("From here on, suppose not.",)), (fails, depth))
        else:
            yield from self._because(fails, depth, "Case ", negation(draft.step.terms[0]))

    def _contradiction(self, draft: Draft, depth: int) -> Pending:
        yield from self._aside(draft.children[:-2], depth)
        yield from (Line(depth, ("Suppose that the goal fails.",)), (draft.children[-1], depth))

    def _substitute(self, draft: Draft, depth: int) -> Pending:
        *side, rest = draft.children
        old, new = draft.step.terms
        yield from self._aside(side, depth)
        is_passed = not self._is_guided and rest.step.rule in ("unroll", "substitute", "have")
        if self._full or not old.indexed:
            yield Line(depth, ("Write ", new, " for ", old, "."))
        elif rest.goal.conclusion is not draft.goal.conclusion and not (is_respelling(draft) or is_passed):
            yield Line(depth, ("So the goal is ", rest.goal.conclusion, "."))
        yield rest, depth

    def _about_sums(self, draft: Draft, depth: int) -> Pending:
        *side, rest = draft.children
        yield from self._aside(side, depth)
        words = SUM_RULES[draft.step.rule](draft)
        if draft.step.rule in ("every", "termwise") and self._is_routine(rest):
            yield from self._because(rest, depth, *words[:-2], ", we have ", words[-1])
            return
        if draft.step.rule != "instance" or self._full or draft.step.name:
            yield Line(depth, (*words, "."))
        yield rest, depth

    def _witness(self, draft: Draft, depth: int) -> Pending:
        statement, (*earlier, last) = cast("Statement", draft.goal.conclusion), draft.children
        values = dict(zip(statement.exists, draft.step.terms, strict=True))
        conclusions = [substitute(conclusion, values) for conclusion in statement.conclusions]
        for child in earlier:
            if child.goal.conclusion in conclusions:
                yield from self._because(child, depth, "Then ", child.goal.conclusion)
            else:
                yield from self._aside([child], depth)
        if len(conclusions) > 1 and self._is_routine(last):
            yield from self._because(last, depth, "Finally ", last.goal.conclusion)
            return
        if len(conclusions) > 1:
            yield Line(depth, ("It remains to show ", last.goal.conclusion, "."))
        yield last, depth

    def _axiom(self, draft: Draft, depth: int) -> Pending:
        name = draft.step.name
        yield from self._instance(draft, depth, f"the axiom {name}", AXIOMS[name], draft.children)

    def _lemma(self, draft: Draft, depth: int) -> Pending:
        proof, *others = draft.children
        statement = cast("Statement", proof.goal.conclusion)
        if is_earlier_result(draft.step):
            source = quoted(draft.step.name)
            if proof.step.rule == PREMISE:
                source = f"the premise {source}"
            elif self._full:
                yield from self._because(proof, depth, f"The result {source} is that ", statement)
        elif draft.step.name in STANDARD and not self._full:
            if statement not in self._facts:
                self._facts[statement] = f"Fact {len(self._facts) + 1}"
                size = sum(1 for _ in proof.walk())
                yield Line(depth, (f"{self._facts[statement]} (standard; {size} steps): ", statement, "."))
            source = self._facts[statement]
        elif not (self._full or draft.step.name) and self._is_routine(others[-1]) and _keeps_names(draft):
            yield from self._aside(others[:-1], depth)
            if statement.variables == draft.step.terms and len(statement.conclusions) == 1:
                yield from self._suffices(draft, statement.conclusions[0], others[-1], depth)
            else:
                yield Line(depth, ("It suffices to show ", statement, "."))
            yield proof, depth
            return
        elif statement in self._facts:
            source = self._facts[statement]
        else:
            source = self._facts[statement] = f"Fact {len(self._facts) + 1}"
            yield from self._because(proof, depth, f"{source}: ", statement)
        yield from self._instance(draft, depth, source, statement, others)

    def _instance(self, draft: Draft, depth: int, source: str, fact: Statement, children: Sequence[Draft]) -> Pending:
        *side, rest = children
        values = dict(zip((*fact.variables, *fact.exists), draft.step.terms, strict=True))
        changed = {name: values[name] for name in fact.variables if values[name].name != name.name}
        if draft.step.name in STANDARD and not self._full:
            changed = {}  # what is gained shows the values
        place = [" at ", *assigned(changed)] if changed else []
        obtained = ["for some ", *listed(values[name] for name in fact.exists), ", "] if fact.exists else []
        gained = listed((substitute(conclusion, values) for conclusion in fact.conclusions), " and ")
        yield from self._aside(side, depth)
        if self._is_free and draft.step.rule == "lemma" and self._is_routine(rest) and changed and not obtained:
            reason = "" if method(rest) == "as is known" else f", {method(rest)}"
            yield Line(depth, (f"The goal follows from {source}", *place, f"{reason}."))
        else:
            yield from (Line(depth, (f"By {source}", *place, ": ", *obtained, *gained, ".")), (rest, depth))

    def _induction(self, draft: Draft, depth: int) -> Pending:
        claim, index, first, last = draft.step.terms
        *earlier, step, rest = draft.children
        yield Line(depth, ("By induction on ", index, " from ", first, " to ", last, ", we show ", claim, "."))
        for child in earlier:
            if child.goal.conclusion is substitute(claim, {index: first}):
                words = ("Base: it holds at ", apply("==", index, first))
                if self._is_free and claim.nesting:
                    yield Line(depth + 1, (*words, f", {method(child)}."))
                else:
                    yield from self._because(child, depth + 1, *words)
            else:
                yield from self._aside([child], depth + 1)
        if claim.nesting and not self._is_guided:
            self._open_up(step)
        yield from self._because(step, depth + 1, "Step: if it holds at ", index, ", then it holds at ", index + 1)
        is_goal = isinstance(rest.goal.conclusion, Term) and are_equal(
            slack(rest.goal.conclusion), slack(substitute(claim, {index: last})), rest.goal.context
        )
        if self._full or (rest.children and not (is_goal and self._is_routine(rest))):
            yield rest, depth

    def _open_up(self, draft: Draft) -> None:
        """Tell what a step compares the last term with, however easy that is to show."""
        way = [draft]
        while way[-1].step.rule in ("unroll", "substitute", "instance"):
            way.append(way[-1].children[-1])
        self._notable.update(way if way[-1].step.rule == "have" else way[:-1])

    def _monotone(self, draft: Draft, depth: int) -> Pending:
        function, position, *ends = draft.step.terms
        *side, slope, rest = draft.children
        sign = "positive" if draft.step.name == "strict" else "not negative"
        segment = ["For ", *listed(ends, " and ")] if ends else ["For every ", position]
        yield from self._aside(side, depth)
        yield from self._because(slope, depth, *segment, ", the slope of ", function, " in ", position, f" is {sign}")
        if rest.step.name != Label.END:
            yield Line(depth, ("Hence ", rest.goal.context.hypotheses[-1], "."))
        yield rest, depth


def _keeps_names(draft: Draft) -> bool:
    """Whether a lemma is used at its own variables, give or take a prime."""
    statement = cast("Statement", draft.step.statement)
    pairs = zip(statement.variables, draft.step.terms, strict=False)
    return not statement.exists and all(name.name.rstrip("'") == value.name.rstrip("'") for name, value in pairs)
