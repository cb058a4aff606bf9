"""Files as people keep them, scores that say little, and results that have gone out of date."""

import pytest
from openpyxl import Workbook
from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app
from cdqi.codebooks.files import load_codebook, save_codebook
from cdqi.errors import InputError
from cdqi.store.study import StudyStore
from cdqi.workflows.coding import CodingJob, Sitting, open_assignment
from cdqi.workflows.validation_figures import current_validation
from tests.simulated import CLEAR, write_codebook, write_corpus
from tests.workflows import test_validation
from tests.workflows.test_proxy import JUDGE, grades, write_meetings
from tests.workflows.test_validation import PANEL, Lenient, code, truth, write_codes

original, study, codes = test_validation.original, test_validation.study, test_validation.codes


def scored(original, tmp_path, rate, transcripts=2, turns=20, **options):
    class Rating(Lenient):
        def rate(self, call, wording):
            return {"evidence": "", "score": rate(call.model, grades(call.text)[0])}

    original[1].brain, study = Rating(), Study(tmp_path / "own")
    corpus = write_corpus(tmp_path / "in", transcripts=transcripts, turns=turns)
    mine, codebook = load_codebook(original[0] / "mine.yaml"), tmp_path / "optional.yaml"
    optional = mine.categories[0].model_copy(update={"not_applicable": "No one is addressed."})
    save_codebook(mine.with_categories(optional), codebook)
    study.score(corpus, codebook=codebook, panel=PANEL, segment_words=40, **options)
    return study


def everyone(study, tmp_path, level=lambda true: true):
    rows = [
        (u, coder, "respect", level(true)) for u, true in truth(study).items() for coder in "ab"
    ]
    return write_codes(tmp_path / "h.csv", rows)


def test_a_column_for_each_category_reads_like_a_row_for_each_code(study, codes, tmp_path):
    book = Workbook()
    book.active.title = "Read me"
    sheet = book.create_sheet("Codes")
    for row in [["Spring coding"], ["ID", "Annotator", "Comment", "Respect"]]:
        sheet.append(row)
    for unit, level in truth(study).items():
        for coder in "abc":
            sheet.append([unit, coder, "Hard; see above", None if coder == "c" else float(level)])
    book.save(tmp_path / "wide.xlsx")
    wide = study.validate(human=tmp_path / "wide.xlsx").human
    assert wide.categories == study.validate(human=codes).human.categories


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,rater,warmth\nmeeting0#0,a,1", "no 'score' column.*: respect"),
        ("rater,score\na,1", "no 'unit' column"),
        ("unit,transcript,score\nmeeting0#0,meeting1,1", "not in meeting1"),
        ('unit,score,words\nmeeting0#0,1,"1,500"', "has 1500 words"),
    ],
)
def test_a_file_that_could_be_of_other_text_is_refused(study, tmp_path, text, message):
    (path := tmp_path / "h.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        study.validate(human=path)


def test_units_numbered_within_a_transcript_are_not_taken_for_transcripts(original, tmp_path):
    study, texts = Study(tmp_path / "s"), write_meetings(tmp_path / "in", **{"1": "1", "2": "4"})
    study.score(texts, codebook=original[0] / "mine.yaml", panel=PANEL)
    path = write_codes(tmp_path / "h.csv", [(2, 1, 4)], "transcript,segment,score")
    with pytest.raises(InputError, match="such as 2#0"):
        study.validate(human=path)


@pytest.mark.parametrize(
    ("level", "note"),
    [
        (lambda true: "NA", "Every human code is not-applicable"),
        (lambda true: min(true, 3), "run from 1 to 3, and its scale from 1 to 4"),
        (lambda true: 2.5 if true == 2 else true, "read as means"),
    ],
)
def test_codes_that_may_be_misread_get_a_note(study, tmp_path, level, note):
    assert note in " ".join(study.validate(human=everyone(study, tmp_path, level)).notes)


def test_a_file_says_when_it_hides_the_studys_own_codes(study, original, codes):
    study.validate(human=codes)
    code(study, "a", 3, codebook=original[0] / "mine.yaml")
    assert "in place of those from `cdqi code`" in " ".join(study.validate().notes)


def test_a_coders_latest_code_stands_among_rewordings(study, tmp_path):
    for level in (1, 4):
        path = write_codebook(tmp_path / f"{level}.yaml", respect=CLEAR)
        path.write_text(path.read_text().replace("Anchor 2", f"Wording {level}"))
        with open_assignment(study.folder, CodingJob(size=1, codebook=path), giving=True) as given:
            sitting = Sitting(given, "a")
            for item, category in sitting.pending():
                sitting.record(item, category, level)
    assert [each.people for each in study.validate().human.categories["respect"].points] == [4]


def test_a_constant_rater_that_passes_the_alt_test_is_exposed(original, tmp_path):
    study = scored(original, tmp_path, lambda model, true: 2)
    rows = [
        (unit, coder, "respect", 3 if at % 9 == coder else 2)
        for at, unit in enumerate(truth(study))
        for coder in range(3)
    ]
    result = study.validate(human=write_codes(tmp_path / "h.csv", rows), checks="order")
    found = result.human.categories["respect"]
    assert found.alt_test.passed and found.constant_passes and "shows little" in result.summary[1]
    assert result.checks[0].raters["ensemble"].unchanged == 1
    shown = CliRunner().invoke(app, ["validate", "--study", str(study.folder)])
    assert "Always one level" in shown.stdout


def test_a_pass_against_two_coders_is_qualified(original, tmp_path):
    study = scored(original, tmp_path, lambda model, true: true)
    result = study.validate(human=everyone(study, tmp_path))
    assert not result.human.categories["respect"].constant_passes
    assert "2 of 2 coders. Its authors ask for at least 3" in result.summary[1]


def test_models_that_find_nothing_applicable_leave_the_peoples_mean(original, tmp_path):
    study = scored(original, tmp_path, lambda model, true: None)
    path = everyone(study, tmp_path)
    result = study.validate(human=path, judge=JUDGE, checks="order", by="transcript")
    assert "leave out 40 units" in result.summary[1] and "gave no level" in result.summary[1]
    assert "may lean" in result.summary[1] and result.proxy.ensemble.rho is None
    for options in ([], ["--json"]):
        shown = CliRunner().invoke(app, ["validate", "--study", str(study.folder), *options])
        assert shown.exit_code == 0


def test_the_uncorrected_mean_is_the_one_that_score_reports(original, tmp_path):
    study = scored(
        original, tmp_path, lambda m, true: None if m == "lenient" and true < 3 else true
    )
    human, overall = study.validate(human=everyone(study, tmp_path)).human, study.scores().overall
    assert human.categories["respect"].mean.model == human.index.model == overall.cdqi


def test_sampled_scores_are_compared_only_where_there_are_some(original, tmp_path):
    study = scored(original, tmp_path, lambda model, true: true, 12, 12, precision=1)
    result = study.validate(human=everyone(study, tmp_path))
    found = result.human.categories["respect"]
    assert found.unanswered == found.units - study.scores().overall.segments > 0
    assert (found.ensemble.alpha, found.applicability_disputes) == (1, 0)
    assert "of a sample" in result.notes[0]


def test_a_sample_is_compared_only_by_the_groups_that_it_was_drawn_for(original, tmp_path):
    options = {"unit": "speech", "by": "speaker", "precision": 1}
    study = scored(original, tmp_path, lambda model, true: true, 3, 6, **options)
    result = study.validate(by="speaker,transcript")
    assert {each.field for each in result.groups} == {"speaker"}
    assert "would misrepresent other groups" in " ".join(result.notes)


def test_an_export_takes_in_codes_made_since_validation(study, original):
    study.validate()
    before = study.methods()
    code(study, "a", 1, codebook=original[0] / "mine.yaml")
    assert "1 coder" in study.methods() and "1 coder" not in before


@pytest.mark.parametrize("change", ["scores", "codes", "proxy"])
def test_a_stored_result_is_never_given_out_of_date(study, original, tmp_path, change):
    codebook, result = original[0] / "mine.yaml", study.validate(by="transcript")
    study.score(codebook=codebook, panel=PANEL)
    with StudyStore(study.folder) as store:
        assert current_validation(store, store.scorings.find()).basis == result.basis
    if change == "scores":
        study.score(write_meetings(tmp_path / "in", late="1234"), codebook=codebook, panel=PANEL)
    elif change == "codes":
        code(study, "a", 1, codebook=codebook)
    else:
        study.proxy(JUDGE)
    with StudyStore(study.folder) as store:
        current = current_validation(store, store.scorings.find())
    assert current == (None if change == "scores" else study.validate())
