import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.tools.speakers import SpeakerTable, with_values
from cdqi.transcripts.values import Transcript, Turn


def matches(rows, *labels, date=None, role=None):
    rows = [{"speaker": row} if isinstance(row, str) else row for row in rows]
    turns = tuple(Turn(label, "Yes.", role) for label in labels)
    metadata = {"date": date} if date else {}
    found = SpeakerTable(rows).match(Transcript("m1", turns, "table", "en", "m1.csv", metadata))
    return [found[label] for label in labels]


@pytest.mark.parametrize(
    ("label", "listed", "outcome"),
    [
        ("JOSÉ NÚÑEZ", "Jose Nunez", "full"),
        ("Rt Hon. Dr. Ann Lee MP", "Lee, Ann", "full"),
        ("Deputy Seán O’Brien", "Sean O'Brien", "full"),
        ("Łukasz Sørby (Green)", "Lukasz Sorby", "full"),
        ("Kovács Anna", "Anna Kovács", "full"),
        ('היו"ר דָּנָה כהן', "דנה כהן", "full"),
        ("Senator Lee", "Ann B. Lee", "partial"),
        ("Ms. Van Dyke", "Ann Van Dyke", "partial"),
        ("A. Lee", "Ann Lee", "partial"),
        ("Ann B. Lee", "Ann Lee", "partial"),
        ("Governor Ann B. Lee", "Lee", "partial"),
        ("Amy Lee", "Ann Lee", "absent"),
        ("Ann", "Ann Lee", "absent"),
        ("Ann C. Lee", "Ann B. Lee", "absent"),
        ("Mr. Lee", "Ms. Lee", "absent"),
        ("Tom Lee Jr.", "Tom Lee, Sr.", "absent"),
        ("राम", "रम", "absent"),
    ],
)
def test_names_match_whatever_their_case_titles_and_accents(label, listed, outcome):
    assert matches([listed], label)[0].outcome == outcome


def test_a_shared_surname_matches_nobody_unless_something_tells_them_apart():
    rows = [
        {"speaker": "Ann Lee", "state": "Kansas", "gender": "F"},
        {"speaker": "Tom Lee", "state": "Ohio", "gender": "M", "aliases": "The Whip; T-Lee"},
    ]
    expected = {
        "Senator Lee": ("ambiguous", ("Ann Lee", "Tom Lee")),
        "Senator Lee of Kansas": ("partial", ("Ann Lee",)),
        "Mr. Lee": ("partial", ("Tom Lee",)),
        "the whip": ("full", ("Tom Lee",)),
    }
    for label, outcome in expected.items():
        [match] = matches(rows, label)
        assert (match.outcome, match.people) == outcome


def test_a_namesake_who_is_not_in_the_table_is_not_taken_for_the_member():
    def outcomes(*labels, **about):
        return [each.outcome for each in matches(["Tom Lee"], *labels, **about)]

    assert outcomes("Mr. Lee", role="witness") == ["absent"]
    assert outcomes("Mr. Lee", "Senator Lee") == ["ambiguous", "ambiguous"]
    assert outcomes("Mr. Lee", "Bob Lee") == ["ambiguous", "absent"]
    assert outcomes("Mr. Lee", "Chairman Lee") == ["partial", "partial"]


def test_dates_and_transcripts_choose_among_a_persons_rows():
    rows = [
        {"speaker": "Ann Lee", "party": "Red", "to": "2020"},
        {"speaker": "Ann Lee", "party": "Blue", "from": "2021-03"},
        {"speaker": "Ann Lee", "role": "chair", "transcript": "M2"},
    ]
    for date, party in (("2020-12-31", "Red"), ("2021-03-01", "Blue")):
        assert matches(rows, "Ann Lee", date=date)[0].values == {
            "person": "Ann Lee",
            "party": party,
        }
    assert matches(rows, "Ann Lee", date="2021-02-28")[0].outcome == "out of range"
    assert matches(rows, "Ann Lee")[0].outcome == "out of range"
    rows[2]["transcript"] = "M1.csv"
    [match] = matches(rows, "Ann Lee", date="2019-01-01")
    assert (match.values["party"], match.values["role"]) == ("Red", "chair")


def test_two_rows_of_one_name_that_disagree_may_be_two_people():
    rows = [{"speaker": "Ann Lee", "party": party} for party in ("Red", "Blue")]
    assert matches(rows, "Ann Lee")[0].outcome == "ambiguous"


def test_whoever_is_in_the_chair_stays_there():
    [match] = matches([{"speaker": "Ann Lee", "role": "member", "party": "Red"}], "Ann Lee")
    turn = with_values(Turn("Ann Lee", "Order.", "chair"), match)
    assert (turn.role, turn.party) == ("chair", "Red")


@given(st.lists(st.text(min_size=1), min_size=1, max_size=5), st.text(min_size=1))
def test_the_order_of_rows_never_decides(names, label):
    first, second = (matches(rows, label)[0] for rows in (names, names[::-1]))
    assert first == second
