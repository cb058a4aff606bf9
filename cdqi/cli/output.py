"""Printing: results on standard output, everything else on standard error, and text as text."""

import json
import re
import sqlite3
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cdqi.errors import CdqiError, Paused
from cdqi.terms import DryRun, Forecast, ModelForecast
from cdqi.wording import dollars, duration, figure

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
StudyFolder = Annotated[Path, typer.Option("--study", metavar="DIR", help="The study's folder.")]

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: object, style: str = "") -> Text:
    """Control characters are spelled out, so that a transcript cannot drive the terminal."""
    return Text(_CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text)), style)


def say(text: object, style: str = "", console: Console = out) -> None:
    """A paragraph. It is wrapped only on a terminal, so that logs can be searched."""
    console.print(plain(text, style), soft_wrap=not console.is_terminal)


def cell(value: float | None, digits: int = 2) -> str:
    """A figure in a table, where an undefined one is a dash."""
    return "–" if value is None else figure(value, digits)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns are text, and the rest are figures."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column, heading in enumerate(headings):
        table.add_column(heading, justify="left" if column < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    out.print(table)
    out.print()


def print_json(result: object, **extra: object) -> None:
    from pydantic_core import to_jsonable_python

    sys.stdout.write(json.dumps(to_jsonable_python(result) | extra, allow_nan=False) + "\n")


@contextmanager
def reporting_errors(as_json: bool, when_paused: Mapping[str, str] | None = None) -> Iterator[None]:
    """Turn a failure that the user can act on into one message and its exit code."""
    try:
        yield
        return
    except DryRun as stopped:
        _show_forecast(stopped.forecast, as_json)
        raise typer.Exit from None
    except CdqiError as error:
        failure = error
    except KeyboardInterrupt:
        failure = Paused("Stopped. The work so far is saved; the same command continues it.")
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.OperationalError) as error:
        failure = CdqiError(f"{error}. Check the disk's space and permissions, and run it again.")
    paused = isinstance(failure, Paused)
    say(failure if paused else f"Error: {failure}", "yellow" if paused else "red", err)
    if as_json:
        print_json({"error": str(failure)}, **(when_paused or {} if paused else {}))
    raise typer.Exit(failure.exit_code)


def _show_forecast(forecast: Forecast, as_json: bool) -> None:
    if as_json:
        print_json(forecast, dry_run=True)
        return
    if forecast.sample_prompt:
        say("A sample prompt", "bold")
        say(f"{forecast.sample_prompt}\n")
    rows: list[tuple[str, Forecast | ModelForecast]] = [(m.model, m) for m in forecast.models]
    rows.append(("All", forecast))
    print_table(
        ["Model", "Requests", "Tokens in", "Tokens out", "Cost"],
        [
            [
                name,
                f"{f.requests:,}",
                f"{f.input_tokens:,}",
                f"{f.output_tokens:,}",
                dollars(f.dollars),
            ]
            for name, f in rows
        ],
    )
    say(f"Roughly {duration(forecast.seconds)}. This was a dry run: no model was asked.")
