"""A budget plan, laid out for people."""

from rich import box
from rich.table import Column, Table
from rich.text import Text

from symbounds.budget import Plan
from symbounds.budget.plans.planning import COLUMNS
from symbounds.cli.output import console
from symbounds.numerics.decimals import SHOWN_DIGITS, short_text


def print_plan(plan: Plan) -> None:
    out = console()
    heading = f"Budget: ε = {short_text(plan.eps)}, δ = {short_text(plan.delta)}, for {plan.neighbours} neighbours"
    out.print(heading, style="bold")
    out.print(_releases(plan))
    out.print(plan.summary, style="bold green" if plan.within_budget else "bold red")
    totals = ", ".join(f"{method} {total.rounded(SHOWN_DIGITS)}" for method, total in plan.totals.items())
    out.print(f"Total ε by each valid rule: {totals}. As zCDP, ρ = {plan.rho.rounded(SHOWN_DIGITS)}.", style="dim")
    out.print("Noise, errors and totals are rounded up. A Gaussian's noise scale is its σ.", style="dim")
    sections = {"What an attacker can learn": plan.attacker}
    if plan.overfitting is not None:
        sections["What it guarantees about overfitting"] = plan.overfitting.sentences
    for title, sentences in sections.items():
        out.print(f"\n{title}", style="bold")
        out.print(*sentences, sep="\n")


def _releases(plan: Plan) -> Table:
    words = [Column(title, overflow="fold") for title in COLUMNS[:2]]
    figures = [Column(title, justify="right", overflow="fold") for title in COLUMNS[2:]]
    table = Table(*words, *figures, box=box.SIMPLE_HEAD)
    for release in plan.releases:
        table.add_row(*map(Text, release.cells()))
    return table
