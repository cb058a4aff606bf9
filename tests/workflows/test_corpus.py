from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import date
from multiprocessing import get_context

import pytest
from openpyxl import Workbook

from cdqi import Study, read
from cdqi.errors import InputError
from cdqi.store.study import StudyStore
from cdqi.transcripts.refusals import Companion
from cdqi.transcripts.values import Turn
from cdqi.workflows import parsing
from cdqi.workflows.adding import add_files
from tests.simulated import PANEL, write_codebook, write_corpus


@pytest.fixture
def study(tmp_path, corpus):
    study = Study(tmp_path / "study")
    study.add(corpus)
    return study


def table(tmp_path, text, name="table.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def stored(study, id_):
    with StudyStore(study.folder) as store:
        return store.corpus.get(id_)


def ids(result):
    return [each.id for each in result.transcripts]


def describe(study, tmp_path):
    rows = [f"meeting{n}.csv,{24 + (n > 3)},{'AB'[n % 2]},15.0{n % 9 + 1}.2020" for n in range(12)]
    return study.add(metadata=table(tmp_path, "File,Term,Committee,Date\n" + "\n".join(rows)))


def test_statistics_agree_with_the_files(study, corpus):
    lengths = sorted(len(t.text.split()) for each in read(corpus).transcripts for t in each.turns)
    result = study.corpus()
    assert (result.turns, result.words) == (144, sum(lengths))
    assert result.median_turn == (lengths[71] + lengths[72]) / 2
    assert result.figures["chair_share"] is None
    assert "No chair is marked in 12" in result.notes[0]
    assert result.to_frame()["speakers"].tolist() == [3] * 12


def test_filters_then_a_stratified_sample_then_a_selection(study, tmp_path):
    assert describe(study, tmp_path).metadata.matched == 12
    assert ids(study.corpus(where={"term": [24], "committee": "a"})) == ["meeting0", "meeting2"]
    assert ids(study.corpus(where="date=2020-09..")) == ["meeting8"]
    assert ids(study.corpus(keywords="meeting3x,zebra", min_mentions=12)) == ["meeting3"]
    assert not ids(study.corpus(keywords="meeting3x", min_mentions=13))
    result = study.corpus(sample=6, by="term,committee", seed=3, save="half")
    assert [(s.transcripts, s.chosen) for s in result.strata] == [(2, 1), (2, 1), (4, 2), (4, 2)]
    assert ids(study.corpus(selection="half")) == ids(result)
    with pytest.raises(InputError, match="already a selection"):
        study.corpus(sample=2, save="half")
    with pytest.raises(InputError, match="No transcript is left after: turns>99"):
        study.corpus(where="turns>99", save="none")
    with pytest.raises(InputError, match="named 'comittee'"):
        study.corpus(by="comittee")


def test_a_speakers_table_applies_now_and_later_and_a_corrected_one_undoes_it(study, tmp_path):
    text = "Members\n\nName;Party;Majority;Home Town;Role\n"
    text += "MEMBER A;Red;yes;Ayr;Chairman\nMember B;Blue;no;;"
    report = study.add(speakers=table(tmp_path, text)).speakers
    assert (report.turns, report.matched_turns) == (144, 96)
    assert [(each.speaker, each.outcome) for each in report.unmatched] == [("Member C", "absent")]
    study.add(write_corpus(tmp_path / "more", 1, first=50))
    for id_ in ("meeting0", "meeting50"):
        turn = stored(study, id_).turns[0]
        assert (turn.role, turn.party, turn.details["majority"]) == ("chair", "Red", "majority")
        assert turn.details["home_town"] == "Ayr"
    assert study.corpus().figures["chair_share"].discussions == 13

    study.add(speakers=table(tmp_path, "speaker,party\nMember C,Green\nMember B,GREEN"))
    for id_ in ("meeting0", "meeting50"):
        first, second, *_ = stored(study, id_).turns
        assert first == Turn("Member A", first.text)
        assert (second.party, "majority" in second.details) == ("Green", False)


def test_two_tables_with_one_file_name_do_not_replace_each_other(study, tmp_path):
    for house in ("lower", "upper"):
        (tmp_path / house).mkdir()
    lower = table(tmp_path / "lower", "speaker,party\nMember A,Red")
    upper = table(tmp_path / "upper", "speaker,party\nMember B,Blue")
    with pytest.raises(InputError, match="same file name"):
        study.add(speakers=[lower, upper])
    assert [turn.party for turn in stored(study, "meeting0").turns[:2]] == [None, None]
    study.add(speakers=[lower, lower, upper.rename(tmp_path / "upper.csv")])
    assert [turn.party for turn in stored(study, "meeting0").turns[:2]] == ["Red", "Blue"]


def test_a_workbook_with_typed_dates_follows_the_metadata_tables_dates(study, tmp_path):
    book = Workbook()
    book.active.append(["Speaker", "Party", "From", "To", "District"])
    book.active.append(["Member A", "Red", None, date(2020, 1, 31), 7])
    book.active.append(["Member A", "Blue", date(2020, 2, 1), None, 7])
    book.save(tmp_path / "people.xlsx")
    assert study.add(speakers=tmp_path / "people.xlsx").speakers.matched_turns == 0
    describe(study, tmp_path)
    turns = [stored(study, id_).turns[0] for id_ in ("meeting0", "meeting1")]
    assert [(turn.party, turn.details["district"]) for turn in turns] == [
        ("Red", "7"),
        ("Blue", "7"),
    ]


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("speakers", "who,party\nA,Red", "no 'speaker' column"),
        ("speakers", "speaker,party\n,Red", "line 2: the row names no speaker"),
        ("speakers", "speaker,majority\nA,perhaps", "line 2: 'perhaps' is no majority"),
        ("speakers", "speaker,party,from\nA,Red,01/02/2020", "could be confused"),
        ("speakers", "speaker,from,to\nA,2021,2020", "ends before"),
        ("speakers", "speaker\nA", "says nothing"),
        ("metadata", "file,term\nm,1\nM,2", "two values of term"),
        ("metadata", "file,words\nm,1", "Rename"),
    ],
)
def test_a_bad_table_is_refused_before_anything_is_added(tmp_path, corpus, kind, text, cause):
    study = Study(tmp_path / "study")
    with pytest.raises(InputError, match=cause):
        study.add(corpus, **{kind: table(tmp_path, text)})
    with pytest.raises(InputError, match="has no transcripts"):
        study.corpus()


def test_a_transcript_can_be_removed_until_a_result_rests_on_it(study, tmp_path, serving):
    serving()
    study.corpus(where="transcript=meeting1,meeting2", save="two")
    assert study.remove("meeting1") == ["meeting1"]
    codebook = write_codebook(tmp_path / "mine.yaml", respect="How far respect shows.")
    scores = study.score(codebook=codebook, panel=PANEL, selection="two", yes=True)
    assert ids(scores) == ["meeting2"]
    with pytest.raises(InputError, match="meeting2 has been used"):
        study.remove(["meeting3", "meeting2"])
    study.remove("meeting3")
    assert len(ids(study.corpus())) == 10


def test_one_file_read_in_two_ways_is_added_once_and_can_be_replaced(tmp_path):
    file = table(tmp_path, "speaker,text,spoken\nA,Hello there,Good day\nB,Hello you,Good night")
    study, columns = Study(tmp_path / "study"), {"text": "spoken"}
    study.add(file)
    study.corpus(save="all")
    assert study.add(file, columns=columns).transcripts[0].status == "reread"
    statuses = [study.add(file, columns=columns, replace=True).transcripts[0].status for _ in "12"]
    assert statuses == ["replaced", "duplicate"]
    assert ids(study.corpus(selection="all")) == ["table"]
    assert stored(study, "table").turns[0].text == "Good day"


@pytest.mark.parametrize("turns", [2, 6, 40])
def test_a_sitting_in_two_formats_is_added_once(tmp_path, turns):
    [original] = read(write_corpus(tmp_path / "one", 1, turns)).transcripts
    retyped = [Turn("x" + t.speaker, t.text.upper().replace(".", " .")) for t in original.turns]
    with StudyStore(tmp_path / "study", create=True) as store:
        store.corpus.add_transcript(original)
        other = replace(original, id="other", turns=tuple(retyped))
        assert store.corpus.add_transcript(other) == ("meeting0", "near-duplicate")


def test_companions_and_a_readers_own_fault_do_not_stop_a_folder(tmp_path, corpus, monkeypatch):
    real = parsing.read_transcripts

    def faulty(path, options):
        if fault := {"meeting0": Companion("a list"), "meeting1": KeyError(3)}.get(path.stem):
            raise fault
        return real(path, options)

    monkeypatch.setattr(parsing, "read_transcripts", faulty)
    added = Study(tmp_path / "study").add([corpus, corpus / "meeting0.csv"])
    assert len(added.transcripts) == 10
    assert [each.error for each in added.skipped] == ["a list"]
    [refusal] = added.refused
    assert "meeting1.csv could not be read" in refusal.error


def test_other_processes_can_do_the_parsing(tmp_path):
    folder = write_corpus(tmp_path / "corpus", 3)
    (folder / "empty.txt").touch()
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
        StudyStore(tmp_path / "study", create=True) as store,
    ):
        added = add_files(store, [folder], (), mapper=pool.map)
    assert (ids(added), len(added.refused)) == (["meeting0", "meeting1", "meeting2"], 1)


@pytest.mark.parametrize(("folder", "sittings"), [("parlamint_IL", 1), ("siparl_SI", 3)])
def test_real_sittings_as_tei_and_as_text_are_added_once(shared_data, tmp_path, folder, sittings):
    added = Study(tmp_path / "study").add(shared_data / "transcripts" / folder)
    assert sum(each.is_new for each in added.transcripts) == sittings
    assert not added.refused


def test_add_parses_on_the_studys_cluster(tmp_path, corpus, monkeypatch):
    used = []

    def on_workers(cluster, function, files):
        used.append((cluster.address, len(files)))
        return map(function, files)

    monkeypatch.setattr("cdqi.models.cluster.Cluster.map", on_workers)
    added = Study(tmp_path / "study", cluster="tcp://127.0.0.1:8786").add(corpus)
    assert (len(added.transcripts), used[0]) == (12, ("tcp://127.0.0.1:8786", 12))
