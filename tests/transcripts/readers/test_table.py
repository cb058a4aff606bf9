import io
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from cdqi.errors import InputError
from cdqi.transcripts.documents import Document
from cdqi.transcripts.options import ReadOptions
from cdqi.transcripts.readers import table
from cdqi.transcripts.reading import read_transcripts
from cdqi.transcripts.values import Turn


def test_a_table_as_a_spreadsheet_saves_it(read):
    content = (
        "\ufeffHarbour board;;;\r\n\r\nSPEAKER NAME;Speech;Role;Party\r\n"
        'Ana;"Order; please.";Chair;NA\r\n;;;\r\nAudience;(APPLAUSE);;\r\nBen;But I--;;Green\r\n'
    )
    assert read(content).turns == (
        Turn("Ana", "Order; please.", "chair"),
        Turn("Ben", "But I--", party="Green", cut_off=True),
    )


def test_a_discussion_column_divides_the_file(tmp_path):
    path = tmp_path / "all.csv"
    path.write_text(
        "meeting_id,date,speaker,text\n1,2024-03-14,A,x\n2,2024-04-18,B,y\n1,14 March 2024,C,z"
    )
    assert [
        (t.id, t.metadata["date"], [turn.speaker for turn in t.turns])
        for t in read_transcripts(path)
    ] == [("all:1", "2024-03-14", ["A", "C"]), ("all:2", "2024-04-18", ["B"])]


def test_guesses_are_flagged(read):
    transcript = read("speaker,text,date\nAna,One.,2024-01-01\n,Two.,\nBen,Three.,2024-02-02")
    assert transcript.turns[0].text == "One.\nTwo."
    assert "first on line 3" in transcript.warnings[0]
    assert "2 different dates" in transcript.warnings[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("speaker,words\nAna,Note: this\nBen,Note: that", "no 'text' column"),
        ("speaker,text\n", "no text below its header"),
        ("speaker,body\n" + "Ana,Lower house\n" * 4, "the same text"),
        ("discussion,speaker,text\n1,Ana,x\n,Ben,y", "line 3: the row names no discussion"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_real_debate_has_its_published_row_counts(shared_data):
    path = shared_data / "transcripts/debates_csv/us_election_2020_1st_presidential_debate.csv"
    speakers = [turn.speaker for turn in read_transcripts(path)[0].turns]
    assert sorted(map(speakers.count, set(speakers))) == [226, 249, 314]


def test_real_debates_in_one_file_are_divided_by_date(shared_data):
    debates = read_transcripts(shared_data / "transcripts/debates_csv/us_2016_debates.csv")
    assert [x.metadata["date"][5:] for x in debates] == ["09-26", "10-04", "10-09", "10-19"]
    stage_notes = 83  # rows such as (CROSSTALK)
    assert sum(len(x.turns) for x in debates) == 1389 - stage_notes


def read_all(tmp_path, content, **columns):
    path = tmp_path / "all"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_transcripts(path, ReadOptions(columns))


def test_named_columns_win_over_usual_ones(tmp_path):
    content = "Wer;speaker;Was;Geschlecht\nAna;7;Ja.;w\nBen;8;Nein.;m"
    (only,) = read_all(tmp_path, content, speaker="wer", text="Was", gender="Geschlecht")
    assert [(x.speaker, x.text, x.details) for x in only.turns] == [
        ("Ana", "Ja.", {"gender": "w"}),
        ("Ben", "Nein.", {"gender": "m"}),
    ]
    with pytest.raises(InputError, match="no column 'Partei' to use as 'party'"):
        read_all(tmp_path, content, speaker="Wer", text="Was", party="Partei")
    with pytest.raises(InputError, match="--column speaker=NAME"):
        read_all(tmp_path, content)


def test_other_columns_describe_the_discussion_or_the_turn(tmp_path):
    first, second = read_all(
        tmp_path,
        "meeting,speaker,text,Chamber,Age,gender,chair,Party status\n"
        "1,Ana,a,Lower,40,F,TRUE,Coalition\n1,Eve,b,Lower,50,F,FALSE,Opposition\n2,Ben,c,Upper,60,M,,",
    )
    assert (first.metadata, second.metadata) == ({"chamber": "Lower"}, {"chamber": "Upper"})
    assert [(x.role, x.details) for x in first.turns] == [
        ("chair", {"age": "40", "gender": "F", "majority": "majority"}),
        (None, {"age": "50", "gender": "F", "majority": "minority"}),
    ]


@pytest.mark.parametrize(
    ("written", "dates"),
    [
        (("2/1/2024", "13/1/2024"), ["2024-01-02", "2024-01-13"]),
        (("2/1/2024 9:00", "2/13/2024 9:00"), ["2024-02-01", "2024-02-13"]),
        (("2/1/2024", "3/1/2024"), ["2/1/2024", "3/1/2024"]),
    ],
)
def test_one_date_can_settle_the_order_of_day_and_month(tmp_path, written, dates):
    content = "date,speaker,text\n" + "".join(f"{x},Ana,a\n{x},Ben,b\n" for x in written)
    days = read_all(tmp_path, content)
    assert [day.metadata["date"] for day in days] == dates
    assert ("is unclear" in days[0].warnings[0]) == (list(written) == dates)
    assert len(read_all(tmp_path, content, discussion="none")) == 1


def test_tab_separated_text_may_hold_bare_quotes(read):
    turns = read('speaker\ttext\nAna\t"Yes, he said\nBen\tand no."\nCy\t"So" it is').turns
    assert [x.text for x in turns] == ['"Yes, he said', 'and no."', '"So" it is']


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def test_each_sheet_with_a_table_is_read(tmp_path):
    book = Workbook()
    book.active.append(["Notes on the data"])
    for title in ("May", "June"):
        sheet = book.create_sheet(title)
        for row in (["Board"], [], ["Speaker", "Text", "Date"], [7, "a\nb", date(2024, 1, 2)]):
            sheet.append(row)
    assert [(x.id, x.turns, x.metadata) for x in read_all(tmp_path, saved(book))] == [
        (f"all:{title}", (Turn("7", "a\nb"),), {"date": "2024-01-02"}) for title in ("May", "June")
    ]
    book.active["XFD1000000"] = "stray"
    with pytest.raises(InputError, match="past the limit"):
        read_all(tmp_path, saved(book))


ROWS = [{"speaker": "Ana", "text": "Yes."}, {"speaker": "Ben", "text": "No."}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS, indent=1),
        "\r\n\r\n".join(map(json.dumps, ROWS)),
        json.dumps({"name": "Call", "text": "Yes. No.", "segments": ROWS, "words": ROWS}),
        json.dumps({"result": {"speeches": ROWS}}),
        json.dumps([{"speaker": {"name": x["speaker"]}, "text": [x["text"]]} for x in ROWS]),
    ],
)
def test_shapes_of_json(read, content):
    assert read(content).turns == (Turn("Ana", "Yes."), Turn("Ben", "No."))


def test_json_meetings_lend_their_fields_to_their_turns(tmp_path):
    meetings = [{"id": f"m{n}", "title": f"Day {n}", "turns": ROWS} for n in (1, 2)]
    assert [(x.id, x.metadata) for x in read_all(tmp_path, json.dumps(meetings))] == [
        ("all:m1", {"title": "Day 1"}),
        ("all:m2", {"title": "Day 2"}),
    ]


SAID = st.lists(st.sampled_from(["a", '"b"', "c,", "同意", "{", "d;"]), min_size=1).map(" ".join)


@given(st.lists(st.tuples(st.sampled_from(["Ana", "Nan"]), SAID), min_size=1))
def test_no_word_of_any_json_table_is_lost_or_repeated(turns):
    rows = [{"speaker": who, "text": f"{n} {said}"} for n, (who, said) in enumerate(turns)]
    (draft,) = table.read(Document("a", json_values=rows), {})
    assert [{"speaker": x.speaker, "text": x.text} for x in draft.turns()] == rows
