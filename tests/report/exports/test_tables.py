import csv
import io
import re
from zipfile import ZipFile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app
from cdqi.errors import InputError
from cdqi.report.exports import table_files
from cdqi.report.exports.redaction import Redaction
from cdqi.report.exports.tables import Table, columns, field_columns, legal_names
from cdqi.report.pseudonyms import Pseudonyms
from tests.report.exports.conftest import FORMULA, NAMES
from tests.simulated import write_corpus


def table(exported, name):
    return pd.read_parquet(exported[1] / f"{name}.parquet")


def contents(folder):
    """All the text in an export."""
    for path in folder.iterdir():
        if path.suffix == ".parquet":
            yield path.name, pd.read_parquet(path).to_csv()
        elif path.suffix in (".zip", ".xlsx", ".docx"):
            with ZipFile(path) as file:
                for name in file.namelist():
                    yield f"{path.name}/{name}", file.read(name).decode(errors="ignore")
        else:
            yield path.name, path.read_text(encoding="utf-8")


def test_the_index_follows_from_the_judgments_table_alone(finished, exported):
    means = table(exported, "judgments").groupby(["transcript", "model", "category"]).score.mean()
    models = means.groupby(["transcript", "model"]).mean().unstack()
    discussions = table(exported, "discussions").set_index("transcript")
    scored = {each.id: each.cdqi for each in finished.scores().transcripts}
    assert models.mean(axis=1).to_dict() == pytest.approx(scored)
    assert discussions.cdqi.to_dict() == scored
    assert discussions.cdqi_model_2.to_dict() == pytest.approx(models["openai:second"].to_dict())
    long = table(exported, "categories").set_index(["transcript", "model", "category"])["mean"]
    assert long.loc[means.index].tolist() == pytest.approx(means.tolist())


def test_a_segment_has_its_own_index_speaker_and_text(exported):
    judgments, segments = table(exported, "judgments"), table(exported, "segments")
    own = judgments.groupby(["segment", "model"]).score.mean().groupby("segment").mean()
    assert segments.set_index("segment").cdqi.to_dict() == pytest.approx(own.to_dict())
    assert all(row.text.startswith(row.speaker) for row in segments.itertuples())
    turns = segments.merge(
        table(exported, "turns"),
        left_on=["transcript", "first_turn"],
        right_on=["transcript", "turn"],
    )
    assert len(turns) == 40 and all(row.text_y in row.text_x for row in turns.itertuples())


def test_a_failure_has_its_cause_and_an_empty_score(exported):
    with (exported[1] / "judgments.csv").open(encoding="utf-8-sig", newline="") as file:
        failed = [row for row in csv.DictReader(file) if row["status"] == "failed"]
    assert {(row["segment"], row["score"]) for row in failed} == {("sitting7#2", "")}
    assert all(row["failure"] for row in failed)


def test_every_format_has_every_table_and_the_dictionary_describes_it(exported):
    described = table(exported, "dictionary").groupby("table").column.agg(list).to_dict()
    assert {"proxy", "validation", "stability", "comparison", "arguments", "groups"} <= {*described}
    sheets = pd.read_excel(exported[1] / "tables.xlsx", sheet_name=None, engine="openpyxl")
    for name, headings in described.items():
        frames = table(exported, name), pd.read_csv(exported[1] / f"{name}.csv"), sheets[name]
        assert all(list(each.columns) == headings for each in frames)
        numbers = frames[0].select_dtypes("number")
        for other in frames[1:]:
            pd.testing.assert_frame_equal(other[numbers.columns], numbers, check_dtype=False)
        frames[0].head(0).astype(float).to_stata(io.BytesIO())  # warns of a name that Stata refuses


def test_a_formula_stays_text(exported):
    assert set(table(exported, "judgments").evidence.dropna()) == {FORMULA}
    assert set(pd.read_csv(exported[1] / "judgments.csv").evidence.dropna()) == {f"'{FORMULA}"}
    assert pd.read_csv(exported[1] / "turns.csv").text.str.startswith("'=").all()
    assert not any("<f>" in text for _, text in contents(exported[1]))


def test_a_workbook_goes_on_in_another_sheet_and_marks_what_it_cuts(tmp_path, monkeypatch):
    monkeypatch.setattr(table_files, "SHEET_ROWS", 4)
    texts = ["+1", "-x", "@a", "\t=1", "\r=1", "#N/A", "a\0\ud800", "😀" * 20_000]
    turns = Table("turns", columns("text alpha"), [{"text": t, "alpha": -1} for t in texts])
    notes = table_files.write_tables([turns], tmp_path, ["xlsx", "csv"], tmp_path / "a.xlsx")
    book = load_workbook(tmp_path / "a.xlsx")
    rows = [row for sheet in book for row in sheet.iter_rows(min_row=2)]
    assert book.sheetnames == ["turns", "turns_2"] and len(notes) == 2
    assert {(text.data_type, number.value) for text, number in rows} == {("s", -1)}
    assert [row[0].value for row in rows[:7]] == [*texts[:4], r"\r=1", "#N/A", r"a\x00\ud800"]
    assert rows[-1][0].value.endswith(table_files.CUT_MARK)
    assert len(rows[-1][0].value.encode("utf-16-le")) <= 2 * 32_767
    written = pd.read_csv(tmp_path / "turns.csv", keep_default_na=False).text
    assert not written.str.startswith(tuple("=+-@\t\r")).any() and written[7] == texts[7]


@given(st.lists(st.text() | st.sampled_from(["if", "str80", "_n", "a" * 40, "ועדה", "2nd"])))
def test_column_names_are_legal_and_differ(wanted):
    names = legal_names(wanted)
    assert len(set(names)) == len(wanted) and not {"if", "str80"} & set(names)
    assert all(re.fullmatch(r"[a-z][a-z0-9_]{0,31}", name) for name in names)


def test_a_field_never_takes_the_name_of_a_figure():
    both = Table("discussions", field_columns(["CDQI"], "discussion") + columns("cdqi"), [])
    assert both.headings == ["cdqi_2", "cdqi"]


def test_no_file_has_an_address_or_a_folder(finished, exported):
    for name, text in contents(exported[1]):
        assert "127.0.0.1" not in text and str(finished.folder.parent) not in text, name


@pytest.mark.parametrize(
    "name, shown",
    [
        ("local:/home/jo/my models/tiny/", "local:tiny"),
        (r"local:C:\Users\jo\tiny", "local:tiny"),
        ("local:~/tiny", "local:tiny"),
        ("local:../jo/tiny", "local:tiny"),
        ("local:org/tiny-1.7B", "local:org/tiny-1.7B"),
        ("ollama:hf.co/org/tiny:Q4_K_M", "ollama:hf.co/org/tiny:Q4_K_M"),
        ("openai:/srv/jo/tiny.gguf@http://lab.example:8000/secret/v1", "openai:tiny.gguf"),
    ],
)
def test_a_model_is_named_without_its_place(name, shown):
    redaction = Redaction(Pseudonyms(), [name])
    assert redaction.model(name) == shown
    assert (
        redaction.message(f"Another panel: {name}, and more.")
        == f"Another panel: {shown}, and more."
    )


def test_two_models_stay_two_and_a_message_loses_keys_and_paths():
    redaction = Redaction(Pseudonyms(), ["local:/a/tiny", "local:/b/tiny"])
    assert redaction.model("local:/b/tiny") == "local:tiny#2"
    said = redaction.message(
        "Bad key sk-abcdefgh12 at http://lab.example/v1 in /home/jo/x.bin, 1/2"
    )
    assert said == "Bad key [key] at [address] in x.bin, 1/2"


def test_pseudonyms_leave_no_name_in_any_file_and_change_no_figure(copy, exported, tmp_path):
    result = copy.export(tmp_path / "out", by="speaker", pseudonyms=True)
    for name, text in contents(tmp_path / "out"):
        assert not [each for each in NAMES if re.search(rf"\b{each}", text.casefold())], name
    groups = table((result, tmp_path / "out"), "groups").set_index("speaker").cdqi.to_dict()
    key, named = copy.pseudonyms(), table(exported, "groups")
    assert groups == {key[row.speaker]: row.cdqi for row in named.itertuples()}
    assert Study.replicate(tmp_path / "out" / "replication.zip").replicated

    copy.add(write_corpus(tmp_path / "more", transcripts=1))
    assert key.items() < copy.pseudonyms().items()


def test_nothing_is_overwritten_unasked(finished, tmp_path):
    (tmp_path / "codebook.md").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        finished.export(tmp_path, formats="csv,md")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("codebook.md", "mine")]
    finished.export(tmp_path / "codebook.md", overwrite=True)
    assert "Respect" in (tmp_path / "codebook.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("--format dta", "cannot be 'dta'"),
        ("--output a.csv", "Give --output a folder"),
        ("--output a.zip --format csv", "cannot hold csv"),
        ("--scores nope", "no scores named 'nope'"),
        ("--codebook hybrid", "cdqi score --codebook hybrid"),
        ("--by colour", "no transcript has a field"),
    ],
)
def test_bad_usage_is_named_and_writes_nothing(finished, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["export", "--study", finished.folder, *arguments.split()])
    assert result.exit_code == 2 and cause.lower() in result.stderr.lower()
    assert not list(tmp_path.iterdir())


def test_a_study_without_scores_gives_its_turns(tmp_path):
    study = Study(tmp_path / "study")
    study.add(write_corpus(tmp_path / "corpus", transcripts=2))
    result = study.export(tmp_path / "out")
    assert len(pd.read_csv(tmp_path / "out" / "turns.csv")) == 24 and "no scores" in result.notes[0]
    with pytest.raises(InputError, match="cdqi score"):
        study.export(tmp_path / "a.zip")
