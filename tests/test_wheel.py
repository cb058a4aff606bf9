"""The built wheel, unpacked away from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT],
        check=True,
    )
    [wheel] = folder.glob("*.whl")
    target = folder / "site"
    subprocess.run(
        [*pip, "install", "--no-deps", "--no-compile", "--target", target, wheel], check=True
    )
    return target


def package_files(root):
    files = (path for path in (root / "cdqi").rglob("*") if path.is_file())
    return {path.relative_to(root) for path in files if "__pycache__" not in path.parts}


def test_the_wheel_holds_every_file_of_the_package(installed):
    assert package_files(installed) == package_files(ROOT)
    assert list(installed.glob("cdqi-*.dist-info/licenses/LICENSE"))


def test_the_installed_command_uses_its_own_data_files(installed, tmp_path):
    def run(*words):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        return subprocess.check_output(words, cwd=tmp_path, env=environment, text=True)

    def cdqi(*words):
        return json.loads(run(installed / "bin" / "cdqi", *words, "--json"))

    assert run(sys.executable, "-c", "import cdqi; print(cdqi.__file__)").startswith(str(installed))
    meeting = min((installed / "cdqi" / "example").glob("*.csv"))
    assert cdqi("dynamics", meeting, "--detect-only")["transcripts"][0]["arguments"]
    assert cdqi("score", "--codebook", "hybrid", "--panel", "hosted", "--dry-run")["requests"]
    cdqi("report")
    assert (tmp_path / "report.html").stat().st_size > 10_000
