"""The side conditions of one step: that what it brings in is defined, and that what it relies on is true."""

from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.errors import ProofError
from symbounds.kernel.goals import Goal
from symbounds.kernel.indices import in_range
from symbounds.kernel.terms import BINDERS, Term, body_at, evaluated_parts, fresh_index, negation


class Obligations:
    """Each side condition either is evident, or becomes a subgoal and has its number listed in ``owed``."""

    def __init__(self, recorded: tuple[int, ...] | None = None) -> None:
        self.owed: list[int] = []
        self._recorded, self._met = None if recorded is None else frozenset(recorded), 0

    def define(self, context: Context, *terms: Term) -> tuple[list[Goal], Context]:
        """The subgoals that show terms to be defined, and the context with those facts added."""
        subgoals, seen = [], set[Term]()
        for part in (part for term in terms for part in evaluated_parts(term, seen)):
            if part in context.defined:
                continue
            if part.op == "if":
                condition, then, otherwise = part.args
                for guard, branch in ((condition, then), (negation(condition), otherwise)):
                    subgoals += self.define(context.assume(guard), branch)[0] if branch.args else []
            for condition in conditions(part, context):
                if self._is_owed(context, condition):
                    subgoals.append(Goal(context, condition))
                    context = context.assume(condition)
            if part.op in BINDERS:
                index = fresh_index(part, *context.hypotheses)
                subgoals += self.define(in_range(context, index, part.args), body_at(part, index))[0]
                context = context.knowing(part)
        return subgoals, context

    def establish(self, context: Context, *relations: Term, unless_evident: bool = False) -> list[Goal]:
        """The subgoals that show relations to be defined and true. Each may use those before it."""
        subgoals = []
        for place, relation in enumerate(relations):
            side, context = self.define(context.assume(*relations[place - 1 : place]), relation)
            subgoals += side
            if not unless_evident or self._is_owed(context, relation):
                subgoals.append(Goal(context, relation))
        return subgoals

    def rely_on(self, context: Context, *relations: Term) -> list[Goal]:
        return self.establish(context, *relations, unless_evident=True)

    def _is_owed(self, context: Context, relation: Term) -> bool:
        place, self._met = self._met, self._met + 1
        if not context.glance(relation) if self._recorded is None else place in self._recorded:
            self.owed.append(place)
            return True
        if self._recorded is not None and not context.shows(relation):
            raise ProofError(f"side condition {place} is not listed as open, and is not evident: {relation}")
        return False
