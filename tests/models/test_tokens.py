import pytest

from cdqi import Study
from cdqi.models.spec import parse_model
from cdqi.models.tokens import TokenCounter
from cdqi.store.study import StudyStore
from cdqi.store.token_samples import TokenSamples
from tests.models.hosted.asking import question
from tests.servers.calls import count_tokens
from tests.simulated import PANEL, write_codebook, write_corpus

ENGLISH, HEBREW = question("word " * 1000), question("שלום " * 1000)


def test_the_schema_counts_only_where_it_is_put_in_the_prompt():
    own, provider = (TokenCounter(parse_model(f"{each}:gpt-x")) for each in ("ollama", "openai"))
    assert 30 < provider.mean([ENGLISH]) - own.mean([ENGLISH]) < 100


def test_a_servers_counts_correct_the_guess_for_that_script_alone(tmp_path):
    with StudyStore(tmp_path, create=True) as study:
        counter = TokenCounter(parse_model("ollama:m"), TokenSamples(study.database, "m"))
        english = counter.mean([ENGLISH])
        for tokens in (5000, 5000, 5000, 5000, 15_000):  # the last was retried
            counter.observe(HEBREW, tokens)
        assert counter.mean([HEBREW]) == pytest.approx(5000)
        assert counter.mean([ENGLISH]) == english


def test_after_one_transcript_a_dry_run_is_near_what_is_metered(serving, tmp_path):
    server, study = serving(), Study(tmp_path / "study")
    codebook = write_codebook(tmp_path / "mine.yaml", respect="Politeness.")
    options = {"codebook": codebook, "panel": PANEL, "segment_words": 40}
    study.score(write_corpus(tmp_path / "first", transcripts=1, turns=5), **options)
    server.calls.clear()
    more = write_corpus(tmp_path / "more", transcripts=2, turns=4, first=1)
    forecast = study.forecast("score", more, **options)
    study.score(**options)
    metered = sum(count_tokens(call.prompt) for call in server.calls)
    assert forecast.input_tokens == pytest.approx(metered, rel=0.05)
