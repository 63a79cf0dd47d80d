"""The ``axioms`` command."""

import typer

from symbounds.cli.output import AsJson, console, print_json

app = typer.Typer()


@app.command()
def axioms(as_json: AsJson = False) -> None:
    """Print the facts that proofs may use without proof."""
    from rich.table import Table

    import symbounds

    texts = symbounds.axioms()
    if as_json:
        print_json({"axioms": [{"name": name, "statement": text} for name, text in texts.items()]})
        return
    table = Table(box=None, pad_edge=False, caption="polygamma(0, x) is ψ(x), and polygamma(1, x) is ψ′(x).")
    table.caption_justify = "left"
    table.add_column("axiom", style="bold", no_wrap=True)
    table.add_column("statement")
    for name, text in texts.items():
        table.add_row(name, text)
    console().print(table)
