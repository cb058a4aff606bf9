"""A validation's figures, from what the study holds. Nothing here asks or loads a model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cdqi.errors import InputError
from cdqi.models.spec import parse_model
from cdqi.store.scorings import Scoring
from cdqi.store.study import StudyStore
from cdqi.tools.index import Index, discussion_index
from cdqi.tools.scores import ScoreTable
from cdqi.tools.spearman import Correlation
from cdqi.wording import counted
from cdqi.workflows.discussion_validity import dynamics_correlations, proxy_validity
from cdqi.workflows.dynamics_result import stored_dynamics
from cdqi.workflows.grouping import Grouping
from cdqi.workflows.held_out import drafting_transcripts, was_tuned_here
from cdqi.workflows.human_validity import human_validity
from cdqi.workflows.independence import Independence
from cdqi.workflows.proxy_result import PROXY, Proxy
from cdqi.workflows.stability import MOST_GROUPS, TITLES, check_result, group_differences
from cdqi.workflows.study_codes import study_codes
from cdqi.workflows.validation_inputs import ValidationInputs, stored_inputs
from cdqi.workflows.validation_result import (
    Check,
    GroupDifference,
    HumanValidity,
    ProxyValidity,
    Validation,
)
from cdqi.workflows.validation_summary import summarise

_UNEVEN_WEIGHTS = 1.5
_DALISM = (
    *("narrative_diversity", "coherence", "narrative_distinctness", "debater_diversity"),
    *("argumentativeness", "structure", "participation", "dis"),
)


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
    return _Figures(study, scoring, stored_inputs(study, scoring.name)).result()


class _Figures:
    def __init__(self, study: StudyStore, scoring: Scoring, inputs: ValidationInputs) -> None:
        self._study, self._scoring, self._inputs = study, scoring, inputs
        self._table, self._notes = held_out_table(study, scoring), list[str]()

    def result(self) -> Validation:
        method = self._scoring.method
        indices = {id_: discussion_index(own) for id_, own in self._table.by_transcript()}
        left_out = drafting_transcripts(self._study, method.codebook) & {*self._scoring.transcripts}
        if left_out:
            self._notes.append(
                f"Left out, as the codebook was drafted here: "
                f"{counted(len(left_out), 'drafting transcript')}."
            )
        result = Validation(
            name=self._scoring.name,
            codebook=f"{method.codebook.name}@{method.codebook.version}",
            panel=method.panel,
            discussions=len(indices),
            left_out=tuple(sorted(left_out)),
            proxy=self._proxy(indices),
            human=self._human(),
            checks=self._checks(),
            groups=[each for field in self._inputs.by for each in self._groups(field, [*indices])],
            dynamics=self._dynamics(indices),
            summary=[],
            notes=self._notes,
        )
        return replace(result, summary=summarise(result))

    def _proxy(self, indices: Mapping[str, Index]) -> ProxyValidity | None:
        study, judge = self._study, self._inputs.judge
        if not (names := [judge] if judge else study.results.names(PROXY)[::-1]):
            return None
        independence = Independence(study, self._scoring.method.panel)
        name = next((each for each in names if not independence.twin(parse_model(each))), None)
        if not (proxy := study.results.load(PROXY, Proxy, name) if name else None):
            self._notes.append(f"The proxy by {names[0]} is not used: that model is on the panel.")
            return None
        if absent := sum(proxy.means.get(id_) is None for id_ in indices):
            self._notes.append(
                f"Without a proxy, as too short or not yet judged: {counted(absent, 'discussion')}."
            )
        if proxy.precision:
            self._notes.append(
                f"The proxy is sampled to within ±{proxy.precision:g}, which lowers ρ a little."
            )
        words_a_turn = {
            id_: sum(unit.words for unit in own.units)
            / len({at for unit in own.units for at in range(unit.first_turn, unit.last_turn + 1)})
            for id_, own in self._table.by_transcript()
        }
        return proxy_validity(indices, words_a_turn, proxy)

    def _human(self) -> HumanValidity | None:
        study, table, codebook = self._study, self._table, self._scoring.method.codebook
        given = self._inputs.file_codes or study_codes(study, codebook, table)
        self._notes += given.notes
        homes = {(unit.id, unit.text_digest): unit.transcript for unit in table.units}
        codes = [code for code in given.codes if (code.unit, code.text_digest) in homes]
        if gone := len(given.codes) - len(codes):
            self._notes.append(
                f"Left out, as of drafting transcripts or of text that is no longer scored: "
                f"{counted(gone, 'human code')}."
            )
        tuning = set(study.corpus.ids("tuning") if was_tuned_here(study, codebook) else ())
        unused = [code for code in codes if homes[code.unit, code.text_digest] not in tuning]
        used = len(codes) - len(unused)
        if used and not self._inputs.with_tuning:
            codes = unused
            self._notes.append(
                "Left out, as the critic could use the tuning part: "
                f"{counted(used, 'human code')}. --with-tuning includes them."
            )
        if all(code.level is None for code in codes):
            return None
        if given.frame and (later := len(set(homes.values()) - set(given.frame))):
            self._notes.append(
                f"The corrected means leave out {counted(later, 'transcript')} added after the "
                "sample was drawn."
            )
        if max(c.probability for c in codes) > _UNEVEN_WEIGHTS * min(c.probability for c in codes):
            self._notes.append(
                "Units were coded with unequal probabilities. ρ and the means are weighted for "
                "that; α and the alternative-annotator test describe the coded units."
            )
        includes_tuning = bool(used) and self._inputs.with_tuning
        return human_validity(
            table,
            replace(given, codes=codes),
            self._inputs.epsilon,
            includes_tuning=includes_tuning,
        )

    def _checks(self) -> list[Check]:
        variants = self._inputs.variants
        found = {n: check_result(self._table, n, variants[n]) for n in TITLES if n in variants}
        if stale := [name for name, each in found.items() if not each]:
            self._notes.append(
                f"These checks were made on text that is no longer scored: {', '.join(stale)}. "
                "Run them again with --checks."
            )
        return list(filter(None, found.values()))

    def _groups(self, field: str, ids: Sequence[str]) -> list[GroupDifference]:
        try:
            grouping = Grouping(self._study, [field], self._scoring.method.unit, ids)
        except InputError as error:  # a field given earlier, of transcripts since left out
            self._notes.append(str(error))
            return []
        groups = grouping.divide(self._table)
        count = sum(None not in group for group in groups)
        if count < 2:
            self._notes.append(f"There is only one {field}, so there is nothing to compare.")
        if count > MOST_GROUPS:
            self._notes.append(
                f"Of {count:,} groups by {field}, the {MOST_GROUPS} largest are shown."
            )
        return group_differences(field, groups)

    def _dynamics(self, indices: Mapping[str, Index]) -> dict[str, dict[str, Correlation]]:
        stored = stored_dynamics(self._study)
        discussions = stored.transcripts.only(indices) if stored else ()
        measures = {
            each.id: {name: getattr(each.measures, name) for name in _DALISM}
            for each in discussions
            if each.measures
        }
        return dynamics_correlations(indices, measures)
