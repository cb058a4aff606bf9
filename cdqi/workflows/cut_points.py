"""Cut points for in-process raters that a codebook was not tuned with.

They are fitted once and kept in the study, so that adding transcripts changes no earlier score.
"""

from collections.abc import Sequence
from functools import cached_property

from cdqi.agents.annotator import Annotator
from cdqi.agents.brief import Brief
from cdqi.agents.examples import example_pair, supply_examples
from cdqi.agents.writer import Writer
from cdqi.codebooks.schema import Calibration, Category, Codebook
from cdqi.digests import digest
from cdqi.store.scorings import Method
from cdqi.tools.split import draw_order, draw_segments
from cdqi.transcripts.values import Segment
from cdqi.workflows.crew import Crew, lasting_name
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.scorer import units_of
from cdqi.workflows.team import estimate_writing, writer_spec


class CutPoints:
    def __init__(
        self, crew: Crew, annotator: Annotator, method: Method, ids: Sequence[str]
    ) -> None:
        self._crew, self._method, self._ids = crew, method, ids
        local = [annotator.panel[name] for name in annotator.in_process]
        self._annotator = Annotator(local, "isolated", crew.asker)
        self._raters = sorted(digest(lasting_name(model)) for model in local)
        frozen = {(c.model, c.category, c.wording) for c in method.codebook.calibration}
        self._lacking = [
            category
            for category in method.codebook.categories
            if category.measurement != "nominal"
            and any((r, category.id, category.wording) not in frozen for r in annotator.in_process)
        ]

    @property
    def are_frozen(self) -> bool:
        return not self._unfitted()

    def estimate(self) -> Estimate:
        """Only what scoring would not ask anyway."""
        total = Estimate()
        for category in self._unfitted():
            pair = example_pair(category)
            if pair is None:
                total += estimate_writing(self._writer.model, self._crew.settings)
            texts = [Segment("", 0, 0, 0, text, 0) for text in pair or ("low", "high")]
            total += self._crew.estimate(
                self._annotator.jobs(self._method.codebook, [category], texts)
            )
        return total

    def calibrated(self) -> Codebook:
        """The codebook with cut points for every in-process rater. May ask models."""
        codebook, scorings = self._method.codebook, self._crew.study.scorings
        if unfitted := self._unfitted():
            self._crew.progress.step("Fitting the in-process raters' cut points")
            tested = codebook.with_categories(*self._examples(unfitted))
            categories = [tested.category(each.id) for each in unfitted]
            fitted = self._annotator.tune(tested, self._tuning_units, categories).calibration
            for category in unfitted:
                own = tuple(each for each in fitted if each.category == category.id)
                scorings.freeze_cut_points(self._key(category), own)
        by_rater: dict[tuple[str, str], Calibration] = {}
        kept = (c for each in self._lacking for c in scorings.cut_points(self._key(each)) or ())
        wordings = {category.id: category.wording for category in codebook.categories}
        for each in (*kept, *codebook.calibration):
            if each.model in self._method.panel and wordings.get(each.category) == each.wording:
                by_rater[each.model, each.category] = each
        return codebook.model_copy(update={"calibration": tuple(by_rater.values())})

    def _unfitted(self) -> list[Category]:
        scorings = self._crew.study.scorings
        return [each for each in self._lacking if scorings.cut_points(self._key(each)) is None]

    def _key(self, category: Category) -> str:
        method = self._method
        asked = [method.codebook.filter, category.id, category.wording, example_pair(category)]
        return digest([self._raters, asked, method.unit, method.segment_words])

    @cached_property
    def _writer(self) -> Writer:
        crew = self._crew
        chosen = crew.settings.writer and crew.open(writer_spec(crew.settings))
        model = chosen or next(iter(self._annotator.panel.values()))
        return Writer(model, crew.asker, self._method.codebook.language)

    def _examples(self, categories: Sequence[Category]) -> list[Category]:
        if all(map(example_pair, categories)):
            return []
        codebook, spoken = self._method.codebook, self._crew.study.corpus.languages()
        brief = Brief(codebook.setting, codebook.language, spoken, self._method.segment_words, None)
        return supply_examples(self._writer, brief, categories)

    @cached_property
    def _tuning_units(self) -> list[Segment]:
        corpus, settings = self._crew.study.corpus, self._crew.settings
        tuning = set(corpus.ids("tuning")).intersection(self._ids)
        ordered = sorted(tuning, key=lambda id_: draw_order(settings.seed, id_))
        by_transcript = (units_of(corpus.get(id_), self._method) for id_ in ordered)
        return draw_segments(by_transcript, settings.tuning_segments, settings.seed)
