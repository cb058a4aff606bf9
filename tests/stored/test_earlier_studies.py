"""Studies saved by earlier versions open whole. Never edit or remove one of the files."""

import json
import shutil
from pathlib import Path

import pytest

from cdqi import Study
from tests.stored.saving import HERE, observed


def assert_kept(old, new, where):
    """A later version may say more, but not less or otherwise."""
    if isinstance(old, dict):
        for key in old:
            assert_kept(old[key], new[key], f"{where}/{key}")
    elif isinstance(old, list):
        for at, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{where}/{at}")
    elif old != new:
        assert float(new) == pytest.approx(float(old)), where


@pytest.mark.parametrize("saved", sorted(HERE.glob("format-*.zip")), ids=lambda path: path.stem)
def test_a_saved_study_and_its_bundle_give_the_same_results(saved, tmp_path, monkeypatch):
    shutil.unpack_archive(saved, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert_kept(json.loads(Path("observed.json").read_text()), observed(), saved.name)
    assert Study.replicate("bundle.zip").replicated
    assert Study("study").report().path.exists()


def test_the_present_format_has_a_saved_study():
    migrations = HERE.parents[1] / "cdqi" / "store" / "migrations"
    assert (HERE / f"format-{len(list(migrations.glob('*.sql')))}.zip").exists()
