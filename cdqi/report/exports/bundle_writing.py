"""A zip file with the raw judgments, and the figures that `cdqi replicate` must get from them."""

import hashlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from pydantic_core import to_json, to_jsonable_python

from cdqi.codebooks.files import dump_codebook
from cdqi.errors import CdqiError
from cdqi.models.embeddings import Vectors
from cdqi.models.stored_embeddings import StoredEmbedder
from cdqi.report.exports import bundle_contents as contents
from cdqi.report.exports.bundle_contents import ComparisonInputs, Figures, RawDiscussion, Sheet
from cdqi.report.exports.bundle_validation import validation_data
from cdqi.report.exports.methods import methods_paragraph
from cdqi.report.exports.published import Published, UnitRecord
from cdqi.report.exports.redaction import Redaction
from cdqi.report.exports.sealed import sealed_sample
from cdqi.store.dynamics import StoredVectors
from cdqi.store.study import StudyStore
from cdqi.workflows.comparison import KIND, Comparison
from cdqi.workflows.dynamics_result import stored_dynamics
from cdqi.workflows.side_by_side import Entry

_OUTDATED = (
    "{name}: what `cdqi {command}` last reported. The bundle has these figures as they follow "
    "from the study as it is now, and some differ."
)


class _Archive:
    def __init__(self, file: ZipFile) -> None:
        self._file = file
        self.sha256: dict[str, str] = {}

    def add(self, name: str, parts: Iterable[bytes]) -> None:
        """With no date, so that the same results give the same bytes."""
        entry, checksum = ZipInfo(name), hashlib.sha256()
        entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
        with self._file.open(entry, "w", force_zip64=True) as member:
            for part in parts:
                member.write(part)
                checksum.update(part)
        self.sha256[name] = checksum.hexdigest()

    def add_json(self, name: str, content: object) -> None:
        self.add(name, [to_json(content, indent=1)])


def write_bundle(path: Path, scorings: Sequence[Published]) -> None:
    study, redaction = scorings[0].study, scorings[0].redaction
    figures: Figures = {"scores": {}, "sealed": {}, "comparisons": {}, "dynamics": {}}
    inputs = contents.Inputs(sheets=[], comparisons=[], weights=None, not_recomputed=[])
    with ZipFile(path, "x") as file:
        archive = _Archive(file)
        archive.add("README.txt", [Path(__file__).with_name("bundle_readme.txt").read_bytes()])
        for number, scores in enumerate(scorings, 1):
            _add_scores(archive, f"scores-{number}", scores, inputs, figures)
            _add_sealed(archive, f"scores-{number}", scores, inputs, figures)
        entries = {s.scoring.name: Entry(s.scoring.name, s.method, s.table) for s in scorings}
        _add_comparisons(study, redaction, entries, inputs, figures)
        if dynamics := stored_dynamics(study):
            if redaction.people:
                inputs.not_recomputed.append(
                    "Argument dynamics: the embeddings could reveal names, and are left out."
                )
            elif not dynamics.method.detect_only:
                inputs.weights = dynamics.method.weights
                archive.add(contents.ARGUMENTS, _discussions(study, figures["dynamics"]))
                inputs.not_recomputed.append("Argument dynamics: the tests across discussions.")
        archive.add_json(contents.INPUTS, inputs)
        archive.add_json(contents.FIGURES, figures)
        manifest = contents.Manifest(format=1, cdqi=version("cdqi"), sha256=archive.sha256)
        archive.add_json(contents.MANIFEST, manifest)


def _add_scores(
    archive: _Archive, folder: str, scores: Published, inputs: contents.Inputs, figures: Figures
) -> None:
    name, validation = scores.scoring.name, scores.validation
    sheet = Sheet(
        name=name,
        kind="scores",
        file=f"{folder}/judgments.jsonl",
        method=scores.method,
        units=len(scores.table.units),
        by=scores.grouping.fields,
        validation=validation_data(scores, validation) if validation else None,
    )
    inputs.sheets.append(sheet)
    archive.add(sheet.file, _lines(sheet, scores.records()))
    archive.add(f"{folder}/codebook.yaml", [dump_codebook(scores.method.codebook).encode()])
    archive.add(f"{folder}/methods.txt", [methods_paragraph(scores).encode(), b"\n"])
    own = figures["scores"][name] = contents.score_figures(sheet, scores.table, [*scores.labels()])
    if validation:
        stored = {part: getattr(validation, part) for part in own["validation"]}
        if not _same_numbers(stored, own["validation"]):
            inputs.not_recomputed.append(_OUTDATED.format(name=name, command="validate"))
        if validation.dynamics:
            inputs.not_recomputed.append(f"{name}: the correlations with argument dynamics.")


def _same_numbers(first: object, second: object) -> bool:
    """Whatever the names, which redaction changes."""

    def numbers(content: object) -> list[float]:
        if isinstance(content, dict | list):
            parts = content.values() if isinstance(content, dict) else content
            return [number for part in parts for number in numbers(part)]
        return [content] if isinstance(content, int | float) else []

    one, other = (numbers(to_jsonable_python(each)) for each in (first, second))
    return len(one) == len(other) and bool(np.allclose(one, other, rtol=0, atol=1e-9))


def _add_sealed(
    archive: _Archive, folder: str, scores: Published, inputs: contents.Inputs, figures: Figures
) -> None:
    name, certificate = scores.scoring.name, scores.scoring.method.codebook.certificate
    if certificate is None:
        return
    if not (sample := sealed_sample(scores.study, certificate, scores.redaction)):
        inputs.not_recomputed.append(
            f"{name}: the certificate, whose ratings are not in the study."
        )
        return
    file, units = f"{folder}/sealed.jsonl", len(sample.records)
    sheet = Sheet(name=name, kind="sealed", file=file, method=sample.method, units=units)
    inputs.sheets.append(sheet)
    archive.add(file, _lines(sheet, sample.records))
    agreement = contents.score_figures(sheet, sample.table, [])["agreement"]
    figures["sealed"][name] = {"agreement": vars(agreement) | {"alpha": certificate.alpha}}


def _lines(sheet: Sheet, records: Iterable[UnitRecord]) -> Iterator[bytes]:
    """Each line is a `RawUnit`."""
    categories, panel = sheet.method.codebook.categories, sheet.method.panel
    for record in records:
        judgments = [
            {"category": categories[each.category].id, "model": panel[each.rater]}
            | {"run": each.repeat + 1, "reported_model": each.reported_model}
            | ({"failure": each.failure} if each.content is None else {"answer": each.content})
            for each in record.answers
        ]
        place = {k: v for k, v in asdict(record.unit).items() if k != "text_digest"}
        line = place | {"group": record.group, "text": record.text, "judgments": judgments}
        yield to_json(line) + b"\n"


def _add_comparisons(
    study: StudyStore,
    redaction: Redaction,
    entries: dict[str, Entry],
    inputs: contents.Inputs,
    figures: Figures,
) -> None:
    shown = redaction.people.transcript
    for name in study.results.names(KIND):
        stored = study.results.load(KIND, Comparison, name)
        assert stored
        names, transcripts = [s.name for s in stored.scorings], [*map(shown, stored.transcripts)]
        if not all(n in entries and entries[n].rated.issuperset(transcripts) for n in names):
            inputs.not_recomputed.append(f"{name}: a comparison of scores that are not all here.")
            continue
        proxy = {shown(id_): mean for id_, mean in stored.proxy_means.items()}
        compared = ComparisonInputs(name=name, scores=names, transcripts=transcripts, proxy=proxy)
        inputs.comparisons.append(compared)
        own = figures["comparisons"][name] = contents.comparison_figures(compared, entries)
        if not _same_numbers({part: getattr(stored, part) for part in own}, own):
            inputs.not_recomputed.append(_OUTDATED.format(name=name, command="compare"))


@dataclass(frozen=True)
class _NoModel:
    name: str

    def embed(self, texts: Sequence[str]) -> Vectors:
        raise CdqiError("The study lacks some arguments' embeddings. Run `cdqi dynamics` again.")

    def close(self) -> None:
        pass


def _discussions(study: StudyStore, figures: Figures) -> Iterator[bytes]:
    """Also enters each one's stored measures in `figures`."""
    dynamics, store = stored_dynamics(study), StoredVectors(study.database)
    for each in dynamics.transcripts if dynamics else ():
        if not (each.embedder and each.arguments):
            continue
        texts = [argument.text for argument in each.arguments]
        vectors = StoredEmbedder(_NoModel(each.embedder), store).embed(texts)
        speakers = {speaker.speaker: speaker.measures for speaker in each.speakers}
        evolution = each.evolution.figures if each.evolution else {}
        figures[each.id] = {"measures": each.measures, "evolution": evolution, "speakers": speakers}
        raw = RawDiscussion(
            transcript=each.id,
            turns={name: measures.statements for name, measures in speakers.items()},
            speakers=[argument.speaker for argument in each.arguments],
            narratives=[argument.narrative for argument in each.arguments],
            vectors=[b64encode(row.astype("<f4").tobytes()).decode() for row in vectors],
        )
        yield to_json(raw) + b"\n"
