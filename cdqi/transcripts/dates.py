"""Dates as transcripts print them."""

import re
from datetime import date

_MONTHS = (
    "january ינואר", "february פברואר", "march מרץ מרס מארס", "april אפריל", "may מאי", "june יוני",
    "july יולי", "august אוגוסט", "september sept ספטמבר", "october אוקטובר", "november נובמבר",
    "december דצמבר",
)  # fmt: skip
_MONTH_NUMBERS = {
    name: number for number, names in enumerate(_MONTHS, 1) for name in (*names.split(), names[:3])
}
CLOCK = re.compile(r"[ T,]+\d\d?:\d\d.*")


def iso_date(text: str, *, day_first: bool = False) -> str:
    """The date as YYYY-MM-DD, or the text as given where day and month could be confused."""
    numbers = [int(number) for number in re.findall(r"\d{1,4}", CLOCK.sub("", text))]
    words = (word.lstrip("בל") for word in re.findall(r"[^\W\d]+", text.casefold()))
    month = next((_MONTH_NUMBERS[word] for word in words if word in _MONTH_NUMBERS), None)
    if re.match(r"\d{4}[-/.]\d\d?[-/.]\d\d?", text):
        year, month, day = numbers[:3]
    elif month and len(numbers) == 2 and numbers[1] > 999:
        day, year = numbers
    elif len(numbers) == 3 and not month and (day_first or _has_one_reading(*numbers[:2])):
        day, month, year = numbers
        if month > 12:
            day, month = month, day
        if year < 100:
            year += 1900 if year >= 48 else 2000
    else:
        return text
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return text


def _has_one_reading(first: int, second: int) -> bool:
    return first == second or max(first, second) > 12
