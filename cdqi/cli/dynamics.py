"""`cdqi dynamics`."""

import typer

app = typer.Typer()
