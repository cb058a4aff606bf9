"""Comparing codebooks, and exporting results."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from cdqi.api.base import AnyPath, StudyFolder, as_path, several
from cdqi.errors import InputError

if TYPE_CHECKING:
    from cdqi.report.exports.exporting import Exported
    from cdqi.report.exports.replication import Replication
    from cdqi.workflows.codebook_history import Found
    from cdqi.workflows.comparison import Comparison


class ExportMethods(StudyFolder):
    def compare(self, *scores: str | Sequence[str], by_meaning: bool = False) -> Comparison:
        """Stored scores side by side, by default all. Only `by_meaning` loads a model."""
        from cdqi.store.study import StudyStore
        from cdqi.workflows.comparing import compare

        with StudyStore(self.folder) as study:
            names = [name for each in scores for name in several(each)]
            return compare(study, names, by_meaning=by_meaning)

    def export(
        self,
        output: AnyPath = "export",
        *,
        formats: str | Sequence[str] = (),
        scores: str | None = None,
        codebook: AnyPath | None = None,
        by: str | Sequence[str] = (),
        pseudonyms: bool = False,
        overwrite: bool = False,
    ) -> Exported:
        """To a folder, by default in every format, or to one file whose ending gives the format."""
        from cdqi.report.exports.destination import CODEBOOK_FORMATS, Destination
        from cdqi.report.exports.exporting import Material, export
        from cdqi.store.study import StudyStore

        if scores and codebook:
            raise InputError("Scores have their own codebook. Give only --scores or --codebook.")
        destination = Destination.of(as_path(output), several(formats), overwrite)
        needs_scores = not set(destination.formats) <= set(CODEBOOK_FORMATS)
        needs_study = needs_scores or pseudonyms or not codebook
        with StudyStore(self.folder) if needs_study else nullcontext() as study:
            material = Material.of(
                self.folder,
                study,
                scores=scores,
                codebook=str(codebook) if codebook else None,
                by=several(by),
                pseudonyms=pseudonyms,
                needs_scores=needs_scores,
            )
            return export(material, destination, every_scoring=not (scores or codebook))

    def methods(self, scores: str | None = None) -> str:
        """A paragraph for a paper on how these scores were made, by default the latest."""
        from cdqi.report.exports.exporting import Material
        from cdqi.report.exports.methods import methods_paragraph
        from cdqi.store.study import StudyStore

        with StudyStore(self.folder) as study:
            return methods_paragraph(Material.of(self.folder, study, scores=scores).needed_scores())

    def pseudonyms(self) -> dict[str, str]:
        """The key: each speaker's pseudonym. No export holds it."""
        from cdqi.report.pseudonyms import Pseudonyms
        from cdqi.store.study import StudyStore

        with StudyStore(self.folder) as study:
            return Pseudonyms.of(study).key

    def import_codebook(self, file: AnyPath, *, name: str | None = None) -> Found:
        """Keep a REFI-QDA or YAML codebook in the study, as YAML."""
        from cdqi.workflows.codebook_import import import_codebook

        return import_codebook(self.folder, as_path(file), name)

    @staticmethod
    def replicate(bundle: AnyPath, *, sha256: str | None = None) -> Replication:
        """Recompute a bundle's figures. It needs no study, key or model."""
        from cdqi.report.exports.replication import replicate

        return replicate(as_path(bundle), sha256)
