from dataclasses import replace
from math import sqrt

import pytest

from cdqi import Study
from cdqi.errors import AwaitingBatch, InputError
from cdqi.models.embeddings import DEFAULT_EMBEDDER, ENGLISH_EMBEDDER
from cdqi.store.study import StudyStore
from cdqi.transcripts.reading import read_transcripts
from cdqi.transcripts.values import UNNAMED, Transcript, Turn
from cdqi.workflows.detector_choice import open_detector
from cdqi.workflows.dynamics_analysis import analyse_transcript
from cdqi.workflows.dynamics_result import stored_dynamics
from cdqi.workflows.dynamics_values import READ_AS_ENGLISH, UNNAMED_AS_ONE
from tests.debates import GERMAN, SMALL_TALK, THEMES, BecauseDetector, write_debate, write_debates
from tests.literature.fakes import HashingEmbedder
from tests.servers.calls import Fault

WRITER = "anthropic:claude-sonnet-5-6"


@pytest.fixture(autouse=True)
def detector(monkeypatch):
    found = BecauseDetector()
    for module in ("dynamics", "dynamics_analysis"):
        monkeypatch.setattr(f"cdqi.workflows.{module}.open_detector", lambda *_: found)
    return found


@pytest.fixture(autouse=True)
def embedder(monkeypatch):
    found = HashingEmbedder()
    monkeypatch.setattr("cdqi.workflows.dynamics.Embedder", lambda _: found)
    return found


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "study")


@pytest.fixture
def debates(tmp_path):
    return write_debates(tmp_path / "debate")


def stored(study):
    with StudyStore(study.folder) as store:
        return stored_dynamics(store)


def test_a_debate_gets_its_arguments_narratives_and_measures(study, debates):
    [found] = study.dynamics(debates / "debate0.csv").transcripts
    assert [a.turn for a in found.arguments] == list(range(0, 24, 2))
    assert [a.narrative for a in found.arguments] == [1, 2, 3] * 4
    first = found.arguments[0]
    assert (first.party, first.role, first.topic, first.stance) == ("Red", "member", "Rents", "for")
    assert [(n.raised_by, n.first_turn, n.taken_up_by) for n in found.narratives] == [
        ("Ann", 0, ["Di", "Cy", "Bo"]),
        ("Bo", 2, ["Ann", "Di", "Cy"]),
        ("Cy", 4, ["Bo", "Ann", "Di"]),
    ]
    assert all(n.summary.startswith(t) for n, t in zip(found.narratives, THEMES, strict=True))
    assert found.measures.narrative_diversity == pytest.approx(3 / sqrt(12))
    assert found.measures.participation == pytest.approx((4 / sqrt(12) + 12 / 24) / 2)
    assert found.by_clustering["communities"] == found.measures
    ann, chair, *_, di = found.speakers
    assert (ann.raised, ann.took_up, di.raised, di.took_up) == (1, 2, 0, 3)
    assert ann.measures.participation == pytest.approx((1 / sqrt(3) + 1) / 2)
    assert (chair.measures.argumentativeness, chair.measures.dis) == (0, None)
    assert (len(found.evolution.smoothed), found.embedder) == (10, ENGLISH_EMBEDDER)


def test_windows_stay_within_a_turn_and_point_to_its_text(study, tmp_path, detector):
    long = "We met. I act because I must.  It rained.\nWe pay because we owe. We left. Good night."
    file = write_debate(tmp_path / "a.csv", [("Ann", long), ("Bo", "No, because of the cost.")])
    [found] = study.dynamics(file, detect_only=True).transcripts
    assert found.windows == 5
    assert [a.text for a in found.arguments] == [
        "I act because I must. It rained. We pay because we owe.",
        "No, because of the cost.",
    ]
    turns = read_transcripts(file)[0].turns
    for each in found.arguments:
        assert turns[each.turn].text[each.start : each.end].split() == each.text.split()


def test_the_corpus_gets_speakers_witness_similarity_and_frames(study, debates):
    result = study.dynamics(debates)
    assert [(d.speaker, d.argumentativeness) for d in result.most_argumentative[:1]] == [("Ann", 1)]
    by_role = {g.value: g.arguments for g in result.speaker_groups if g.field == "role"}
    assert by_role == {"chair": 0, "member": 18, "witness": 18}
    assert [(s.party, s.hearings) for s in result.witness_similarity] == [("Blue", 3), ("Red", 3)]
    assert result.robustness[-1].measure == "dis"
    assert result.robustness[-1].difference == 0
    assert list(result.to_frame().dis) == [each.measures.dis for each in result.transcripts]
    frames = result.arguments_frame(), result.narratives_frame(), result.speakers_frame()
    assert list(map(len, frames)) == [36, 9, 15]


def test_each_text_is_judged_and_embedded_once(study, debates, detector, embedder):
    study.dynamics(debates, detect_only=True)
    assert embedder.embedded == []
    first = study.dynamics()
    other = study.dynamics(alpha=1, clustering="communities")
    assert len(detector.read) == 1
    assert len(embedder.embedded) == len(set(embedder.embedded)) == 36
    assert other.transcripts[0].measures.dis == first.transcripts[0].measures.structure


def test_a_cluster_does_the_reading_and_embedding(tmp_path, debates, embedder, monkeypatch):
    there, sent = HashingEmbedder(), []

    def on_workers(_, work, items):
        return (sent.append(each) or work(each) for each in items)

    monkeypatch.setattr("cdqi.models.cluster.Cluster.map", on_workers)
    monkeypatch.setattr("cdqi.models.cluster_embedder.ClusterEmbedder", lambda *_: there)
    Study(tmp_path / "study", cluster="tcp://127.0.0.1:1").dynamics(debates)
    assert (len(there.embedded), embedder.embedded, len(sent)) == (36, [], 3)


def test_a_stopped_run_resumes(study, debates, detector, monkeypatch):
    describe, described = detector.describe, []

    def stopping(arguments, language):
        described.append(arguments)
        if len(described) == 2:
            raise KeyboardInterrupt
        return describe(arguments, language)

    monkeypatch.setattr(detector, "describe", stopping)
    with pytest.raises(KeyboardInterrupt):
        study.dynamics(debates)
    assert len(study.dynamics().transcripts) == 3
    assert (len(described), len(detector.read)) == (4, 1)


def test_the_stored_result_is_the_last_full_one_with_the_last_comparison(study, debates, tmp_path):
    study.add(debates)
    assert stored(study) is None
    compared = study.dynamics(against=write_debates(tmp_path / "other", seed=1))
    full = study.dynamics()
    study.dynamics(detect_only=True)
    assert list(stored(study).transcripts) == list(full.transcripts)
    assert stored(study).comparison == compared.comparison


def test_two_corpora_are_compared_and_the_second_is_not_added(study, debates, tmp_path):
    result = study.dynamics(debates, against=write_debates(tmp_path / "other", 4, 1, 24))
    by_name = {each.measure: each for each in result.comparison.differences}
    assert by_name["debater_diversity"].difference == pytest.approx(4 / sqrt(12) - 4 / sqrt(24))
    assert (by_name["dis"].first.n, by_name["dis"].second.n, by_name["dis"].ks) == (3, 4, 1)
    assert by_name["dis"].t_p < 0.01
    assert (result.comparison.second.name, len(result.comparison.second.curve)) == ("other", 51)
    assert (len(result.against), len(study.dynamics().transcripts)) == (4, 3)


def test_a_selection_is_compared_with_the_rest_and_never_with_itself(study, debates):
    study.add(debates)
    with StudyStore(study.folder) as store:
        store.corpus.selections.save("last", "", ["debate2"])
    assert study.dynamics(against="last").transcripts.ids == ["debate0", "debate1"]
    assert study.dynamics(selection="last").transcripts.ids == ["debate2"]
    with pytest.raises(InputError, match="debate2 is on both sides"):
        study.dynamics(debates, against="last")


def test_no_arguments_give_a_stated_result(study, tmp_path):
    result = study.dynamics(write_debate(tmp_path / "a.csv", [("Ann", SMALL_TALK), ("Bo", "Yes.")]))
    [found] = result.transcripts
    assert (found.measures.dis, found.measures.undefined) == (None, "There are no arguments.")
    assert "no intensity score" in result.notes[0]


def test_an_unread_language_is_left_out_and_stops_no_other(study, debates):
    german = write_debate(debates / "german.csv", GERMAN)
    result = study.dynamics(debates)
    assert ([each.id for each in result.left_out], len(result.transcripts)) == (["german"], 3)
    with pytest.raises(InputError, match="german: This detector reads only English"):
        study.dynamics(german)


def test_another_language_gets_the_multilingual_model(study, debates, detector, monkeypatch):
    monkeypatch.setattr(detector, "requests", lambda *_: {})
    monkeypatch.setattr(detector, "description_requests", lambda *_: {})
    write_debate(debates / "german.csv", GERMAN)
    result = study.dynamics(debates)
    assert result.transcripts[-1].embedder == DEFAULT_EMBEDDER
    assert "not on one scale" in " ".join(result.notes)


def test_many_foreign_windows_give_no_measures_and_no_failure(study, debates, detector):
    detector.fails_on = "Rents"
    for _ in range(2):
        result = study.dynamics(debates / "debate0.csv")
    [found] = result.transcripts
    assert (found.measures, result.failures, len(detector.read)) == (None, [], 1)
    assert found.notes[0].startswith("4 of 24 windows could not be judged: they are in another")
    assert "cascade:MODEL" in result.notes[0] and "too many for any measure" in result.notes[1]


def test_a_stray_window_in_another_language_is_noted_and_is_no_failure(study, debates, detector):
    detector.fails_on = "Brücke"
    write_debate(debates / "a.csv", [*[("Bo", SMALL_TALK)] * 30, GERMAN[0]])
    result = study.dynamics(debates / "a.csv")
    assert (result.failures, result.transcripts[0].failed_windows) == ([], 1)
    assert "1 window could not be judged" in " ".join(result.notes)


class ChatJudge:
    def __init__(self, refusing=()):
        self.refusing = refusing

    def __call__(self, call):
        field, excerpt = next(iter(call.schema["properties"])), call.text
        if any(field == asked and word in excerpt for asked, word in self.refusing):
            return Fault("refused")
        if field == "argument":
            return {"argument": "because" in excerpt, "certainty": 4}
        return {"topic": "housing", "stance": "against"}


def test_a_chat_detector_is_asked_again_only_for_what_failed(study, debates, serving, monkeypatch):
    monkeypatch.setattr("cdqi.workflows.dynamics.open_detector", open_detector)
    server = serving(judge := ChatJudge([("argument", "Rents"), ("topic", "bridge")]))
    study.add(debates / "debate0.csv")
    assert "4 of 24 windows could not be judged" in study.dynamics(detector=WRITER).failures[0]
    judge.refusing = [("topic", "bridge")]
    assert "No topic or stance for 4 arguments" in study.dynamics(detector=WRITER).failures[0]
    judge.refusing, asked = (), len(server.calls)
    result = study.dynamics(detector=WRITER)
    assert (result.failures, len(server.calls) - asked) == ([], 4)
    assert {(a.topic, a.stance) for a in result.transcripts[0].arguments} == {
        ("housing", "against")
    }


def test_every_discussion_submits_its_batch_before_the_run_pauses(study, debates, detector):
    describe, submitted = detector.describe, []

    def submitting(arguments, language):
        submitted.append(arguments)
        raise AwaitingBatch("Waiting.")

    detector.describe = submitting
    with pytest.raises(AwaitingBatch):
        study.dynamics(debates)
    detector.describe = describe
    assert len(submitted) == len(study.dynamics().transcripts) == 3


def test_a_detector_that_learns_reads_the_whole_corpus_again_when_it_grows(
    study, debates, detector
):
    detector.learns_from_corpus = True
    study.dynamics(debates / "debate0.csv")
    study.dynamics(debates)
    study.dynamics()
    assert list(map(len, detector.read)) == [24, 72]


def test_a_named_model_writes_the_summaries_once(study, debates, serving):
    server = serving(lambda call: {"summary": f"Of {call.text.count('<argument>')}."})
    file = debates / "debate0.csv"
    assert study.forecast("dynamics", file, summariser=WRITER).requests >= 15
    assert not server.calls
    for alpha in (0.5, 0.7):
        [found] = study.dynamics(file, summariser=WRITER, alpha=alpha).transcripts
    assert (found.narratives[0].summary, found.arguments[0].key_point) == ("Of 4.", "Of 1.")
    assert len(server.calls) == 15


def test_a_failed_summary_is_reported_and_asked_for_again(study, debates, serving):
    refuses = [True]
    serving(lambda c: Fault("refused") if refuses and "Rents" in c.text else {"summary": "Fine."})
    failed = study.dynamics(debates / "debate0.csv", summariser=WRITER)
    assert "5 quotations in place of a written summary" in failed.failures[0]
    refuses.clear()
    assert study.dynamics(summariser=WRITER).transcripts[0].narratives[0].summary == "Fine."


def test_nothing_is_sent_or_judged_without_consent(study, debates, serving, detector, monkeypatch):
    server = serving()
    monkeypatch.setattr("cdqi.workflows.crew.is_loopback", lambda _: False)
    with pytest.raises(InputError, match="--yes"):
        study.dynamics(debates, summariser=WRITER)
    assert server.calls == detector.read == []


def test_consent_for_one_model_is_not_consent_for_another(study, debates, serving, monkeypatch):
    monkeypatch.setattr("cdqi.workflows.dynamics.open_detector", open_detector)
    monkeypatch.setattr("cdqi.workflows.crew.is_loopback", lambda spec: spec.provider == "openai")
    monkeypatch.setattr("cdqi.workflows.dynamics.Analyst.likely_requests", lambda *_: [])
    server = serving(ChatJudge())
    with pytest.raises(InputError, match="--yes"):
        study.dynamics(debates / "debate0.csv", detector="openai:gpt-5", summariser=WRITER)
    assert server.calls and not any("summary" in c.schema["properties"] for c in server.calls)


def test_what_was_learnt_with_answers_missing_is_not_kept(study, debates, detector):
    detector.learns_from_corpus, detector.fails_on = True, "Brücke"
    write_debate(debates / "a.csv", [*[("Bo", SMALL_TALK)] * 30, GERMAN[0]])
    assert study.dynamics(debates, detect_only=True).transcripts[-1].arguments
    detector._judge = lambda _: 0
    assert not study.dynamics(detect_only=True).transcripts[-1].arguments


def test_a_few_short_english_sentences_are_read_as_english(study, tmp_path):
    file = write_debate(tmp_path / "a.csv", [("Ann", "Vote no."), ("Bo", "Bad idea.")])
    [transcript] = read_transcripts(file)
    result = study.dynamics(file)
    assert (transcript.language, result.transcripts[0].embedder) == ("und", ENGLISH_EMBEDDER)
    assert f"In 1 discussion: {READ_AS_ENGLISH}" in result.notes
    assert analyse_transcript(transcript) == result.transcripts[0]


@pytest.mark.parametrize("text", ["Ja, das ist gut.", "כן, זה טוב."])
def test_a_few_words_of_another_language_are_not(text):
    with pytest.raises(InputError, match="only English"):
        analyse_transcript(Transcript("a", (Turn("Ann", text),), "table", "und"))


def test_unnamed_speakers_are_said_to_count_as_one():
    transcript = Transcript("a", tuple(Turn(UNNAMED, each) for each in THEMES), "table", "en")
    found = analyse_transcript(transcript, open_embedder=HashingEmbedder)
    assert (found.measures.debaters, found.notes) == (1, [UNNAMED_AS_ONE])


def test_a_new_speakers_table_marks_the_stored_run_until_the_next(study, debates, tmp_path):
    before = study.dynamics(debates)
    (table := tmp_path / "people.csv").write_text("speaker,party\nAnn,Green\n")
    study.add(speakers=table)
    assert "speakers tables have changed" in stored(study).notes[0]
    assert study.dynamics().transcripts[0].arguments[0].party == "Green"
    assert stored(study).notes == before.notes


def test_a_comparison_of_other_discussions_is_marked(study, debates, tmp_path):
    study.dynamics(debates / "debate0.csv", against=write_debates(tmp_path / "other", seed=1))
    study.dynamics(debates)
    assert "from an earlier run" in stored(study).notes[0]


def test_a_weight_left_out_is_the_one_that_would_be_typed(study, debates):
    assert study.dynamics(debates, alpha=0.7).method.weights.participation == 0.3


def test_a_transcript_in_memory_gets_the_same_figures(study, debates):
    [transcript] = read_transcripts(debates / "debate0.csv")
    found = analyse_transcript(transcript, open_embedder=HashingEmbedder)
    assert found == study.dynamics(debates).transcripts[0]
    assert analyse_transcript(replace(transcript, turns=())).measures.argumentativeness is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 2}, "--alpha and --beta"),
        ({"alpha": float("nan")}, "--alpha and --beta"),
        ({"similarity": 1.5}, "--similarity"),
        ({"smallest_narrative": 1}, "--smallest-narrative"),
        ({"clustering": "kmeans"}, "--clustering"),
        ({"against": "nowhere"}, "neither a file, a folder nor a saved selection"),
        ({"against": "x", "detect_only": True}, "--detect-only"),
        ({"selection": "x"}, "not both"),
    ],
)
def test_bad_options_get_one_message(study, debates, options, message):
    with pytest.raises(InputError, match=message):
        study.dynamics(debates, **options)
