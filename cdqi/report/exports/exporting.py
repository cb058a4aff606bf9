"""From a study to the files that were asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cdqi.codebooks.qdc_writing import dump_qdc
from cdqi.codebooks.schema import Codebook
from cdqi.errors import InputError
from cdqi.report.exports import study_tables
from cdqi.report.exports.bundle_writing import write_bundle
from cdqi.report.exports.codebook_documents import markdown, word_document
from cdqi.report.exports.destination import CODEBOOK_FORMATS, TABLE_FORMATS, Destination
from cdqi.report.exports.methods import methods_paragraph
from cdqi.report.exports.published import Published
from cdqi.report.exports.redaction import Redaction
from cdqi.report.exports.replication import replicate
from cdqi.report.exports.score_tables import score_tables
from cdqi.report.exports.table_files import write_tables
from cdqi.report.exports.tables import Table, dictionary
from cdqi.report.pseudonyms import Pseudonyms
from cdqi.store.study import StudyStore
from cdqi.wording import counted
from cdqi.workflows import comparison
from cdqi.workflows.codebook_history import Shelf
from cdqi.workflows.dynamics_result import stored_dynamics
from cdqi.workflows.proxy_result import PROXY, Proxy
from cdqi.workflows.scoring_names import edited_since, find_scoring


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    scores: str | None
    bundle_sha256: str | None
    notes: list[str]


@dataclass(frozen=True)
class Material:
    """What there is to export. A codebook needs no study, and dynamics need no scores."""

    folder: Path
    study: StudyStore | None
    scores: Published | None
    redaction: Redaction
    codebook_name: str | None

    @classmethod
    def of(
        cls,
        folder: Path,
        study: StudyStore | None,
        *,
        scores: str | None = None,
        codebook: str | None = None,
        by: Sequence[str] = (),
        pseudonyms: bool = False,
        needs_scores: bool = True,
    ) -> Material:
        if study is None:
            return cls(folder, None, None, Redaction(Pseudonyms()), codebook)
        people = Pseudonyms.of(study) if pseudonyms else Pseudonyms()
        redaction = Redaction(people, (each.model for each in study.judgments.spending()))
        published = None
        if scores or (needs_scores and codebook) or (study.scorings.names() and not codebook):
            scoring = find_scoring(study, scores or codebook, codebook=not scores)
            published = Published(study, scoring, redaction, by or scoring.method.sampled_for)
        return cls(folder, study, published, redaction, codebook)

    def codebook(self) -> Codebook:
        if self.scores:
            return self.scores.method.codebook
        return self.redaction.codebook(Shelf(self.folder).find(self.codebook_name).codebook)

    def needed_scores(self) -> Published:
        if not self.scores:
            raise InputError("This study has no scores yet. Run `cdqi score`.")
        return self.scores

    def tables(self) -> list[Table]:
        study, scores, redaction = self.study, self.scores, self.redaction
        assert study
        tables = score_tables(scores) if scores else []
        ids = scores.ids if scores else list(study.corpus.parts())
        tables.append(study_tables.turns_table(study, ids, redaction))
        if proxy := study.results.load(PROXY, Proxy):
            tables.append(study_tables.proxy_table(proxy, redaction))
        if scores and scores.validation:
            tables += study_tables.validation_tables(scores.validation, redaction)
        if compared := study.results.load(comparison.KIND, comparison.Comparison):
            tables += study_tables.comparison_tables(compared, redaction)
        if dynamics := stored_dynamics(study):
            tables += study_tables.dynamics_tables(dynamics, redaction)
        return [*tables, dictionary(tables)]


def export(material: Material, destination: Destination, *, every_scoring: bool) -> Exported:
    """The files appear together when all are written, so a failure leaves nothing behind."""
    formats, scores, notes, checksum = destination.formats, material.scores, [], None
    if not destination.chosen and not scores:
        has_codebook = Shelf(material.folder).latest()
        formats = (*TABLE_FORMATS, *(CODEBOOK_FORMATS if has_codebook else ()))
        notes.append("This study has no scores yet, so there is no methods paragraph or bundle.")
    tables = material.tables() if set(formats) & set(TABLE_FORMATS) else []
    names = destination.names(formats, [table.name for table in tables])
    destination.check(names)
    if material.redaction.people:
        destination.require_no_other_exports(names)
    if scores:
        notes += edited_since(scores.study, scores.scoring)
    with TemporaryDirectory(prefix=".cdqi-", dir=destination.nearest_folder) as temporary:
        draft = Path(temporary)
        writers = {
            "md": lambda: markdown(material.codebook()).encode(),
            "docx": lambda: word_document(material.codebook()),
            "qdc": lambda: dump_qdc(material.codebook()),
            "methods": lambda: f"{methods_paragraph(material.needed_scores())}\n".encode(),
        }
        for format_ in set(formats) & set(writers):
            (draft / destination.name(format_)).write_bytes(writers[format_]())
        if "bundle" in formats:
            bundle = draft / destination.name("bundle")
            checksum, doubts = _bundle(bundle, material.needed_scores(), every_scoring)
            notes += doubts
        notes += write_tables(tables, draft, formats, draft / destination.name("xlsx"))
        files = destination.receive(draft, names)
    if material.redaction.people:
        notes.append(
            "Speakers' names were replaced. Nicknames, misspellings and people who do not speak "
            "were not, and a role or a quotation can still identify someone."
        )
    return Exported(files, scores.scoring.name if scores else None, checksum, notes)


def _bundle(path: Path, scores: Published, every_scoring: bool) -> tuple[str, list[str]]:
    """It is replicated at once, so that its authors are the first to learn if it fails."""
    study = scores.study
    names = sorted(set(study.scorings.names()) - {scores.scoring.name}) if every_scoring else []
    others = (study.scorings.find(name) for name in names)
    published = [Published(study, s, scores.redaction, s.method.sampled_for) for s in others]
    write_bundle(path, [scores, *published])
    result = replicate(path)
    notes = [f"Not recomputed from the bundle. {each}" for each in result.not_recomputed]
    if result.differing:
        notes.append(
            f"The bundle does not replicate: {counted(result.differing, 'figure')}, such as "
            f"{result.mismatches[0].figure}, came from other judgments than those stored now. "
            "Run the command that gave it again, and then export."
        )
    return result.sha256, notes
