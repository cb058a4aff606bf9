"""Profile files: a layout of text or XML, written as TOML."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from cdqi.errors import InputError
from cdqi.text import read_text
from cdqi.transcripts.text_profile import TextProfile
from cdqi.transcripts.xml_profile import XmlProfile


def load_profile(path: Path) -> XmlProfile | TextProfile:
    try:
        fields = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"The profile {path.name} is not valid TOML ({error}). Correct it; "
            "patterns and paths go in 'single quotes'."
        ) from error
    if fields.get("kind") not in ("xml", "text"):
        raise InputError(
            f'The profile {path.name} does not say what it reads. Add kind = "xml" or "text".'
        )
    try:
        return (XmlProfile if fields["kind"] == "xml" else TextProfile).model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        where = f" at '{fault['loc'][0]}'" if fault["loc"] else ""
        cause = fault["msg"].removeprefix("Value error, ")
        raise InputError(
            f"The profile {path.name} is wrong{where}: {cause}. Correct it and try again."
        ) from error
