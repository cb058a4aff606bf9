"""The sittings and the people in them are invented."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from cdqi.errors import InputError
from cdqi.transcripts import timed_patterns
from cdqi.transcripts.documents import Document
from cdqi.transcripts.options import ReadOptions
from cdqi.transcripts.readers import profiled
from cdqi.transcripts.readers.text_formats import readers
from cdqi.transcripts.reading import read_transcripts
from cdqi.transcripts.text_profile import TextProfile, read_with_text_profile, text_sample
from cdqi.transcripts.values import Turn

SITTING = """Harbour Assembly, 4 March 2024
* Contents / none
Opened.
* Chair Reed / Order. [Laughter] Begin.
Item 1
* Lund (Green, North) / I object.
(Noise from the
gallery)
It costs too much.
Ayes
Reed
* Lund / Still.
Closed.
* Annex / A table.
"""
PROFILE = r"""
kind = "text"
name = "harbour"
recognise = "^Harbour Assembly"
speaker = '\* (?P<name>[\w ]+?)(?: \((?P<party>\w+), (?P<seat>\w+)\))? /'
start = "^Opened"
end = "^Closed"
skip = ['Item \d', '\(.*\)$']
pause = "Ayes"
remove = ['\[\w+\]']
chair = "Chair"
date = '\d+ \w+ \d{4}'
"""


@pytest.fixture
def sitting(tmp_path):
    (path := tmp_path / "sitting.txt").write_text(SITTING)
    return path


def test_a_profile_file_reads_its_layout(sitting):
    (profile := sitting.with_name("harbour.toml")).write_text(PROFILE)
    (transcript,) = read_transcripts(sitting, ReadOptions(profiles=[profile]))
    assert transcript.turns == (
        Turn("Chair Reed", "Order. Begin.", "chair"),
        Turn("Lund", "I object.\nIt costs too much.", party="Green", details={"seat": "North"}),
        Turn("Lund", "Still.", party="Green"),
    )
    assert (transcript.format, transcript.metadata) == ("harbour", {"date": "2024-03-04"})


@pytest.mark.parametrize(
    ("speaker", "message"),
    [
        (r"\w+:", "needs a group"),
        ("(?P<name>", "not a valid"),
        ("(?P<name>(a{999}){999})", "too large"),
    ],
)
def test_unusable_patterns_are_refused(speaker, message):
    with pytest.raises(ValidationError, match=message):
        TextProfile(name="a", recognise="a", speaker=speaker)


def test_a_profile_that_finds_nobody_or_never_ends_is_refused(sitting, monkeypatch):
    profile = TextProfile(name="slow", recognise="a", speaker="(?P<name>(a|aa|a)+)\\1b")
    with pytest.raises(InputError, match="finds no speakers"):
        read_with_text_profile(sitting, profile)
    monkeypatch.setattr(timed_patterns, "BASE_SECONDS", 0.1)
    sitting.write_text("a" * 200 + " b")
    with pytest.raises(InputError, match="time limit"):
        read_with_text_profile(sitting, profile)


def test_a_sample_is_short_and_comes_from_across_the_file(sitting):
    assert text_sample(sitting) == SITTING.strip()
    sitting.write_text("\n".join(f"line {n} " + "x" * 500 for n in range(900)))
    sample = text_sample(sitting)
    assert len(sample) < 7500
    assert all(f"line {n} " in sample for n in (0, 300, 600, 899))


@pytest.mark.parametrize(
    ("name", "text", "turns"),
    [
        (
            "japanese-minutes",
            "○委員長（山川一君）　開会します。\n〔賛成者起立〕\n"
            "○海野花子君　反対です。（拍手）\n○国務大臣（森野二郎君）　答えます。",
            [("山川一", "chair", None, "開会します。"), ("海野花子", "member", None, "反対です。"),
             ("森野二郎", "government", None, "答えます。")],
        ),
        (
            "french-compte-rendu",
            "M. le président. La parole est à Mme Duquai.\nMme Anne Duquai (SOC). Non. (Rires.)\n"
            "M. Dupont a tort.\nM. Luc de la Rive, ministre de la mer. Si.",
            [("M. le président", "chair", None, "La parole est à Mme Duquai."),
             ("Mme Anne Duquai", None, "SOC", "Non.\nM. Dupont a tort."),
             ("M. Luc de la Rive", "government", None, "Si.")],
        ),
        (
            "spanish-diario",
            "La señora PRESIDENTA: Silencio.\nEl señor RÍO DEL MAR: No. (Aplausos).\n"
            "El señor MINISTRO DE PUERTOS, MAR Y PESCA (Vela Faro): Sí.",
            [("PRESIDENTA", "chair", None, "Silencio."), ("RÍO DEL MAR", None, None, "No."),
             ("Vela Faro", "government", None, "Sí.")],
        ),
        (
            "german-protokoll",
            "Inhalt\nPräsidentin Dr. Ida Kai:\nBitte.\nJan von Deich (Kiel) (SPD):\nNein.\n"
            "(Beifall – Ole Watt\n[FDP]: Doch!)\nEva Moor, Bundesministerin für Häfen:\nJa.\n"
            "(Schluss: 9.10 Uhr)\nAnlage",
            [("Dr. Ida Kai", "chair", None, "Bitte."), ("Jan von Deich", "member", "SPD", "Nein."),
             ("Eva Moor", "government", None, "Ja.")],
        ),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "",
)  # fmt: skip
def test_built_in_layouts(read, name, text, turns):
    transcript = read(text)
    assert [(x.speaker, x.role, x.party, x.text) for x in transcript.turns] == turns
    assert transcript.format == name


def test_a_real_oireachtas_report_has_a_turn_for_each_bold_label(shared_data):
    (path,) = shared_data.glob("transcripts/ireland_pdf/*2015*")
    (transcript,) = read_transcripts(path)
    assert (len(transcript.turns), transcript.warnings) == (21, ())
    assert transcript.turns[0].text.startswith("I move: “That the Bill be now read a Second Time.”")


def test_a_built_in_profile_that_would_miss_most_speakers_is_passed_over(read):
    transcript = read("Präsident Kai: Bitte.\nFrau Moor: Ja.\nHerr Watt: Nein.")
    assert (transcript.format, len(transcript.turns)) == ("dialogue", 3)


LINES = ["* Lund / w", "* Reed /", "w [x] w", "Item 1", "(w", "w)", "Ayes", "Opened", "Closed"]


@given(st.lists(st.sampled_from(LINES)))
def test_each_word_is_in_one_turn_or_counted_as_left_out(lines):
    reader = profiled.reader(TextProfile(**tomllib.loads(PROFILE)))
    lines = ["Opened", *lines]
    (draft,) = reader.read(Document("a", "\n".join(lines)))
    in_turns = sum(len(turn.text.split()) for turn in draft.turns())
    label_words = 3 * sum(line.startswith("*") for line in lines)
    unaccounted = len(" ".join(lines).split()) - in_turns - draft.skipped_words
    assert 0 <= unaccounted <= label_words and unaccounted % 3 == 0


FRAGMENTS = [
    "\n", "\n\n", "    ", ":", "<", ">", ">> ", "<< יור >>", 'היו"ר ', "דנה לוי", "(", ")",
    "[", "]",
    ",", "נכחו:", "Mr. Lee. ", "Ana: ", "The committee met, pursuant to", "STATEMENT OF ", "Hon. ",
    '"', "speaker,text\n", "header,body\n", "yes", "00:01.000 --> 00:02.000\n", "<v Ana>", "○",
    "author,body,link_id\n", "        A LEE, Ohio, Chairman\n", " 0:03",
]  # fmt: skip


@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=40).map("".join))
def test_every_reader_gives_sound_turns_or_an_input_error(text):
    document = Document("a.txt", text)
    for reader in readers(document, ReadOptions()):
        try:
            drafts = reader.read(document)
        except InputError:
            continue
        for draft in drafts:
            assert all(turn.speaker and turn.text for turn in draft.turns())
            assert 0 <= draft.left_out <= 1
