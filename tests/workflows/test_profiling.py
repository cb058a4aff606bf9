import json
import random
from functools import partial
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cdqi import Study, read
from cdqi.agents.profile_writer import NoProfile, write_profile
from cdqi.agents.progress import Progress
from cdqi.cli.main import app
from cdqi.errors import InputError
from cdqi.models.interface import Reply
from cdqi.store.settings import Settings
from cdqi.store.study import StudyStore
from cdqi.terms import Terms
from cdqi.workflows.adding import add_files
from cdqi.workflows.crew import Crew
from cdqi.workflows.profiling import profile_unknown

WRITER = "anthropic:claude-sonnet-5-6"
PEOPLE = ["Talman Eva Berg", "Jon Ek", "Åsa von Lind"]
GOOD = {"recognise": "Invented Assembly", "speaker": r"<(?P<name>[^>]+)>"}


def speeches(seed=0):
    draw = random.Random(seed)
    words = ["we", "must", "mend", "the", "roads", "and", "schools", "before", "winter"]
    for at in range(16):
        first, second = (" ".join(draw.choices(words, k=18)).capitalize() + "." for _ in "12")
        yield PEOPLE[at % 2 and 1 + at % 4 // 2], first, second


def write_text(path, turn="<{0}> {1}\n{2}", seed=0):
    body = "\n".join(turn.format(*each, each[0].upper()) for each in speeches(seed))
    path.write_text(f"Invented Assembly, sitting {seed}\n{body}", encoding="utf-8")
    return path


def write_xml(path, turn):
    body = "".join(turn.format(*each, len(each[0])) for each in speeches())
    path.write_text(f'<?xml version="1.0"?><mote datum="2020-03-04">{body}</mote>', "utf-8")
    return path


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    for seed in range(3):
        write_text(tmp_path / "files" / f"sitting{seed}.txt", seed=seed)
    return tmp_path / "files"


def scripted(*answers):
    """A simulated writer that gives these answers in turn, and then repeats the last."""
    waiting = list(answers)

    def brain(call):
        blank = {"string": "", "array": [], "boolean": True}
        empty = {name: blank[part["type"]] for name, part in call.schema["properties"].items()}
        return empty | (waiting.pop(0) if len(waiting) > 1 else waiting[0])

    return brain


def knows_the_people(requests):
    """A simulated in-process writer, which leans heavily to one answer."""
    chances = [0.2 if "jon ek\n" in each.suffix.lower() else 0.1 for each in requests]
    return [Reply({"probabilities": {"names": p, "phrases": 1 - p}}) for p in chances]


def test_the_writer_mends_its_profile_from_the_checks_findings(serving, folder, tmp_path):
    server = serving(
        scripted(
            GOOD | {"speaker": "<(?P<name>[^>+>"},
            GOOD | {"speaker": "<(?P<name>Jon Ek)>"},
            GOOD | {"recognise": "."},
            GOOD,
        )
    )
    study = Study(tmp_path / "study")
    [written] = study.profile(folder, writer=WRITER, yes=True).profiles
    for finding in ("not a valid regular expression", "speakers 1", "found in any transcript"):
        assert finding in server.calls[-1].text
    assert (written.files, written.check.turns, written.check.speakers) == (3, 16, 3)
    assert [each.turns for each in study.add(folder).transcripts] == [16] * 3
    assert len(study.profile(folder, writer=WRITER).readable) == 3
    assert read(folder, profiles=written.path).transcripts[0].turns[1].speaker == "Jon Ek"


def test_a_pattern_that_takes_for_ever_is_stopped_and_never_saved(
    serving, folder, tmp_path, monkeypatch
):
    monkeypatch.setattr("cdqi.transcripts.timed_patterns.BASE_SECONDS", 0.1)
    serving(scripted(GOOD | {"speaker": r"(?P<name>(?:.|..|.\b)+)(?<=\d)"}))
    result = Study(tmp_path / "study").profile(folder / "sitting0.txt", writer=WRITER, yes=True)
    assert "time limit" in result.refused[0].error
    assert not (tmp_path / "study" / "profiles").exists()


def test_nothing_is_sent_without_a_yes_or_in_a_dry_run(serving, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("cdqi.workflows.crew.is_loopback", lambda _: False)
    server, study = serving(scripted(GOOD)), Study(tmp_path / "study")
    with pytest.raises(InputError, match="--yes"):
        study.profile(folder, writer=WRITER)
    assert "<Jon Ek>" in study.forecast("profile", folder, writer=WRITER).sample_prompt
    assert not server.calls


def test_the_command_shows_a_preview_and_the_writer_may_decline(serving, folder, tmp_path):
    serving(scripted(GOOD, {"is_transcript": False}))
    (folder / "essay.txt").write_text("An essay on roads. " * 9)
    options = ["--study", str(tmp_path / "study")]
    run = partial(CliRunner().invoke, app)
    result = run(["profile", str(folder), "--writer", WRITER, "--yes", *options])
    assert "Jon Ek: " in result.stdout
    assert (result.exit_code, "no transcript" in result.stderr) == (1, True)
    assert (
        len(json.loads(run(["read", str(folder), "--json", *options]).stdout)["transcripts"]) == 3
    )


def test_another_job_can_add_an_unknown_layout_in_one_go(serving, tmp_path):
    serving(scripted({"root": ["mote"], "turn": ["tal"], "speaker": ["@av"], "paragraphs": ["p"]}))
    file = write_xml(tmp_path / "a.xml", '<tal av="{0}"><p>{1}</p><p>{2}</p></tal>')
    with StudyStore(tmp_path / "study", create=True) as study:
        crew = Crew(study, Settings(writer=WRITER), Terms(lambda: True), Progress())
        added = add_files(study, [file], (), on_unknown=partial(profile_unknown, crew))
    assert ([each.turns for each in added.transcripts], added.refused) == ([16], [])


@pytest.mark.parametrize(
    "turn",
    [
        "<{0}> {1}\n{2}",
        "{0} (S) – {1}\n(Applause)\n{2}",
        "{3}.- {1}\n{2}",
        "{3} (S). {1}\n{2}",
        "[10:42] {0} | {1}\n{2}",
        "12. {0} (S)\n{1}\n{2}",
        "{3}\n{1}\n{2}",
        "**{0}** {1}\n{2}",
        '<tal id="x{3}" parti="S" talare="{0}"><p>{1}</p><p>{2}</p></tal>',
        "<tal><tid>10:42</tid><vem><namn>{0}</namn></vem><text><p>{1}</p><p>{2}</p></text></tal>",
        "<talare>{0}</talare><p>{1}</p><p>{2}</p>",
    ],
)
def test_codes_proposals_give_a_small_writer_the_exact_turns(tmp_path, turn):
    file = (write_xml if "<p>" in turn else write_text)(tmp_path / "sitting", turn)
    trial = write_profile(knows_the_people, file, [], "new", is_small=True)
    found = [(each.speaker.lower(), each.text) for each in trial.transcript.turns]
    assert found == [(name.lower(), f"{first}\n{second}") for name, first, second in speeches()]
    assert [each.role for each in trial.transcript.turns[:2]] == ["chair", None]


def test_a_small_writer_turns_down_labels_that_are_no_people(tmp_path):
    recipe = tmp_path / "recipe.txt"
    recipe.write_text(
        "Invented recipes of the north\n" + "<Step> Stir it well.\n<Tip> Slowly.\n" * 5
    )
    with pytest.raises(NoProfile):
        write_profile(knows_the_people, recipe, [], "new", is_small=True)


def test_missed_speakers_are_a_doubt(serving, tmp_path):
    server = serving(scripted(GOOD | {"speaker": "(?P<name>Talman Eva Berg|Jon Ek) –"}))
    file = write_text(tmp_path / "a.txt", "{0} – {1}\n{2}")
    study = Study(tmp_path / "study")
    [written] = study.profile(file, writer=WRITER, yes=True, anyway=True).profiles
    assert "'Åsa von Lind'" in written.check.doubts[0]
    assert len(server.calls) == 2
    assert Path(written.path).exists()
