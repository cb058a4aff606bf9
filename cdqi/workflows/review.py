"""A paused run in a person's hands. Every change is saved before the method returns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from cdqi.agents.critic import STRATEGIES
from cdqi.agents.progress import Progress
from cdqi.codebooks.files import load_codebook
from cdqi.codebooks.schema import Category, Codebook
from cdqi.codebooks.versions import next_version, replacing
from cdqi.errors import InputError
from cdqi.graphs.induction_context import Context, State, codebook_of, next_sealed_sample, stored
from cdqi.graphs.review_values import LOCKED, TRIAL_SEGMENTS, UNLOCKED, Action, Offer, card_key
from cdqi.literature.passages import Passage
from cdqi.models.meter import Meter
from cdqi.store.reviews import Card, Case
from cdqi.store.runs import Run
from cdqi.store.settings import Settings, load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.tools.reliability import mean_if_all_defined
from cdqi.workflows.crew import Crew
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.induction_result import InductionResult, deliver
from cdqi.workflows.team import Team

_SEARCH_RESULTS = 8


class SavedJob(BaseModel):
    settings: Settings
    start: str | Codebook


class Review:
    def __init__(
        self,
        study: StudyStore,
        run: Run,
        job: SavedJob,
        state: State,
        by: str | None,
        meter: Meter,
        progress: Progress,
    ) -> None:
        self.study, self.run, self.author = study, run, f"person:{by}" if by else "person"
        # Keys, prices and timeouts may have been corrected since the run began.
        models = load_settings(settings_path(study.folder)).models
        self.settings = job.settings.model_copy(update={"models": models})
        self._start, self._meter, self._progress = job.start, meter, progress
        self._cards: dict[str, Card | None] = {}
        self._load(state)

    @property
    def alpha(self) -> float | None:
        """The mean on tuning segments, once every category is measured."""
        cards = map(self.card, self.codebook.categories)
        return mean_if_all_defined([card.alpha if card else None for card in cards])

    @property
    def offers(self) -> list[Offer]:
        """Proposals for the wordings now in use."""
        wordings = {(each.id, each.wording) for each in self.codebook.categories}
        return [offer for offer in self._offers if (offer.revised.id, offer.replaces) in wordings]

    @property
    def already_looked(self) -> bool:
        """Whether this very wording has had its look at sealed segments."""
        return self.codebook.wording in self._state["looks"]

    def card(self, category: Category) -> Card | None:
        """None until this wording has been measured."""
        key = card_key(self._state, self.codebook, category, self.settings.mode)
        if key not in self._cards:
            self._cards[key] = self.study.reviews.card(self.run, key)
        return self._cards[key]

    def trend(self, category: Category) -> list[float | None]:
        return self._state["trends"].get(category.id, [])

    def rulings(self, category: Category) -> dict[str, int | None]:
        return self.study.reviews.rulings(category)

    def rule(self, category: Category, case: Case, level: int | None) -> None:
        self.study.reviews.rule(category, case, level, self.author)

    def withdraw(self, category: Category, case: Case) -> None:
        self.study.reviews.withdraw(category, case)

    def replace(
        self, old: Category, new: Category, reason: str, offer: Offer | None = None
    ) -> None:
        """Edit, rename or lock a category. `offer` is the proposal that `new` began as."""
        if new.id != old.id and new.id in {each.id for each in self.codebook.categories}:
            raise InputError(f"Another category has the id {new.id}. Choose a different one.")
        author = self.author
        if offer:
            self._close(offer, "accepted")
            verb = "accepted" if new.wording == offer.revised.wording else "edited"
            author = (
                offer.author if offer.author == author else f"{offer.author}, {verb} by {author}"
            )
        before = self.card(old)
        after = self.card(new) if self.settings.mode == "isolated" else None
        alphas = (before.alpha if before else None, after.alpha if after else None)
        categories = replacing(self.codebook, [old.id], [new])
        self._commit(next_version(self.codebook, categories, author, reason, new.id, alphas))

    def toggle_lock(self, category: Category) -> None:
        toggled = category.model_copy(update={"locked": not category.locked})
        self.replace(category, toggled, LOCKED if toggled.locked else UNLOCKED)

    def drop(self, category: Category, reason: str) -> None:
        if len(self.codebook.categories) == 1:
            raise InputError("A codebook needs at least one category.")
        rest = replacing(self.codebook, [category.id], [])
        self._change_whole(rest, f"Dropped {category.name}. {reason}")

    def version(self, number: int) -> Codebook:
        path = self.study.version_path(self.run.name, number)
        if not path.exists():
            raise InputError(f"This run has no version {number}.")
        return load_codebook(path)

    def go_back(self, number: int, reason: str) -> None:
        """The earlier wording becomes a new version, so that nothing in between is lost."""
        self._change_whole(
            self.version(number).categories, f"Went back to version {number}. {reason}"
        )

    def accept(self, offer: Offer) -> None:
        old = self.codebook.category(offer.revised.id)
        new = offer.revised.model_copy(update={"locked": old.locked, "sources": old.sources})
        self.replace(old, new, offer.trial.diagnosis, offer)

    def reject(self, offer: Offer) -> None:
        self._close(offer, "rejected")
        self._commit(self.codebook)

    def search(self, query: str, *, papers: bool) -> list[Passage]:
        """Transcripts are searched in the drafting and tuning parts only."""
        corpus = self.study.corpus
        unsealed = (
            [] if papers else [*corpus.transcripts("drafting"), *corpus.transcripts("tuning")]
        )
        self._progress.step("Searching; the first search also builds the index")
        with self._context.library(unsealed) as library:
            return (library.search_papers if papers else library.search_transcripts)(
                query, _SEARCH_RESULTS
            )

    def estimate(self, action: Action) -> Estimate:
        """What `perform` would take, at most."""
        team, codebook, tuning = self._team(), self.codebook, self._context.tuning_segments
        annotator = team.annotator

        def rating(
            book: Codebook, categories: Sequence[Category], size: int | None = None
        ) -> Estimate:
            jobs = annotator.jobs(book, categories, tuning[:size])
            return team.rating(annotator.asker.unanswered(jobs))

        if action.wording:
            tried = codebook.with_categories(action.wording)
            present = rating(codebook, [codebook.category(action.wording.id)], TRIAL_SEGMENTS)
            return present + rating(tried, [action.wording], TRIAL_SEGMENTS)
        if action.kind == "write":
            return team.writing() * (2 * len(action.plans))
        if action.kind == "advise":
            categories = list(map(codebook.category, action.categories))
            race = team.rating(annotator.jobs(codebook, categories[:1], tuning))
            candidates = 1 if action.instruction or annotator.in_process else len(STRATEGIES)
            if not all(map(self.card, categories)):
                return team.writing() * len(categories)
            return rating(codebook, categories) + (team.writing() + race) * (
                len(categories) * candidates
            )
        total = rating(codebook, codebook.categories)
        if action.kind == "certify" and not self.already_looked:
            sealed, _ = next_sealed_sample(self.study, self.settings)
            total += team.rating(annotator.jobs(codebook, codebook.categories, sealed))
        return total

    def perform(self, action: Action) -> InductionResult | None:
        """Ask the models. The result, once the run has been certified."""
        from cdqi.graphs.induction import resume_review

        context = self._team().context(self.run, interactive=True)
        signed = action.model_copy(update={"author": self.author, "alpha_before": self.alpha})
        resume_review(context, self._state, signed)
        if paused := self.study.reviews.latest(self.run.name):
            self._cards.clear()
            self._load(paused[2])
            return None
        return deliver(self.study, self.run, self._meter, self._progress)

    def _team(self) -> Team:
        """A new one for each step, so that a request that failed is asked again."""
        crew = Crew(self.study, self.settings, Terms(), self._progress, self._meter)
        return Team(crew, self._start)

    @cached_property
    def _context(self) -> Context:
        return self._team().context(self.run, interactive=True)

    def _load(self, state: State) -> None:
        self._state, self.codebook = state, codebook_of(state)
        self._offers = [Offer(**each) for each in state["proposals"]]
        self.news = state.get("news", "")
        self.spent = self.study.judgments.spent()

    def _change_whole(self, categories: Sequence[Category], reason: str) -> None:
        alphas = (self.alpha, None)
        self._commit(next_version(self.codebook, categories, self.author, reason, None, alphas))

    def _close(self, offer: Offer, outcome: str) -> None:
        reason = "The researcher rejected it." if outcome == "rejected" else offer.trial.reason
        trial = offer.trial.model_copy(update={"outcome": outcome, "reason": reason})
        self._offers.remove(offer)
        self._state["trials"] = [*self._state["trials"], trial.model_dump(mode="json")]

    def _commit(self, codebook: Codebook) -> None:
        self.codebook = codebook
        proposals = [offer.model_dump(mode="json") for offer in self._offers]
        self._state |= {"codebook": stored(codebook), "proposals": proposals, "news": ""}
        self.study.reviews.save_state(self.run, self._state)
        self.study.keep_version(codebook)


@contextmanager
def open_review(
    folder: Path, name: str | None, by: str | None, budget: float | None, progress: Progress
) -> Iterator[Review]:
    with StudyStore(folder) as study, study.long_run():
        if (paused := study.reviews.latest(name)) is None:
            raise InputError(
                f"No such run in {folder} is waiting for review. Start one with `cdqi induce "
                "--interactive`. To continue a run that was stopped before its first pause, or "
                "an unattended one, repeat its command."
            )
        run, job, state = paused
        study.reviews.open(run, job)
        yield Review(study, run, SavedJob(**job), state, by, Meter(budget), progress)
