"""The ``budget`` commands. Each answer is shown rounded to its safe side."""

import typer

from symbounds.cli.budget import composition, curves, noise, plans, risk
from symbounds.cli.usage import Group, gather

app = typer.Typer(cls=Group, help="Privacy budgets: noise, DP-SGD, composition, risk and plans.")
gather(app, "Gaussian noise, discrete noise and DP-SGD", curves.app)
gather(app, "Noise and accuracy", noise.app)
gather(app, "Composition", composition.app)
gather(app, "Risk", risk.app)
gather(app, "Whole budgets", plans.app)
