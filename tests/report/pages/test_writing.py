import gzip
import html
import json
import re
import shutil
from base64 import b64decode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app
from cdqi.errors import InputError
from cdqi.report.exports.redaction import Redaction
from cdqi.report.pages.arguments import arguments_page
from cdqi.report.pages.figures import label
from cdqi.report.pages.rendering import cell
from cdqi.report.pseudonyms import Pseudonyms
from cdqi.store.study import StudyStore
from cdqi.tools.dalism.measures import MEASURES
from cdqi.transcripts.reading import read_transcripts
from cdqi.wording import figure, span
from cdqi.workflows.dynamics_analysis import analyse_transcript
from cdqi.workflows.dynamics_values import Discussion, DynamicsMethod
from tests.debates import BecauseDetector, write_debates
from tests.literature.fakes import HashingEmbedder
from tests.simulated import CLEAR, write_codebook


def pages_of(path):
    found = re.findall(
        r'<script type="text/plain" data-page="(.*?)">(.*?)<', path.read_text("utf-8")
    )
    return {html.unescape(n): gzip.decompress(b64decode(packed)).decode() for n, packed in found}


def words_of(page):
    return " ".join(html.unescape(re.sub(r"(?s)<script.*?</script>|<.*?>", " ", page)).split())


def traces_of(page, title):
    [spec] = re.findall(rf'(?s)>{title}[^<]*</h3>.*?application/json">(.*?)</script>', page)
    return json.loads(spec)["data"]


def test_the_first_screen_has_the_sealed_figure_and_the_models(finished, report):
    words, induced = words_of(pages_of(report)["overview"]), finished.induced
    assert (
        f"α on sealed text {figure(induced.alpha)} 95% interval {span(induced.interval)}" in words
    )
    assert ("✓ Certified" in words) == (induced.verdict == "reached")
    assert "Validity: α with people" in words and "With an independent judge, ρ is" in words
    assert "Tested with openai:first, openai:second" in words
    assert "Not done yet" not in words


def test_charts_hold_the_stored_figures(finished, report):
    pages, categories = pages_of(report), finished.induced.categories.values()
    sealed, tuning = traces_of(pages["codebook"], "Agreement by category")
    assert sealed["x"] == [*(each.alpha for each in categories), finished.induced.alpha]
    assert tuning["x"][:-1] == [each.tuning_alpha for each in categories]
    reaches = zip(sealed["x"], sealed["error_x"]["arrayminus"], strict=True)
    assert [x - below for x, below in reaches][-1] == pytest.approx(finished.induced.interval[0])
    [pairs] = traces_of(pages["codebook"], "Agreement model by model")
    assert pairs["z"][0][1] == pytest.approx(finished.induced.alpha)
    [rounds] = traces_of(pages["codebook"], "Agreement over the rounds")
    assert rounds["y"] == list(finished.induced.tuning_alphas)
    [groups] = traces_of(pages["scores"], "The index by committee")
    assert groups["x"] == [each.cdqi for each in finished.scored.groups]
    _, years = traces_of(pages["scores"], "The index over time")
    assert years["y"] == [each.cdqi for each in finished.scores(by="year").groups]
    assert sum(traces_of(pages["scores"], "Distribution")[0]["y"]) == 8


def test_the_codebook_page_equals_the_agreement_command(finished, report):
    page, found = pages_of(report)["codebook"], finished.agreement().figures
    for id_, each in found.categories.items():
        [drawn] = traces_of(page, f"Confusion between levels: {id_.title()}")
        assert drawn["z"] == list(map(list, each.confusion))
        assert f"{id_.title()} α {figure(each.alpha)}" in words_of(page)


def test_each_discussion_has_the_figures_of_score_and_dynamics(finished, report):
    pages = pages_of(report)
    columns = json.loads(re.search('json">(.*?)</script>', pages["discussions"])[1])
    table = {c["name"]: dict(zip(columns[0]["values"], c["values"], strict=True)) for c in columns}
    for each in finished.scored.transcripts:
        assert table["C-DQI"][each.id] == figure(each.cdqi)
        said = f"C-DQI is {figure(each.cdqi)} (95% interval {span(each.interval)})"
        assert said in words_of(pages[f"text/{each.id}"])
    for each in finished.traced.transcripts:
        page = pages[f"arguments/{each.id}"]
        assert table["Arguments"][each.id] == str(len(each.arguments))
        assert traces_of(page, "Intensity")[0]["x"] == [getattr(each.measures, m) for m in MEASURES]
        smoothed = traces_of(page, "Evolution")[1]["y"]
        assert smoothed == pytest.approx(each.evolution.smoothed, abs=1e-5)
    compared = [d for d in finished.traced.comparison.differences if d.measure in MEASURES]
    first, second = traces_of(pages["dynamics"], "Intensity")
    assert first["x"] == [each.first.mean for each in compared]
    assert second["x"] == [each.second.mean for each in compared]


def test_the_validity_page_equals_validate_and_compare(finished, report):
    page, found = pages_of(report)["validity"], finished.validated
    people = found.human.categories["respect"].ensemble
    assert f"{figure(people.alpha)} {span(people.alpha_interval)}" in words_of(page)
    assert traces_of(page, "Correlation with people")[0]["x"] == [people.correlation.rho]
    rhos = (found.proxy.ensemble, *found.proxy.models.values(), found.proxy.words)
    assert traces_of(page, "Correlation with the proxy")[0]["x"] == [each.rho for each in rhos]
    with_dalism = " ".join(cell(each.rho) for each in found.dynamics["cdqi"].values())
    assert f"C-DQI {with_dalism}" in words_of(page)
    alphas = [each.alpha for each in finished.compared.scorings]
    assert traces_of(page, "Codebooks compared")[0]["x"] == alphas


def test_validity_follows_what_has_changed_since(finished, report, tmp_path, monkeypatch):
    monkeypatch.setattr("cdqi.workflows.dynamics.Embedder", HashingEmbedder)
    monkeypatch.setattr("cdqi.workflows.dynamics.open_detector", lambda *_: BecauseDetector())
    study = Study(shutil.copytree(finished.folder, tmp_path / "study"))
    study.dynamics(alpha=0)
    page = pages_of(study.report(tmp_path / "r.html").path)["validity"]
    assert page != pages_of(report)["validity"]
    assert study.validate().requests == 0
    assert page == pages_of(study.report(tmp_path / "r.html").path)["validity"]


def test_unjudged_text_is_not_called_free_of_arguments():
    unread = Discussion("a", "en", 3, 3, 3, [], notes=["3 of 3 windows could not be judged."])
    about = {"id": "a", "fields": {}, "method": DynamicsMethod(), "text_tab": "Transcript"}
    words = words_of(arguments_page(unread, Redaction(Pseudonyms()), **about))
    assert unread.notes[0] in words and "found in this discussion" not in words


def test_grey_boxes_are_explained_when_there_is_no_narrative(tmp_path):
    [transcript] = read_transcripts(*write_debates(tmp_path / "few", 1, arguments=2).iterdir())
    found = analyse_transcript(transcript, None, HashingEmbedder)
    about = {"id": "a", "fields": {}, "method": DynamicsMethod(), "text_tab": "Transcript"}
    assert "every box is grey" in arguments_page(found, Redaction(Pseudonyms()), **about)


def test_a_revision_is_shown_as_a_diff(report):
    page = pages_of(report)["codebook"]
    assert "Round 1, version" in words_of(page)
    assert re.search(rf"<ins>[^<]*{CLEAR}", page) and "<del>" in page


def test_the_verdict_is_of_the_codebook_behind_the_scores(finished, tmp_path):
    pages = pages_of(finished.report(tmp_path / "r.html", scores=finished.uncertified.name).path)
    words = words_of(pages["overview"])
    assert "has not been tested on unseen text" in words and "Validity Not checked" in words
    assert "On scored units" in pages["codebook"] and "As Quarrender says" in pages["codebook"]
    assert "On sealed segments" in pages[f"codebook/{finished.induced.codebook.stem}"]


def test_pseudonyms_leave_no_name_and_no_report_has_a_server_or_folder(finished, report, tmp_path):
    hidden = pages_of(finished.report(tmp_path / "r.html", pseudonyms=True).path)
    assert len(hidden) == len(pages_of(report))
    for name, page in hidden.items():
        assert not re.search("(?i)ottilie|quarrender|vexley|wrenfield", name + page), name
    assert "Speaker 1" in hidden["arguments/sitting1"]
    for name, page in pages_of(report).items():
        assert "127.0.0.1" not in page and str(finished.folder.parent) not in page, name


def test_a_small_file_keeps_every_figure_and_says_what_it_lacks(finished, report, tmp_path):
    limit = report.stat().st_size - 20_000
    written = finished.report(tmp_path / "r.html", megabytes=limit / 1e6)
    assert written.bytes == written.path.stat().st_size <= limit
    assert 0 < written.discussions_with_text < written.discussions == 8
    assert f"text of {written.discussions_with_text} of the 8" in written.path.read_text("utf-8")
    assert pages_of(written.path)["scores"] == pages_of(report)["scores"]


def test_a_study_with_only_transcripts_names_each_command(corpus, tmp_path):
    Study(tmp_path / "study").add(corpus)
    options = ["--study", str(tmp_path / "study"), "--output", str(tmp_path / "new" / "r.html")]
    result = CliRunner().invoke(app, ["report", *options, "--json"])
    assert json.loads(result.stdout)["scores"] is None
    pages = pages_of(tmp_path / "new" / "r.html")
    commands = {
        "codebook": "induce",
        "scores": "score",
        "validity": "validate",
        "dynamics": "dynamics",
    }
    for name, command in commands.items():
        assert f"cdqi {command}" in pages[name] and f"cdqi {command}" in pages["overview"]
    assert "In meeting3x and in turn 0" in pages["text/meeting3"]


def test_speeches_are_grouped_by_party_and_a_sample_only_as_drawn(
    finished, simulated_panel, tmp_path
):
    study = Study(shutil.copytree(finished.folder, tmp_path / "study"))
    codebook = write_codebook(tmp_path / "one.yaml", respect=CLEAR)
    options = {"codebook": codebook, "panel": simulated_panel[0][:1], "segment_words": 40}
    scored = study.score(unit="speech", by="party", **options)
    [groups] = traces_of(
        pages_of(study.report(tmp_path / "r.html").path)["scores"], "The index by party"
    )
    assert groups["x"] == [each.cdqi for each in scored.groups]

    scored = study.score(precision=0.9, by="committee", **options)
    pages = pages_of(study.report(tmp_path / "r.html").path)
    [groups] = traces_of(pages["scores"], "The index by committee")
    assert groups["x"] == [each.cdqi for each in scored.groups]
    assert pages["scores"].count("<figure") == 1 and "Mean C-DQI" not in pages["overview"]
    assert "C-DQI" not in pages["discussions"] + pages["text/sitting1"]
    with pytest.raises(InputError, match="misrepresent"):
        study.report(tmp_path / "r.html", by="year")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("mine.html", {}, "not a cdqi report"),
        ("r.pdf", {}, "must end in .html"),
        (".", {}, "is a folder"),
        ("r.html", {"megabytes": 0}, "above 0"),
        ("r.html", {"scores": "nothing"}, "no scores named"),
        ("r.html", {"by": "comittee"}, "No transcript has a field"),
    ],
)
def test_bad_choices_are_refused_and_write_nothing(finished, tmp_path, name, options, message):
    (tmp_path / "mine.html").write_text("<p>Mine</p>")
    with pytest.raises(InputError, match=message):
        finished.report(tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["<p>Mine</p>"]


def test_an_empty_study_has_a_report(tmp_path):
    with StudyStore(tmp_path / "study", create=True):
        pages = pages_of(Study(tmp_path / "study").report(tmp_path / "r.html").path)
    assert "cdqi add" in pages["overview"]


@given(st.text(st.sampled_from("<>&;/abr \n\0\ud800") | st.characters()), st.integers(4, 40))
def test_a_label_has_no_markup_but_its_line_breaks(text, width):
    assert not re.search("[<>\0\ud800]", label(text, width).replace("<br>", ""))
