import csv
import re

import pytest

from cdqi import Study
from cdqi.errors import AwaitingBatch, InputError
from cdqi.models.spec import parse_model
from cdqi.store.study import StudyStore
from cdqi.transcripts.values import Transcript, Turn
from cdqi.transcripts.windows import window_at
from cdqi.workflows.independence import Independence
from tests.servers.calls import Fault
from tests.simulated import CLEAR, GRADES, PANEL, SMALL_MODEL, Brain, write_codebook, write_corpus

JUDGE = "openai:judge"


def grades(text):
    return [GRADES.index(word) + 1 for word in re.findall(r"grade (\w+)", text)]


class Judging(Brain):
    """Rates exactly. A window is good if its grades sum to 8 or more; `contrary` says otherwise."""

    def __call__(self, call):
        if "<exchange>" not in call.text:
            return super().__call__(call)
        good = sum(grades(call.text.partition("<exchange>")[2].partition("</exchange>")[0])) >= 8
        return {"evidence": "", "score": int(good != (call.model == "contrary"))}

    def rate(self, call, wording):
        return {"evidence": "", "score": grades(call.text)[0]}


def write_meetings(folder, **meetings):
    folder.mkdir()
    for name, levels in meetings.items():
        turns = (
            f"Member {'ABC'[at % 3]},In {name} turn {at} is of grade {GRADES[int(level) - 1]}."
            for at, level in enumerate(levels)
        )
        (folder / f"{name}.csv").write_text("\n".join(["speaker,text", *turns]))
    return folder


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "study")


@pytest.fixture
def scoring(tmp_path):
    codebook = write_codebook(tmp_path / "mine.yaml", respect=CLEAR)
    return {"codebook": codebook, "panel": PANEL, "unit": "speech", "shortest_speech": 1}


def test_the_proxy_and_its_correlation_worked_on_paper(study, serving, scoring, tmp_path):
    serving(Judging())
    # Window sums: a 3 3 4; b 9 6 3; c 7 9 9 9; d 6 9; e 12 12 9. C-DQI: 1.2, 2.2, 2.67, 2.5, 3.4.
    meetings = {"a": "11112", "b": "44111", "c": "214414", "d": "1144", "e": "44441", "f": "44"}
    study.score(write_meetings(tmp_path / "in", **meetings), **scoring)
    means = {"a": 0, "b": 1 / 3, "c": 3 / 4, "d": 1 / 2, "e": 1, "f": None}
    assert study.proxy(JUDGE).means == pytest.approx(means)
    found = study.validate().proxy
    # The two orders are the same, which 2 of the 120 orders of five would equal in size.
    assert (found.ensemble.rho, found.ensemble.p, found.ensemble.n) == pytest.approx((1, 1 / 60, 5))
    assert [each.rho for each in found.models.values()] == pytest.approx([1, 1, 1])


def test_a_window_has_context_and_metadata_and_loses_the_middle_of_a_long_turn():
    turns = [Turn(f"S{at}", f"said{at}", party="Whig") for at in range(9)]
    turns[4] = Turn("S4", "start " + "filler " * 2000 + "end", cut_off=True)
    window = window_at(Transcript("t", tuple(turns), "csv", "en", "", {"committee": "Roads"}), 3)
    assert (window.before, window.after) == ("S1: said1\n\nS2: said2", "S6: said6\n\nS7: said7")
    assert re.fullmatch(r"S3: said3\s+S4: start .* \[…\] .* end --\s+S5: said5", window.exchange)
    assert window.meeting == "committee: Roads" and len(window.exchange.split()) < 610


@pytest.mark.parametrize(
    "judge",
    [
        "openai:gpt-5",
        "openai:GPT-5-2025-08-07",
        "openai:anthropic/claude-sonnet-5.6@{url}/compatible/v1",
        "ollama:gemini-3.8-flash:latest",
        "openai:us.anthropic.claude-sonnet-5-6-v1:0@{url}/compatible/v1",
        "openai:openai/gpt-5:nitro@{url}/compatible/v1",
        "google:gemini-3.8-flash-preview",
    ],
)
def test_a_judge_on_the_panel_is_refused_unasked(study, serving, scoring, tmp_path, judge):
    server = serving(Judging())
    study.score(write_meetings(tmp_path / "in", a="1234"), **scoring)
    asked = len(server.calls)
    with pytest.raises(InputError, match="on the panel"):
        study.validate(judge=judge.format(url=f"http://127.0.0.1:{server.server_port}"))
    assert len(server.calls) == asked


@pytest.mark.parametrize(
    ("rater", "judge", "same"),
    [
        ("local:meta-llama/Meta-Llama-3-8B-Instruct", "ollama:llama3:8b", True),
        ("ollama:gemma4:31b", "local:unsloth/gemma-4-31B-it-bnb-4bit", True),
        ("ollama:mistral-small3.2:24b", "local:m/Mistral-Small-3.2-24B-Instruct-2506", True),
        ("ollama:gemma4:31b", "ollama:gemma4:12b", False),
        ("openai:gpt-5", "openai:gpt-5.1", False),
    ],
)
def test_a_model_is_known_under_another_hosts_name(tmp_path, rater, judge, same):
    with StudyStore(tmp_path / "study", create=True) as store:
        assert bool(Independence(store, [rater]).twin(parse_model(judge))) is same


def test_a_judged_transcript_cannot_be_replaced_under_its_proxy(study, serving, tmp_path):
    serving(Judging())
    study.add(write_meetings(tmp_path / "in", a="1234"))
    study.proxy(JUDGE)
    with StudyStore(study.folder) as store, pytest.raises(InputError, match="so it stays"):
        store.corpus.remove(["a"])


def test_a_judge_that_turns_out_to_be_a_rater_costs_one_request(study, serving, scoring, tmp_path):
    server = serving(Judging(), aliases={"judge": "gpt-5"})
    study.score(write_meetings(tmp_path / "in", a="123412"), **scoring)
    asked = len(server.calls)
    for _ in range(2):
        with pytest.raises(InputError, match="same model as openai:gpt-5"):
            study.validate(judge=JUDGE)
    assert len(server.calls) == asked + 1
    assert study.validate(judge="openai:gpt-5-mini").proxy.judge == "openai:gpt-5-mini"


def test_a_stored_proxy_is_not_used_once_its_judge_has_scored(study, serving, scoring, tmp_path):
    serving(Judging())
    study.add(write_meetings(tmp_path / "in", a="1234"))
    study.proxy("openai:gpt-5")
    study.score(**scoring)
    result = study.validate()
    assert result.proxy is None and "on the panel" in result.notes[0]


def test_precision_samples_without_replacement_and_within_the_forecast(study, serving, tmp_path):
    server = serving(Judging())
    study.add(write_meetings(tmp_path / "in", dull="1" * 120, mixed="444111" * 20))
    forecast = study.forecast("proxy", JUDGE, precision=0.15)
    assert not server.calls
    found = study.proxy(JUDGE, precision=0.15)
    dull, mixed = found.discussions.values()
    assert dull.rated < mixed.rated < 50
    assert dull.rated + mixed.rated == len({c.text for c in server.calls}) <= forecast.requests
    assert mixed.interval == pytest.approx((found.means["mixed"],) * 2, abs=0.15)
    assert mixed.interval[0] < 0.5 < mixed.interval[1]
    assert study.proxy(JUDGE, precision=0.15) == found
    assert len(server.calls) == dull.rated + mixed.rated


def test_a_failed_window_is_no_zero_and_is_asked_again(study, serving, tmp_path):
    refusing = [True]

    def brain(call):
        hit = refusing and "<before>" not in call.text
        return Fault("refused", "No.") if hit else Judging()(call)

    serving(brain)
    study.add(write_meetings(tmp_path / "in", a="14444"))
    found = study.proxy(JUDGE)
    assert (found.means["a"], found.discussions["a"].failed, len(found.failures)) == (1, 1, 1)
    refusing.clear()
    assert study.proxy(JUDGE).discussions["a"].rated == 3


def test_transcripts_too_short_for_a_window_are_refused(study, serving, tmp_path):
    serving()
    study.add(write_meetings(tmp_path / "in", a="12"))
    with pytest.raises(InputError, match="--human"):
        study.proxy(JUDGE)


def test_a_real_local_judge_gives_labels_and_probabilities(study, tmp_path):
    study.add(write_meetings(tmp_path / "in", a="1234"))
    [found] = study.proxy(f"local:{SMALL_MODEL}").discussions.values()
    assert (found.rated, found.failed) == (2, 0) and 0 < found.probability < 1


def label(sheet, path, flip=0):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for at, row in enumerate(rows):
        row["label"] = int((sum(grades(row["exchange"])) >= 8) != (at < flip))
    with path.open("w", newline="") as file:
        table = csv.DictWriter(file, rows[0])
        table.writeheader()
        table.writerows(rows)
    return path


@pytest.fixture
def sheet(study, tmp_path):
    study.add(write_corpus(tmp_path / "in", transcripts=5))
    return study.export_windows(tmp_path / "windows.csv", size=39).file


def test_the_judge_that_matches_people_wins_and_alone_sits_the_test(
    study, serving, sheet, tmp_path
):
    server = serving(Judging())
    labels = [label(sheet, tmp_path / "a.csv"), label(sheet, tmp_path / "b.csv", flip=3)]
    choice = study.choose_judge(labels, f"openai:contrary,{JUDGE}")
    assert [(c.model, c.macro_f1) for c in choice.candidates] == [
        (JUDGE, 1),
        ("openai:contrary", 0),
    ]
    assert (choice.windows, choice.disputed, choice.test.windows) == (36, 3, 12)
    assert choice.test.macro_f1 == 1 and 0.8 < choice.coders_alpha < 0.9
    assert sum(call.model == "contrary" for call in server.calls) == 24
    assert study.forecast("proxy", JUDGE).requests == 50 - 36
    assert study.forecast("choose_judge", labels, f"openai:contrary,{JUDGE}").requests == 0


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("meeting0@1,2", "line 2: the label '2' is not 0 or 1"),
        ("meeting0@11,1", "no window 'meeting0@11'"),
        ("meeting0@1,1\nmeeting0@1,0", "line 3: .* twice"),
        ("meeting0@1,1", "at least 8 of each"),
        ("meeting0@1,", "has no labels"),
    ],
)
def test_bad_labels_are_refused_by_line(study, sheet, tmp_path, rows, message):
    (path := tmp_path / "labels.csv").write_text(f"window,label\n{rows}\n")
    with pytest.raises(InputError, match=message):
        study.choose_judge(path, JUDGE)


def test_one_coders_labels_are_enough(study, serving, sheet, tmp_path):
    serving(Judging())
    choice = study.choose_judge(label(sheet, tmp_path / "a.csv"), JUDGE)
    assert (choice.coders_alpha, choice.disputed, choice.test.macro_f1) == (None, 0, 1)


def test_a_sheet_is_never_overwritten(study, sheet):
    with pytest.raises(InputError, match="exists"):
        study.export_windows(sheet)


def test_half_price_scoring_and_judging_pause_and_then_give_the_direct_results(
    serving, scoring, tmp_path
):
    server = serving(Judging())
    meetings = write_meetings(tmp_path / "in", a="11112", b="44111", c="214414", d="1144")
    direct, batched = Study(tmp_path / "direct"), Study(tmp_path / "batched", half_price=True)
    for job, figures in (
        (lambda study: study.score(meetings, **scoring), lambda result: result.transcripts),
        (lambda study: study.validate(judge=JUDGE, checks="order"), lambda r: (r.proxy, r.checks)),
    ):
        server.calls.clear()
        expected, asked = figures(job(direct)), len(server.calls)
        server.calls.clear()
        with pytest.raises(AwaitingBatch):
            job(batched)
        server.finish_batches()
        assert figures(job(batched)) == expected
        assert [call.batched for call in server.calls] == [True] * asked
