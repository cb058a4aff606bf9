"""Keeping a model that is on the panel from judging the panel's scores."""

import re
from collections.abc import Iterable, Sequence

from cdqi.errors import InputError
from cdqi.models.spec import ModelSpec, parse_panel
from cdqi.store.study import StudyStore

# What hosts add to one model's name: its maker, tuning, file format, quantisation, date or tag.
_MAKER = re.compile(r"^(([a-z]+\.)?(anthropic|google|meta|mistral|openai|qwen)\.|meta-)")
_PACKAGING = re.compile(
    r"[-_:.@](instruct|it|chat|hf|gguf|awq|gptq|mlx|bnb|qat|[bf]?fp?\d+|mxfp4|int\d|\d+bit"
    r"|i?q\d(_\w+)?|latest|preview|free|nitro|floor|online|cloud|v\d+:\d+|00\d|2\d[01]\d"
    r"|20\d\d-?\d\d-?\d\d)(?![a-z0-9])"
)


class Independence:
    def __init__(self, study: StudyStore, panel: Sequence[str]) -> None:
        self._reported: dict[str, set[str]] = {}
        for row in study.judgments.spending():
            self._reported.setdefault(row.model, set()).update(row.reported_models)
        self._panel = parse_panel(panel)

    def has_answered(self, judge: ModelSpec) -> bool:
        return bool(self._reported.get(str(judge)))

    def twin(self, judge: ModelSpec, reported: Iterable[str] = ()) -> ModelSpec | None:
        """The rater that is the same model, by name or by what the two servers reported."""
        return next(
            (r for r in self._panel if self._names(r) & self._names(judge, reported) or r == judge),
            None,
        )

    def require(self, judge: ModelSpec, reported: Iterable[str] = ()) -> None:
        if rater := self.twin(judge, list(reported)):
            same = "" if rater == judge else f" the same model as {rater}, which is"
            raise InputError(
                f"The judge {judge} is{same} on the panel. A model's agreement with itself says "
                "nothing about validity, so name a judge that did no scoring."
            )

    def _names(self, spec: ModelSpec, reported: Iterable[str] = ()) -> set[str]:
        # A folder's name says nothing of its weights, whose fingerprint is the reported id.
        is_folder = spec.provider == "local" and not re.fullmatch(r"\w[\w.-]*/[\w.-]+", spec.model)
        names = {*reported, *self._reported.get(str(spec), ()), *[spec.model] * (not is_folder)}
        return {re.sub(r"[\W_]", "", _PACKAGING.sub("", _without_host(name))) for name in names} - {
            ""
        }


def _without_host(name: str) -> str:
    return _MAKER.sub("", name.casefold().rpartition("/")[2])
