"""The HTML document around the pages: styles, scripts, and the policy that lets only those run."""

import gzip
from base64 import b64encode
from collections.abc import Mapping
from datetime import date
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files

from markupsafe import Markup

from cdqi.report.pages.rendering import render
from cdqi.report.pages.site import MAIN_PAGES, Site

SIGNATURE = '<meta name="generator" content="cdqi report">'

_SCRIPTS = ("packed", "charts", "arguments", "table", "upload", "pages")
_STYLES = ("base", "parts", "discussion")


def document(
    site: Site,
    title: str,
    packed_pages: Mapping[str, str] | None = None,
    shortfall: tuple[int, int] | None = None,
) -> str:
    """With no pages packed, it asks the server for them.

    `shortfall` is how many discussions' results were packed, and how many have results.
    """
    served = packed_pages is None
    return render(
        "document",
        signature=Markup(SIGNATURE),
        policy=policy(served),
        title=title,
        served=served,
        tabs=[*MAIN_PAGES, *["upload"] * served],
        first_screen=Markup(site.page("overview")),
        pages=packed_pages or {},
        shortfall=shortfall,
        pseudonyms=bool(site.found.people),
        style=Markup("".join(_asset(f"{name}.css") for name in _STYLES)),
        script=Markup(_script()),
        plotly=_plotly()[0],
        version=version("cdqi"),
        today=date.today().isoformat(),
    )


def policy(served: bool) -> str:
    """Plotly sets styles on what it draws, so those alone may be inline."""
    return (
        f"default-src 'none'; script-src {_allowed(_script())} {_plotly()[1]}; "
        "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
        + "; connect-src 'self'"
        * served
    )


def pack(text: str) -> Markup:
    return Markup(b64encode(gzip.compress(text.encode(), 5, mtime=0)).decode())


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


@cache
def _script() -> str:
    return '"use strict";\n' + "".join(_asset(f"{name}.js") for name in _SCRIPTS)


@cache
def _plotly() -> tuple[Markup, str]:
    """Packed, since it is a third of the size and the first screen need not wait for it."""
    source = files("plotly").joinpath("package_data", "plotly.min.js").read_text(encoding="utf-8")
    return pack(source), _allowed(source)


def _allowed(script: str) -> str:
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"
