import pytest

from cdqi.transcripts.dates import iso_date


@pytest.mark.parametrize(
    "text",
    ["2024-03-14T10:00:00+02:00", "2024/03/14", "MARCH 14, 2024", "14 Mar 2024", "14 במרץ 2024",
     "14.3.2024", "3/14/24", "Thursday 14 March 2024, 10:30"],
)  # fmt: skip
def test_clear_dates_become_iso(text):
    assert iso_date(text) == "2024-03-14"


@pytest.mark.parametrize("text", ["01/02/2024", "spring 2024", "31 February 2024", "45365", ""])
def test_unclear_dates_stay_as_written(text):
    assert iso_date(text) == text


def test_a_layout_can_say_that_the_day_comes_first():
    assert iso_date("1.2.99", day_first=True) == "1999-02-01"


def test_september_has_two_short_forms():
    assert iso_date("Sept. 4, 2025") == iso_date("4 Sep 2025") == "2025-09-04"


def test_a_day_that_equals_its_month_has_one_reading():
    assert iso_date("9/9/2025") == "2025-09-09"
