"""A table's column of dates, in which one row can show the order of day and month for all."""

import re
from collections.abc import Iterator

from cdqi.text import Row
from cdqi.transcripts.dates import CLOCK, iso_date
from cdqi.transcripts.lines import tidy

_NUMERIC = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")


def settle_dates(rows: list[Row]) -> Iterator[str]:
    """Rewrites each row's date as YYYY-MM-DD, and yields a warning if any cannot be."""
    written = {x: CLOCK.sub("", tidy(x[:80])) for x in {row.get("date") for row in rows} if x}
    numeric = [found for found in map(_NUMERIC.match, written.values()) if found]
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in numeric)
    month_first = any(int(found[3]) > 12 for found in numeric)

    def settled(date: str) -> str:
        found = _NUMERIC.match(date)
        if not found or day_first == month_first:
            return iso_date(date)
        day, month = (found[3], found[1]) if month_first else (found[1], found[3])
        iso = iso_date(f"{day}/{month}/{found[4]}", day_first=True)
        return iso if _ISO.fullmatch(iso) else date

    dates = {cell: settled(date) for cell, date in written.items()}
    unsettled = None
    for row in rows:
        if cell := row.get("date"):
            row.cells["date"] = dates[cell]
            if not _ISO.fullmatch(dates[cell]) and any(map(str.isdigit, cell)):
                unsettled = unsettled or row
    if unsettled:
        yield (
            f"The date '{unsettled['date']}' on line {unsettled.line} is unclear, and was kept as "
            "written. Write dates as YYYY-MM-DD to sort and filter by them."
        )
