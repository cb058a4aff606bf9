import re
import unicodedata
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.errors import InputError
from cdqi.text import count_words
from cdqi.transcripts.segments import segment
from cdqi.transcripts.values import Transcript, Turn


def transcript(*turns, language="en"):
    return Transcript("t", tuple(turns), "table", language)


def of_sizes(sizes):
    return transcript(*(Turn("A", " ".join(["w"] * size)) for size in sizes))


WORDS = st.sampled_from(
    ["We", "agree.", "Mr.", "no?", "שלום", "我们同意。", "ครับผม", "\n", "“So.”"]
)
TEXTS = st.lists(st.lists(WORDS, max_size=40).map(lambda x: " ".join(["Well", *x])), max_size=10)


@given(TEXTS, st.integers(1, 30), st.sampled_from(["en", "he", "zh", "und"]))
def test_no_word_is_lost_or_repeated(texts, limit, language):
    turns = [Turn(f"S{i}", text) for i, text in enumerate(texts)]
    segments = segment(transcript(*turns, language=language), limit)

    heard = [[] for _ in texts]
    for one in segments:
        said = re.findall(r"(?m)^S(\d+)( \[part \d+ of \d+\])?: (.*)$", one.text)
        assert [int(i) for i, _, _ in said] == list(range(one.first_turn, one.last_turn + 1))
        assert 0 < one.words == sum(count_words(text) for _, _, text in said) <= limit
        marks = [mark for _, mark, _ in said if mark]
        assert marks == ([" [part {} of {}]".format(*one.part)] if one.part else [])
        for i, _, text in said:
            heard[int(i)].append(text)
    assert [one.index for one in segments] == list(range(len(segments)))
    for text, parts in zip(texts, heard, strict=True):
        assert "".join("".join(parts).split()) == "".join(text.split())
        assert (len(parts) > 1) == (count_words(text) > limit)


@given(st.lists(st.integers(1, 10), min_size=1, max_size=9))
def test_no_other_cut_gives_fewer_segments_or_a_larger_smallest_one(sizes):
    options = (
        [sum(sizes[a:b]) for a, b in pairwise([0, *cuts, len(sizes)])]
        for count in range(len(sizes))
        for cuts in combinations(range(1, len(sizes)), count)
    )
    best = min((len(option), -min(option)) for option in options if max(option) <= 10)
    words = [one.words for one in segment(of_sizes(sizes), 10)]
    assert (len(words), -min(words)) == best


def test_a_remainder_is_spread_evenly():
    assert [one.words for one in segment(of_sizes([10] * 21), 100)] == [70, 70, 70]


def test_labels_show_role_and_cut_offs_but_never_party():
    turns = Turn("Ana", "Order,\nplease.", "chair", "Green"), Turn("Ben", "But I", cut_off=True)
    (only,) = segment(transcript(*turns, Turn("Cy", "We - - -", cut_off=True)))
    assert only.text == "Ana (chair): Order, please.\n\nBen: But I --\n\nCy: We - - -"
    assert (only.id, only.words, only.part) == ("t#0", 8, None)


def test_a_long_turn_is_split_at_sentences_and_keeps_its_short_neighbours():
    speech = Turn("Ben", "I thank Mr. Lund for that. It costs too much. We should not build it.")
    first, second = segment(transcript(Turn("Ana", "Ben?"), speech, Turn("Ana", "Thanks.")), 10)
    assert first.text == "Ana: Ben?\n\nBen [part 1 of 2]: I thank Mr. Lund for that."
    assert second.text == (
        "Ben [part 2 of 2]: It costs too much. We should not build it.\n\nAna: Thanks."
    )
    assert (first.part, second.part) == ((1, 2), (2, 2))


def test_a_limit_below_one_word_is_refused():
    with pytest.raises(InputError, match="1 or more"):
        segment(of_sizes([1]), 0)


@pytest.mark.parametrize(
    ("language", "parts"),
    [
        ("zh", ["他说：“我们同意这个建议。”", "「但是预算不够。」我反对！"]),
        ("zh", ["因为这项工程的费用太高，", "所以我们不能同意这个建议。"]),
        ("ja", ["この法案には賛成です。", "「予算が足りません。」"]),
        ("th", ["ผมเห็นด้วยกับท่านประธานครับ", "แต่งบประมาณไม่เพียงพอ"]),
    ],
)
def test_scripts_without_spaces_are_cut_at_sentences_or_clauses(language, parts):
    text = (" " if language == "th" else "").join(parts)
    segments = segment(transcript(Turn("A", text), language=language), 8)
    assert [one.text.partition(": ")[2] for one in segments] == parts


@given(st.integers(1, 6))
def test_a_thai_vowel_or_tone_sign_stays_with_its_letter(limit):
    for one in segment(transcript(Turn("A", "ที่ประชุมเห็นด้วยกับข้อเสนอนี้" * 2), language="th"), limit):
        assert unicodedata.category(one.text.partition(": ")[2][0]) == "Lo"
