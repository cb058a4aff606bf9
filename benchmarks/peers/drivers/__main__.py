"""Runs one task of one peer, in the peers' environment, which has no cdqi."""

import json
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

driver, task = sys.argv[1:]
job = SimpleNamespace(**json.loads(Path("job.json").read_text()))
Path("result.json").write_text(json.dumps(getattr(import_module(driver), task)(job)))
