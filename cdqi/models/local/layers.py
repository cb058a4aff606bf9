"""Linear layers on oneDNN, which beats torch's default on x86 processors."""

import math
import platform
from typing import Any

import torch
from scipy.linalg import hadamard

_MIXED_TOGETHER = 64  # inputs
_LARGEST_INPUT = 127
_LARGEST_WEIGHT = 63  # without VNNI, two products of larger ones overflow 16 bits
_ZERO = 128  # oneDNN takes unsigned inputs


def has_onednn() -> bool:
    is_x86 = platform.machine().lower() in {"x86_64", "amd64"}
    return is_x86 and hasattr(torch.ops.mkldnn, "_linear_pointwise")


class Float32Linear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach().float(), 128)
        self.offset = None if linear.bias is None else linear.bias.detach().float()

    def forward(self, inputs: torch.Tensor) -> Any:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.packed, self.offset, "none", [], "")


class Int8Linear(torch.nn.Module):
    """Plain rounding is ruined by a few huge inputs, so an orthogonal mix first spreads them.

    Mixing weights and inputs alike leaves their product unchanged (QuaRot, Ashkboos et al. 2024).
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        size = math.gcd(linear.in_features, _MIXED_TOGETHER)
        self.mix = torch.tensor(hadamard(size) / math.sqrt(size), dtype=torch.float32)
        exact = linear.weight.detach().float()
        # Moved from the weights to the inputs, so that every column of weights has the same size.
        self.sizes = exact.norm(dim=0).clamp_min_(1e-12)
        weights, steps = self._in_steps(exact / self.sizes, _LARGEST_WEIGHT)
        self.packed = torch.ops.onednn.qlinear_prepack(weights.round_().to(torch.int8), None)
        self.steps = steps.flatten()
        self.zeros = torch.zeros(linear.out_features, dtype=torch.int64)
        self.offset = None if linear.bias is None else linear.bias.detach().float()

    def forward(self, inputs: torch.Tensor) -> Any:
        scaled, steps = self._in_steps(inputs * self.sizes, _LARGEST_INPUT)
        rounded = scaled.add_(_ZERO + 0.5).to(torch.uint8)
        weights = self.packed, self.steps, self.zeros
        outputs = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(steps)
        return outputs if self.offset is None else outputs.add_(self.offset)

    def _in_steps(self, rows: torch.Tensor, largest: int) -> tuple[torch.Tensor, torch.Tensor]:
        """Each row mixed and scaled to reach `largest`, and what one step of it is worth."""
        mixed = (rows.reshape(-1, len(self.mix)) @ self.mix).view(rows.shape)
        lowest, highest = mixed.amin(-1, keepdim=True), mixed.amax(-1, keepdim=True)
        steps = torch.maximum(-lowest, highest).clamp_min_(1e-12) / largest
        return mixed.div_(steps), steps
