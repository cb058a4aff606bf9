"""Loading weights onto the best device, one model at a time."""

import gc
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM

from cdqi.errors import InputError
from cdqi.models.local.layers import Float32Linear, Int8Linear, has_onednn

# Layers that models only ever call, and so can be swapped without their `weight`.
_PROJECTIONS = tuple(f".{part}_proj" for part in ("q", "k", "v", "o", "gate", "up", "down"))
_HEAD = "lm_head"

_loaded: dict[tuple[Path, bool], Any] = {}


def load_network(folder: Path, int8: bool = False) -> Any:
    if int8 and not has_onednn():
        raise InputError("int8 needs an x86 processor. Take `int8 = true` out of study.toml.")
    if (folder, int8) not in _loaded:
        unload_network()
        try:
            # Unmapped, each 16-bit layer is freed as it is converted, which lowers peak memory.
            network = AutoModelForCausalLM.from_pretrained(folder, dtype="auto", disable_mmap=True)
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"The model in {folder} does not load: {cause}") from error
        _loaded[folder, int8] = _place(network, int8).eval()
    return _loaded[folder, int8]


def unload_network() -> None:
    _loaded.clear()
    gc.collect()
    if torch.cuda.is_available():
        torch.cuda.empty_cache()


def _place(network: Any, int8: bool) -> Any:
    if not int8 and (accelerator := torch.accelerator.current_accelerator(check_available=True)):
        return network.to(accelerator)
    if has_onednn():
        names = [
            name
            for name, module in network.named_modules()
            if type(module) is torch.nn.Linear and name.endswith((*_PROJECTIONS, _HEAD))
        ]
        for name in names:
            layer = Int8Linear if int8 and name.endswith(_PROJECTIONS) else Float32Linear
            network.set_submodule(name, layer(network.get_submodule(name)))
    return network.float()
