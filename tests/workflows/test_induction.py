"""The whole graph, through the real clients, against simulated models on loopback servers."""

import re
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from cdqi import Study
from cdqi.codebooks.files import load_codebook, save_codebook
from cdqi.errors import CdqiError, InputError, Paused
from cdqi.store.study import StudyStore
from tests.servers.calls import Fault
from tests.simulated import CLEAR, PANEL, Brain, is_rating, write_codebook, write_corpus

SMALL = {"segment_words": 40, "tuning_segments": 24, "sealed_segments": 36}
TINY = {"segment_words": 40, "tuning_segments": 4, "sealed_segments": 4}


@pytest.fixture
def study(tmp_path, corpus):
    study = Study(tmp_path / "study")
    study.add(corpus)
    return study


def pair(server):
    return [f"openai:{name}@{server.url}/compatible/v1" for name in ("first", "second")]


def meetings(calls):
    return {name for call in calls for name in re.findall(r"(meeting\d+)x", call.prompt)}


def parts(study):
    with StudyStore(study.folder) as store:
        return {part: set(store.corpus.ids(part)) for part in ("drafting", "tuning", "sealed")}


def test_a_vague_draft_is_revised_and_certified_on_text_that_no_writer_saw(study, serving):
    server = serving()
    options = SMALL | {"panel": PANEL, "tuning_segments": 40}
    result = study.induce(**options)

    assert result.verdict == "reached", result.reasons
    assert result.tuning_alphas[0] < 0.4 < 0.8 < result.tuning_alphas[-1]
    assert not server.rejections
    codebook = load_codebook(result.codebook)
    assert all(CLEAR in each.levels[0].anchor for each in codebook.categories)
    assert codebook.certificate.wording == codebook.wording
    assert codebook.certificate.alpha == result.alpha
    assert [change.version for change in codebook.history] == [1, 2, 3]
    assert study.agreement().figures.alpha == result.alpha
    assert study.agreement(part="tuning").figures.alpha == result.tuning_alphas[-1]

    split = parts(study)
    writing = [call for call in server.calls if not is_rating(call)]
    critiques = [call for call in writing if call.schema and "cause" in call.schema["properties"]]
    assert meetings(critiques) <= split["tuning"]
    assert meetings(call for call in writing if call not in critiques) == split["drafting"]
    assert not meetings(filter(is_rating, server.calls)) & split["drafting"]

    asked = Counter((call.model, call.prompt) for call in server.calls)
    assert max(asked.values()) == 1
    server.calls.clear()
    assert study.induce(**options).alpha == result.alpha
    assert not server.calls


@pytest.mark.parametrize(
    ("workflow", "writer", "kinds"),
    [
        ("top-down", "anthropic:claude-sonnet-5-6", {"summary"}),
        ("bottom-up", "google:gemini-3.8-flash", {"transcript"}),
        ("hybrid", "openai:gpt-5", {"summary", "transcript"}),
        ("hybrid", "ollama:gemma4:31b", {"summary", "transcript"}),
    ],
)
def test_each_agent_calls_its_tools_and_quotes_only_what_it_found(
    study, serving, workflow, writer, kinds
):
    server = serving()
    result = study.induce(
        workflow=workflow, panel=pair(server), writer=writer, max_rounds=0, **TINY
    )

    assert not server.rejections
    read = "".join(result for call in server.calls for result in call.tool_results)
    assert set(re.findall(r'kind="(\w+)"', read)) == kinds
    cited, invented = load_codebook(result.codebook).categories
    assert not cited.sources[0].retrieved
    assert all(source.retrieved for source in invented.sources)
    for category in (cited, invented):
        assert {source.kind for source in category.sources} == kinds
        assert all(source.quote in read for source in category.sources)
    assert result.trials == ()
    assert result.verdict == "insufficient-data"


def test_a_writer_without_tools_has_its_sources_gathered_in_the_language_asked(study, serving):
    brain = Brain()
    server = serving(lambda call: Fault("no-tools") if call.tools else brain(call))
    result = study.induce(panel=pair(server), language="he", max_rounds=0, **TINY)

    [choice] = [c for c in server.calls if c.schema and "categories" in c.schema["properties"]]
    assert set(re.findall(r'kind="(\w+)"', choice.text)) == {"summary", "transcript"}
    assert "Write in Hebrew" in choice.text
    assert load_codebook(result.codebook).language == "he"


def test_editing_one_category_asks_again_for_that_one_and_certifies_nothing_on_used_text(
    tmp_path, serving
):
    server, study = serving(), Study(tmp_path / "study")
    study.add(write_corpus(tmp_path / "corpus", transcripts=12, turns=6))
    options = {"panel": pair(server), "max_rounds": 0, "segment_words": 40}
    first = study.induce(
        from_codebook=write_codebook(tmp_path / "a.yaml", a=CLEAR, b=CLEAR), **options
    )
    assert first.verdict == "reached"

    edited = first.codebook.read_text().replace("name: B\n", "name: Edited\n")
    first.codebook.write_text(edited)
    server.calls.clear()
    second = study.induce(from_codebook=first.codebook, **options)

    assert server.calls
    assert all("Edited" in call.text for call in server.calls)
    assert second.certificate.reused
    assert (second.verdict, second.look, second.version) == ("insufficient-data", 2, 2)
    assert first.codebook.read_text() == edited

    study.add(write_corpus(tmp_path / "more", transcripts=12, turns=6, first=12))
    third = study.induce(from_codebook=first.codebook, **options)
    assert (third.verdict, third.certificate.reused) == ("reached", False)


def test_two_names_for_one_model_share_no_answer_and_get_no_certificate(study, serving, tmp_path):
    server = serving(aliases={"first": "same", "second": "same"})
    codebook = write_codebook(tmp_path / "a.yaml", a=CLEAR)
    result = study.induce(from_codebook=codebook, panel=pair(server), **SMALL)

    assert Counter(call.model for call in server.calls) == {"first": 60, "second": 60}
    assert result.alpha > 0.8
    assert result.verdict == "not-reached"
    assert "agreeing with itself" in result.reasons[0]


def test_joint_mode_asks_once_a_segment_and_is_part_of_the_certificate(study, serving, tmp_path):
    server = serving()
    codebook = write_codebook(tmp_path / "a.yaml", a=CLEAR, b="Vague.")
    result = study.induce(from_codebook=codebook, panel=PANEL, mode="joint", max_rounds=0, **SMALL)

    assert len(server.calls) == 3 * 60
    assert result.certificate.mode == "joint"
    assert result.categories["b"].alpha < 0.4 < 0.8 < result.categories["a"].alpha


class Collapsing(Brain):
    """Under the revision, raters agree perfectly, but give all but a few segments level 2."""

    def rate(self, call, wording):
        if self.revision not in wording:
            return super().rate(call, wording)
        return {"evidence": "", "score": 3 if re.search(r"turn 0 ", call.text) else 2}


class Dodging(Brain):
    def rate(self, call, wording):
        if self.revision in wording and re.search("grade (two|three)", call.text):
            return {"evidence": "", "score": None}
        return super().rate(call, wording)


class Reversing(Brain):
    def rate(self, call, wording):
        answer = super().rate(call, wording)
        return answer | {"score": 5 - answer["score"]} if self.revision in wording else answer


class Mute(Brain):
    def __call__(self, call):
        critique = "cause" in call.schema["properties"]
        return Fault("refused") if critique else super().__call__(call)


@pytest.mark.parametrize(
    ("brain", "outcomes"),
    [
        (Collapsing(), {"refused"}),
        (Dodging(), {"refused"}),
        (Reversing(), {"refused"}),
        (Mute(), {"invalid"}),
        (Brain(revision="guess"), {"lost"}),
    ],
)
def test_the_incumbent_stays_unless_it_is_beaten_honestly(study, serving, brain, outcomes):
    server = serving(brain)
    whole = load_codebook("bottom-up-english")
    category = whole.categories[0]
    levels = [
        level.model_copy(update={"example": f"It is of grade {word}, I say."})
        for level, word in zip(category.levels, ("one", "two", "three", "four"), strict=True)
    ]
    one = whole.model_copy(
        update={"categories": (category.model_copy(update={"levels": tuple(levels)}),)}
    )
    save_codebook(one, study.folder / "one.yaml")
    options = TINY | {"tuning_segments": 32, "max_rounds": 1}
    result = study.induce(from_codebook=study.folder / "one.yaml", panel=pair(server), **options)

    assert {trial.outcome for trial in result.trials} == outcomes
    assert load_codebook(result.codebook).wording == one.wording


def test_a_winner_spares_its_sibling_a_race_and_the_two_share_a_prefix(study, serving, tmp_path):
    server = serving()
    codebook = write_codebook(tmp_path / "a.yaml", a="Vague.")
    options = TINY | {"tuning_segments": 32, "writer": "anthropic:claude-sonnet-5-6"}
    result = study.induce(from_codebook=codebook, panel=pair(server), **options)

    assert [trial.outcome for trial in result.trials] == ["accepted"]
    first, second = (call for call in server.calls if not is_rating(call))
    assert first.prompt != second.prompt and first.cache_prefix == second.cache_prefix
    assert first.cache_prefix.count("</excerpt>") == first.prompt.count("</excerpt>") > 0


def test_a_reworded_codebook_that_barely_passes_in_tuning_waits_for_its_look(
    study, serving, tmp_path
):
    class Stubborn(Brain):
        def rate(self, call, wording):
            rater = Brain(noise=0.2) if "Stubborn" in wording else super()
            return rater.rate(call, "" if "Stubborn" in wording else wording)

    codebook = write_codebook(tmp_path / "a.yaml", a="Vague.", b="Stubborn.")
    options = TINY | {"tuning_segments": 32, "panel": pair(serving(Stubborn())), "max_rounds": 2}

    def rounds(threshold):
        result = study.induce(from_codebook=codebook, threshold=threshold, **options)
        return result.trials[-1].round, result.tuning_alphas[1]

    _, alpha = rounds(0.9)
    assert rounds(alpha - 0.01) == (2, alpha)
    assert rounds(alpha - 0.05) == (1, alpha)


def test_a_second_look_takes_fresh_segments_and_there_is_no_third(study, serving, tmp_path):
    class GoodOnlyInTuning(Brain):
        def rate(self, call, wording):
            sealed = meetings([call]) & parts(study)["sealed"]
            return super().rate(call, "" if sealed else wording)

    server = serving(GoodOnlyInTuning(noise=0.9))
    codebook = write_codebook(tmp_path / "a.yaml", a=CLEAR)
    options = SMALL | {"sealed_segments": 30, "tuning_segments": 12}
    result = study.induce(from_codebook=codebook, panel=pair(server), **options)

    # The critic could not improve on it, so a fresh look would only be a second roll of the dice.
    assert (result.verdict, result.look) == ("not-reached", 1)

    write_codebook(codebook, a=f"{CLEAR} again")
    assert study.induce(from_codebook=codebook, panel=pair(server), **options).look == 2
    with closing(sqlite3.connect(study.folder / "study.sqlite")) as database:
        query = "SELECT DISTINCT run, segment FROM run_ratings WHERE part = 'sealed'"
        seen = Counter(segment for _, segment in database.execute(query))
    assert (len(seen), max(seen.values())) == (60, 1)


def test_a_failure_is_no_score_and_the_next_run_asks_for_it_alone(study, serving, tmp_path):
    brain, broken = Brain(), True

    def flaky(call):
        hit = broken and call.model == "second" and "grade one" in call.text
        return Fault("refused") if hit else brain(call)

    server = serving(flaky)
    options = SMALL | {
        "from_codebook": write_codebook(tmp_path / "a.yaml", a=CLEAR),
        "panel": pair(server),
    }
    first = study.induce(**options)
    failed = sum(first.failures.values())
    assert failed > 0
    assert first.categories["a"].scored_segments == 36 - first.categories["a"].failed < 36

    broken = False
    server.calls.clear()
    second = study.induce(**options)
    assert (len(server.calls), second.failures, second.look) == (failed, {}, 1)
    assert second.verdict == "reached"
    assert second.codebook == first.codebook
    assert load_codebook(second.codebook).certificate == second.certificate != first.certificate


def test_a_run_stopped_by_its_budget_resumes_without_paying_twice(study, serving, tmp_path):
    server = serving()
    prices = "".join(f'[models."{name}".price]\ninput = 100\noutput = 1\n' for name in pair(server))
    (study.folder / "study.toml").write_text(prices)
    options = SMALL | {
        "from_codebook": write_codebook(tmp_path / "a.yaml", a=CLEAR),
        "panel": pair(server),
    }
    with pytest.raises(Paused):
        study.induce(budget=1, **options)
    assert 0 < len(server.calls) < 120

    result = study.induce(**options)
    assert (len(server.calls), result.verdict) == (120, "reached")
    assert result.cost > 0


def test_one_transcript_still_gets_a_codebook(tmp_path, serving):
    server = serving()
    corpus = write_corpus(tmp_path / "corpus", transcripts=1)
    result = Study(tmp_path / "study").induce(corpus, panel=pair(server), segment_words=40)

    assert (result.verdict, result.alpha) == ("insufficient-data", None)
    assert len(load_codebook(result.codebook).categories) == 2


def test_text_does_not_leave_the_machine_without_a_yes(study, serving, monkeypatch):
    server = serving()
    monkeypatch.setattr("cdqi.workflows.crew.is_loopback", lambda spec: False)
    with pytest.raises(InputError, match="--yes"):
        study.induce(panel=PANEL, **TINY)
    assert not server.calls
    assert study.induce(panel=PANEL, yes=True, max_rounds=0, **TINY).categories


def test_a_second_long_run_is_refused_while_reading_goes_on(study, serving, corpus):
    server = serving()
    with StudyStore(study.folder) as store, store.long_run():
        with pytest.raises(CdqiError, match="Another run"):
            study.induce(panel=pair(server))
        assert study.add(corpus).transcripts[0].status == "duplicate"


def test_a_rater_cannot_dodge_a_category_that_always_applies_or_stay_away(study, serving, tmp_path):
    brain = Brain()

    def dodging(call):
        return {"evidence": "", "score": None} if call.model == "third" else brain(call)

    server = serving(dodging)
    codebook = write_codebook(tmp_path / "a.yaml", a=CLEAR)
    options = SMALL | {"tuning_segments": 4, "panel": [*pair(server), "ollama:third"]}
    result = study.induce(from_codebook=codebook, **options)

    assert result.alpha > 0.8
    assert (result.categories["a"].failed, result.categories["a"].not_applicable) == (36, 0)
    assert result.verdict == "insufficient-data"
    assert "ollama:third failed on 36 of 36" in result.reasons[0]


def test_lowering_the_threshold_after_a_look_certifies_nothing(study, serving, tmp_path):
    server = serving()
    codebook = write_codebook(tmp_path / "a.yaml", a=CLEAR)
    options = TINY | {"from_codebook": codebook, "panel": pair(server), "max_rounds": 0}
    options["sealed_segments"] = 72
    assert study.induce(threshold=1, **options).verdict != "reached"
    lowered = study.induce(threshold=0.5, **options)
    assert (lowered.verdict, lowered.certificate.reused) == ("insufficient-data", True)


def test_a_silent_critic_stops_the_run_and_a_look_cut_short_uses_nothing_up(
    study, serving, tmp_path
):
    brain, sealed, broken = Brain(), None, "critic"

    def failing(call):
        if broken == "critic" and not is_rating(call):
            return Fault(500, retry_after=0)
        return Fault(401) if broken == "look" and meetings([call]) & sealed else brain(call)

    server = serving(failing)
    codebook = write_codebook(tmp_path / "a.yaml", a="Vague.")
    options = {"from_codebook": codebook, "panel": pair(server), "segment_words": 40}
    with pytest.raises(CdqiError):
        study.induce(**options)
    broken, sealed = "look", parts(study)["sealed"]
    with pytest.raises(CdqiError, match="key"):
        study.induce(**options)
    broken = None
    result = study.induce(sealed_segments=60, **options)
    assert (result.verdict, result.look) == ("reached", 1)
