"""Reading a stranger's zip file: nothing is unpacked to disk, and every size has a limit."""

import hashlib
from collections.abc import Iterator
from zipfile import ZipFile

from cdqi.report.exports.bundle_contents import MANIFEST, Manifest

MOST_FILES = 1_000
MOST_BYTES = 20 * 10**9
MOST_GROWTH = 200  # unpacked size over packed size, beyond the first `ANY_GROWTH` bytes
ANY_GROWTH = 50 * 10**6
MOST_JSON_BYTES = 500 * 10**6
MOST_LINE_BYTES = 100 * 10**6


class PastLimit(Exception):
    pass


class Archive:
    def __init__(self, file: ZipFile, packed: int) -> None:
        self._file, entries = file, file.infolist()
        if len(entries) > MOST_FILES:
            raise PastLimit(f"it holds more than {MOST_FILES:,} files")
        size = sum(each.file_size for each in entries)  # zipfile never reads past these
        if size > min(MOST_BYTES, ANY_GROWTH + MOST_GROWTH * packed):
            raise PastLimit(f"it would unpack to {size / 10**6:,.0f} MB")
        self.manifest = Manifest.model_validate_json(self.read(MANIFEST))

    def altered(self) -> list[str]:
        """The files that were changed, added, repeated or removed since the manifest was made."""
        names = [each.filename for each in self._file.infolist() if not each.is_dir()]
        recorded = self.manifest.sha256
        return [
            name
            for name in sorted({*names, *recorded} - {MANIFEST})
            if names.count(name) != 1 or name not in recorded or self._sum(name) != recorded[name]
        ]

    def read(self, name: str) -> bytes:
        if self._file.getinfo(name).file_size > MOST_JSON_BYTES:
            raise PastLimit(f"{name} is larger than {MOST_JSON_BYTES // 10**6} MB")
        with self._file.open(name) as member:
            return member.read(MOST_JSON_BYTES)

    def lines(self, name: str) -> Iterator[bytes]:
        with self._file.open(name) as member:
            while line := member.readline(MOST_LINE_BYTES):
                if len(line) == MOST_LINE_BYTES:
                    raise PastLimit(f"a line of {name} is over {MOST_LINE_BYTES // 10**6} MB")
                yield line

    def _sum(self, name: str) -> str:
        checksum = hashlib.sha256()
        with self._file.open(name) as member:
            while part := member.read(2**20):
                checksum.update(part)
        return checksum.hexdigest()
