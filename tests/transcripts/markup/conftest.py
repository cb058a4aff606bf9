import pytest


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


def summary(transcript):
    return [(turn.speaker, turn.role, turn.party, turn.text) for turn in transcript.turns]
