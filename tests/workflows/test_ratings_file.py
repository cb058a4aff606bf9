import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from cdqi.errors import InputError
from cdqi.tools.agreement import measure_agreement
from cdqi.workflows.ratings_file import read_ratings


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("ratings") / "codes.csv"

    def read(text, *options):
        path.write_text(text, encoding="utf-8")
        return read_ratings(path, *options)

    return read


def pairs(*scores):
    rows = (f"{n // 2};{'ab'[n % 2]};{score}" for n, score in enumerate(scores))
    return "\n".join(["unit;rater;score", *rows])


def test_rows_are_matched_by_name_not_position(read):
    found = read(
        "Coder,Category,Unit,Score,Discussion,Words\n"
        'a,tone,1,4,x,"1,500"\nb,tone,1,2,y,20\nB,Tone,1,3,x,1500\na,facts,1,1,y,\n'
    )
    tone = found["tone"]
    assert (tone.units, tone.clusters, tone.raters) == (("x/1", "y/1"), ("x", "y"), ("a", "b"))
    np.testing.assert_equal(tone.scores, [[4, 3], [np.nan, 2]])
    np.testing.assert_equal(found["facts"].scores, [[np.nan, np.nan], [1, np.nan]])
    assert tone.words.tolist() == [1500, 20]


def test_spellings_of_one_name_are_one_rater(read):
    found = read("unit,rater,score\n1,Zo\u00eb,1\n2,ZOE\u0308.,2\n1,Al,1")["score"]
    assert found.raters == ("Zoë", "Al")


def test_numbers_are_ordered_as_numbers(read):
    found = read(pairs("10", "2", "2.0", "2,5", "−1", "1,250"))["score"]
    assert found.levels == (-1, 1.25, 2, 2.5, 10)
    assert found.clusters == found.units and found.words is None


def test_blank_is_missing_and_na_is_not_applicable(read):
    found = read(pairs("", "NA", "null", "1"))["score"]
    assert found.not_applicable.tolist() == [[False, True], [True, False]]
    assert np.isnan(found.scores).sum() == 3


def test_words_follow_the_given_order(read):
    text = pairs("High", "none", "medium", "high")
    found = read(text, "ordinal", ["none", "low", "medium", "high"])["score"]
    assert found.scores.tolist() == [[4, 1], [3, 4]]
    assert read(text, "nominal")["score"].labels == ("High", "none", "medium")


def test_an_order_of_numbers_gives_the_whole_scale(read):
    assert read(pairs(1, 2), "ordinal", ["1", "2", "3"])["score"].levels == (1, 2, 3)
    assert read(pairs(1, 2), "ordinal", ["2", "1", "3"])["score"].scores.tolist() == [[2, 1]]


def test_continuous_scores_get_alpha_but_no_level_tables(read):
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(700, 1)) + 0.5 * rng.normal(size=(700, 2))
    found = measure_agreement(read(pairs(*scores.ravel()), "interval")).categories["score"]
    assert found.alpha == pytest.approx(0.8, abs=0.03)
    assert found.confusion == () and found.cohen_kappa is found.gwet_ac1 is None


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (pairs("low", "high"), (), "--order low,medium,high"),
        (pairs("low", "hgih"), ("ordinal", ["low", "high"]), "line 3: the score 'hgih'"),
        (pairs(1, 99), ("ordinal", ["1", "2"]), "line 3: the score '99'"),
        (pairs(1, "3?"), (), "line 3: the score '3?' is not a number"),
        (pairs(1, "inf"), (), "not a number"),
        (pairs(1, "1,234"), (), "could be 1.234 or 1234"),
        (pairs("2,5", "1.234"), (), "could be 1.234 or 1234"),
        (pairs(1, -1), ("ratio",), "negative"),
        (pairs(*range(2002)), ("ratio",), "at most 2,000"),
        (pairs(1, 2) + "\n0;a;1", (), "lines 2 and 4: a rates unit 0 twice"),
        (pairs(1, 2) + "\n;a;1", (), "line 4: the unit is blank"),
        ("unit,rater,score,transcript\n1,a,1,May\n1,b,1,Mya", (), "in two transcripts"),
        (pairs(1), (), "only one rater"),
        (pairs(), (), "no ratings"),
        ("unit,a,b\n1,2,2", (), "no 'rater' or 'score' column"),
        ("unit,rater,score,words\n1,a,1,5\n1,b,1,6", (), "two word counts"),
        ("unit,rater,score,words\n1,a,1,5\n2,b,1,", (), "unit 2 has no word count"),
        ("unit,rater,score\n" + "".join(f"1,r{n},1\n" for n in range(251)), (), "limit is 250"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_tables_are_refused_with_the_cause(read, text, options, cause):
    with pytest.raises(InputError, match=r"codes\.csv") as refusal:
        read(text, *options)
    assert cause in str(refusal.value)


@given(st.lists(st.integers(-20, 20), min_size=4, max_size=20), st.randoms(use_true_random=False))
def test_row_order_changes_no_figure(read, scores, random):
    header, *rows = pairs(*scores).splitlines()
    clean = measure_agreement(read("\n".join([header, *rows])))
    random.shuffle(rows)
    shuffled = measure_agreement(read("\n".join([header, *rows])))
    assert shuffled.alpha == pytest.approx(clean.alpha)
    assert shuffled.interval == pytest.approx(clean.interval)


def test_a_pasted_table_with_invisible_marks_has_no_extra_rater(read):
    table = "```csv\nunit,rater,score\n1,Ana,1\n1,Ben,2\n2,\x1b[32mAna\x1b[0m,1\n2\u200b,Ben,1\n```"
    found = read(table)["score"]
    assert (found.raters, found.scores.tolist()) == (("Ana", "Ben"), [[1, 2], [1, 1]])


def test_a_workbook_is_read_like_its_csv(tmp_path):
    book = Workbook()
    for row in (["My codes"], ["Unit", "Rater", "Score"], [1, "a", 10], [1, "b", 2.0]):
        book.active.append(row)
    book.save(path := tmp_path / "codes.xlsx")
    assert read_ratings(path)["score"].scores.tolist() == [[10, 2]]
