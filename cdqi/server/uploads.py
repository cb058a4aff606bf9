"""Uploaded transcripts. They stay in memory, and never enter the study."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from threading import Lock

from cdqi.agents.argument_miner import reading_language
from cdqi.errors import InputError
from cdqi.models.embeddings import Embedder, TextEmbedder
from cdqi.report.exports.redaction import Redaction
from cdqi.report.pages.arguments import arguments_page
from cdqi.report.pages.rendering import render
from cdqi.report.pseudonyms import Pseudonyms
from cdqi.text import count_words
from cdqi.transcripts.values import Transcript
from cdqi.workflows.dynamics_analysis import analyse_transcript
from cdqi.workflows.dynamics_values import Discussion, DynamicsMethod
from cdqi.workflows.parsing import Refusal, parse_files, transcript_reader

MOST_MEGABYTES = 20
_MOST_WORDS = 200_000  # analysed while a person waits
_MOST_DISCUSSIONS = 200
_FILES_KEPT = 10
_FILE_NAME = re.compile(r"[^/\\:\x00-\x1f]*[^/\\:\x00-\x1f. ]")


@dataclass
class _Upload:
    name: str
    transcripts: dict[str, Transcript]  # by their number in the file
    analysed: dict[str, Discussion] = field(default_factory=dict)


class Uploads:
    def __init__(self, study_folder: Path, pseudonyms: bool) -> None:
        self._folder, self._pseudonyms = study_folder, pseudonyms
        self._files: dict[str, _Upload] = {}
        self._keeping, self._analysing = Lock(), Lock()
        self._open_embedder: Callable[[str], TextEmbedder] = lru_cache(maxsize=1)(Embedder)

    def add(self, name: str, content: bytes) -> str:
        """The name of the page that shows how it was read."""
        transcripts = self._read(name, content)
        if len(transcripts) > _MOST_DISCUSSIONS:
            raise InputError(
                f"{name} holds {len(transcripts):,} discussions, and an upload may have "
                f"{_MOST_DISCUSSIONS}. Split it, or use `cdqi dynamics`."
            )
        token = token_hex(8)
        with self._keeping:
            upload = _Upload(name, {str(n): each for n, each in enumerate(transcripts, 1)})
            self._files = dict([*self._files.items(), (token, upload)][-_FILES_KEPT:])
        return f"upload/{token}-1-text"

    def page(self, name: str) -> str | None:
        if name == "upload":
            return render("upload", megabytes=MOST_MEGABYTES)
        token, number, view = [*name.removeprefix("upload/").split("-", 2), "", ""][:3]
        upload = self._files.get(token)
        if not (upload and number in upload.transcripts and view in ("text", "arguments")):
            return None
        transcript = upload.transcripts[number]
        redaction = self._redaction(transcript)
        about = {
            "id": transcript.id,
            "fields": {"language": transcript.language} | transcript.metadata,
            "upload": {"token": token, "number": number, "of": list(upload.transcripts)},
        }
        if view == "text":
            english = reading_language(transcript) == "en"
            return render("transcript", redaction, transcript=transcript, analysed=english, **about)
        discussion, method = self._analysed(upload, number), DynamicsMethod()
        return arguments_page(discussion, redaction, method=method, text_tab="Transcript", **about)

    def _read(self, name: str, content: bytes) -> list[Transcript]:
        if not _FILE_NAME.fullmatch(name) or len(name.encode()) > 255:
            raise InputError(f"{name!r:.80} is not a plain file name. Rename the file.")
        with TemporaryDirectory() as private:
            # Some XML readers look for lists of speakers in the folders above a file.
            folder = Path(private, "empty", "upload")
            folder.mkdir(parents=True)
            (folder / name).write_bytes(content)
            [(_, read)] = parse_files([folder / name], transcript_reader(self._folder))
        if isinstance(read, Refusal):
            raise InputError(read.error.replace(str(folder / name), name))
        return read

    def _analysed(self, upload: _Upload, number: str) -> Discussion:
        transcript = upload.transcripts[number]
        if (words := sum(count_words(turn.text) for turn in transcript.turns)) > _MOST_WORDS:
            raise InputError(
                f"{upload.name} has {words:,} words, and this page analyses up to "
                f"{_MOST_WORDS:,}. Split it, or use `cdqi dynamics`."
            )
        with self._analysing:
            if number not in upload.analysed:
                upload.analysed[number] = analyse_transcript(transcript, None, self._open_embedder)
            return upload.analysed[number]

    def _redaction(self, transcript: Transcript) -> Redaction:
        speakers = dict.fromkeys(turn.speaker for turn in transcript.turns if self._pseudonyms)
        return Redaction(Pseudonyms({name: number for number, name in enumerate(speakers, 1)}))
