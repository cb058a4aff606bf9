"""Profiles written afresh for files that a built-in reader knows, against that reader's turns."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from cdqi import Study, read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("writer")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    print("file\tbuilt-in turns\tprofile's turns\twords assigned\tdoubts\tspeakers")
    for file in options.files:
        expected = sum(len(each.turns) for each in read(file).transcripts)
        with TemporaryDirectory() as folder:
            result = Study(folder).profile(file, writer=options.writer, anyway=True, yes=True)
        found = "no profile"
        for check in (each.check for each in result.profiles):
            found = f"{check.turns}\t{check.assigned:.0%}\t{len(check.doubts)}\t{check.names[:3]}"
        print(f"{file.parent.name}\t{expected}\t{found}", flush=True)


if __name__ == "__main__":
    main()
