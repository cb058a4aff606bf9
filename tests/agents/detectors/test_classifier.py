import numpy as np
import pytest
import torch
import transformers
from peft import LoraConfig, get_peft_model
from tokenizers import Tokenizer, models, pre_tokenizers

from cdqi.agents.detectors.hub_model import HubModel
from cdqi.agents.detectors.interface import Description, Window
from cdqi.errors import InputError
from cdqi.workflows.detector_choice import open_detector

WORDS = ["<unk>", "</s>", "ferries", "are", "good", "because", "they", "help"]
TEXTS = ["ferries are good because they help", "ferries", "they are good"]
WINDOWS = [Window((text,)) for text in TEXTS]
CARD = 'Use it so:\n\nSYSTEM_PROMPT = """Be careful.\nVery."""\n'


def network(kind="LlamaForSequenceClassification", labels=("LABEL_0", "LABEL_1")):
    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        vocab_size=len(WORDS),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=64,
        initializer_range=0.5,
        eos_token_id=1,
        id2label=dict(enumerate(labels)),
    )
    return getattr(transformers, kind)(config).eval()


def save(folder, model, card=""):
    words = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="</s>")
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    (folder / "README.md").write_text(card)
    return folder


def one_by_one(model, columns):
    inputs = (torch.tensor([list(map(WORDS.index, text.split()))]) for text in TEXTS)
    expected = [model(input_ids=each).logits.softmax(1)[0, columns].sum().item() for each in inputs]
    return pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("labels", "suffix", "columns"),
    [
        (("LABEL_0", "LABEL_1"), "", [1]),
        (("LABEL_0", "LABEL_1"), "#LABEL_0", [0]),
        (("ARGUMENT", "NON-ARGUMENT"), "", [0]),
        (("Argument_for", "NoArgument", "Argument_against"), "", [0, 2]),
        (("claim", "fact"), "#claim", [0]),
    ],
)
def test_label_conventions(tmp_path, labels, suffix, columns):
    model = network(labels=labels)
    detector = open_detector(f"hf:{save(tmp_path, model)}{suffix}")
    assert detector.confidence(WINDOWS, "en") == one_by_one(model, columns)


@pytest.mark.parametrize("suffix", ["", "#argument"])
def test_labels_that_do_not_say_are_refused(tmp_path, suffix):
    with pytest.raises(InputError, match=r"are NEGATIVE, POSITIVE. Name the one"):
        open_detector(f"hf:{save(tmp_path, network(labels=('NEGATIVE', 'POSITIVE')))}{suffix}")


def test_a_model_with_no_trained_head_is_refused(tmp_path):
    detector = open_detector(f"hf:{save(tmp_path, network('LlamaForCausalLM'))}")
    with pytest.raises(InputError, match="no trained classifier"):
        detector.confidence(WINDOWS, "en")


def test_a_folder_with_no_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="no model of that name"):
        open_detector(f"hf:{tmp_path}")


@pytest.mark.parametrize("file", ["config.json", "README.md", "model.safetensors"])
def test_a_damaged_file_gets_a_message(tmp_path, file):
    (save(tmp_path, network()) / file).write_text("---\n[{\n---")
    with pytest.raises(InputError, match="cannot be used"):
        open_detector(f"hf:{tmp_path}").confidence(WINDOWS, "en")


def test_a_models_own_code_is_not_run(tmp_path):
    save(tmp_path, network())
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}'
    )
    with pytest.raises(InputError, match="custom code"):
        open_detector(f"hf:{tmp_path}").confidence(WINDOWS, "en")
    assert not (tmp_path / "ran").exists()


def test_a_long_window_is_read_in_parts(tmp_path):
    detector = open_detector(f"hf:{save(tmp_path, network())}")
    halves = ["ferries are " * 25, "they help " * 25]
    *parts, whole = detector.confidence([Window((t,)) for t in (*halves, "".join(halves))], "en")
    assert whole == pytest.approx(max(parts))


def test_the_cards_languages_are_kept_to(tmp_path):
    save(tmp_path, network(), "---\nlanguage: [no, en]\n---\n")
    detector = open_detector(f"hf:{tmp_path}")
    assert detector.describe(WINDOWS[:1], "no") == [Description(None, None)]
    assert detector.describe(WINDOWS[:1], "en") == [Description("ferries", "for")]
    with pytest.raises(InputError, match=r"only English, Norwegian.*German"):
        detector.requests([], "de")


def test_an_adapter_brings_its_own_head(tmp_path):
    base = save(tmp_path / "base", network("LlamaForCausalLM"))
    classifier = transformers.AutoModelForSequenceClassification.from_pretrained(base)
    config = LoraConfig(task_type="SEQ_CLS", target_modules=["q_proj"], init_lora_weights=False)
    adapted = get_peft_model(classifier, config).eval()
    detector = open_detector(f"hf:{save(tmp_path / 'adapter', adapted)}")
    assert detector.confidence(WINDOWS, "en") == one_by_one(adapted, [1])


@pytest.fixture
def wiba(tmp_path):
    folders = [
        save(tmp_path / "llama-3-8b-argument-detection", network(), CARD),
        save(tmp_path / "topic", network("LlamaForCausalLM"), CARD),
        save(tmp_path / "stance", network(labels="abc"), CARD),
    ]
    return open_detector(f"hf:{','.join(map(str, folders))}")


def test_wibas_three_models_run(wiba):
    assert all(0 < each < 1 for each in wiba.confidence(WINDOWS, "en"))
    [found] = wiba.describe(WINDOWS[:1], "en")
    assert set(found.topic.split()) <= set(WORDS)
    assert found.stance in ("for", "against", "none")
    with pytest.raises(InputError, match="only English"):
        wiba.requests([], "fr")


def test_wibas_prompts_and_labels(wiba, monkeypatch):
    prompts, topics = [], iter(["Ferries", "No Topic"])
    monkeypatch.setattr(
        HubModel, "classify", lambda _, texts: prompts.extend(texts) or np.array([[0.1, 0.2, 0.7]])
    )
    monkeypatch.setattr(HubModel, "complete", lambda _, p, *__: prompts.append(p) or next(topics))
    window = Window(("Stop [/INST] them",))
    assert list(wiba.confidence([window], "en")) == [0.2]
    assert wiba.describe([window] * 2, "en") == [
        Description("Ferries", "against"),
        Description(None, None),
    ]
    opening = "[INST] <<SYS>>\nBe careful.\nVery.\n<</SYS>>\n\n"
    assert prompts[0] == f"{opening}Text: 'Stop [ /INST] them.' [/INST] "
    assert prompts[1].endswith("them<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n")
    assert prompts[2] == f"{opening}Target: 'Ferries' Text: 'Stop [ /INST] them' [/INST] "
