import csv
import json
import re
import shutil

import pytest
from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app
from cdqi.errors import InputError
from cdqi.models.interface import Reply
from cdqi.models.local.model import LocalModel
from cdqi.store.study import StudyStore
from cdqi.tools.dalism.measures import Measures
from cdqi.transcripts.swaps import name_swaps, party_swaps, swapped
from cdqi.transcripts.values import Turn
from cdqi.workflows.coding import CodingJob, Sitting, open_assignment
from cdqi.workflows.dynamics_result import Overview, SavedRun, discussion_rows
from cdqi.workflows.dynamics_values import Discussion, DynamicsMethod
from cdqi.workflows.validation_figures import compute_validation
from cdqi.workflows.validation_result import VALIDATION, Validation
from tests.servers.server import serve
from tests.simulated import CLEAR, SMALL_MODEL, write_codebook, write_corpus
from tests.workflows.test_proxy import JUDGE, Judging, grades, write_meetings

PANEL = "openai:exact,openai:lenient"


class Lenient(Judging):
    def rate(self, call, wording):
        level = (grades(call.text) or [2])[0]
        return {"evidence": "", "score": min(level + (call.model == "lenient"), 4)}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A scored study, and the server that scored it."""
    folder = tmp_path_factory.mktemp("validation")
    codebook = write_codebook(folder / "mine.yaml", respect=CLEAR)
    with serve(Lenient()) as server, pytest.MonkeyPatch.context() as patch:
        for name, value in server.environment().items():
            patch.setenv(name, value)
        corpus = write_corpus(folder / "corpus", transcripts=8, turns=6)
        (folder / "study").mkdir()
        (folder / "study" / "study.toml").write_text("segment_words = 40\n")
        Study(folder / "study").score(corpus, codebook=codebook, panel=PANEL)
        yield folder, server


@pytest.fixture
def study(original, tmp_path):
    original[1].brain = Lenient()
    return Study(shutil.copytree(original[0] / "study", tmp_path / "study"))


def truth(study):
    with StudyStore(study.folder) as store:
        units = store.scorings.table(store.scorings.find()).units
        texts = store.scorings.texts(units)
    return {unit.id: grades(text)[0] for unit, text in zip(units, texts, strict=True)}


def write_codes(path, rows, header="unit,rater,category,score"):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


@pytest.fixture
def codes(study, tmp_path):
    rows = [(u, coder, "respect", level) for u, level in truth(study).items() for coder in "ab"]
    return write_codes(tmp_path / "people.csv", rows)


def code(study, coder, size, **job):
    with open_assignment(study.folder, CodingJob(size=size, **job), giving=True) as assignment:
        sitting = Sitting(assignment, coder)
        for item, category in sitting.pending():
            sitting.record(item, category, grades(item.segment.text)[0])
        return assignment.items


def test_a_lenient_model_is_exposed_and_the_mean_corrected(study, codes):
    result = study.validate(human=codes)
    found = result.human.categories["respect"]
    true_mean = study.scores().overall.models["openai:exact"]
    assert found.models["openai:exact"].alpha == found.people.alpha == 1
    assert found.models["openai:lenient"].alpha < 0.8
    assert [each.passed for each in found.model_alt_tests.values()] == [True, False]
    assert found.over_words.sign == 1 and "beats word count" in result.summary[1]
    assert found.mean.model == pytest.approx(study.scores().overall.cdqi)
    assert found.mean.corrected == pytest.approx(true_mean) == result.human.index.corrected
    assert result.left_out == () and len(found.points) == len(truth(study))
    assert list(result.to_frame().rater)[-2:] == ["people", "word count"]
    assert list(result.means_frame().category) == ["respect", "cdqi"]


def test_later_runs_keep_every_part_and_it_recomputes_with_no_key(study, codes, monkeypatch):
    study.validate(human=codes, checks="order", check_units=6)
    codes.unlink()
    result = study.validate(judge=JUDGE)
    assert result.human and result.proxy.ensemble.rho > 0.5 and result.checks
    monkeypatch.delenv("OPENAI_API_KEY")
    with StudyStore(study.folder) as store:
        stored = store.results.load(VALIDATION, Validation, result.name)
        assert compute_validation(store, store.scorings.find()) == stored
    assert stored.human == result.human
    fresh = study.validate(fresh=True)
    assert (fresh.human, fresh.checks, fresh.proxy) == (None, [], result.proxy)


def test_parts_whose_text_is_no_longer_scored_are_dropped(study, codes):
    study.validate(human=codes, checks="repeat", check_units=48)
    with StudyStore(study.folder) as store, store.database.transaction() as connection:
        connection.execute("DELETE FROM scored_transcripts WHERE transcript = 'meeting0'")
    result = study.validate()
    assert (result.checks, result.human.units) == ([], len(truth(study)))
    assert sum("no longer scored" in note for note in result.notes) == 2


def test_one_coder_with_means_and_transcript_ids(original, tmp_path):
    study = Study(tmp_path / "single")
    texts = write_meetings(tmp_path / "in", **{f"t{n}": str(n % 4 + 1) for n in range(12)})
    study.score(texts, codebook=original[0] / "mine.yaml", panel=PANEL)
    rows = [(f"t{n}", "crowd", "Respect", min(n % 4 + 1.5, 4)) for n in range(12)]
    found = study.validate(human=write_codes(tmp_path / "h.csv", rows)).human.categories["respect"]
    assert (found.ensemble.alpha, found.ensemble.correlation.rho) == pytest.approx((1, 1))
    assert found.people is None and found.alt_test.passed is None
    assert found.words.correlation.rho is None


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("meeting0#0,a,respect,1\nmeeting0#0,A,respect,2", "lines 2 and 3: a rates .* twice"),
        ("meeting0#0,a,respect,5", "line 2: '5' is not on the scale"),
        ("meeting0#0,a,respect,high", "'high' is not on the scale"),
        ("meeting0,a,respect,1", "scored as 6 units"),
        ("meeting0#6,a,respect,1", "no scored unit 'meeting0#6'"),
        ("meeting0#0,a,warmth,1", "names no category"),
        ("meeting0#0,a,respect,1,900", "has 900 words"),
        ("meeting0#0,a,respect,1,,0", "not a probability"),
        ("meeting0#0,a,respect,1,,0.5\nmeeting0#0,b,respect,1,,0.2", "two probabilities"),
        ("", "no scores"),
    ],
)
def test_a_bad_file_is_refused_before_any_model_is_asked(study, original, tmp_path, rows, message):
    (path := tmp_path / "h.csv").write_text(f"unit,rater,category,score,words,probability\n{rows}")
    asked = len(original[1].calls)
    with pytest.raises(InputError, match=message):
        study.validate(human=path, judge=JUDGE)
    assert len(original[1].calls) == asked


def test_codes_given_in_the_study_carry_their_probabilities(study, original, tmp_path):
    codebook = original[0] / "mine.yaml"
    code(study, "a", 12, codebook=codebook, part="tuning")
    code(study, "a", 4, codebook=codebook, part="sealed")
    result = study.validate()
    assert (result.human.source, result.human.units) == ("cdqi code", 16)
    assert any("unequal probabilities" in note for note in result.notes)
    study.write_human_ratings(tmp_path / "h.csv")
    from_file = study.validate(human=tmp_path / "h.csv").human.index
    assert from_file.corrected == pytest.approx(result.human.index.corrected)
    sizes = {each.id: each.segments for each in study.scores().transcripts}
    weights = {
        row["unit"]: 1 / float(row["probability"]) / sizes[row["transcript"]]
        for row in csv.DictReader((tmp_path / "h.csv").open(encoding="utf-8-sig"))
    }
    levels = truth(study)
    weighted = sum(levels[unit] * each for unit, each in weights.items()) / sum(weights.values())
    assert from_file.people_only == pytest.approx(weighted)


def test_codes_for_another_definition_are_left_out(study, tmp_path):
    code(study, "a", 5, codebook=write_codebook(tmp_path / "other.yaml", respect="Volume."))
    result = study.validate()
    assert result.human is None and "another definition or scale: 5 human" in result.notes[0]


def test_what_made_the_codebook_does_not_testify_for_it(tmp_path, serving):
    serving(Lenient())
    study, corpus = Study(tmp_path / "own"), write_corpus(tmp_path / "in", 6, turns=4)
    study.induce(corpus, workflow="bottom-up", panel=PANEL, segment_words=40, max_rounds=0)
    study.score()
    sealed = sum(item.part == "sealed" for item in code(study, "a", 20))
    result = study.validate()
    with StudyStore(study.folder) as store:
        assert list(result.left_out) == store.corpus.ids("drafting") != []
    assert (result.human.units, result.human.includes_tuning) == (sealed, False)
    labelled = study.validate(with_tuning=True)
    assert labelled.human.units == 20 and "including the tuning part" in labelled.summary[0]


def test_steady_raters_pass_the_checks_at_the_forecast_cost(study, original):
    forecast = study.forecast("validate", checks=True, check_units=8)
    result = study.validate(checks=True, check_units=8)
    assert result.requests == forecast.requests == 5 * 8 * 2 + 1
    checks = {each.name: each for each in result.checks}
    assert "not shown speakers' parties" in checks.pop("parties").reason
    assert {each.raters["ensemble"].unchanged for each in checks.values()} == {1}
    assert "For level_1" in checks["paraphrase"].wordings["respect"]
    assert study.forecast("validate", checks=True, check_units=8).requests == 0


@pytest.mark.parametrize(
    ("check", "changed"),
    [
        ("order", lambda call: call.text.index("4 = ") < call.text.index("1 = ")),
        ("paraphrase", lambda call: "For definition" in call.text),
        ("mode", lambda call: "[respect]" in call.text),
        ("names", lambda c: "ABC"[int(re.search(r"turn (\d)", c.text)[1]) % 3] + ":" not in c.text),
    ],
)
def test_a_rater_swayed_by_a_change_is_found(study, original, check, changed):
    class Swayed(Lenient):
        def rate(self, call, wording):
            swayed = call.model == "lenient" and changed(call)
            return {"evidence": "", "score": 1} if swayed else super().rate(call, wording)

    original[1].brain = Swayed()
    result = study.validate(checks=check, check_units=12)
    exact, lenient = (result.checks[0].raters[name] for name in result.panel)
    assert (exact.alpha, exact.unchanged, lenient.unchanged, lenient.shift.sign) == (1, 1, 0, -1)
    assert "openai:lenient" in result.summary[-1]


def test_names_and_parties_change_places():
    al, bo, cy = (Turn(n, "", party=p) for n, p in (("Al", "Whig"), ("Bo", "Whig"), ("Cy", "Tory")))
    text = "Al: Also, as Al and the Whig side, not the Tory or Democrats, say"
    assert swapped(text, name_swaps(text, [al], [al, bo, cy])).startswith("Cy: Also, as Cy and")
    assert swapped(text, party_swaps([al, bo, cy])).endswith(
        "the Tory side, not the Whig or Republicans, say"
    )


def test_a_group_difference_is_tried_with_each_model(original, tmp_path):
    class Partisan(Lenient):
        def rate(self, call, wording):
            level = grades(call.text)[0]
            return {
                "evidence": "",
                "score": (3, 2, 2, 2)[level - 1] if call.model == "odd" else level,
            }

    original[1].brain = Partisan()
    study = Study(tmp_path / "groups")
    meetings = write_meetings(tmp_path / "in", a="41", b="41", c="41", d="42", e="31")
    verdicts = []
    for panel in ("openai:exact,openai:twin", "openai:exact,openai:odd"):
        codebook = original[0] / "mine.yaml"
        study.score(meetings, codebook=codebook, panel=panel, unit="speech", shortest_speech=1)
        result = study.validate(by="speaker")
        [found] = result.groups
        assert result.summary[-1].startswith("By speaker, Member A less Member B is")
        assert (found.higher, found.models["openai:exact"].value) == (
            "Member A",
            pytest.approx(2.6),
        )
        verdicts.append(found.verdict)
    assert verdicts == ["holds", "reverses"]


def test_a_local_rater_is_checked_under_its_own_cut_points(original, tmp_path, monkeypatch):
    def timid(self, requests, deliver, stop):
        """Always states level 1, while the chance that it gives level 4 follows the grade."""
        for at, request in enumerate(requests):
            high = grades(request.prefix)[0] / 10
            chances = {"1": 1 - high, "2": 0, "3": 0, "4": high}
            deliver(at, Reply({"probabilities": chances}, cost=0))

    monkeypatch.setattr(LocalModel, "ask", timid)
    study = Study(tmp_path / "local")
    codebook = original[0] / "mine.yaml"
    meetings = write_meetings(tmp_path / "in", a="1", b="2", c="4")
    study.score(meetings, codebook=codebook, panel=f"local:{SMALL_MODEL}", writer="openai:exact")
    order, repeat, mode = study.validate(checks="order,repeat,mode").checks
    assert [each.cdqi for each in study.scores().transcripts] == [1, 2, 4]
    assert (order.raters["ensemble"].alpha, order.raters["ensemble"].unchanged) == (1, 1)
    assert "deterministic" in repeat.reason and "no joint mode" in mode.reason
    assert repeat.raters == mode.raters == {}


def test_categories_are_correlated_with_stored_dynamics(study):
    scores = {each.id: each.cdqi for each in study.scores().transcripts}
    with StudyStore(study.folder) as store:
        for id_, cdqi in scores.items():
            measures = Measures(6, 3, 2, 1, 0, coherence=1 / round(cdqi, 6), dis=round(cdqi, 6))
            discussion_rows(store).save(
                id_, Discussion(id_, "en", 6, 6, 0, [], None, measures), True
            )
        SavedRun(Overview(method=DynamicsMethod()), [(id_, id_) for id_ in scores], []).save(store)
    found = study.validate().dynamics["respect"]
    assert (found["dis"].rho, found["coherence"].rho) == pytest.approx((1, -1))
    assert found["structure"].rho is None
    shown = CliRunner().invoke(app, ["validate", "--study", str(study.folder)])
    assert "2: coherence" in shown.stdout


def test_the_command_prints_tables_or_one_object(study, codes):
    given = ["--study", str(study.folder), "--human", str(codes), "--judge", JUDGE]
    shown = CliRunner().invoke(app, ["validate", *given, "--check", "order", "--by", "transcript"])
    assert shown.exit_code == 0
    assert all(text in shown.stdout for text in ("Word count", "Against the proxy", "Verdict"))
    printed = json.loads(CliRunner().invoke(app, ["validate", *given, "--json"]).stdout)
    assert printed["human"]["categories"]["respect"]["people"]["alpha"] == 1
    assert CliRunner().invoke(app, ["validate", *given, "--check", "luck"]).exit_code == 2
