"""From files in an unknown layout to profiles saved in the study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from cdqi.agents.profile_trial import Trial, as_toml
from cdqi.agents.profile_writer import TRIES, NoProfile, is_xml, write_profile
from cdqi.agents.progress import Progress
from cdqi.errors import InputError
from cdqi.models.interface import Reply, Request
from cdqi.store.settings import load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.tools.parse_check import ParseCheck
from cdqi.transcripts.values import Transcript
from cdqi.wording import counted
from cdqi.workflows.crew import Crew
from cdqi.workflows.parsing import (
    Refusal,
    files_to_read,
    parse_files,
    profiles_folder,
    transcript_reader,
)
from cdqi.workflows.team import writer_spec

MOST_LAYOUTS = 5  # tried in one command, so that a folder of essays costs little

_OTHERS_COMPARED = 20
_PREVIEW_TURNS = 6


@dataclass(frozen=True)
class WrittenProfile:
    path: str
    sample: str  # the file that it was written from
    files: int  # how many of those given it reads
    check: ParseCheck
    preview: Transcript  # the sample's first turns


@dataclass(frozen=True)
class Profiled:
    profiles: list[WrittenProfile] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    readable: list[str] = field(default_factory=list)  # files that needed no profile


def profile_files(
    folder: Path,
    paths: Sequence[Path],
    options: Mapping[str, Any],
    terms: Terms,
    progress: Progress,
    *,
    anyway: bool,
) -> Profiled:
    """With `anyway`, files that are read already, but wrongly, get a profile too."""
    settings = load_settings(settings_path(folder)).overridden(options)
    writer_spec(settings)  # a bad name is refused before a study is made
    result, unknown = Profiled(), []
    files, _ = files_to_read(paths)
    for file, outcome in parse_files(files, transcript_reader(folder)):
        if not isinstance(outcome, Refusal) and not anyway:
            result.readable.append(str(file))
        elif not isinstance(outcome, Refusal) or outcome.kind == "unknown-layout":
            unknown.append(file)
        elif outcome.kind == "bad":
            result.refused.append(outcome)
    if not unknown:
        if not result.readable:
            remedy = f"There are no transcripts in {', '.join(map(str, paths))}. Check the path."
            raise InputError(result.refused[0].error if result.refused else remedy)
        return result
    with StudyStore(folder, create=True) as study, Crew(study, settings, terms, progress) as crew:
        written = _write_profiles(crew, unknown)
    return replace(result, profiles=written.profiles, refused=result.refused + written.refused)


def profile_unknown(crew: Crew, files: Sequence[Path]) -> Profiled:
    """For another job, as the `on_unknown` of `add_files`. It says what it did."""
    if crew.terms.dry_run and crew.study.corpus.parts():
        crew.progress.say(
            f"The forecast leaves out {counted(len(files), 'file')} in an unknown layout."
        )
        return Profiled()
    result = _write_profiles(crew, files)
    for written in result.profiles:
        for line in describe(written):
            crew.progress.say(line)
    for refusal in result.refused[:MOST_LAYOUTS]:
        crew.progress.say(refusal.error)
    return result


def describe(written: WrittenProfile) -> list[str]:
    check = written.check
    return [
        f"Saved {written.path}, which reads {counted(written.files, 'file')}.",
        f"In {Path(written.sample).name} it finds {counted(check.turns, 'turn')} by "
        f"{counted(check.speakers, 'speaker')}, which hold {check.assigned:.0%} of the words:",
        *(f"  {t.speaker[:60]}: {' '.join(t.text.split())[:100]}" for t in written.preview.turns),
        f"The most frequent speakers: {'; '.join(check.names)}.",
        *(f"Warning: {doubt}" for doubt in check.doubts),
    ]


class _Asking:
    """Passes the gate once, just before the first request that the study has no answer to."""

    def __init__(self, crew: Crew) -> None:
        self._crew, self._agreed = crew, False
        self.model = crew.open(writer_spec(crew.settings))
        self.is_small = self.model.spec.provider == "local"

    def __call__(self, requests: Sequence[Request]) -> list[Reply]:
        crew = self._crew
        if not self._agreed:
            estimate = crew.estimate({self.model: requests})
            crew.agree(estimate if self.is_small else estimate * TRIES)
            self._agreed = estimate.requests > 0
        return crew.asker.ask_one(self.model, requests, "profile")


def _write_profiles(crew: Crew, files: Sequence[Path]) -> Profiled:
    result, ask = Profiled(), _Asking(crew)
    left = sorted(files, key=lambda file: file.stat().st_size)
    for _ in range(MOST_LAYOUTS):
        if not left:
            break
        sample = left.pop(len(left) // 2)  # the smallest may be a note, and the largest is slow
        alike = [f for f in left if f.suffix == sample.suffix][-_OTHERS_COMPARED:]
        others = [file for file in alike if is_xml(file) == is_xml(sample)]
        path = _unused_path(crew.study.folder)
        crew.progress.step(f"Working out the layout of {sample.name}")
        try:
            trial = write_profile(ask, sample, others, path.stem, is_small=ask.is_small)
        except NoProfile as cause:
            remedy = "Try a stronger --writer, or write one by hand for --profile."
            error = f"No profile was written for {sample.name}: {cause}. {remedy}"
            result.refused.append(Refusal(str(sample), error, "unknown-layout"))
            continue
        _save(trial, path, str(ask.model.spec))
        unread = [
            file
            for file, found in parse_files(left, transcript_reader(None, profiles=[path]))
            if isinstance(found, Refusal) or found[0].format != path.stem
        ]
        preview = replace(trial.transcript, turns=trial.transcript.turns[:_PREVIEW_TURNS])
        reads = 1 + len(left) - len(unread)
        result.profiles.append(WrittenProfile(str(path), str(sample), reads, trial.check, preview))
        left = unread
    untried = f"was not tried, since one command tries {MOST_LAYOUTS} layouts. Profile it alone."
    result.refused.extend(Refusal(str(f), f"{f.name} {untried}", "unknown-layout") for f in left)
    return result


def _unused_path(study_folder: Path) -> Path:
    paths = (profiles_folder(study_folder) / f"layout-{number}.toml" for number in count(1))
    return next(path for path in paths if not path.exists())


def _save(trial: Trial, path: Path, writer: str) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(f"# Written with {writer}. Edit it, and check the result with `cdqi read`.\n")
        file.write(as_toml(trial.profile))
