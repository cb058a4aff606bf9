"""Taking a codebook to a new setting, and the critic's use of human codes."""

import re

import pytest

from cdqi import Study
from cdqi.codebooks.files import load_codebook, save_codebook
from cdqi.store.study import StudyStore
from cdqi.workflows.coding import CodingJob, Sitting, open_assignment
from cdqi.workflows.critic_codes import critic_codes
from tests.simulated import CLEAR, GRADES, PANEL, Brain, write_codebook

SMALL = {"segment_words": 40, "tuning_segments": 32, "sealed_segments": 4, "max_rounds": 1}


@pytest.fixture
def study(tmp_path, corpus):
    study = Study(tmp_path / "study")
    study.add(corpus)
    return study


class Abroad(Brain):
    """Finds no whip in this parliament, and misses a category for questioning."""

    def rate(self, call, wording):
        if "whips" in wording and CLEAR not in wording:
            return {"evidence": "There are no whips here.", "score": None}
        return super().rate(call, wording)

    def choose(self, call):
        answer = super().choose(call)
        answer["categories"][0] |= {"name": "Questioning", "id": "questioning"}
        return answer


def test_a_borrowed_codebook_is_measured_rewritten_and_extended(study, serving, tmp_path):
    path = write_codebook(tmp_path / "old.yaml", tone=CLEAR, party="Of whips.", reasons="Vague.")
    old = load_codebook(path)
    party = old.category("party").model_copy(update={"not_applicable": "No one is whipped."})
    save_codebook(old.with_categories(party), path)
    serving(Abroad(noise=0.4))
    result = study.induce(from_codebook=path, setting="a council", panel=PANEL, **SMALL)

    findings = {name: each.transfer.finding for name, each in result.categories.items()}
    assert findings == {
        "tone": "transfers",
        "party": "seldom applies",
        "reasons": "raters disagree",
    }
    assert {t.category for t in result.trials if t.outcome == "accepted"} == {"party", "reasons"}
    assert load_codebook(result.codebook).category("tone") == old.category("tone")

    # The second proposal's quotation is in no transcript.
    assert [each.name for each in result.suggested] == ["Questioning"]
    assert result.suggested[0].sources[0].quote.startswith("In meeting")
    again = study.induce(from_codebook="mine-1-extended", **SMALL | {"max_rounds": 0})
    assert list(again.categories) == ["tone", "party", "reasons", "questioning"]
    assert again.codebook.stem == "mine-2"
    assert not any(each.transfer for each in again.categories.values())


@pytest.mark.parametrize(
    ("people_follow_grades", "outcome"), [(True, "accepted"), (False, "refused")]
)
def test_the_critic_must_not_lose_agreement_with_people(
    study, serving, tmp_path, people_follow_grades, outcome
):
    path = write_codebook(tmp_path / "mine.yaml", reasons="Vague.")
    (study.folder / "study.toml").write_text("segment_words = 40\n")
    job = CodingJob(codebook=path, size=24, part="tuning")
    with open_assignment(study.folder, job, giving=True) as assignment:
        sitting = Sitting(assignment, "a simulated coder")
        for item, category in sitting.pending():
            grade = GRADES.index(re.search(r"grade (\w+)", item.segment.text)[1]) + 1
            sitting.record(item, category, grade if people_follow_grades else 5 - grade)
    server = serving(Brain(noise=0.4))
    result = study.induce(from_codebook=path, panel=PANEL, **SMALL)

    assert result.trials[0].outcome == outcome, result.trials[0].reason
    assert "with the human codes" in result.trials[0].reason
    assert any("Human coders gave" in call.text for call in server.calls)


def test_the_critic_also_reads_codes_from_a_file(study, serving, tmp_path):
    path = write_codebook(tmp_path / "mine.yaml", reasons="Vague.")
    serving()
    study.score(codebook=path, panel="openai:gpt-5", segment_words=40)
    rows = [f"meeting{number}#0,people,reasons,2.6" for number in range(12)]
    (tmp_path / "codes.csv").write_text("\n".join(["unit,rater,category,score", *rows]))
    study.validate(human=tmp_path / "codes.csv")
    with StudyStore(study.folder) as store:
        codes = critic_codes(store, load_codebook(path).category("reasons"))
        tuning = store.corpus.ids("tuning")
    assert {each.id: levels for each, levels in codes.items()} == {f"{t}#0": [3] for t in tuning}
