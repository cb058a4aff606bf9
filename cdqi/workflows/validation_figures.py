"""A validation's figures, from what the study holds. Nothing here asks or loads a model."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from functools import cached_property
from hashlib import sha256

from cdqi.digests import digest
from cdqi.errors import InputError
from cdqi.models.spec import parse_model
from cdqi.store.scorings import Scoring
from cdqi.store.study import StudyStore
from cdqi.tools.dalism.measures import MEASURES
from cdqi.tools.index import Index, discussion_index
from cdqi.tools.scores import ScoreTable
from cdqi.wording import counted
from cdqi.workflows.counted_codes import counted_codes
from cdqi.workflows.discussion_validity import dynamics_correlations, proxy_validity
from cdqi.workflows.dynamics_result import stored_dynamics
from cdqi.workflows.grouping import Group, Grouping
from cdqi.workflows.held_out import drafting_transcripts
from cdqi.workflows.human_validity import human_validity
from cdqi.workflows.independence import Independence
from cdqi.workflows.proxy_result import PROXY, Proxy
from cdqi.workflows.score_result import require_representative
from cdqi.workflows.stability import MOST_GROUPS, TITLES, check_result, group_differences
from cdqi.workflows.validation_inputs import stored_inputs
from cdqi.workflows.validation_result import (
    VALIDATION,
    Check,
    GroupDifference,
    HumanValidity,
    ProxyValidity,
    Validation,
)
from cdqi.workflows.validation_summary import summarise


def held_out_table(study: StudyStore, scoring: Scoring) -> ScoreTable:
    drafting = drafting_transcripts(study, scoring.method.codebook)
    table = study.scorings.table(scoring, set(scoring.transcripts) - drafting)
    if not table.units:
        raise InputError(
            f"{scoring.name} holds no scores{' outside the drafting part' * bool(drafting)}. "
            "Add transcripts, and run `cdqi score`."
        )
    return table


def compute_validation(study: StudyStore, scoring: Scoring) -> Validation:
    """With the codes, judge, checks and fields that `validate` was last given for these scores."""
    return _Figures(_Evidence(study, scoring)).result()


def current_validation(study: StudyStore, scoring: Scoring) -> Validation | None:
    """The stored one, or a new one if its codes, proxy, groups or dynamics have changed since."""
    if (stored := study.results.load(VALIDATION, Validation, scoring.name)) is None:
        return None
    try:
        evidence = _Evidence(study, scoring)
        return stored if evidence.basis == stored.basis else _Figures(evidence).result()
    except InputError:  # only drafting transcripts are scored now
        return None


class _Evidence:
    """All that the figures are computed from."""

    def __init__(self, study: StudyStore, scoring: Scoring) -> None:
        self.study, self.scoring, self.inputs = study, scoring, stored_inputs(study, scoring.name)
        self.table, self.notes = held_out_table(study, scoring), list[str]()
        self._ids = self.table.transcripts
        self.proxy = self._proxy()
        self.human = counted_codes(study, scoring.method, self.table, self.inputs)
        self.groups = {field: self._groups(field) for field in self.inputs.by}
        self.measures = self._measures()

    @cached_property
    def basis(self) -> str:
        table, proxy = self.table, self.proxy
        groups = [
            (field, group, [unit.id for share in shares for unit in share.units])
            for field, divided in self.groups.items()
            for group, shares in divided.items()
        ]
        return digest(
            [
                [(unit.id, unit.text_digest) for unit in table.units],
                sha256(table.cells.tobytes()).hexdigest(),
                list(map(astuple, self.human.codes.codes)),
                proxy and (proxy.judge, list(map(proxy.means.get, self._ids))),
                groups,
                self.measures,
            ]
        )[:16]

    def _proxy(self) -> Proxy | None:
        study, judge = self.study, self.inputs.judge
        if not (names := [judge] if judge else study.results.names(PROXY)[::-1]):
            return None
        independence = Independence(study, self.scoring.method.panel)
        name = next((each for each in names if not independence.twin(parse_model(each))), None)
        if name != names[0]:
            self.notes.append(f"The proxy by {names[0]} is not used: that model is on the panel.")
        return study.results.load(PROXY, Proxy, name) if name else None

    def _groups(self, field: str) -> Mapping[Group, Sequence[ScoreTable]]:
        try:
            grouping = Grouping(self.study, [field], self.scoring.method.unit, self._ids)
            require_representative(self.scoring, grouping)
        except InputError as error:  # or a field given earlier, of transcripts since left out
            self.notes.append(str(error))
            return {}
        return grouping.divide(self.table)

    def _measures(self) -> dict[str, dict[str, float | None]]:
        stored = stored_dynamics(self.study)
        return {
            each.id: {name: getattr(each.measures, name) for name in MEASURES}
            for each in (stored.transcripts.only(self._ids) if stored else ())
            if each.measures
        }


class _Figures:
    def __init__(self, evidence: _Evidence) -> None:
        self._evidence, self._table, self._notes = evidence, evidence.table, list(evidence.notes)

    def result(self) -> Validation:
        evidence = self._evidence
        scoring, method = evidence.scoring, evidence.scoring.method
        indices = {id_: discussion_index(own) for id_, own in self._table.by_transcript()}
        left_out = drafting_transcripts(evidence.study, method.codebook) & {*scoring.transcripts}
        if left_out:
            self._notes.append(
                f"Left out, as the codebook was drafted here: "
                f"{counted(len(left_out), 'drafting transcript')}."
            )
        if failed := int(self._table.has_status("failed").sum()):
            self._notes.append(
                f"These scores lack {counted(failed, 'failed judgment')}. Run `cdqi score` again."
            )
        if method.precision:
            self._notes.append("These scores are of a sample, and only scored units are compared.")
        result = Validation(
            name=scoring.name,
            codebook=f"{method.codebook.name}@{method.codebook.version}",
            panel=method.panel,
            discussions=len(indices),
            left_out=tuple(sorted(left_out)),
            proxy=self._proxy(indices),
            human=self._human(),
            checks=self._checks(),
            groups=[each for field in evidence.groups for each in self._groups(field)],
            dynamics=dynamics_correlations(indices, evidence.measures),
            summary=[],
            notes=self._notes,
            basis=evidence.basis,
        )
        return replace(result, summary=summarise(result))

    def _proxy(self, indices: Mapping[str, Index]) -> ProxyValidity | None:
        if not (proxy := self._evidence.proxy):
            return None
        if absent := sum(proxy.means.get(id_) is None for id_ in indices):
            self._notes.append(
                f"Without a proxy, as too short or not yet judged: {counted(absent, 'discussion')}."
            )
        if failed := sum(each.failed for id_, each in proxy.discussions.items() if id_ in indices):
            self._notes.append(
                f"The proxy lacks {counted(failed, 'failed window')}. --judge asks for them again."
            )
        if proxy.precision:
            self._notes.append(
                f"The proxy is sampled to within ±{proxy.precision:g}, which lowers ρ."
            )
        return proxy_validity(indices, self._table, proxy)

    def _human(self) -> HumanValidity | None:
        human, epsilon = self._evidence.human, self._evidence.inputs.epsilon
        self._notes += human.codes.notes
        if all(code.level is None for code in human.codes.codes):
            return None
        return human_validity(
            self._table, human.codes, epsilon, includes_tuning=human.includes_tuning
        )

    def _checks(self) -> list[Check]:
        variants = self._evidence.inputs.variants
        found = {n: check_result(self._table, n, variants[n]) for n in TITLES if n in variants}
        if stale := [name for name, each in found.items() if not each]:
            self._notes.append(
                f"These checks were made on text that is no longer scored: {', '.join(stale)}. "
                "Run them again with --checks."
            )
        return list(filter(None, found.values()))

    def _groups(self, field: str) -> list[GroupDifference]:
        groups = self._evidence.groups[field]
        count = sum(None not in group for group in groups)
        if groups and count < 2:
            self._notes.append(f"There is only one {field}, so there is nothing to compare.")
        if count > MOST_GROUPS:
            self._notes.append(
                f"Of {count:,} groups by {field}, the {MOST_GROUPS} largest are shown."
            )
        return group_differences(field, groups)
