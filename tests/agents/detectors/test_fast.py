import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from cdqi.agents.detectors.cues import is_foreign, plain_words
from cdqi.agents.detectors.fast import FastDetector
from cdqi.agents.detectors.interface import Description, Window
from cdqi.errors import InputError
from cdqi.transcripts.sentences import sentences as split

FERRY = "The ferry subsidy is unfair, because it wastes money that poor families need for buses."


def confidence(*sentences):
    return FastDetector().confidence([Window(sentences)], "en")[0]


@pytest.mark.parametrize(
    "sentences",
    [
        (FERRY,),
        ("We should close the bridge, because it is unsafe.",),
        ("We must keep the clinic open.", "Without it, sick people cannot get help and will die."),
        ("if you shut the pool kids don't learn to swim and that means more of them will drown",),
    ],
)
def test_a_claim_with_a_premise_is_an_argument(sentences):
    assert confidence(*sentences) > 0.5


@pytest.mark.parametrize(
    "sentences",
    [
        ("The ferry subsidy is unfair.",),
        ("The ferry was built in 1981 and carried about 90,000 passengers last year.",),
        (
            "Thank you, Madam Chair, and I thank the witnesses for coming in this morning.",
            "I have a few questions for the second panel about the report.",
            "When did you first read it, and what did you tell the board?",
        ),
    ],
)
def test_bare_claims_facts_and_procedure_are_not(sentences):
    assert confidence(*sentences) < 0.5


def test_tokenising_and_transcription_change_nothing():
    forms = [
        "We can't cut it, because it's vital and they don't have another.",
        "We can’t cut it, because it’s vital and they don’t have another.",
        "We ca n't cut it , because it 's vital and they do n’t have another .",
        "we cannot cut it um because it is vital and they do not have another",
    ]
    assert len({confidence(form) for form in forms}) == 1


def test_topic_and_stance():
    good = "Night buses are good because they help nurses and make the streets safer."
    assert FastDetector().describe([Window((FERRY,)), Window((good,))], "en") == [
        Description("ferry subsidy", "against"),
        Description("night buses", "for"),
    ]


def test_it_says_when_it_cannot_tell():
    assert FastDetector().describe([Window(("It is so.",))], "en") == [Description(None, None)]
    assert FastDetector().stance("Ferries.", "ferries") is None


@pytest.mark.parametrize("language", ["de", "he", "und"])
@pytest.mark.parametrize("method", ["requests", "confidence", "description_requests", "describe"])
def test_other_languages_are_refused(method, language):
    with pytest.raises(InputError, match=r"only English.*cascade:MODEL"):
        getattr(FastDetector(), method)([], language)


def test_a_foreign_passage_in_an_english_transcript_is_left_unjudged():
    french = (
        "Il faut garder le bac, parce que sans lui les familles les plus pauvres de notre région "
        "ne pourront plus aller travailler."
    )
    names = (
        "Present: Senators Johnson, Williams, Anderson, Thompson, Robinson, Richardson, "
        "Washington, Henderson, Peterson."
    )
    assert np.isnan(confidence(french))
    assert np.isnan(confidence("צריך לסגור את הגשר, כי הוא יקרוס."))
    assert np.isnan(confidence("我们必须关闭这座桥，因为它会倒塌。"))
    assert not np.isnan(confidence("Ms. Dvořák said שלום."))
    assert confidence(names) < 0.5


@given(st.lists(st.text(), min_size=1, max_size=3))
def test_any_text_gets_a_confidence_and_a_topic_from_its_own_words(sentences):
    window = Window(tuple(sentences))
    assert is_foreign(window.text) or 0 <= confidence(*sentences) <= 1
    [found] = FastDetector().describe([window], "en")
    assert set((found.topic or "").split()) <= set(plain_words(window.text))


def test_it_beats_word_count_on_wibas_sets(shared_data):
    truth, fast, longer = [], [], []
    for name in ("ukp", "debate"):
        path = shared_data / "labelled" / "wiba_relabelled" / f"{name}.csv"
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        words = np.array([len(row["text"].split()) for row in rows])
        truth += [row["is_argument"] == "1" for row in rows]
        fast += [confidence(*split(row["text"])) > 0.5 for row in rows]
        longer += list(words > np.median(words))
    assert f1_score(truth, fast, average="macro") > f1_score(truth, longer, average="macro") + 0.05
