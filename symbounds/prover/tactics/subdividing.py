"""Tactics that cut the range of a variable: into many pieces for intervals, or at the places that need more care."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from flint import arb, fmpq

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.balls import sign
from symbounds.kernel.boxes import Box
from symbounds.kernel.errors import ProofError
from symbounds.kernel.intervals import Interval
from symbounds.kernel.points import MAX_BITS
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import RELATIONS, Term, apply, difference, number, substitute
from symbounds.prover.problems import Problem, variables_of
from symbounds.prover.tactics.slopes import simplest
from symbounds.sampling.signs import compile_balls, simplest_between


def precision(problem: Problem) -> Iterator[Script]:
    """Evaluate a constant with more bits."""
    for bits in (1024, MAX_BITS) if not problem.relation.variables else ():
        yield partial(Draft.apply, step=Step("enclose", (number(bits),)))


def few_pieces(problem: Problem) -> Iterator[Script]:
    """Bisect a little, where the sides seem never to touch."""
    if _has_margin(problem):
        yield partial(_bisect, problem=problem, leaves=8)


def many_pieces(problem: Problem) -> Iterator[Script]:
    """Bisect at length, where the sides seem never to touch."""
    if _has_margin(problem) and all(_is_bounded(problem.box.bounds(x)) for x in problem.variables):
        yield partial(_bisect, problem=problem, leaves=120 * 3 ** min(problem.effort, 3))


def _is_bounded(interval: Interval) -> bool:
    return not (interval.low[0] or interval.high[0])


def _has_margin(problem: Problem) -> bool:
    if all(x.op == "int" and _is_bounded(problem.box.bounds(x)) for x in problem.variables):
        return True
    if problem.evidence.signs(problem.term) != {1} or not all(_positive_at_ends(problem, x) for x in problem.variables):
        return False
    edges = [(x, edge) for x in problem.variables for edge in problem.nearest(problem.edges(x))]
    return all(problem.evidence.signs(substitute(problem.term, {x: e.place})) != {0} for x, e in edges)


def _positive_at_ends(problem: Problem, x: Term) -> bool:
    """Whether intervals show the sign on a sliver at each open end of a lone variable. If not, no cutting will."""
    whole, sliver = problem.box.bounds(x), fmpq(1, 2**40)
    pieces = []
    for end, side in zip(whole, (1, -1), strict=True):
        inner = (0, -side / sliver if end[0] else end[1] + side * sliver, 0)
        pieces += [Interval(*(end, inner)[::side])] if end[2] else []
    forms = (problem.term, slack(problem.relation))
    return len(problem.variables) > 1 or all(any(Box([(x, p)]).bounds(f).signs == {1} for f in forms) for p in pieces)


def _bisect(draft: Draft, problem: Problem, leaves: int) -> None:
    """Go depth first, so that a piece which no cutting will close is met soon."""
    original = difference(problem.relation)
    if original.size > problem.term.size or original.variables != problem.term.variables:
        draft = draft.rewrite(problem.term)
    variables = variables_of([draft.goal.relation])
    pending = [(draft, 0)]
    for _ in range(2 * leaves):
        if not pending:
            return
        problem.check_time()
        piece, depth = pending.pop()
        cuts = [(x, cut) for x in variables if (cut := _middle(piece.goal.context.box.bounds(x), x)) is not None]
        if _closes(piece) or (not cuts and depth):
            continue
        if not cuts or depth > len(variables) * (2 + 2 * leaves.bit_length()):
            break
        x, cut = cuts[depth % len(cuts)]
        pending += [(half, depth + 1) for half in piece.split(apply("<=", x, cut))]
    else:
        if not pending:
            return
    raise ProofError("too many pieces")


def _closes(piece: Draft) -> bool:
    box, relation = piece.goal.context.box, piece.goal.relation
    if box.is_empty or box.bounds(difference(relation)).signs <= RELATIONS[relation.op]:
        piece.close()
        return True
    try:
        piece.apply(Step("slope"))
    except ProofError:
        return False
    return True


def _middle(interval: Interval, x: Term) -> fmpq | None:
    (below, low, _), (above, high, _) = interval
    if below and above:
        return fmpq(0)
    if below or above:
        edge = low if above else high
        stride = 3 * abs(edge) if 3 * abs(edge) > 1 else fmpq(1)
        return edge + stride if above else edge - stride
    if low == high:
        return None
    if low > 0 and high > 64 * low:
        return low * fmpq(2) ** ((high / low).floor().bit_length() // 2)
    if x.op == "int":
        return fmpq(((low + high) / 2).floor())
    return simplest_between(low + (high - low) * 7 / 16, low + (high - low) * 9 / 16)


def touching_point(problem: Problem) -> Iterator[Script]:
    """In one variable, split at a fraction where the two sides touch."""
    if not problem.is_univariate or (x := problem.variables[0]).op == "int":
        return
    function = compile_balls(problem.term, (x,))
    points = [point[0].mid() for point in problem.evidence.points]
    values = problem.evidence.values(problem.term)
    dips = [k for k in range(1, len(points) - 1) if values[k - 1] > values[k] and not values[k] > values[k + 1]]
    for k in dips[:4]:
        low, high = points[k - 1].fmpq(), points[k + 1].fmpq()
        for _ in range(36):
            guess = simplest_between(low + (high - low) / 1000, high - (high - low) / 1000)
            if abs(function(arb(guess))[0]) < values[k - 1] * 1e-20 and values[k + 1] > 0 and guess.height_bits() <= 20:
                yield partial(Draft.split, relation=apply(">=", x, guess))
                return
            left, right = (2 * low + high) / 3, (low + 2 * high) / 3
            low, high = (low, right) if function(arb(left))[0].mid() < function(arb(right))[0].mid() else (left, high)


def end_piece(problem: Problem) -> Iterator[Script]:
    """In one variable, cut off a stretch next to a delicate end, on which the simplest derivative keeps its sign."""
    candidates = simplest(problem)
    if not candidates or not problem.is_univariate or len(problem.evidence.points) < 4:
        return
    x = problem.variables[0]
    low, high = problem.span(x)
    if low is None and high is None:
        yield partial(Draft.split, relation=apply(">=", x, 0))
        return
    cuts = []
    for edge, side in ((low, 1), (high, -1)):
        if edge is None or problem.evidence.signs(substitute(problem.term, {x: edge.place})) != {1}:
            cuts = before_turning(problem, candidates[0].derivative, side)
            break
    for cut in cuts:
        whole = fmpq(cut.floor()) if x.op == "int" else cut
        if not problem.direction(x - whole - fmpq(x.op == "int", 2)):
            yield partial(Draft.split, relation=apply("<=", x, whole))


def before_turning(problem: Problem, rate: Term, side: int) -> list[fmpq]:
    """A plain number somewhat short of where a derivative first changes sign, coming from one end."""
    points = [point[0].mid().fmpq() for point in problem.evidence.points][::side]
    signs = [(k, found) for k, value in enumerate(problem.evidence.values(rate)[::side]) if (found := sign(value))]
    turn = next((k for (k, a), (_, b) in pairwise(signs) if a != b), 0)
    if turn < 2:
        return []
    return [simplest_between(*sorted((points[max(turn - 4, 1)], points[turn - 1])))]
