"""The values in a JSON or JSON Lines file."""

import json
import re
from itertools import accumulate
from typing import Any

from cdqi.errors import InputError

MAX_NESTING = 500

_NOT_A_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[^][{}"]++', re.DOTALL)
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


def read_json_values(text: str, name: str) -> list[Any]:
    """One value for JSON, and one for each line of JSON Lines."""
    brackets = _NOT_A_BRACKET.sub("", text)
    if any(x > MAX_NESTING for x in accumulate(1 if x in "[{" else -1 for x in brackets)):
        raise InputError(
            f"{name} is nested deeper than the limit of {MAX_NESTING} levels. "
            "Save it with one turn on each line (JSON Lines)."
        )
    values, position = [], 0
    try:
        while (gap := _SPACE.match(text, position)) and gap.end() < len(text):
            value, position = _DECODER.raw_decode(text, gap.end())
            values.append(value)
    except ValueError as error:
        place = (
            f"line {error.lineno}: {error.msg}"
            if isinstance(error, json.JSONDecodeError)
            else "a number is too long"
        )
        raise InputError(
            f"{name} is not valid JSON ({place}). Repair it or download it again."
        ) from error
    return values
