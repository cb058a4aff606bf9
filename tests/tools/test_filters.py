import pytest

from cdqi.errors import InputError
from cdqi.tools.conditions import parse_condition
from cdqi.tools.keywords import Keywords

COMMITTEES = ["Finance", "Health", "Constitution, Law and Justice"]
DATES = ["2019-12-31", "2020-06-15", "2021-06-30", "2021-07-01", "3/4/2020"]


@pytest.mark.parametrize(
    ("keywords", "text", "count"),
    [
        (["abortion"], "Abortion, anti-abortion, abortions, ABORTION's", 3),
        (["abortion*"], "Abortion and abortions", 2),
        (["tax"], "syntax and taxi", 0),
        (["*steuer"], "Die Mehrwertsteuer ist eine Steuer, kein Steuerrad", 2),
        (["genetically modified"], "genetically-modified or genetically\nmodified", 2),
        (["abortion", "abortion rights", "rights"], "abortion rights and abortion", 2),
        (["תקציב"], "התקציב, ובתקציב, שהתקציב, תַּקְצִיב, תקציבים", 4),
        (['מע"מ'], "המע״מ עלה", 1),
        (["ميزانية"], "والميزانية للميزانية", 2),
        (["预算"], "今年的预算和明年预算案", 2),
        (["GMO"], "このGMOは", 1),
        (["งบประมาณ"], "ร่างงบประมาณประจำปี", 1),
        (["예산"], "예산을 예산은", 2),
        (["बजट"], "बजट और बजटीय", 1),
        (["éthique"], "E\u0301thique", 1),
        (["c++ (old)"], "c++ (old) c", 1),
    ],
)
def test_keywords_are_counted_as_a_reader_would(keywords, text, count):
    assert Keywords(keywords).count([text]).total() == count


def test_a_phrase_does_not_run_across_turns():
    assert not Keywords(["food stamps"]).count(["I like food", "stamps are nice"])


@pytest.mark.parametrize("keyword", ["*", "a*b*c", "--"])
def test_a_keyword_needs_letters_and_stars_only_at_its_ends(keyword):
    with pytest.raises(InputError, match="cannot be a keyword"):
        Keywords([keyword])


@pytest.mark.parametrize(
    ("condition", "values", "passing"),
    [
        ("committee = finance", COMMITTEES, COMMITTEES[:1]),
        ("committee=Finance, Health", COMMITTEES, COMMITTEES[:2]),
        ("committee=Constitution, Law and Justice", COMMITTEES, COMMITTEES[2:]),
        ("committee=Health|Constitution, Law and Justice", COMMITTEES, COMMITTEES[1:]),
        ("committee!=Finance,Health", COMMITTEES, COMMITTEES[2:]),
        ("committee~LAW", COMMITTEES, COMMITTEES[2:]),
        ("term=9..11,25", ["8", "9", "10", "25", "100"], ["9", "10", "25"]),
        ("turns>=50", ["9", "50", "100"], ["50", "100"]),
        ("turns=7", ["9"], []),
        ("date=2020..2021-06", DATES, DATES[1:3]),
        ("date=2021", DATES, DATES[2:4]),
        ("date=..2020", DATES, DATES[:2]),
        ("date>2020", DATES, DATES[2:4]),
        ("date!=2021", DATES, DATES[:2]),
    ],
)
def test_conditions(condition, values, passing):
    assert list(filter(parse_condition(condition).test(values), values)) == passing


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("committee=Finanse", "Values include: Finance"),
        ("committee", "not a condition"),
        ("date=..", "not a condition"),
        ("date>=01/02/2020", "2020-06-15"),
        ("date<2020-13", "not a date"),
        ("term=25..20", "ends before it starts"),
    ],
)
def test_a_slip_is_refused_and_does_not_just_match_nothing(condition, cause):
    with pytest.raises(InputError, match=cause):
        parse_condition(condition).test(COMMITTEES)
