"""The ``budget`` commands. Each answer is shown rounded to its safe side."""

import typer

from symbounds.cli.budget import composition, curves, noise, plans, risk

app = typer.Typer(help="Privacy budgets: noise, composition, risk and plans.", no_args_is_help=True)
for module in (noise, curves, composition, risk, plans):
    app.add_typer(module.app)
