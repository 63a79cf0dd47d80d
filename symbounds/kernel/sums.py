"""The rules for sums, products and maxima over a range, and for "for all i"."""

from symbounds.kernel.domains import with_defined
from symbounds.kernel.effort import spend
from symbounds.kernel.errors import ProofError
from symbounds.kernel.goals import Goal, Obligations, Step, require, require_fresh, terms_of
from symbounds.kernel.indices import for_all, in_range, instance_of, universal_range
from symbounds.kernel.terms import ONE, ZERO, Term, apply, body_at, is_integer, number, with_args


def _range_of(relation: Term) -> tuple[Term, ...]:
    ends = universal_range(relation)
    if ends is None:
        raise ProofError(f"{relation} does not speak of every index of a range")
    return ends


def every(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(i): prove what is claimed of every index of a range, for a new variable i in that range."""
    (index,) = terms_of(step, "v")
    ends = _range_of(goal.relation)
    require_fresh(goal, index, "int", ())
    claim = instance_of(goal.relation, index)
    return [Goal(with_defined(in_range(goal.context, index, ends), claim), claim)]


def instance(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(hypothesis, t): use what a hypothesis says of every index of a range, at an integer t in that range."""
    universal, index = terms_of(step, "rv")
    low, high = _range_of(universal)
    require(universal in goal.context.hypotheses, f"{universal} is not a hypothesis")
    require(is_integer(index), f"an index is an integer, and {index} may not be")
    side, context = duties.define(goal.context, index)
    side += duties.rely_on(context, apply("<=", low, index), apply("<=", index, high))
    gained = instance_of(universal, index)
    return [*side, Goal(with_defined(context.assume(gained), gained), goal.conclusion)]


class Summands:
    """Writes a term as a sum over a range. ``has_shares`` is set if that holds only for a range that is not empty."""

    def __init__(self, index: Term, low: Term, high: Term) -> None:
        self.index, self.ends, self.has_shares = index, (low, high), False
        self.length = high if low is ONE else high + 1 if low is ZERO else high - low + 1

    def linear(self, term: Term) -> Term | None:
        """The summand of a linear combination of sums. Of several factors, the last that is one is taken."""
        op, args = term.op, term.args
        spend(1 + len(args))
        if op == "sum" and args == self.ends:
            return body_at(term, self.index)
        if op in ("add", "neg", "<", "<=", "==", ">=", ">"):
            parts = [self.linear(arg) for arg in args]
            if any(part is not None for part in parts):
                return apply(
                    op, *(self.share(a) if part is None else part for a, part in zip(args, parts, strict=True))
                )
        for place in reversed(range(len(args) if op == "mul" else 1 if op == "div" else 0)):
            if (part := self.linear(args[place])) is not None:
                return apply(op, *args[:place], part, *args[place + 1 :])
        return None

    def share(self, constant: Term) -> Term:
        self.has_shares |= constant is not ZERO
        return ZERO if constant is ZERO else constant / self.length


def termwise(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(i, low, high): compare linear combinations of sums over that range by their terms at a new variable i."""
    index, low, high = terms_of(step, "vvv")
    require_fresh(goal, index, "int", (low, high))
    summands = Summands(index, low, high)
    claim = summands.linear(goal.relation)
    if claim is None:
        raise ProofError("the goal is no comparison of sums over that range")
    needs_a_term = summands.has_shares or claim.op in ("<", ">")
    side = duties.rely_on(goal.context, apply("<=", low, high)) if needs_a_term else []
    # The goal is defined, so its coefficients are, and each body is at every index of the range.
    return [*side, Goal(with_defined(in_range(goal.context, index, (low, high)), claim), claim)]


def unroll(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(S): take the last term out of a sum or a product; or, if named "empty", gain its value over an empty range."""
    (total,) = terms_of(step, "v")
    require(total.op in ("sum", "prod"), f"{total} is neither a sum nor a product")
    (low, high), (op, neutral) = total.args, ("add", ZERO) if total.op == "sum" else ("mul", ONE)
    side, context = duties.define(goal.context, total)
    if step.name == "empty":
        side += duties.rely_on(context, apply("<", high, low))
        return [*side, Goal(context.assume(apply("==", total, neutral)), goal.conclusion)]
    side += duties.rely_on(context, apply("<=", low, high))
    gained = apply("==", total, apply(op, with_args(total, low, predecessor(high)), body_at(total, high)))
    return [*side, Goal(with_defined(in_range(context, high, total.args).assume(gained), gained), goal.conclusion)]


def predecessor(index: Term) -> Term:
    if index.op == "add" and index.args[1:] == (ONE,):
        return index.args[0]
    return number(index.value - 1) if index.op == "num" else index - 1


def extreme(goal: Goal, step: Step, duties: Obligations) -> list[Goal]:
    """(M, k): a greatest or least value bounds each term, and is the term at some index, which a new k names."""
    extremum, index = terms_of(step, "vv")
    require(extremum.op in ("greatest", "least"), f"{extremum} is neither a greatest nor a least value")
    require_fresh(goal, index, "int", (extremum,))
    side, context = duties.define(goal.context, extremum)
    term = body_at(extremum, index)
    bounds = for_all(index, apply("<=" if extremum.op == "greatest" else ">=", term, extremum), *extremum.args)
    context = in_range(context, index, extremum.args).assume(bounds, apply("==", term, extremum))
    return [*side, Goal(with_defined(context, term), goal.conclusion)]
