"""What stays on this machine: folders, servers' addresses and, if asked, speakers' names."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count
from typing import Any

from cdqi.codebooks.schema import Codebook
from cdqi.report.pseudonyms import Pseudonyms
from cdqi.store.scorings import Method
from cdqi.tools.scores import ScoreTable
from cdqi.workflows.coding_files import spelled_out

_ADDRESS = re.compile(r"@?\b[a-z]{2,10}://[^\s,;)]*", re.IGNORECASE)
_PATH = re.compile(r"(?<![\w/\\.~])(?:~?/|\.\.?[/\\]|[A-Za-z]:[/\\]|\\\\)(?:[^\s/\\]+[/\\])+")
_HUB_ID = re.compile(r"(?:hf\.co/)?\w[\w.-]*(?:/[\w.:@-]+)?")
_KEY = re.compile(r"\b(?:sk-|AIza|hf_)[\w*-]{8,}|(?<=Bearer )\S+")


class Redaction:
    def __init__(self, pseudonyms: Pseudonyms, models: Iterable[str] = ()) -> None:
        self.people = pseudonyms
        self._models: dict[str, str] = {}
        for name in sorted(set(models)):
            self.model(name)

    def model(self, name: str) -> str:
        """Without its server or folder. Different models keep different names."""
        if name not in self._models:
            provider, _, rest = _ADDRESS.sub("", name).partition(":")
            stem = f"{provider}:{self.model_id(rest)}" if rest else provider
            names = (stem if number == 1 else f"{stem}#{number}" for number in count(1))
            self._models[name] = next(each for each in names if each not in self._models.values())
        return self._models[name]

    def model_id(self, id_: str) -> str:
        """A server may report the path of its weights."""
        return id_ if _HUB_ID.fullmatch(id_) else re.split(r"[/\\]", id_.rstrip("/\\"))[-1]

    def message(self, text: str) -> str:
        """A note or the cause of a failure."""
        for name in sorted(self._models, key=len, reverse=True):  # a folder's name may hold spaces
            if name != self._models[name]:
                text = text.replace(name, self._models[name])
        return _KEY.sub("[key]", _PATH.sub("", _ADDRESS.sub(_without_address, text)))

    def speech(self, text: str) -> str:
        return spelled_out(self.people.text(text))

    def codebook(self, codebook: Codebook) -> Codebook:
        """In wording only whole names go: a member named Good must not erase the common good."""
        wordings = {(each.id, each.wording) for each in codebook.categories}
        content = every_string(codebook.model_dump(mode="json"), spelled_out)
        content["calibration"] = [
            each | {"model": self.model(each["model"])}
            for each in content["calibration"]
            if (each["category"], each["wording"]) in wordings
        ]
        if certificate := content["certificate"]:
            certificate["panel"] = list(map(self.model, certificate["panel"]))
        for change in content["history"]:
            change["author"] = self.message(change["author"])
            change["reason"] = self.people.text(self.message(change["reason"]))
        for name in ("setting", "credit", "filter"):
            content[name] = every_string(content[name], self._wording)
        for category in content["categories"]:
            for name in ("definition", "levels", "rules", "not_applicable"):
                category[name] = every_string(category[name], self._wording)
            for source in category["sources"]:
                source["reference"] = _PATH.sub("", source["reference"])
                if source["kind"] == "transcript":
                    source["reference"] = self.people.text(source["reference"])
                    source["quote"] = source["quote"] and self.people.text(source["quote"])
        return Codebook.model_validate(content)

    def method(self, method: Method) -> Method:
        return method.model_copy(
            update={
                "panel": tuple(map(self.model, method.panel)),
                "codebook": self.codebook(method.codebook),
                "outside_certificate": tuple(map(self.message, method.outside_certificate)),
            }
        )

    def table(self, table: ScoreTable) -> ScoreTable:
        """Without the texts' digests, by which a guess at a name could be confirmed."""
        shown = self.people.transcript
        units = tuple(
            replace(u, transcript=shown(u.transcript), text_digest="") for u in table.units
        )
        return replace(table, units=units, raters=tuple(map(self.model, table.raters)))

    def _wording(self, text: str) -> str:
        return self.people.text(text, whole_names_only=True)


def every_string(content: Any, change: Callable[[str], str]) -> Any:
    """JSON content with each of its string values changed."""
    if isinstance(content, dict):
        return {name: every_string(value, change) for name, value in content.items()}
    if isinstance(content, list):
        return [every_string(value, change) for value in content]
    return change(content) if isinstance(content, str) else content


def _without_address(found: re.Match[str]) -> str:
    return "" if found[0].startswith("@") else "[address]"
