import csv
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

import cdqi
from cdqi.errors import InputError
from cdqi.store.study import StudyStore
from cdqi.transcripts.values import Transcript, Turn
from cdqi.workflows.coding import CodingJob, Sitting, open_assignment
from cdqi.workflows.coding_export import export_sheet
from cdqi.workflows.coding_files import CELL_LINES, cells_of
from cdqi.workflows.coding_import import import_sheet
from cdqi.workflows.coding_ratings import write_ratings
from tests.simulated import write_codebook


def add_meetings(folder, numbers, speaker="Member", words="We spoke of roads and ports. " * 4):
    """Meeting n has n + 2 turns, each of them one segment."""
    with StudyStore(folder, create=True) as study:
        for n in numbers:
            turns = tuple(Turn(speaker, f"{words} Point {n}x{turn}.") for turn in range(n + 2))
            study.corpus.add_transcript(Transcript(f"m{n}", turns, "table", "en"))


def make_study(folder, segment_words=40, meetings=6, **text):
    add_meetings(folder, range(meetings), **text)
    (folder / "study.toml").write_text(f"segment_words = {segment_words}\n")
    write_codebook(folder / "codebooks" / "mine.yaml", respect="Tone.", text="Reasons.")
    return folder


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study")


def drawn(study, **job):
    with open_assignment(study, CodingJob(**job), giving=True) as assignment:
        return assignment


def type_codes(study, coder, levels, **job):
    with open_assignment(study, CodingJob(**job), giving=True) as assignment:
        sitting = Sitting(assignment, coder)
        for level in levels:
            assert sitting.record(*sitting.pending()[0], level)
        return sitting.pending()


def stored(study, **job):
    with open_assignment(study, CodingJob(**job), giving=False) as assignment:
        return {(c.item, c.coder, c.category): c.level for c in assignment.codes()}


def test_a_census_has_every_segment_outside_drafting(study):
    census = drawn(study, size=999)
    with StudyStore(study) as store:
        ids = store.corpus.ids("tuning") + store.corpus.ids("sealed")
    assert len(ids) == 5
    counts = Counter(item.segment.transcript_id for item in census.items)
    assert counts == {id_: int(id_[1:]) + 2 for id_ in ids}
    assert {item.probability for item in census.items} == {1}


def test_stated_probabilities_are_the_frequencies_over_seeds(study):
    seen, stated = Counter(), {}
    for seed in range(120):
        for item in drawn(study, seed=seed, size=8).items:
            seen[item.segment.id] += 1
            assert stated.setdefault(item.segment.id, item.probability) == item.probability
    assert sum(stated.values()) == pytest.approx(8)
    assert all(abs(seen[id_] / 120 - chance) < 0.15 for id_, chance in stated.items())
    with pytest.raises(InputError, match="Choose one with --seed"):
        drawn(study)


def test_extending_keeps_the_items_and_ignores_later_transcripts(study, tmp_path):
    first = drawn(study, size=3, part="tuning")
    assert {item.part for item in first.items} == {"tuning"}
    add_meetings(study, range(6, 10))
    with StudyStore(study) as store:
        store.corpus.split()
    larger = drawn(study, size=14)
    assert [i.segment for i in larger.items[:3]] == [i.segment for i in first.items]
    assert len({item.segment.id for item in larger.items}) == 14
    assert all(int(item.segment.transcript_id[1:]) < 6 for item in larger.items)
    assert "added later" in larger.notes[-1]
    for part, population in larger.sample.population.items():
        weights = [1 / item.probability for item in larger.items if item.part == part]
        assert sum(weights) == pytest.approx(population)
    assert drawn(study, size=2).items == larger.items


def test_a_running_run_keeps_its_split(study):
    with StudyStore(study) as store, store.long_run():
        store.corpus.split()
        add_meetings(study, [7])
        assert drawn(study, size=999).items
        assert not any("m7" in store.corpus.ids(p) for p in ("drafting", "tuning", "sealed"))


def test_wordings_are_kept_apart(study, tmp_path):
    type_codes(study, "Coder A", [1, 2, 3, None], size=2)
    write_codebook(study / "codebooks" / "mine.yaml", respect="Reworded.", text="Reasons.")
    assert type_codes(study, "coder  a", []) == []
    again = type_codes(study, "coder a.", [4], codebook="mine")
    assert [(item.number, category.id) for item, category in again] == [(2, "respect")]
    written = write_ratings(study, CodingJob(), tmp_path / "new.csv")
    assert written.coders == {"Coder A": 3}
    old = written.notes[0].split("--codebook ")[1][:8]
    assert list(stored(study, codebook=old).values()) == [1, 2, 3, None]


def test_agreement_reads_the_ratings(study, tmp_path):
    for coder in "AB":
        type_codes(study, coder, [1, 2, 3, 4, 2, None], size=3)
    write_ratings(study, CodingJob(), tmp_path / "people.csv")
    figures = cdqi.agreement(tmp_path / "people.csv")
    assert (figures.alpha, figures.categories["text"].not_applicable) == (1, 2)
    rows = list(csv.DictReader((tmp_path / "people.csv").read_text("utf-8-sig").splitlines()))
    chances = {item.segment.id: item.probability for item in drawn(study).items}
    assert {row["unit"]: float(row["probability"]) for row in rows} == chances


@pytest.fixture
def sheet(study, tmp_path):
    """Saves an exported workbook with these cells changed."""
    export_sheet(study, CodingJob(size=3), tmp_path / "blank.xlsx")

    def filled(**cells):
        book = load_workbook(tmp_path / "blank.xlsx")
        rows = {cell.coordinate: cell.value for row in book["Codes"] for cell in row}
        for place, value in cells.items():
            book["Codes"][place] = rows.get(value, value)
        book.save(tmp_path / "filled.xlsx")
        return tmp_path / "filled.xlsx"

    return filled


def test_a_sheet_adds_only_what_is_new_and_replaces_only_when_told(study, sheet):
    assert import_sheet(study, CodingJob(), sheet(B2=1, C2="n/a", H3="hm"), "B").blank == 4
    fuller = import_sheet(study, CodingJob(), sheet(B2="1.0", B3=4), "b")
    assert (fuller.added, fuller.unchanged) == (1, 1)
    before = {(1, "B", "respect"): 1, (1, "B", "text"): None, (2, "B", "respect"): 4}
    with pytest.raises(InputError, match=r"row 2 \(item 1\): text is 2, but B gave NA before"):
        import_sheet(study, CodingJob(), sheet(C2=2, B4=1), "B")
    assert stored(study) == before
    assert import_sheet(study, CodingJob(), sheet(C2=2), "B", replacing=True).replaced == 1
    assert stored(study) == before | {(1, "B", "text"): 2}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"B3": 7}, r"row 3 \(item 2\): respect is '7', not 1, 2, 3, 4 or NA"),
        ({"B3": 2.5}, "respect is '2.5'"),
        ({"E3": None}, "row 3: its check cell is blank"),
        ({"A3": 3, "A4": 2}, "row 3: its item, text and check cells do not belong"),
        ({"D3": "D4"}, "row 3: its item, text and check cells do not belong"),
        ({"A4": 2, "D4": "D3", "E4": "E3"}, "row 4: item 2 is also on row 3"),
        ({"C1": "other"}, "no '2. text' column"),
        ({"B2": None}, "has no scores"),
    ],
)
def test_a_faulty_sheet_imports_nothing(study, sheet, cells, cause):
    with pytest.raises(InputError, match=cause):
        import_sheet(study, CodingJob(), sheet(**{"B2": 1} | cells), "B")
    assert stored(study) == {}


def test_a_sheet_from_another_sample_or_wording_is_refused(study, sheet):
    path, key = sheet(B2=1), drawn(study).key
    drawn(study, seed=5)
    with pytest.raises(InputError, match="row 2: it comes from another sample"):
        import_sheet(study, CodingJob(seed=5), path, "B")
    drawn(study, seed=0, codebook="vanilla-dqi")
    with pytest.raises(InputError, match=f"another wording.*--codebook {key}"):
        import_sheet(study, CodingJob(), path, "B")
    assert import_sheet(study, CodingJob(codebook=key), path, "B").added == 1
    path.write_text("not a workbook")
    with pytest.raises(InputError, match="has no 'item' or 'check' column"):
        import_sheet(study, CodingJob(), path, "B")


def test_a_csv_survives_sorting_and_another_locale(study, tmp_path):
    path = tmp_path / "sheet.csv"
    assert all(file.exists() for file in export_sheet(study, CodingJob(size=3), path).files)
    with pytest.raises(InputError, match="exists"):
        export_sheet(study, CodingJob(size=9), path)
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    with path.open("w", encoding="utf-16", newline="") as file:
        filled = [[row[0], f"{row[0]},0", *row[2:]] for row in reversed(rows)]
        csv.writer(file, delimiter=";").writerows(row[::-1] for row in [header, *filled])
    assert import_sheet(study, CodingJob(), path, "B").blank == 3
    assert stored(study) == {(n, "B", "respect"): n for n in (1, 2, 3)}


def test_long_and_formula_like_text_stays_whole_and_stays_text(tmp_path):
    text = {"speaker": "=1+1", "words": "שלום \x1b[2J word " * 2500}
    study = make_study(tmp_path / "study", 9000, meetings=1, **text)
    export_sheet(study, CodingJob(size=1), tmp_path / "a.xlsx")
    export_sheet(study, CodingJob(), tmp_path / "a.csv")
    book = load_workbook(tmp_path / "a.xlsx")
    cells = book["Codes"][2][3:-1]
    assert {cell.data_type for cell in cells} == {"s"}
    whole = drawn(study).items[0].segment.text.replace("\x1b", "\\x1b")
    assert len(whole) > 32_767
    assert " ".join(cell.value for cell in cells) == whole
    choices = book["Codes"].data_validations.dataValidation[1].formula1.split("!")[1]
    assert [cell.value for (cell,) in book["Codebook"][choices]] == [1, 2, 3, 4, "NA"]
    assert ",'=1+1: " in (tmp_path / "a.csv").read_text("utf-8-sig")


@given(st.text(st.sampled_from("ab -\n😀א")), st.integers(1, 400))
def test_cells_lose_nothing_and_fit_excel(text, repeats):
    cells = cells_of(text * repeats, CELL_LINES)
    assert "".join("".join(cells).split()) == "".join(text.split()) * repeats
    assert all(len(cell.encode("utf-16-le")) // 2 <= 32_767 for cell in cells)
