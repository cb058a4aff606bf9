import json

import numpy as np
import pytest
from scipy.stats import spearmanr
from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app
from cdqi.codebooks.files import load_codebook
from cdqi.errors import InputError
from cdqi.store.study import StudyStore
from cdqi.tools.alpha import krippendorff_alpha
from cdqi.tools.jackknife import standard_error, t_quantile
from cdqi.workflows.category_overlap import category_overlap
from cdqi.workflows.comparison import Comparison
from cdqi.workflows.proxy_result import Proxy
from tests.literature.fakes import HashingEmbedder
from tests.servers.server import serve
from tests.simulated import CLEAR, Brain, write_codebook, write_corpus
from tests.simulated_codebooks import MEASURES, covered

PANEL = "openai:a,openai:b"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparing")
    study = Study(folder / "study")
    with serve(Brain()) as server, pytest.MonkeyPatch.context() as patch:
        for name, value in server.environment().items():
            patch.setenv(name, value)
        options = {"panel": PANEL, "segment_words": 40}
        vague = write_codebook(folder / "vague.yaml", respect="Vague.")
        study.score(write_corpus(folder / "corpus", 10, 4), codebook=vague, **options)
        clear = write_codebook(folder / "clear.yaml", respect=CLEAR, reasons="Hazy.")
        study.score(write_corpus(folder / "more", 1, 4, first=10), codebook=clear, **options)
    means = {f"meeting{n}": n * 7 % 11 / 11 for n in range(11)}
    with StudyStore(study.folder) as store:
        store.results.save("proxy", "openai:judge", Proxy("openai:judge", means))
        store.results.save("proxy", "openai:a", Proxy("openai:a", means))
    return study


def alpha(study, name, transcripts):
    with StudyStore(study.folder) as store:
        ratings = store.scorings.table(store.scorings.find(name), transcripts).ratings()
    return np.mean([krippendorff_alpha(each.scores, "ordinal") for each in ratings.values()])


def test_only_shared_transcripts_outside_the_drafting_part_count(study):
    result = study.compare()
    with StudyStore(study.folder) as store:
        drafting = set(store.corpus.ids("drafting"))
        assert store.results.load("comparison", Comparison) == result
    assert drafting and set(result.transcripts) == {f"meeting{n}" for n in range(10)} - drafting
    expected = [alpha(study, name, result.transcripts) for name in ("clear", "vague")]
    assert result.to_frame().alpha.tolist() == pytest.approx(expected)
    clear = result.scorings[0]
    assert (clear.most_reliable.id, clear.least_reliable.id) == ("respect", "reasons")


def test_the_interval_is_a_jackknife_of_the_difference_over_transcripts(study):
    result = study.compare("vague", "clear")
    ids, found = result.transcripts, result.differences[0]
    rests = [set(ids) - {id_} for id_ in ids]
    gaps = np.array([alpha(study, "vague", rest) - alpha(study, "clear", rest) for rest in rests])
    gap = alpha(study, "vague", ids) - alpha(study, "clear", ids)
    reach = t_quantile(0.975, len(ids) - 1) * standard_error(gaps)
    assert (found.measure, found.difference) == ("alpha", pytest.approx(gap))
    assert found.interval == pytest.approx((gap - reach, gap + reach))


def test_paired_intervals_cover_the_truth():
    runs = [covered(seed, 12) for seed in range(100)]
    assert all(sum(run[name] for run in runs) >= 89 for name in MEASURES)


def test_the_proxy_is_that_of_an_independent_judge(study):
    result = study.compare("clear")
    own = [each for each in study.scores("clear").transcripts if each.id in result.transcripts]
    proxy, [row] = [result.proxy_means[each.id] for each in own], result.scorings
    assert result.proxy_judge == "openai:judge" and not result.differences
    assert row.proxy_rho == pytest.approx(spearmanr([each.cdqi for each in own], proxy)[0])
    by_model = spearmanr([each.models["openai:b"] for each in own], proxy)[0]
    assert row.proxy_rho_by_model["openai:b"] == pytest.approx(by_model)


def test_names(study):
    assert study.compare(str(study.folder.parent / "clear.yaml")).name == "clear"
    with pytest.raises(InputError, match=f"cdqi score --codebook hybrid --panel {PANEL}"):
        study.compare("clear", "hybrid")
    with pytest.raises(InputError, match="This study has: vague, clear"):
        study.compare("nope")
    with pytest.raises(InputError, match="named twice"):
        study.compare(["clear", "clear"])


def test_the_command(study):
    arguments = ["compare", "--study", study.folder]
    shown = CliRunner().invoke(app, arguments).stdout
    assert "clear − vague" in shown and "ρ with the proxy" in shown and "(unique)" in shown
    printed = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert {each["measure"] for each in printed["differences"]} == {*MEASURES, "proxy_rho"}


def test_shared_and_unique_categories():
    books = {name: load_codebook(name) for name in ("top-down", "hybrid", "bottom-up-english")}
    found = {(each.scores, each.id): each for each in category_overlap(books)}
    respect = found["top-down", "respect"].counterparts
    assert [each.id for each in respect] == ["civility", "respectful_engagement"]
    assert found["bottom-up-english", "emotional_regulation"].status == "unique"


def test_another_language_is_unknown_unless_matched_by_meaning():
    books = {name: load_codebook(name) for name in ("hybrid", "bottom-up-hebrew")}
    assert {each.status for each in category_overlap(books)} == {"unknown"}
    books["bottom-up-hebrew"] = books["hybrid"].model_copy(update={"language": "he"})
    found = category_overlap(books, HashingEmbedder())
    assert all([each.id] == [other.id for other in each.counterparts] for each in found)
