"""Templates to HTML. Whatever a template is given is escaped."""

from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from cdqi.languages import language_name
from cdqi.report.exports.redaction import Redaction
from cdqi.wording import counted, dollars, figure, span
from cdqi.workflows.coding_files import spelled_out

MISSING = "–"
_RIGHT_TO_LEFT = ("ar", "fa", "he", "ur", "yi")


def render(template: str, redaction: Redaction | None = None, **values: Any) -> str:
    page = _environment().get_template(f"{template}.html").render(shown=redaction, **values)
    return spelled_out(page)


def link(page: str, of: str | None = None, **query: object) -> str:
    """The address of a page, as `pages.js` reads it."""
    name = page if of is None else f"{page}/{quote(of, safe='', errors='replace')}"
    return f"#{name}{'?' * bool(query)}{urlencode(query)}"


def cell(value: float | None, digits: int = 2) -> str:
    return MISSING if value is None else figure(value, digits)


def heading(name: str) -> str:
    return "Intensity (DIS)" if name == "dis" else name.replace("_", " ").capitalize()


def _p_value(value: float | None) -> str:
    return "< 0.001" if value is not None and value < 0.001 else cell(value, 3)


def _direction(language: str) -> str:
    """By language, since a Hebrew turn may open with a pseudonym or an English word."""
    return "rtl" if language in _RIGHT_TO_LEFT else "auto"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals["link"] = link
    environment.filters |= {
        "cell": cell,
        "counted": counted,
        "direction": _direction,
        "dollars": dollars,
        "figure": figure,
        "heading": heading,
        "language": language_name,
        "number": "{:,}".format,
        "p_value": _p_value,
        "span": lambda interval: span(interval) if interval else MISSING,
    }
    return environment
