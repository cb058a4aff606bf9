"""A Hugging Face classifier or topic writer, whole or as an adapter. Its own code is never run."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cdqi.errors import InputError

_BATCH = 8
_LONGEST_INPUT = 2048  # tokens


class HubModel:
    """Loaded at first use, and then kept."""

    def __init__(self, name: str, labels: int | None = None) -> None:
        self.name, self._label_count = name, labels
        folder = Path(name).expanduser()
        self._folder = folder if folder.is_dir() else None
        self._source = str(self._folder or name)

    @property
    def identity(self) -> object:
        """A folder's weights can change under the same name."""
        files = sorted(self._folder.iterdir()) if self._folder else []
        return [self.name, *([f.name, f.stat().st_size, f.stat().st_mtime_ns] for f in files)]

    @cached_property
    def card(self) -> str:
        return self._read("README.md") or ""

    @cached_property
    def labels(self) -> list[str]:
        """Known without downloading the weights."""
        config = self._settings("config.json")
        if not config and not self._adapter:
            raise self.unusable("no model of that name was found")
        named = {int(at): str(label) for at, label in config.get("id2label", {}).items()}
        count = self._label_count or len(named) or 2
        return [named.get(at, f"LABEL_{at}") for at in range(count)]

    @cached_property
    def room(self) -> int:
        """The tokens that one input may have."""
        positions = getattr(self._classifier.config, "max_position_embeddings", _LONGEST_INPUT)
        # RoBERTa's count of positions includes two that it never uses.
        longest = min(self._tokenizer.model_max_length, positions - 2, _LONGEST_INPUT)
        return int(longest - self._tokenizer.num_special_tokens_to_add())

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    def classify(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """For each text, the probability of each label."""
        import torch

        found = np.zeros((len(texts), len(self.labels)))
        by_length = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        for start in range(0, len(texts), _BATCH):
            some, network = by_length[start : start + _BATCH], self._classifier
            inputs = self._tokenizer([texts[at] for at in some], padding=True, return_tensors="pt")
            with torch.inference_mode():
                logits = network(**inputs.to(network.device)).logits.float().cpu()
            apart = network.config.problem_type == "multi_label_classification"
            found[some] = logits.sigmoid() if apart or logits.shape[1] == 1 else logits.softmax(1)
        return found

    def complete(self, prompt: str, tokens: int, end: str) -> str:
        inputs = self._tokenizer(prompt, return_tensors="pt", return_token_type_ids=False)
        written = self._writer.generate(
            **inputs.to(self._writer.device), max_new_tokens=tokens, do_sample=False
        )
        new = written[0, inputs["input_ids"].shape[1] :]
        text = self._tokenizer.decode(new).partition(end)[0]
        return str(text.partition(self._tokenizer.eos_token or end)[0].strip())

    def unusable(self, cause: str) -> InputError:
        return InputError(
            f"hf:{self.name} cannot be used: {cause}. Check the name, your connection and your "
            "access to the model, or give a folder that holds it."
        )

    @cached_property
    def _adapter(self) -> dict[str, Any]:
        return self._settings("adapter_config.json")

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        tokenizer = self._loaded(AutoTokenizer, self._source)
        # The padding token of WIBA's detector lies outside its base model's vocabulary.
        if tokenizer.eos_token and (self._adapter or not tokenizer.pad_token):
            tokenizer.pad_token = tokenizer.eos_token
        return tokenizer

    @cached_property
    def _classifier(self) -> Any:
        from transformers import AutoModelForSequenceClassification

        source = self._adapter.get("base_model_name_or_path", self._source)
        options = {"num_labels": len(self.labels), "output_loading_info": True}
        adapted = self._adapter and self._adapted_kind()  # fails before the base is downloaded
        network, report = self._loaded(AutoModelForSequenceClassification, source, **options)
        network.config.pad_token_id = self._tokenizer.pad_token_id
        has_head = self._adapter.get("task_type") == "SEQ_CLS" or not report["missing_keys"]
        if not has_head:
            raise InputError(
                f"hf:{self.name} has no trained classifier, so its answers would be random. "
                "Name a model that was fine-tuned to detect arguments."
            )
        return _placed(self._loaded(adapted, network, self._source) if adapted else network)

    @cached_property
    def _writer(self) -> Any:
        from transformers import AutoModelForCausalLM

        network = self._loaded(AutoModelForCausalLM, self._source)
        return network if getattr(network, "is_quantized", False) else _placed(network)

    def _adapted_kind(self) -> Any:
        try:
            from peft import PeftModel
        except ImportError as error:
            raise InputError(f"hf:{self.name} is an adapter. Run: pip install peft") from error
        return PeftModel

    def _loaded(self, kind: Any, *source: Any, **options: Any) -> Any:
        try:
            return kind.from_pretrained(*source, trust_remote_code=False, **options)
        except Exception as error:  # each library under it has errors of its own
            raise self.unusable(re.split(r"\.?\n", str(error).strip())[0].rstrip(".")) from error

    def _settings(self, file: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self._read(file) or "{}"))
        except ValueError as error:
            raise self.unusable(f"its {file} is not valid JSON") from error

    def _read(self, file: str) -> str | None:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError

        try:
            path = self._folder / file if self._folder else Path(hf_hub_download(self.name, file))
            return path.read_text(encoding="utf-8")
        except FileNotFoundError, EntryNotFoundError:
            return None
        except Exception as error:  # the hub raises its HTTP library's errors as well as its own
            raise self.unusable(f"it could not be read ({type(error).__name__})") from error


def _placed(network: Any) -> Any:
    import torch

    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return (network.to(accelerator) if accelerator else network.float()).eval()
