"""What a run will take and what it can show, worked out before any model is asked."""

from contextlib import suppress
from functools import cached_property

from cdqi.agents.adapter import MOST_PROPOSALS
from cdqi.agents.critic import STRATEGIES
from cdqi.agents.drafting import SMALL_WRITER_CATEGORIES
from cdqi.codebooks.files import load_codebook
from cdqi.codebooks.schema import Codebook
from cdqi.errors import InputError
from cdqi.graphs.induction_context import is_borrowed, next_sealed_sample, sample_segments
from cdqi.graphs.tuning_steps import reworded_per_round
from cdqi.languages import language_name
from cdqi.models.interface import Model, Request
from cdqi.models.local.checkpoint import Checkpoint
from cdqi.models.local.model import LocalModel
from cdqi.models.prices import estimate_tokens
from cdqi.tools.decision import (
    INTERVAL_SLACK,
    MIN_SEALED_SEGMENTS,
    MIN_SEALED_TRANSCRIPTS,
    expected_half_width,
)
from cdqi.transcripts.values import Segment
from cdqi.wording import counted, duration
from cdqi.workflows.crew import cost_line, downloads_line
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.team import Team

_USUAL_CATEGORIES = 6
_DRAFTING_REQUESTS, _SMALL_DRAFTING_REQUESTS = 15, 6
_LONG_RUN_SECONDS = 2 * 3600


class Notice:
    def __init__(self, team: Team) -> None:
        self.team, self.study, self.settings = team, team.study, team.settings
        self.start, self.annotator, self.models = team.start, team.annotator, team.crew.models
        self._sealed, self._reused = next_sealed_sample(self.study, self.settings)

    def lines(self) -> list[str]:
        corpus = self.study.corpus
        drafting, tuning, sealed = (len(corpus.ids(p)) for p in ("drafting", "tuning", "sealed"))
        lines = [
            f"Panel: {', '.join(self.annotator.panel)}.",
            f"Writer: {self.team.writer.spec}.",
            f"Transcripts: {drafting} for drafting, {tuning} for tuning, {sealed} sealed. "
            f"Segments of up to {self.settings.segment_words:,} words: {len(self._tuning)} for "
            f"tuning, {len(self._sealed)} sealed.",
            self._downloads(),
            self._time(),
            self._money(),
            self._languages(),
            self._precision(),
        ]
        return list(filter(None, lines))

    def check_length(self) -> str:
        """Raises unless every rater can hold the longest prompt. May download local models."""
        for model, requests in self._measuring.items():
            longest = sorted(requests, key=_estimated_tokens)[-20:]
            if isinstance(model, LocalModel):
                for request in longest:
                    model.require_room(request)
            elif model.context_tokens and _estimated_tokens(longest[-1]) > model.context_tokens:
                raise InputError(
                    f"A prompt needs about {_estimated_tokens(longest[-1]):,} tokens, beyond the "
                    f"context of {model.spec} ({model.context_tokens:,}). Lower --segment-words, "
                    "or choose a model with a longer context."
                )
        unknown = [name for name, model in self.annotator.panel.items() if not model.context_tokens]
        if unknown:
            return (
                f"Length: the context of {', '.join(unknown)} is unknown; a cut prompt is refused."
            )
        return "Length: the longest segment fits every rater's context."

    @cached_property
    def _tuning(self) -> list[Segment]:
        return sample_segments(self.study, self.settings, "tuning")

    @cached_property
    def _codebook(self) -> Codebook:
        """The codebook, or before it is drafted a built-in one of the likely size."""
        if isinstance(self.start, Codebook):
            return self.start
        small = self.team.writer.is_small
        size = self.settings.categories or (SMALL_WRITER_CATEGORIES if small else _USUAL_CATEGORIES)
        like = load_codebook("bottom-up-corrected")
        return like.model_copy(update={"categories": (like.categories * 2)[:size]})

    @cached_property
    def _measuring(self) -> dict[Model, list[Request]]:
        segments = [*self._tuning, *self._sealed]
        return self.annotator.jobs(self._codebook, self._codebook.categories, segments)

    @cached_property
    def range(self) -> tuple[Estimate, Estimate]:
        """With no round of the critic, and with all of them."""
        team, codebook = self.team, self._codebook
        least = team.rating(self._measuring)
        if isinstance(self.start, str):
            least += team.writing() * (
                _SMALL_DRAFTING_REQUESTS if team.writer.is_small else _DRAFTING_REQUESTS
            )
        elif self.settings.max_rounds and is_borrowed(self.start, self.study, self.settings):
            least += team.writing() * (1 + MOST_PROPOSALS)
        race = team.rating(self.annotator.jobs(codebook, codebook.categories[:1], self._tuning))
        return least, least + (race + team.writing()) * self._candidates

    @property
    def _candidates(self) -> int:
        """The most rewordings that a run can race."""
        categories = self._codebook.categories[: reworded_per_round(self.settings, self.annotator)]
        each = 1 if self.annotator.in_process else len(STRATEGIES)
        return self.settings.max_rounds * len(categories) * each

    def _downloads(self) -> str:
        embedder = Checkpoint(self.team.embedder.name)
        wanted = []
        with suppress(InputError):  # it may be cached in another format; if not, loading says so
            if isinstance(self.start, str) and not embedder.is_folder and embedder.download_bytes:
                wanted.append(embedder)
        return downloads_line(self.models, wanted)

    def _time(self) -> str:
        least, most = (each.seconds for each in self.range)
        line = f"Time: roughly {duration(least)}"
        if duration(most) != duration(least):
            line += f", or {duration(most)} if the critic uses every round"
        if any(isinstance(model, LocalModel) for model in self.models):
            line += ", on this processor (a GPU is used where there is one, and is far faster)"
        if least > _LONG_RUN_SECONDS:
            line += ". To shorten it, lower --segment-words, --tuning-segments or --sealed-segments"
        return f"{line}. Answers already in the study are not asked for again."

    def _money(self) -> str:
        least, most = self.range
        return cost_line(least, self.models, f", or ${most.dollars:.2f} with every critic round")

    def _languages(self) -> str:
        spoken = [code for code in self.study.corpus.languages() if code != "und"]
        names = " and ".join(map(language_name, spoken)) or "an unknown language"
        known = {m: m.languages for m in self.models if isinstance(m, LocalModel) and m.languages}
        untrained = [str(m.spec) for m, trained in known.items() if set(spoken) - set(trained)]
        if untrained:
            return (
                f"Language: the transcripts are in {names}, which is outside the training of "
                f"{', '.join(untrained)}. Expect poor ratings; name other models with --panel."
            )
        if spoken and len(known) == len(self.models):
            return f"Language: {names}, which every model was trained on."
        return f"Language: {names}. Check that each model can read it."

    def _precision(self) -> str:
        segments = len(self._sealed)
        transcripts = len({segment.transcript_id for segment in self._sealed})
        if self._reused:
            return (
                "Precision: every sealed segment has been used, so a new wording cannot be "
                "certified until you add transcripts."
            )
        panel = len(self.annotator.panel), len(self._codebook.categories)
        width = expected_half_width(segments, transcripts, *panel)
        line = f"Precision: {counted(segments, 'sealed segment')}"
        line += f" from {counted(transcripts, 'transcript')}"
        line += f" give α to about ±{width:.2f}" if width else " give α no interval"
        if segments < MIN_SEALED_SEGMENTS or transcripts < MIN_SEALED_TRANSCRIPTS:
            return f"{line}: too few for a certificate, though the codebook is still refined."
        if width and width > INTERVAL_SLACK:
            return f"{line}, so only an α well above the threshold can be certified."
        return f"{line}."


def _estimated_tokens(request: Request) -> int:
    return estimate_tokens(request.system + request.prefix + request.suffix) + request.answer_tokens
