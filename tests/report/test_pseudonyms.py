import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.report.pseudonyms import Pseudonyms

SPEAKERS = [
    "Jane Q. Doe",
    "Mr. BROWN of Ohio",
    "Ann O'Neil",
    "Ann Müller-Roth",
    'היו"ר אביגדור פלוני',
    "Member A",
    "The Chairman",
    "user_77",
    "山田太郎",
    "Speaker 1",
    "ישראל אלמוני",
]
PEOPLE = Pseudonyms(
    {name: at for at, name in enumerate(SPEAKERS, 1)}, [(SPEAKERS[1], "Silas Brown")]
)


@pytest.mark.parametrize(
    "text, shown",
    [
        ("Jane Doe, Ms. Doe's and DOE", "Speaker 1, Ms. Speaker 1's and Speaker 1"),
        ("We welcome Jeb Brown. Thanks Jane", "We welcome Speaker 2. Thanks Speaker 1"),
        ("מדינת ישראל, מר ישראל", "מדינת ישראל, מר Speaker 11"),
        ("thanks jane", "thanks Speaker 1"),
        ("Mr. Brown of Ohio has a brown file", "Speaker 2 has a brown file"),
        ("Silas is from Ohio", "Speaker 2 is from Ohio"),
        ("O’Neil told Ann", "Speaker 3 told [name]"),
        ("Muller and Ann Müller-Roth", "Speaker 4 and Speaker 4"),
        ("תודה לפלוני ולאביגדור פלוני", "תודה לSpeaker 5 ולSpeaker 5"),
        ("Member A was a member a year ago", "Speaker 6 was a member a year ago"),
        ("Thank you, Chairman. It does.", "Thank you, Chairman. It does."),
        ("@user_77 is 77", "@Speaker 8 is 77"),
        ("山田太郎さん", "Speaker 9さん"),
        ("Speaker 1 said", "Speaker 10 said"),
    ],
)
def test_mentions(text, shown):
    assert PEOPLE.text(text) == shown


def test_labels_fields_and_ids():
    excerpt = "The Chairman (chair): Doe?\n\nJane Q. Doe [part 1 of 2]: Yes."
    assert (
        PEOPLE.excerpt(excerpt) == "Speaker 7 (chair): Speaker 1?\n\nSpeaker 1 [part 1 of 2]: Yes."
    )
    assert PEOPLE.field("speaker_id", "D000123") is None
    assert PEOPLE.field("party", "Brown") == "Brown"
    assert len({PEOPLE.transcript(each) for each in ("doe", "jane", "Doe")}) == 3


@given(st.text(), st.text())
def test_a_name_goes_wherever_it_stands_and_nothing_goes_without_names(before, after):
    assert "Doe" not in PEOPLE.text(f"{before} Doe {after}")
    assert Pseudonyms().text(before) == Pseudonyms().field("id", before) == before
