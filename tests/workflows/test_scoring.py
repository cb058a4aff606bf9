import asyncio
import csv
import re
from statistics import fmean

import pytest

from cdqi import Study
from cdqi.errors import InputError, Paused
from cdqi.store.study import StudyStore
from tests.simulated import CLEAR, GRADES, PANEL, Brain, is_rating, write_codebook, write_corpus


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "study")


@pytest.fixture
def options(tmp_path):
    codebook = write_codebook(tmp_path / "mine.yaml", respect=CLEAR, reasons="Vague.")
    return {"codebook": codebook, "panel": PANEL, "segment_words": 40}


def true_levels(file, speaker=None):
    rows = [row for row in csv.DictReader(file.open()) if speaker in (None, row["speaker"])]
    return [GRADES.index(re.search(r"grade (\w+)", row["text"])[1]) + 1 for row in rows]


class Exact(Brain):
    def rate(self, call, wording):
        return {"evidence": "", "score": GRADES.index(re.search(r"grade (\w+)", call.text)[1]) + 1}


@pytest.fixture
def small(tmp_path):
    return write_corpus(tmp_path / "small", transcripts=3, turns=4)


@pytest.mark.parametrize("mode", ["isolated", "joint"])
def test_each_discussion_gets_the_mean_of_its_true_levels(study, small, serving, options, mode):
    serving(Exact())
    result = study.score(small, mode=mode, **options)
    truth = {file.stem: fmean(true_levels(file)) for file in small.iterdir()}
    assert {t.id: t.cdqi for t in result.transcripts} == pytest.approx(truth)
    assert result.overall.cdqi == pytest.approx(fmean(truth.values()))
    assert result.to_frame().set_index("transcript").cdqi.to_dict() == pytest.approx(truth)


def test_a_second_run_asks_nothing_and_keeps_its_name(study, small, serving, options):
    server = serving()
    first = study.score(small, **options)
    asked = len(server.calls)
    second = study.score(**options)
    assert len(server.calls) == asked == 3 * 4 * 2 * 3
    assert (second.name, second.transcripts) == (first.name, first.transcripts)
    assert study.scores().transcripts == first.transcripts


def test_repeats_are_separate_requests(study, small, serving, options):
    server = serving()
    result = study.score(small, repeats=2, **options)
    assert len(server.calls) == 2 * 3 * 4 * 2 * 3
    assert result.overall.cdqi == pytest.approx(fmean(result.overall.repeats))


def test_speakers_are_compared_by_speech(study, small, serving, options):
    serving(Exact())
    result = study.score(small, unit="speech", by="Speaker", **options)
    truth = {
        f"Member {letter}": fmean(
            fmean(true_levels(file, f"Member {letter}")) for file in small.iterdir()
        )
        for letter in "ABC"
    }
    assert {g.group["speaker"]: g.cdqi for g in result.groups} == pytest.approx(truth)


@pytest.mark.parametrize(("by", "cause"), [("speaker", "--unit speech"), ("colour", "no field|No")])
def test_a_grouping_that_cannot_work_costs_nothing(study, small, serving, options, by, cause):
    server = serving()
    with pytest.raises(InputError, match=cause):
        study.score(small, by=by, **options)
    assert not server.calls


def test_failures_are_listed_never_scored_and_asked_again(study, small, serving, options):
    class OffScale(Exact):
        broken = True

        def rate(self, call, wording):
            bad = self.broken and "meeting0x and in turn 1 " in call.text and "gpt" in call.model
            return {"evidence": "", "score": 9} if bad else super().rate(call, wording)

    server = serving(brain := OffScale())
    result = study.score(small, **options)
    assert {(f.segment, f.model) for f in result.failures} == {("meeting0#1", "openai:gpt-5")}
    assert result.transcripts[0].failed == 2
    brain.broken, asked = False, len(server.calls)
    assert not study.score(**options).failures
    assert len(server.calls) == asked + 2


def test_a_dry_run_counts_what_is_left_and_asks_nothing(study, small, serving, options):
    server = serving()
    forecast = study.forecast("score", small, **options)
    assert (forecast.requests, server.calls) == (72, [])
    assert "<excerpt>" in forecast.sample_prompt
    study.score(**options)
    assert sum(map(is_rating, server.calls)) == 72
    assert study.forecast("score", **options).requests == 0


def test_every_score_leads_to_its_text_and_evidence(study, small, serving, options):
    serving()
    study.score(small, **options)
    with StudyStore(study.folder) as store:
        scoring = store.scorings.find()
        table = store.scorings.table(scoring, ["meeting1"])
        key = store.scorings.judgment_keys(scoring, "meeting1")[2, 1, 0, 0]
        answer, _ = store.judgments.answered([key])[key]
        assert "meeting1x and in turn 2 " in store.scorings.texts(table.units)[2]
    assert answer["score"] == table.levels[2, 1, 0, 0]


def test_it_runs_inside_an_event_loop(study, small, serving, options):
    async def notebook_cell():
        return study.score(small, **options)

    serving()
    assert len(asyncio.run(notebook_cell()).transcripts) == 3


def test_a_precision_reads_a_sample_and_a_second_run_asks_nothing(study, serving, tmp_path):
    corpus = write_corpus(tmp_path / "large", transcripts=120, turns=3)
    server = serving(Exact())
    options = {
        "codebook": write_codebook(tmp_path / "one.yaml", respect=CLEAR),
        "panel": "openai:gpt-5",
        "segment_words": 40,
        "precision": 0.3,
    }
    result = study.score(corpus, **options)
    asked, (low, high) = len(server.calls), result.overall.interval
    assert 40 <= asked == result.overall.segments < 120
    assert high - low <= 0.6
    assert low < fmean(fmean(true_levels(file)) for file in corpus.iterdir()) < high
    assert study.score(**options).overall == result.overall
    assert len(server.calls) == asked


def test_a_sample_by_speaker_gives_no_pooled_mean_and_says_when_text_runs_out(
    study, small, serving, options
):
    serving(Exact())
    result = study.score(small, unit="speech", by="speaker", precision=0.01, **options)
    assert [group.segments for group in result.groups] == [6, 3, 3]
    assert result.overall is None
    assert any("Too little text" in note for note in result.notes)
    with pytest.raises(InputError, match="misrepresent"):
        study.scores(by="transcript")


def test_a_paused_run_is_not_offered_as_scores(study, small, serving, options):
    serving()
    with pytest.raises(Paused):
        study.score(small, budget=0, **options | {"panel": "openai:gpt-5"})
    with pytest.raises(InputError, match="unfinished"):
        study.scores()


def test_a_selection_is_saved_apart_and_new_scores_drop_a_stale_comparison(
    study, small, serving, options, tmp_path
):
    serving()
    study.score(small, **options)
    study.compare()
    study.corpus(where={"transcript": "meeting1"}, save="one")
    assert study.score(selection="one", **options).name == "mine-one"
    assert len(study.scores("mine").transcripts) == 3
    with StudyStore(study.folder) as store:
        assert store.results.names("comparison") == ["mine"]
        study.score(write_corpus(tmp_path / "more", transcripts=1, turns=2, first=9), **options)
        assert store.results.names("comparison") == []


def test_an_edited_codebook_is_never_exported_with_its_old_scores(study, small, serving, options):
    serving()
    study.add(small)
    path = write_codebook(study.folder / "codebooks" / "mine.yaml", respect="First.")
    study.score(**options | {"codebook": "mine"})
    write_codebook(path, respect="Second.")
    study.score(**options | {"codebook": "mine"})
    out = study.folder / "out"
    assert study.export(out, codebook="mine", formats="csv").scores == "mine.2"
    assert any("old wording" in note for note in study.compare(["mine"]).notes)
    (out / "groups.csv").write_text("Member A")
    with pytest.raises(InputError, match="real names"):
        study.export(out, formats="csv", pseudonyms=True, overwrite=True)


def test_agreement_is_that_of_the_scores_where_no_run_made_the_codebook(tmp_path, corpus, serving):
    serving()
    study, codebook = Study(tmp_path / "study"), write_codebook(tmp_path / "a.yaml", tone=CLEAR)
    scored = study.score(corpus, codebook=codebook, panel="ollama:a,ollama:b", segment_words=40)
    found = study.agreement()
    assert found.source == f"{scored.name}, all scored segments"
    assert found.figures.units == scored.overall.segments and found.figures.alpha > 0.8
    study.score(codebook=codebook, panel="ollama:a", segment_words=40)
    with pytest.raises(InputError, match="one model"):
        study.agreement(part="scored")
