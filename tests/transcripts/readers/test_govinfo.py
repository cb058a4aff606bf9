"""The hearing and the people in it are invented."""

import pytest

from cdqi.transcripts.reading import read_transcripts

HEARING = """<html>
<title> - FERRIES &amp; PIERS</title>
<body><pre>
[House Hearing, 111 Congress]

                    COMMITTEE ON HARBORS

                       MARCH 4, 2010

                 ANA REED, Ohio, Chairwoman
BEN STONE, Maine                     DEE MOSS (R-TX)

    The committee met, pursuant to notice, at 10 a.m., in room
2, Hon. Ana Reed (chairwoman of the committee) presiding.
    Present: Representatives Reed, Stone, and Moss.
    Chairwoman Reed. The committee will come to order for a semi-
annual review.
    Mr. Cy Lund. He runs the league.
    Mr. Lund.

        STATEMENT OF HON. CY LUND, CHAIRMAN, FERRY
                          LEAGUE

    Mr. Lund. Ferries are ``old.''
    [Laughter.]
    They need help.
    [The prepared statement of Mr. Lund follows:]

                 Prepared Statement of Cy Lund

    Mr. Stone. This sentence of a written statement is set in smaller type,
so its lines are longer.
    Mr. Stone [presiding]. How old----
    Mr. Lund [continuing]. Very.
    Ms. Moss of Texas. Thanks.
    [Whereupon, at 11 a.m., the committee was adjourned.]

                        A P P E N D I X

    Mr. Stone. A written question?
</pre></body></html>
"""


def test_only_what_was_spoken_is_kept(read):
    transcript = read(HEARING)
    opening = "The committee will come to order for a semi-annual review."
    assert [(x.speaker, x.text, x.role, x.cut_off) for x in transcript.turns] == [
        (
            "Chairwoman Reed",
            f"{opening}\nMr. Cy Lund. He runs the league.\nMr. Lund.",
            "chair",
            False,
        ),
        ("Mr. Lund", 'Ferries are "old."\nThey need help.', "witness", False),
        ("Mr. Stone", "How old----", "chair", True),
        ("Mr. Lund", "Very.", "witness", False),
        ("Ms. Moss of Texas", "Thanks.", "member", False),
    ]
    assert transcript.turns[-1].party == "R"
    assert transcript.metadata == {
        "title": "FERRIES & PIERS",
        "term": "111",
        "committee": "COMMITTEE ON HARBORS",
        "date": "2010-03-04",
    }
    assert transcript.format == "govinfo"
    # The sample is mostly front matter and inserts, and that is its only oddity.
    assert ["in no turn" in warning for warning in transcript.warnings] == [True]


COLUMNS = """\
BEN STONE, Jr., Maine                DEE MOSS, Texas
EVE HOLT, New                        AL HOLT, Utah
    York
"""


def seats(read, columns=COLUMNS, heading="House Hearing, 111"):
    hearing = HEARING.replace("BEN STONE, Maine                     DEE MOSS (R-TX)\n", columns)
    more = "    Ms. Holt of New York. Yes.\n    Mr. Holt. No.\n    [Whereupon"
    hearing = hearing.replace("    [Whereupon", more).replace("House Hearing, 111", heading)
    return {
        x.speaker: (x.party, x.details.get("majority"), x.details.get("state"))
        for x in read(hearing).turns
    }


def test_the_roster_gives_party_side_and_state(read):
    assert seats(read) == {
        "Chairwoman Reed": ("D", "majority", "Ohio"),
        "Mr. Lund": (None, None, None),
        "Mr. Stone": ("D", "majority", "Maine"),
        "Ms. Moss of Texas": ("R", "minority", "Texas"),
        "Ms. Holt of New York": ("D", "majority", "New York"),
        "Mr. Holt": (None, None, None),  # either of two
    }
    assert seats(read, heading="House Hearing, 112")["Mr. Stone"][0] == "R"
    assert seats(read, heading="Senate Hearing, 112")["Mr. Stone"][0] == "D"
    assert seats(read, heading="House Hearing, 140")["Mr. Stone"] == (None, "majority", "Maine")


@pytest.mark.parametrize(
    "above",
    [
        "                JO WREN, Iowa, Vice Chairman of Ferries\n",
        "SENATE                               HOUSE OF REPRESENTATIVES\n",
    ],
)
def test_columns_that_may_not_be_the_two_sides_give_only_the_state(read, above):
    assert seats(read, above + COLUMNS)["Mr. Stone"] == (None, None, "Maine")


def test_a_second_sitting_is_read(read):
    second = HEARING[HEARING.index("    The committee met") :]
    assert read(f"{HEARING}\n{second}").turns[-1].speaker == "Ms. Moss of Texas"
    assert [turn.text for turn in read(f"{HEARING}\n{second}").turns].count("Very.") == 2


def test_a_truncated_hearing_is_flagged(read):
    assert "closes the hearing" in read(HEARING.partition("    [Whereupon")[0]).warnings[0]


@pytest.mark.parametrize(
    ("hearing", "rows", "missed_by_reference"),
    [
        ("109hhrg22160", 310, None),
        ("109shrg24852", 183, None),
        ("110shrg46629", 225, None),
        ("111hhrg46820", 96, "Chairwoman Velazquez"),
        ("111hhrg52400", 305, None),
        ("111hhrg53241", 158, None),
        ("111hhrg54873", 211, None),
        ("111hhrg56776", 357, None),
    ],
)
def test_real_turn_counts_are_near_another_parsers(shared_data, hearing, rows, missed_by_reference):
    path = shared_data / f"transcripts/us_hearings_with_turns/CHRG-{hearing}.htm"
    (transcript,) = read_transcripts(path)
    turns = [turn for turn in transcript.turns if turn.speaker != missed_by_reference]
    assert len(turns) == pytest.approx(rows, rel=0.05)
    assert {"chair", "member", "witness"} <= {turn.role for turn in transcript.turns}
    assert transcript.warnings == ()
