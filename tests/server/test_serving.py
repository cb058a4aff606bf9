import http.client
import json
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import httpx
import pytest

from cdqi import Study
from cdqi.errors import InputError
from cdqi.server.serving import Server
from tests.debates import GERMAN, write_debate, write_debates
from tests.server.running import running

TALK = b"speaker,text\nAnn Vexley,We must act because time is short.\nBo,I do not think so.\n"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    study = Study(folder / "study")
    study.add(write_debates(folder / "debate", count=1))
    (folder / "secret.txt").write_text("private")
    return study


@pytest.fixture(scope="module")
def client(study):
    with running(study.folder) as url, httpx.Client(base_url=url, trust_env=False) as client:
        yield client


def page(client, name):
    return client.get("page", params={"name": name})


def upload(client, name="talk.csv", content=TALK, **options):
    return client.post("upload", params={"name": name}, content=content, **options)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_other_sites_are_refused(client, headers):
    for response in (client.get("", headers=headers), upload(client, headers=headers)):
        assert response.status_code == 403


def test_its_own_names_are_let_in(client):
    own = f"localhost:{client.base_url.port}"
    response = client.get("", headers={"Host": own, "Origin": f"http://{own}"})
    assert response.status_code == 200
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


def test_no_name_is_read_as_a_path(client, study):
    secret = study.folder.parent / "secret.txt"
    for name in ("../secret.txt", "text/../../secret.txt", f"codebook/{secret}", "upload/../x"):
        assert page(client, name).status_code == 404
    for path in ("study.sqlite", "%2e%2e/secret.txt"):
        assert client.get(path).status_code == 404
    for name in ("../talk.csv", str(secret), "..\\talk.csv", "..", "", "a\0.csv", "x" * 300):
        assert upload(client, name).status_code == 400
    assert secret.read_text() == "private"


def test_a_large_upload_is_refused_before_it_is_sent(client):
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=30)
    connection.request("POST", "/upload?name=a.csv", headers={"Content-Length": str(10**9)})
    assert connection.getresponse().status == 413
    connection.close()


def test_an_upload_of_unstated_length_is_cut_off(client, monkeypatch):
    monkeypatch.setattr("cdqi.server.routes._MOST_BYTES", 100)
    assert upload(client, content=iter([TALK, TALK])).status_code == 413


def test_an_upload_is_analysed_and_leaves_the_study_alone(client, study):
    before = {path: path.read_bytes() for path in study.folder.iterdir() if "shm" not in path.name}
    name = upload(client).text
    assert "I do not think so." in page(client, name).text
    arguments = page(client, name.replace("-text", "-arguments")).text
    assert arguments.count('class="argument"') == 1
    assert before == {p: p.read_bytes() for p in study.folder.iterdir() if "shm" not in p.name}


def test_a_file_that_cannot_be_used_is_explained(client, tmp_path):
    response = upload(client, "empty.txt", b"")
    assert response.status_code == 400 and response.text.startswith("empty.txt")
    name = upload(client, content=write_debate(tmp_path / "de.csv", GERMAN).read_bytes()).text
    assert "--detector" in (shown := page(client, name).text) and "-arguments" not in shown
    assert "only English" in page(client, name.replace("-text", "-arguments")).text


def test_pages_follow_the_study(client, study, tmp_path):
    assert "later0" not in page(client, "discussions").text
    study.add(write_debates(tmp_path / "later", count=1, seed=5))
    assert "later0" in page(client, "discussions").text


def test_without_a_study_uploads_work_and_nothing_is_created(tmp_path):
    with (
        running(tmp_path / "none", pseudonyms=True) as url,
        httpx.Client(base_url=url, trust_env=False) as client,
    ):
        shown = page(client, upload(client).text).text
    assert "Speaker 1" in shown and "Vexley" not in shown
    assert not list(tmp_path.iterdir())


def test_a_port_in_use_is_explained(client, study):
    with pytest.raises(InputError, match="another --port"):
        Server(study.folder, client.base_url.port)


def test_the_command_gives_its_address_and_stops_cleanly(study):
    command = [sys.executable, "-m", "cdqi", "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=study.folder.parent, stdout=subprocess.PIPE) as child:
        try:
            url = json.loads(child.stdout.readline())["url"]
            assert urlsplit(url).hostname == "127.0.0.1"
            assert httpx.get(url, trust_env=False, timeout=60).status_code == 200
            child.send_signal(signal.SIGINT)
            assert child.wait(30) == 0
        finally:
            child.kill()
