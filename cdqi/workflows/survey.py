"""Describing a corpus, and choosing from it by fields, keywords and lot."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cdqi.agents.progress import Progress
from cdqi.errors import InputError
from cdqi.store.study import StudyStore
from cdqi.tools.conditions import Condition
from cdqi.tools.keywords import Keywords
from cdqi.tools.participation import FIGURES, notable, pooled_median, spreads
from cdqi.tools.strata import equal_sample, proportional_sample
from cdqi.wording import counted
from cdqi.workflows.grouping import Group, discussion_fields, group_order
from cdqi.workflows.survey_result import CorpusResult, Discussion, Step, Stratum

DEFAULT_MENTIONS = 3  # DALiSM's, for seed keywords


@dataclass(frozen=True)
class SurveyJob:
    selection: str | None = None
    where: Sequence[Condition] = ()
    keywords: Sequence[str] = ()
    min_mentions: int | None = None
    sample: int | None = None
    by: Sequence[str] = ()
    per_stratum: bool = False
    seed: int = 0
    save: str | None = None
    replace: bool = False


def survey(study: StudyStore, job: SurveyJob, progress: Progress) -> CorpusResult:
    _check(job)
    result = _Survey(study, job, progress).run()
    if job.save is None:
        return result
    return replace(result, saved=_save(study, job, result))


class _Survey:
    def __init__(self, study: StudyStore, job: SurveyJob, progress: Progress) -> None:
        self._study, self._job, self._progress = study, job, progress
        self._fields = discussion_fields(study)
        self._figures = study.corpus.facts.participation()
        self._names = sorted({name for fields in self._fields.values() for name in fields})
        self._mentions: dict[str, Counter[str]] = {}
        self._steps = [Step("in the study", len(self._fields))]
        self._notes: list[str] = []
        self._ids = list(self._fields)
        if not self._ids:
            raise InputError(f"{study.folder} has no transcripts. Add some with `cdqi add PATH`.")

    def run(self) -> CorpusResult:
        job = self._job
        by = [self._field(name) for name in job.by]
        if job.selection is not None:
            self._keep(f"selection {job.selection}", self._study.corpus.selected(job.selection))
        for condition in job.where:
            self._filter(replace(condition, field=self._field(condition.field, FIGURES)))
        if job.keywords:
            self._search(Keywords(job.keywords))
        strata = self._strata(by)
        if job.sample is not None:
            self._draw(job.sample, by, list(strata.values()))
        return self._result(by, strata)

    def _field(self, name: str, also: Sequence[str] = ()) -> str:
        known = {each.casefold(): each for each in (*also, *self._names)}
        for spelling in (name, name.replace(" ", "_").replace("-", "_")):
            if spelling.casefold() in known:
                return known[spelling.casefold()]
        raise InputError(
            f"No transcript has a field named {name!r}. There are: {', '.join(sorted(known))}. "
            "`cdqi add --metadata TABLE` adds more."
        )

    def _keep(self, description: str, ids: Sequence[str]) -> None:
        self._ids = sorted(ids)
        self._steps.append(Step(description, len(ids)))

    def _filter(self, condition: Condition) -> None:
        name = condition.field
        if name in FIGURES:
            figures = {id_: getattr(each, name) for id_, each in self._figures.items()}
            values = {id_: str(figure) for id_, figure in figures.items() if figure is not None}
        else:
            values = {id_: fields[name] for id_, fields in self._fields.items() if name in fields}
        distinct = set(values.values())
        test = condition.test(distinct)
        passes = {value: test(value) for value in distinct}
        outcomes = {id_: passes[values[id_]] if id_ in values else None for id_ in self._ids}
        if unknown := sum(outcome is None for outcome in outcomes.values()):
            self._notes.append(
                f"{condition} leaves out {counted(unknown, 'transcript')} whose {name} is unknown "
                "or cannot be compared."
            )
        self._keep(str(condition), [id_ for id_, outcome in outcomes.items() if outcome])

    def _search(self, keywords: Keywords) -> None:
        fewest = DEFAULT_MENTIONS if self._job.min_mentions is None else self._job.min_mentions
        self._progress.step("Counting keywords")
        for id_ in self._ids:
            self._mentions[id_] = keywords.count(self._study.corpus.speech(id_))
        if unsaid := [
            k for k in keywords.names if not any(k in m for m in self._mentions.values())
        ]:
            self._notes.append(
                f"Not found as whole words: {', '.join(unsaid)}. * matches any ending."
            )
        self._keep(
            f"at least {counted(fewest, 'mention')} of {', '.join(keywords.names)}",
            [id_ for id_, mentions in self._mentions.items() if mentions.total() >= fewest],
        )

    def _strata(self, by: Sequence[str]) -> dict[Group, list[str]]:
        strata: dict[Group, list[str]] = defaultdict(list)
        for id_ in self._ids:
            strata[tuple(self._fields[id_].get(name) for name in by)].append(id_)
        return {group: strata[group] for group in sorted(strata, key=group_order)}

    def _draw(self, size: int, by: Sequence[str], strata: Sequence[Sequence[str]]) -> None:
        job, fields = self._job, " and ".join(by)
        if job.per_stratum:
            drawn, how = equal_sample(strata, size, job.seed), f" from each {fields}"
            self._notes.append(
                "Small strata weigh as much as large ones in this sample, so its means are not "
                "the corpus's."
            )
        else:
            drawn = proportional_sample(strata, size, job.seed)
            how = f" stratified by {fields}" if by else ""
            if size > len(drawn):
                self._notes.append(f"There are only {len(drawn):,} to draw from, so all are taken.")
        self._keep(f"sample of {size:,}{how}, seed {job.seed}", drawn)

    def _result(self, by: Sequence[str], strata: Mapping[Group, list[str]]) -> CorpusResult:
        chosen = {id_: self._figures[id_] for id_ in self._ids}
        if no_chair := sum(each.chair_share is None for each in chosen.values()):
            self._notes.append(
                f"No chair is marked in {counted(no_chair, 'transcript')}. A speakers table "
                "with a role column can name one."
            )
        if no_gini := sum(each.gini is None for each in chosen.values()):
            self._notes.append(
                f"There is no Gini for {counted(no_gini, 'transcript')} with unnamed speakers "
                "or only one."
            )
        return CorpusResult(
            steps=self._steps,
            turns=sum(each.turns for each in chosen.values()),
            words=sum(each.words for each in chosen.values()),
            median_turn=pooled_median(self._study.corpus.facts.turn_lengths(self._ids)),
            figures=spreads(list(chosen.values())),
            notable=notable(chosen),
            strata=[
                Stratum(dict(zip(by, group, strict=True)), len(ids), len(chosen.keys() & ids))
                for group, ids in (strata.items() if by else ())
            ],
            transcripts=[
                Discussion(**vars(each), id=id_, fields=self._fields[id_], mentions=mentions)
                for id_, each in chosen.items()
                for mentions in [dict(self._mentions[id_]) if self._mentions else None]
            ],
            fields=self._names,
            selections={n: len(s.ids) for n, s in self._study.corpus.selections.all().items()},
            notes=self._notes,
        )


def _check(job: SurveyJob) -> None:
    if job.sample is not None and job.sample < 1:
        raise InputError(
            f"--sample cannot be {job.sample}. Give the number of transcripts to draw."
        )
    if job.per_stratum and (job.sample is None or not job.by):
        raise InputError("--per-stratum needs both --sample N and --by FIELD.")
    if job.min_mentions is not None and not job.keywords:
        raise InputError("--min-mentions counts keywords. Name them with --keywords.")
    if job.save is not None and not job.save.strip():
        raise InputError("--save needs a name for the selection.")


def _save(study: StudyStore, job: SurveyJob, result: CorpusResult) -> str:
    name, ids = (job.save or "").strip(), [each.id for each in result.transcripts]
    if not ids:
        step = next(step for step in result.steps if not step.transcripts)
        raise InputError(f"No transcript is left after: {step.description}. Nothing was saved.")
    earlier = study.corpus.selections.all().get(name)
    if earlier and earlier.ids != ids and not job.replace:
        raise InputError(
            f"There is already a selection named {name!r} ({earlier.description}). Choose another "
            "name, or add --replace."
        )
    description = "; ".join(step.description for step in result.steps[1:]) or "all"
    study.corpus.selections.save(name, description, ids)
    return name
