"""`cdqi batch`."""

import typer

app = typer.Typer()
