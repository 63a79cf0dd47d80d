"""The ``axioms`` command."""

import typer

from symbounds.cli.output import AsJson, print_blocks, print_json

app = typer.Typer()


@app.command()
def axioms(as_json: AsJson = False) -> None:
    """Print the facts that proofs may use without proof."""
    import symbounds
    from symbounds.syntax.write.documents import blocks as b

    texts = symbounds.axioms()
    if as_json:
        print_json({"axioms": [{"name": name, "statement": text} for name, text in texts.items()]})
        return
    table = b.Table([("axiom", "statement")], [(b.Emphasis(name), text) for name, text in texts.items()], key=0)
    print_blocks([table, *b.remarks(["polygamma(0, x) is ψ(x), and polygamma(1, x) is ψ′(x)."])])
