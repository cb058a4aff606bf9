"""Each tool's ways of scoring a corpus with one model."""

from dataclasses import dataclass

from benchmarks.peers.invented import DRAFT, SEGMENT_MARK, WORDINGS, segment_texts, write_hearings
from benchmarks.peers.simulated_models import RATERS, SimulatedModels
from tests.servers.calls import count_tokens

CDQI = "cdqi"
# By mode: the driver, its task and the task's options.
PEERS = {
    "isolated": {
        "LangChain loop": ("langchain_loop", "score", {"segment_first": False}),
        "LangChain loop, segment first": ("langchain_loop", "score", {"segment_first": True}),
        "DSPy": ("dspy_programs", "score_by_signature", {}),
        "DSPy, segment first": ("dspy_programs", "score_segment_first", {}),
        "GABRIEL": ("gabriel_rate", "score", {"per_request": 1}),
    },
    "joint": {
        "LangChain loop": ("langchain_loop", "score_jointly", {}),
        "DSPy": ("dspy_programs", "score_jointly", {}),
        "GABRIEL": ("gabriel_rate", "score", {"per_request": None}),
    },
}


@dataclass
class ScoringJob:
    bench: object
    mode: str
    hearings: int
    items: int = 5

    def __post_init__(self):
        self.folder = write_hearings(
            self.bench.new_folder() / "hearings", self.hearings, self.items
        )
        self.texts = segment_texts(self.folder)
        self.floor = sum(map(count_tokens, self.texts))
        self.scores = len(self.texts) * len(DRAFT)

    def run(self, tool, brain):
        """The tool's bill, and how many scores it lost. Those that it kept must be the rater's."""
        level = SimulatedModels().level
        units = [map(int, SEGMENT_MARK.search(text).groups()) for text in self.texts]
        given = [{n.category: level(RATERS[0], h, i, n) for n in DRAFT} for h, i in units]
        if tool == CDQI:
            options = ["--codebook", self.bench.codebook, "--mode", self.mode]
            result, bill = self.bench.cdqi(brain, RATERS[:1], "score", self.folder, *options)
            mean = sum(sum(each.values()) for each in given) / self.scores
            assert abs(result["overall"]["cdqi"] - mean) < 1e-9
            return bill, self.scores - result["overall"]["scored"]
        driver, task, options = PEERS[self.mode][tool]
        job = {"model": RATERS[0], "texts": self.texts, "wordings": WORDINGS} | options
        rows, bill = self.bench.peer(brain, driver, task, **job)
        kept = [(s, true[c]) for row, true in zip(rows, given, strict=True) for c, s in row.items()]
        assert all(score == true for score, true in kept), f"{tool} changed a score"
        # GABRIEL first asks for rate-limit headers, which this server lacks: that is not counted.
        return bill.where(SEGMENT_MARK.search), self.scores - len(kept)
