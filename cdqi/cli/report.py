"""`cdqi report` and `cdqi serve`."""

import typer

app = typer.Typer()
