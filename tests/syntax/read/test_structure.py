"""A condition belongs to its own claim and its own branch, and the advice of each refusal can be followed."""

import pytest

from symbounds.bounds.names import NAMES
from symbounds.kernel.errors import InputError
from symbounds.syntax.reader import read_definition, read_statement
from symbounds.syntax.write.text import to_text

H = {"H": read_definition("-p*log(p)", parameters=["p"], where="p > 0")}


def read(claim, **options):
    return to_text(read_statement(claim, **{"names": H, **options}))


def warnings_of(claim, **options):
    warnings = []
    read_statement(claim, names=H, warnings=warnings, **options)
    return warnings


@pytest.mark.parametrize(
    ("claims", "where"),
    [
        (["log(x) <= x - 1 for x > 0", "x > 0"], []),
        (["x > 0", "log(x) <= x - 1 for x > 0"], []),
        (["x^2 >= x for x >= 1", "x^2 >= x for x >= 0"], []),
        (["x^2 >= x for x in Z", "x^2 >= x"], []),
        (["log(x) <= x for x > 0", "y > 0"], ["y > x"]),
        (["log(x) <= x for x > 0", "u > 0 where u := 2*x"], []),
        (["exists y: y > x", "y > 0"], []),
    ],
)
def test_no_claim_of_a_list_narrows_another(claims, where):
    with pytest.raises(InputError, match="of the list"):
        read(claims, where=where)


def test_lists_whose_claims_leave_each_other_alone():
    assert read(["x^3 > 0 for x > 0", "log(x) < x for x > 0"]) == "x^3 > 0 and log(x) < x for x > 0"
    assert read(["x^3 > 0 for x > 0", "y^3 < 0 for y < 0"]) == "x^3 > 0 and y^3 < 0 for x > 0 and y < 0"
    assert read(["x^3 > 0 for x > 0", "x > -1"], where="x > 0") == "x^3 > 0 and x > -1 for x > 0"


def test_a_domain_that_narrows_another_claim_of_a_list_is_pointed_out():
    assert warnings_of(["H(x) < 1", "x > 0"]) == [
        "claim 2 of the list is narrowed by the domain of a name in another: x > 0"
    ]
    assert not warnings_of(["H(x) < 1", "x > 0"], where="x >= 1")
    assert not warnings_of(["H(x) < 1", "H(x) < 2"])


@pytest.mark.parametrize(
    "claim",
    [
        "if(y > 0, H(x), x) > 0",
        "if(x >= 0, H(x), 0) < 1",
        "if(x > 0, 1, H(x)) > 0",
        "if(y > 0, u, x) > 0 where u := H(x)",
        r"\begin{cases} H(x) & y > 0 \\ x & y \le 0 \end{cases} > 0",
    ],
)
def test_a_name_in_one_branch_does_not_narrow_the_others(claim):
    with pytest.raises(InputError, match=r"one branch.*: x > 0$"):
        read(claim)


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        ("if(x > 0, H(x), -1) > 0", ""),
        ("if(x <= 0, -1, H(x)) > 0", ""),
        ("if(1 <= x, H(x), -1) > 0", ""),
        ("if(y > 0 and x > 0, H(x), -1) > 0", ""),
        ("if(y > 0, H(x), -1) > 0 for x >= 2", "x >= 2"),
        ("if(y > 0, H(x), 2*H(x)) > 0", "x > 0"),
        ("if(H(x) > 0, 1, -1) > 0", "x > 0"),
        ("if(y > 0, H(x), -1) < H(x)", "x > 0"),
    ],
)
def test_a_domain_is_assumed_only_if_every_branch_needs_it(claim, conditions):
    assert read(claim).partition(" for ")[2] == conditions


def test_the_missing_domain_of_a_branch_can_be_pasted_in():
    with pytest.raises(InputError) as refusal:
        read("if(t <= N, theorem4, 0) >= 0", names=NAMES)
    missing = str(refusal.value).rpartition(": ")[2]
    as_conditions = read(f"if(t <= N, theorem4, 0) >= 0 for {missing}", names=NAMES)
    assert as_conditions.endswith(" for N >= 1 and Z >= 2 and eps > 0 and t >= 1 and N, Z, t integer")
    assert not read_statement(f"if(t <= N and {missing}, theorem4, 0) >= 0", names=NAMES).hypotheses


@pytest.mark.parametrize("joint", [",", " and"])
def test_a_condition_that_looks_like_a_claim_is_pointed_out(joint):
    assert warnings_of(f"x^2 >= x for x >= 1{joint} x^3 >= 2*x") == [
        "x^3 >= 2*x is read as a condition, and is assumed; if it is a claim, put it before 'for'"
    ]
    assert not warnings_of(f"x*y < 1 for x > 0{joint} y > log(2){joint} x + y < 1")
    assert not warnings_of("x^2 >= x", where=f"x >= 1{joint} x^3 >= 2*x")


@pytest.mark.parametrize(
    ("refused", "advice", "followed", "meant"),
    [
        ("a < b for a > 0, a^2 < b for a > 0", "'and' before 'for'", "a < b and a^2 < b for a > 0", None),
        ("a < b for a > 0; a^2 < 2*b", "with 'and' after it", "a < b for a > 0 and a^2 < 2*b", None),
        ("a < b, and a < c for a > 0", "a comma before", "a < b, and a < c, for a > 0", "a < b and a < c for a > 0"),
        ("a < b for a > 0\n< c", "after the last step", "a < b\n< c for a > 0", "a < b and b < c for a > 0"),
        ("a < b  c > 0", "'and' or 'for'", "a < b for c > 0", None),
        ("a < b  c > 0", "* for a product", "a < b*c > 0", "a < b*c and b*c > 0"),
        ("for all x, x^2 >= 0", "put ':'", "for all x: x^2 >= 0", "x^2 >= 0"),
        ("p < q for 0 < p, q < 1", "write 'and'", "p < q for 0 < p and q < 1", None),
        (r"0 \le a \wedge b \le 1", r"\min(a, b)", r"\min(a, b) \le 1", "min(a, b) <= 1"),
        (r"0 \le a \wedge b \le 1", r"\land", r"0 \le a \land b \le 1", "0 <= a and b <= 1"),
        (
            r"n < 1 \text{ for } n \in \mathbb{N}",
            "n in Z and n >= 0",
            "$n < 1$ for n in Z and n >= 0",
            "n < 1 for n >= 0 and n integer",
        ),
        ("n < 1 for natural n", "and n >= 1", "n < 1 for natural n and n >= 1", "n < 1 for n >= 1 and n integer"),
        (
            "n < x for integer n, x > 0",
            "n integer and x > 0",
            "n < x for n integer and x > 0",
            "n < x for x > 0 and n integer",
        ),
        ("y < x for some y > 0", "exists y: y > 0 and y < x", "exists y: y > 0 and y < x", None),
        (
            "n < 1 for n in {1, 3}",
            "{1, 2, ..., N}",
            "n < 1 for n in {1, 2, ..., N}",
            "n < 1 for 1 <= n <= N and n integer",
        ),
        ("integer n >= 0", "after 'for'", "n^2 >= n for integer n >= 0", "n^2 >= n for n >= 0 and n integer"),
        (r"a \le b \text{(clearly)}", r"\text{(by concavity)}", r"a \le b \text{(by concavity)}", "a <= b"),
        (r"a \le b \text{(if $a > 0$)}", "after 'for'", r"a \le b \text{ for $a > 0$}", "a <= b for a > 0"),
        (r"x \le 2 tank", "with spaces", r"x \le 2 t a n k", "x <= 2*t*a*n*k"),
    ],
)
def test_advice_is_read_as_promised(refused, advice, followed, meant):
    with pytest.raises(InputError) as refusal:
        read(refused)
    assert advice in str(refusal.value).splitlines()[0]
    assert read(followed) == (meant or followed)
