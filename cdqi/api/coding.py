"""Sheets for human coders."""

from typing import TYPE_CHECKING, Any

from cdqi.api.base import AnyPath, StudyFolder, as_path

if TYPE_CHECKING:
    from cdqi.workflows.coding_export import Exported
    from cdqi.workflows.coding_import import Imported
    from cdqi.workflows.coding_ratings import WrittenRatings


class CodingMethods(StudyFolder):
    def export_sheet(self, path: AnyPath, **sample: Any) -> Exported:
        """A blank sheet for human coders. `sample` may name a codebook, size, seed and part."""
        from cdqi.workflows.coding import CodingJob
        from cdqi.workflows.coding_export import export_sheet

        return export_sheet(self.folder, CodingJob(**sample), as_path(path))

    def import_sheet(
        self, path: AnyPath, coder: str, *, replace: bool = False, **sample: Any
    ) -> Imported:
        from cdqi.workflows.coding import CodingJob
        from cdqi.workflows.coding_import import import_sheet

        return import_sheet(
            self.folder, CodingJob(**sample), as_path(path), coder, replacing=replace
        )

    def write_human_ratings(self, path: AnyPath, **sample: Any) -> WrittenRatings:
        from cdqi.workflows.coding import CodingJob
        from cdqi.workflows.coding_ratings import write_ratings

        return write_ratings(self.folder, CodingJob(**sample), as_path(path))
