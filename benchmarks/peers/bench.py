"""Running each tool as its own process against the one server."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from contextlib import contextmanager
from pathlib import Path

from benchmarks.peers.invented import CODEBOOK
from benchmarks.peers.meter import Meter
from cdqi.codebooks.files import save_codebook
from tests.servers import KEYS, serve

_HERE = Path(__file__).parent
_ENVIRONMENT = _HERE.parents[1] / ".bench-venv"
_PEERS_PYTHON = _ENVIRONMENT / "bin" / "python"
_NO_OTHER_HOST = {
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "true",  # or DSPy fetches a price list
    "HF_HUB_OFFLINE": "1",
}


def install_peers():
    requirements, installed = _HERE / "requirements.txt", _ENVIRONMENT / "installed.txt"
    if installed.exists() and installed.read_text() == requirements.read_text():
        return
    print(f"Installing the peers in {_ENVIRONMENT.name}/", flush=True)
    venv.create(_ENVIRONMENT, clear=True, with_pip=True)
    install = [_PEERS_PYTHON, "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*install, "--requirement", requirements], check=True)
    installed.write_text(requirements.read_text())


@contextmanager
def open_bench():
    with serve(None) as server, tempfile.TemporaryDirectory() as folder:
        yield Bench(server, Path(folder))


class Bench:
    def __init__(self, server, folder):
        self._server, self._folder = server, folder
        self._url = f"{server.url}/v1"
        self.codebook = folder / "draft.yaml"
        save_codebook(CODEBOOK, self.codebook)

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self._folder))

    def cdqi(self, brain, models, *arguments):
        """The command's JSON, and its bill."""
        panel = ",".join(f"openai:{name}@{self._url}" for name in models)
        command = [sys.executable, "-m", "cdqi", *arguments, "--panel", panel, "--json"]
        result, bill = self._run(brain, command, self.new_folder())
        if result.returncode not in (0, 3):  # 3: finished without a certificate
            raise SystemExit(f"cdqi failed:\n{result.stdout}\n{result.stderr[-2000:]}")
        return json.loads(result.stdout), bill

    def peer(self, brain, driver, task, **job):
        """What `task` in drivers/`driver`.py returns for this job, and its bill."""
        home = self.new_folder()
        job |= {"url": self._url, "key": KEYS["openai"]}
        (home / "job.json").write_text(json.dumps(job))
        command = [_PEERS_PYTHON, _HERE / "drivers", driver, task]
        result, bill = self._run(brain, command, home)
        if result.returncode:
            raise SystemExit(f"{driver} failed:\n{result.stderr[-3000:]}")
        return json.loads((home / "result.json").read_text()), bill

    def _run(self, brain, command, home):
        """In an empty home, so that no key, proxy or cached answer of the user's is found."""
        self._server.brain = meter = Meter(brain)
        self._server.calls.clear()
        variables = {"PATH": os.environ["PATH"], "HOME": str(home), "OMP_NUM_THREADS": "1"}
        variables |= self._server.environment() | _NO_OTHER_HOST
        result = subprocess.run(command, cwd=home, env=variables, capture_output=True, text=True)
        if faults := self._server.errors or self._server.rejections:
            raise SystemExit(f"The server could not answer {command}: {faults[0]!r}")
        return result, meter.bill
