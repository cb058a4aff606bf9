import numpy as np
import pytest

from cdqi import Study
from cdqi.agents.merger import Variant, _nearest_in_meaning
from cdqi.codebooks.files import load_codebook
from cdqi.errors import CdqiError, InputError

VARIANTS = ("bottom-up-hebrew", "bottom-up-english")
# Hebrew's five are C1 to C5. Its C2, decorum and tone, is split as in the paper.
GROUPS = [["C2", "C6"], ["C1", "C7"], ["C8"], ["C2", "C9"], ["C5", "C10"], ["C3"], ["C4"]]


def brain(groups=GROUPS, wording="Plainly"):
    def answer(call):
        fields = call.schema["properties"]
        if "groups" in fields:
            return {"groups": [{"quality": "x", "members": members} for members in groups]}
        return {name: f"{wording} {name}." for name in fields}

    return answer


@pytest.fixture
def merge(tmp_path, serving):
    def run(answering, names=VARIANTS, **options):
        writer = f"openai:writer@{serving(answering).url}/compatible/v1"
        return Study(tmp_path / "study").merge(*names, writer=writer, **options)

    return run


def test_duplicates_are_joined_and_both_poles_are_labelled(merge):
    merged = merge(brain())
    codebook = load_codebook(merged.codebook)
    assert list(merged.categories) == [
        *("procedural_decorum", "topic_adherence", "problem_solving", "respectful_engagement"),
        *("emotional_regulation", "chair_management", "professionalism"),
    ]
    assert [len(origins) for origins in merged.categories.values()] == [2, 2, 1, 2, 2, 1, 1]
    assert {(c.levels[0].label, c.levels[-1].label) for c in codebook.categories} == {
        ("Low", "High")
    }
    assert codebook.certificate is None


@pytest.mark.parametrize(
    ("answering", "cause"),
    [(brain(GROUPS[:-1]), "leaves out"), (brain(wording="Such as the Knesset,"), "an example")],
)
def test_a_merge_that_loses_a_category_or_keeps_an_example_is_not_saved(
    merge, tmp_path, answering, cause
):
    with pytest.raises(CdqiError, match=cause):
        merge(answering)
    assert not list(tmp_path.rglob("*.yaml"))


def test_it_needs_two_codebooks_and_never_overwrites(merge, tmp_path):
    with pytest.raises(InputError, match="two or more"):
        merge(brain(), names=["hybrid", "hybrid"])
    (mine := tmp_path / "mine.yaml").write_text("mine")
    with pytest.raises(InputError, match="exists"):
        merge(brain(), output=mine)
    assert mine.read_text() == "mine"


def test_for_a_small_writer_the_nearest_are_joined_but_never_within_a_codebook():
    class Angles:
        def embed(self, texts):
            angles = np.radians([0, 10, 12, 90])
            return np.column_stack([np.cos(angles), np.sin(angles)])

    books = [load_codebook(name) for name in VARIANTS]
    a, b, c, d = (Variant(book, each) for book in books for each in book.categories[:2])
    assert _nearest_in_meaning([a, b, c, d], Angles()) == [[a], [b, c], [d]]
