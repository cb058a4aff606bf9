"""Which formats are written, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cdqi.errors import InputError

TABLE_FORMATS = ("csv", "parquet", "xlsx")
CODEBOOK_FORMATS = ("md", "docx", "qdc")
FORMATS = (*TABLE_FORMATS, *CODEBOOK_FORMATS, "methods", "bundle")

_SINGLE_FILES = {
    "xlsx": "tables.xlsx",
    "md": "codebook.md",
    "docx": "codebook.docx",
    "qdc": "codebook.qdc",
    "methods": "methods.txt",
    "bundle": "replication.zip",
}
_BY_SUFFIX = {Path(name).suffix: format_ for format_, name in _SINGLE_FILES.items()}
_SYNONYMS = {"markdown": "md", "excel": "xlsx", "word": "docx", "zip": "bundle", "txt": "methods"}


@dataclass(frozen=True)
class Destination:
    folder: Path
    file_name: str | None  # where the one format goes to a file that the user named
    chosen: tuple[str, ...]
    overwrite: bool

    @classmethod
    def of(cls, output: Path, formats: Sequence[str], overwrite: bool) -> Destination:
        given = (name.strip(" .").lower() for each in formats for name in each.split(","))
        chosen = tuple(dict.fromkeys(_SYNONYMS.get(name, name) for name in given if name))
        if unknown := [name for name in chosen if name not in FORMATS]:
            raise InputError(f"--format cannot be {unknown[0]!r}. Use: {', '.join(FORMATS)}.")
        suffix = "" if output.is_dir() else output.suffix.lower()
        if suffix in (".csv", ".parquet"):
            raise InputError(
                f"{output.name} would hold one table, and there are several. Give --output a "
                f"folder, with --format {suffix[1:]}."
            )
        if not (implied := _BY_SUFFIX.get(suffix)):
            return cls(output, None, chosen, overwrite)
        if chosen not in ((), (implied,)) and (chosen, implied) != (("methods",), "md"):
            raise InputError(
                f"{output.name} cannot hold {' and '.join(chosen)}. Give --output a folder, or "
                "leave out --format."
            )
        return cls(output.parent, output.name, chosen or (implied,), overwrite)

    @property
    def formats(self) -> tuple[str, ...]:
        return self.chosen or FORMATS

    @property
    def nearest_folder(self) -> Path:
        """On the same disk as the files will be, so that they can be moved there at once."""
        folder = self.folder.absolute()
        return next(each for each in (folder, *folder.parents) if each.exists())

    def name(self, format_: str) -> str:
        return self.file_name or _SINGLE_FILES[format_]

    def names(self, formats: Sequence[str], tables: Sequence[str]) -> list[str]:
        several = [f"{table}.{f}" for f in formats if f not in _SINGLE_FILES for table in tables]
        return several + [self.name(each) for each in formats if each in _SINGLE_FILES]

    def check(self, names: Sequence[str]) -> None:
        if not self.nearest_folder.is_dir():
            raise InputError(f"{self.nearest_folder} is a file. Give --output a folder.")
        for path in (self.folder / name for name in names):
            if path.is_dir() or (path.exists() and not self.overwrite):
                remedy = "" if path.is_dir() else ", or add --overwrite"
                raise InputError(f"{path} exists. Choose another --output{remedy}.")

    def require_no_other_exports(self, names: Sequence[str]) -> None:
        """In a folder that will be passed on as pseudonymous, they would give the names away."""
        files = () if self.file_name or not self.folder.is_dir() else sorted(self.folder.iterdir())
        endings = {".csv", ".parquet", *_BY_SUFFIX}
        if left := [f for f in files if f.suffix in endings and f.name not in names]:
            raise InputError(
                f"{left[0]} would stay beside the export, and may hold real names. Move it, or "
                "give --output a new folder."
            )

    def receive(self, draft: Path, names: Sequence[str]) -> list[Path]:
        self.check(names)
        self.folder.mkdir(parents=True, exist_ok=True)
        return [(draft / name).replace(self.folder / name) for name in names]
