"""The terms and relations that steps are made of, in the forms that the kernel encloses best."""

from flint import fmpq

from symbounds.kernel.terms import ONE, Term, apply, difference, number


def sign_fact(term: Term, *, strict: bool = False) -> Term:
    return apply(">" if strict else ">=", term, 0)


def slack(relation: Term) -> Term:
    """The term that an inequality says is positive, or not negative."""
    return -difference(relation) if relation.op in ("<", "<=") else difference(relation)


def sum_of(*parts: Term) -> Term:
    """A sum whose parts the kernel encloses one by one, so that what is known of each is not lost by merging them."""
    return apply("add", *(part * ONE for part in parts)) if len(parts) > 1 else parts[0]


def negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def multiple(weight: fmpq, term: Term) -> Term:
    """weight * term, written as a reader would."""
    size = term if abs(weight) == 1 else number(abs(weight)) * term
    return negated(size) if weight < 0 else size


def product_of(*parts: Term) -> Term:
    kept = [part for part in parts if part is not ONE] or [ONE]
    return apply("mul", *kept) if len(kept) > 1 else kept[0]
