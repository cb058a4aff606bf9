"""Showing how files were read and added."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cdqi.cli.output import err, out, plain, print_table, say
from cdqi.languages import language_name
from cdqi.wording import counted

if TYPE_CHECKING:
    from cdqi.transcripts.values import Transcript
    from cdqi.workflows.adding import Added
    from cdqi.workflows.enriching import MetadataReport, SpeakerMatch, SpeakerReport
    from cdqi.workflows.parsing import Refusal

_PREVIEW_CHARACTERS = 160
_NAMES_SHOWN = 15
_TABLE_ROWS = 500  # Rich takes seconds to lay out more
_WHY_UNMATCHED = {
    "absent": "not in the table",
    "ambiguous": "unsure: ",
    "out of range": "no row for this date: ",
}


def show_transcript(transcript: Transcript, shown: int) -> None:
    from cdqi.tools.participation import participation

    say(transcript.id, "bold")
    say(
        f"{transcript.format}, {language_name(transcript.language)}: "
        f"{counted(len(transcript.turns), 'turn')}, "
        f"{counted(participation(transcript.turns).speakers, 'speaker')}, "
        f"{transcript.left_out:.0%} of the words left out as not speech."
    )
    for warning in transcript.warnings:
        say(f"Warning: {warning}", "yellow")
    for turn in transcript.turns[:shown]:
        about = ", ".join(filter(None, (turn.role, turn.party, "cut off" * turn.cut_off)))
        text = plain(" ".join(turn.text.split()))
        text.truncate(_PREVIEW_CHARACTERS, overflow="ellipsis")
        out.print(plain(f"  {turn.speaker}{f' ({about})' if about else ''}: ", "cyan") + text)
    out.print()


def show_added(added: Added, study: Path) -> None:
    new = [each for each in added.transcripts if each.is_new]
    rows = [[t.id, t.turns, t.speakers, f"{t.words:,}", f"{t.left_out:.0%}"] for t in new]
    if new:
        print_table(["Transcript", "Turns", "Speakers", "Words", "Left out"], rows[:_TABLE_ROWS])
    for id_, turns, speakers, words, left_out in rows[_TABLE_ROWS:]:
        say(f"{id_}: {turns} turns, {speakers} speakers, {words} words, {left_out} left out")
    for each in new:
        for warning in each.warnings:
            say(f"{each.id}: {warning}", "yellow")
    if reasons := dict.fromkeys(filter(None, (t.why_not_added for t in added.transcripts))):
        for reason in reasons:
            say(f"Not added: {reason}", "yellow")
        say(
            "To keep such a file in place of what is there, add it with --replace. "
            "If it is a different meeting, add it with --keep-similar.",
            "dim",
        )
    if added.metadata:
        _show_metadata(added.metadata)
    if added.speakers:
        _show_speakers(added.speakers)
    papers = sum(paper.status == "added" for paper in added.papers)
    replaced = sum(each.status == "replaced" for each in new)
    there = len(added.transcripts) + len(added.papers) - len(new) - papers
    say(
        f"Added {counted(len(new), 'transcript')} and {counted(papers, 'paper')} to {study}"
        + f"; {replaced} in place of earlier versions" * bool(replaced)
        + (f"; {there} already there." if there else ".")
    )


def show_unread(refused: Sequence[Refusal], skipped: Sequence[Refusal]) -> None:
    for companion in skipped[:_NAMES_SHOWN]:
        say(f"Skipped: {companion.error}", "dim", err)
    if len(skipped) > _NAMES_SHOWN:
        say(f"Skipped {len(skipped) - _NAMES_SHOWN:,} more such files.", "dim", err)
    for refusal in refused:
        say(f"Left out: {refusal.error}", "red", err)


def _show_metadata(report: MetadataReport) -> None:
    total = report.matched + len(report.unmatched)
    say(f"The metadata table describes {report.matched:,} of {counted(total, 'transcript')}.")
    if report.unmatched:
        say(f"No row names: {_some(report.unmatched)}.", "yellow")


def _show_speakers(report: SpeakerReport) -> None:
    say(
        f"The speakers table matches {report.matched_turns:,} of {counted(report.turns, 'turn')}"
        + f", and overrules the files in {report.overruled_turns:,}" * bool(report.overruled_turns)
        + "."
    )
    if report.partial:
        pairs = [f"{each.speaker} = {each.people[0]}" for each in report.partial]
        say(f"Matched by surname or initials: {_some(pairs)}.")
    if report.unmatched:
        shown = report.unmatched[:_NAMES_SHOWN]
        rows = [[each.speaker, _why(each), f"{each.turns:,}"] for each in shown]
        print_table(["Unmatched speaker", "Why", "Turns"], rows, left=2)
        if more := len(report.unmatched) - len(shown):
            say(f"{more:,} more are in --json.", "dim")
        say("To match one, put it in that person's 'aliases' column, and add the table again.")


def _why(match: SpeakerMatch) -> str:
    return _WHY_UNMATCHED[match.outcome] + " or ".join(match.people)


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return "; ".join(names[:_NAMES_SHOWN]) + f"; and {more:,} more in --json" * (more > 0)
