"""Meetings that share a script are still different meetings."""

from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app

SCRIPT = " ".join(f"Rule number {n} of this assembly is read out once more." for n in range(60))


def own_words(group):
    return " ".join(f"Group {group} has a point number {n} to make about piers." for n in range(12))


def write(folder, group, front=""):
    path = folder / f"{group}.txt"
    path.write_text(f"{front}Chair: {SCRIPT}\nAna: {own_words(group)}", encoding="utf-8")
    return path


def statuses(added):
    return [each.status for each in added.transcripts]


def test_discussions_of_one_file_are_never_versions_of_each_other(tmp_path):
    rows = [f"{x},Chair,{SCRIPT}\n{x},Ana,{own_words(x)}\n" for x in "ABC"]
    table = tmp_path / "groups.csv"
    table.write_text("discussion,speaker,text\n" + "".join(rows), encoding="utf-8")
    study = Study(tmp_path / "study")
    assert statuses(study.add(table)) == ["added"] * 3
    assert statuses(study.add(table)) == ["duplicate"] * 3


def test_long_formal_sittings_on_different_days_are_all_added(tmp_path):
    files = [write(tmp_path, x, f"Date: 2024-03-0{day}\n") for day, x in enumerate("ABC", 1)]
    assert statuses(Study(tmp_path / "study").add(files)) == ["added"] * 3


def test_the_user_can_say_that_similar_meetings_differ(tmp_path):
    files, study = [write(tmp_path, x) for x in "AB"], Study(tmp_path / "study")
    assert statuses(study.add(files)) == ["added", "near-duplicate"]
    command = ["add", *map(str, files), "--keep-similar", "--study", str(study.folder)]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert [each.id for each in study.corpus().transcripts] == ["A", "B"]
