import hashlib
import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app
from cdqi.codebooks.files import load_codebook, save_codebook
from cdqi.codebooks.schema import Calibration
from cdqi.errors import InputError
from cdqi.models.interface import Reply
from cdqi.report.exports import bundle_reading
from cdqi.wording import figure
from tests.simulated import CLEAR, Brain, write_codebook, write_corpus

JUDGMENTS = "scores-1/judgments.jsonl"


@pytest.fixture
def bundle(exported):
    return exported[1] / "replication.zip"


def rewritten(bundle, target, name, change, *, covered_up=False):
    with ZipFile(bundle) as file:
        files = {each: file.read(each) for each in file.namelist()}
    files[name] = change(files.get(name))
    if covered_up:
        manifest = json.loads(files["manifest.json"])
        manifest["sha256"][name] = hashlib.sha256(files[name]).hexdigest()
        files["manifest.json"] = json.dumps(manifest)
    with ZipFile(target, "w", ZIP_DEFLATED) as file:
        for each, content in files.items():
            file.writestr(each, content)
    return target


def one_higher(content):
    assert b'"score":1' in content
    return content.replace(b'"score":1', b'"score":4', 1)


def test_the_figures_that_the_study_reported_recompute(finished, exported, bundle):
    result = Study.replicate(bundle, sha256=exported[0].bundle_sha256)
    assert result.replicated
    assert result.not_recomputed == ["Argument dynamics: the tests across discussions."]
    scores, again = finished.scores(), result.recomputed
    own = again["scores"][scores.name]
    assert own["overall"]["cdqi"] == scores.overall.cdqi
    assert own["overall"]["failed"] == scores.overall.failed > 0
    assert (
        again["scores"]["vague"]["overall"]["repeats"] == finished.scores("vague").overall.repeats
    )
    certificate = finished.codebooks.find().codebook.certificate
    assert again["sealed"][scores.name]["agreement"]["alpha"] == pytest.approx(certificate.alpha)
    assert all(own["validation"].values()) and again["comparisons"] and again["dynamics"]


def test_the_same_results_give_the_same_bundle(finished, exported, tmp_path):
    again = finished.export(tmp_path / "a.zip", by="speaker")
    assert again.bundle_sha256 == exported[0].bundle_sha256


@pytest.mark.parametrize("name, change", [(JUDGMENTS, one_higher), ("../evil", lambda _: b"x")])
def test_a_changed_or_added_file_is_named(bundle, tmp_path, name, change):
    forged = rewritten(bundle, tmp_path / "a.zip", name, change)
    result = CliRunner().invoke(app, ["replicate", str(forged), "--json"])
    assert (result.exit_code, json.loads(result.stdout)["altered_files"]) == (1, [name])
    assert not (tmp_path.parent / "evil").exists()


@pytest.mark.parametrize(
    "name, change",
    [(JUDGMENTS, one_higher), ("figures.json", lambda c: c.replace(b'"cdqi": ', b'"cdqi": 1', 1))],
)
def test_a_change_with_a_new_checksum_fails_to_recompute(bundle, tmp_path, name, change):
    result = Study.replicate(rewritten(bundle, tmp_path / "a.zip", name, change, covered_up=True))
    assert not result.replicated and not result.altered_files
    assert any("/discussions/" in each.figure for each in result.mismatches)


def test_another_bundle_than_the_published_one_fails(bundle):
    assert Study.replicate(bundle, sha256="0" * 64).altered_files == [bundle.name]


@pytest.mark.parametrize(
    "name, change, cause",
    [
        ("manifest.json", lambda _: b"[]", "not a bundle"),
        (JUDGMENTS, lambda c: c.replace(b'"score":1', b'"score":9'), "damaged"),
        (JUDGMENTS, lambda c: c.partition(b"\n")[2], "39 of 40 lines"),
        ("inputs.json", lambda c: c.replace(b'"units": 40', b'"units": 4000000000'), "more than"),
        ("zeros", lambda _: bytes(20_000_000), "would unpack"),
    ],
)
def test_a_bad_bundle_is_refused(bundle, tmp_path, monkeypatch, name, change, cause):
    monkeypatch.setattr(bundle_reading, "ANY_GROWTH", 0)
    monkeypatch.setattr(bundle_reading, "MOST_GROWTH", 50)
    bad = rewritten(bundle, tmp_path / "a.zip", name, change, covered_up=name != "manifest.json")
    with pytest.raises(InputError, match=cause):
        Study.replicate(bad)


def test_a_cut_off_file_is_refused(bundle, tmp_path):
    (tmp_path / "a.zip").write_bytes(bundle.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"a\.zip is damaged"):
        Study.replicate(tmp_path / "a.zip")


def test_the_methods_say_what_was_stored(finished):
    text, other = finished.methods(), finished.methods("vague")
    certificate = finished.codebooks.find().codebook.certificate
    for fact in (
        "openai:first (reported as first)",
        "The unit was the speech",
        "isolated mode",
        "without calibration",
        "2 failed",
        f"α was {figure(certificate.alpha)}",
        "No certificate covers the present scores",
        "independent model (openai:judge)",
        "2 coders",
    ):
        assert fact in text
    for fact in ("joint mode", "in 2 runs", "no reliability certificate", "Validity was not"):
        assert fact in other and fact not in text


def test_probabilities_and_cut_points_replicate(tmp_path, serving, monkeypatch):
    """The server's replies are swapped for an in-process model's kind of answer."""
    from cdqi.models.hosted import exchange

    def as_probabilities(answer, *rest):
        shares = {str(level): 0.1 for level in (1, 2, 3, 4)} | {str(answer["score"]): 0.7}
        return Reply({"probabilities": shares}, *rest)

    monkeypatch.setattr(exchange, "Reply", as_probabilities)
    serving(Brain())
    path = write_codebook(tmp_path / "mine.yaml", respect=CLEAR)
    codebook = load_codebook(path)
    fitted = {
        "category": "respect",
        "wording": codebook.categories[0].wording,
        "method": "examples",
    }
    calibration = tuple(
        Calibration(model=f"openai:{m}", cuts=(0.1, 0.2, 1.5), orders_examples=m == "a", **fitted)
        for m in "ab"
    )
    save_codebook(codebook.model_copy(update={"calibration": calibration}), path)
    study, corpus = Study(tmp_path / "study"), write_corpus(tmp_path / "corpus", 3, 4)
    scores = study.score(corpus, codebook=path, panel="openai:a,openai:b", segment_words=40)
    study.export(tmp_path / "a.zip")
    result = Study.replicate(tmp_path / "a.zip")
    overall = result.recomputed["scores"]["mine"]["overall"]
    assert result.replicated and overall["excluded"] == 12
    assert overall["cdqi"] == scores.overall.cdqi >= 3
    assert "calibrated" in study.methods() and "excluded openai:b in respect" in study.methods()
