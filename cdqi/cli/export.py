"""`cdqi compare` and `cdqi export`."""

import typer

app = typer.Typer()
