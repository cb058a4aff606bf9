import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.codebooks.parsing import parse_codebook
from cdqi.errors import InputError

TYPED = """\
name: 2024
language: no
categories:
  - id: respect
    name: Respect
    definition: Tone toward others.
    rules: One insult is enough.
    levels:
      - value: 2  # the best
        label: Yes
        anchor: 3.10
      - value: 1
        label: No
        anchor: 12:30
        added: yes
    not_applicable:
"""


def parse(text):
    return parse_codebook(text, "mine.yaml")


def test_yaml_as_typed_keeps_its_words():
    codebook = parse(TYPED)
    category = codebook.category("respect")
    assert (codebook.name, codebook.language) == ("2024", "no")
    assert (category.rules, category.not_applicable) == (("One insult is enough.",), None)
    assert [(level.value, level.label, level.anchor, level.added) for level in category.levels] == [
        (1, "No", "12:30", True),
        (2, "Yes", "3.10", False),
    ]


@pytest.mark.parametrize(
    "text", [f"---\n{TYPED}---\n", f"format: 1\n{TYPED}history:\n", f"```yaml\n{TYPED}```\n"]
)
def test_empty_documents_empty_keys_and_a_code_fence_change_nothing(text):
    assert parse(text) == parse(TYPED)


def test_categories_can_share_fields_through_an_alias():
    text = TYPED.replace("  - id:", "  - &first\n    id:") + "  - <<: *first\n    id: tone\n"
    first, second = parse(text).categories
    assert second == first.model_copy(update={"id": "tone"})


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("definition:", "defintion:", 6, "Did you mean 'definition'?"),
        ("label: No", "colour: red", 13, "the keys are value, label"),
        ("label: No", "anchor: No", 14, "'anchor' is given twice (also on line 13)"),
        ("language: no", "format: 2\nnovelty: 1", 2, "Upgrade cdqi"),
        ("language: no", "format: yaml", 2, "Write 'format: 1'"),
        ("Tone toward", "Tone: toward", 6, "in quotes"),
        ("Tone toward", '"Tone toward', 6, "Close the quote"),
        ("Tone toward", "Tone \x0b toward", 6, "U+000B"),
        ("Tone toward", "Rule #3 on tone toward", 6, "as if a comment began"),
        ("Tone toward", "!Tone toward", 6, "as a tag"),
        ("Tone toward others.", "!!python/name:os.getcwd x", 6, "as a tag"),
        ("Tone toward others.", '"C:\\users"', 6, "single quotes"),
        ("Tone toward others.", '"\\UFFFFFFFF"', 6, "single quotes"),
        ("Tone toward others.", '"\\ud800"', 6, "'definition' cannot be"),
        ("Tone toward others.", "", 6, "'definition' is empty"),
        ("    definition: Tone toward others.\n", "", 4, "has no 'definition'"),
        ("    rules:", "\trules:", 7, "spaces instead of tabs"),
        ("One insult is enough.", "\n      - Priority: insults", 8, "double quotes"),
        ("name: 2024", "name:\xa02024", 1, "no-break space"),
        ("id: respect", "id: Respect!", 4, "Use a-z"),
        ("value: 1", "value: 1.5", 12, "whole number"),
        ("value: 1", "value: 2", 12, "two levels have the value 2"),
        ("      - value: 1", "      -\n      - value: 2", 13, "two levels have the value 2"),
        ("added: yes", "added: maybe", 15, "true or false"),
        ("not_applicable:", "measurement: ratio", 16, "'nominal', 'ordinal' or 'interval'"),
        ("not_applicable:", "sources: [a book]", 16, "this is not a source"),
        ("not_applicable:", "not_applicable:\n---\nname: b", 18, "second YAML document"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(old, new, line, says):
    with pytest.raises(InputError, match=rf"^mine\.yaml, line {line}: .*{re.escape(says)}"):
        parse(TYPED.replace(old, new))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("# nothing\n", "is empty"),
        ("speaker,text\nChair,Hello\n", "not a codebook"),
        (TYPED.split("      - value: 1")[0], "'levels' needs at least 2"),
        (TYPED + TYPED.split("categories:\n")[1], "share the id 'respect'"),
        ("- 1\n" * 30_000, "limit is 20,000 values"),
        ("- " * 5000, "nested too deeply"),
        ("name: &loop [*loop]", "aliases"),
        (f"name: &long {'x' * 20_000}\nsetting: [{'*long,' * 60}]", "aliases"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "aliases",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_codebook_is_refused(text, says):
    with pytest.raises(InputError, match=says):
        parse(text)


@given(
    st.integers(0, len(TYPED)), st.integers(0, 30), st.text("\n\t -:#&*![]{}|>'\"?a1", max_size=6)
)
def test_a_slip_of_the_keyboard_gives_a_codebook_or_one_message(start, length, slip):
    try:
        codebook = parse(TYPED[:start] + slip + TYPED[start + length :])
    except InputError as error:
        assert re.fullmatch(r"mine\.yaml, line \d+: [^\n]+[.?]", str(error))
    else:
        assert codebook.categories


def test_the_manuals_example_is_a_codebook():
    manual = (Path(__file__).parents[2] / "docs" / "codebooks.md").read_text(encoding="utf-8")
    example = re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]
    assert parse(example).category("respect").values == (1, 2, 3)


@pytest.mark.parametrize("typed", ["Nominal", "NOMINAL.", "ｎｏｍｉｎａｌ"])
def test_a_keyword_may_be_typed_in_any_case(typed):
    assert parse(f"{TYPED}    measurement: {typed}\n") == parse(
        f"{TYPED}    measurement: nominal\n"
    )
